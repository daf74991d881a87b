"""An index of signed atoms, searched by unification and subsumption."""

from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from logicqa.grammars import load_lexicon
from logicqa.logic.formula import Atom, Individual, Term, Variable, get_root_term

WILDCARD = Variable("_")
ANYTHING = Individual("#0", "something")  # the arbitrary individual, for a universal that holds of every term


class Signature(NamedTuple):
    """An atom without its predicate, tense and terms."""

    roles: tuple[str, ...]
    modifiers: tuple[str, ...]
    modality: str


class Pattern(NamedTuple):
    """A signed atom whose terms may hold variables."""

    key: tuple[str, str, bool]  # predicate, tense, sign
    signature: Signature
    terms: tuple[Term, ...]

    def get_term(self, role: str) -> Term | None:
        roles = self.signature.roles
        return self.terms[roles.index(role)] if role in roles else None


def make_pattern(atom: Atom, sign: bool) -> Pattern:
    roles, terms = zip(*atom.roles, strict=True) if atom.roles else ((), ())
    return Pattern((atom.predicate, atom.tense, sign), Signature(roles, atom.modifiers, atom.modality), terms)


class _Table[Value]:
    """The entries of one key and signature. `columns[i]` groups them by term i, and under None if it is not ground."""

    def __init__(self, arity: int) -> None:
        self.entries: list[tuple[Pattern, Value]] = []
        self.columns: list[dict[Term | None, list[tuple[Pattern, Value]]]] = [defaultdict(list) for _ in range(arity)]


class PatternIndex[Value]:
    """Maps patterns to values. Of two atoms, the stronger has all the roles and modifiers of the weaker."""

    def __init__(self) -> None:
        self._tables: dict[tuple[str, str, bool], dict[Signature, _Table[Value]]] = defaultdict(dict)

    def add(self, pattern: Pattern, value: Value) -> None:
        tables, entry = self._tables[pattern.key], (pattern, value)
        if (table := tables.get(pattern.signature)) is None:
            table = tables[pattern.signature] = _Table(len(pattern.terms))
        table.entries.append(entry)
        for column, term in zip(table.columns, pattern.terms, strict=True):
            column[term if is_ground(term) else None].append(entry)

    def find(self, query: Pattern, stronger: bool) -> list[tuple[Pattern, Value]]:
        """The entries that unify with `query` and whose atom is at least as strong, or else at least as weak."""
        return [
            entry
            for entries, pairs in self._iter_candidates(query, stronger)
            for entry in entries
            if all(unify_terms(query.terms[left], entry[0].terms[right], {}) for left, right in pairs)
        ]

    def estimate_count(self, query: Pattern, stronger: bool) -> int:
        """An upper bound on `len(self.find(query, stronger))`, in constant time for each signature."""
        return sum(len(entries) for entries, _ in self._iter_candidates(query, stronger))

    def _iter_candidates(
        self, query: Pattern, stronger: bool
    ) -> Iterator[tuple[list[tuple[Pattern, Value]], tuple[tuple[int, int], ...]]]:
        for signature, table in self._tables.get(query.key, {}).items():
            if (pairs := align_roles(query.signature, signature, stronger)) is None:
                continue
            smallest = [table.entries]
            for left, right in pairs:
                if is_ground(term := query.terms[left]):
                    column = table.columns[right]
                    smallest = min(smallest, [column.get(term, []), column.get(None, [])], key=_count_entries)
            yield from ((entries, pairs) for entries in smallest)


def _count_entries[Entry](groups: list[list[Entry]]) -> int:
    return sum(map(len, groups))


@lru_cache(maxsize=1 << 14)
def align_roles(query: Signature, other: Signature, stronger: bool) -> tuple[tuple[int, int], ...] | None:
    """The indices of the shared roles in `query` and `other`, or None if `other` is not stronger (or weaker)."""
    strong, weak = (other, query) if stronger else (query, other)
    if strong != weak and not (
        weak.modality in (strong.modality, load_lexicon("proof")["background"]["weaker_modality"].get(strong.modality))
        and set(weak.roles) <= set(strong.roles)
        and set(weak.modifiers) <= set(strong.modifiers)
    ):
        return None
    return tuple((query.roles.index(role), other.roles.index(role)) for role in weak.roles)


def is_ground(term: Term) -> bool:
    return not isinstance(get_root_term(term), Variable)


def unify_terms(left: Term, right: Term, bindings: dict[Term, Term]) -> bool:
    """Whether the terms can be equal. Adds the ground values of the variables of `left` to `bindings`."""
    if isinstance(left, Variable):
        return not is_ground(right) or bindings.setdefault(left, right) == right
    if isinstance(right, Variable) or left == right:
        return True
    if isinstance(left, Individual) and isinstance(right, Individual):
        if left.owner is not None and right.owner is not None:
            return left.key == right.key and unify_terms(left.owner, right.owner, bindings)
        return ANYTHING in (left, right) and not (is_ground(left) and is_ground(right))
    return False
