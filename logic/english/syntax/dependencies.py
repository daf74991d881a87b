"""spaCy's dependency arcs, restricted to the words of one clause."""

from collections.abc import Sequence

from logicqa.logic.english.vocabulary import FINITE_TAGS
from logicqa.logic.reading import Word


class DependencyTree:
    """Answers attachment queries. A word that the connective stage inserted, or whose head is elsewhere, has no arc."""

    def __init__(self, words: Sequence[Word]) -> None:
        self._words = {word.index: word for word in words if word.end > word.start}

    def get_head(self, word: Word) -> Word | None:
        has_arc = word.end > word.start and word.head != word.index
        return self._words.get(word.head) if has_arc else None

    def attaches_inside(self, word: Word, phrase: Sequence[Word]) -> bool:
        """Whether the head of `word` is in `phrase`."""
        return (head := self.get_head(word)) is not None and head in phrase

    def attaches_before(self, word: Word, phrase: Sequence[Word]) -> bool:
        """Whether the head of `word` is in the clause and precedes `phrase`."""
        return (head := self.get_head(word)) is not None and head.index < phrase[0].index and head not in phrase

    def find_subject_start(self, words: Sequence[Word]) -> int | None:
        """The index in `words` at which the subtree of the last subject arc that leaves `words` starts."""
        subjects = [word for word in words if word.dep.startswith("nsubj") and not self.attaches_inside(word, words)]
        if not subjects:
            return None
        return next(index for index, word in enumerate(words) if self._dominates(subjects[-1], word))

    def find_root_start(self, words: Sequence[Word]) -> int | None:
        """The index in `words` of the finite verb or first auxiliary of the word that has no head in the clause."""
        for index, word in enumerate(words):
            verb = self.get_head(word) if word.dep in ("aux", "auxpass") else word
            if word.tag in FINITE_TAGS and verb is not None and self.get_head(verb) is None and verb.dep != "conj":
                return index
        return None

    def _dominates(self, ancestor: Word, word: Word | None) -> bool:
        while word is not None and word is not ancestor:
            word = self.get_head(word)
        return word is ancestor
