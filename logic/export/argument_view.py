"""The map of an argument: linked premises meet in a step, and each step points up to what it is offered for."""

from collections.abc import Iterator, Mapping

from logicqa.logic.argument.types import Analysis, AttackKind, Inference, MissingPremise, Point, Role, Scheme
from logicqa.logic.english.realization import capitalize_first
from logicqa.logic.export.argument_outline import build_outline
from logicqa.logic.export.diagram import Diagram, DiagramEdge, DiagramNode, EdgeKind, NodeKind
from logicqa.logic.proof import Verdict

ROLES: Mapping[Role, tuple[NodeKind, str]] = {
    Role.CONCLUSION: ("goal", "conclusion"),
    Role.INTERMEDIATE: ("derived", "intermediate conclusion"),
    Role.PREMISE: ("given", "premise"),
    Role.IDLE: ("plain", "does no work"),
    Role.OPPOSING: ("opposed", "opposing view"),
}
OUTCOMES = {
    Verdict.ENTAILED: "follows",
    Verdict.UNKNOWN: "not proved",
    Verdict.CONTRADICTED: "the opposite follows",
    Verdict.INCONSISTENT: "the premises conflict",
}
LEGEND: Mapping[EdgeKind, str] = {
    "stated": "offered as a reason",
    "inferred": "proved",
    "heuristic": "not proved",
    "rejected": "opposes",
    "part": "unstated premise or scheme",
}
_ATTACK_VERBS = {AttackKind.OBJECTION: "opposes", AttackKind.REBUTTAL: "answers"}


def build_argument_diagram(analysis: Analysis) -> Diagram:
    has_paragraphs = len({point.paragraph for point in analysis.points}) > 1
    items: list[DiagramNode | DiagramEdge] = [_build_point(point, has_paragraphs) for point in analysis.points]
    groups = {node.id: node.group for node in items if isinstance(node, DiagramNode)}
    for number, step in enumerate(analysis.steps, start=1):
        items += _build_step(analysis, step, f"step{number}", groups[step.premises[0]] if step.premises else "")
    items += (
        DiagramEdge(f"attack{number}", each.source, each.target, "rejected", reads=_ATTACK_VERBS[each.kind])
        for number, each in enumerate(analysis.attacks, start=1)
    )
    unattached = (scheme for scheme in analysis.schemes if scheme.conclusion is None)
    items += (_build_scheme(scheme, f"scheme{number}", "") for number, scheme in enumerate(unattached, start=1))
    items += _build_conflicts(analysis)
    nodes = tuple(item for item in items if isinstance(item, DiagramNode))
    edges = tuple(item for item in items if isinstance(item, DiagramEdge))
    conclusion = analysis.conclusion
    return Diagram(
        capitalize_first(conclusion.text) if conclusion else "No argument",
        analysis.text,
        nodes,
        edges,
        verdict=analysis.verdict or "",
        summary=analysis.explanation,
        sections=analysis.sections(),
        legend=LEGEND,
        upward=True,
        document=analysis.document,
        root=conclusion.id if conclusion else None,
        outline=build_outline(conclusion.id, nodes, edges) if conclusion else (),
    )


def describe_outcome(analysis: Analysis, step: Inference) -> str:
    """A few words on whether the step holds: the name of its fallacy if it has one."""
    return ", ".join(each.name.replace("-", " ") for each in analysis.get_fallacies(step)) or OUTCOMES[step.verdict]


def _build_point(point: Point, has_paragraphs: bool) -> DiagramNode:
    kind, role = ROLES[point.role]
    notes = (f"Line {point.line}.", *([f'The text says "{point.wording}".'] if point.wording else []))
    group = f"Paragraph {point.paragraph}" if has_paragraphs and point.role is not Role.CONCLUSION else ""
    return DiagramNode(point.id, point.text, kind, f"{point.id} {role}", (point.span,), notes=notes, group=group)


def _build_step(analysis: Analysis, step: Inference, name: str, group: str) -> Iterator[DiagramNode | DiagramEdge]:
    fallacies = [fallacy.explanation for fallacy in analysis.get_fallacies(step)]
    working = [line for heading, lines in step.result.sections().items() for line in (f"{heading}:", *lines)]
    notes = (step.result.explanation, *fallacies, *working)
    yield DiagramNode(
        name, describe_outcome(analysis, step), "opposed" if fallacies else "step", notes=notes, group=group
    )
    kind: EdgeKind = "inferred" if step.verdict is Verdict.ENTAILED and not fallacies else "heuristic"
    yield DiagramEdge(f"{name}out", name, step.conclusion, kind, reads="→", premises=step.premises, notes=notes)
    for premise in step.premises:
        yield DiagramEdge(f"{premise}in{name}", premise, name, reads="→")
    attached = [_build_scheme(each, f"{name}scheme{i}", group) for i, each in enumerate(analysis.get_schemes(step))]
    if alternatives := analysis.get_missing_premises(step):
        attached.append(_build_missing_premise(alternatives, f"{name}gap", group))
    for node in attached:
        yield node
        yield DiagramEdge(f"{node.id}in", node.id, name, "part", reads="→")


def _build_missing_premise(alternatives: list[MissingPremise], name: str, group: str) -> DiagramNode:
    """One node for all alternatives, since two nodes would look as if both were needed."""
    first, *others = alternatives
    notes = (
        *(f"It closes the step if {each.reading}." for each in first.assumptions),
        *(f"Or: {o.text}" for o in others),
    )
    return DiagramNode(name, first.text, "supplied", "unstated premise", notes=notes, group=group)


def _build_scheme(scheme: Scheme, name: str, group: str) -> DiagramNode:
    notes = (scheme.description, *scheme.critical_questions)
    return DiagramNode(
        name, scheme.name.replace("-", " "), "note", "scheme", (scheme.trigger.span,), notes=notes, group=group
    )


def _build_conflicts(analysis: Analysis) -> Iterator[DiagramNode | DiagramEdge]:
    conflicts = [("conflict", "These cannot all be true.", quotes) for quotes in analysis.conflicts]
    conflicts += [("clash", f"These conflict once there is {each.case}.", each.statements) for each in analysis.clashes]
    for number, (caption, text, quotes) in enumerate(conflicts, start=1):
        name = f"conflict{number}"
        yield DiagramNode(name, text, "opposed", caption, tuple(quote.span for quote in quotes))
        for position, quote in enumerate(quotes):
            yield DiagramNode(f"{name}q{position}", quote.text, "given", f"line {quote.line}", (quote.span,))
            yield DiagramEdge(f"{name}q{position}in", f"{name}q{position}", name, "rejected", reads="is one of these:")
