"""The reasoning on one option: its raw graph, the decision on each candidate extension, and the prover's verdict."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from logicqa.bridge.inference.traces import Extension
from logicqa.logic.document import Document
from logicqa.logic.export.diagram import Diagram, DiagramEdge, DiagramNode, NodeKind
from logicqa.logic.export.graph_view import DIRECTED, EDGE_WORDINGS
from logicqa.logic.option_graph import Candidate, Edge, OptionGraph
from logicqa.logic.proof import CheckResult

OPTION_HEADING = "\n\nOption: "


@dataclass(frozen=True)
class OptionReasoning:
    context: str
    text: str
    graph: OptionGraph  # without nodes for the plain encoder
    labels: Sequence[str]
    extensions: tuple[Extension, ...]
    threshold: float
    check: CheckResult | None  # the option as a claim against the context, if the engine can read both

    def to_dict(self) -> dict[str, Any]:
        nodes = [
            {
                "id": _format_id(index),
                "text": node.text,
                "side": "option" if node.in_option else "context",
                "span": list(node.span),
                "inferred": not node.raw,
            }
            for index, node in enumerate(self.graph.nodes)
        ]
        candidates = [
            {
                "id": _format_id(index, "c"),
                "rule": extension.candidate.rule,
                "nodes": [_format_id(node) for node in extension.candidate.nodes],
                "edges": [self._edge_to_dict(edge) for edge in extension.candidate.edges],
                "requires": [_format_id(premise, "c") for premise in extension.candidate.requires],
                "relevance": list(extension.relevance),
                "admitted": list(extension.admitted),
            }
            for index, extension in enumerate(self.extensions)
        ]
        return {
            "text": self.text,
            "nodes": nodes,
            "edges": [self._edge_to_dict(edge) for edge in self.graph.edges],
            "candidates": candidates,
            "verdict": self.check.verdict.value if self.check is not None else None,
            "proof": self.check.to_dict()["proof"] if self.check is not None else [],
        }

    def iter_lines(self) -> Iterator[str]:
        sections = {
            "Nodes": [
                f"{_format_id(index)}  {' '.join(node.text.split())}{_format_node_tags(node.in_option, node.raw)}"
                for index, node in enumerate(self.graph.nodes)
            ],
            "Raw edges": [
                self._format_edge(edge)
                for edge in self._drop_reverse_edges(self.graph.edges)
                if self._get_label(edge) != "rev"
            ],
            "Candidate extensions, with their relevance in each iteration": [
                f"{_format_id(index, 'c')}  {self._format_edge(each.candidate.edges[0])}  "
                f"({_format_origin(each.candidate)})  " + ", ".join(each.describe_decisions(self.threshold))
                for index, each in enumerate(self.extensions)
                if each.candidate.edges
            ],
            "Admitted": self._describe_extensions(True),
        }
        for heading, lines in (sections | self._get_proof_section()).items():
            if lines:
                yield from (f"{heading}:", *(f"  {line}" for line in lines))

    def to_diagram(self, title: str, summary: str) -> Diagram:
        # Admitted candidates come first, so that a crowded drawing leaves out the others.
        sources: dict[Edge, Extension | None] = dict.fromkeys(self._drop_reverse_edges(self.graph.edges))
        for extension in sorted(self.extensions, key=lambda each: not any(each.admitted)):
            for edge in self._drop_reverse_edges(extension.candidate.edges):
                sources.setdefault(edge, extension)
        edges = [self._build_diagram_edge(_format_id(index, "e"), *each) for index, each in enumerate(sources.items())]
        sections = self._get_proof_section() | {
            "Admitted": self._describe_extensions(True),
            "Not admitted": self._describe_extensions(False),
        }
        text = self.context + OPTION_HEADING + self.text
        return Diagram(
            title,
            text,
            tuple(map(self._build_diagram_node, range(len(self.graph.nodes)))),
            tuple(edges),
            verdict=self.check.verdict.value if self.check is not None else "",
            summary=f"{summary} The numbers on a candidate are its relevance in each iteration."
            if self.extensions
            else summary,
            sections={heading: lines for heading, lines in sections.items() if lines},
            legend={"stated": "raw graph", "inferred": "admitted", "rejected": "not admitted"},
            document=Document.from_literal_text(text),
        )

    def _describe_extensions(self, admitted: bool) -> list[str]:
        """The extensions that some iteration admitted, or those that none did."""
        node_texts, lines = [" ".join(node.text.split()) for node in self.graph.nodes], []
        for each in self.extensions:
            if each.candidate.edges and any(each.admitted) == admitted:
                source, _, target = edge = each.candidate.edges[0]
                phrase = EDGE_WORDINGS[self._get_label(edge)][1]
                details = f"{each.candidate.rule}, {_format_relevance(each)}"
                lines.append(f'"{node_texts[source]}" {phrase} "{node_texts[target]}" ({details})')
        return lines

    def _get_proof_section(self) -> dict[str, list[str]]:
        if self.check is None:
            return {}
        return {
            f"The prover's verdict is {self.check.verdict}": [*map(str, self.check.proof)] or [self.check.explanation]
        }

    def _get_label(self, edge: Edge) -> str:
        return self.labels[edge[1]]

    def _drop_reverse_edges(self, edges: Sequence[Edge]) -> list[Edge]:
        """One direction of each symmetric edge."""
        return [edge for edge in edges if self._get_label(edge) in DIRECTED or edge[0] <= edge[2]]

    def _format_edge(self, edge: Edge) -> str:
        return f"{_format_id(edge[0])} {self._get_label(edge)} {_format_id(edge[2])}"

    def _edge_to_dict(self, edge: Edge) -> dict[str, str]:
        return {"source": _format_id(edge[0]), "target": _format_id(edge[2]), "relation": self._get_label(edge)}

    def _build_diagram_node(self, index: int) -> DiagramNode:
        node = self.graph.nodes[index]
        offset = len(self.context) + len(OPTION_HEADING) if node.in_option else 0
        kind: NodeKind = "supplied" if not node.raw else "goal" if node.in_option else "plain"
        span = node.span[0] + offset, node.span[1] + offset
        return DiagramNode(_format_id(index), node.text, kind, "option" if node.in_option else "", (span,))

    def _build_diagram_edge(self, name: str, edge: Edge, extension: Extension | None) -> DiagramEdge:
        relation = self._get_label(edge)
        label, phrase = EDGE_WORDINGS[relation]
        notes: tuple[str, ...] = ()
        if extension and relation != "neg":
            label = f"{label} {_format_relevance(extension)}".strip()
        if extension:
            notes = tuple(
                f"Iteration {n}: {decision}."
                for n, decision in enumerate(extension.describe_decisions(self.threshold), 1)
            )
        return DiagramEdge(
            name,
            _format_id(edge[0]),
            _format_id(edge[2]),
            "stated" if extension is None else "inferred" if any(extension.admitted) else "rejected",
            relation,
            label,
            phrase,
            directed=relation in DIRECTED,
            minor=extension is not None and relation == "neg",
            rule=extension.candidate.rule if extension else None,
            notes=notes,
        )


def _format_id(index: int, prefix: str = "n") -> str:
    return f"{prefix}{index + 1}"


def _format_relevance(extension: Extension) -> str:
    return " / ".join(f"{relevance:.2f}" for relevance in extension.relevance)


def _format_node_tags(in_option: bool, raw: bool) -> str:
    tags = ", ".join(["option"] * in_option + ["inferred"] * (not raw))
    return f"  [{tags}]" if tags else ""


def _format_origin(candidate: Candidate) -> str:
    premises = " and ".join(_format_id(premise, "c") for premise in candidate.requires)
    return f"{candidate.rule} from {premises}" if premises else candidate.rule
