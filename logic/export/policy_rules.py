"""The result of `rules` as text and as CSV."""

import csv
import io
from collections.abc import Iterator
from itertools import groupby

from logicqa.logic.question.results import Modality, Rule, RuleList, UnreadRule

COLUMNS = ("subject", "modality", "action", "conditions", "exceptions", "section", "location", "text", "unread")
_FORMULA_PREFIXES = tuple("=+-@＝＋－＠")


def describe_position(rule: Rule | UnreadRule) -> str:
    return f"line {rule.line}" if rule.page is None else f"page {rule.page}"


def render_rules_text(result: RuleList) -> str:
    blocks = [
        "\n".join([*filter(None, [section]), *(line for rule in rules for line in _iter_rule_lines(rule))])
        for section, rules in groupby(result.rules, key=lambda rule: rule.section)
    ] or ["The text states no rule."]
    if result.unread:
        lines = (
            f'"{" ".join(each.text.split())}" ({describe_position(each)}): {each.reason}' for each in result.unread
        )
        blocks.append("\n  ".join(["Not read as rules:", *lines]))
    return "\n\n".join(blocks) + "\n"


def _iter_rule_lines(rule: Rule) -> Iterator[str]:
    modality = {Modality.DOES: "", Modality.DOES_NOT: "not "}.get(rule.modality, f"{rule.modality} ")
    yield f"  {rule.subject}: {modality}{rule.action} ({describe_position(rule)})"
    for first, other, parts in (("if", "and", rule.conditions), ("unless", "or", rule.exceptions)):
        for index, part in enumerate(parts):
            yield f"    {other if index else first:6}  {part}"


def iter_rule_rows(result: RuleList) -> Iterator[tuple[str, ...]]:
    """The cells of each rule and of each unread sentence, in the order of `COLUMNS`."""
    for rule in result.rules:
        reading = (rule.subject, rule.modality, rule.action, "\n".join(rule.conditions), "\n".join(rule.exceptions))
        source = " ".join(result.text[slice(*rule.span)].split())
        yield (*reading, rule.section or "", describe_position(rule), source, "")
    for each in result.unread:
        yield (*[""] * 5, each.section or "", describe_position(each), " ".join(each.text.split()), each.reason)


def render_rules_csv(result: RuleList) -> str:
    """Starts with a byte-order mark, without which Excel reads UTF-8 in a legacy encoding."""
    output = io.StringIO()
    writer = csv.writer(output, quoting=csv.QUOTE_ALL, lineterminator="\n")
    writer.writerows([COLUMNS, *(map(_escape_cell, row) for row in iter_rule_rows(result))])
    return f"\ufeff{output.getvalue()}"


def _escape_cell(text: str) -> str:
    """Puts an apostrophe before a cell that a spreadsheet would read as a formula, a number or a date."""
    is_value = any(map(str.isdigit, text)) and sum(map(str.isalpha, text)) < len("September") + 1
    return f"'{text}" if text.lstrip().startswith(_FORMULA_PREFIXES) or (is_value and text[0].isdigit()) else text
