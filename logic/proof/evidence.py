"""Ranks the passages of a document for a query with BM25 (Robertson and Zaragoza 2009)."""

import re
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache
from math import log

from logicqa.grammars import load_lexicon
from logicqa.logic.document import Block, BlockKind, Document, Quote
from logicqa.logic.formula import Span
from logicqa.logic.proof.lexicon import get_stem

MAX_PASSAGE_CHARACTERS = 1_500
PASSAGE_COUNT = 5
_K1, _B = 1.2, 0.5
_WORD = re.compile(r"[^\W_]+")


@cache
def _load_synonyms() -> dict[str, str]:
    groups = (line.split() for line in load_lexicon("question")["synonyms"]["groups"].splitlines())
    return {get_stem(word): get_stem(words[0]) for words in groups for word in words}


@lru_cache(maxsize=1 << 16)
def get_term(word: str) -> str:
    """The stem that `word` shares with its derived forms and its listed synonyms."""
    stem = get_stem(word)
    return _load_synonyms().get(stem, stem)


@cache
def _load_stop_words() -> frozenset[str]:
    classes = load_lexicon("question")["classes"]
    return frozenset(" ".join(classes[name] for name in ("stop_words", "determiners", "prepositions")).split())


def extract_terms(text: str) -> list[str]:
    stop_words = _load_stop_words()
    return [get_term(word) for word in _WORD.findall(text.lower()) if word not in stop_words]


class PassageIndex:
    """A passage is a paragraph, a table row or a lead-in with its list, split if it exceeds the length limit."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self._spans = list(_iter_passage_spans(document))
        self._postings: dict[str, list[tuple[int, int]]] = defaultdict(list)  # term -> passage index, count
        self._lengths: list[int] = []
        for index, span in enumerate(self._spans):
            terms = extract_terms(" ".join(map(document.get_content, [*_get_title_spans(document, span), span])))
            self._lengths.append(len(terms))
            for term, count in Counter(terms).items():
                self._postings[term].append((index, count))
        self._average_length = max(sum(self._lengths), 1) / max(len(self._lengths), 1)

    def get_weight(self, term: str) -> float:
        """The inverse document frequency of `term`."""
        passage_count = len(self._postings.get(term, ()))
        return log(1 + (len(self._spans) - passage_count + 0.5) / (passage_count + 0.5))

    def search(self, query: str, cited: Iterable[Span] = ()) -> tuple[Quote, ...]:
        """The passages that hold the `cited` spans, then those that match `query`, best first."""
        scores: dict[int, float] = defaultdict(float)
        for term in dict.fromkeys(extract_terms(query)):
            weight = self.get_weight(term)
            for index, count in self._postings.get(term, ()):
                saturation = _K1 * (1 - _B + _B * self._lengths[index] / self._average_length)
                scores[index] += weight * count / (count + saturation)
        first = [max(bisect_right(self._spans, start, key=lambda span: span[0]) - 1, 0) for start, _ in cited]
        ranked = list(dict.fromkeys([*first, *sorted(scores, key=lambda index: (-scores[index], index))]))
        return tuple(self._document.quote(self._spans[index]) for index in ranked[:PASSAGE_COUNT] if self._spans)


def _get_title_spans(document: Document, span: Span) -> list[Span]:
    """The heading above the passage at `span`, and the headers of its table if it is a row."""
    if (block := document.find_block(span[0])) is None:
        return []
    headers = document.blocks[block.parent].cells if block.kind is BlockKind.ROW and block.parent is not None else ()
    return [*(heading.span for heading in document.get_headings(block)[-1:]), *headers]


def _iter_passage_spans(document: Document) -> Iterator[Span]:
    group: list[Block] = []
    members: set[int | None] = set()
    for block in document.blocks:
        if group and (block.parent not in members or block.kind is BlockKind.ROW):
            yield from _pack_blocks(document, group)
            group, members = [], set()
        if block.kind not in (BlockKind.HEADING, BlockKind.TABLE):
            group.append(block)
            members.add(block.index)
    yield from _pack_blocks(document, group)


def _pack_blocks(document: Document, blocks: Sequence[Block]) -> Iterator[Span]:
    """Joins consecutive blocks up to the length limit. A longer block is split between its sentences."""
    current: Span | None = None
    for block in blocks:
        is_long = block.span[1] - block.span[0] > MAX_PASSAGE_CHARACTERS
        spans = [sentence.span for sentence in document.get_sentences(block)] if is_long else [block.span]
        for span_start, span_end in spans:
            for start in range(span_start, span_end, MAX_PASSAGE_CHARACTERS):
                end = min(start + MAX_PASSAGE_CHARACTERS, span_end)
                if current and end - current[0] > MAX_PASSAGE_CHARACTERS:
                    yield current
                    current = None
                current = (current[0] if current else start, end)
    if current:
        yield current
