"""Widens the scope of a quantifier to the pronouns that refer to it: "If a dog barks, it bites"."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace

from logicqa.logic.english.semantics.scope import Binder
from logicqa.logic.formula import (
    And,
    Exists,
    ForAll,
    Formula,
    Implies,
    Individual,
    Not,
    Proposition,
    Term,
    Variable,
    conjoin,
    get_free_variables,
    get_parts,
    negate,
    replace_parts,
    substitute,
    walk,
)

_UNIVERSAL = ("all", "no", "generic", "any")
type Binders = dict[Variable, Binder]
type Lifted = list[tuple[Variable, Formula | None]]


def lift_quantifiers(
    formula: Formula, binders: Binders, conditions: tuple[Formula, ...] = ()
) -> tuple[Formula, Lifted]:
    """The formula without the quantifiers that bind too little of it, and those variables with their restrictors."""
    lifted: Lifted = []
    for variable in sorted(get_free_variables(formula), key=lambda each: int(each.name[1:])):
        binder = binders.get(variable)
        in_condition = any(_binds(part, variable) for condition in conditions for part in walk(condition))
        if binder is None or binder.quantifier in ("many", "most", "few", "only", "not_all", "all_not", "exactly"):
            continue
        if binder.is_shared and not in_condition and any(variable in get_free_variables(part) for part in conditions):
            lifted.append((variable, binder.restrictor))
            continue
        if (in_condition and binder.quantifier == "all") or (
            not in_condition and (binder.quantifier == "some" or not binder.is_subject)
        ):
            continue
        opened = _remove_quantifier(formula, variable, binder.is_subject, binder.restrictor is not None)
        if opened != formula:
            formula = opened
            binders[variable] = replace(binder, is_shared=binder.is_subject)
            lifted.append((variable, binder.restrictor if binder.is_subject else None))
    return formula, lifted


def add_quantifiers(formula: Formula, lifted: Lifted) -> Formula:
    for variable, restrictor in reversed(lifted):
        if restrictor is not None:
            formula = _add_restrictor(restrictor, formula)
        formula = ForAll(variable, formula)
    return formula


def close_formula(formula: Formula, binders: Binders, get_constant: Callable[[Variable], Individual]) -> Formula:
    """Bind each variable that is still free in a whole statement, or replace it by its constant."""
    while free := sorted(get_free_variables(formula), key=lambda each: int(each.name[1:])):
        variable = free[0]
        binder = binders[variable]
        opened = _remove_quantifier(formula, variable, binder.is_subject, binder.restrictor is not None)
        inside = opened != formula and binder.is_subject and binder.quantifier not in ("number", "exactly")
        if (
            binder.quantifier in _UNIVERSAL
            and binder.is_subject
            and (inside or not any(_binds(part, variable) for part in walk(formula)))
        ):
            formula = add_quantifiers(opened, [(variable, binder.restrictor)])
        elif inside and binder.quantifier in ("some", "indefinite", "bare"):
            formula = make_existential(variable, binder.restrictor, opened)
        else:
            formula = substitute(formula, {variable: get_constant(variable)})
    return formula


def _add_restrictor(restrictor: Formula, formula: Formula) -> Formula:
    if isinstance(formula, Implies):
        return Implies(conjoin([restrictor, formula.condition]), formula.consequence)
    return Implies(restrictor, formula)


def _binds(formula: Formula, variable: Variable) -> bool:
    return isinstance(formula, ForAll | Exists) and formula.variable == variable


def _remove_quantifier(formula: Formula, variable: Variable, subject: bool, restricted: bool) -> Formula:
    """The formula with the variable's quantifier taken out. A subject's restrictor goes with it."""
    if isinstance(formula, Proposition) and subject:
        inner = formula.meaning.body if isinstance(formula.meaning, Not) else formula.meaning
        if _binds(inner, variable):
            scope = _remove_quantifier(inner, variable, subject, restricted)
            return negate(scope) if isinstance(formula.meaning, Not) else scope
    if isinstance(formula, ForAll | Exists) and formula.variable == variable:
        if not subject:
            return formula.body if isinstance(formula, Exists) else formula
        return get_parts(formula.body)[-1] if restricted else formula.body
    if isinstance(formula, Not) and not subject:
        return formula  # "has no dog" offers no dog to refer to
    return replace_parts(
        formula, (_remove_quantifier(part, variable, subject, restricted) for part in get_parts(formula))
    )


def make_universal(variable: Variable, restrictor: Formula | None, scope: Formula) -> ForAll:
    return ForAll(variable, Implies(restrictor, scope) if restrictor else scope)


def make_existential(variable: Variable, restrictor: Formula | None, scope: Formula) -> Exists:
    return Exists(variable, And((restrictor, scope)) if restrictor else scope)


def iter_asserted_variables(formula: Formula) -> Iterator[Variable]:
    """The existential variables that no negation, disjunction or universal has in its scope."""
    if isinstance(formula, Exists):
        yield formula.variable
    if isinstance(formula, Exists | And | Proposition):
        for part in get_parts(formula):
            yield from iter_asserted_variables(part)


def instantiate_existentials(formula: Formula, constants: Mapping[Variable, Term]) -> Formula:
    """`formula` with each of its asserted variables that `constants` has replaced by that constant."""
    if isinstance(formula, Exists) and formula.variable in constants:
        return instantiate_existentials(
            substitute(formula.body, {formula.variable: constants[formula.variable]}), constants
        )
    if isinstance(formula, Exists | And | Proposition):
        return replace_parts(formula, (instantiate_existentials(part, constants) for part in get_parts(formula)))
    return formula
