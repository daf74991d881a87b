"""Applies general statements to the individuals that the known facts are about."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Mapping
from dataclasses import dataclass, field

from logicqa.logic.formula import (
    And,
    Atom,
    Formula,
    Individual,
    Quantity,
    Term,
    Variable,
    can_bind,
    get_free_variables,
    get_root_term,
    iter_leaves,
)
from logicqa.logic.graph.conditionals import Conditional
from logicqa.logic.graph.nodes import Nodes
from logicqa.logic.rules.closure import Closure, Item
from logicqa.logic.rules.syntax import HOLDS

MAX_INSTANCES = 50_000
MAX_COMPARISONS = 500_000

type _Terms = tuple[Term, ...]


@dataclass(frozen=True, slots=True)
class _Trigger:
    """An atom of a general statement. A fact of the same shape tells whom to apply the statement to."""

    terms: _Terms
    general: Conditional
    statement: Item


@dataclass(slots=True)
class _Matches:
    triggers: list[_Trigger] = field(default_factory=list)
    facts: list[_Terms] = field(default_factory=list)


class _Shape:
    """The facts and triggers of one shape, filed by the terms that the triggers name."""

    def __init__(self) -> None:
        self._facts: list[_Terms] = []
        self._indexes: dict[tuple[int, ...], dict[_Terms, _Matches]] = {}

    def add_fact(self, terms: _Terms) -> list[_Trigger]:
        self._facts.append(terms)
        return [trigger for positions in self._indexes for trigger in self._index_fact(terms, positions).triggers]

    def add_trigger(self, trigger: _Trigger) -> list[_Terms]:
        positions = _get_constant_positions(trigger.terms)
        if positions not in self._indexes:
            self._indexes[positions] = defaultdict(_Matches)
            for terms in self._facts:
                self._index_fact(terms, positions)
        matches = self._indexes[positions][tuple(trigger.terms[position] for position in positions)]
        matches.triggers.append(trigger)
        return matches.facts

    def _index_fact(self, terms: _Terms, positions: tuple[int, ...]) -> _Matches:
        matches = self._indexes[positions][tuple(terms[position] for position in positions)]
        matches.facts.append(terms)
        return matches


class Instantiator:
    """Instances are made on demand. Any instance is sound, so the match with a fact may be rough."""

    def __init__(self, rule: str, nodes: Nodes, closure: Closure, generals: list[tuple[Conditional, Item]]) -> None:
        self._rule, self._nodes, self._closure = rule, nodes, closure
        self._shapes: dict[Hashable, _Shape] = defaultdict(_Shape)
        self._made: set[tuple[int, Conditional]] = set()
        self._comparisons = 0
        self._uses = Counter(
            pair for each, _ in generals if each.condition for pair in _get_open_atoms(each.condition, True, each)
        )
        for general, item in generals:
            self._register(general, item)
        # "Everything is F" has no condition to wait for, so it applies to whatever the text says F of.
        if any(general.condition is None for general, _ in generals):
            for node in nodes.mentions:
                self._visit_node(node & ~1, None)

    def learn(self, fact: Item) -> None:
        # That two names differ goes without saying. Else "only Ann may" would add a line on everyone in the text.
        if fact.rule or fact.source in self._nodes.mentions or not fact.source & 1:
            self._visit_node(fact.source & ~1, not fact.source & 1)

    def _visit_node(self, node: int, truth: bool | None) -> None:
        bare = self._nodes.meanings[node >> 1]
        if node in self._nodes.compounds or get_free_variables(bare):
            return
        for atom, sign in iter_leaves(bare, Atom, bool(truth)):
            shape, terms = _split_atom(atom)
            for trigger in self._shapes[self._nodes.get_side(node), None if truth is None else sign, shape].add_fact(
                terms
            ):
                self._apply(trigger, terms)

    def _register(self, general: Conditional, statement: Item) -> None:
        side = self._nodes.get_side(statement.source)
        for atom, truth in self._iter_trigger_atoms(general):
            shape, terms = _split_atom(atom)
            trigger = _Trigger(terms, general, statement)
            for fact_terms in self._shapes[side, truth, shape].add_trigger(trigger):
                self._apply(trigger, fact_terms)

    def _iter_trigger_atoms(self, general: Conditional) -> Iterator[tuple[Atom, bool | None]]:
        """Atoms, each with the truth value under which the statement may say something. None: any mention will do.

        Of conditions that must all hold, one is enough to wait for. The rarest wakes the statement least often.
        """
        if general.condition:
            conjuncts = general.condition.items if isinstance(general.condition, And) else (general.condition,)
            choices = filter(None, (_get_open_atoms(conjunct, True, general) for conjunct in conjuncts))
            yield from min(choices, key=lambda atoms: sum(self._uses[pair] for pair in atoms), default=())
        else:
            yield from ((atom, None) for atom, _ in _get_open_atoms(general.consequence, True, general))
        yield from _get_open_atoms(general.consequence, False, general)

    def _apply(self, trigger: _Trigger, terms: _Terms) -> None:
        self._comparisons += 1
        if self._comparisons > MAX_COMPARISONS or len(self._made) >= MAX_INSTANCES:
            limit = f"{MAX_INSTANCES:,} instances or {MAX_COMPARISONS:,} comparisons"
            self._closure.stop(f"Applying general statements stopped at the limit of {limit}; more facts may follow.")
            self._shapes.clear()
            return
        values: dict[Term, Term] = {}
        variables: dict[Term, Variable] = dict(trigger.general.variables)
        if not all(_unify(*pair, variables, values) for pair in zip(trigger.terms, terms, strict=True)):
            return
        side = self._nodes.get_side(trigger.statement.source)
        instance = trigger.general.instantiate(values)
        if (side, instance) in self._made:
            return
        self._made.add((side, instance))
        if instance.variables:
            self._register(instance, trigger.statement)
            return
        target = self._nodes.intern_formula(instance.consequence, side)
        source = self._nodes.intern_formula(instance.condition, side) if instance.condition else target
        relation = "impl" if instance.condition else HOLDS
        self._closure.derive(Item(relation, source, target, rule=self._rule, premises=(trigger.statement,)))


def _get_open_atoms(formula: Formula, truth: bool, general: Conditional) -> list[tuple[Atom, bool]]:
    """The atoms with a variable of the statement, each with the value that helps to give the formula its `truth`."""
    variables = {shared for shared, _ in general.variables}
    return [pair for pair in iter_leaves(formula, Atom, truth) if not variables.isdisjoint(get_free_variables(pair[0]))]


def _get_constant_positions(terms: _Terms) -> tuple[int, ...]:
    return tuple(position for position, term in enumerate(terms) if isinstance(get_root_term(term), Individual))


def _split_atom(atom: Atom) -> tuple[Hashable, _Terms]:
    return (atom.predicate, atom.modifiers, *(role for role, _ in atom.roles)), tuple(term for _, term in atom.roles)


def _unify(pattern: Term, term: Term, variables: Mapping[Term, Variable], values: dict[Term, Term]) -> bool:
    if pattern in variables:
        named = not isinstance(get_root_term(term), Variable) and can_bind(variables[pattern], term)
        return named and values.setdefault(pattern, term) == term
    if isinstance(pattern, Individual) and isinstance(term, Individual) and pattern.owner and term.owner:
        return pattern.key == term.key and _unify(pattern.owner, term.owner, variables, values)
    if isinstance(get_root_term(pattern), Variable):  # bound inside its clause, as in "owns a dog"
        return True
    return pattern == term or (isinstance(pattern, Quantity) and isinstance(term, Quantity))
