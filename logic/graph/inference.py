"""Runs a rule set over a raw graph, and tells the rules about the nodes that appear on the way."""

from collections import defaultdict
from collections.abc import Hashable

from logicqa.logic.formula import And, Atom, Formula, Quantity
from logicqa.logic.graph.instances import Instantiator
from logicqa.logic.graph.nodes import Nodes
from logicqa.logic.graph.tlg import RawGraph
from logicqa.logic.proof.theories.axioms import generate_background_clauses
from logicqa.logic.rules.closure import Closure, Item
from logicqa.logic.rules.syntax import HOLDS, NARROWER, RuleSet

MAX_AMOUNTS = 60  # of one thing, compared with one another

type _Family = tuple[int, str, tuple[Hashable, ...]]


def infer(raw: RawGraph, rules: RuleSet, depth: int | None, max_edges: int, from_unsound: bool) -> Closure:
    """With `from_unsound`, the rules also extend the edges that prove nothing."""
    closure = Closure(rules.rules, depth, max_edges)
    for item in raw.items:
        closure.state(item)
    closure.run(_ClosureExtender(raw, rules, closure).add_pending_items, from_unsound)
    return closure


class _ClosureExtender:
    def __init__(self, raw: RawGraph, rules: RuleSet, closure: Closure) -> None:
        self._nodes, self._closure = raw.nodes, closure
        self._instantiator = None
        if rules.instantiation and raw.generals:
            self._instantiator = Instantiator(rules.instantiation, raw.nodes, closure, raw.generals)
        compares = any(premise.relation == NARROWER for rule in rules.rules for premise in rule.premises)
        self._wordings = _SubsumptionIndex(closure) if compares else None
        derives_facts = any(rule.conclusion.relation == HOLDS for rule in rules.rules)
        self._pieces = _ConjunctIndex(raw.nodes, closure) if derives_facts else None
        self._items_seen = self._meanings_seen = 0

    def add_pending_items(self) -> None:
        items = self._closure.items
        while self._instantiator and self._items_seen < len(items):
            if items[self._items_seen].relation == HOLDS:
                self._instantiator.learn(items[self._items_seen])
            self._items_seen += 1
        if self._meanings_seen == len(self._nodes.meanings):
            return
        atoms = []
        while self._meanings_seen < len(self._nodes.meanings):
            node, bare = 2 * self._meanings_seen, self._nodes.meanings[self._meanings_seen]
            self._meanings_seen += 1
            if (compound := self._nodes.get_compound(node)) and compound.membership:
                self._closure.state_compound(node, compound.membership, compound.parts, compound.least)
            elif not compound and self._pieces:
                self._pieces.add(node, bare)
            if isinstance(bare, Atom):
                atoms.append((bare, node, self._nodes.get_side(node)))
        if self._wordings:
            self._wordings.add(atoms)


class _ConjunctIndex:
    """A clause such as "Ann left early" says several things. It becomes an "and" once another node shares one."""

    def __init__(self, nodes: Nodes, closure: Closure) -> None:
        self._nodes, self._closure = nodes, closure
        self._first_with: dict[Formula, int] = {}
        self._split: set[int] = set()

    def add(self, node: int, bare: Formula) -> None:
        for piece in bare.items if isinstance(bare, And) else (bare,):
            if (first := self._first_with.setdefault(piece, node)) != node:
                self._state(first)
                self._state(node)

    def _state(self, node: int) -> None:
        if node not in self._split and isinstance(bare := self._nodes.meanings[node >> 1], And):
            self._split.add(node)
            parts = [self._nodes.intern_formula(piece, self._nodes.get_side(node)) for piece in bare.items]
            self._closure.state_compound(node, "conjunct", parts, len(parts))


class _SubsumptionIndex:
    """Finds the atoms that imply others by their wording. Only those of a family can: same predicate, same names."""

    def __init__(self, closure: Closure) -> None:
        self._closure = closure
        self._members: dict[_Family, dict[Atom, int]] = defaultdict(dict)
        self._passive_of: dict[_Family, _Family] = {}
        self._actives_of: dict[_Family, list[_Family]] = defaultdict(list)

    def add(self, atoms: list[tuple[Atom, int, int]]) -> None:
        grown: dict[_Family, None] = {}
        for atom, node, side in atoms:
            named = tuple(pair for pair in atom.roles if not isinstance(pair[1], Quantity))
            family: _Family = side, atom.predicate, named
            if family not in self._passive_of:
                self._passive_of[family] = side, atom.predicate, tuple(pair for pair in named if pair[0] != "subject")
                self._actives_of[self._passive_of[family]].append(family)
            self._members[family][atom] = node // 2 + 1  # a SAT variable, which counts from 1
            grown |= dict.fromkeys([family, *self._actives_of.get(family, ())])
        for family in grown:
            members = self._members[family] | self._members.get(self._passive_of[family], {})
            if len(members) > 1:
                self._compare(members)

    def _compare(self, members: dict[Atom, int]) -> None:
        if sum(any(isinstance(term, Quantity) for _, term in atom.roles) for atom in members) > MAX_AMOUNTS:
            self._closure.stop(f"More than {MAX_AMOUNTS} amounts of one thing were not compared; more may follow.")
            return
        for clause, _ in generate_background_clauses(members):
            if len(clause) == 2:
                first, second = (2 * (abs(literal) - 1) + (literal < 0) for literal in clause)
                if not self._closure.find(NARROWER, second ^ 1, first):
                    self._closure.state(Item(NARROWER, first ^ 1, second))
