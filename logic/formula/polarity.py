"""The subformulas of a formula with their polarity."""

from collections.abc import Iterator

from logicqa.logic.formula.formulas import Atom, Count, Formula, Iff, Implies, Not
from logicqa.logic.formula.operations import get_parts
from logicqa.logic.formula.terms import Individual, Term

type Occurrence = tuple[Atom, bool]


def iter_occurrences(formula: Formula, positive: bool = True) -> Iterator[Occurrence]:
    return iter_leaves(formula, Atom, positive)


def iter_leaves[Leaf: Formula](
    formula: Formula, kind: type[Leaf] | tuple[type[Leaf], ...], positive: bool = True
) -> Iterator[tuple[Leaf, bool]]:
    """Each part of a kind, with the truth value that helps to make the formula `positive`; twice, if either can."""
    stack: list[tuple[Formula, tuple[bool, ...]]] = [(formula, (positive,))]
    while stack:
        current, signs = stack.pop()
        if isinstance(current, kind):
            yield from ((current, sign) for sign in signs)
        elif isinstance(current, Not):
            stack.append((current.body, tuple(not sign for sign in signs)))
        elif isinstance(current, Implies):
            stack += [(current.consequence, signs), (Not(current.condition), signs)]
        else:
            either = isinstance(current, Iff | Count)
            stack += [(part, (True, False) if either else signs) for part in reversed(get_parts(current))]


def iter_individuals(formula: Formula) -> Iterator[Individual]:
    """The individuals that the formula speaks of, with their owners."""
    for atom, _ in iter_occurrences(formula):
        terms: list[Term | None] = [term for _, term in atom.roles]
        for term in terms:
            if isinstance(term, Individual):
                yield term
                terms.append(term.owner)
