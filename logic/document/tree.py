"""Nests a flat list of blocks under their headings, lead-ins and tables, and finds the connective of each list."""

import re
from collections.abc import Sequence
from dataclasses import replace

from logicqa.logic.document.lexicon import get_pattern
from logicqa.logic.document.sentences import split_sentences
from logicqa.logic.document.source import LABEL_LEVEL, TITLE_LEVEL, SourceBlock, get_content, is_terminated
from logicqa.logic.document.types import Block, BlockKind, Connective

_FIRST_LABELS = ("a", "A", "i", "I", "1")
_ROMAN = re.compile("[ivx]+|[IVX]+")
_INDENT_TOLERANCE = 1  # right-aligned numbers, such as " 9." above "10."


def build_tree(content: str, source_blocks: Sequence[SourceBlock]) -> tuple[Block, ...]:
    builder = _TreeBuilder(content, source_blocks)
    blocks = [
        Block(
            index,
            each.kind,
            (each.start, each.end),
            builder.add(index),
            each.level,
            each.marker,
            None,
            each.quoted,
            each.cells,
        )
        for index, each in enumerate(source_blocks)
    ]
    items: dict[int, list[Block]] = {}
    for block in blocks:
        if block.kind is BlockKind.ITEM and block.parent is not None:
            items.setdefault(block.parent, []).append(block)
    for index, children in items.items():
        blocks[index] = replace(blocks[index], connective=_find_connective(content, blocks[index], children))
    return tuple(blocks)


class _TreeBuilder:
    def __init__(self, content: str, blocks: Sequence[SourceBlock]) -> None:
        self.content, self.blocks = content, blocks
        self.headings: list[int] = []
        self.items: list[tuple[int, str]] = []  # the open item of each nesting depth, with the style of its marker
        self.lead_in: int | None = None
        self.table: int | None = None

    def add(self, index: int) -> int | None:
        """Add the block at `index`, and return the index of its parent."""
        block = self.blocks[index]
        if block.kind is BlockKind.ROW:
            return self.table
        if block.kind is BlockKind.FOOTNOTE:
            return None
        if block.kind is BlockKind.ITEM:
            return self._add_item(index)
        if block.kind is BlockKind.HEADING:
            while self.headings and self.blocks[self.headings[-1]].level >= block.level:
                self.headings.pop()
            parent, self.items, self.lead_in = self._get_heading(), [], None
            self.headings.append(index)
            return parent
        parent = self._find_paragraph_parent(index)
        if block.kind is BlockKind.TABLE:
            self.table = index
        if not self.items:
            precedes_item = any(each.kind is BlockKind.ITEM for each in self.blocks[index + 1 : index + 2])
            is_lead_in = block.kind is BlockKind.PARAGRAPH and precedes_item and self._introduces_list(block)
            self.lead_in = index if is_lead_in else None
        elif self._get_text(block).endswith(":"):
            self.items.append((index, "lead-in"))
        return parent

    def _get_heading(self) -> int | None:
        return self.headings[-1] if self.headings else None

    def _get_text(self, block: SourceBlock) -> str:
        return get_content(self.content, (block.start, block.end))

    def _introduces_list(self, block: SourceBlock) -> bool:
        sentences = split_sentences(self.content, (block.start, block.end))
        text = get_content(self.content, sentences[-1]) if sentences else "."
        return not is_terminated(text) or text.endswith(("?", "..")) or bool(get_pattern("list_pointer").search(text))

    def _find_paragraph_parent(self, index: int) -> int | None:
        block = self.blocks[index]
        had_items = bool(self.items)
        while self.items and self.blocks[self.items[-1][0]].indent >= block.indent:
            self.items.pop()
        if self.items:
            return self.items[-1][0]
        if had_items and self.lead_in is not None and self.content[block.start].islower():
            return self.lead_in  # the end of the sentence that the list interrupts
        previous = self.blocks[index - 1]
        if index and previous.kind in (BlockKind.PARAGRAPH, BlockKind.ITEM) and self.content[previous.end - 1] == ":":
            return index - 1
        if had_items and self.headings and self.blocks[self.headings[-1]].level == LABEL_LEVEL:
            self.headings.pop()
        return self._get_heading()

    def _add_item(self, index: int) -> int | None:
        block = self.blocks[index]
        style = self._get_marker_style(block.marker)
        for position, heading in enumerate(self.headings):  # "2. Fees. You must ..." ends the section "1. Terms."
            if not self.items and self._is_next_number(self.blocks[heading], block):
                self.lead_in = None
                del self.headings[position:]
        depth = self._find_sibling_depth(block, style)
        if depth is not None:
            del self.items[depth:]
        while self.items and self.blocks[self.items[-1][0]].indent > block.indent + _INDENT_TOLERANCE:
            if self._is_subclause(block, self.blocks[self.items[-1][0]]):
                break
            self.items.pop()
        parent = self.items[-1][0] if self.items else self._get_heading() if self.lead_in is None else self.lead_in
        self.items.append((index, style))
        return parent

    def _is_next_number(self, heading: SourceBlock, item: SourceBlock) -> bool:
        numbers = heading.marker.removesuffix("."), item.marker.removesuffix(".")
        return (
            heading.level > TITLE_LEVEL and all(map(str.isdecimal, numbers)) and int(numbers[0]) + 1 == int(numbers[1])
        )

    def _is_subclause(self, block: SourceBlock, parent: SourceBlock) -> bool:
        return block.marker[0].isdigit() and block.marker.startswith(parent.marker.rstrip(".") + ".")

    def _find_sibling_depth(self, block: SourceBlock, style: str) -> int | None:
        for depth, (index, open_style) in reversed(list(enumerate(self.items))):
            if open_style == style and abs(self.blocks[index].indent - block.indent) <= _INDENT_TOLERANCE:
                return depth
        if block.marker.strip("().") in _FIRST_LABELS or style == "bullet":
            return None
        return next((depth for depth, (_, open_style) in enumerate(self.items) if open_style == style), None)

    def _get_marker_style(self, marker: str) -> str:
        """A key that the markers of one list share: "(a)" for "(c)", "1.1" for "4.2"."""
        label = marker.strip("().")
        if not label[:1].isalnum():
            return marker if marker.startswith("**") else "bullet"
        if label[0].isdigit():
            return re.sub(r"\d+", "1", marker.rstrip(".") if "." in label else marker)
        previous_letter = marker.replace(label, chr(ord(label[0]) - 1))
        is_letter = len(label) == 1 and any(self.blocks[index].marker == previous_letter for index, _ in self.items)
        first = "i" if _ROMAN.fullmatch(label) and not is_letter else "a"
        return marker.replace(label, first.upper() if label.isupper() else first)


def _find_connective(content: str, lead_in: Block, items: Sequence[Block]) -> Connective:
    """The connective that the lead-in names, else the one that the items end or start with."""
    sentences = split_sentences(content, lead_in.span)
    text = get_content(content, sentences[-1]) if sentences else ""
    for connective in (Connective.NONE, Connective.COUNT, Connective.ANY, Connective.ALL):
        if get_pattern(f"{connective}_lead_in").search(text):
            return connective
    texts = [get_content(content, item.span) for item in items]
    matches = [get_pattern("final_conjunction").search(text[-12:]) for text in texts[:-1]]
    matches += [get_pattern("initial_conjunction").match(text) for text in texts[1:]]
    conjunctions = {match[1].lower() for match in matches if match}
    if conjunctions == {"and"}:
        return Connective.ALL
    if conjunctions and conjunctions <= {"or", "and/or"}:
        return Connective.ANY
    return Connective.NONE if conjunctions == {"nor"} else Connective.UNCLEAR
