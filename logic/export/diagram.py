"""What every drawing is made from: nodes, edges between them, and the words that go beside them."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from logicqa.logic.document import Document
from logicqa.logic.formula import Span

# plain: only mentioned. given: asserted. derived: follows. goal: the claim or conclusion. opposed: rejected or in
# conflict. supplied: not in the text. step: a small node where joint premises meet. note: a remark.
type NodeKind = Literal["plain", "given", "derived", "goal", "opposed", "supplied", "step", "note"]
# rejected: a candidate that a model did not admit, or a step that does not follow. part: from a part to its compound.
type EdgeKind = Literal["stated", "inferred", "heuristic", "rejected", "part"]

HIDDEN_RELATIONS = ("rev", "unk")  # one mirrors impl and the other says nothing, so only the HTML report can show them


@dataclass(frozen=True, slots=True)
class DiagramNode:
    """Ids are letters and digits, unique among a diagram's nodes and edges."""

    id: str
    text: str
    kind: NodeKind = "plain"
    caption: str = ""  # a word or two above the text
    spans: tuple[Span, ...] = ()
    rule: str | None = None
    premises: tuple[str, ...] = ()  # ids of the nodes and edges that `rule` used
    notes: tuple[str, ...] = ()  # shown when it is selected
    group: str = ""  # nodes with the same group are drawn in one frame with this label


@dataclass(frozen=True, slots=True)
class DiagramEdge:
    id: str
    source: str
    target: str
    kind: EdgeKind = "stated"
    relation: str = ""  # a graph's label: conj, disj, impl, ...
    label: str = ""  # written on the line
    reads: str = "leads to"  # the words that join the two nodes in a sentence
    directed: bool = True
    minor: bool = False  # its nodes' words already say it, so the report draws it only on request
    rule: str | None = None
    premises: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class OutlineItem:
    """One row of an outline: a node, or without one a heading over `children`."""

    node: str | None = None
    label: str = ""  # how it bears on its parent
    children: tuple[OutlineItem, ...] = ()
    group: str = ""
    tags: tuple[str, ...] = ()  # ids of small nodes beside it
    unstated: str | None = None  # id of a supplied node that goes with it
    is_folded: bool = False
    is_reference: bool = False  # the node has its own row elsewhere


@dataclass(frozen=True, slots=True)
class Diagram:
    title: str
    text: str  # what the spans point into
    nodes: tuple[DiagramNode, ...]
    edges: tuple[DiagramEdge, ...]
    verdict: str = ""
    summary: str = ""
    sections: Mapping[str, Sequence[str]] = field(default_factory=dict)  # findings, as lines under headings
    legend: Mapping[EdgeKind, str] = field(default_factory=dict)  # other names for the kinds of edge
    upward: bool = False  # edges point up, as in an argument map
    document: Document | None = None  # `text` with its layout
    root: str | None = None  # id of the node that a view opens on
    outline: tuple[OutlineItem, ...] = ()  # if given, the HTML report shows this instead of a drawing

    @property
    def shown_edges(self) -> list[DiagramEdge]:
        return [edge for edge in self.edges if edge.relation not in HIDDEN_RELATIONS]

    def sort_edges_by_depth(self) -> list[DiagramEdge]:
        """Stated edges, then inferred ones by derivation depth: a chain matters more than its shortcuts."""
        depth: dict[str, int] = {}
        for edge in self.edges:
            depth[edge.id] = sum(depth.get(premise, 0) + 1 for premise in edge.premises)
        return sorted((edge for edge in self.shown_edges if not edge.minor), key=lambda edge: depth[edge.id])

    def sort_nodes_by_importance(self) -> list[DiagramNode]:
        """Breadth first from `root` against the edges, then the other nodes in their order."""
        sources = defaultdict(list)
        for edge in self.edges:
            sources[edge.target].append(edge.source)
        queue = [self.root] if self.root else []
        ranks = dict.fromkeys(queue, 0)
        for name in queue:
            for source in sources[name]:
                if source not in ranks:
                    ranks[source] = len(ranks)
                    queue.append(source)
        return sorted(self.nodes, key=lambda node: ranks.get(node.id, len(ranks)))
