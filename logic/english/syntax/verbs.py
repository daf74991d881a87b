"""Finding the verbs of clauses in a run of words, and undoing inversion."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from logicqa.logic.english.morphology import (
    get_noun_lemma,
    get_verb_lemma,
    inflect,
    is_adverb,
    is_capitalised,
    is_gerund,
    is_nominal,
    is_participle,
    make_implicit_word,
)
from logicqa.logic.english.syntax.tagging import retag
from logicqa.logic.english.vocabulary import (
    ADVERBS,
    AUXILIARIES,
    CONJUNCTIONS,
    DETERMINERS,
    FINITE_TAGS,
    PREPOSITIONS,
    UnreadableError,
    Words,
    get_word_class,
)
from logicqa.logic.reading import Word

_EMBEDDERS = get_word_class("embedders")
_DAYS = get_word_class("times") & ADVERBS
SUBJECT_PRONOUNS = get_word_class("subject_pronouns") | {"you"}
_EMBEDDING = _EMBEDDERS | {"that"}
_EMBEDDING_OR_PRONOUN = _EMBEDDING | SUBJECT_PRONOUNS
_NO_SUBJECT_END = (
    (DETERMINERS - {"this", "that", "these", "those", "all", "a"}) | PREPOSITIONS | CONJUNCTIONS | {",", "'s"}
)


def is_auxiliary(word: Word) -> bool:
    return word.tag == "MD" or (word.lemma in AUXILIARIES and word.tag.startswith("VB"))


def has_finite(words: Words) -> bool:
    return any(word.tag in FINITE_TAGS for word in words)


def skip_adverbs(words: Words, index: int, step: int = 1) -> int:
    while 0 <= index < len(words) and is_adverb(words[index]):
        index += step
    return index


def opens_embedded_clause(words: Words, index: int) -> bool:
    """Whether the word starts a relative or complement clause, which will use up a finite verb."""
    word = words[index]
    if index + 1 == len(words) or words[index + 1].lower == "to":
        return False
    if word.lower in _EMBEDDERS:
        return True
    before = words[index - 1] if index else None
    if word.lower == "that":
        after_noun = before is not None and is_nominal(before) and words[index + 1].tag in FINITE_TAGS
        return after_noun or (word.tag != "DT" and (before is not None or words[index + 1].tag not in FINITE_TAGS))
    if (
        before is None
        or before.lower in _DAYS
        or (_has_fronted_adverbial(words) and get_noun_lemma(before.lower) in get_word_class("measures"))
    ):
        return False
    return word.lower in SUBJECT_PRONOUNS and before.tag in ("NN", "NNS") and word.lower != "i"


def iter_main_verbs(words: Words, contact: bool = True) -> Iterator[int]:
    """The finite verbs that have a subject of their own and belong to no embedded clause."""
    pending, seen, set_off = 0, False, False
    embedding = _EMBEDDING_OR_PRONOUN if contact else _EMBEDDING
    for index, word in enumerate(words):
        if word.tag in FINITE_TAGS:
            before = skip_adverbs(words, index - 1, -1)
            previous = words[before].lower if before >= 0 else ""
            if seen and (
                previous in CONJUNCTIONS or previous in ("either", "neither") or (previous == "," and not set_off)
            ):
                continue
            seen = True
            if pending:
                pending -= 1
            elif not (contact and _heads_contact_relative(words, index)):
                set_off = False
                yield index
        elif word.lower in embedding and opens_embedded_clause(words, index):
            pending += 1
            is_in_subject = not seen and any(each.lower == "," for each in words[:index])
            set_off |= is_in_subject or (index > 0 and words[index - 1].lower == ",")


def _heads_contact_relative(words: Words, index: int) -> bool:
    """Whether the parse has the finite verb at `index` in a relative clause without "that": "the car John sold"."""
    verb = index
    while words[verb].dep in ("aux", "auxpass", "neg", "advmod") and verb + 1 < len(words):
        verb += 1
    subject = next((word for word in words[:index] if word.head == words[verb].index and "subj" in word.dep), None)
    if (
        words[verb].dep != "relcl"
        or subject is None
        or not any(word.index == words[verb].head for word in words[:index])
    ):
        return False
    if any(word.lower in _EMBEDDING for word in words[max(index - 2, 0) : index]):
        return False
    return has_finite(words[:index]) or has_finite(words[verb + 1 :])


def find_main_verb(words: Words) -> int | None:
    index = next(iter_main_verbs(words), None)
    return (
        index
        if index is not None
        else next(iter_main_verbs(words, contact=False), None)
        if _has_fronted_adverbial(words)
        else None
    )


def _has_fronted_adverbial(words: Words) -> bool:
    """Whether an adverbial opens the clause, as in "Last year she left"."""
    return bool(words) and (words[0].lower in PREPOSITIONS or words[0].lower in get_word_class("time_determiners"))


def make_finite(words: Words) -> Words:
    """ "Not being late" as "is not late", and "sign" as "signs"."""
    start = skip_adverbs(words, 0)
    if start >= len(words):
        raise UnreadableError
    adverbs, verb = words[:start], words[start]
    rest = [
        _make_third_person(word) if before.lower in ("and", "or", "nor") and _has_same_form(word, verb) else word
        for before, word in pairwise(words[start:])
    ]
    lemma = get_verb_lemma(verb.lower)
    if lemma == "be":
        return [_make_third_person(verb), *adverbs, *rest]
    if words[0].lower == "not":
        base = replace(verb, text=lemma, lower=lemma, lemma=lemma, tag="VB")
        return [make_implicit_word("does", "VBZ", words[0]), *adverbs, base, *rest]
    return [*adverbs, _make_third_person(verb), *rest]


def _has_same_form(word: Word, verb: Word) -> bool:
    return word.tag in ("VBG", "VB") and is_gerund(word.lower) == is_gerund(verb.lower)


def _make_third_person(verb: Word) -> Word:
    lemma = get_verb_lemma(verb.lower)
    form = inflect(lemma, "VBZ")
    return replace(verb, text=form, lower=form, lemma=lemma, tag="VBZ")


def add_subject_placeholder(fragment: Words) -> Words:
    """ "If approved" as a clause, whose subject is that of the main clause."""
    first = fragment[0]
    if first.tag in FINITE_TAGS and not is_participle(first.lower):
        return [make_implicit_word(SAME_SUBJECT, "PRP", first), *fragment]
    if first.tag == "VBD":
        retag(first, "VBN")
    return [make_implicit_word(SAME_SUBJECT, "PRP", first), make_implicit_word("is", "VBZ", first), *fragment]


SAME_SUBJECT = "<subject>"


def count_clauses(words: Words) -> int:
    return sum(1 for _ in iter_main_verbs(words))


def get_first_non_adverb(words: Words) -> Word:
    return words[min(skip_adverbs(words, 0), len(words) - 1)]


def may_end_subject(word: Word) -> bool:
    return word.lower not in _NO_SUBJECT_END and word.lower != "a"


def pluralize_verb(predicate: Words) -> Words:
    """ "Is quiet" as "are quiet"."""
    verb, *rest = predicate
    return [replace(verb, text=inflect(verb.lemma, "VBP"), tag="VBP"), *rest] if verb.tag == "VBZ" else predicate


def is_fragment(words: Words) -> bool:
    """Whether the words are a predicate without its subject, as after "if" in "if approved"."""
    start = skip_adverbs(words, 0)
    if start >= len(words):
        return False
    first, alone = words[start], start + 1 == len(words) or not is_nominal(words[start + 1])
    describes = is_participle(first.lower) or first.tag == "JJ" or is_gerund(first.lower)
    names = is_capitalised(first) or first.tag.startswith("NN")
    return (describes and alone and not names) or first.lower in PREPOSITIONS - {"of"}
