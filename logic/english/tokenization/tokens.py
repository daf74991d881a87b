"""Splits a sentence of a document into tokens, and repairs common typing faults."""

import re
import unicodedata
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import replace

from logicqa.logic.document import IGNORED, Document, Style
from logicqa.logic.document.lexicon import get_words
from logicqa.logic.english.morphology import is_in_dictionary
from logicqa.logic.english.vocabulary import (
    CONJUNCTIONS,
    CUES,
    GIVEN_NAMES,
    WORDS,
    Words,
    get_word_class,
    is_function_word,
)
from logicqa.logic.formula import Span
from logicqa.logic.reading import Word

BULLET = "•"

_PLAIN = str.maketrans("‘’`´“”„«»–−‑‐\u00a0\u202f\u200b，；：？！（）。", '\'\'\'\'"""""----   ,;:?!().')
_LIGATURES = str.maketrans({"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl"})
_SURROGATE = re.compile("[\ud800-\udfff]")
_LETTER = r"(?:[^\W_]|[\u0300-\u036f])"
_TOKEN = re.compile(
    rf"""(?=[\w.+-]{{1,64}}@)\w[\w.+-]*@[\w-]+(?:\.[a-z\d-]+)+ | (?:https?://|www\.)[^\s<>"]*[\w/]
      | (?:[A-Za-z]\.){{2,}}(?![a-z]) | \bU\.[SKN]\b                  # U.S., e.g.
      | (?<![\w)])-?\d{{1,3}}(?:,\ ?\d{{3}})+(?:\.\d+)?(?!\d)  # 20,000 and "20, 000"
      | (?:(?<![\w)])-)?\d+(?:[.:/]\d+)+ | (?<![\w)%])-\d+
      | (?i:non\ (?=[a-z])){_LETTER}+ | (?i:can(?=not\b)) | {_LETTER}+?(?=(?i:n'\ ?t)\b) | (?i:n'\ ?t)\b
      | (?<=\w)'\ ?(?i:s|ll|re|ve|m|d)\b
      | {_LETTER}+(?:(?:[-&_]|'(?!(?i:s|ll|re|ve|m|d|t)\b)){_LETTER}+)*[+\#]*
      | \.{{2,}} | --+ | \S""",
    re.VERBOSE,
)
# What is left out of a word: markup, and the line break after a soft hyphen or a hyphen.
_GAP = re.compile(rf"{IGNORED}+|(?<=[^\W\d_])-[ \t]*[\r\n]\s*(?=[^\W_])")
_WORD_BEFORE = re.compile(r"[^\W\d_]*\Z")
_WORD_AFTER = re.compile(r"[^\W\d_]*")
_INLINE_ITEM = re.compile(r"\d{1,2}|[a-h]|[ivx]{1,4}")
_ACRONYMS = ("US", "IT", "WHO")  # not the words that they spell
_RUN_TOGETHER = {
    phrase.replace(" ", ""): phrase.index(" ")
    for table in (CUES["strong"], WORDS["quantifiers"], WORDS["comparators"], WORDS["phrases"])
    for phrases in table.values()
    for phrase in map(str.strip, phrases.split(","))
    if phrase.count(" ") == 1
}


def tokenize(document: Document, span: Span) -> Words:
    """New tokens for `span`, which lies within one sentence of `document`."""
    text, offsets = _remove_gaps(document.content, span)
    words = _split_tokens(_SURROGATE.sub("\ufffd", text.translate(_PLAIN)))
    for word in words:
        word.start, word.end = offsets[word.start], offsets[word.end - 1] + 1
    _merge_code_spans(document, span, words)
    _replace_inline_markers(words)
    if all(word.text == word.text.upper() for word in words) and sum(len(word.text) > 1 for word in words) > 2:
        for word in words:  # the tagger reads capitals badly
            word.text = word.lower = word.lower.lower()
    return words


def create_tokens(text: str, offset: int) -> Words:
    """Tokens that the layout implies, such as the "is" of a table row. They have no characters of their own."""
    return [_create_token(part, offset, offset) for part in text.split()]


def imply_tokens(text: str, following: Words) -> Words:
    """Implied tokens that stand before `following`."""
    return create_tokens(text, following[0].start)


def copy_tokens(words: Words) -> Words:
    """Tagging changes tokens in place, so each segment needs its own."""
    return [replace(word) for word in words]


def decapitalize(words: Words) -> Words:
    """`words` with a small first letter, for use inside a sentence, unless they start with a name."""
    if not words or not words[0].text.istitle() or words[0].text == "I":
        return words
    first = words[0]
    is_function_word = first.lower in get_word_class("common")
    starts_name = len(words) > 1 and words[1].text.istitle()
    is_common = is_function_word or (
        is_in_dictionary(first.lower) and not starts_name and first.lower not in GIVEN_NAMES
    )
    return [replace(first, text=first.lower), *words[1:]] if is_common else words


def _create_token(text: str, start: int, end: int) -> Word:
    return Word(text, text.lower(), text.lower(), "", "", 0, 0, start, end)


def _remove_gaps(content: str, span: Span) -> tuple[str, Sequence[int]]:
    """The characters of `span` that belong to its words, and the offset of each."""
    start, end = span
    gaps = list(_GAP.finditer(content, start, end))
    if not gaps:
        return content[start:end], range(start, end)
    offsets: list[int] = []
    for gap in gaps:
        keeps_hyphen = gap[0][0] == "-" and _is_compound(content, gap)
        offsets += range(start, gap.start() + keeps_hyphen)
        start = gap.end()
    offsets += range(start, end)
    return "".join([content[offset] for offset in offsets]), offsets


def _is_compound(content: str, line_break: re.Match[str]) -> bool:
    """Whether the hyphen at the end of a line is a part of the word ("part-time") and not hyphenation ("can-not")."""
    before = _WORD_BEFORE.findall(content[max(0, line_break.start() - 30) : line_break.start()])[0].lower()
    after = _WORD_AFTER.findall(content[line_break.end() : line_break.end() + 30])[0]
    joined = before + after.lower()
    if is_in_dictionary(after) and (before == "non" or (before in get_words("prefixes") and before[-1] == after[0])):
        return True  # "non-refundable", "re-enter"
    if is_in_dictionary(joined) or is_function_word(joined) or joined in get_words("function") | get_words("non_final"):
        return False
    return (
        not after.islower() or before in get_words("prefixes") or (is_in_dictionary(before) and is_in_dictionary(after))
    )


def _split_tokens(text: str) -> Words:
    words: Words = []
    for match in _TOKEN.finditer(text):
        start, end = match.span()
        if match[0] == "." and words and words[-1].end == start and _is_abbreviation_dot(words[-1], text[end:]):
            words[-1].text, words[-1].end = words[-1].text + ".", end
            continue
        word = _repair_token(match[0], start, end)
        if word.lower in WORDS["contractions"]:
            if word.lower == "n't" and words and (stem := WORDS["contracted_stems"].get(words[-1].lower)):
                words[-1].text = words[-1].lower = stem
            word.text = word.lower = WORDS["contractions"][word.lower]
        if word.lower in _RUN_TOGETHER and not is_in_dictionary(word.lower):
            length = _RUN_TOGETHER[word.lower]
            words.append(_create_token(word.text[:length], start, start + length))
            word = _create_token(word.text[length:], start + length, end)
        if word.text in _ACRONYMS and not text[max(0, start - 6) : end + 6].isupper():
            word.lower = word.lemma = word.text
        if not (words and word.lower == words[-1].lower and word.lower in get_word_class("never_doubled")):
            words.append(word)
    return words


def _repair_token(text: str, start: int, end: int) -> Word:
    text = text.replace(" ", "-" if text[:4].lower() == "non " else "")
    if not text.isascii():
        text = unicodedata.normalize("NFC", text.translate(_LIGATURES))
    lower = text.lower()
    has_doubled_initial = len(text) > 3 and lower[0] == text[1] and lower[0] not in "aeioul"  # "Ttherefore"
    if has_doubled_initial and not is_in_dictionary(lower) and is_in_dictionary(lower[1:]):
        text = text[0] + text[2:]
    return _create_token(text, start, end)


def _is_abbreviation_dot(word: Word, remainder: str) -> bool:
    """A full stop that is not the last of its sentence belongs to the word before it, outside quotation marks."""
    return word.text.isalpha() and remainder[:1] not in "\"')]" and any(map(str.isalnum, remainder))


def _merge_code_spans(document: Document, span: Span, words: Words) -> None:
    """Make each piece of inline code one token, so that its words are not read as English."""
    first, last = (bisect_left(document.styles, offset, key=lambda style: style[0][0]) for offset in span)
    for (start, end), style in document.styles[first:last]:
        indices = [index for index, word in enumerate(words) if start <= word.start < end]
        if style is Style.CODE and len(indices) > 1:
            words[indices[0] : indices[-1] + 1] = [_create_token(document.get_content((start, end)), start, end)]


def _replace_inline_markers(words: Words) -> None:
    """Replace each "(a)" of a list within a sentence by a bullet."""
    indices = [
        index
        for index in range(1, len(words) - 2)
        if words[index + 1].text == ")" and words[index - 1].text == "(" and _INLINE_ITEM.fullmatch(words[index].text)
        if index == 1 or words[index - 2].lower in get_words("before_items") | {":", ";", ","}
        if words[index + 2].lower not in CONJUNCTIONS | {"is", "are", "alone"}  # "either (1) or (2) is true"
    ]
    for index in reversed(indices):
        is_list = indices[0] > 1 and len(indices) > 1
        words[index - 1 : index + 2] = create_tokens(BULLET, words[index + 2].start) if is_list else []
