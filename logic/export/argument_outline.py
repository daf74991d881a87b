"""Arranges the map of a long argument as a tree that folds, with the main conclusion on top."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

from logicqa.logic.export.diagram import DiagramEdge, DiagramNode, OutlineItem

MIN_POINT_COUNT = 8  # a smaller argument fits on one screen as a drawing
MAX_DEPTH = 8  # a deeper one is a chain of proofs, which a drawing shows without indentation
_MAX_OPEN_ROWS = 12
_MAX_OPEN_GROUP_ROWS = 3


class _TooDeepError(Exception):
    pass


def build_outline(root: str, nodes: Sequence[DiagramNode], edges: Sequence[DiagramEdge]) -> tuple[OutlineItem, ...]:
    """The tree under `root`, then the nodes that it does not reach; () if a drawing suits the argument better."""
    if sum(bool(node.spans) and node.kind != "note" for node in nodes) < MIN_POINT_COUNT:
        return ()
    try:
        return _OutlineBuilder(nodes, edges).build(root)
    except _TooDeepError:
        return ()


class _OutlineBuilder:
    def __init__(self, nodes: Sequence[DiagramNode], edges: Sequence[DiagramEdge]) -> None:
        self._nodes = {node.id: node for node in nodes}
        self._incoming: dict[str, list[DiagramEdge]] = defaultdict(list)
        self._supporting = {edge.source for edge in edges if edge.kind == "stated"}
        self._sources = {edge.source for edge in edges}
        for edge in edges:
            self._incoming[edge.target].append(edge)
        self._visited: set[str] = set()

    def build(self, root: str) -> tuple[OutlineItem, ...]:
        tree = self._build_point(root, 0)
        is_large = _count_rows(tree) > _MAX_OPEN_ROWS
        children = [replace(child, is_folded=is_large and child.node is not None) for child in tree.children]
        groups = [list(rows) for _, rows in groupby(children, self._get_group)]
        if len(groups) > 1:
            children = [self._build_group(rows, is_large) for rows in groups]
        rest = [self._build_point(name, 1) for name in self._nodes if name not in self._visited | self._sources]
        rest += [self._build_point(name, 1) for name in self._nodes if name not in self._visited]
        conflicts = tuple(item for item in rest if item.node and item.node.startswith("conflict"))
        unused = tuple(item for item in rest if item not in conflicts)
        return (
            replace(tree, children=tuple(children)),
            *([OutlineItem(label="Conflicts", children=conflicts)] if conflicts else []),
            *([OutlineItem(label="Not used in the argument", children=unused, is_folded=True)] if unused else []),
        )

    def _build_group(self, rows: list[OutlineItem], is_large: bool) -> OutlineItem:
        """A paragraph shows its claim even when folded, unless it has many statements of the same rank."""
        row_count = sum(1 if row.node else len(row.children) for row in rows)
        is_folded = is_large and row_count > _MAX_OPEN_GROUP_ROWS
        return OutlineItem(group=self._get_group(rows[0]), children=tuple(rows), is_folded=is_folded)

    def _build_point(self, name: str, depth: int, relation: str = "") -> OutlineItem:
        if depth > MAX_DEPTH:
            raise _TooDeepError
        # An answer to an objection that is also a premise is shown in full where it is a premise.
        if name in self._visited or (relation == "answers" and name in self._supporting):
            return OutlineItem(name, relation, is_reference=True)
        self._visited.add(name)
        children = [
            self._build_point(edge.source, depth + 1, edge.reads)
            if edge.kind == "rejected"
            else self._build_step(edge.source, depth + 1)
            for edge in self._incoming[name]
        ]
        return OutlineItem(name, relation, children=tuple(sorted(children, key=self._get_offset)))

    def _build_step(self, name: str, depth: int) -> OutlineItem:
        """Linked premises share one bracket. A single premise carries its step's tags itself."""
        attached = [edge.source for edge in self._incoming[name] if edge.kind == "part"]
        self._visited.update([name, *attached])
        tags = (name, *(each for each in attached if self._nodes[each].kind == "note"))
        unstated = next((each for each in attached if self._nodes[each].kind == "supplied"), None)
        premises = [self._build_point(edge.source, depth) for edge in self._incoming[name] if edge.kind == "stated"]
        if len(premises) == 1:
            return replace(premises[0], label="because", tags=tags, unstated=unstated)
        return OutlineItem(label="because of these together", tags=tags, children=tuple(premises), unstated=unstated)

    def _get_first_node(self, item: OutlineItem) -> DiagramNode | None:
        if item.node is None:
            return self._get_first_node(item.children[0]) if item.children else None
        return self._nodes[item.node]

    def _get_group(self, item: OutlineItem) -> str:
        return node.group if (node := self._get_first_node(item)) else ""

    def _get_offset(self, item: OutlineItem) -> int:
        return node.spans[0][0] if (node := self._get_first_node(item)) and node.spans else 0


def _count_rows(item: OutlineItem) -> int:
    return (item.node is not None) + sum(map(_count_rows, item.children))
