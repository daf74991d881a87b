"""Recovers the structure that a writer typed and no markup records: list markers, titles and broken sentences."""

import re
from collections.abc import Iterator
from dataclasses import replace

from logicqa.logic.document.labels import classify_title
from logicqa.logic.document.lexicon import get_pattern, get_words, has_finite_verb, is_plural_clause, split_words
from logicqa.logic.document.source import (
    IGNORED,
    LABEL_LEVEL,
    LINE,
    MARKER,
    SUPERSCRIPT_DIGITS,
    TITLE_LEVEL,
    Source,
    SourceBlock,
    get_content,
    is_terminated,
    trim_span,
)
from logicqa.logic.document.types import BlockKind, Style
from logicqa.logic.formula import Span

_FOOTNOTE = re.compile(r"(\*{1,3}|[†‡]|[¹²³⁴⁵⁶⁷⁸⁹⁰]+|\[\d{1,3}\]):?\s*(?=\S)")
_REFERENCE = re.compile(r"""(?<=[\w.,;:%)"”])(?:\*{1,3}(?![\w*])|[†‡]|[¹²³⁴⁵⁶⁷⁸⁹⁰]+)| ?\[\d{1,3}\]""")
_COLUMN_GAP = re.compile(r"[ \t]*\t[ \t]*| {3,}")
_DECORATION = re.compile(r"[\W_]*")
_MAX_TITLE_WORDS = 12
_MAX_LABEL_WORDS = 6
_QUOTATION_INDENT = 4
_LIST_CHARACTERS = 12_000  # the greatest distance between two items of a lettered list
_MIN_WRAP_WIDTH = 60
_WRAP_TOLERANCE = 6


def refine_blocks(source: Source) -> list[SourceBlock]:
    """The blocks of `source`, split, joined and classified by their typed layout. Footnote markers get masked."""
    blocks = [part for block in source.blocks for part in _split_block(source.content, block)]
    _mark_footnotes(source, blocks)
    blocks = _join_broken_sentences(source.content, blocks)
    emphasised = {trim_span(source.content, *span) for span, style in source.styles if style is Style.STRONG}
    for index, block in enumerate(blocks):
        if block.kind in (BlockKind.PARAGRAPH, BlockKind.ITEM):
            following = blocks[index + 1] if index + 1 < len(blocks) else None
            _classify_block(source.content, block, following, (block.start, block.end) in emphasised)
    return blocks


def _split_block(content: str, block: SourceBlock) -> Iterator[SourceBlock]:
    if block.kind in (BlockKind.TABLE, BlockKind.ROW):
        yield replace(block, cells=tuple(trim_span(content, *cell) for cell in block.cells))
        return
    start, end = trim_span(content, block.start, block.end)
    if _DECORATION.fullmatch(content, start, end):
        return
    if block.kind is BlockKind.CODE:
        yield block
        return
    spans = [trim_span(content, *line.span(1)) for line in LINE.finditer(content, start, end)]
    spans = [span for span in spans if span[0] < span[1]]
    lines = [get_content(content, span) for span in spans]
    if block.kind is BlockKind.PARAGRAPH and (table := _read_aligned_table(content, block, spans)):
        yield from table
        return
    is_prose, width = is_terminated(lines[-1]), max(_MIN_WRAP_WIDTH, *map(len, lines))
    current, first_index = _take_marker(content, replace(block, start=start, end=spans[0][1])), 0
    for index in range(1, len(lines)):
        previous, line = lines[index - 1], lines[index]
        indent = _get_indent(content, spans[index][0])
        is_item = _starts_item(current, previous, line) and not _opens_inline_list(lines[index : index + 4])
        is_wrapped = is_prose and len(previous) + len(line.partition(" ")[0]) + _WRAP_TOLERANCE > width
        is_outdented = (
            current.kind is BlockKind.ITEM
            and indent <= current.indent
            and (not is_wrapped or (is_terminated(previous) and index - first_index == 1))
        )
        if is_item or _starts_paragraph(
            previous, line, index - first_index == 1 and not is_wrapped, is_outdented, is_prose
        ):
            yield current
            current = SourceBlock(BlockKind.PARAGRAPH, *spans[index], indent=indent, quoted=block.quoted)
            current, first_index = _take_marker(content, current) if is_item else current, index
        elif (
            current.kind is BlockKind.PARAGRAPH
            and is_wrapped
            and indent < current.indent <= _get_indent(content, current.start)
        ):
            current.indent = indent  # only its first line is indented
        current.end = spans[index][1]
    yield current


def _read_aligned_table(content: str, block: SourceBlock, lines: list[Span]) -> list[SourceBlock]:
    """The blocks of a table whose columns are separated by tabs or runs of spaces, or none if `lines` are prose."""
    if len(lines) < 2 or not _COLUMN_GAP.search(content, *lines[0]) or MARKER.match(content, *lines[0]):
        return []
    rows = []
    for start, end in lines:
        bounds = [start, *(offset for gap in _COLUMN_GAP.finditer(content, start, end) for offset in gap.span()), end]
        rows.append(
            SourceBlock(
                BlockKind.ROW, start, end, quoted=block.quoted, cells=tuple(zip(bounds[::2], bounds[1::2], strict=True))
            )
        )
    if any(len(row.cells) != len(rows[0].cells) for row in rows) or content[rows[0].cells[0][1] - 1] == ":":
        return []
    titles = [get_content(content, cell) for cell in rows[0].cells]
    if "\t" in content[slice(*lines[0])] and not any(
        get_pattern("answer").fullmatch(title) or re.search(r"[\d.]", title) for title in titles
    ):
        return [replace(rows[0], kind=BlockKind.TABLE), *rows[1:]]
    start = rows[0].start
    return [
        SourceBlock(BlockKind.TABLE, start, start, quoted=block.quoted, cells=((start, start),) * len(titles)),
        *rows,
    ]


def _opens_inline_list(lines: list[str]) -> bool:
    """Whether the "(a)" that starts `lines` is followed by a "(b)" in the middle of a line."""
    second = {"(a)": " (b) ", "(1)": " (2) ", "(i)": " (ii) "}.get(lines[0][:3])
    return (
        second is not None
        and any(second in line for line in lines)
        and not any(line.startswith(second[1:]) for line in lines)
    )


def _get_indent(content: str, offset: int) -> int:
    line_start = max(content.rfind("\n", 0, offset), content.rfind("\r", max(0, offset - 200), offset)) + 1
    return len(content[line_start:offset].replace(IGNORED, "").expandtabs(4))


def _take_marker(content: str, block: SourceBlock) -> SourceBlock:
    """Move a typed marker from the text of `block` to its `marker`."""
    match = MARKER.match(content, block.start, block.end)
    if match is None or block.kind is BlockKind.FOOTNOTE or _is_initial(content, match):
        return block
    block.start, block.marker = match.end(), match["marker"]
    if block.kind is BlockKind.PARAGRAPH:
        block.kind = BlockKind.ITEM
    return block


def _is_initial(content: str, marker: re.Match[str]) -> bool:
    """Whether `marker` is an initial, as in "J. Smith signed", and not a letter of a list."""
    label = marker["marker"]
    if not (len(label) == 2 and label[0].isupper() and label[1] == "."):
        return False
    neighbours = "|".join(chr(ord(label[0]) + step) for step in (-1, 1) if chr(ord(label[0]) + step).isupper())
    pattern = re.compile(rf"^[ \t{IGNORED}]*(?:{neighbours}|II)\.", re.MULTILINE)
    return not pattern.search(content, max(0, marker.start() - _LIST_CHARACTERS), marker.end() + _LIST_CHARACTERS)


def _starts_item(current: SourceBlock, previous: str, line: str) -> bool:
    marker = MARKER.match(line)
    if marker is None:
        return line[0] in "*†‡" and is_terminated(previous)
    if not any(map(str.isalnum, marker["marker"])):
        return marker["marker"] not in "–—" or current.marker == marker["marker"] or previous.endswith(":")
    last_word = previous.rpartition(" ")[2].lower()
    if last_word in get_words("reference_nouns"):  # a wrapped "... under section" / "12. Nothing else ..."
        return False
    continues_list = current.kind is BlockKind.ITEM and current.marker[-1] == marker["marker"][-1]
    if continues_list and last_word not in get_words("prepositions"):
        return True
    return not previous[-1].isalnum() or last_word in get_words("before_items") or _is_title(previous)


def _starts_paragraph(previous: str, line: str, is_first_line: bool, is_outdented: bool, is_prose: bool) -> bool:
    """Whether the line break between `previous` and `line` ends a block. By default it only wraps a line."""
    if not line[0].isupper() or previous[-1] in ",;":
        return False
    if is_terminated(previous):
        return is_outdented or bool(get_pattern("label").match(line)) or (line[-1] == ":" and not has_finite_verb(line))
    if previous[-1] == ":":
        return is_first_line and not has_finite_verb(previous)
    if _continues_sentence(previous, line):
        return False
    first_word = line.partition(" ")[0]
    opens_sentence = first_word.istitle() and first_word.lower() in get_words("sentence_openers") and first_word != "I"
    is_field = bool(get_pattern("label").match(line))
    is_title = is_first_line and _is_title(previous) and not line.isupper()
    return opens_sentence or is_outdented or is_field or is_title or not (is_prose or line.isupper())


def _continues_sentence(previous: str, following: str) -> bool:
    """Whether `previous`, which has no terminator, cannot end where it does or `following` cannot start there."""
    last_word = previous.rpartition(" ")[2].lower()
    if previous[-1] in ",-" or (last_word in get_words("non_final") and not previous.endswith(" A")):
        return True
    if get_pattern("subordinator").match(previous) and "," not in previous and "," in following[:40] + ".":
        return not get_pattern("subordinator").match(following) and previous[-1].islower() and following[0].islower()
    return get_pattern("dependent_fragment").match(following) is not None and not _is_title(previous)


def _is_title(line: str) -> bool:
    """Whether `line` is short, has no final punctuation, and is in title case or has no verb."""
    words = line.split()
    if len(words) > _MAX_TITLE_WORDS or not (line[-1].isalnum() or line[-1] == ")") or line[0].islower():
        return False
    if words[-1].lower() in get_words("non_final") and words[-1] != "A":
        return False
    is_capitalised = not any(word[0].islower() and word not in get_words("function") for word in words)
    if not is_capitalised and len(words) > 1 and is_plural_clause(words[0].lower(), words[1]):
        return False
    return not has_finite_verb(line) and (is_capitalised or len(words) <= _MAX_LABEL_WORDS - 2)


def _mark_footnotes(source: Source, blocks: list[SourceBlock]) -> None:
    """Turn a block that starts with a marker such as "*" or "[1]" into a footnote, if earlier text has that marker."""
    if not _REFERENCE.search(source.content):
        return
    references: dict[str, list[Span]] = {}
    masked: list[Span] = []
    endnote_start = len(blocks)
    while endnote_start and blocks[endnote_start - 1].marker.removesuffix(".").isdecimal():
        endnote_start -= 1
    for index, block in enumerate(blocks):
        superscript = block.marker.removesuffix(".").translate(SUPERSCRIPT_DIGITS)
        if index >= endnote_start and superscript in references:  # a numbered list that ends the document
            block.marker = superscript
        match = _FOOTNOTE.match(source.content, block.start, block.end) if block.kind is BlockKind.PARAGRAPH else None
        neighbours = blocks[max(0, index - 1) : index + 2]
        if block.marker in references and sum(other.marker == block.marker for other in neighbours) == 1:
            block.kind = BlockKind.FOOTNOTE
        elif match and match[1] in references:
            block.kind, block.marker, block.start = BlockKind.FOOTNOTE, match[1], match.end()
        if block.kind is BlockKind.FOOTNOTE:
            masked += references.pop(block.marker, [])
        elif block.kind is not BlockKind.CODE:
            for reference in _REFERENCE.finditer(source.content, block.start, block.end):
                references.setdefault(reference[0].strip(), []).append(reference.span())
    source.styles += [(span, Style.REFERENCE) for span in masked]
    masked += [span for marker, spans in references.items() if marker[0] == "[" for span in spans]  # citations
    characters = list(source.content)
    for start, end in masked:
        characters[start:end] = IGNORED * (end - start)
    source.content = "".join(characters)


def _join_broken_sentences(content: str, blocks: list[SourceBlock]) -> list[SourceBlock]:
    """Join each paragraph to the block before it where a blank line or a page break falls inside a sentence."""
    joined: list[SourceBlock] = []
    for block in blocks:
        previous = joined[-1] if joined else None
        if previous and block.kind is BlockKind.PARAGRAPH and _is_broken(content, previous, block):
            previous.end = block.end
        else:
            joined.append(block)
    return joined


def _is_broken(content: str, block: SourceBlock, following: SourceBlock) -> bool:
    if block.kind not in (BlockKind.PARAGRAPH, BlockKind.ITEM) or block.quoted != following.quoted:
        return False
    end = get_content(content, (max(block.start, block.end - 200), block.end))
    start = get_content(content, (following.start, min(following.end, following.start + 200)))
    if (
        not end
        or not start
        or is_terminated(end)
        or end[-1] in ":;"
        or get_content(content, (block.end, following.start))
    ):
        return False
    if block.kind is BlockKind.ITEM and following.indent <= block.indent:  # it may complete the lead-in instead
        return end.rpartition(" ")[2].lower() in get_words("non_final")
    if end[-1] == ",":
        return start[0].islower() or get_pattern("subordinator").search(end) is not None
    return (start[0].islower() and not _is_title(end)) or _continues_sentence(end, start)


def _classify_block(content: str, block: SourceBlock, following: SourceBlock | None, is_strong: bool) -> None:
    """Promote a title, a label or a numbered title to a heading, and mark an indented display as a quotation."""
    if following is None or block.quoted:
        return
    if following.kind is BlockKind.PARAGRAPH and content[block.end - 1] == ":" and block.kind is BlockKind.PARAGRAPH:
        following.quoted |= following.indent >= block.indent + _QUOTATION_INDENT
    if block.end - block.start > 200:
        return
    text = get_content(content, (block.start, block.end))
    if not text:
        return
    if block.kind is BlockKind.ITEM:
        is_numbered = block.marker[0].isdigit() or block.marker[0].isupper()
        has_body = following.kind is BlockKind.PARAGRAPH or following.marker.startswith(block.marker.rstrip(".") + ".")
        has_body &= following.marker != block.marker and following.indent >= block.indent - _QUOTATION_INDENT
        if is_numbered and has_body and text[-1] != ":" and _is_numbered_title(text.removesuffix(".") or text):
            block.kind, block.level = BlockKind.HEADING, TITLE_LEVEL + 1 + block.marker.rstrip(".").count(".")
    elif text[-1] == ":":
        is_label = len(split_words(text)) <= _MAX_LABEL_WORDS and not has_finite_verb(text)
        is_condition = get_pattern("subordinator").match(text) and "," not in text
        opens_section = (is_label or is_condition) and classify_title(content, (block.start, block.end)) is not None
        if opens_section and following.kind is BlockKind.PARAGRAPH:
            block.kind, block.level = BlockKind.HEADING, LABEL_LEVEL
    elif ":" not in text[:-1] or is_strong:
        is_condition = get_pattern("subordinator").match(text) and "," not in text and text[-1].isalnum()
        if _is_title(text) or is_condition or (is_strong and not is_terminated(text.removesuffix("?"))):
            block.kind, block.level = BlockKind.HEADING, TITLE_LEVEL + (not text.isupper()) * 5


def _is_numbered_title(text: str) -> bool:
    words = text.split()
    return _is_title(text) and (len(words) == 1 or not words[-1][0].islower())
