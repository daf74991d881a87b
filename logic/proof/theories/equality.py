"""Equality: reflexive, symmetric, and preserved by substitution. Different names may denote one individual."""

from collections.abc import Iterator
from dataclasses import replace

from logicqa.logic.formula import EQUALS, Atom, Individual, Term

REFLEXIVITY = "everything is itself"
SYMMETRY = "symmetry of equality"
SUBSTITUTION = "substituting equals"


def make_equality(left: Term, right: Term) -> Atom:
    return Atom(EQUALS, (("object", right), ("subject", left)))


def get_equated_terms(atom: Atom) -> tuple[Term, Term] | None:
    if atom.predicate != EQUALS or len(atom.roles) != 2 or atom.modality or atom.modifiers:
        return None
    return atom.roles[1][1], atom.roles[0][1]


def iter_substitutions(atom: Atom, old: Term, new: Term) -> Iterator[Atom]:
    """The atom with one occurrence of `old` replaced by `new`, for each occurrence."""
    for index, (role, term) in enumerate(atom.roles):
        if (replaced := replace_subterm(term, old, new)) != term:
            yield replace(atom, roles=(*atom.roles[:index], (role, replaced), *atom.roles[index + 1 :]))


def replace_subterm(term: Term, old: Term, new: Term) -> Term:
    if term == old:
        return new
    if isinstance(term, Individual) and term.owner is not None:
        return replace(term, owner=replace_subterm(term.owner, old, new))
    return term
