"""Finds the text between quotation marks, within a block and across blocks."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence

from logicqa.logic.document.source import IGNORED
from logicqa.logic.document.types import Block, BlockKind
from logicqa.logic.formula import Span

_MARK = re.compile(rf"""["“”„«»]|(?<![^\s{IGNORED}(])['‘](?=[A-Z])|(?<=[.,!?a-rt-z])['’](?!\w)""")
_CLOSING_MARKS = "\"”’'»"


def find_quotations(content: str, blocks: Sequence[Block]) -> list[list[Span]]:
    """The quotations of each block, in order. One that a later block closes covers the blocks between."""
    quotations = [list(_iter_quotations(content, block.span)) for block in blocks]
    open_index = None
    for block in blocks:
        end = block.span[1]
        if block.kind is BlockKind.HEADING:
            open_index = None
        elif open_index is not None and (closing_end := _find_unopened_end(content, block.span)):
            for inner in blocks[open_index + 1 : block.index + 1]:
                quotations[inner.index] = [(inner.span[0], min(closing_end, inner.span[1]))]
            open_index = None
        elif any(span[1] == end for span in quotations[block.index][-1:]) and content[end - 1] not in _CLOSING_MARKS:
            open_index = block.index
    return quotations


def is_quoted(sentence: Span, quotations: Sequence[Span]) -> bool:
    """Whether one of `quotations`, which are sorted and disjoint, covers `sentence` or started before it."""
    start, end = sentence
    index = bisect_right(quotations, start, key=lambda span: span[0])
    return any(low < start < high - 1 or high >= end - 1 for low, high in quotations[max(0, index - 1) : index])


def _iter_quotations(content: str, span: Span) -> Iterator[Span]:
    """The outermost quotations in `span`, with their marks. An unclosed double mark runs to the end of `span`."""
    opening: re.Match[str] | None = None
    for mark in _MARK.finditer(content, *span):
        is_single = mark[0] in "'‘’"
        if opening is None:
            follows_word = mark.start() > span[0] and content[mark.start() - 1].isalnum()  # an inch mark
            opens_sentence = content[mark.end() : mark.end() + 1].isupper()
            if mark[0] not in "”»’" and not follows_word and (opens_sentence or not is_single):
                opening = mark
        elif is_single == (opening[0] in "'‘"):
            yield opening.start(), mark.end()
            opening = None
    if opening is not None and opening[0] not in "'‘":
        yield opening.start(), span[1]


def _find_unopened_end(content: str, span: Span) -> int | None:
    """The offset after the first quotation mark in `span`, if that mark closes a quotation."""
    mark = _MARK.search(content, span[0] + 1, span[1])
    if mark is None or mark[0] not in '"”»' or _MARK.match(content, span[0]):
        return None
    return mark.end() if content[mark.start() - 1] in ".,!?" else None
