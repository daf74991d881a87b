"""Extracts the lines of a PDF page with PDFium: their position, font size and styles."""

import ctypes
import re
from array import array
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby, pairwise, repeat
from typing import Any

lazy import pypdfium2.raw as pdfium

from logicqa.logic.document.formats.builder import Run
from logicqa.logic.document.source import MARKER, SUPERSCRIPT_DIGITS
from logicqa.logic.document.types import Style

type Box = tuple[float, float, float, float]  # left, bottom, right, top

_WORD = re.compile(r"[^\s\x00\x02\ufffe]*[\x02\ufffe]|[^\s\x00\x02\ufffe]+")  # \x02 is a hyphen at the end of a line
_FINAL_NUMBER = re.compile(r"(?<=\D)\d{1,3}(?=[.,;:]?\Z)|\A\d{1,3}(?=[A-Z])")
_BOLD_FONT = re.compile(r"bold|black|heavy|demi|cmbx|-medi", re.IGNORECASE)
_MONOSPACE_FONT = re.compile(r"mono|courier|consol|menlo|cmtt|sftt|typewriter|nimbusmon", re.IGNORECASE)
_SUPERSCRIPT_SCALE = 0.87
_COLUMN_GAP = 0.9  # in font sizes
_MAX_RULE_HEIGHT = 2.5  # in points


@dataclass(slots=True)
class _Word:
    text: str
    left: float
    right: float
    baseline: float
    size: float
    styles: frozenset[Style]


@dataclass(slots=True)
class Line:
    """The words on one baseline, up to a gap as wide as that between table columns. Lengths are in points."""

    page: int
    words: list[_Word]
    left: float
    right: float
    baseline: float
    size: float
    bullet: str = ""  # a marker that is drawn and not typed
    text: str = field(init=False)

    def __post_init__(self) -> None:
        self.text = " ".join(word.text for word in self.words)

    def has_style(self, style: Style) -> bool:
        return all(style in word.styles for word in self.words)

    def get_runs(self) -> list[Run]:
        """The runs of the line, with the white space that joins it to the next."""
        groups = groupby(self.words, key=lambda word: word.styles)
        runs = [Run(" ".join(word.text for word in words) + " ", styles, self.page) for styles, words in groups]
        if self.text.endswith("-") and self.text[-2:-1].isalpha():
            runs[-1] = Run(runs[-1].text[:-1] + "\n", runs[-1].styles, self.page)
        return runs


def extract_lines(page: Any, page_number: int) -> list[Line]:
    """The lines of `page` in the order in which they are drawn, which is the reading order of most files."""
    text_page = page.get_textpage()
    words = list(_WordExtractor(text_page.raw).iter_words())
    text_page.close()
    shapes: list[Box] = [each.get_bounds() for each in page.get_objects([pdfium.FPDF_PAGEOBJ_PATH], max_depth=1)]
    rules = [box for box in shapes if box[3] - box[1] < _MAX_RULE_HEIGHT]
    rules += _find_strikeout_annotations(page)
    dots = [box for box in shapes if 1.5 < box[2] - box[0] < 16 and abs(box[2] - box[0] - box[3] + box[1]) < 1]
    lines = [_create_line(page_number, part) for row in _group_by_baseline(words) for part in _split_at_gaps(row)]
    for line in lines:
        _mark_deleted_words(line, rules)
        line.bullet = _find_bullet(line, dots)
    return lines


class _WordExtractor:
    def __init__(self, text_page: Any) -> None:
        self.text_page = text_page
        self.box, self.matrix = pdfium.FS_RECTF(), pdfium.FS_MATRIX()
        self.font_name = ctypes.create_string_buffer(256)
        self.x, self.y = ctypes.c_double(), ctypes.c_double()
        self.font_styles: dict[bytes, frozenset[Style]] = {}

    def iter_words(self) -> Iterator[_Word]:
        get_code, text_page = pdfium.FPDFText_GetUnicode, self.text_page
        codes = array("I", map(get_code, repeat(text_page), range(pdfium.FPDFText_CountChars(text_page))))
        text = codes.tobytes().decode("utf-32-le", "replace")
        for match in _WORD.finditer(text):
            start, end = match.span()
            word, size = match[0].replace("\x02", "-").replace("\ufffe", "-"), self._get_size(start)
            if number := _FINAL_NUMBER.search(word):
                other = end - 1 if number.start() == 0 else start
                if self._get_size(start + number.start()) < _SUPERSCRIPT_SCALE * (size := self._get_size(other)):
                    word = word[: number.start()] + number[0].translate(SUPERSCRIPT_DIGITS) + word[number.end() :]
                    start = start if number.start() else start + number.end()
            pdfium.FPDFText_GetCharOrigin(text_page, start, self.x, self.y)
            pdfium.FPDFText_GetLooseCharBox(text_page, end - 1, self.box)
            yield _Word(word, self.x.value, self.box.right, self.y.value, size, self._get_styles((start + end) // 2))

    def _get_size(self, index: int) -> float:
        pdfium.FPDFText_GetMatrix(self.text_page, index, self.matrix)
        scale = abs(complex(self.matrix.c, self.matrix.d))
        return float(round(pdfium.FPDFText_GetFontSize(self.text_page, index) * scale, 1)) or 1.0

    def _get_styles(self, index: int) -> frozenset[Style]:
        pdfium.FPDFText_GetFontInfo(self.text_page, index, self.font_name, len(self.font_name), None)
        if (name := self.font_name.value) not in self.font_styles:
            patterns = {Style.STRONG: _BOLD_FONT, Style.CODE: _MONOSPACE_FONT}
            self.font_styles[name] = frozenset(
                style for style, each in patterns.items() if each.search(name.decode("latin-1"))
            )
        return self.font_styles[name]


def _group_by_baseline(words: list[_Word]) -> list[list[_Word]]:
    rows: list[list[_Word]] = []
    for word in words:
        previous = rows[-1][-1] if rows else None
        tolerance = 0.6 * max(word.size, previous.size) if previous else 0
        if previous is None or abs(word.baseline - previous.baseline) > tolerance or word.left < previous.left:
            rows.append([word])
        elif (
            word.text.isdecimal()
            and word.size < _SUPERSCRIPT_SCALE * previous.size
            and word.baseline > previous.baseline
        ):
            previous.text, previous.right = previous.text + word.text.translate(SUPERSCRIPT_DIGITS), word.right
        elif word.left - previous.right < 0.05 * word.size and previous.text[-1] in "⁰¹²³⁴⁵⁶⁷⁸⁹":
            previous.text, previous.right = previous.text + word.text, word.right
        else:
            rows[-1].append(word)
    return rows


def _split_at_gaps(words: list[_Word]) -> list[list[_Word]]:
    gaps = [second.left - first.right for first, second in pairwise(words)]
    word_gap = min(gaps) if len(gaps) > 3 else 0  # a justified line stretches all of its gaps
    parts = [words[:1]]
    for index, (gap, word) in enumerate(zip(gaps, words[1:], strict=True)):
        threshold = max(
            _COLUMN_GAP * word.size * (2 if Style.CODE in word.styles else 1), 3 * min(word_gap, 0.8 * word.size)
        )
        follows_marker = index == 0 and (MARKER.match(f"{words[0].text} X") or words[0].text.isdecimal())
        if gap > threshold and not follows_marker:
            parts.append([])
        parts[-1].append(word)
    return parts


def _create_line(page_number: int, words: list[_Word]) -> Line:
    sizes = Counter[float]()
    for word in words:
        sizes[word.size] += len(word.text)
    size = sizes.most_common(1)[0][0]
    baseline = next(word.baseline for word in words if word.size == size)
    if len(words) > 1 and words[0].text.isdecimal() and words[0].baseline > baseline + 0.15 * size:
        words[0].text = words[0].text.translate(SUPERSCRIPT_DIGITS)
    return Line(page_number, words, words[0].left, words[-1].right, baseline, size)


def _find_strikeout_annotations(page: Any) -> list[Box]:
    """The middle of each line of text that a strikeout annotation covers."""
    rules, quad = [], pdfium.FS_QUADPOINTSF()
    for index in range(pdfium.FPDFPage_GetAnnotCount(page)):
        annotation = pdfium.FPDFPage_GetAnnot(page, index)
        if pdfium.FPDFAnnot_GetSubtype(annotation) == pdfium.FPDF_ANNOT_STRIKEOUT:
            for quad_index in range(pdfium.FPDFAnnot_CountAttachmentPoints(annotation)):
                pdfium.FPDFAnnot_GetAttachmentPoints(annotation, quad_index, quad)
                middle = (quad.y1 + quad.y3) / 2
                rules.append((quad.x1, middle, quad.x2, middle))
        pdfium.FPDFPage_CloseAnnot(annotation)
    return rules


def _mark_deleted_words(line: Line, rules: list[Box]) -> None:
    for left, bottom, right, top in rules:
        if 0.12 < ((bottom + top) / 2 - line.baseline) / line.size < 0.55:
            for word in line.words:
                if left <= (word.left + word.right) / 2 <= right:
                    word.styles |= {Style.DELETED}


def _find_bullet(line: Line, dots: list[Box]) -> str:
    """The marker that is drawn before `line`: a bullet, or a check box, which is taken to be empty."""
    for left, bottom, right, top in dots:
        if 0 < line.left - right < 2.5 * line.size and -0.1 < ((bottom + top) / 2 - line.baseline) / line.size < 0.7:
            return "•" if right - left < 0.6 * line.size else "[ ]"
    return ""
