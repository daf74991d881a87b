"""The tagged words of a document, by offset."""

import re
from bisect import bisect_left
from collections.abc import Iterable
from dataclasses import replace
from itertools import chain

from logicqa.logic import english
from logicqa.logic.errors import InputError
from logicqa.logic.formula import Span
from logicqa.logic.question.phrases import Phrase, respell
from logicqa.logic.reading import Reading, Word

_WORD_START = re.compile(r"(?<![\w'’(-])[^\W\d_]{2}")


class WordIndex:
    """The words that the reader tagged. It rewrites some sentences, such as lead-ins, and drops words from them."""

    def __init__(self, reading: Reading) -> None:
        self._document = reading.document
        self._words = _sort_words(word for each in reading.sentences for word in each.words if word.end > word.start)

    def restore_dropped_words(self, parser: str | None) -> None:
        """Tags each sentence again that lacks one of its words."""
        content = self._document.content
        covered = {offset for word in self._words for offset in range(word.start, word.end)}
        incomplete = [
            sentence.span
            for sentence in self._document.sentences
            if any(match.start() not in covered for match in _WORD_START.finditer(content, *sentence.span))
        ]
        tagged = dict(zip(incomplete, _tag_spans(content, incomplete, parser), strict=True))
        replaced = {word.start for span, words in tagged.items() if words for word in self.get_words(span)}
        kept = (word for word in self._words if word.start not in replaced)
        self._words = _sort_words(chain(kept, *tagged.values()))

    def get_words(self, span: Span) -> Phrase:
        start, end = (bisect_left(self._words, offset, key=lambda word: word.start) for offset in span)
        return tuple(self._words[start:end])


def _sort_words(words: Iterable[Word]) -> list[Word]:
    """One word for each offset, in the order of the text. A licence's "You" loses its capital."""
    by_offset = {word.start: respell(word, word.lower) if word.text in ("You", "Your") else word for word in words}
    return sorted(by_offset.values(), key=lambda word: word.start)


def _tag_spans(content: str, spans: list[Span], parser: str | None) -> list[list[Word]]:
    """The words of each span, or none if it is not English."""
    texts = [re.sub(r"\s", " ", content[start:end]) for start, end in spans]
    try:
        tagged = english.tag_texts(texts, parser) if texts else []
    except InputError:
        return [[]] if len(spans) == 1 else [words for span in spans for words in _tag_spans(content, [span], parser)]
    return [
        [
            replace(word, start=word.start + start, end=word.end + start)
            for each in sentences
            for word in each.words
            if word.end > word.start
        ]
        for (start, _), sentences in zip(spans, tagged, strict=True)
    ]
