"""Reads the text layer of a PDF file, and recovers its headings, paragraphs, lists and tables from their geometry."""

import re
import threading
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby, pairwise

lazy import pypdfium2

from logicqa.logic.document.formats.builder import Run, SourceBuilder
from logicqa.logic.document.formats.pdf_lines import Line, extract_lines
from logicqa.logic.document.pages import find_running_lines
from logicqa.logic.document.source import MARKER, Source, check_length, is_terminated
from logicqa.logic.document.types import BlockKind, Style
from logicqa.logic.errors import InputError, LimitError

MAX_PAGES = 5_000

_SUPERSCRIPT = re.compile("([⁰¹²³⁴⁵⁶⁷⁸⁹]+)")
_HEADING_SCALE = 1.12  # of the size of the body text
_PARAGRAPH_GAP = 1.2  # in line pitches
_MARGIN_GAP = 1.9  # in font sizes
_POINTS_PER_COLUMN = 5
_pdfium_lock = threading.Lock()  # PDFium is not thread-safe


def read_pdf(data: bytes, name: str) -> Source:
    with _pdfium_lock:
        pages = _extract_pages(data, name)
    if 2 * sum(map(bool, pages)) < len(pages) or not pages:
        raise InputError(f"{name} has no text on most of its pages, like a scan: run OCR on it first")
    return _PdfReader(pages, name).read()


def _extract_pages(data: bytes, name: str) -> list[list[Line]]:
    pages: list[list[Line]] = []
    character_count = 0
    try:
        with pypdfium2.PdfDocument(data) as pdf:
            if len(pdf) > MAX_PAGES:
                raise LimitError(f"{name} has {len(pdf):,} pages; the limit is {MAX_PAGES:,}")
            for page_number, page in enumerate(pdf, 1):
                pages.append(extract_lines(page, page_number))
                page.close()
                character_count += sum(len(line.text) for line in pages[-1])
                check_length(character_count, name)
    except pypdfium2.PdfiumError as error:
        if error.err_code in (pypdfium2.raw.FPDF_ERR_PASSWORD, pypdfium2.raw.FPDF_ERR_SECURITY):
            raise InputError(f"{name} is an encrypted PDF file: save a copy without its password") from None
        raise InputError(f"{name} is a damaged PDF file") from error
    return pages


def _remove_running_lines(pages: list[list[Line]]) -> list[list[Line]]:
    """`pages` without running headers, footers and page numbers."""
    rows = [_group_rows(lines) for lines in pages]
    running = find_running_lines([[" ".join(line.text for line in row) for row in page] for page in rows])
    removed = {id(line) for page_index, index in running for line in rows[page_index][index]}
    return [[line for line in lines if id(line) not in removed] for lines in pages]


def _group_rows(lines: list[Line]) -> list[list[Line]]:
    """The lines of a page by height, from the top, with an empty row for each wide gap."""
    rows: list[list[Line]] = []
    for _, group in groupby(sorted(lines, key=lambda line: -round(line.baseline)), lambda line: round(line.baseline)):
        row = list(group)
        if rows and rows[-1][0].baseline - row[0].baseline > _MARGIN_GAP * min(row[0].size, rows[-1][0].size):
            rows.append([])
        rows.append(row)
    return rows


class _PdfReader:
    def __init__(self, pages: list[list[Line]], name: str) -> None:
        self.builder = SourceBuilder(name)
        self.pages = _remove_running_lines(pages)
        lines = [line for page in self.pages for line in page]
        sizes, margins, pitches = Counter[float](), Counter[int](), Counter[float]()
        for line in lines:
            sizes[line.size] += len(line.text)
            margins[round(line.left)] += len(line.text)
        self.body_size = max(sizes, key=sizes.__getitem__, default=1)
        for line, following in pairwise(lines):
            if line.size == following.size and not is_terminated(line.text) and following.text[0].islower():
                pitches[round((line.baseline - following.baseline) / line.size, 1)] += 1
        self.pitch = max((pitch for pitch in pitches if 0.9 < pitch < 2.8), key=pitches.__getitem__, default=1.3)
        self.margin = min((left for left, count in margins.items() if count * 50 > margins.total()), default=0)
        self.heading_sizes = sorted((size for size in sizes if size > _HEADING_SCALE * self.body_size), reverse=True)
        self.is_monospace = 2 * sum(line.has_style(Style.CODE) for line in lines) > len(lines)
        self.footnotes: dict[tuple[int, str], list[Line]] = {}
        self.previous_left: float = self.margin  # of the last block that is not in a list
        self.in_list = self.follows_colon = False

    def read(self) -> Source:
        lines = [line for page in self.pages for line in self._take_footnotes(page)]
        start = index = 0
        while index < len(lines):
            rows, end = self._find_table(lines, index)
            if rows:
                self._add_prose(lines[start:index])
                self._add_table(rows)
                start = end
            index = max(end, index + 1)
        self._add_prose(lines[start:])
        for (page, number), footnote in self.footnotes.items():
            runs = [run for line in footnote for run in line.get_runs()]
            runs[0] = replace(runs[0], text=runs[0].text.removeprefix(number))
            self.builder.add_block(BlockKind.FOOTNOTE, runs, marker=_get_footnote_label(page, number))
        return self.builder.build()

    def _take_footnotes(self, lines: list[Line]) -> list[Line]:
        """Move the small print at the foot of a page to `footnotes`, and return the other lines."""
        start = len(lines)
        while start and lines[start - 1].size < self.body_size:
            start -= 1
        cited = {number for line in lines[:start] for number in _SUPERSCRIPT.findall(line.text)}
        body, footnote = lines[:start], None
        for line in lines[start:]:
            if (number := _SUPERSCRIPT.match(line.text)) and number[0] in cited:
                footnote = self.footnotes.setdefault((line.page, number[0]), [])
            (body if footnote is None else footnote).append(line)
        return body

    def _find_table(self, lines: list[Line], start: int) -> tuple[list[list[list[Line]]], int]:
        """The rows, cells and lines of the table that starts at `lines[start]`, and the index after it."""
        rows: list[list[list[Line]]] = [[[lines[start]]]]
        for index in range(start + 1, len(lines)):
            line, previous, row = lines[index], lines[index - 1], rows[-1]
            rise = (line.baseline - previous.baseline) / line.size
            if line.page == previous.page and line.left > max(each.right for each in row[-1]) and -4 < rise < 12:
                row.append([line])
            elif (
                line.right > previous.left
                and (len(row) == 1 or line.left > row[-2][0].right)
                and self._is_next_line(previous, line)
            ):
                row[-1].append(line)
                if len(row) == 1 and (len(rows) == 1 or len(row[0]) > 8):
                    break
            elif len(row) > 1:
                rows.append([[line]])
            else:
                break
        rows = [row for row in rows if len(row) > 1]
        return (rows, start + sum(len(cell) for row in rows for cell in row)) if len(rows) > 1 else ([], start)

    def _add_table(self, rows: list[list[list[Line]]]) -> None:
        """Add `rows`. Each bold row is a header: of the next table, or the same one repeated on a new page."""
        headers = {index for index, row in enumerate(rows) if all(cell[0].has_style(Style.STRONG) for cell in row)}
        cells = [[[run for line in cell for run in self._get_runs(line)] for cell in row] for row in rows]
        for start, end in pairwise(sorted({0, *headers, len(rows)})):
            self.builder.add_table(cells[start:end], has_header=start in headers)

    def _is_next_line(self, line: Line, following: Line) -> bool:
        """Whether no more than the usual line spacing separates the two."""
        return 0 < (line.baseline - following.baseline) / line.size <= _PARAGRAPH_GAP * self.pitch

    def _add_prose(self, lines: list[Line]) -> None:
        group: list[Line] = []
        for line in lines:
            if group and self._starts_group(group[-1], line):
                self._add_group(group)
                group = []
            group.append(line)
        if group:
            self._add_group(group)

    def _starts_group(self, previous: Line, line: Line) -> bool:
        is_same_row = abs(line.baseline - previous.baseline) < 1 and line.page == previous.page
        if line.bullet or (
            abs(line.size - previous.size) > 0.08 * line.size
            and not self._is_code(line)
            and not self._is_code(previous)
        ):
            return True
        if line.page != previous.page or line.baseline > previous.baseline + 1:  # the next page or column
            return is_terminated(previous.text) or line.has_style(Style.STRONG) != previous.has_style(Style.STRONG)
        return not is_same_row and not self._is_next_line(previous, line)

    def _add_group(self, lines: list[Line]) -> None:
        """Add evenly spaced lines as one block, or as several where a line stops short or an item starts."""
        if all(map(self._is_code, lines)):
            self.builder.add_block(BlockKind.CODE, [Run(line.text + "\n", page=line.page) for line in lines])
            return
        start = 0
        for index, (previous, line) in enumerate(pairwise(lines), 1):
            right = max(each.right for each in lines[max(0, index - 4) : index + 3] if each.left < previous.right)
            is_short = right - previous.right > line.words[0].right - line.left + 2 * line.size
            is_item = MARKER.match(line.text) and (
                not previous.text[-1].isalnum()
                or line.left < previous.left - 1
                or (MARKER.match(lines[start].text) and line.left <= lines[start].left + 1)
                or previous.words[-1].text in ("and", "or")
            )
            if is_item or (is_short and not line.text[0].islower() and line.size not in self.heading_sizes):
                self._add_block(lines[start:index])
                start = index
        self._add_block(lines[start:])

    def _add_block(self, lines: Sequence[Line]) -> None:
        first, runs = lines[0], [run for line in lines for run in self._get_runs(line)]
        if first.size in self.heading_sizes and len(lines) < 5:
            self.builder.add_block(BlockKind.HEADING, runs, min(self.heading_sizes.index(first.size) + 1, 6))
            self.previous_left, self.in_list = self.margin, False
            return
        is_item = bool(first.bullet or MARKER.match(first.text))
        left = min(line.left for line in lines if line.page == first.page)
        if is_item:  # markers are aligned at their right end, and a drawn one is outside the line
            left = (first.left if first.bullet else first.words[1].left) - 2 * _POINTS_PER_COLUMN
        indent = min(max(0, round((left - self.margin) / _POINTS_PER_COLUMN)), 200)
        shift = (left - self.previous_left) / self.body_size
        quoted = (
            not is_item
            and not self.in_list
            and 1.3 < shift < 6
            and is_terminated(lines[-1].text)
            and (len(lines) > 1 or self.follows_colon)
        )
        self.in_list = is_item or (self.in_list and shift > 0.5)
        self.previous_left = self.previous_left if self.in_list or quoted else left
        self.follows_colon = lines[-1].text.endswith(":")
        kind = BlockKind.ITEM if first.bullet else BlockKind.PARAGRAPH
        self.builder.add_block(kind, runs, 0, indent, first.bullet, quoted)

    def _is_code(self, line: Line) -> bool:
        return not self.is_monospace and line.has_style(Style.CODE)

    def _get_runs(self, line: Line) -> Iterator[Run]:
        """The runs of `line`, with a reference for each superscript that has a footnote on its page."""
        for run in line.get_runs():
            styles = run.styles - {Style.CODE} if self.is_monospace else run.styles
            for part in filter(None, _SUPERSCRIPT.split(run.text)):
                if (line.page, part) in self.footnotes:
                    yield Run(_get_footnote_label(line.page, part), frozenset({Style.REFERENCE}), line.page)
                else:
                    yield Run(part, styles, line.page)


def _get_footnote_label(page: int, superscript: str) -> str:
    return f"{page}-{unicodedata.normalize('NFKC', superscript)}"
