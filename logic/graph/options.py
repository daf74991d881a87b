"""AdaLoGN's graph of a context with one option, and the extensions that a network may admit."""

from collections.abc import Container, Iterator, Sequence
from dataclasses import replace
from itertools import islice

from logicqa.logic.english import read_many
from logicqa.logic.graph.inference import infer
from logicqa.logic.graph.nodes import make_opaque_proposition
from logicqa.logic.graph.option_matches import OPTION_SIDE, find_echoed_nodes
from logicqa.logic.graph.tlg import RawGraph
from logicqa.logic.graph.verdicts import decide_options
from logicqa.logic.option_graph import LABELS, Candidate, Edge, OptionGraph, OptionNode
from logicqa.logic.reading import Force, Reading, Statement
from logicqa.logic.rules import RuleSet
from logicqa.logic.rules.closure import Item
from logicqa.logic.rules.syntax import HOLDS

MAX_CANDIDATES = 32
_MAX_INFERRED_EDGES = 256  # the candidates are selected from this many
_BATCH_SIZE = 64


def build_logic_graphs(
    questions: Iterator[tuple[str, Sequence[str]]], rules: RuleSet, depth: int, parser: str | None
) -> Iterator[tuple[OptionGraph, ...]]:
    rules = replace(rules, rules=tuple(rule for rule in rules.rules if rule.conclusion.relation != HOLDS))
    while batch := list(islice(questions, _BATCH_SIZE)):
        texts = list(dict.fromkeys(text for context, options in batch for text in (context, *options)))
        readings = {
            text: reading if isinstance(reading, Reading) and reading.statements else _create_opaque_reading(text)
            for text, reading in zip(texts, read_many(texts, parser, keep_going=True), strict=True)
        }
        for context, options in batch:
            passage, claims = readings[context], [readings[option] for option in options]
            verdicts = zip(claims, decide_options(passage, claims, parser), strict=True)
            yield tuple(_OptionGraphBuilder(passage, claim, rules, depth).build(verdict) for claim, verdict in verdicts)


def _create_opaque_reading(text: str) -> Reading:
    span = 0, len(text)
    proposition = make_opaque_proposition(text, span)
    return Reading(text, (), (Statement(proposition, span, span, Force.SUPPOSED, unread=True),), ())


class _OptionGraphBuilder:
    def __init__(self, context: Reading, option: Reading, rules: RuleSet, depth: int) -> None:
        supposed = tuple(replace(statement, force=Force.SUPPOSED) for statement in option.statements)
        raw = RawGraph([context, replace(option, statements=supposed, presupposed=())])
        self._nodes = raw.nodes
        self._echoed = find_echoed_nodes(raw.nodes)
        self._stated = [item for item in raw.items if item.relation in LABELS]
        self._facts = {item.source for item in raw.items if item.relation == HOLDS}
        self._heuristics = {rule.name for rule in rules.rules if not rule.sound}
        self._selected = self._select_candidates(infer(raw, rules, depth, _MAX_INFERRED_EDGES, from_unsound=True).items)
        ends = (node for item in self._selected for node in (item.source, item.target))
        order = sorted(dict.fromkeys([*self._nodes.sort_by_position(), *ends]), key=self._nodes.get_side)
        self._node_indices = {node: index for index, node in enumerate(order)}

    def build(self, verdict: str) -> OptionGraph:
        edges = dict.fromkeys(
            edge for item in [*self._stated, *self._iter_part_edges()] for edge in self._get_edge_pair(item)
        )
        indices = {item: index for index, item in enumerate(self._selected)}
        candidates = tuple(self._build_candidate(item, indices, edges) for item in self._selected)
        return OptionGraph(tuple(map(self._build_node, self._node_indices)), tuple(edges), candidates, verdict)

    def _select_candidates(self, items: list[Item]) -> list[Item]:
        """What bears on the option, then the shallowest; among equals those on its side, and then the sound ones."""

        def get_rank(item: Item) -> tuple[int, int, bool]:
            return (
                item.depth,
                -max(self._nodes.get_side(item.source), self._nodes.get_side(item.target)),
                not item.sound,
            )

        ranked = sorted(
            (item for item in items if item.rule and item.relation in LABELS and not item.mirror), key=get_rank
        )
        usable, selected = set(ranked), set[Item]()
        for item in [*filter(self._bears_on_option, ranked), *ranked]:
            required = set(_get_derivation(item))
            if required <= usable and len(selected | required) <= MAX_CANDIDATES:
                selected |= required
        return [item for item in ranked if item in selected]

    def _is_heuristic(self, item: Item) -> bool:
        return any(step.rule in self._heuristics for step in _get_derivation(item))

    def _bears_on_option(self, item: Item) -> bool:
        ends = (end ^ negated for end in (item.source, item.target) for negated in (0, 1))
        touches = any(self._nodes.get_side(end) == OPTION_SIDE or end in self._echoed for end in ends)
        return touches and not self._is_heuristic(item)

    def _iter_part_edges(self) -> Iterator[Item]:
        """Edges from each compound to its parts, along which messages can reach it."""
        for node in self._nodes.mentions:
            if compound := self._nodes.get_compound(node):
                label = {"and": "conj", "or": "disj"}.get(compound.connective, "unk")
                yield from (Item(label, node, part) for part in compound.parts if part in self._nodes.mentions)

    def _build_node(self, node: int) -> OptionNode:
        raw = node in self._nodes.mentions
        source = self._node_indices[node ^ 1] if not raw and node ^ 1 in self._nodes.mentions else None
        side = self._nodes.get_side(node)
        echoed, opposed = node in self._echoed, node ^ 1 in self._echoed
        text, span = self._nodes.get_text(node), self._nodes.get_span(node)
        return OptionNode(text, side == OPTION_SIDE, span, raw, source, node in self._facts, echoed, opposed)

    def _build_candidate(self, item: Item, indices: dict[Item, int], raw_edges: Container[Edge]) -> Candidate:
        """The new edge's ends are scored with it. So is each premise node that it negates, which a neg edge joins."""
        ends = item.source, item.target
        premise_nodes = {node for premise in item.premises for node in (premise.source, premise.target)}
        negated = [
            node ^ 1
            for node in ends
            if node not in premise_nodes and node ^ 1 in premise_nodes & self._node_indices.keys()
        ]
        added = [item, *(Item("neg", node, node ^ 1) for node in negated)]
        return Candidate(
            rule=item.rule or "",
            nodes=tuple(dict.fromkeys(self._node_indices[node] for node in (*negated, *ends))),
            edges=tuple(edge for each in added for edge in self._get_edge_pair(each) if edge not in raw_edges),
            requires=tuple(sorted({indices[premise] for premise in _get_inferred_premises(item)})),
            depth=item.depth,
            heuristic=self._is_heuristic(item),
            bears_on_option=self._bears_on_option(item),
        )

    def _get_edge_pair(self, item: Item) -> tuple[Edge, Edge]:
        source, target = self._node_indices[item.source], self._node_indices[item.target]
        reverse = "rev" if item.relation == "impl" else item.relation
        return (source, LABELS.index(item.relation), target), (target, LABELS.index(reverse), source)


def _get_derivation(item: Item) -> list[Item]:
    """The inference with all those that it depends on."""
    return [item, *(step for premise in _get_inferred_premises(item) for step in _get_derivation(premise))]


def _get_inferred_premises(item: Item) -> list[Item]:
    return [premise.mirror or premise for premise in item.premises if premise.rule]
