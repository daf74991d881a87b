"""What a word can be, and its lemmas and inflections."""

from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache

from logicqa.logic.dictionary import get_lemmas, get_verb_forms
from logicqa.logic.english.vocabulary import ADVERBS, PRONOUNS_AND_DETERMINERS, TIMES, WORDS, Words, get_word_class
from logicqa.logic.reading import Word

_PLURALS = get_word_class("plural_nouns") | get_word_class("plural_only")
_remember = lru_cache(maxsize=1 << 16)


def can_be(lower: str, part_of_speech: str) -> bool:
    return part_of_speech in get_lemmas(lower)


def is_in_dictionary(lower: str) -> bool:
    return bool(get_lemmas(lower)) or lower in PRONOUNS_AND_DETERMINERS


def _strip_ending(lower: str, endings: Mapping[str, str]) -> str:
    for ending, base in endings.items():
        if lower.endswith(ending) and len(lower) > len(ending) + 1:
            return lower.removesuffix(ending) + base
    return lower


@_remember
def get_noun_lemma(lower: str) -> str:
    if lower in PRONOUNS_AND_DETERMINERS and lower != "people":
        return lower
    if lower in get_word_class("plural_only"):
        return lower
    known = get_lemmas(lower).get("NOUN")
    return known[0] if known else _strip_ending(lower, WORDS["plural_endings"])


@_remember
def get_verb_lemma(lower: str) -> str:
    known = WORDS["verb_lemmas"].get(lower) or get_lemmas(lower).get("VERB")
    return known[0] if known else _strip_ending(lower, WORDS["verb_endings"])


def inflect(lemma: str, tag: str) -> str:
    if lemma == "be":
        return str(WORDS["forms_of_be"][tag])
    return lemma if tag == "VBP" else get_verb_forms(lemma)[tag][0]


@_remember
def is_participle(lower: str) -> bool:
    lemma = get_verb_lemma(lower)
    if lower.endswith("ed"):
        return lemma != lower and (can_be(lower, "VERB") or not is_in_dictionary(lower)) and "-" not in lower
    return can_be(lower, "VERB") and (lower == "been" or lower in get_verb_forms(lemma)["VBN"])


def is_gerund(lower: str) -> bool:
    return lower.endswith("ing") and can_be(lower, "VERB") and get_verb_lemma(lower) != lower


def is_base_verb(lower: str) -> bool:
    return lower in get_lemmas(lower).get("VERB", ())


def is_plural(word: Word) -> bool:
    return word.lower in _PLURALS or get_noun_lemma(word.lower) != word.lower


def is_nominal(word: Word) -> bool:
    return word.tag.startswith("NN") or word.tag in ("PRP", "CD")


def is_adverb(word: Word) -> bool:
    if word.lower in ADVERBS:
        return word.tag not in ("NN", "EX") or word.lower in TIMES
    if not (word.tag.startswith("RB") and word.lower.endswith("ly")) or (word.index and word.text.istitle()):
        return False
    last = word.lower.rpartition("-")[2]  # "eco-friendly"
    return can_be(last, "ADV") or not can_be(last, "ADJ")


def is_adjective(word: Word) -> bool:
    """The dictionary outranks the tagger, so that a word is read alike wherever it stands."""
    if is_in_dictionary(word.lower):
        return can_be(word.lower, "ADJ")
    return word.tag.startswith("JJ") or ("-" in word.lower and not word.tag.startswith("NNP"))


def is_indefinite(lower: str) -> bool:
    """ "Someone", "anything" and their like."""
    return lower.startswith(("some", "any", "every", "no")) and lower.endswith(("one", "body", "thing"))


def is_capitalised(word: Word) -> bool:
    return word.text[0].isupper()


@_remember
def is_agent_noun(lemma: str) -> bool:
    """Whether "someone" can stand for it: a person, a body of people or an animal."""
    listed = any(lemma in get_word_class(name) for name in ("humans", "bodies", "male", "female", "light_people"))
    return listed or (lemma.endswith(tuple(get_word_class("agent_endings"))) and not lemma.endswith("ment"))


def make_implicit_word(text: str, tag: str, near: Word) -> Word:
    """A word that the writer left out, with no characters of its own."""
    lemma = get_verb_lemma(text) if tag.startswith("VB") else text
    return replace(near, text=text, lower=text.lower(), lemma=lemma, tag=tag, end=near.start)


def make_existential_words(near: Word) -> Words:
    return [make_implicit_word("there", "EX", near), make_implicit_word("is", "VBZ", near)]


def is_passive_participle(lower: str) -> bool:
    """Whether the word can only be a participle where an adjective may stand, unlike "set"."""
    return is_participle(lower) and lower != get_verb_lemma(lower)
