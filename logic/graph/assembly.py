"""Numbers the nodes and edges of a finished closure, as the public types."""

from collections.abc import Iterator

from logicqa.logic.graph.nodes import Nodes
from logicqa.logic.graph.pruning import select_relevant_items
from logicqa.logic.graph.types import Edge, Node, Status
from logicqa.logic.rules.closure import Closure, Item
from logicqa.logic.rules.syntax import EDGES, HOLDS, PARTS


def assemble(nodes: Nodes, closure: Closure) -> tuple[tuple[Node, ...], tuple[Edge, ...]]:
    """What the text has comes first, then what the rules added, in the order of its derivation."""
    assembly = _Assembly(nodes, select_relevant_items(closure.items, nodes))
    return tuple(map(assembly.build_node, assembly.node_ids)), tuple(assembly.iter_edges())


class _Assembly:
    def __init__(self, nodes: Nodes, items: list[Item]) -> None:
        self._nodes = nodes
        self._facts = {item.source: item for item in items if item.relation == HOLDS}
        self.node_ids = {node: f"n{number}" for number, node in enumerate(nodes.sort_by_position(), 1)}
        self._brought_by: dict[int, Item] = {}
        for item in items:
            if item.rule:
                facts = [premise.source for premise in item.premises if premise.relation == HOLDS]
                for node in (*facts, item.source, item.target):
                    self._show(node, item)
        self._edges = [item for item in items if item.relation in EDGES and item.mirror is None]
        self._edges.sort(key=lambda item: item.rule is not None)
        self._edges += self._build_negation_edges()
        self._positions = {item: 2 * position + 1 for position, item in enumerate(self._edges)}

    def build_node(self, node: int) -> Node:
        fact, compound = self._facts.get(node), self._nodes.get_compound(node)
        status: Status = "open" if fact is None else "derived" if fact.rule else "stated"
        return Node(
            id=self.node_ids[node],
            text=self._nodes.get_text(node),
            span=self._nodes.get_span(node),
            mentions=tuple(self._nodes.mentions.get(node, ())),
            negated=bool(node & 1),
            inferred=node not in self._nodes.mentions,
            parts=tuple(self.node_ids[part] for part in compound.parts) if compound else (),
            connective=compound.connective if compound else None,
            status=status,
            rule=fact.rule if fact else None,
            premises=self._get_premise_ids(fact) if fact else (),
            sound=fact.sound if fact else True,
            force=None if status == "stated" else self._nodes.forces.get(node),
        )

    def iter_edges(self) -> Iterator[Edge]:
        for item, position in self._positions.items():
            source, target = self.node_ids[item.source], self.node_ids[item.target]
            shared = item.rhetorical, item.rule, self._get_premise_ids(item), item.sound
            yield Edge(f"e{position}", source, target, item.relation, *shared)
            yield Edge(f"e{position + 1}", target, source, "rev" if item.relation == "impl" else item.relation, *shared)

    def _show(self, node: int, item: Item) -> None:
        if node not in self.node_ids:
            if compound := self._nodes.get_compound(node):
                for part in compound.parts:
                    self._show(part, item)
            self.node_ids[node] = f"n{len(self.node_ids) + 1}"
            self._brought_by[node] = item

    def _build_negation_edges(self) -> list[Item]:
        """A neg edge for each inferred node whose opposite was there first. It has the derivation of that node."""
        seen, edges = set(self._nodes.mentions), []
        for node, item in self._brought_by.items():
            if node ^ 1 in seen:
                edges.append(Item("neg", node ^ 1, node, item.sound, item.rule, item.premises))
            seen.add(node)
        return edges

    def _get_premise_ids(self, item: Item) -> tuple[str, ...]:
        ids = (name for premise in item.premises for name in self._get_ids(premise))
        return tuple(dict.fromkeys(ids))

    def _get_ids(self, premise: Item) -> list[str]:
        if premise.relation in EDGES:
            return [f"e{self._positions[premise.mirror] + 1}" if premise.mirror else f"e{self._positions[premise]}"]
        if premise.relation in PARTS:
            return []  # the compound's `parts` say so
        return [self.node_ids[premise.source]] if premise.source in self.node_ids else []
