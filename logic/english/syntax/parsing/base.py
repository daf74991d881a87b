"""The state that the phrase parsers share, and the productions through which they call each other."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import NamedTuple

from logicqa.logic.english.syntax.clauses import (
    Clause,
    NounPhrase,
    Phrase,
    PrepositionalPhrase,
    Subordinate,
    Tokens,
)
from logicqa.logic.english.syntax.coordination import (
    PARTNERS,
    Separator,
)
from logicqa.logic.english.syntax.dependencies import DependencyTree
from logicqa.logic.english.syntax.verb_groups import VerbGroup
from logicqa.logic.english.vocabulary import (
    CUES,
    WORDS,
    Phrases,
    get_word_class,
)
from logicqa.logic.reading import Word

EXAMPLES = Phrases(WORDS["phrases"]["examples"])
SUBORDINATORS = Phrases({"": ",".join([*CUES["strong"].values(), WORDS["phrases"]["subordinators"]])})
WH_WORDS = get_word_class("embedders")


class Position(NamedTuple):
    """Where a phrase stands, as far as that limits what it may take."""

    group: Tokens = ()  # the verb group that governs it
    is_greedy: bool = False  # nothing outside it can take the following words, as in a subject
    is_nested: bool = False  # it is inside another phrase of its own kind
    preposition: str = ""
    reserved: str = ""  # the conjunction that an enclosing "either" or "both" waits for


class PhraseParser(ABC):
    def __init__(self, words: Sequence[Word]) -> None:
        self._tree = DependencyTree(words)

    @abstractmethod
    def parse_clause(self, words: Sequence[Word]) -> Clause: ...

    @abstractmethod
    def parse_argument(self, words: Sequence[Word]) -> Phrase: ...

    @abstractmethod
    def parse_predicate(self, words: Sequence[Word]) -> Phrase: ...

    @abstractmethod
    def parse_verb_phrases(self, words: Tokens, where: Position, lead: Tokens = ()) -> Phrase: ...

    @abstractmethod
    def parse_complements(self, words: Tokens, group: VerbGroup, where: Position) -> tuple[Phrase, ...]: ...

    @abstractmethod
    def parse_subordinate(
        self, words: Tokens, group: VerbGroup, before: list[Phrase], where: Position
    ) -> Phrase | None: ...

    @abstractmethod
    def parse_interrogative(self, words: Tokens) -> Phrase: ...

    @abstractmethod
    def parse_embedded(self, words: Tokens) -> Phrase: ...

    @abstractmethod
    def parse_infinitive(self, words: Tokens, where: Position) -> Subordinate | None: ...

    @abstractmethod
    def parse_reduced(self, words: Tokens, where: Position) -> Phrase: ...

    @abstractmethod
    def parse_prepositional_phrases(self, words: Tokens, where: Position) -> Phrase: ...

    @abstractmethod
    def parse_prepositional_phrase(self, words: Tokens, where: Position) -> PrepositionalPhrase: ...

    @abstractmethod
    def parse_object(self, words: Tokens, where: Position) -> Phrase | None: ...

    @abstractmethod
    def parse_noun_phrases(self, words: Tokens, where: Position) -> Phrase | None: ...

    @abstractmethod
    def add_postmodifiers(
        self, phrase: NounPhrase, words: Tokens, where: Position, takes_adjuncts: bool
    ) -> NounPhrase: ...


def count_words(phrases: Sequence[Phrase]) -> int:
    return sum(len(phrase.words) for phrase in phrases)


def is_reserved(separator: Separator, rest: Tokens, where: Position) -> bool:
    """Whether an enclosing correlative needs this conjunction, because no later one is free."""
    if not where.reserved or separator.conjunction not in ("", where.reserved):
        return False
    free_count = sum((word.lower == where.reserved) - (PARTNERS.get(word.lower) == where.reserved) for word in rest)
    return separator.has_comma or free_count < 1
