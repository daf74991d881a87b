"""Builds the `Source` of a file that is not itself text.

The text is laid out like Markdown, so a stored result keeps the structure, but no character is escaped, so that
quotes stay exact.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from logicqa.logic.document.source import IGNORED, Source, SourceBlock, check_length, mask_invisible
from logicqa.logic.document.types import BlockKind, Style
from logicqa.logic.formula import Span

_MAX_MARKDOWN_LEVEL = 6
_SPACES = re.compile(r"[ \t]+")


@dataclass(frozen=True, slots=True)
class Run:
    """Text in one style. With `Style.REFERENCE`, `text` is the label of a footnote."""

    text: str
    styles: frozenset[Style] = frozenset()
    page: int = 0  # from 1, in a paginated format


type Cell = Sequence[Run]


def is_strong(runs: Sequence[Run]) -> bool:
    return all(Style.STRONG in run.styles for run in runs if run.text.strip())


class SourceBuilder:
    def __init__(self, name: str) -> None:
        self.name = name
        self.length = 0
        self._page_starts: list[int] = []
        self._text: list[str] = []
        self._content: list[str] = []
        self._blocks: list[SourceBlock] = []
        self._styles: list[tuple[Span, Style]] = []

    def add_block(
        self,
        kind: BlockKind,
        runs: Sequence[Run],
        level: int = 0,
        indent: int = 0,
        marker: str = "",
        quoted: bool = False,
    ) -> None:
        if not any(run.text.strip() for run in runs):
            return
        opening, closing = {
            BlockKind.HEADING: ("#" * min(level, _MAX_MARKDOWN_LEVEL) + " " + f"{marker} ".lstrip(), ""),
            BlockKind.ITEM: (" " * indent + f"{marker} ", ""),
            BlockKind.FOOTNOTE: (f"[^{marker}]: ", ""),
            BlockKind.CODE: ("```\n", "\n```"),
        }.get(kind, ("", ""))
        self._write_layout("> " * quoted + opening)
        start, end = self._write_runs(runs, keep_spaces=kind is BlockKind.CODE)
        self._write_layout(closing + "\n\n")
        self._blocks.append(SourceBlock(kind, start, end, level, indent, marker, quoted))

    def add_table(
        self, rows: Sequence[Sequence[Cell]], has_header: bool, indent: int = 0, quoted: bool = False
    ) -> None:
        """Add a table. One whose rows differ in length gets no header, since its cells may not line up."""
        rows = [row for row in rows if any(run.text.strip() for cell in row for run in cell)]
        if not rows:
            return
        if not has_header or any(len(row) != len(rows[0]) for row in rows):
            rows = [[[] for _ in range(max(map(len, rows)))], *rows]
        for index, row in enumerate(rows):
            start, cells = self.length, []
            for cell in row:
                self._write_layout("| ")
                cells.append(self._write_runs([replace(run, text=run.text.replace("\n", " ")) for run in cell]))
                self._write_layout(" ")
            self._write_layout("|")
            kind = BlockKind.ROW if index else BlockKind.TABLE
            self._blocks.append(SourceBlock(kind, start, self.length, 0, indent, "", quoted, tuple(cells)))
            self._write_layout("\n" if index else "\n" + "|---" * len(row) + "|\n")
        self._write_layout("\n")

    def build(self) -> Source:
        return Source("".join(self._text), "".join(self._content), self._blocks, self._styles, self._page_starts)

    def _write(self, text: str, content: str) -> None:
        self._text.append(text)
        self._content.append(content)
        self.length += len(text)
        check_length(self.length, self.name)

    def _write_layout(self, text: str) -> None:
        self._write(text, re.sub(r"[^\n]", " ", text))

    def _write_runs(self, runs: Sequence[Run], keep_spaces: bool = False) -> Span:
        start, follows_space = self.length, True
        for (styles, page), group in groupby(runs, key=lambda run: (run.styles, run.page)):
            self._page_starts += [self.length] * (page - len(self._page_starts))
            texts = [run.text for run in group]
            for text in texts if Style.REFERENCE in styles else ["".join(texts)]:
                if not keep_spaces:
                    text = _SPACES.sub(" ", text).removeprefix(" " * follows_space)
                if text:
                    follows_space = text[-1].isspace() and Style.DELETED not in styles
                    self._write_run(text, styles)
        return start, self.length

    def _write_run(self, text: str, styles: frozenset[Style]) -> None:
        start = self.length
        if Style.REFERENCE in styles:
            self._write(f"[^{text}]", IGNORED * (len(text) + 3))
        elif Style.DELETED in styles and text.strip():
            self._write(f"~~{text}~~", IGNORED * (len(text) + 4))
        else:
            self._write(text, mask_invisible(text))
        self._styles += [((start, self.length), style) for style in styles if start < self.length]


def format_number(number: int, style: str) -> str:
    """`number` in the style of the first label of a list: "1", "a", "A", "i" or "I"."""
    if style in ("a", "A") and 0 < number <= 26:
        return chr(ord(style) + number - 1)
    if style in ("i", "I") and 0 < number < 40:
        numeral = "x" * (number // 10) + ("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix")[number % 10]
        return numeral.upper() if style == "I" else numeral
    return str(number)
