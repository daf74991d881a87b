"""The diagram of a verdict: its proof, the statements in conflict, or its counterexample."""

from collections.abc import Sequence

from logicqa.logic.export.diagram import Diagram, DiagramEdge, DiagramNode, NodeKind
from logicqa.logic.proof.results import CheckResult, Step, Verdict


def build_proof_diagram(result: CheckResult) -> Diagram:
    if result.proof:
        nodes, edges = _build_proof(result.proof)
    elif result.verdict is Verdict.INCONSISTENT:
        nodes, edges = _build_conflict(result)
    else:
        nodes, edges = _build_counterexample(result)
    return Diagram(
        " ".join(result.claim.split()),
        result.text,
        tuple(nodes),
        tuple(edges),
        verdict=result.verdict.value,
        summary=result.explanation,
        sections=result.sections(),
        document=result.document,
        legend={"stated": "from the text", "heuristic": "from an assumption", "rejected": "does not prove"},
    )


def _build_proof(steps: Sequence[Step]) -> tuple[list[DiagramNode], list[DiagramEdge]]:
    nodes, edges = [], []
    for step in steps:
        kind: NodeKind = "given" if step.span else "derived" if step.premises else "supplied"
        position = f"line {step.line}" if step.page is None else f"page {step.page}"
        caption = f"{step.number}. {f'from {position}' if step.span else step.rule}"
        premises = tuple(f"s{number}" for number in step.premises)
        spans = (step.span,) if step.span else ()
        kind = "goal" if step is steps[-1] else kind
        nodes.append(
            DiagramNode(f"s{step.number}", step.text, kind, caption, spans, step.rule if premises else None, premises)
        )
        for number in step.premises:
            source = steps[number - 1]
            edges.append(
                DiagramEdge(
                    f"s{number}to{step.number}",
                    f"s{number}",
                    f"s{step.number}",
                    "stated" if source.span else "heuristic" if source.rule.startswith("assumption") else "inferred",
                    reads="is used for",
                    rule=step.rule,
                    premises=premises,
                )
            )
    return nodes, edges


def _build_conflict(result: CheckResult) -> tuple[list[DiagramNode], list[DiagramEdge]]:
    quotes = [
        DiagramNode(f"q{index}", quote.text, "given", quote.location, (quote.span,))
        for index, quote in enumerate(result.conflict)
    ]
    clash = DiagramNode(
        "conflict", "These statements cannot all be true.", "opposed", premises=tuple(node.id for node in quotes)
    )
    return [*quotes, clash], [
        DiagramEdge(f"{node.id}in", node.id, clash.id, reads="is one of these:") for node in quotes
    ]


def _build_counterexample(result: CheckResult) -> tuple[list[DiagramNode], list[DiagramEdge]]:
    claim = DiagramNode("claim", result.claim, "goal", "claim", notes=(result.explanation,))
    if not result.counterexample:
        return [claim], []
    facts = [
        DiagramNode(f"f{index}", fact.text, "plain", "suppose", (fact.span,) if fact.span else ())
        for index, fact in enumerate(result.counterexample)
    ]
    case = DiagramNode("case", "The text holds, and the claim fails.", "opposed", "counterexample")
    edges = [DiagramEdge(f"{node.id}in", node.id, case.id, "inferred", reads="is so in a case where") for node in facts]
    return [*facts, case, claim], [
        *edges,
        DiagramEdge("refutes", case.id, claim.id, "rejected", reads="leaves unproved"),
    ]
