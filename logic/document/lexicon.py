"""The word classes and phrase patterns of grammars/document.toml."""

import re
from functools import cache

from logicqa.grammars import load_lexicon
from logicqa.logic.dictionary import get_lemmas

_WORD = re.compile(r"[^\W_]+(?:['’-][^\W_]+)*")


@cache
def get_words(name: str) -> frozenset[str]:
    return frozenset(load_lexicon("document")["words"][name].split())


@cache
def get_pattern(name: str) -> re.Pattern[str]:
    """A case-insensitive pattern. In the lexicon, `{name}` includes another pattern and a line break is ignored."""
    return re.compile(_expand_pattern(name), re.IGNORECASE)


def _expand_pattern(name: str) -> str:
    pattern = load_lexicon("document")["patterns"][name].replace("\n", "")
    return re.sub(r"\{([a-z_]+)\}", lambda match: f"(?:{_expand_pattern(match[1])})", pattern)


def split_words(text: str) -> list[str]:
    """The words of `text` in lower case."""
    return _WORD.findall(text.lower())


def is_known_word(word: str) -> bool:
    return word in get_words("function") or bool(get_lemmas(word))


def get_singular(word: str) -> str:
    return get_lemmas(word).get("NOUN", [word.removesuffix("s")])[0]


def is_plural_clause(first: str, second: str) -> bool:
    """Whether two words may be a plural subject and its verb: "birds fly"."""
    return is_known_word(first) and get_singular(first) != first and second in get_lemmas(second).get("VERB", ())


def is_person_noun(word: str) -> bool:
    singular = get_singular(word.rpartition("-")[2])
    if singular in get_words("people") or word in get_words("people"):
        return True
    return singular.endswith(tuple(get_words("person_suffixes"))) and singular not in get_words("not_people")


def has_finite_verb(text: str) -> bool:
    """Whether `text` certainly or probably holds a clause. No tagger runs: only the dictionary is used."""
    words = _WORD.findall(text)
    for index, word in enumerate(words):
        lower = word.lower()
        if lower in get_words("auxiliaries") or lower.endswith(("n't", "n’t", "'re", "’re", "'ll", "’ll")):
            return True
        previous = words[index - 1].lower() if index else ""
        if previous in get_words("subject_pronouns"):
            return True
        inflected = get_lemmas(lower).get("VERB", [lower])[0] != lower and not lower.endswith("ing")
        if previous and inflected and word.islower() and previous not in get_words("function"):
            has_subject = words[0].lower() in get_words("determiners") or not is_known_word(previous)
            has_object = index + 1 < len(words) and words[index + 1].lower() in get_words("determiners")
            if has_subject or has_object:
                return True
    return False


@cache
def get_given_names() -> frozenset[str]:
    return frozenset(name for names in load_lexicon("names").values() for name in names.split())
