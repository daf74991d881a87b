"""Sentence boundaries within one block."""

import re
from bisect import bisect_right
from collections.abc import Sequence

from logicqa.logic.document.lexicon import get_given_names, get_pattern, get_words, is_known_word, split_words
from logicqa.logic.document.source import IGNORED, trim_span
from logicqa.logic.formula import Span

_TERMINATOR = re.compile(rf"""[.!?。？！…]+[{IGNORED}.!?"'”’)\]*†‡⁰¹²³⁴⁵⁶⁷⁸⁹]*(?:\s["”](?=\s|\Z))?""")
_PREVIOUS_WORDS = re.compile(r"(?:(\S+)\s+)?[(\[\"“‘']*(\S*)\Z")
_NEXT_WORD = re.compile(rf"""([\s{IGNORED}]*)[{IGNORED}"“‘'(\[]*([^\W_]+(?:\.(?=\w))?|\S)""")
_INITIALISM = re.compile(r"(?:[A-Za-z]{1,2}\.)+[A-Za-z]")
_ADDRESS = re.compile(r"@|://|\bwww\.|^\.")
_ALPHANUMERIC = re.compile(r"[^\W_]")
_VOWEL = re.compile("[aeiouy]")
_CONTEXT_CHARACTERS = 60
_MAX_ABBREVIATION_LETTERS = 6


def split_sentences(content: str, span: Span, code_spans: Sequence[Span] = ()) -> list[Span]:
    """The spans of the sentences in `span`. No sentence ends inside one of the sorted `code_spans`."""
    start, end = span
    sentences = []
    for terminator in _TERMINATOR.finditer(content, start, end):
        index = bisect_right(code_spans, terminator.start(), key=lambda code: code[0])
        if index and terminator.start() < code_spans[index - 1][1]:
            continue
        if _ends_sentence(content, (start, end), terminator):
            sentences.append(trim_span(content, start, terminator.end()))
            start = terminator.end()
    sentences.append(trim_span(content, start, end))
    return [sentence for sentence in sentences if _ALPHANUMERIC.search(content, *sentence)]


def _ends_sentence(content: str, span: Span, terminator: re.Match[str]) -> bool:
    start, end = span
    following = _NEXT_WORD.match(content, terminator.end(), end)
    if following is None:
        return False
    has_space, next_word = bool(following[1].strip(IGNORED)), following[2]
    marks = terminator[0].replace(IGNORED, "")
    if next_word in ",;:" or (next_word[0].islower() and (not has_space or marks[-1] not in ".!?" or ".." in marks)):
        return False
    if marks != ".":
        return True
    if get_pattern("restrictive_fragment").match(content, following.start(2), end):
        return False
    before = content[max(start, terminator.start() - _CONTEXT_CHARACTERS) : terminator.start()].replace(IGNORED, "")
    previous_word, word = _PREVIOUS_WORDS.search(before).groups("")  # type: ignore[union-attr]  # always matches
    if not has_space and (_is_inside_token(word, next_word) or _ADDRESS.search(word or ".")):
        return False
    if not word[-1:].isalpha():
        return not (word.isdigit() and not previous_word)  # the number of a clause
    return not _is_abbreviation(content[start : terminator.start()], previous_word, word, next_word)


def _is_inside_token(word: str, next_word: str) -> bool:
    """Whether a full stop without a space after it belongs to a number, an initialism or a file name."""
    if next_word[0].isdigit():
        return word[-1:].isdigit() or len(word) < 2
    return len(word.rpartition(".")[2]) <= 2 and len(next_word.rstrip(".")) == 1 and next_word not in ("A", "I")


def _is_abbreviation(sentence: str, previous_word: str, word: str, next_word: str) -> bool:
    """Whether the full stop after `word`, the last word of `sentence` so far, leaves the sentence open."""
    lower, next_lower = word.lower(), next_word.lower()
    if lower in get_words("prefix_abbreviations"):
        return word[0].isupper() or next_lower not in get_words("sentence_openers") or "." in word or lower == "vs"
    if lower in get_words("number_abbreviations") and next_word[0].isdigit():
        return True
    if next_word[0].isupper() and next_lower in get_words("sentence_openers"):
        return word.istitle() and len(split_words(sentence)) < 4 and _has_open_condition(sentence)
    if lower in get_words("abbreviations") or _INITIALISM.fullmatch(word):
        is_final = lower in get_words("final_abbreviations") and next_word[0].isupper()
        return not is_final or _has_open_condition(sentence)
    if len(word) == 1 and word.isupper():  # "John F. Kennedy", but not "... plan B. Ann agrees"
        is_name = previous_word[:1].isupper() and not is_known_word(previous_word.lower())
        return not previous_word or is_name or next_word[0].islower() or _has_open_condition(sentence)
    if next_word[0].islower() and sentence.lstrip(f" \n{IGNORED}")[:1].isupper():
        can_end = is_known_word(lower) and next_lower not in get_words("non_final") | get_words("auxiliaries")
        return not (can_end or next_lower in get_words("sentence_openers")) or _has_open_condition(sentence)
    return _is_unknown_abbreviation(sentence, previous_word.lower(), word, next_word)


def _is_unknown_abbreviation(sentence: str, previous_word: str, word: str, next_word: str) -> bool:
    lower = word.lower()
    if not word.isalpha() or len(word) > _MAX_ABBREVIATION_LETTERS or word.isupper() or lower in get_given_names():
        return False
    if is_known_word(lower):  # "the Fed. Reserve"
        return word[0].isupper() and _has_open_condition(sentence)
    is_unit = previous_word[-1:].isdigit()  # "9 kg."
    if not (_VOWEL.search(lower) or is_unit) or next_word[0].isdigit() or _has_open_condition(sentence):
        return True
    modifies_noun = previous_word in get_words("determiners") and word[0].isupper()
    is_conditional = get_pattern("subordinator").search(sentence) is not None
    continues_name = is_known_word(next_word.lower()) and next_word.lower() not in get_given_names()
    return continues_name and next_word[-1] != "s" and (modifies_noun or is_conditional)


def _has_open_condition(sentence: str) -> bool:
    """Whether `sentence` stops inside a condition: before its main clause, or too early to hold a verb."""
    cues = list(get_pattern("subordinator").finditer(sentence))
    if not cues:
        return False
    remainder = sentence[cues[-1].end() :]
    words = split_words(remainder)
    if "," in remainder or "then" in words:
        return False
    is_fronted = not _ALPHANUMERIC.search(sentence, 0, cues[-1].start())
    return is_fronted or len([word for word in words if word not in get_words("determiners")]) < 2
