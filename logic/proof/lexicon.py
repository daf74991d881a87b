"""Words as loose matching compares them."""

import re
from functools import cache, lru_cache

from logicqa.grammars import load_lexicon


@cache
def get_word_list(name: str) -> frozenset[str]:
    """One of the word lists for loose matching."""
    return frozenset(load_lexicon("proof")["loose"][name].split())


@cache
def get_sense_list(name: str) -> frozenset[str]:
    return frozenset(map(get_sense, get_word_list(name)))


@cache
def get_antonym_pairs() -> frozenset[frozenset[str]]:
    return frozenset(frozenset(map(get_sense, pair)) for pair in _load_rows("opposites"))


def get_sense(word: str) -> str:
    """A stem that stands for the word's synonyms too."""
    return _load_synonyms().get(get_stem(word), get_stem(word))


@cache
def _load_synonyms() -> dict[str, str]:
    table: dict[str, str] = {}
    for words in _load_rows("synonyms"):
        first = table.get(get_stem(words[0]), get_stem(words[0]))
        table = dict.fromkeys(map(get_stem, words), first) | table
    return table


def _load_rows(name: str) -> list[list[str]]:
    return [line.split() for line in load_lexicon("proof")["loose"][name].splitlines()]


def get_content_words(text: str) -> list[str]:
    words = re.findall(r"\d[\d.,]*\d|[^\W_]+", re.sub(r"['’]s\b", "", text.lower()))
    # A final "a" is a label, as in "project A".
    return [word for word in words if word not in get_word_list("empty")] + (["a"] if words[1:][-1:] == ["a"] else [])


@lru_cache(maxsize=100_000)
def get_senses(text: str) -> tuple[str, ...]:
    return tuple(map(get_sense, get_content_words(text)))


@lru_cache(maxsize=100_000)
def get_stem(word: str) -> str:
    """A rough stem, shared by a verb and its noun: "approve" and "approval", "develops" and "development"."""
    word = word.lower()
    for endings in load_lexicon("proof")["loose"]["endings"]:
        for ending, rest in endings.items():
            if word.endswith(ending) and len(word) - len(ending) + len(rest) >= 3 + (len(ending) > 3):
                word = word.removesuffix(ending) + rest
                break
    return word[:-1] if len(word) > 3 and word[-1] == word[-2] and word.isalpha() else word
