"""A diagram as a Mermaid flowchart, thinned to what Mermaid renders with its default settings."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from logicqa.logic.export.diagram import Diagram, DiagramEdge, DiagramNode, EdgeKind
from logicqa.logic.export.dot import NODE_STYLES
from logicqa.logic.files import make_printable

MAX_EDGES = 500  # Mermaid's maxEdges
MAX_CHARACTERS = 50_000  # its maxTextSize, in UTF-16 code units
SHORT_LABEL_LENGTH = 120

# The line with and without a head.
LINES: Mapping[EdgeKind, tuple[str, str]] = {
    "stated": ("==>", "==="),
    "inferred": ("-->", "---"),
    "heuristic": ("-.->", "-.-"),
    "rejected": ("-.-x", "-.-"),
    "part": ("--o", "---"),
}


def to_mermaid(diagram: Diagram) -> str:
    """A diagram past Mermaid's limits loses its least important nodes and edges, and gains a node that says so."""
    source = _format_flowchart(diagram, diagram.nodes, diagram.shown_edges)
    if len(diagram.shown_edges) <= MAX_EDGES and _fits(source):
        return source
    nodes, edges = list(map(_shorten_label, diagram.sort_nodes_by_importance())), diagram.sort_edges_by_depth()

    def format_thinned(node_count: int) -> str:
        kept = {node.id for node in nodes[:node_count]}
        own_edges = [edge for edge in edges if edge.source in kept and edge.target in kept][:MAX_EDGES]
        notice = (
            f"Thinned to Mermaid's limits. It shows {node_count:,} of {len(nodes):,} nodes and {len(own_edges):,} of "
            f"{len(diagram.shown_edges):,} edges, with long labels cut. The DOT format has all of them."
        )
        return _format_flowchart(diagram, [DiagramNode("thinned", notice, "note"), *nodes[:node_count]], own_edges)

    def is_too_large(node_count: int) -> bool:
        """A node is not kept at the cost of a stated edge, or the diagram would fall apart."""
        kept = {node.id for node in nodes[:node_count]}
        needed_count = sum(not (edge.relation and edge.rule) for edge in edges if {edge.source, edge.target} <= kept)
        return needed_count > MAX_EDGES or not _fits(format_thinned(node_count))

    return format_thinned(bisect_left(range(len(nodes) + 1), True, key=is_too_large) - 1)


def _fits(source: str) -> bool:
    return len(source.encode("utf-16-le")) // 2 <= MAX_CHARACTERS


def _shorten_label(node: DiagramNode) -> DiagramNode:
    return node if len(node.text) <= SHORT_LABEL_LENGTH else replace(node, text=f"{node.text[:SHORT_LABEL_LENGTH]}…")


def _format_flowchart(diagram: Diagram, nodes: Sequence[DiagramNode], edges: Sequence[DiagramEdge]) -> str:
    lines = [
        *_format_groups(nodes),
        *map(_format_edge, edges),
        *(
            f"classDef {kind} fill:{NODE_STYLES[kind]['fillcolor']},stroke:{NODE_STYLES[kind]['color']},color:#1b212b"
            for kind in sorted({node.kind for node in nodes})
        ),
    ]
    return f"flowchart {'BT' if diagram.upward else 'TB'}\n" + "".join(f"  {line}\n" for line in lines)


def _format_groups(nodes: Sequence[DiagramNode]) -> Iterator[str]:
    groups = defaultdict(list)
    for node in nodes:
        groups[node.group].append(_format_node(node))
    for number, (group, lines) in enumerate(groups.items()):
        yield from [f'subgraph group{number}["{_escape(group)}"]', *lines, "end"] if group else lines


def _format_node(node: DiagramNode) -> str:
    caption = f"{_escape(node.caption.upper())}<br>" if node.caption else ""
    return f'{node.id}("{caption}{_escape(node.text) or " "}"):::{node.kind}'


def _format_edge(edge: DiagramEdge) -> str:
    label = f'|"{_escape(edge.label)}"|' if edge.label else ""
    return f"{edge.source} {LINES[edge.kind][not edge.directed]}{label} {edge.target}"


def _escape(text: str) -> str:
    """Mermaid reads HTML, Markdown, icons and formulas in a label, so all that could start one becomes an entity."""
    words = " ".join(make_printable(text).split())
    return re.sub(r"[^\w ,.'?!\x80-\U0010ffff]|_|(?<=^\d)\.|(?<=^\d\d)\.", lambda match: f"#{ord(match[0])};", words)
