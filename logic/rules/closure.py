"""Semi-naive forward chaining.

A node is a number, and `node ^ 1` is its negation. Items go into one list and are never removed. Each item is joined
once with those before it, so no combination of premises is tried twice and the order of results is fixed.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from logicqa.logic.rules.plans import Plan, index_plans_by_trigger
from logicqa.logic.rules.syntax import HOLDS, NARROWER, SYMMETRIC, Pattern, Quantified, Rule, Term

MAX_MATCHES = 1_000_000

_Bindings = dict[str, int]


@dataclass(slots=True, eq=False)
class Item:
    """A relation between two nodes. That a node is true is the item (node, holds, node)."""

    relation: str
    source: int
    target: int
    sound: bool = True
    rule: str | None = None
    premises: tuple[Item, ...] = ()
    rhetorical: str | None = None
    depth: int = 0
    serial: int = 0
    mirror: Item | None = None  # set on the second direction of a symmetric edge


@dataclass(slots=True)
class _Agenda:
    """Some of the rules, and how far down the list of items they have come."""

    plans: dict[str, list[Plan]]
    cursor: int = 0
    matches: int = 0


class Closure:
    """All that follows from the stated items.

    Facts come before edges, so that a limit cuts transitive edges and never what follows from the facts. All sound
    work comes before any other, so that nothing provable is recorded with a heuristic derivation.
    """

    def __init__(self, rules: Sequence[Rule], depth: int | None, max_edges: int) -> None:
        self.items: list[Item] = []
        self.stopped: list[str] = []
        self._depth, self._max_edges, self._edges = depth, max_edges, 0
        self._known: dict[tuple[str, int, int], Item] = {}
        self._by_relation: dict[str, list[Item]] = defaultdict(list)
        self._by_source: dict[tuple[str, int], list[Item]] = defaultdict(list)
        self._by_target: dict[tuple[str, int], list[Item]] = defaultdict(list)
        self._compounds: dict[int, tuple[Sequence[int], int]] = {}
        self._unsound: list[Item] = []
        self._for_facts = _build_agenda([rule for rule in rules if rule.sound and _derives_facts(rule)])
        self._for_edges = _build_agenda([rule for rule in rules if rule.sound and not _derives_facts(rule)])
        self._heuristics = _build_agenda([rule for rule in rules if not rule.sound])

    def find(self, relation: str, source: int, target: int) -> Item | None:
        return self._known.get((relation, source, target))

    def state(self, item: Item) -> None:
        """Take an item from the text."""
        if not item.sound:
            self._unsound.append(item)
        elif not self.find(item.relation, item.source, item.target):
            self._append(item)

    def state_compound(self, whole: int, relation: str, parts: Sequence[int], least: int) -> None:
        self._compounds[whole] = parts, least
        for part in parts:
            self.state(Item(relation, part, whole))

    def derive(self, item: Item) -> bool:
        """Take an inferred item, unless it is a loop, known or too deep. Tells whether it was taken."""
        if (item.source == item.target and item.relation != HOLDS) or self.find(
            item.relation, item.source, item.target
        ):
            return False
        item.depth = 1 + max(premise.depth for premise in item.premises)
        if self._depth is not None and item.depth > self._depth:
            self.stop(f"Inference stopped at depth {self._depth}; more follows beyond it.")
            return False
        self._append(item)
        return True

    def stop(self, reason: str) -> None:
        if reason not in self.stopped:
            self.stopped.append(reason)

    def run(self, extend: Callable[[], None], from_unsound: bool) -> None:
        """Chain to the fixed point or a limit. `extend` may add items whenever the facts are exhausted."""
        self._saturate([self._for_edges], extend)
        for item in self._unsound:
            self._append(item)
        if from_unsound:
            self._saturate([self._for_edges, self._heuristics], extend)

    def _saturate(self, agendas: list[_Agenda], extend: Callable[[], None]) -> None:
        while True:
            while self._has_work(self._for_facts):
                self._advance(self._for_facts)
            size = len(self.items)
            extend()
            if len(self.items) > size:
                continue
            if not (pending := [agenda for agenda in agendas if self._has_work(agenda)]):
                return
            self._advance(min(pending, key=lambda agenda: agenda.cursor))

    def _has_work(self, agenda: _Agenda) -> bool:
        return bool(agenda.plans) and agenda.cursor < len(self.items)

    def _advance(self, agenda: _Agenda) -> None:
        """Try the agenda's rules on its next item."""
        item = self.items[agenda.cursor]
        agenda.cursor += 1
        for plan in agenda.plans.get(item.relation, ()):
            if not plan.relations <= self._by_relation.keys():
                continue
            for bindings, matched in self._join(agenda, plan, (item,), {}, ()):
                conclusion = self._conclude(plan, bindings, matched)
                if conclusion is None:
                    continue
                if agenda is not self._for_facts and conclusion.relation != HOLDS:
                    if self._edges >= self._max_edges:
                        return self._disable_agenda(agenda, f"{self._max_edges:,} inferred edges")
                    self._edges += self.derive(conclusion)
                else:
                    self.derive(conclusion)
            if agenda.matches > MAX_MATCHES:
                return self._disable_agenda(agenda, f"{MAX_MATCHES:,} attempts to match a rule")

    def _disable_agenda(self, agenda: _Agenda, limit: str) -> None:
        agenda.plans = {}
        missing = "facts" if agenda is self._for_facts else "edges"
        self.stop(f"The search for {missing} stopped at the limit of {limit}; more may follow.")

    def _join(
        self, agenda: _Agenda, plan: Plan, candidates: Sequence[Item], bindings: _Bindings, matched: tuple[Item, ...]
    ) -> Iterator[tuple[_Bindings, tuple[Item, ...]]]:
        """Every way to match the plan's remaining steps, the next of them with one of `candidates`."""
        step, rest = plan.steps[len(matched)], plan.steps[len(matched) + 1 :]
        for item in candidates:
            if (matched and item.serial > matched[0].serial) or agenda.matches > MAX_MATCHES:
                return
            agenda.matches += 1
            if (step.stated and item.rule) or (extended := _bind(step, item, bindings, plan.shared)) is None:
                continue
            if not rest:
                yield extended, (*matched, item)
            elif following := self._get_candidates(rest[0], extended):
                yield from self._join(agenda, plan, following, extended, (*matched, item))

    def _get_candidates(self, step: Pattern, bindings: _Bindings) -> Sequence[Item]:
        has_source, has_target = step.source.variable in bindings, step.target.variable in bindings
        if has_source and has_target:
            item = self._look_up(step, bindings)
            return (item,) if item else ()
        if has_source:
            return self._by_source.get((step.relation, _resolve_node(step.source, bindings)), ())
        if has_target:
            return self._by_target.get((step.relation, _resolve_node(step.target, bindings)), ())
        return self._by_relation[step.relation]

    def _look_up(self, pattern: Pattern, bindings: _Bindings) -> Item | None:
        return self._known.get(
            (pattern.relation, _resolve_node(pattern.source, bindings), _resolve_node(pattern.target, bindings))
        )

    def _conclude(self, plan: Plan, bindings: _Bindings, matched: tuple[Item, ...]) -> Item | None:
        rule, pattern = plan.rule, plan.rule.conclusion
        if self._look_up(pattern, bindings):
            return None
        premises = [matched[step] for step in plan.premises]
        for quantified in rule.quantified:
            if (items := self._quantify(quantified, bindings)) is None:
                return None
            premises += [item for item in items if item not in premises]
        # A cause or a reported rule proves no fact: "A, therefore B" must not derive B.
        if rule.sound and pattern.relation == HOLDS and any(not p.sound and p.relation != HOLDS for p in premises):
            return None
        sound = rule.sound and all(premise.sound for premise in premises)
        source, target = _resolve_node(pattern.source, bindings), _resolve_node(pattern.target, bindings)
        return Item(pattern.relation, source, target, sound, rule.name, tuple(premises))

    def _quantify(self, quantified: Quantified, bindings: _Bindings) -> list[Item] | None:
        """The items that make a premise about a compound's parts true."""
        parts, least = self._compounds[bindings[quantified.whole]]
        excepted = bindings[quantified.excepted] if quantified.excepted else None
        items = []
        for part in parts:
            if part == excepted:
                continue
            if item := self._look_up(quantified.pattern, {**bindings, quantified.part: part}):
                items.append(item)
            elif not quantified.enough:
                return None
        if quantified.enough:
            return items[:least] if len(items) >= least else None
        return items

    def _append(self, item: Item) -> None:
        item.serial = len(self.items)
        self.items.append(item)
        self._known.setdefault((item.relation, item.source, item.target), item)
        self._by_relation[item.relation].append(item)
        self._by_source[item.relation, item.source].append(item)
        self._by_target[item.relation, item.target].append(item)
        if item.relation in SYMMETRIC and item.mirror is None:
            shared = item.sound, item.rule, item.premises, item.rhetorical, item.depth
            self._append(Item(item.relation, item.target, item.source, *shared, mirror=item))


def _build_agenda(rules: list[Rule]) -> _Agenda:
    return _Agenda(index_plans_by_trigger(tuple(rules)))


def _derives_facts(rule: Rule) -> bool:
    return rule.conclusion.relation == HOLDS or any(premise.relation == NARROWER for premise in rule.premises)


def _resolve_node(term: Term, bindings: _Bindings) -> int:
    return bindings[term.variable] ^ term.negated


def _bind(pattern: Pattern, item: Item, bindings: _Bindings, shared: str | None) -> _Bindings | None:
    """The bindings under which the pattern is the item. Different variables name different nodes."""
    for term, end in ((pattern.source, item.source), (pattern.target, item.target)):
        node = end ^ term.negated
        if (bound := bindings.get(term.variable)) is None:
            if term.variable != shared and any(node == other and name != shared for name, other in bindings.items()):
                return None
            bindings = {**bindings, term.variable: node}
        elif bound != node:
            return None
    return bindings
