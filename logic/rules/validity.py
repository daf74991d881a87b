"""A truth table for rules, so that an invalid rule cannot pass as a sound one."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import combinations_with_replacement, product

from logicqa.logic.rules.syntax import HOLDS, NARROWER, PARTS, Pattern, Quantified, Rule, Term

_UNNAMED_PARTS = 2

_EDGE: dict[str, Callable[[bool, bool], bool]] = {
    HOLDS: lambda a, _: a,
    "conj": lambda a, b: a and b,
    "disj": lambda a, b: a or b,
    "impl": lambda a, b: b or not a,
    NARROWER: lambda a, b: b or not a,
    "neg": lambda a, b: a != b,
    "unk": lambda a, b: True,
}


def find_counterexample(rule: Rule) -> dict[str, bool] | None:
    """Truth values under which the premises hold and the conclusion fails, if there are any."""
    names = sorted({name for premise in rule.premises for name in premise.variables})
    wholes = {premise.target.variable: premise.relation for premise in rule.premises if premise.relation in PARTS}
    edges = [premise for premise in rule.premises if premise.relation not in PARTS]
    for row in product((True, False), repeat=len(names)):
        values = dict(zip(names, row, strict=True))
        if _is_true(rule.conclusion, values) or not all(_is_true(edge, values) for edge in edges):
            continue
        if all(_is_compound_satisfiable(rule, whole, kind, values) for whole, kind in wholes.items()):
            return values
    return None


def _evaluate_term(term: Term, values: Mapping[str, bool]) -> bool:
    return values[term.variable] != term.negated


def _is_true(pattern: Pattern, values: Mapping[str, bool]) -> bool:
    return _EDGE[pattern.relation](_evaluate_term(pattern.source, values), _evaluate_term(pattern.target, values))


def _is_compound_satisfiable(rule: Rule, whole: str, kind: str, values: Mapping[str, bool]) -> bool:
    """Whether some choice of further parts gives the compound its value and meets the premises about its parts."""
    named = dict.fromkeys(p.source for p in rule.premises if p.relation in PARTS and p.target.variable == whole)
    about_parts = [premise for premise in rule.quantified if premise.whole == whole]
    for further in _iter_unnamed_parts():
        parts = [(term, _evaluate_term(term, values)) for term in named] + [(None, value) for value in further]
        true = sum(value for _, value in parts)
        for least, most in _get_count_bounds(kind, len(parts)):
            if (least <= true <= most) == values[whole] and all(_is_met(p, least, parts, values) for p in about_parts):
                return True
    return False


def _iter_unnamed_parts() -> Iterator[tuple[bool, ...]]:
    for size in range(_UNNAMED_PARTS + 1):
        yield from combinations_with_replacement((True, False), size)


def _get_count_bounds(kind: str, size: int) -> list[tuple[int, int]]:
    """How many parts of a true compound may be true."""
    if kind == "counted":
        return [(least, size) for least in range(2, size)]
    return [{"conjunct": (size, size), "disjunct": (1, size), "alternative": (1, 1)}[kind]]


def _is_met(
    premise: Quantified, least: int, parts: Sequence[tuple[Term | None, bool]], values: Mapping[str, bool]
) -> bool:
    excepted = premise.excepted and Term(premise.excepted)
    met = [
        _is_true(premise.pattern, {**values, premise.part: value})
        for term, value in parts
        if term is None or term != excepted
    ]
    return sum(met) >= (least if premise.enough else len(met))
