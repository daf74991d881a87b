"""The document pane of the HTML report: headings, lists, tables and quotations, with a search box."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from html import escape
from itertools import pairwise

from logicqa.logic.document import IGNORED, Block, BlockKind, Document, Style
from logicqa.logic.formula import Span

_SEARCH_BOX = (
    '<form class="search" role="search"><input type="search" placeholder="Search the text" '
    'aria-label="Search the text"><output aria-live="polite"></output></form>'
)
_STYLE_TAGS = {Style.STRONG: "b", Style.EMPHASIS: "i", Style.CODE: "code", Style.DELETED: "del", Style.REFERENCE: "sup"}
_MAX_HEADING_LEVEL = 6


def render_document(document: Document, spans: Iterable[Span]) -> str:
    """The search box and the document. A `<span data-start>` starts at each end of each of `spans`, in text order."""
    body = "".join(_Renderer(document, spans).iter_html())
    return f'{_SEARCH_BOX}<div class="text document">{body}</div>'


class _Renderer:
    def __init__(self, document: Document, spans: Iterable[Span]) -> None:
        self.document = document
        self.cuts = sorted({offset for span in (*spans, *(span for span, _ in document.styles)) for offset in span})
        self.offset = 0  # the text before it has been rendered
        self.style_index = 0
        self.open_styles: list[tuple[int, Style]] = []  # with the end offset of each

    def iter_html(self) -> Iterator[str]:
        open_elements: list[tuple[int | None, str]] = []  # the block that each belongs to, and its end tag
        for block in self.document.blocks:
            while open_elements and not self._is_inside(block, *open_elements[-1]):
                yield open_elements.pop()[1]
            if block.kind is BlockKind.ITEM:
                if open_elements[-1:] != [(block.parent, "</ul>")]:
                    open_elements.append((block.parent, "</ul>"))
                    yield "<ul>"
                open_elements.append((block.index, "</li>"))
                marker = "•" if set(block.marker) <= set("-+*") else block.marker
                yield f'<li><span class="marker">{escape(marker)}</span>'
            elif block.kind is BlockKind.TABLE:
                open_elements.append((block.index, "</table>"))
                yield "<table>"
            html = self._render_block(block)
            yield f"<blockquote>{html}</blockquote>" if block.quoted and not block.cells else html
        yield from (end_tag for _, end_tag in reversed(open_elements))
        yield self._render_anchors(len(self.document.text) + 1)

    def _is_inside(self, block: Block, owner: int | None, end_tag: str) -> bool:
        if end_tag == "</table>":
            return block.kind is BlockKind.ROW
        if end_tag == "</ul>":
            return block.kind is BlockKind.ITEM and block.parent == owner
        while block.parent is not None and block.parent != owner:
            block = self.document.blocks[block.parent]
        return block.parent == owner

    def _render_block(self, block: Block) -> str:
        if block.cells:
            tag = "th" if block.kind is BlockKind.TABLE else "td"
            return "<tr>" + "".join(f"<{tag}>{self._render_span(cell)}</{tag}>" for cell in block.cells) + "</tr>"
        content = self._render_span(block.span)
        match block.kind:
            case BlockKind.HEADING:
                tag = f"h{min(block.level + 1, _MAX_HEADING_LEVEL)}"  # the title of the report is the <h1>
                return f"<{tag}>{escape(block.marker)} {content}</{tag}>"
            case BlockKind.CODE:
                return f"<pre>{content}</pre>"
            case BlockKind.FOOTNOTE:
                return f'<p class="footnote"><sup>{escape(block.marker)}</sup> {content}</p>'
        return f"<p>{content}</p>"

    def _render_anchors(self, end: int) -> str:
        """An empty piece for each cut in the markup before `end`."""
        cuts = self.cuts[bisect_left(self.cuts, self.offset) : bisect_left(self.cuts, end)]
        return "".join(f'<span data-start="{offset}"></span>' for offset in cuts)

    def _render_span(self, span: Span) -> str:
        start, end = self._extend_over_styles(span)
        pieces = [self._render_anchors(start)]
        inner_cuts = self.cuts[bisect_left(self.cuts, start + 1) : bisect_left(self.cuts, end)]
        pieces += [self._render_piece(*piece) for piece in pairwise([start, *inner_cuts, end]) if start < end]
        self.offset = end
        return "".join(pieces)

    def _extend_over_styles(self, span: Span) -> Span:
        """`span` with the deleted text and the footnote markers at its ends, which its words do not include."""
        (start, end), content = span, self.document.content
        while (
            start > self.offset
            and content[start - 1] in f" {IGNORED}"
            and IGNORED in content[max(0, start - 2) : start]
        ):
            start -= 1
        while end < len(content) and content[end] in f" {IGNORED}" and IGNORED in content[end : end + 2]:
            end += 1
        return max(start, self.offset), max(end, self.offset)

    def _render_piece(self, start: int, end: int) -> str:
        styles = self._get_styles(start)
        text = self.document.content[start:end].replace(IGNORED, "")
        if styles & {Style.DELETED, Style.REFERENCE}:
            text = self.document.text[start:end].strip("~[^]")
            for tag in ("del", "s", "strike"):
                text = text.removeprefix(f"<{tag}>").removesuffix(f"</{tag}>")
        html = escape(text.replace("\r", ""))
        for style in sorted(styles):
            html = f"<{_STYLE_TAGS[style]}>{html}</{_STYLE_TAGS[style]}>"
        return f'<span data-start="{start}">{html}</span>'

    def _get_styles(self, offset: int) -> set[Style]:
        """The styles at `offset`, which must not decrease from call to call."""
        styles = self.document.styles
        while self.style_index < len(styles) and styles[self.style_index][0][0] <= offset:
            (_, end), style = styles[self.style_index]
            self.open_styles.append((end, style))
            self.style_index += 1
        self.open_styles = [(end, style) for end, style in self.open_styles if end > offset]
        return {style for _, style in self.open_styles}
