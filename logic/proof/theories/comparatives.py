"""Comparatives as a total preorder: "as tall" is its relation, and "more tall" the strict part."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from itertools import combinations, permutations

from logicqa.logic.formula import AT_LEAST_AS, MORE, Atom, Term
from logicqa.logic.proof.cnf import Clause
from logicqa.logic.proof.theories.index import WILDCARD

COMPARISON = "comparing degrees"


def get_compared_adjective(atom: Atom) -> str | None:
    """The "tall" of "more tall" or "as tall"."""
    if atom.predicate.startswith((MORE, AT_LEAST_AS)) and not atom.modality:
        roles = dict(atom.roles)
        if "subject" in roles and "than" in roles:
            return atom.predicate.partition(" ")[2]
    return None


def iter_related_comparisons(atom: Atom, adjectives: set[str]) -> Iterator[Atom]:
    """Patterns for the atoms that share an axiom with `atom`, in a problem that compares by `adjectives`."""
    adjective, roles = get_compared_adjective(atom), dict(atom.roles)
    if adjective is None and (atom.predicate not in adjectives or "subject" not in roles):
        return
    positive = _get_positive(atom, adjective or atom.predicate)
    for term in (roles[role] for role in ("subject", "than") if role in roles):
        yield _add_roles(positive, "", subject=term)
        for prefix in (MORE, AT_LEAST_AS):
            yield _add_roles(positive, prefix, subject=term, than=WILDCARD)
            yield _add_roles(positive, prefix, subject=WILDCARD, than=term)


def _get_positive(atom: Atom, adjective: str) -> Atom:
    """The plain adjective, without the compared terms."""
    roles = tuple(pair for pair in atom.roles if pair[0] not in ("subject", "than"))
    return replace(atom, predicate=adjective, roles=roles)


def _add_roles(atom: Atom, prefix: str, **roles: Term) -> Atom:
    return replace(atom, predicate=prefix + atom.predicate, roles=tuple(sorted((dict(atom.roles) | roles).items())))


def encode_comparatives(atoms: Mapping[Atom, int], new_variable: Callable[[], int]) -> Iterator[tuple[Clause, str]]:
    orders: dict[Atom, dict[tuple[Term, Term], int]] = defaultdict(dict)  # the literal of "left is more than right"
    for atom, variable in atoms.items():
        if (adjective := get_compared_adjective(atom)) is None:
            continue
        left, right = (dict(atom.roles)[role] for role in ("subject", "than"))
        pair, literal = ((left, right), variable) if atom.predicate.startswith(MORE) else ((right, left), -variable)
        if left == right:
            yield (-literal,), COMPARISON
        elif (equivalent := orders[_get_positive(atom, adjective)].setdefault(pair, literal)) != literal:
            yield from (((-literal, equivalent), COMPARISON), ((literal, -equivalent), COMPARISON))
    for positive, exceeds in orders.items():
        yield from ((clause, COMPARISON) for clause in _encode_order(positive, exceeds, atoms, new_variable))


def _encode_order(
    positive: Atom, exceeds: dict[tuple[Term, Term], int], atoms: Mapping[Atom, int], new_variable: Callable[[], int]
) -> Iterator[Clause]:
    """Transitivity over the triangles of a chordal completion (Bryant and Velev), so a chain costs linear time."""
    neighbors: dict[Term, dict[Term, None]] = defaultdict(dict)
    for left, right in exceeds:
        neighbors[left][right] = neighbors[right][left] = None
    holds = {term: atoms.get(_add_roles(positive, "", subject=term)) or new_variable() for term in neighbors}

    def get_literal(left: Term, right: Term) -> int:
        if (left, right) not in exceeds:
            exceeds[left, right] = new_variable()
        return exceeds[left, right]

    while neighbors:
        term = min(neighbors, key=lambda each: len(neighbors[each]))
        adjacent = neighbors.pop(term)
        for other in adjacent:
            del neighbors[other][term]
            yield -get_literal(term, other), -get_literal(other, term)
            # Whoever is at least as tall as a tall person is tall.
            yield from ((get_literal(a, b), -holds[a], holds[b]) for a, b in permutations((term, other)))
        for left, right in combinations(adjacent, 2):
            neighbors[left][right] = neighbors[right][left] = None
            for a, b, c in permutations((term, left, right)):
                yield -get_literal(a, b), -get_literal(b, c), get_literal(a, c)
                yield get_literal(a, b), get_literal(b, c), -get_literal(a, c)
