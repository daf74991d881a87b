"""`Document`: a text with its blocks, its sentences and the location of every character."""

import os
from bisect import bisect_right
from dataclasses import dataclass, field
from functools import cached_property

from logicqa.logic.document.assertion import build_sentences
from logicqa.logic.document.formats.markdown import read_markdown
from logicqa.logic.document.lines import refine_blocks
from logicqa.logic.document.source import LINE, Source, SourceBlock, check_length, get_content
from logicqa.logic.document.tree import build_tree
from logicqa.logic.document.types import Block, BlockKind, Quote, Sentence, Status, Style
from logicqa.logic.errors import InputError
from logicqa.logic.formula import Span


@dataclass(frozen=True, eq=False)
class Document:
    """Build one with `from_text` or `read_document`. Every span indexes `text`.

    `content` has the length of `text`, with its markup masked. `blocks` and `sentences` are in the order of `text`.
    """

    text: str = field(repr=False)
    content: str = field(repr=False)
    blocks: tuple[Block, ...] = field(repr=False)
    sentences: tuple[Sentence, ...] = field(repr=False)
    styles: tuple[tuple[Span, Style], ...] = field(default=(), repr=False)
    page_starts: tuple[int, ...] = field(default=(), repr=False)

    @classmethod
    def from_text(cls, text: str) -> Document:
        """Read plain text or Markdown. The `text` of the result is the argument itself."""
        check_length(len(text), "the text")
        return cls.from_source(read_markdown(text))

    @classmethod
    def from_literal_text(cls, text: str) -> Document:
        """Read text in which no character is markup. Each line is a paragraph."""
        lines = (line for line in LINE.finditer(text) if line[0].strip())
        blocks = [
            SourceBlock(BlockKind.PARAGRAPH, line.start(), line.start() + len(line[0].rstrip())) for line in lines
        ]
        return cls.from_source(Source(text, text, blocks))

    @classmethod
    def from_source(cls, source: Source) -> Document:
        source_blocks = refine_blocks(source)
        blocks = build_tree(source.content, source_blocks)
        sentences = build_sentences(source, blocks)
        return cls(
            source.text, source.content, blocks, sentences, tuple(sorted(source.styles)), tuple(source.page_starts)
        )

    def quote(self, span: Span) -> Quote:
        """The exact characters in `span`, with the line, page and section of the first."""
        start, end = span
        block = self.find_block(start)
        section = None if block is None else self._find_section(block)
        page = bisect_right(self.page_starts, start) or None
        return Quote(self.text[start:end], span, bisect_right(self._line_starts, start), page, section)

    def get_content(self, span: Span) -> str:
        """The words in `span`, without markup, on one line."""
        return get_content(self.content, span)

    def get_title(self, heading: Block) -> str:
        """The words of `heading`, after its number if it has one."""
        return f"{heading.marker} {self.get_content(heading.span).rstrip('.:')}".strip()

    def get_children(self, block: Block | None) -> list[Block]:
        """The children of `block`, or the top-level blocks for None."""
        return self._children.get(None if block is None else block.index, [])

    def get_headings(self, block: Block) -> list[Block]:
        """The headings above `block`, outermost first."""
        headings = []
        while block.parent is not None:
            block = self.blocks[block.parent]
            if block.kind is BlockKind.HEADING:
                headings.append(block)
        return headings[::-1]

    def get_sentences(self, block: Block) -> list[Sentence]:
        return self._sentences_by_block.get(block.index, [])

    def find_block(self, offset: int) -> Block | None:
        """The last block that starts at or before `offset`."""
        index = bisect_right(self.blocks, offset, key=lambda block: block.span[0])
        return self.blocks[index - 1] if index else None

    def find_sentence(self, offset: int) -> Sentence | None:
        """The last sentence that starts at or before `offset`."""
        index = bisect_right(self.sentences, offset, key=lambda sentence: sentence.span[0])
        return self.sentences[index - 1] if index else None

    def _find_section(self, block: Block) -> str | None:
        """The nearest heading at or above `block`, or the title that starts a numbered clause: "4. Fees. You ..."."""
        while block.kind is not BlockKind.HEADING:
            first = self.get_sentences(block)[:1]
            if block.marker[:1].isdigit() and first and first[0].status is Status.TITLE:
                return f"{block.marker} {self.get_content(first[0].span).rstrip('.:')}"
            if block.parent is None:
                return None
            block = self.blocks[block.parent]
        return self.get_title(block)

    @cached_property
    def _line_starts(self) -> list[int]:
        return [line.start() for line in LINE.finditer(self.text)]

    @cached_property
    def _children(self) -> dict[int | None, list[Block]]:
        children: dict[int | None, list[Block]] = {}
        for block in self.blocks:
            children.setdefault(block.parent, []).append(block)
        return children

    @cached_property
    def _sentences_by_block(self) -> dict[int, list[Sentence]]:
        sentences: dict[int, list[Sentence]] = {}
        for sentence in self.sentences:
            sentences.setdefault(sentence.block, []).append(sentence)
        return sentences


def to_document(value: str | Document, name: str = "text") -> Document:
    """`value` as a `Document`. `name` is the parameter that an error names."""
    if isinstance(value, Document):
        return value
    if isinstance(value, str):
        check_length(len(value), f"the {name}")
        return Document.from_text(value)
    hint = "; to read a file, pass read_document(path)" if isinstance(value, os.PathLike | bytes) else ""
    raise InputError(f"the {name} must be a str or a Document, not {type(value).__name__}{hint}")
