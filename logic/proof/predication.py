"""A statement as clauses, and a clause as a subject and what is said of it."""

import re
from collections.abc import Iterator

from logicqa.logic.formula import (
    And,
    Exists,
    ForAll,
    Formula,
    Individual,
    Not,
    Proposition,
    Term,
    Variable,
    Wording,
    get_free_variables,
    get_parts,
    iter_individuals,
    iter_leaves,
    negate,
    render_wording,
    replace_parts,
    substitute,
    walk,
)
from logicqa.logic.proof.lexicon import get_senses

ANYONE = Variable("?subject", "X")
_A_NOUN = re.compile(r"(?:is|was) an? (.+)")


def expand_quantified_subjects(formula: Formula) -> Formula:
    """Replaces each clause that has a quantified subject, such as "some herons are grey", by its meaning."""
    if not isinstance(formula, Proposition):
        return replace_parts(formula, map(expand_quantified_subjects, get_parts(formula)))
    body = formula.meaning.body if isinstance(formula.meaning, Not) else formula.meaning
    if isinstance(body, ForAll | Exists) and len(formula.wording) == 1:
        inner = [part for part in walk(body) if isinstance(part, Proposition)]
        if len(inner) > 1 or (inner and body.body is inner[0]):
            return expand_quantified_subjects(formula.meaning)
    return formula


def close_universally(formula: Formula) -> Formula:
    """The formula as holding of anything, in each of its free variables."""
    for variable in sorted(get_free_variables(formula), key=lambda variable: variable.name):
        formula = ForAll(variable, formula)
    return formula


def iter_clauses(formula: Formula) -> Iterator[tuple[Proposition, bool]]:
    """Each outermost clause in the affirmative, with the truth value that helps to make the formula true."""
    for leaf, sign in iter_leaves(formula, Proposition):
        yield (negate_clause(leaf), not sign) if is_negative(leaf) else (leaf, sign)


def get_conjuncts(formula: Formula) -> tuple[Formula, ...]:
    return formula.items if isinstance(formula, And) else (formula,)


def is_negative(clause: Proposition) -> bool:
    return isinstance(clause.meaning, Not)


def negate_clause(clause: Proposition) -> Proposition:
    opposite = negate(clause)
    assert isinstance(opposite, Proposition)
    return opposite


def get_subject(clause: Proposition) -> Variable | Individual | None:
    """The term that the clause's wording starts with. "Some herons fly" has none."""
    first = clause.wording[0]
    if isinstance(first, Individual) or (isinstance(first, Variable) and first in get_free_variables(clause)):
        return first
    if len(clause.wording) == 1 or not isinstance(first, str):
        return None
    written = set(get_senses(first))
    named = [
        each for each in iter_individuals(clause) if written & set(get_senses(each.key)) or each.key == first.lower()
    ]
    return max(
        named, key=lambda each: (len(written & set(get_senses(_get_full_key(each)))), -len(each.key)), default=None
    )


def get_class_name(clause: Proposition) -> str | None:
    """The "grey heron" of "X is a grey heron"."""
    noun = _A_NOUN.fullmatch(render_wording(clause.wording[1:]))
    return noun[1] if noun else None


def is_clause_term(term: Term) -> bool:
    """Whether the term stands for an embedded clause. Its key is then a formula, with roles such as "subject=..."."""
    return isinstance(term, Individual) and "=" in term.key


def replace_subject(clause: Proposition, term: Term) -> Proposition:
    """The clause with `term` for its subject, if it has one."""
    subject, written = get_subject(clause), clause.wording[0]
    if subject is None:
        return clause

    def reworded(wording: Wording) -> Wording:
        return tuple(subject if item == written else item for item in wording)

    marked = Proposition(clause.meaning, clause.span, reworded(clause.wording), reworded(clause.opposite))
    return substitute_in_clause(marked, {subject: term})


def substitute_in_clause(clause: Proposition, values: dict[Term, Term]) -> Proposition:
    result = substitute(clause, values) if values else clause
    assert isinstance(result, Proposition)
    return result


def _get_full_key(individual: Individual) -> str:
    owner = individual.owner
    return f"{_get_full_key(owner)} {individual.key}" if isinstance(owner, Individual) else individual.key
