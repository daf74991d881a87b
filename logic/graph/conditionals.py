"""A statement as flat conditionals: the form in which it becomes nodes and edges."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from logicqa.logic.english.realization import make_variable_name
from logicqa.logic.formula import (
    And,
    Exists,
    ForAll,
    Formula,
    Iff,
    Implies,
    Not,
    Or,
    Term,
    Variable,
    conjoin,
    get_free_variables,
    negate,
    substitute,
)

type _Variables = tuple[tuple[Variable, Variable], ...]


@dataclass(frozen=True, slots=True)
class Conditional:
    """Whatever the variables name, if the condition holds (or there is none), so does the consequence.

    The formulas have variables named by their order (X, Y, ...), so that "X is a man" is one node in all the
    statements that speak of men. `variables` pairs each with the statement's own, which says what it may stand for.
    """

    condition: Formula | None
    consequence: Formula
    variables: _Variables = ()

    def instantiate(self, values: Mapping[Term, Term]) -> Conditional:
        return Conditional(
            self.condition and substitute(self.condition, values),
            substitute(self.consequence, values),
            tuple(pair for pair in self.variables if pair[0] not in values),
        )


def extract_conditionals(formula: Formula) -> list[Conditional]:
    """Conditionals that together say what the formula says: "if A, then if B, then C" is "if A and B, then C"."""
    return list(_flatten(formula, (), ()))


def _flatten(formula: Formula, given: tuple[Formula, ...], variables: _Variables) -> Iterator[Conditional]:
    match formula:
        case Not(Not(body)):
            yield from _flatten(body, given, variables)
        case ForAll(own, body):
            shared = Variable(f"#{len(variables)}", make_variable_name(len(variables)))
            yield from _flatten(substitute(body, {own: shared}), given, (*variables, (shared, own)))
        case Not(Exists(own, And((*conditions, last)))) if conditions:
            yield from _flatten(ForAll(own, Implies(conjoin(conditions), negate(last))), given, variables)
        case Implies(Exists(own, body), consequence) if own not in get_free_variables(consequence):
            yield from _flatten(ForAll(own, Implies(body, consequence)), given, variables)
        case Implies(condition, consequence):
            yield from _flatten(consequence, (*given, condition), variables)
        case Iff(left, right):
            yield from _flatten(right, (*given, left), variables)
            yield from _flatten(left, (*given, right), variables)
        case Not(Or(items)):
            yield from _flatten(And(tuple(map(negate, items))), given, variables)
        case And(items) if not given or any(isinstance(item, Implies | Iff | ForAll) for item in items):
            for item in items:
                yield from _flatten(item, given, variables)
        case _:
            yield Conditional(conjoin(given) if given else None, formula, variables)
