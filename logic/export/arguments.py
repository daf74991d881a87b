"""An analysed argument for argument-mapping tools: Argdown and xAIF."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from itertools import groupby

from logicqa.logic.argument.types import Analysis, Inference, Role
from logicqa.logic.export.argument_view import describe_outcome
from logicqa.logic.files import make_printable

TITLES = {
    Role.INTERMEDIATE: "Intermediate conclusion",
    Role.PREMISE: "Premise",
    Role.IDLE: "Unused premise",
    Role.OPPOSING: "Opposing view",
}
# Markup, comments, front matter, and the start of a short code such as ".->." or ":heart:".
ARGDOWN_SYNTAX = re.compile(r"[\\@#*_\[\]<>{}/=]|([.:])(?=\S+?\1)")


def to_argdown(analysis: Analysis) -> str:
    """Each point is a titled statement under its paragraph, and each step an argument with its scheme as a tag."""
    titles = _build_titles(analysis)
    blocks = ["# Argument map" if analysis.points else "# The text makes no argument"]
    has_paragraphs = len({point.paragraph for point in analysis.points}) > 1
    for paragraph, points in groupby(analysis.points, lambda point: point.paragraph):
        blocks += [f"## Paragraph {paragraph}"] * has_paragraphs
        for point in points:
            attacks = "".join(f"\n  -> [{titles[each.target]}]" for each in analysis.attacks if each.source == point.id)
            blocks.append(f"[{titles[point.id]}]: {_escape_argdown(point.text)}{attacks}")
    blocks += ["## Steps"] * has_paragraphs
    for number, step in enumerate(analysis.steps, start=1):
        blocks += _format_argdown_step(analysis, step, f"<Step {number}>", titles)
    return "\n\n".join(blocks) + "\n"


def _format_argdown_step(analysis: Analysis, step: Inference, name: str, titles: dict[str, str]) -> Iterator[str]:
    schemes = analysis.get_schemes(step)
    questions = [_escape_argdown(question) for scheme in schemes for question in scheme.critical_questions]
    outcome = describe_outcome(analysis, step) + "." * bool(schemes)
    yield " ".join([f"{name}: {outcome}", *questions, *(f"#{scheme.name}" for scheme in schemes)])
    lines = [f"({line}) [{titles[point]}]" for line, point in enumerate((*step.premises, step.conclusion), start=1)]
    if step.premises:
        yield "\n".join([*lines[:-1], "----", lines[-1]])
    for premise in analysis.get_missing_premises(step):
        number = analysis.missing_premises.index(premise) + 1
        yield f"[Missing premise {number}]: {_escape_argdown(premise.text)}\n  +> {name}"


def to_xaif(analysis: Analysis) -> str:
    """Points and missing premises are I-nodes, steps are RA-nodes named for their scheme, and attacks are CA-nodes."""
    nodes = [{"nodeID": point.id, "text": point.text, "type": "I"} for point in analysis.points]
    links: list[tuple[str, str]] = []

    def add_node(kind: str, text: str) -> str:
        nodes.append({"nodeID": f"{kind.lower()}{len(nodes) + 1}", "text": text, "type": kind})
        return nodes[-1]["nodeID"]

    for step in analysis.steps:
        unstated = [add_node("I", f"[Unstated] {each.text}") for each in analysis.get_missing_premises(step)[:1]]
        scheme = next((each.name.replace("-", " ").title() for each in analysis.get_schemes(step)), "Default Inference")
        inference = add_node("RA", scheme)
        links += [*((source, inference) for source in (*step.premises, *unstated)), (inference, step.conclusion)]
    for attack in analysis.attacks:
        conflict = add_node("CA", "Default Conflict")
        links += [(attack.source, conflict), (conflict, attack.target)]
    edges = [{"edgeID": number, "fromID": source, "toID": target} for number, (source, target) in enumerate(links, 1)]
    unused: dict[str, list[str]] = {"schemefulfillments": [], "locutions": [], "participants": []}
    document = {
        "AIF": {"nodes": nodes, "edges": edges, **unused},
        "OVA": {"firstname": "", "surname": "", "url": "", "nodes": [], "edges": []},
        "text": analysis.text,
        "dialog": False,
    }
    return json.dumps(document, indent=2) + "\n"


def _build_titles(analysis: Analysis) -> dict[str, str]:
    counts = Counter[Role]()
    titles = {}
    for point in analysis.points:
        counts[point.role] += 1
        titles[point.id] = f"{TITLES[point.role]} {counts[point.role]}" if point.role in TITLES else "Conclusion"
    return titles


def _escape_argdown(text: str) -> str:
    return ARGDOWN_SYNTAX.sub(lambda match: f"\\{match[0]}", " ".join(make_printable(text).split()))
