"""Finds the running headers, footers and page numbers of paginated text."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise

from logicqa.logic.document.source import LINE

_MARGIN_LINES = 2
_PAGE_NUMBER = re.compile(r"[-–—\[( ]*(?:page )?(?:0|[ivx]{1,5})(?: ?(?:of|/) ?0)?[-–—\]) ]*")
_PAGE_LINE = re.compile(r"^[ \t]*(?:Page \d+(?: of \d+)?|- \d+ -)[ \t]*(?=\r?$)", re.MULTILINE)
_NUMBER = re.compile(r"\d+")
_SENTENCE_END = re.compile(r"(?:[,;:]|(?<!reserved)(?<!inc)(?<!ltd)\.)\Z")
_HEADING = re.compile(r"(?:section|article|part|step|rule) \d+\Z")


def find_running_lines(pages: Sequence[Sequence[str]]) -> set[tuple[int, int]]:
    """The page and line indices of the margin lines that repeat, or that hold the page number."""
    margins = {
        (page_index, index): " ".join(lines[index].lower().split())
        for page_index, lines in enumerate(pages)
        for index in _find_margin_lines(lines)
    }
    keys = {position: _get_keys(position[0], text) for position, text in margins.items()}
    page_counts = Counter(key for _, key in {(page, key) for (page, _), each in keys.items() for key in each})
    min_count = max(2, len(pages) // 3)
    return {
        position
        for position, text in margins.items()
        if _PAGE_NUMBER.fullmatch(_NUMBER.sub("0", text))
        or (any(page_counts[key] >= min_count for key in keys[position]) and not _SENTENCE_END.search(text))
    }


def _find_margin_lines(lines: Sequence[str]) -> Iterator[int]:
    """The indices of the few lines at the top and the bottom of a page that a blank line separates from its body."""
    indices = [index for index, line in enumerate(lines) if line.strip()]
    for inward in (indices, indices[::-1]):
        gaps = (
            count for count, pair in enumerate(pairwise(inward[: _MARGIN_LINES + 1]), 1) if abs(pair[0] - pair[1]) > 1
        )
        yield from inward[: next(gaps, 0)]
        yield from (
            index for index in inward[:1] if _PAGE_NUMBER.fullmatch(_NUMBER.sub("0", lines[index].strip().lower()))
        )


def _get_keys(page_index: int, text: str) -> list[str | int]:
    """What a running line shares with those of other pages: its words, or its page number less `page_index`."""
    words = text.split()
    offsets = [int(word) - page_index for word in (words[0], words[-1]) if word.isdecimal() and len(word) < 5]
    return [
        text,
        _NUMBER.sub("0", text) if "page" in text or "/" in text else text,
        *offsets * (not _HEADING.match(text)),
    ]


def mask_running_lines(text: str) -> str:
    """`text` with spaces for its form feeds and for the running lines of the pages that they separate."""
    text = _PAGE_LINE.sub(lambda match: " " * len(match[0]), text)
    if "\f" not in text:
        return text
    pages = [[line[0] for line in LINE.finditer(page)] for page in text.split("\f")]
    for page_index, index in find_running_lines(pages):
        pages[page_index][index] = re.sub(r"[^\r\n]", " ", pages[page_index][index])
    return " ".join("".join(lines) for lines in pages)
