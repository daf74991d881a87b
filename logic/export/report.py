"""Diagrams as one HTML file that works offline: the text beside the drawing, and each derivation a click away."""

import json
import re
from collections.abc import Iterator, Sequence
from html import escape
from pathlib import Path
from string import Template
from typing import Any

from logicqa.logic.document import Document
from logicqa.logic.export.diagram import HIDDEN_RELATIONS, Diagram
from logicqa.logic.export.document_view import render_document
from logicqa.logic.export.dot import EDGE_STYLES, render_diagram
from logicqa.logic.export.outline import render_outline
from logicqa.logic.export.partition import describe_omissions, partition_diagram
from logicqa.logic.files import make_printable

DIRECTORY = Path(__file__).parent
DASHES = {"solid": "none", "dashed": "5 2", "dotted": "1 4"}
SECTION_LINES = 500
ZOOM_CONTROLS = """<button data-zoom="out" aria-label="Zoom out">&minus;</button> <button data-zoom="fit">Fit</button>
<button data-zoom="in" aria-label="Zoom in">+</button>"""
FOLD_CONTROLS = '<button data-unfold="true">Unfold all</button> <button data-unfold="false">Fold all</button>'
OUTLINE_LEGEND = """<span class="card derived">argued for</span><span class="card given">premise</span>
<span class="card opposed">opposing view</span><span class="tag note">scheme</span>"""


def render_report(diagrams: Sequence[Diagram]) -> str:
    """With several diagrams, a menu chooses between them."""
    choices = "".join(f"<option>{escape(diagram.title)}</option>" for diagram in diagrams)
    page = _load_template("report.html").substitute(
        title=escape(diagrams[0].title if len(diagrams) == 1 else "logicqa"),
        style=_load_assets("report.css", "outline.css", "document.css"),
        script=_load_assets("report.js", "document.js"),
        menu=f'<nav><select aria-label="Diagram">{choices}</select></nav>' if len(diagrams) > 1 else "",
        views="\n".join(map(_render_view, diagrams)),
    )
    return make_printable(page)


def _load_template(name: str) -> Template:
    return Template(_load_assets(name))


def _load_assets(*names: str) -> str:
    return "".join((DIRECTORY / name).read_text(encoding="utf-8") for name in names)


def _render_view(diagram: Diagram) -> str:
    verdict = escape(diagram.verdict)
    spans = (span for node in diagram.nodes for span in node.spans)
    return _load_template("view.html").substitute(
        _render_outline_pane(diagram) if diagram.outline else _render_drawing_pane(diagram),
        title=escape(diagram.title),
        verdict=f'<span class="verdict" data-verdict="{verdict}">{verdict}</span>' if verdict else "",
        summary=escape(diagram.summary),
        text=render_document(diagram.document or Document.from_text(diagram.text), spans),
        sections="".join(_render_sections(diagram)),
        data=json.dumps(_serialize_diagram(diagram), separators=(",", ":")).replace("<", "\\u003c"),
    )


def _render_drawing_pane(diagram: Diagram) -> dict[str, str]:
    partitions = partition_diagram(diagram)
    omissions = describe_omissions(diagram, partitions)
    return {
        "toggles": "".join(_render_toggles(diagram, partitions)),
        "controls": ZOOM_CONTROLS,
        "notice": f"{omissions} Click a node to see all of its edges." if omissions else "",
        "partitions": "\n".join(map(_render_inline_svg, partitions)),
    }


def _render_outline_pane(diagram: Diagram) -> dict[str, str]:
    return {"toggles": OUTLINE_LEGEND, "controls": FOLD_CONTROLS, "notice": "", "partitions": render_outline(diagram)}


def _render_sections(diagram: Diagram) -> Iterator[str]:
    links = {node.text: f' data-id="{node.id}"' for node in diagram.nodes}
    for heading, lines in diagram.sections.items():
        items = [f"<li{links.get(line, '')}>{escape(line)}</li>" for line in lines[:SECTION_LINES]]
        if len(lines) > SECTION_LINES:
            items.append(f"<li>and {len(lines) - SECTION_LINES:,} more in the text and JSON formats</li>")
        yield f"<h2>{escape(heading)}</h2><ul>{''.join(items)}</ul>"


def _render_toggles(diagram: Diagram, partitions: Sequence[Diagram]) -> Iterator[str]:
    """The legend, in which each entry shows or hides its edges."""
    kinds = {edge.kind for edge in diagram.shown_edges if not edge.minor}
    for kind, style in EDGE_STYLES.items():
        if kind in kinds:
            line = f'stroke="{style["color"]}" stroke-dasharray="{DASHES[style["style"]]}"'
            sample = f'<svg width="28" height="8"><path d="M0 4H28" {line} stroke-width="{style["penwidth"]}"/></svg>'
            name = escape(diagram.legend.get(kind, kind))
            yield f'<label><input type="checkbox" value="{kind}" checked>{sample}{name}</label>'
    relations = {edge.relation for edge in diagram.edges}
    hidden = {relation: relation for relation in HIDDEN_RELATIONS if relation in relations}
    if len(diagram.shown_edges) > sum(len(partition.edges) for partition in partitions):
        hidden["others"] = "all other edges"
    for value, name in hidden.items():
        yield f'<label><input type="checkbox" value="{value}">{name}</label>'


def _render_inline_svg(partition: Diagram) -> str:
    svg = render_diagram(partition)
    # Ids would clash between the diagrams of one page. Graphviz has escaped every "<" of the user's text.
    svg = re.sub(r"<!--.*?-->|<title>.*?</title>", "", svg[svg.index("<svg") :], flags=re.DOTALL)
    return svg.replace('<g id="', '<g data-id="')


def _serialize_diagram(diagram: Diagram) -> dict[str, Any]:
    node_fields = ("text", "kind", "caption", "spans", "rule", "premises", "notes")
    edge_fields = ("source", "target", "kind", "relation", "reads", "directed", "rule", "premises", "notes")
    return {
        "nodes": {node.id: {name: getattr(node, name) for name in node_fields} for node in diagram.nodes},
        "edges": {edge.id: {name: getattr(edge, name) for name in edge_fields} for edge in diagram.edges},
        "edgeStyles": {kind: [style["color"], DASHES[style["style"]]] for kind, style in EDGE_STYLES.items()},
        "legend": dict(diagram.legend),
        "rootId": diagram.root,
    }
