"""Picks the writer for a result and a format. Each writer is imported on first use."""

from html import escape
from typing import Any, Protocol, runtime_checkable

from logicqa.logic.export.diagram import Diagram
from logicqa.logic.graph import Graph
from logicqa.logic.proof import CheckResult
lazy from logicqa.logic.argument import Analysis
lazy from logicqa.logic.export.answer_page import render_answer_page, render_rules_page
lazy from logicqa.logic.export.answer_text import render_answer_text
lazy from logicqa.logic.export.argument_text import build_argument_sections
lazy from logicqa.logic.export.argument_view import build_argument_diagram
lazy from logicqa.logic.export.arguments import to_argdown, to_xaif
lazy from logicqa.logic.export.dot import to_dot, to_svg
lazy from logicqa.logic.export.graph_text import render_graph_text
lazy from logicqa.logic.export.graph_view import build_graph_diagram
lazy from logicqa.logic.export.mermaid import to_mermaid
lazy from logicqa.logic.export.network import to_graphml, to_networkx
lazy from logicqa.logic.export.policy_rules import render_rules_csv, render_rules_text
lazy from logicqa.logic.export.proof_view import build_proof_diagram
lazy from logicqa.logic.export.report import render_report
lazy from logicqa.logic.question import AskResult, RuleList


@runtime_checkable
class DiagramSource(Protocol):
    """A result from a layer above `logic`, which builds its own diagrams."""

    def to_diagrams(self) -> list[Diagram]: ...


def build_diagrams(result: object) -> list[Diagram]:
    """The HTML report offers all of the diagrams; the other formats draw the first."""
    match result:
        case Graph():
            return [build_graph_diagram(result)]
        case CheckResult():
            return [build_proof_diagram(result)]
        case Analysis():
            return [build_argument_diagram(result)]
        case DiagramSource():
            return result.to_diagrams()
    raise TypeError(f"{type(result).__name__} has no diagram")


def render_result(result: object, format: str) -> Any:
    match result, format:
        case Graph() as graph, "text":
            return render_graph_text(graph)
        case Analysis() as analysis, "sections":
            return build_argument_sections(analysis)
        case Graph() as graph, "graphml":
            return to_graphml(graph)
        case Graph() as graph, "networkx":
            return to_networkx(graph)
        case Analysis() as analysis, "argdown":
            return to_argdown(analysis)
        case Analysis() as analysis, "xaif":
            return to_xaif(analysis)
        case AskResult() as answer, "text":
            return render_answer_text(answer)
        case AskResult() as answer, "html":
            return render_answer_page(answer)
        case RuleList() as rules, "text":
            return render_rules_text(rules)
        case RuleList() as rules, "csv":
            return render_rules_csv(rules)
        case RuleList() as rules, "html":
            return render_rules_page(rules)
        case _, "html":
            return render_report(build_diagrams(result))
        case _, "notebook":
            return _wrap_in_frame(render_result(result, "html"))
        case _, "svg":
            return to_svg(build_diagrams(result)[0])
        case _, "dot":
            return to_dot(build_diagrams(result)[0])
        case _, "mermaid":
            return to_mermaid(build_diagrams(result)[0])
    raise ValueError(f"{type(result).__name__} has no format {format!r}")


def _wrap_in_frame(page: str) -> str:
    """The page in a sandboxed iframe, so that neither its style nor its script reaches the notebook."""
    style = "width:100%;height:600px;border:1px solid #d5dae1;border-radius:6px"
    return f'<iframe sandbox="allow-scripts" style="{style}" srcdoc="{escape(page)}"></iframe>'
