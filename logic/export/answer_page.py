"""The results of `ask` and `rules` as HTML pages that work offline."""

import json
from collections.abc import Iterable
from html import escape
from pathlib import Path
from string import Template

from logicqa.logic.document import Document
from logicqa.logic.export.answer_text import build_answer_sections, describe_basis
from logicqa.logic.export.document_view import render_document
from logicqa.logic.export.policy_rules import COLUMNS, iter_rule_rows
from logicqa.logic.files import make_printable
from logicqa.logic.formula import Span
from logicqa.logic.proof.results import list_evidence
from logicqa.logic.question.results import AskResult, Condition, ConditionGroup, ConditionStatus, RuleList

_DIRECTORY = Path(__file__).parent


def render_answer_page(result: AskResult) -> str:
    sections = build_answer_sections(result)
    if result.conditions:  # these stay true whichever boxes are ticked
        sections = {heading: lines for heading, lines in sections.items() if "conflict" in heading}
        sections["Assuming that"] = [str(each) for each in result.assumptions]
        sections["The text says"] = list_evidence(result.clauses)
    clauses = [quote.span for quote in result.clauses or result.evidence[:1]]
    body = (
        f'<h1>{escape(result.question)}</h1><p aria-live="polite">'
        f'<strong id="answer" data-answer="{result.answer}" data-undecided="{result.undecided_answer}">'
        f"{result.answer}</strong> "
        f'<span id="explanation">{escape(result.explanation)}</span></p>'
        f'<p id="follow-up">{escape(result.follow_up or "")}</p>'
        f"{_render_group(result.structure, result.conditions) if result.conditions else ''}"
        + "".join(_render_section(heading, lines) for heading, lines in sections.items() if lines)
    )
    spans = [*clauses, *(condition.span for condition in result.conditions)]
    return _render_page(result.question, body, result.document or Document.from_text(result.text), spans, clauses)


def render_rules_page(result: RuleList) -> str:
    columns = [index for index, name in enumerate(COLUMNS) if name != "text" and (name != "unread" or result.unread)]
    spans = [each.span for each in result.rules] + [each.span for each in result.unread]
    header = "".join(f"<th>{COLUMNS[index]}</th>" for index in columns)
    rows = (
        f'<tr tabindex="0" {_render_span(span)}>{"".join(f"<td>{escape(cells[index])}</td>" for index in columns)}</tr>'
        for span, cells in zip(spans, iter_rule_rows(result), strict=True)
    )
    body = (
        '<h1>Rules</h1><input id="filter" type="search" placeholder="Filter" aria-label="Filter the rules">'
        f"<table><thead><tr>{header}</tr></thead><tbody>{''.join(rows)}</tbody></table>"
    )
    return _render_page("Rules", body, result.document or Document.from_text(result.text), spans, [])


def _render_page(title: str, body: str, document: Document, spans: Iterable[Span], clauses: list[Span]) -> str:
    page = Template(_read_assets("answer.html")).substitute(
        title=escape(title),
        style=_read_assets("document.css", "answer.css"),
        script=_read_assets("answer.js", "document.js"),
        body=body,
        clauses=json.dumps(clauses),
        source=render_document(document, spans),
    )
    return make_printable(page)


def _read_assets(*names: str) -> str:
    return "".join((_DIRECTORY / name).read_text(encoding="utf-8") for name in names)


def _render_span(span: Span) -> str:
    return f'data-start="{span[0]}" data-end="{span[1]}"'


def _render_section(heading: str, lines: list[str]) -> str:
    return f"<h2>{escape(heading)}</h2><ul>{''.join(f'<li>{escape(line)}</li>' for line in lines)}</ul>"


def _render_group(group: ConditionGroup, conditions: tuple[Condition, ...]) -> str:
    items = (
        _render_condition(conditions[item]) if isinstance(item, int) else _render_group(item, conditions)
        for item in group.items
    )
    legend = f"<legend>{group.label}</legend>" if len(group.items) > 1 else ""
    return f'<fieldset data-minimum="{group.minimum}">{legend}{"".join(items)}</fieldset>'


def _render_condition(condition: Condition) -> str:
    """A box for each of "true" and "false". With neither ticked, the condition is open."""
    boxes = "".join(
        f'<label><input type="checkbox" value="{status}"{" checked" * (condition.status is status)}>{label}</label>'
        for status, label in ((ConditionStatus.MET, "true"), (ConditionStatus.FAILED, "false"))
    )
    return (
        f'<div class="condition" role="group" aria-label="{escape(condition.text)}" {_render_span(condition.span)} '
        f'data-question="{escape(condition.question)}" data-met-by="{condition.met_by}">'
        f"{boxes}<span>{escape(condition.text)} <small>{escape(describe_basis(condition))}</small></span></div>"
    )
