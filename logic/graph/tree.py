"""A sentence's dependency parse, read from the heads down."""

from collections.abc import Iterable, Sequence

from logicqa.logic.reading import Word

SUBJECTS = frozenset({"nsubj", "nsubjpass", "csubj", "expl"})
AUXILIARIES = frozenset({"aux", "auxpass"})
_CLAUSES = frozenset({"ROOT", "ccomp", "advcl", "relcl", "acl", "xcomp", "pcomp", "csubj", "parataxis"})


class Tree:
    def __init__(self, words: Sequence[Word]) -> None:
        self.words = words
        self.children: list[list[Word]] = [[] for _ in words]
        for word in words:
            if word.head != word.index:
                self.children[word.head].append(word)

    def heads_clause(self, word: Word) -> bool:
        verbal = word.tag.startswith(("VB", "MD")) and word.dep not in ("amod", "acomp", *AUXILIARIES)
        return verbal or word.dep in _CLAUSES or word.head == word.index

    def get_subjects(self, verb: Word) -> list[Word]:
        return [child for child in self.children[verb.index] if child.dep in SUBJECTS]

    def get_shared_subjects(self, verb: Word) -> list[Word]:
        """The subject that a verb without one takes from an earlier verb, as "left" does in "Ann paid and left"."""
        while verb.dep in ("conj", "xcomp") and not self.get_subjects(verb):
            verb = self.words[verb.head]
        return self.get_subjects(verb)

    def find_next_conjunct(self, coordinator: Word) -> Word | None:
        later = (word for word in self.children[coordinator.head] if word.index > coordinator.index)
        return next((word for word in later if word.dep == "conj"), None)

    def collect_subtrees(self, roots: Iterable[Word]) -> set[int]:
        stack, indices = list(roots), set()
        while stack:
            indices.add((word := stack.pop()).index)
            stack += self.children[word.index]
        return indices
