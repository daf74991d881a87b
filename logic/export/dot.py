"""A diagram as Graphviz's DOT, and as the SVG that Graphviz draws from it."""

import re
import textwrap
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace

from logicqa.logic.export.diagram import Diagram, DiagramEdge, DiagramNode, EdgeKind, NodeKind
from logicqa.logic.files import make_printable
lazy from logicqa.logic.export.graphviz import render_svg
lazy from logicqa.logic.export.partition import describe_omissions, partition_diagram

LINE_WIDTH = 28
LABEL_LENGTH = 500
FONT = "Helvetica"
PAGE_WIDTH = 1100  # in points

NODE_STYLES: Mapping[NodeKind, Mapping[str, str]] = {
    "plain": {"fillcolor": "#ffffff", "color": "#7b8594"},
    "given": {"fillcolor": "#e3edfb", "color": "#2b5fa8"},
    "derived": {"fillcolor": "#e2f4e6", "color": "#1f7a3d"},
    "goal": {"fillcolor": "#fff3cf", "color": "#8a6400", "penwidth": "2"},
    "opposed": {"fillcolor": "#fde7e4", "color": "#b3261e"},
    "supplied": {"fillcolor": "#ffffff", "color": "#7b8594", "style": "rounded,filled,dashed"},
    "step": {"fillcolor": "#f1f3f6", "color": "#7b8594", "fontsize": "11", "height": "0.25", "margin": "0.1,0.03"},
    "note": {"fillcolor": "#f0e7fb", "color": "#6b3fa0", "fontsize": "11", "margin": "0.1,0.04"},
}
EDGE_STYLES: Mapping[EdgeKind, Mapping[str, str]] = {
    "stated": {"color": "#28303d", "style": "solid", "penwidth": "1.5", "weight": "6"},
    "inferred": {"color": "#1f7a3d", "style": "dashed", "penwidth": "1.3"},
    "heuristic": {"color": "#b45f06", "style": "dotted", "penwidth": "1.7", "arrowhead": "empty"},
    "rejected": {"color": "#b3261e", "style": "dashed", "penwidth": "0.8", "arrowhead": "tee"},
    "part": {"color": "#9aa3b0", "style": "solid", "penwidth": "0.8", "arrowhead": "odiamond"},
}


def to_dot(diagram: Diagram, note: str = "", sideways: bool = False) -> str:
    direction = ("RL" if sideways else "BT") if diagram.upward else ("LR" if sideways else "TB")
    is_proof = not any(edge.relation for edge in diagram.edges)
    layout = {"rankdir": direction, "nodesep": "0.3", "ranksep": "0.35", "pad": "0.1"}
    bounded_effort = {"nslimit": "8"}
    node = {"shape": "box", "style": "rounded,filled", "margin": "0.14,0.08", "fontsize": "13"}
    font = {"fontname": FONT, "fontcolor": "#1b212b"}
    lines = [
        f"graph {_format_attributes(layout | bounded_effort | font | {'label': _escape(note)})}",
        f"node {_format_attributes(node | font)}",
        f"edge {_format_attributes({'fontsize': '11', 'arrowsize': '0.8', 'fontname': FONT})}",
        *_format_groups(diagram, is_proof),
        *map(_format_edge, diagram.shown_edges),
    ]
    return "digraph logicqa {\n" + "".join(f"  {line};\n" for line in lines) + "}\n"


def to_svg(diagram: Diagram) -> str:
    partitions = partition_diagram(diagram)
    nodes = tuple(node for partition in partitions for node in partition.nodes)
    edges = tuple(edge for partition in partitions for edge in partition.edges)
    return render_diagram(replace(diagram, nodes=nodes, edges=edges), describe_omissions(diagram, partitions))


def render_diagram(diagram: Diagram, note: str = "") -> str:
    """The diagram as SVG. One that is too wide for a page is turned sideways if that makes it narrower."""
    upright = render_svg(to_dot(diagram, note))
    if _get_width(upright) <= PAGE_WIDTH:
        return upright
    return min(upright, render_svg(to_dot(diagram, note, sideways=True)), key=_get_width)


def _get_width(svg: str) -> int:
    return int(re.findall(r'<svg width="(\d+)', svg)[0])


def wrap_label(node: DiagramNode) -> list[str]:
    """The lines of a node's label. A long text gets longer lines, so that its node stays near a square."""
    text = " ".join(make_printable(node.text).split())
    text = text if len(text) <= LABEL_LENGTH else f"{text[:LABEL_LENGTH]}…"
    lines = textwrap.wrap(text, max(LINE_WIDTH, int(3.2 * len(text) ** 0.5)), break_on_hyphens=False)
    return [node.caption.upper(), *lines] if node.caption else lines


def _format_groups(diagram: Diagram, is_proof: bool) -> Iterator[str]:
    groups = defaultdict(list)
    for node in diagram.nodes:
        groups[node.group].append(_format_node(node, is_proof))
    for number, (group, nodes) in enumerate(groups.items()):
        style = _format_attributes({"label": _escape(group), "color": "#d5dae1", "style": "rounded", "fontsize": "11"})
        yield from [f"subgraph cluster{number} {{ graph {style}; {'; '.join(nodes)} }}"] if group else nodes


def _format_node(node: DiagramNode, is_proof: bool) -> str:
    label = "\\n".join(map(_escape, wrap_label(node)))
    classes = f"{node.kind} captioned" if node.caption else node.kind
    style = {"label": label, "id": node.id, "class": classes, **NODE_STYLES[node.kind]}
    if is_proof and node.kind in ("derived", "goal", "step"):
        style["group"] = "steps"  # a long chain runs straight, and does not drift off the page
    return f"{node.id} {_format_attributes(style)}"


def _format_edge(edge: DiagramEdge) -> str:
    style = dict(EDGE_STYLES[edge.kind], id=edge.id, fontcolor=EDGE_STYLES[edge.kind]["color"])
    if edge.label:
        style["label"] = f" {_escape(edge.label)} "
    if not edge.directed:
        style |= {"dir": "none"}
    return f"{edge.source} -> {edge.target} {_format_attributes(style | {'class': edge.kind})}"


def _format_attributes(values: Mapping[str, str]) -> str:
    return "[" + ", ".join(f'{name}="{value}"' for name, value in values.items()) + "]"


def _escape(text: str) -> str:
    # Graphviz expands both backslash codes and HTML entities in a label.
    return make_printable(text).replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;")
