"""The graph that `infer_graph` returns, and its JSON form."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal

from pydantic import computed_field

from logicqa.logic.document import Document
from logicqa.logic.formats import GRAPH_FORMATS
from logicqa.logic.formula import Span
from logicqa.logic.serialization import SerializableResult, Transient

if TYPE_CHECKING:
    from networkx import MultiDiGraph


type GraphKind = Literal["tlg", "dagn"]
type Status = Literal["stated", "derived", "open"]


@dataclass(frozen=True, slots=True)
class Node:
    """A proposition or a compound of propositions. Ids are "n1", "n2", ..."""

    id: str
    text: str
    span: Span  # the first mention; an inferred node has that of its source
    mentions: tuple[Span, ...] = ()
    negated: bool = False
    inferred: bool = False  # the text does not mention it; a rule brought it in
    parts: tuple[str, ...] = ()
    connective: str | None = None  # what joins the parts: "and", "or", "count", "if" or "iff"
    status: Status = "open"
    rule: str | None = None  # with `premises` (node and edge ids), how a derived node was derived
    premises: tuple[str, ...] = ()
    sound: bool = True  # false if a heuristic derived it
    force: str | None = None  # how the text offers it if not as a fact: concluded, reported, embedded, ...


@dataclass(frozen=True, slots=True)
class Edge:
    """Ids are "e1", "e2", ... Symmetric edges stand in both directions, and each impl has its rev."""

    id: str
    source: str
    target: str
    relation: str  # conj, disj, impl, rev, neg or unk; in DAGN's graph, connective or punctuation
    rhetorical: str | None = None
    rule: str | None = None  # None if the text states it
    premises: tuple[str, ...] = ()
    sound: bool = True  # false unless the text's assertions guarantee it


@dataclass(frozen=True, slots=True)
class Negation:
    cue: tuple[Span, ...]
    scope: tuple[Span, ...]


@dataclass(frozen=True, slots=True)
class Graph(SerializableResult):
    """A text's logic graph with all that the rules added, or its DAGN discourse graph."""

    formats = GRAPH_FORMATS

    text: str = field(repr=False)
    kind: GraphKind
    nodes: tuple[Node, ...]
    edges: tuple[Edge, ...]
    negations: tuple[Negation, ...] = ()
    rules: str | None = None  # the name of the rule set
    unread: tuple[Span, ...] = ()  # statements that were kept, wholly or partly, as one opaque proposition
    stopped: tuple[str, ...] = ()  # one sentence for each limit that cut the inference short
    document: Transient[Document | None] = field(default=None, compare=False, repr=False)

    @computed_field  # type: ignore[prop-decorator]
    @property
    def complete(self) -> bool:
        return not self.stopped

    @property
    def derived(self) -> tuple[Node, ...]:
        """The propositions that soundly follow from the text without being stated in it."""
        return tuple(node for node in self.nodes if node.status == "derived" and node.sound)

    def to_text(self) -> str:
        return str(self._render("text"))

    def to_networkx(self) -> MultiDiGraph[str]:
        return self._render("networkx")

    def to_graphml(self) -> str:
        return str(self._render("graphml"))
