"""The diagram of a text logic graph or a discourse graph."""

from collections.abc import Iterator

from logicqa.logic.export.diagram import Diagram, DiagramEdge, DiagramNode, EdgeKind, NodeKind
from logicqa.logic.export.graph_findings import RULED_OUT, Findings
from logicqa.logic.export.graph_text import PLAIN_RELATIONS, list_caveats
from logicqa.logic.graph.types import Edge, Graph, Node

# What is written on an edge's line, and how the edge reads in a sentence.
EDGE_WORDINGS = {
    "impl": ("", "implies"),
    "rev": ("rev", "is implied by"),
    "conj": ("and", "goes together with"),
    "disj": ("or", "is an alternative to"),
    "neg": ("not", "is the negation of"),
    "unk": ("unk", "stands next to"),
    "connective": ("connective", "is joined by a connective to"),
    "punctuation": ("punctuation", "is joined by punctuation to"),
}
DIRECTED = ("impl", "rev")


def build_graph_diagram(graph: Graph) -> Diagram:
    shown, findings = _merge_symmetric_edges(graph.edges), Findings(graph)
    nodes = tuple(_build_node(node, findings.describe_status(node), shown) for node in graph.nodes)
    siblings = {(one, other) for node in graph.nodes for one in node.parts for other in node.parts}
    drawn = (edge for edge in graph.edges if shown[edge.id] == edge.id)
    edges = (
        *(_build_edge(edge, shown, (edge.source, edge.target) in siblings) for edge in drawn),
        *_build_part_edges(graph),
    )
    if graph.kind == "dagn":
        return Diagram("Discourse graph", graph.text, nodes, edges, summary=f"{len(nodes):,} discourse units.")
    follows = [node.text for node in findings.list_facts() if node.sound]
    sections = {"What follows": follows, **list_caveats(graph, findings)}
    mentioned = sum(not node.inferred for node in graph.nodes)
    summary = f"Propositions: {mentioned:,}. New facts: {len(follows):,}. Rules: {graph.rules}."
    return Diagram(
        "Logic graph",
        graph.text,
        nodes,
        edges,
        summary=f'{summary} An arrow without a label reads "implies".',
        sections={heading: lines for heading, lines in sections.items() if lines},
        legend={"part": "part of"},
        document=graph.document,
    )


def _merge_symmetric_edges(edges: tuple[Edge, ...]) -> dict[str, str]:
    """The id under which each edge is drawn: the two directions of a symmetric edge share one line."""
    first: dict[object, str] = {}
    return {
        edge.id: edge.id
        if edge.relation in DIRECTED
        else first.setdefault((frozenset((edge.source, edge.target)), edge.relation, edge.sound), edge.id)
        for edge in edges
    }


def _build_node(node: Node, caption: str, shown: dict[str, str]) -> DiagramNode:
    kind: NodeKind = "supplied" if node.inferred else "plain"
    if node.status != "open" and node.sound:
        kind = "given" if node.status == "stated" else "derived"
    unsettled = node.status == "open" and not caption.endswith(RULED_OUT)
    notes = ("The graph does not settle whether this is so.",) if unsettled else ()
    premises = tuple(shown.get(premise, premise) for premise in node.premises)
    return DiagramNode(node.id, node.text, kind, caption, node.mentions or (node.span,), node.rule, premises, notes)


def _build_edge(edge: Edge, shown: dict[str, str], within_compound: bool) -> DiagramEdge:
    label, reads = EDGE_WORDINGS[edge.relation]
    kind: EdgeKind = "heuristic" if not edge.sound else "inferred" if edge.rule else "stated"
    notes = [f"Rhetorical relation: {edge.rhetorical.lower()}."] if edge.rhetorical else []
    if edge.rhetorical not in (None, *PLAIN_RELATIONS.values()) and edge.relation != "rev":
        label = str(edge.rhetorical).lower()
    if kind == "heuristic":
        notes.append("The text does not guarantee this, so no verdict rests on it.")
        if edge.relation == "impl":
            reads = "suggests"
    return DiagramEdge(
        edge.id,
        edge.source,
        edge.target,
        kind,
        edge.relation,
        label,
        reads,
        directed=edge.relation in DIRECTED,
        minor=edge.relation == "neg" if edge.rule else within_compound and not edge.sound,
        rule=edge.rule,
        premises=tuple(shown.get(premise, premise) for premise in edge.premises),
        notes=tuple(notes),
    )


def _build_part_edges(graph: Graph) -> Iterator[DiagramEdge]:
    for node in graph.nodes:
        unused = node.inferred and (node.negated or node.status == "open")
        for part in dict.fromkeys(node.parts):
            yield DiagramEdge(f"{part}in{node.id}", part, node.id, "part", reads="is a part of", minor=unused)
