"""Reads HTML with lxml. Nothing is fetched and no script runs."""

import re
from dataclasses import dataclass, replace

lazy import lxml.html
lazy from lxml import etree
lazy from lxml.html import HtmlElement

from logicqa.logic.document.formats.builder import Run, SourceBuilder, format_number, is_strong
from logicqa.logic.document.source import SUPERSCRIPT_DIGITS, TITLE_LEVEL, Source
from logicqa.logic.document.types import BlockKind, Style
from logicqa.logic.errors import InputError

TAG_STYLES = {
    **dict.fromkeys(("b", "strong"), Style.STRONG),
    **dict.fromkeys(("i", "em"), Style.EMPHASIS),
    **dict.fromkeys(("s", "del", "strike"), Style.DELETED),
    **dict.fromkeys(("code", "kbd", "samp", "tt"), Style.CODE),
}
BLOCK_TAGS = frozenset(
    [
        "address",
        "article",
        "aside",
        "blockquote",
        "body",
        "caption",
        "center",
        "dd",
        "details",
        "div",
        "dl",
        "dt",
        "fieldset",
        "figcaption",
        "figure",
        "footer",
        "form",
        "h1",
        "h2",
        "h3",
        "h4",
        "h5",
        "h6",
        "header",
        "hr",
        "legend",
        "li",
        "main",
        "ol",
        "p",
        "pre",
        "section",
        "summary",
        "table",
        "tbody",
        "td",
        "tfoot",
        "th",
        "thead",
        "tr",
        "ul",
    ]
)
_SKIPPED_TAGS = frozenset(
    [
        "head",
        "script",
        "style",
        "template",
        "noscript",
        "nav",
        "svg",
        "select",
        "textarea",
        "button",
        "iframe",
        "object",
    ]
)
_HEADING_LEVELS = {f"h{level}": level for level in range(1, 7)} | dict.fromkeys(("summary", "dt"), TITLE_LEVEL + 6)
_CSS_RULE = re.compile(r"(?:\A|(?<=[{},]))\s*\w*\.([\w-]+)\s*(?=(?:,[^{}]*)?\{([^{}]*)\})")
_CSS_MEDIA = re.compile(r"@media[^{]*\{(?:[^{}]*\{[^{}]*\})*\s*\}")
_HIDDEN = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden")
_WHITE_SPACE = re.compile(r"[ \t\r\n\f]+")
_ITEM_INDENT = 4


@dataclass(frozen=True, slots=True)
class _Context:
    """What the ancestors of an element make of the text in it."""

    kind: BlockKind = BlockKind.PARAGRAPH
    level: int = 0
    depth: int = 0  # of list nesting
    quoted: bool = False
    styles: frozenset[Style] = frozenset()
    in_cell: bool = False


def read_html(text: str, name: str) -> Source:
    parser = lxml.html.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, no_network=True)
    try:
        root = lxml.html.document_fromstring(text.encode(), parser=parser)
    except etree.ParserError:
        raise InputError(f"{name} holds no text") from None
    for error in parser.error_log.filter_from_fatals():
        raise InputError(f"cannot read the HTML of {name} at line {error.line}: {error.message.partition(',')[0]}")
    return _HtmlReader(root, name).read()


class _HtmlReader:
    def __init__(self, root: HtmlElement, name: str) -> None:
        self.root = root
        self.builder = SourceBuilder(name)
        self.runs: list[Run] = []
        self.marker: tuple[BlockKind, str] | None = None  # of the item or footnote whose first block is next
        self.class_styles: dict[str, str] = {}
        for sheet in root.iter("style"):
            for class_name, declarations in _CSS_RULE.findall(_CSS_MEDIA.sub("", sheet.text or "")):
                self.class_styles[class_name] = f"{self.class_styles.get(class_name, '')};{declarations}"
        self.references, self.footnotes = _find_footnotes(root)

    def read(self) -> Source:
        self._visit(self.root, _Context())
        self._flush(_Context())
        return self.builder.build()

    def _visit(self, element: HtmlElement, outer: _Context, item_marker: str = "•") -> None:
        tag = element.tag
        css = ";".join([element.get("style", ""), *(self.class_styles.get(name, "") for name in element.classes)])
        if tag in _SKIPPED_TAGS or "hidden" in element.attrib or _HIDDEN.search(css) or _is_backlink(element):
            return
        if element in self.references:
            self.runs.append(Run(self.references[element], frozenset({Style.REFERENCE})))
            return
        context = _enter_element(element, outer, css)
        if tag in BLOCK_TAGS:
            self._flush(outer)
        if element in self.footnotes:
            self.marker = BlockKind.FOOTNOTE, self.footnotes[element]
        elif tag == "li":
            self.marker = BlockKind.ITEM, item_marker
        if tag == "table" and not outer.in_cell and (rows := _find_data_rows(element)):
            self._add_table(element, rows, context)
            return
        opening, closing = _get_delimiters(element)
        self.runs.append(Run(opening, context.styles))
        self._add_text(element.text, context)
        number = int(start) if (start := element.get("start", "")).isdecimal() and len(start) < 4 else 1
        for child in element:
            self._visit(child, context, format_number(number, element.get("type", "1")) + "." if tag == "ol" else "•")
            self._add_text(child.tail, context)
            number += child.tag == "li"
        self.runs.append(Run(closing, context.styles))
        if tag in BLOCK_TAGS:
            self._flush(context)
            self.marker = None if tag == "li" else self.marker

    def _add_text(self, text: str | None, context: _Context) -> None:
        if text:
            self.runs.append(
                Run(text if context.kind is BlockKind.CODE else _WHITE_SPACE.sub(" ", text), context.styles)
            )

    def _flush(self, context: _Context) -> None:
        """End the current block. Within a table cell, a block boundary is only a space."""
        if context.in_cell:
            self.runs.append(Run(" "))
            return
        runs, self.runs = [run for run in self.runs if run.text], []
        if not any(run.text.strip() for run in runs):
            return
        kind, marker, indent = context.kind, "", max(0, context.depth * _ITEM_INDENT - 2)
        if self.marker and kind is BlockKind.PARAGRAPH:
            (kind, marker), indent = self.marker, max(0, indent - 2)
        self.marker = None
        self.builder.add_block(kind, runs, context.level, indent, marker, context.quoted)

    def _add_table(self, table: HtmlElement, rows: list[list[HtmlElement]], context: _Context) -> None:
        for caption in table.iterchildren("caption"):
            self._visit(caption, context)
        cells = [[self._read_cell(cell, context) for cell in row] for row in rows]
        header_rows = [all(cell.tag == "th" or not cell.text_content().strip() for cell in row) for row in rows]
        has_header = (header_rows[0] or all(map(is_strong, cells[0]))) and not any(header_rows[1:2])
        self.builder.add_table(cells, has_header, max(0, context.depth * _ITEM_INDENT - 2), context.quoted)

    def _read_cell(self, cell: HtmlElement, context: _Context) -> list[Run]:
        row = cell.getparent()
        row_context = context if row is None else _enter_element(row, context, row.get("style", ""))
        self._visit(cell, replace(row_context, in_cell=True))
        runs, self.runs, self.marker = self.runs, [], None
        return runs


def _enter_element(element: HtmlElement, context: _Context, css: str) -> _Context:
    tag = str(element.tag)
    if style := Style.DELETED if "line-through" in css else TAG_STYLES.get(tag):
        context = replace(context, styles=context.styles | {style})
    if tag in _HEADING_LEVELS:
        return replace(context, kind=BlockKind.HEADING, level=_HEADING_LEVELS[tag])
    match tag:
        case "pre":
            return replace(context, kind=BlockKind.CODE)
        case "blockquote":
            return replace(context, quoted=True)
        case "ul" | "ol":
            return replace(context, depth=context.depth + 1)
        case "sup" if (element.text or "").isdecimal():
            element.text = (element.text or "").translate(SUPERSCRIPT_DIGITS)
    return context


def _get_delimiters(element: HtmlElement) -> tuple[str, str]:
    """The text that a browser shows before and after the content of `element`."""
    if element.tag == "input" and element.get("type") in ("checkbox", "radio"):
        return "[x] " if "checked" in element.attrib else "[ ] ", ""
    return {"br": ("\n", ""), "q": ("“", "”")}.get(str(element.tag), ("", ""))


def _find_data_rows(table: HtmlElement) -> list[list[HtmlElement]]:
    """The cells of each row, or no rows if the table only positions other content."""
    rows = [row.xpath("td|th") for row in table.xpath("tr|thead/tr|tbody/tr|tfoot/tr")]
    is_layout = table.get("role") == "presentation" or table.xpath(".//table|.//h1|.//h2|.//h3")
    return [] if is_layout or len(rows) < 2 or max(map(len, rows)) < 2 else rows


def _find_footnotes(root: HtmlElement) -> tuple[dict[HtmlElement, str], dict[HtmlElement, str]]:
    """The label of each superscript link to a later part of the page, and of the block that it points to."""
    targets = {element.get("id"): element for element in root.xpath("//*[@id]")}
    references: dict[HtmlElement, str] = {}
    footnotes: dict[HtmlElement, str] = {}
    for link in root.xpath("//a[starts-with(@href, '#')][sup or parent::sup or @role='doc-noteref']"):
        target = targets.get(link.get("href")[1:])
        if target is None or any(ancestor in footnotes for ancestor in link.iterancestors()):
            continue
        block = next(each for each in (target, *target.iterancestors()) if each.tag in BLOCK_TAGS | {"html"})
        references[link] = footnotes.setdefault(block, str(len(footnotes) + 1))
    return references, footnotes


def _is_backlink(element: HtmlElement) -> bool:
    """Whether `element` is a link such as "↩" or "¶", which has no words and stays on the page."""
    is_local = element.tag == "a" and element.get("href", "").startswith("#")
    return is_local and element.text_content().strip("\ufe0e\ufe0f ") in ("↩", "¶", "#", "^", "↑")
