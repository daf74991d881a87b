"""The clauses that each connective joins, as the dependency parse shows them.

The reader cuts a sentence only where it is sure of the logic. A question, a relative clause or an unread sentence
stays one proposition, though it holds several discourse units. These links find them. They prove nothing.
"""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache

from logicqa.grammars import load_lexicon
from logicqa.logic.english.semantics.wording import render_words
from logicqa.logic.english.vocabulary import Phrases, get_span
from logicqa.logic.formula import Span
from logicqa.logic.graph.tree import Tree
from logicqa.logic.reading import Reading, Word

_BREAKS = frozenset({";", ":", "--", "—", "–"})


@dataclass(frozen=True, slots=True)
class Unit:
    """A clause around its verb. `text` repeats a subject that the clause shares with an earlier one."""

    anchor: int  # where the verb starts
    span: Span
    text: str


@dataclass(frozen=True, slots=True)
class Connection:
    """`target` is the `relation` of `source`."""

    source: Unit
    target: Unit
    relation: str
    cue: Span


@dataclass(frozen=True, slots=True)
class _Cue:
    start: int
    end: int
    relation: str
    own: Word  # the head of the clause that the connective introduces
    other: Word | None  # of the clause that it is tied to; None for whatever comes before


def iter_connections(reading: Reading) -> Iterator[Connection]:
    before: _Sentence | None = None
    for words in (sentence.words for sentence in reading.sentences):
        sentence = _Sentence(words)
        for cue in sentence.cues:
            target = sentence.get_unit(cue.own.index)
            source = sentence.get_unit(cue.other.index) if cue.other else sentence.find_previous_unit(cue.own.index)
            if source is None and before and not cue.other:
                source = before.main_unit()
            if source and target and source.span != target.span:
                said = (target, source, "CONDITION") if cue.relation == "CONVERSE" else (source, target, cue.relation)
                yield Connection(*said, get_span(words[cue.start : cue.end]))
        before = sentence


@cache
def _load_phrases(kind: str) -> Phrases:
    return Phrases({relation: ",".join(phrases) for relation, phrases in load_lexicon("relations")[kind].items()})


@cache
def _load_first_words() -> frozenset[str]:
    tables = (load_lexicon("relations")[kind] for kind in ("subordinators", "coordinators", "adverbs"))
    return frozenset(phrase.split()[0] for table in tables for phrases in table.values() for phrase in phrases)


class _Sentence:
    def __init__(self, words: Sequence[Word]) -> None:
        self._words, self._tree = words, Tree(words)
        self._cuts = {0, len(words), *(word.index for word in words if word.text in _BREAKS)}
        self._connectives: set[int] = set()
        by_clause: dict[int, _Cue] = {}
        for cue in self._find_cues():
            earlier = by_clause.setdefault(cue.own.index, cue)
            if earlier.relation == "LIST" and cue.relation != "LIST" and cue.other is None:  # "and therefore"
                by_clause[cue.own.index] = _Cue(cue.start, cue.end, cue.relation, cue.own, earlier.other)
            elif earlier is not cue and cue.other:  # "but if"
                by_clause[-cue.start] = cue
        self.cues = [cue for cue in by_clause.values() if cue.relation]
        self._starts = sorted(self._cuts)

    def main_unit(self) -> Unit | None:
        return self.get_unit(next(word.index for word in self._words if word.head == word.index))

    def get_unit(self, index: int) -> Unit | None:
        position = bisect_right(self._starts, index)
        extent = self._tree.collect_subtrees([self._words[index]])
        start, end = max(self._starts[position - 1], min(extent)), min(self._starts[position], max(extent) + 1)
        words = self._words[start:end]
        kept = [word.index for word in words if word.text[0].isalnum() and not self._is_connective(word)]
        if not kept:
            return None
        own, verb = list(self._words[kept[0] : kept[-1] + 1]), self._words[index]
        subject = sorted(self._tree.collect_subtrees(self._tree.get_shared_subjects(verb)))
        borrowed = [self._words[each] for each in subject] if subject and subject[-1] < kept[0] else []
        return Unit(verb.start, get_span(own), render_words([*borrowed, *own] if verb.dep == "conj" else own))

    def find_previous_unit(self, index: int) -> Unit | None:
        """The nearest earlier clause of this sentence that the one at `index` does not itself contain."""
        start = self._starts[bisect_right(self._starts, index) - 1]
        dependent = self._tree.collect_subtrees(
            c for c in self._tree.children[index] if c.dep == "advcl" and self._is_marked(c)
        )
        verbs = (word for word in reversed(self._words[:start]) if self._tree.get_subjects(word) or word.dep == "ROOT")
        return next((self.get_unit(verb.index) for verb in verbs if verb.index not in dependent), None)

    def _is_connective(self, word: Word) -> bool:
        return word.index in self._connectives or word.dep in ("mark", "cc", "preconj", "intj")

    def _is_marked(self, verb: Word) -> bool:
        return any(child.dep == "mark" or child.tag == "WRB" for child in self._tree.children[verb.index])

    def _find_cues(self) -> Iterator[_Cue]:
        finders = {
            "subordinators": self._match_subordinator,
            "coordinators": self._match_coordinator,
            "adverbs": self._match_adverb,
        }
        resume = 0
        for index in (word.index for word in self._words if word.lower in _load_first_words()):
            for kind, finder in finders.items() if index >= resume else ():
                if (match := _load_phrases(kind).match(self._words, index)) and (cue := finder(index, *match)):
                    resume = cue.end
                    self._connectives.update(range(cue.start, cue.end))
                    yield cue
                    break

    def _match_subordinator(self, start: int, end: int, relation: str) -> _Cue | None:
        last = self._words[end - 1]
        verb = self._words[last.head]
        if last.dep not in ("mark", "advmod") or verb.index < end or (last.lower == "if" and verb.dep == "ccomp"):
            return None
        self._cuts |= {start, max(self._tree.collect_subtrees([verb])) + 1}
        return _Cue(start, end, relation, verb, self._find_clause_head(verb) if verb.head != verb.index else None)

    def _match_coordinator(self, start: int, end: int, relation: str) -> _Cue | None:
        word = self._words[start]
        second = self._tree.find_next_conjunct(word) if word.dep == "cc" and word.head < start else None
        if second and self._tree.heads_clause(second):
            self._cuts.add(start)
            return _Cue(start, end, relation, second, self._find_clause_head(second))
        head = self._words[word.head]
        if head.index > start and self._tree.heads_clause(head) and word.dep in ("cc", "advmod", "mark", "intj"):
            self._cuts.add(start)
            return _Cue(start, end, relation, head, None)
        return None

    def _match_adverb(self, start: int, end: int, relation: str) -> _Cue | None:
        first = self._words[start]
        verb = self._find_clause_head(first)
        if verb.index == first.index or verb.dep in ("relcl", "acl"):
            return None
        if start and self._words[start - 1].text == "," and verb.index > start and not self._has_own_start(verb, start):
            self._cuts.add(start)
        return _Cue(start, end, relation, verb, None)

    def _has_own_start(self, verb: Word, start: int) -> bool:
        """Whether the clause has begun before the word at `start`, as in "the plan, however, failed"."""
        return any(
            child.index < start and child.dep not in ("ccomp", "punct") for child in self._tree.children[verb.index]
        )

    def _find_clause_head(self, word: Word) -> Word:
        word = self._words[word.head]
        while not self._tree.heads_clause(word):
            word = self._words[word.head]
        return word
