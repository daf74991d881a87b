"""The nodes of a text logic graph: one number for each meaning, and `number ^ 1` for its negation."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass

from logicqa.logic.english.realization import realize_clause
from logicqa.logic.english.semantics.wording import NOT_THE_CASE
from logicqa.logic.formula import (
    And,
    Atom,
    Count,
    Formula,
    Iff,
    Implies,
    Not,
    Or,
    Proposition,
    Span,
    get_parts,
    negate,
    normalize,
    walk,
)

_CONNECTIVES: dict[type, str] = {And: "and", Or: "or", Count: "count", Implies: "if", Iff: "iff"}


@dataclass(frozen=True, slots=True)
class Compound:
    connective: str
    parts: tuple[int, ...]
    least: int = 0  # with `most`, how many parts are true when an "and", "or" or "count" is
    most: int = 0

    @property
    def membership(self) -> str | None:
        """The relation that rules see between each part and the whole, if any fits."""
        if self.connective != "count":
            return {"and": "conjunct", "or": "disjunct"}.get(self.connective)
        if len(set(self.parts)) < len(self.parts):
            return None
        if self.least == self.most == 1:
            return "alternative"
        return "counted" if self.least > 1 and self.most >= len(self.parts) else None


class Nodes:
    """Nodes on different sides (a question's context and its option) never merge."""

    def __init__(self) -> None:
        self.mentions: dict[int, list[Span]] = {}
        self.forces: dict[int, str] = {}  # of the nodes that a statement puts forward without asserting them
        self.compounds: dict[int, Compound] = {}  # by the positive node
        self.meanings: list[Formula] = []  # of the positive node `2 * index`
        self._sides: list[int] = []
        self._numbers: dict[tuple[int, Hashable], int] = {}
        self._formulas: dict[int, Formula] = {}

    def intern_formula(self, formula: Formula, side: int) -> int:
        """The formula's node, which is made if it is new."""
        formula = _simplify(formula)
        if isinstance(formula, Not):
            return self.intern_formula(formula.body, side) ^ 1
        bare = normalize(formula)
        negated, positive = (True, bare.body) if isinstance(bare, Not) else (False, bare)
        compound = self._build_compound(formula, side)
        unordered = compound and compound.connective in ("and", "or")
        key = side, (compound.connective, frozenset(compound.parts)) if compound and unordered else positive
        if key not in self._numbers:
            self._numbers[key] = 2 * len(self.meanings)
            self.meanings.append(positive)
            self._sides.append(side)
            if compound:
                self.compounds[self._numbers[key]] = compound
        node = self._numbers[key] + negated
        if not isinstance(self._formulas.get(node), Proposition) and not (compound and node in self._formulas):
            self._formulas[node] = formula
        return node

    def add_mention(self, formula: Formula, side: int, fallback: Span) -> int:
        """The node of a formula that the text words, with those of its parts."""
        node, span = self.intern_formula(formula, side), _get_covering_span(formula) or fallback
        if span not in (spans := self.mentions.setdefault(node, [])):
            spans.append(span)
        if node & ~1 in self.compounds:
            for part in _iter_parts(formula):
                self.add_mention(part, side, fallback)
        return node

    def find_node(self, formula: Formula, side: int) -> int | None:
        """The node that a whole conditional or general statement has where it is part of another."""
        return self._numbers.get((side, normalize(formula)))

    def find_equivalent(self, node: int, side: int) -> int | None:
        """The node of another side that says the same, if that side's text has one."""
        positive = self._numbers.get((side, self.meanings[node >> 1]))
        same = None if positive is None else positive | node & 1
        return same if same in self.mentions else None

    def iter_mentions(self, side: int) -> Iterator[tuple[Span, int]]:
        """Each mention of a node that is not a compound."""
        for node, spans in self.mentions.items():
            if self.get_side(node) == side and not self.get_compound(node):
                yield from ((span, node) for span in spans)

    def sort_by_position(self) -> list[int]:
        """The mentioned nodes, each compound after its parts."""
        return sorted(
            self.mentions, key=lambda node: (self.get_side(node), self.get_span(node)[1], -self.get_span(node)[0])
        )

    def get_side(self, node: int) -> int:
        return self._sides[node >> 1]

    def get_compound(self, node: int) -> Compound | None:
        return self.compounds.get(node & ~1)

    def get_formula(self, node: int) -> Formula:
        if node not in self._formulas or (isinstance(self._formulas[node], Atom) and node ^ 1 in self._formulas):
            return negate(self._formulas[node ^ 1])
        return self._formulas[node]

    def get_text(self, node: int) -> str:
        return realize_clause(self.get_formula(node))

    def is_worded(self, node: int) -> bool:
        """False for a piece of a clause's meaning that no clause puts into words."""
        return node & ~1 in self.compounds or isinstance(self.get_formula(node), Proposition)

    def get_span(self, node: int) -> Span:
        if spans := self.mentions.get(node) or self.mentions.get(node ^ 1):
            return spans[0]
        return _get_covering_span(self.get_formula(node)) or (0, 0)

    def _build_compound(self, formula: Formula, side: int) -> Compound | None:
        if (connective := _CONNECTIVES.get(type(formula))) is None:
            return None
        numbers = tuple(self.intern_formula(part, side) for part in get_parts(formula))
        if isinstance(formula, Count):
            return Compound(connective, numbers, formula.least, formula.most)
        if isinstance(formula, And | Or):
            numbers = tuple(dict.fromkeys(numbers))
            return Compound(connective, numbers, len(numbers) if connective == "and" else 1, len(numbers))
        return Compound(connective, numbers)


def make_opaque_proposition(words: str, span: Span, sense: Formula | None = None) -> Proposition:
    """Words as one proposition. Without a `sense` it equals only the same words, and none that the reader made."""
    return Proposition(sense or Atom(f'"{words}"'), span, (words,), (NOT_THE_CASE, words))


def _simplify(formula: Formula) -> Formula:
    """The formula with its outer negations taken into a proposition, and a count that is "and" or "or" as that."""
    match formula:
        case Not(body):
            return negate(_simplify(body))
        case Count(items, least, most) if most >= len(items) and least in (1, len(items)):
            return Or(items) if least == 1 else And(items)
        case Count(items, 0, most) if most in (0, len(items) - 1):
            return Not(And(items) if most else Or(items))
    return formula


def _iter_parts(formula: Formula) -> Iterator[Formula]:
    while isinstance(formula, Not):
        formula = formula.body
    if not isinstance(formula, Proposition):
        yield from get_parts(formula)


def _get_covering_span(formula: Formula) -> Span | None:
    if isinstance(formula, Proposition):
        return formula.span
    spans = [part.span for part in walk(formula) if isinstance(part, Proposition)]
    return (min(start for start, _ in spans), max(end for _, end in spans)) if spans else None
