"""Reads rule files, and says where and why one is wrong."""

from collections.abc import Iterable
from difflib import get_close_matches
from functools import cache
from os import PathLike
from pathlib import Path
from typing import Any, NoReturn

from lark import Lark, Token, Tree, UnexpectedInput, UnexpectedToken

from logicqa.grammars import DIRECTORY
from logicqa.logic.errors import InputError
from logicqa.logic.files import read_text
from logicqa.logic.rules.syntax import EDGES, HOLDS, NARROWER, PARTS, Pattern, Quantified, Rule, RuleSet, Term
from logicqa.logic.rules.validity import find_counterexample

VERSION = 1
SHIPPED = ("classical", "adalogn")
MAX_BYTES = 100_000
MAX_VARIABLES = 8
MAX_PREMISES = 16

_RELATIONS = (*EDGES, *PARTS, NARROWER)
_CONCLUSIONS = (HOLDS, "conj", "disj", "impl")

# What the parser could have accepted, and what to tell the writer. The first that fits wins.
_HINTS: tuple[tuple[set[str], str], ...] = (
    ({"COMMA", "_ARROW"}, "expected ',' before another premise or '=>' before the conclusion"),
    ({"RPAR"}, "expected ')' to close the edge, as in (a impl b)"),
    ({"COLON", "BUT"}, "expected ':' or 'but', as in 'every x in w but a: not x'"),
    ({"COLON"}, "expected ':'"),
    ({"IN"}, "expected 'in', as in 'every x in w: x'"),
    ({"INT"}, "expected a number, as in 'version 1'"),
    ({"RULE"}, "expected a rule, as in 'rule my-name: (a impl b), a => b'"),
    ({"LPAR"}, "expected a variable such as a, or an edge such as (a impl b)"),
    ({"NOT"}, "expected a variable: an edge has three parts, as in (a impl b)"),
    ({"NAME"}, "expected a name"),
    (set(), "expected the end of the line: a rule has one conclusion"),
)


class RuleError(InputError):
    """An error in a rule file. The message quotes the line, with a caret under the location."""

    def __init__(self, message: str, line: int = 0, column: int = 0) -> None:
        super().__init__(message)
        self.line, self.column = line, column


def load_rules(rules: str | PathLike[str] | RuleSet) -> RuleSet:
    """The shipped rule set of that name, or the rules in a file."""
    if isinstance(rules, RuleSet):
        return rules
    if isinstance(rules, str) and rules in SHIPPED:
        return _load_shipped_rules(rules)
    if not Path(rules).exists():
        raise InputError(f"there is no rule set or file named '{rules}': give {', '.join(SHIPPED)} or a file's path")
    return parse_rules(read_text(Path(rules), max_bytes=MAX_BYTES), str(rules))


def parse_rules(source: str, name: str = "<rules>") -> RuleSet:
    """The rules in `source`. `name` stands for the file in messages and results."""
    return _RuleFile(source, name).read()


@cache
def _load_shipped_rules(name: str) -> RuleSet:
    return parse_rules((DIRECTORY / f"{name}.rules").read_text(encoding="utf-8"), name)


@cache
def _load_parser() -> Lark:
    grammar = (DIRECTORY / "rules.lark").read_text(encoding="utf-8")
    return Lark(grammar, parser="lalr", lexer="basic", propagate_positions=True)


def _suggest_choice(word: str, choices: Iterable[str]) -> str:
    choices = list(choices)
    close = get_close_matches(word.lower(), choices, n=1)
    return f"did you mean '{close[0]}'?" if close else f"choose from {', '.join(choices)}"


class _RuleFile:
    def __init__(self, source: str, name: str) -> None:
        self.source, self.name = source, name
        self.rules: list[Rule] = []
        self.instantiation: str | None = None

    def read(self) -> RuleSet:
        heading: Any = None
        items = self._parse_items()
        for item, following in zip(items, [*items[1:], None], strict=False):
            match item.data, item.children:
                case "version", [number] if int(number) != VERSION:
                    self._fail(number, f"this logicqa reads rule files of version {VERSION}")
                case "use", [name]:
                    self._use(name)
                case "rule", [kind, name, *body]:
                    heading = kind, name
                    self._begin(kind, name, body, continued=following is not None and following.data == "clause")
                case "clause", _:
                    if heading is None:
                        self._fail(item, "a rule needs a name: put 'rule my-name:' before it")
                    self._add(item, *heading)
        if not self.rules and not self.instantiation:
            raise RuleError(f"{self.name} holds no rules. A rule looks like 'rule my-name: (a impl b), a => b'.")
        return RuleSet(self.name, self.source, tuple(self.rules), self.instantiation)

    def _parse_items(self) -> list[Any]:
        try:
            return _load_parser().parse(self.source + "\n").children
        except UnexpectedToken as error:
            hint = next(hint for tokens, hint in _HINTS if tokens <= (error.accepts or error.expected))
            self._fail(error, hint)
        except UnexpectedInput as error:
            character = self.source[error.pos_in_stream or 0]
            arrow = "; the conclusion follows '=>'" if character in "-=>→⇒" else ""
            self._fail(error, f"{character!r} has no meaning here{arrow}")

    def _use(self, name: Token) -> None:
        if name not in SHIPPED:
            self._fail(name, f"no rule set is named '{name}'; {_suggest_choice(name, SHIPPED)}")
        used = _load_shipped_rules(str(name))
        self.rules += [rule for rule in used.rules if rule not in self.rules]
        self.instantiation = self.instantiation or used.instantiation

    def _begin(self, kind: Token, name: Token, body: list[Any], continued: bool) -> None:
        if name == self.instantiation or any(rule.name == name for rule in self.rules):
            self._fail(name, f"there is already a rule named '{name}'")
        if not body and not continued:
            self._fail(name, "this rule is empty: write 'premises => conclusion' after the colon")
        if body == ["instantiate"]:
            self.instantiation = str(name)
        elif body:
            self._add(body[0], kind, name)

    def _add(self, clause: Any, kind: Token, name: Token) -> None:
        *given, last = clause.children
        plain = [tree for tree in given if tree.data != "quantified"]
        premises = tuple(map(self._build_pattern, plain))
        bound = {variable for premise in premises for variable in premise.variables}
        if len(bound) > MAX_VARIABLES or len(given) > MAX_PREMISES:
            self._fail(clause, f"a rule may have at most {MAX_VARIABLES} variables and {MAX_PREMISES} premises")
        quantified = tuple(self._build_quantified(tree, premises, bound) for tree in given if tree.data == "quantified")
        conclusion = self._build_pattern(last)
        if conclusion.relation not in _CONCLUSIONS:
            self._fail(last, "a rule concludes a proposition, or a conj, disj, impl or rev edge")
        self._require_bound(last, bound)
        rule = Rule(str(name), premises, quantified, conclusion, sound=kind == "rule")
        if rule.sound and (values := find_counterexample(rule)) is not None:
            case = ", ".join(f"{variable} is {str(value).lower()}" for variable, value in values.items())
            self._fail(last, f"this does not follow when {case}; to use it anyway, write 'heuristic {name}:'")
        self.rules.append(rule)

    def _build_pattern(self, tree: Any, stated: bool = False) -> Pattern:
        if tree.data == "stated":
            return self._build_pattern(tree.children[0], stated=True)
        if tree.data == "fact":
            return Pattern(HOLDS, _build_term(tree.children[0]), _build_term(tree.children[0]), stated)
        source, relation, target = tree.children
        if relation not in _RELATIONS:
            self._fail(relation, f"'{relation}' is not a relation; {_suggest_choice(relation, _RELATIONS)}")
        if relation in PARTS and _build_term(target).negated:
            self._fail(target, "name the compound without 'not'; the premise 'not w' says that it is false")
        if relation == "rev":
            return Pattern("impl", _build_term(target), _build_term(source), stated)
        return Pattern(str(relation), _build_term(source), _build_term(target), stated)

    def _build_quantified(self, tree: Any, premises: tuple[Pattern, ...], bound: set[str]) -> Quantified:
        quantifier, part, whole, excepted, inner = tree.children
        parts = [premise.source for premise in premises if premise.relation in PARTS and premise.target == Term(whole)]
        if not parts:
            self._fail(whole, f"say what kind of compound '{whole}' is, with a premise such as (a conjunct {whole})")
        if excepted and Term(excepted) not in parts:
            self._fail(excepted, f"no premise makes '{excepted}' a part of '{whole}'")
        if part in bound:
            self._fail(part, f"'{part}' is already in use; choose another name")
        pattern = self._build_pattern(inner)
        if part not in pattern.variables or pattern.relation in PARTS:
            self._fail(inner, f"expected '{part}', 'not {part}' or an edge such as ({part} impl c)")
        self._require_bound(inner, bound | {part})
        return Quantified(str(part), str(whole), excepted and str(excepted), pattern, quantifier == "enough")

    def _require_bound(self, tree: Any, bound: set[str]) -> None:
        for term in tree.find_data("term"):
            if (variable := term.children[-1]) not in bound:
                self._fail(variable, f"'{variable}' stands in no premise")

    def _fail(self, location: Any, message: str) -> NoReturn:
        location = location.meta if isinstance(location, Tree) else location
        lines = self.source.split("\n")
        line, column = min(location.line, len(lines)), location.column
        quoted = lines[line - 1].replace("\t", " ")
        caret = " " * (column - 1) + "^"
        raise RuleError(f"{self.name}:{line}:{column}: {message}\n    {quoted}\n    {caret}", line, column) from None


def _build_term(tree: Any) -> Term:
    *negations, variable = tree.children
    return Term(str(variable), negated=len(negations) % 2 == 1)
