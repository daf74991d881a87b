"""Reads Markdown and plain text. `Source.text` is the input itself, so spans index the user's string."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cache
from html import unescape
from typing import Any

lazy from markdown_it import MarkdownIt
lazy from markdown_it.rules_inline import StateInline, image, link
lazy from markdown_it.token import Token
lazy from mdit_py_plugins.footnote import footnote_plugin
lazy from mdit_py_plugins.front_matter import front_matter_plugin

from logicqa.logic.document.formats.html import BLOCK_TAGS, TAG_STYLES
from logicqa.logic.document.pages import mask_running_lines
from logicqa.logic.document.source import (
    IGNORED,
    LINE,
    MARKER,
    Source,
    SourceBlock,
    is_terminated,
    mask_invisible,
    trim_span,
)
from logicqa.logic.document.types import BlockKind, Style
from logicqa.logic.formula import Span

_INLINE_MARKUP = re.compile(r"[*_`~\[<&\\]")
_BLOCK_MARKUP = re.compile(r"\A(?:\W|\d+[.)])|[\r\n]")
_TERMINAL_COLOUR = re.compile(r"\x1b\[[\d;]*m")
_MARKDOWN_SIGN = re.compile(r"^(?:#{1,6} |```)|\]\(", re.MULTILINE)
_PIECE = re.compile(r"[^\s|\ufffd](?:[^\n|\ufffd]*[^\s|\ufffd])?|\|")
_COMMENT_OR_SCRIPT = re.compile(
    r"(?<!`)(?:<!--.*?(?:-->|\Z)|/\*\s[^*]*\s\*/|<(script|style)\b.*?(?:</\1>|\Z))", re.IGNORECASE | re.DOTALL
)
_QUOTED_HTML = re.compile(r"(?<!`)<(blockquote|pre|table|del|strike)\b.*?(?:</\1>|\Z)", re.IGNORECASE | re.DOTALL)
_TAG_NAME = re.compile(r"<(/?)([A-Za-z][\w-]*)")
_STYLES = {"strong": Style.STRONG, "em": Style.EMPHASIS, "s": Style.DELETED}
_INLINE_TAGS = frozenset({*TAG_STYLES, "a", "u", "span", "sup", "sub", "ins", "mark", "small", "abbr", "img", "font"})
_SPACING_TAGS = BLOCK_TAGS | {"br"}
_CODE_INDENT = 4


def read_markdown(text: str) -> Source:
    masked = _TERMINAL_COLOUR.sub(lambda match: IGNORED * len(match[0]), mask_invisible(text))
    if not _BLOCK_MARKUP.search(text) and not _INLINE_MARKUP.search(text):  # most claims: no parser is loaded
        return Source(text, masked, [SourceBlock(BlockKind.PARAGRAPH, 0, len(text))])
    masked = _COMMENT_OR_SCRIPT.sub(lambda match: re.sub(r"[^\r\n]", " ", match[0]), mask_running_lines(masked))
    source = _MarkdownReader(text, masked).read()
    ends = [block.end for block in source.blocks]
    for element in _QUOTED_HTML.finditer(masked):
        for block in source.blocks[bisect_right(ends, element.start()) :]:
            if block.start >= element.end():
                break
            block.quoted |= element[1].lower() in BLOCK_TAGS or "\n\n" in element[0]
    return source


@cache
def _build_parser() -> MarkdownIt:
    """CommonMark with tables, footnotes and front matter. Indented text is prose, as it is in a plain text file."""
    parser = MarkdownIt("commonmark", {"maxNesting": 100}).enable(["table", "strikethrough"])
    parser.disable(["code", "inline", "text_join", "html_block"]).use(front_matter_plugin)
    parser.use(footnote_plugin, inline=False, move_to_end=False, always_match_refs=True)
    for name, rule in (("link", link), ("image", image)):
        parser.inline.ruler.at(name, _record_end(rule))
    return parser


def _record_end(rule: Any) -> Any:
    """Wrap an inline `rule` so that its last token holds its end offset, which markdown-it does not record."""

    def apply_rule(state: StateInline, silent: bool) -> bool:
        matched = bool(rule(state, silent))
        if matched and not silent:
            state.tokens[-1].meta["end"] = state.pos
        return matched

    return apply_rule


class _MarkdownReader:
    def __init__(self, text: str, masked: str) -> None:
        self.text, self.masked = text, masked
        self.line_starts = [line.start() for line in LINE.finditer(text)] + [len(text)]
        self.content = [character if character in "\r\n" else " " for character in text]
        self.blocks: list[SourceBlock] = []
        self.styles: list[tuple[Span, Style]] = []
        self.environment: dict[str, Any] = {}
        self.cursor = 0
        self.has_markup = _MARKDOWN_SIGN.search(text) is not None

    def read(self) -> Source:
        tokens = iter(
            _build_parser().parse(self.masked.replace(IGNORED, " ", self.masked[0] == IGNORED), self.environment)
        )
        quotation_depth = 0
        pending = SourceBlock(BlockKind.PARAGRAPH, 0, 0)  # the kind and the marker of the next inline token
        for token in tokens:
            block_count = len(self.blocks)
            if token.map:
                self.cursor = max(self.cursor, self.line_starts[token.map[0]])
            match token.type:
                case "blockquote_open" | "blockquote_close":
                    quotation_depth += token.nesting
                case "heading_open":
                    pending.kind, pending.level = BlockKind.HEADING, int(token.tag[1])
                case "list_item_open":
                    pending.kind, pending.marker = BlockKind.ITEM, token.info + token.markup
                    self.cursor = self.masked.index(pending.marker, self.cursor) + len(pending.marker)
                    pending.indent = self._get_column(self.cursor - len(pending.marker), token)
                case "footnote_reference_open":
                    pending.kind, pending.marker = BlockKind.FOOTNOTE, token.meta["label"]
                    self.cursor = self.masked.index("]:", self.cursor) + 2
                case "list_item_close" | "footnote_reference_close":
                    pending = SourceBlock(BlockKind.PARAGRAPH, 0, 0)
                case "inline":
                    self._add_text_block(pending, token)
                    pending = SourceBlock(BlockKind.PARAGRAPH, 0, 0)
                case "fence":
                    self._add_fence(token)
                case "tr_open":
                    self._add_row(tokens)
            for block in self.blocks[block_count:]:
                block.quoted |= quotation_depth > 0
        return Source(self.text, "".join(self.content), self.blocks, self.styles)

    def _get_column(self, offset: int, token: Token) -> int:
        line_start = self.line_starts[token.map[0]] if token.map else offset
        return len(self.masked[line_start:offset].expandtabs(4))

    def _add_text_block(self, block: SourceBlock, token: Token) -> None:
        block.start, block.end = self._read_inline(token.content)
        if block.kind is BlockKind.HEADING and "\n" in token.content and is_terminated(token.content):
            block.kind, block.level = BlockKind.PARAGRAPH, 0  # plain text above a horizontal rule
        if block.kind is BlockKind.PARAGRAPH:
            block.indent = self._get_column(block.start, token)
            is_top_level = token.level == 1 and self.blocks and self.blocks[-1].indent < _CODE_INDENT
            is_item = MARKER.match(self.masked, block.start, block.end) is not None
            if self.has_markup and is_top_level and block.indent >= _CODE_INDENT and not is_item:
                block.kind = BlockKind.CODE
        self.blocks.append(block)

    def _add_fence(self, token: Token) -> None:
        first_line, last_line = token.map or (0, 0)
        self.cursor = self.line_starts[min(first_line + 1, last_line)]
        start, end = self._copy_content(token.content)
        self.blocks.append(SourceBlock(BlockKind.CODE, start, end, indent=self._get_column(start, token)))

    def _add_row(self, tokens: Iterator[Token]) -> None:
        cells, kind, start = [], BlockKind.ROW, self.cursor
        while (token := next(tokens)).type != "tr_close":
            if token.type == "th_open":
                kind = BlockKind.TABLE
            elif token.type == "inline":
                cells.append(self._read_inline(token.content))
        start, end = trim_span(self.text, start, LINE.match(self.text, start).end(1))  # type: ignore[union-attr]
        self.blocks.append(SourceBlock(kind, start, end, cells=tuple(cells)))

    def _copy_content(self, token_content: str) -> Span:
        """Find the lines of `token_content`, which lack their indentation and quotation marks, after the cursor."""
        start = None
        for piece in _PIECE.findall(token_content):
            offset = self.masked.index(piece, self.cursor)
            self.cursor = offset + len(piece)
            self.content[offset : self.cursor] = piece
            start = offset if start is None else start
        return self.cursor if start is None else start, self.cursor

    def _read_inline(self, token_content: str) -> Span:
        start, end = self._copy_content(token_content)
        if _INLINE_MARKUP.search(token_content):
            self._mask_inline_markup(start, "".join(self.content[start:end]).replace("\r", " "))
        return start, end

    def _mask_inline_markup(self, start: int, inline: str) -> None:
        parser = _build_parser()
        open_styles: dict[Style, int] = {}
        offset = 0
        for token in parser.inline.parse(inline, parser, self.environment, []):
            markup, replacement, style, nesting = token.markup, "", None, token.nesting
            match token.type:
                case "text":
                    text_start = inline.find(token.content, offset)
                    offset = offset if text_start < 0 else text_start + len(token.content)
                    continue
                case "softbreak" | "hardbreak":
                    markup = "\\" if inline[offset] == "\\" else ""
                case "text_special":
                    replacement = unescape(token.content)
                case "code_inline":
                    offset = self._mask(start, inline, offset, markup)
                    code_end = re.compile(f"(?<!`){markup}(?!`)").search(inline, offset).start()  # type: ignore[union-attr]
                    self.styles.append(((start + offset, start + code_end), Style.CODE))
                    offset = code_end
                case "link_open":
                    markup = "<" if token.markup == "autolink" else "["
                case "link_close" | "image":
                    markup = inline[offset : token.meta.get("end", inline.find(">", offset) + 1)]
                case "footnote_ref":
                    markup, style, nesting = f"[^{token.meta['label']}]", Style.REFERENCE, -1
                    open_styles[style] = start + offset
                case "html_inline":
                    markup, tag = token.content, _TAG_NAME.match(token.content)
                    name = tag[2].lower() if tag else ""
                    if tag and name not in _INLINE_TAGS | _SPACING_TAGS:  # a placeholder, such as "<name of author>"
                        replacement = markup
                    replacement = " " if name in _SPACING_TAGS else replacement
                    style, nesting = TAG_STYLES.get(name), -1 if tag and tag[1] else 1
                case _:
                    style = _STYLES.get(token.tag)
            offset = self._mask(start, inline, offset, markup, replacement)
            if style and nesting > 0:
                open_styles.setdefault(style, start + offset - len(markup))
            elif style in open_styles:
                self._add_style((open_styles.pop(style), start + offset), style)

    def _mask(self, start: int, inline: str, offset: int, markup: str, replacement: str = "") -> int:
        """Overwrite the next `markup` at or after `offset` with `replacement`, and return the offset after it."""
        offset = max(inline.find(markup, offset), offset)
        self.content[start + offset : start + offset + len(markup)] = replacement.ljust(len(markup), IGNORED)
        return offset + len(markup)

    def _add_style(self, span: Span, style: Style) -> None:
        self.styles.append((span, style))
        if style is Style.DELETED:
            self.content[span[0] : span[1]] = IGNORED * (span[1] - span[0])
