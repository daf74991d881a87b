"""A graph as text for the terminal: the propositions, the stated logic, then what follows and why."""

from itertools import pairwise

from logicqa.grammars import load_lexicon
from logicqa.logic.export.graph_findings import EDGES_SHOWN, Findings, Part
from logicqa.logic.formula import Span
from logicqa.logic.graph.types import Edge, Graph, Node

PLAIN_RELATIONS = {"impl": "CONDITION", "conj": "LIST", "disj": "DISJUNCTION"}


def render_graph_text(graph: Graph) -> str:
    sections = _build_discourse_sections(graph) if graph.kind == "dagn" else _LogicReport(graph).build_sections()
    blocks = ["\n  ".join([f"{heading}:", *lines]) for heading, lines in sections.items() if lines]
    return "\n\n".join(blocks) + "\n"


def list_caveats(graph: Graph, findings: Findings) -> dict[str, list[str]]:
    """What a reader must know before trusting the graph, under headings."""
    return {
        "The text contradicts itself, so trust nothing that follows": [
            f'"{one.text}", but "{other.text}"' for one, other in findings.iter_contradictions()
        ],
        "Not fully read": [_format_quote(graph, span) for span in graph.unread],
        "Stopped at a limit": list(graph.stopped),
    }


def _format_quote(graph: Graph, span: Span) -> str:
    return f'"{" ".join(graph.text[slice(*span)].split())}"'


def _build_discourse_sections(graph: Graph) -> dict[str, list[str]]:
    width = len(graph.nodes[-1].id)
    links = [
        f"{left.id} - {right.id}  {edge.relation} {_format_quote(graph, (left.span[1], right.span[0]))}"
        for (left, right), edge in zip(pairwise(graph.nodes), graph.edges[::2], strict=True)
    ]
    return {"Discourse units": [f"{node.id:<{width}}  {node.text}" for node in graph.nodes], "Links": links}


class _LogicReport:
    def __init__(self, graph: Graph) -> None:
        self._graph, self._findings = graph, Findings(graph)
        self._numbers: dict[str, int] = {}

    def build_sections(self) -> dict[str, list[str]]:
        findings = self._findings
        facts, stated = findings.list_facts(), sorted(findings.list_stated_edges(), key=self._get_position)
        proved = [node for node in facts if node.sound]
        implications, guessed_edges = (findings.list_inferred_edges(sound)[:EDGES_SHOWN] for sound in (True, False))
        guesses: list[Part] = [*(node for node in facts if not node.sound), *guessed_edges]
        conclusions = [*proved, *implications, *guesses]
        given = self._list_premises(stated, conclusions)
        self._numbers = {part.id: number for number, part in enumerate([*given, *conclusions], 1)}
        unshown = findings.count_inferred_edges() - len(implications) - len(guessed_edges)
        more = [f"--format json lists {unshown:,} more inferred edge{'s' * (unshown > 1)}."] if unshown else []
        return {
            "Propositions": self._format_propositions(),
            "Stated logic": [f"{self._format_line(part)}  [{self._format_location(part)}]" for part in given],
            "Rhetorical links, which prove nothing": [
                self._format_edge(e) for e in stated if e.id not in self._numbers
            ],
            "What follows": [*map(self._format_conclusion, proved)] or ["No new fact."],
            "Implications that follow": [*map(self._format_conclusion, implications), *(more if implications else ())],
            "Heuristic, not proved": [*map(self._format_conclusion, guesses)],
            **list_caveats(self._graph, findings),
        }

    def _list_premises(self, stated: list[Edge], conclusions: list[Part]) -> list[Part]:
        """The conditionals and compounds that the text asserts, and whatever else a conclusion cites."""
        findings = self._findings
        cited = (findings.get_part(name) for each in conclusions for name in findings.get_derivation(each).premises)
        parts: list[Part] = [
            *(edge for edge in stated if edge.sound and edge.relation == "impl"),
            *(node for node in self._graph.nodes if node.parts and node.status == "stated"),
            *(part for part in cited if part.rule is None),
        ]
        return sorted({part.id: part for part in parts}.values(), key=self._get_position)

    def _get_position(self, part: Part) -> int:
        """Where the text first has all of the part's words."""
        ends = [part] if isinstance(part, Node) else [self._findings.nodes[end] for end in (part.source, part.target)]
        return max(node.span[0] for node in ends)

    def _format_propositions(self) -> list[str]:
        nodes = [node for node in self._graph.nodes if not node.inferred]
        width = max((len(node.id) for node in nodes), default=0)
        lines = (
            f"{node.id:<{width}}  {self._abbreviate(node)}  [{self._findings.describe_status(node)}]" for node in nodes
        )
        return [line.removesuffix("  []") for line in lines]

    def _abbreviate(self, node: Node) -> str:
        """A compound of listed propositions by their ids."""
        if node.connective not in ("and", "or") or any(self._findings.nodes[part].inferred for part in node.parts):
            return node.text
        joined = f" {node.connective} ".join(node.parts)
        return f"not ({joined})" if node.negated else joined

    def _format_line(self, part: Part) -> str:
        if isinstance(part, Node):
            words = part.text
        else:
            source, target = (self._findings.nodes[end].text for end in (part.source, part.target))
            wording = load_lexicon("relations")["wording"].get(part.rhetorical or PLAIN_RELATIONS.get(part.relation))
            words = (wording or '"{source}" stands next to "{target}"').format(source=source, target=target)
        return f"{self._numbers[part.id]:>{len(str(len(self._numbers)))}}. {words[0].upper()}{words[1:]}."

    def _format_location(self, part: Part) -> str:
        if isinstance(part, Edge):
            return f"{part.source} {part.relation} {part.target}"
        return "presupposed" if part.inferred else part.id

    def _format_edge(self, edge: Edge) -> str:
        words = load_lexicon("relations")["wording"][edge.rhetorical].format(source=edge.source, target=edge.target)
        kind = "not asserted" if edge.rhetorical == "CONDITION" else str(edge.rhetorical).lower()
        return f"{words}  [{kind}: {self._format_location(edge)}]"

    def _format_conclusion(self, part: Part) -> str:
        derivation = self._findings.get_derivation(part)
        premises = sorted(self._numbers[name] for name in derivation.premises)
        sources = f", from {', '.join(map(str, premises))}" if premises else ""
        return f"{self._format_line(part)}  ({', '.join(derivation.rules)}{sources})"
