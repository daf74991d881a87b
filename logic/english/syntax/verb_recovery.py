"""Finds the verbs that the tagger took for nouns, from where a sentence needs a clause."""

from itertools import pairwise

from logicqa.logic.english.morphology import (
    can_be,
    get_noun_lemma,
    get_verb_lemma,
    inflect,
    is_adverb,
    is_capitalised,
    is_in_dictionary,
    is_nominal,
    is_plural,
)
from logicqa.logic.english.syntax.tagging import get_finite_tag, retag
from logicqa.logic.english.syntax.verbs import (
    SUBJECT_PRONOUNS,
    count_clauses,
    find_main_verb,
    has_finite,
    is_auxiliary,
    may_end_subject,
    skip_adverbs,
)
from logicqa.logic.english.vocabulary import (
    CONJUNCTIONS,
    DETERMINERS,
    FINITE_TAGS,
    GIVEN_NAMES,
    PREPOSITIONS,
    Words,
    get_lower,
    get_tag,
    get_word_class,
    has_any,
    strip_punctuation,
)
from logicqa.logic.reading import Word

_OPENS_CLAUSE = ("then", "when")
_MAY_OPEN_CLAUSE = get_word_class("may_open_clause")
_CUTS = CONJUNCTIONS | _MAY_OPEN_CLAUSE | {",", *_OPENS_CLAUSE}
_CLAUSAL_DEPENDENCIES = ("ROOT", "advcl", "ccomp")


def recover_verbs(words: Words, opens_clause: bool = False, alternatives: bool = False, awaited: bool = False) -> None:
    """Retag the verbs in the pieces between commas and conjunctions.

    `opens_clause` says that a cue stands before the words, `alternatives` that "either" or "neither" does, and
    `awaited` that a main clause is still to come.
    """
    cuts = [-1, *(index for index, word in enumerate(words) if word.lower in _CUTS), len(words)]
    commas = [index for index, word in enumerate(words[:-1]) if word.lower == ","]
    if len(commas) == 2 and find_main_verb(words) is None and (tag := get_finite_tag(words[commas[1] + 1])):
        retag(words[commas[1] + 1], tag)  # "Dr Rao, the head of surgery, resigned"
    missing = find_main_verb(words) is None
    for start, end in pairwise(cuts):
        piece = words[start + 1 : end]
        if len(piece) < 2 or has_finite(piece) or piece[0].lower in PREPOSITIONS or piece[0].tag.startswith("VB"):
            continue
        if start < 0:
            is_clause = _is_first_clause(words, end, expected=missing or opens_clause or alternatives)
        else:
            is_clause = _is_later_clause(words, start, end, missing, alternatives, awaited)
        if is_clause:
            recover_verb(piece)
    if find_main_verb(words) is None and get_lower(words, 0) not in _MAY_OPEN_CLAUSE:
        recover_verb(words)


def recover_main_clause(words: Words) -> None:
    """Find the second clause that must be there in "if it is open the alarm rings"."""
    starts = [index for index, word in enumerate(words) if word.lower in DETERMINERS]
    piece = words[starts[-1] :] if starts and count_clauses(words) == 1 else []
    if piece and not has_finite(piece) and looks_like_clause(piece, needed=True):
        recover_verb(piece)


def _is_first_clause(words: Words, end: int, expected: bool) -> bool:
    separator = get_lower(words, end)
    goes_on = separator == "when" or (separator != "," and get_tag(words, end + 1) in FINITE_TAGS)
    likely = expected or goes_on or looks_like_clause(words[:end], _precedes_clause(words, end))
    return likely and not _subject_continues(words, end)


def _is_later_clause(words: Words, start: int, end: int, missing: bool, alternatives: bool, awaited: bool) -> bool:
    separator, piece, before = words[start].lower, words[start + 1 : end], words[:start]
    last_chance = (
        awaited and separator == "," and not has_finite(words[start:]) and not has_any(words[start:], ("then",))
    )
    if separator in _OPENS_CLAUSE or last_chance:
        return True
    if separator in _MAY_OPEN_CLAUSE:
        return looks_like_clause(piece, needed=separator not in ("after", "before") and piece[-1].tag != "VBN")
    if (verb := find_main_verb(before)) is None:
        return missing and has_finite(before)
    parsed_so = any(get_finite_tag(word) == "VBZ" and word.dep in _CLAUSAL_DEPENDENCIES for word in piece)
    if parsed_so and piece[0].lower in ("the", "it"):
        return True
    if _subject_continues(words[start + 1 :], end - start - 1):
        return False
    past, last = before[verb].tag == "VBD", strip_punctuation(before)[-1]
    both_past = past and get_finite_tag(piece[-1]) == "VBD" and separator != ","
    if both_past or (alternatives and separator in ("or", "nor")) or _is_saturated(before[verb:], piece):
        return looks_like_clause(piece, needed=True)
    narrated = past and not awaited and not any(word.tag == "VBN" for word in piece)
    parallel = last.tag == "NNS" == piece[-1].tag and piece[0].lower in DETERMINERS
    return not narrated and not parallel and looks_like_clause(piece, needed=False)


def _is_saturated(predicate: Words, piece: Words) -> bool:
    """Whether the piece cannot be a second object of the predicate."""
    if predicate[-1].lower == "," and not has_any(predicate[:-1], (",",)):
        return True  # a list of two has no comma
    last = strip_punctuation(predicate)[-1]
    if last.tag == "JJ":
        return piece[0].lower not in ("a", "an")
    return not is_nominal(last) and last.lower not in CONJUNCTIONS


def _precedes_clause(words: Words, end: int) -> bool:
    """Whether a whole clause follows the piece before `end`, so that the piece is no part of its subject."""
    verb = find_main_verb(words)
    if verb is None or end + 1 >= verb:
        return False
    if words[end].lower == ",":
        return words[end + 1].lower in CONJUNCTIONS | {"so"}
    return words[end].lower in ("but", "so", "since", "provided") or (
        words[end].lower in CONJUNCTIONS and words[verb].tag == "VBZ"
    )


def _subject_continues(words: Words, end: int) -> bool:
    """Whether the piece before `end` is the first half of a subject, as in "the staff costs and fees rise"."""
    verb = find_main_verb(words)
    if verb is None or end + 1 >= verb or words[end].lower not in ("and", "or") or words[verb].tag != "VBP":
        return False
    return words[end + 1].lower not in DETERMINERS and words[end + 1].tag != "PRP"


def recover_verb(words: Words) -> bool:
    """Where a clause must stand but has no main verb, retag the word that best agrees with a subject before it."""
    for *_, index, new in sorted(filter(None, (_score_candidate(words, index) for index in range(1, len(words))))):
        old = words[index].tag
        retag(words[index], new)
        if find_main_verb(words) is not None:
            return True
        retag(words[index], old)
    return False


def _score_candidate(words: Words, index: int) -> tuple[tuple[bool, ...], int, str] | None:
    """The signs, worst first, that the word at `index` is no verb, with its place and its tag as one."""
    word, end = words[index], skip_adverbs(words, index - 1, -1)
    end -= end > 0 and words[end].lower in get_word_class("correlatives")
    if end < 0 or word.tag in FINITE_TAGS or is_adverb(word) or word.lower in PREPOSITIONS - {"like"}:
        return None
    subject, tag = words[end], _guess_verb_tag(word)
    measures = subject.tag == "CD" and get_noun_lemma(word.lower) in get_word_class("measures")
    helped = is_auxiliary(subject) and word.tag in ("VBN", "VB")
    if not tag or measures or helped or not may_end_subject(subject):
        return None
    people = is_capitalised(subject) and subject.lower.endswith(("ese", "ish"))
    plural = is_plural(subject) or people or subject.lower in SUBJECT_PRONOUNS - {"he", "she"}
    plural_earlier = has_any(words[:end], ("and", "who", "that")) or any(map(is_plural, words[:end]))
    if tag == "VBP" and not (plural or plural_earlier):
        if word.lower != inflect(word.lower, "VBD"):
            return None
        tag = "VBD"  # "the cake set"
    disagrees = (tag == "VBZ" and plural and not is_capitalised(subject)) or (tag == "VBP" and not plural)
    no_noun = not is_nominal(subject) and not can_be(subject.lower, "NOUN")
    no_object = get_lower(words, index + 1) not in DETERMINERS
    return (disagrees, no_noun, not word.tag.startswith("VB"), no_object), index, tag


def _guess_verb_tag(word: Word) -> str | None:
    """Like `finite_tag`, with a guess from the ending for a word that the dictionary lacks."""
    if is_in_dictionary(word.lower) or not word.text.islower():
        return get_finite_tag(word)
    if word.lower.endswith("ed"):
        return "VBD"
    return "VBZ" if word.lower.endswith("s") and word.tag[:2] in ("NN", "VB") else None


def looks_like_clause(piece: Words, needed: bool) -> bool:
    """Whether a piece without a verb is a singular subject and its verb after all: "Ben dances", "the tank leaks".

    It is `needed` as a clause where the words before it leave no room for a noun phrase.
    """
    for at in range(1, len(piece)):
        word, subject = piece[at], piece[max(skip_adverbs(piece, at - 1, -1), 0)]
        if subject.lower in PREPOSITIONS:
            break
        tag = _guess_verb_tag(word)
        if tag == "VBP" and subject.tag == "NNS" and not is_capitalised(subject):  # "the fields flood"
            return needed or word.lower in get_word_class("mostly_verbs")
        if tag not in ("VBZ", "VBD") or subject.lower in DETERMINERS:
            continue
        named = is_capitalised(subject) and piece[0].lower not in DETERMINERS
        described = piece[0].lower in DETERMINERS and (subject.tag == "NN" or can_be(subject.lower, "NOUN"))
        if not (named or described) or (tag == "VBZ" and subject.tag == "NNS" and not named):
            continue
        following = piece[at + 1] if at + 1 < len(piece) else None
        has_object = following is not None and (following.lower in DETERMINERS or (named and following.tag[:2] == "NN"))
        if tag == "VBD":
            return has_object or (needed and (following is None or following.lower != "by"))
        acts = (
            subject.lower in GIVEN_NAMES
            or subject.lower in get_word_class("humans")
            or (named and following is not None)
        )
        return needed or acts or has_object or get_verb_lemma(word.lower) in get_word_class("mostly_verbs")
    return False
