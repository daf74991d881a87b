"""Selects the instances of universals that can take part in a proof.

A demand is a signed pattern that would close a branch of the proof, and a supply is a signed atom of a formula that is
grounded so far. A demand that unifies with a supply inside a universal either binds its variable, or opens it. An open
universal demands its guard, as a rule's body does under magic sets, and takes each term that is supplied for it.
Without a guard, it takes an arbitrary individual and each term that opposes one of its atoms (Ge and de Moura).
"""

from collections import Counter, defaultdict, deque
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from logicqa.logic.formula import (
    EQUALS,
    And,
    Atom,
    Count,
    Exists,
    ForAll,
    Formula,
    Iff,
    Implies,
    Individual,
    Not,
    Term,
    Variable,
    get_parts,
    get_root_term,
    iter_occurrences,
    substitute_term,
    walk,
)
from logicqa.logic.proof.grounding.premise_index import PremiseIndex, iter_patterns, make_demand
from logicqa.logic.proof.premises import Premise
from logicqa.logic.proof.theories.amounts import normalize_amounts
from logicqa.logic.proof.theories.index import ANYTHING, Pattern, PatternIndex, is_ground, make_pattern, unify_terms

type _Bindings = tuple[tuple[Term, Term], ...]


class _Position(NamedTuple):
    """Where a demand has a universal's variable: `depth` is 1 for the x of "x's supervisor"."""

    demand: Pattern
    role: str
    depth: int


class _Watcher(NamedTuple):
    universal: int
    position: _Position
    bindings: _Bindings | None  # those under which the position is a guard; None if the universal has no guard


@dataclass(slots=True)
class _Demand:
    matches: list[Pattern] = field(default_factory=list)
    watchers: dict[_Watcher, None] = field(default_factory=dict)


class Triggers:
    """Joins demands with supplies as either is added. The results accumulate in three queues."""

    def __init__(self, indexes: Sequence[PremiseIndex]) -> None:
        self.premises: deque[Premise] = deque()  # to be grounded
        self.literals: deque[int] = deque()  # the atoms and universals that meet a demand
        self.instances: deque[tuple[int, Term]] = deque()  # a universal's literal and a term for its variable
        self.generic_terms: set[Term] = {ANYTHING}  # and the witnesses that depend on it
        self._indexes = indexes
        self._demands: dict[Pattern, _Demand] = {}
        self._demand_index = PatternIndex[None]()
        self._supply_index = PatternIndex[int]()
        self._universals: dict[int, ForAll | Exists] = {}
        self._unbounded: set[_Position] = set()  # supplied for every term, and so no guard
        self._aliases: list[tuple[Term, Term]] = []
        self._seen: set[Hashable] = set()
        self._released: set[int] = set()
        self._withheld: dict[int, list[tuple[Pattern, Pattern]]] = defaultdict(list)
        self._unopened: deque[tuple[int, _Bindings]] = deque()

    def add_atom(self, literal: int, atom: Atom) -> None:
        self._add_supply(make_pattern(atom, literal > 0), literal)

    def release(self, literal: int) -> None:
        """Lets this atom or universal cause instances, for the demands that it has met and for later ones."""
        self._released.add(literal)
        for pattern, supply in self._withheld.pop(literal, ()):
            if formula := self._universals.get(literal):
                self._match_universal(pattern, supply, literal, formula)
                continue
            self._demands[pattern].matches.append(supply)
            for watcher in self._demands[pattern].watchers:
                self._notify(watcher, supply)

    def add_universal(self, literal: int, formula: ForAll | Exists) -> None:
        self._universals[literal] = formula
        for pattern in dict.fromkeys(iter_patterns(formula.body, literal > 0, {})):
            self._add_supply(pattern, literal)

    def add_demand(self, atom: Atom, sign: bool) -> None:
        self._get_demand(make_demand(make_pattern(atom, sign)))

    def add_alias(self, old: Term, new: Term) -> None:
        """Records that `old` may equal `new`, so that a guard that names one is also met by the other."""
        self._aliases.append((old, new))
        for pattern, demand in list(self._demands.items()):
            for watcher in list(demand.watchers):
                self._watch(_replace_term(pattern, old, new), watcher)

    def open_universal(self, literal: int) -> None:
        self._schedule(literal, ())

    def open_next(self) -> bool:
        """Demands the guard of the next open universal. Returns False if there is none."""
        if not self._unopened:
            return False
        literal, bindings = self._unopened.popleft()
        formula, sign = self._universals[literal], literal > 0
        guard = self._find_guard(formula.body, sign, formula.variable, dict(bindings))
        for position in guard or ():
            self._watch(position.demand, _Watcher(literal, position, bindings))
        if guard is None:
            self._add_instance(literal, ANYTHING)
            for atom, atom_sign in iter_occurrences(formula.body, sign):
                for position in _get_positions(atom, not atom_sign, formula.variable, {}):
                    self._watch(position.demand, _Watcher(literal, position, None))
        return True

    def _schedule(self, literal: int, bindings: _Bindings) -> None:
        if (key := ("open", literal, bindings)) not in self._seen:
            self._seen.add(key)
            self._unopened.append((literal, bindings))

    def _add_instance(self, literal: int, term: Term) -> None:
        if (literal, term) not in self._seen:
            self._seen.add((literal, term))
            self.instances.append((literal, term))

    def _add_supply(self, supply: Pattern, literal: int) -> None:
        self._supply_index.add(supply, literal)
        for pattern, _ in self._demand_index.find(supply, stronger=not supply.key[2]):
            self._match(pattern, supply, literal)

    def _get_demand(self, pattern: Pattern) -> _Demand:
        if (demand := self._demands.get(pattern)) is None:
            demand = self._demands[pattern] = _Demand()
            self._demand_index.add(pattern, None)
            for index in self._indexes:
                self.premises += index.find_premises(pattern)
            for supply, literal in self._supply_index.find(pattern, stronger=pattern.key[2]):
                self._match(pattern, supply, literal)
        return demand

    def _match(self, pattern: Pattern, supply: Pattern, literal: int) -> None:
        self.literals.append(literal)
        self._withheld[literal].append((pattern, supply))
        if literal in self._released:
            self.release(literal)

    def _match_universal(self, pattern: Pattern, supply: Pattern, literal: int, formula: ForAll | Exists) -> None:
        bindings: dict[Term, Term] = {}
        for role, term in zip(supply.signature.roles, supply.terms, strict=True):
            if (demanded := pattern.get_term(role)) is not None and not unify_terms(term, demanded, bindings):
                return
        if formula.variable in bindings:
            self._add_instance(literal, bindings[formula.variable])
        else:
            # A name that two quantifiers share does not identify the variable that the demand binds.
            quantifiers = (part for part in walk(formula) if isinstance(part, ForAll | Exists)) if bindings else ()
            counts = Counter[Term](part.variable for part in quantifiers)
            self._schedule(literal, tuple(pair for pair in bindings.items() if counts[pair[0]] == 1))

    def _watch(self, pattern: Pattern, watcher: _Watcher) -> None:
        demand = self._get_demand(pattern)
        if watcher not in demand.watchers:
            demand.watchers[watcher] = None
            for supply in demand.matches:
                self._notify(watcher, supply)
            for old, new in self._aliases:
                if old in pattern.terms:
                    self._watch(_replace_term(pattern, old, new), watcher)

    def _notify(self, watcher: _Watcher, supply: Pattern) -> None:
        if (term := supply.get_term(watcher.position.role)) is None:
            return
        for _ in range(watcher.position.depth):
            term = term.owner if isinstance(term, Individual) and term.owner is not None else term
        if watcher.bindings is None or get_root_term(term) not in self.generic_terms:
            self._add_instance(watcher.universal, term)
        elif watcher not in self._seen:
            self._seen.add(watcher)
            self._unbounded.add(watcher.position)
            self._unopened.append((watcher.universal, watcher.bindings))

    def _find_guard(
        self, formula: Formula, value: bool, variable: Variable, bindings: dict[Term, Term]
    ) -> list[_Position] | None:
        """The cheapest positions such that `formula` can be given `value` for any term that none of them supplies."""
        match formula:
            case Atom():
                positions = (
                    [] if value or formula.predicate == EQUALS else _get_positions(formula, True, variable, bindings)
                )
                return [each for each in positions if each not in self._unbounded][:1] or None
            case Not():
                return self._find_guard(formula.body, not value, variable, bindings)
            case Iff(left, right):
                return self._find_guard(And((Implies(left, right), Implies(right, left))), value, variable, bindings)
            case Count():
                return None
            case ForAll() | Exists() if formula.variable == variable:
                return None
        items = (Not(formula.condition), formula.consequence) if isinstance(formula, Implies) else get_parts(formula)
        guards = [guard for item in items if (guard := self._find_guard(item, value, variable, bindings)) is not None]
        if isinstance(formula, And) == value:
            return [position for guard in guards for position in guard] if len(guards) == len(items) else None
        return guards[0] if len(guards) == 1 else min(guards, key=self._estimate_cost, default=None)

    def _estimate_cost(self, guard: list[_Position]) -> tuple[int, int]:
        """The number of atoms in the premises that can supply the guard, then the number of its wildcards."""
        count = sum(index.patterns.estimate_count(each.demand, True) for index in self._indexes for each in guard)
        return count, -sum(is_ground(term) for each in guard for term in each.demand.terms)


def _get_positions(atom: Atom, sign: bool, variable: Variable, bindings: dict[Term, Term]) -> list[_Position]:
    atom = normalize_amounts(atom)
    roles = [(role, term) for role, term in atom.roles if get_root_term(term) == variable]
    if not roles:
        return []
    pattern = make_pattern(atom, sign)
    demand = make_demand(pattern._replace(terms=tuple(substitute_term(term, bindings) for term in pattern.terms)))
    return [_Position(demand, role, get_term_depth(term)) for role, term in roles]


def _replace_term(pattern: Pattern, old: Term, new: Term) -> Pattern:
    return pattern._replace(terms=tuple(new if term == old else term for term in pattern.terms))


def get_term_depth(term: Term) -> int:
    """The number of owners: 2 for "Ann's supervisor's office"."""
    return 1 + get_term_depth(term.owner) if isinstance(term, Individual) and term.owner is not None else 0
