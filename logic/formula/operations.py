"""Traversal, negation, substitution and the normal form."""

from collections.abc import Iterable, Iterator, Mapping

from logicqa.logic.formula.formulas import And, Atom, Count, Exists, ForAll, Formula, Iff, Implies, Not, Proposition
from logicqa.logic.formula.terms import (
    Term,
    Variable,
    Wording,
    get_root_term,
    substitute_term,
)


def get_parts(formula: Formula) -> tuple[Formula, ...]:
    match formula:
        case Atom():
            return ()
        case Proposition():
            return (formula.meaning,)
        case Not() | ForAll() | Exists():
            return (formula.body,)
        case Implies():
            return (formula.condition, formula.consequence)
        case Iff():
            return (formula.left, formula.right)
    return formula.items


def replace_parts(formula: Formula, new: Iterable[Formula]) -> Formula:
    """The same kind of formula over other parts."""
    items = tuple(new)
    match formula:
        case Atom():
            return formula
        case Proposition():
            return Proposition(items[0], formula.span, formula.wording, formula.opposite)
        case Not():
            return Not(items[0])
        case ForAll() | Exists():
            return type(formula)(formula.variable, items[0])
        case Implies() | Iff():
            return type(formula)(items[0], items[1])
        case Count():
            return Count(items, formula.least, formula.most)
    return type(formula)(items)


def walk(formula: Formula) -> Iterator[Formula]:
    """The formula and all that is inside it, in reading order."""
    stack = [formula]
    while stack:
        yield (current := stack.pop())
        stack.extend(reversed(get_parts(current)))


def conjoin(items: Iterable[Formula]) -> Formula:
    flat = tuple(part for item in items for part in (item.items if isinstance(item, And) else (item,)))
    return flat[0] if len(flat) == 1 else And(flat)


def negate(formula: Formula) -> Formula:
    """The opposite, without a double negation. A proposition stays a proposition."""
    if isinstance(formula, Proposition):
        return Proposition(negate(formula.meaning), formula.span, formula.opposite, formula.wording)
    return formula.body if isinstance(formula, Not) else Not(formula)


def substitute(formula: Formula, values: Mapping[Term, Term]) -> Formula:
    """Put terms in the place of others, in meanings and wordings alike. Bound variables stay."""

    def reword(wording: Wording) -> Wording:
        return tuple(item if isinstance(item, str) else substitute_term(item, values) for item in wording)

    match formula:
        case Atom():
            roles = tuple([(role, substitute_term(term, values)) for role, term in formula.roles])
            return Atom(
                formula.predicate, roles, formula.modifiers, formula.modality, formula.tense, formula.detachable
            )
        case Proposition():
            inner = substitute(formula.meaning, values)
            return Proposition(inner, formula.span, reword(formula.wording), reword(formula.opposite))
        case ForAll() | Exists() if formula.variable in values:
            values = {old: new for old, new in values.items() if old != formula.variable}
    return replace_parts(formula, (substitute(part, values) for part in get_parts(formula)))


def normalize(formula: Formula, depth: int = 0) -> Formula:
    """The bare logic: no propositions, no double negation, and bound variables named by their depth."""
    match formula:
        case Proposition():
            return normalize(formula.meaning, depth)
        case Not():
            return negate(normalize(formula.body, depth))
        case ForAll() | Exists():
            bound = formula.variable
            variable = Variable(f"_{depth}", bound.text, bound.personal, bound.inanimate)
            return type(formula)(variable, normalize(substitute(formula.body, {formula.variable: variable}), depth + 1))
    return replace_parts(formula, (normalize(part, depth) for part in get_parts(formula)))


def get_free_variables(formula: Formula) -> frozenset[Variable]:
    free: set[Variable] = set()
    stack: list[tuple[Formula, tuple[Variable, ...]]] = [(formula, ())]
    while stack:
        current, bound = stack.pop()
        if isinstance(current, Atom):
            for _, term in current.roles:
                if isinstance(root := get_root_term(term), Variable) and root not in bound:
                    free.add(root)
        elif isinstance(current, (ForAll, Exists)):
            stack.append((current.body, (*bound, current.variable)))
        else:
            stack += [(part, bound) for part in get_parts(current)]
    return frozenset(free)
