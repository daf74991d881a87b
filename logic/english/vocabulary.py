"""Word classes, phrase tables and morphology, over the lexicons in grammars/ and LemmInflect's dictionary."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from typing import Any

from logicqa.grammars import load_lexicon
from logicqa.logic.formula import Span
from logicqa.logic.reading import Word

type Words = list[Word]

WORDS = load_lexicon("words")
CUES = load_lexicon("cues")
FINITE_TAGS = frozenset({"VBZ", "VBP", "VBD", "MD"})


class UnreadableError(Exception):
    """A construction that the reader has no rule for. The message is the reason shown for the opaque proposition."""


@cache
def get_word_class(name: str) -> frozenset[str]:
    return frozenset(WORDS["classes"][name].split())


ARTICLES = get_word_class("articles")
DETERMINERS = get_word_class("determiners")
PREPOSITIONS = get_word_class("prepositions")
RELATIVIZERS = get_word_class("relativizers")
ADVERBS = get_word_class("adverbs")
MODALS = get_word_class("modals")
NEGATORS = get_word_class("negators")
AUXILIARIES = get_word_class("auxiliaries")
CONJUNCTIONS = frozenset({"and", "or", "but", "nor"})
PRONOUN_KINDS = {word: kind for kind, words in WORDS["pronouns"].items() for word in words.split()}
SPEAKERS = {word: key for key, words in WORDS["speakers"].items() for word in words.split()}
GIVEN_NAMES = {name: gender for gender, names in load_lexicon("names").items() for name in names.split()}
PRONOUNS_AND_DETERMINERS = frozenset({*PRONOUN_KINDS, *SPEAKERS}).union(
    *map(get_word_class, ("determiners", "embedders", "light_things", "light_people", "correlatives"))
)


class Phrases:
    """A table from comma-separated phrases to their kind. In a phrase, "~" stands for a comma."""

    def __init__(self, table: Mapping[str, str] | str, by_lemma: bool = False) -> None:
        self.by_lemma = by_lemma  # for the first word
        self.trie: dict[str, Any] = {}  # word -> what may follow it; "" -> the kind of the phrase that ends here
        for kind, phrases in ({"": table} if isinstance(table, str) else table).items():
            for phrase in phrases.split(","):
                node = self.trie
                for word in phrase.replace("~", ",").split():
                    node = node.setdefault(word, {})
                node.setdefault("", kind)

    def match(self, words: Sequence[Word], start: int = 0) -> tuple[int, str] | None:
        """The end and kind of the longest phrase at `start`."""
        if start >= len(words):
            return None
        node, matched = self.trie.get(words[start].lemma if self.by_lemma else words[start].lower), None
        while node:
            start += 1
            if "" in node:
                matched = start, node[""]
            node = node.get(words[start].lower) if start < len(words) else None
        return matched

    def search(self, words: Sequence[Word], start: int = 0) -> tuple[int, int, str] | None:
        """The start, end and kind of the first phrase at or after `start`."""
        for index in range(start, len(words)):
            if (self.by_lemma or words[index].lower in self.trie) and (matched := self.match(words, index)):
                return index, *matched
        return None


def is_function_word(lower: str) -> bool:
    return (
        lower in PRONOUNS_AND_DETERMINERS
        or lower in PREPOSITIONS
        or lower in CONJUNCTIONS
        or lower in get_word_class("common")
    )


def get_span(words: Sequence[Word]) -> Span:
    written = [word for word in words if word.end > word.start] or words
    return min(word.start for word in written), max(word.end for word in written)


def strip_punctuation(words: Words) -> Words:
    """Without punctuation at either end."""
    start, end = 0, len(words)
    while start < end and words[start].lower in ",;:.!?":
        start += 1
    while start < end and words[end - 1].lower in ",;:.!?":
        end -= 1
    return words[start:end]


def find_word(words: Sequence[Word], lowers: frozenset[str] | tuple[str, ...], start: int = 0) -> int | None:
    for index in range(start, len(words)):
        if words[index].lower in lowers:
            return index
    return None


TAILS = Phrases(CUES["tails"])


def has_any(words: Sequence[Word], lowers: frozenset[str] | tuple[str, ...]) -> bool:
    return find_word(words, lowers) is not None


def get_lower(words: Sequence[Word], index: int) -> str:
    """The word at `index`, or "" beyond either end."""
    return words[index].lower if 0 <= index < len(words) else ""


def get_tag(words: Sequence[Word], index: int) -> str:
    return words[index].tag if 0 <= index < len(words) else ""


def join_words(words: Iterable[Word]) -> str:
    return " ".join([word.lower for word in words])


TIMES = get_word_class("times")
