"""Clefts, whose "it" stands for nothing: "It was the cat that broke the vase"."""

from itertools import dropwhile

from logicqa.logic.english.morphology import is_adverb, is_capitalised, is_nominal
from logicqa.logic.english.syntax.noun_groups import QUANTIFIERS, find_core_end
from logicqa.logic.english.syntax.tagging import get_finite_tag, retag
from logicqa.logic.english.syntax.verbs import get_first_non_adverb, has_finite, is_auxiliary
from logicqa.logic.english.vocabulary import (
    FINITE_TAGS,
    PREPOSITIONS,
    RELATIVIZERS,
    UnreadableError,
    Words,
    find_word,
    get_word_class,
    has_any,
    join_words,
)

_POINTING = get_word_class("definite") | get_word_class("possessives")
_IDLE = get_word_class("idle")


def rewrite_cleft(subject: Words, predicate: Words, in_rule: bool, has_variable: bool) -> Words | None:
    """ "It was Ann who called" as "Ann called".

    The same words can describe a thing already named: "Ann has a car. It is a model that sells well." So the clause is
    rewritten only if both readings give the result, and is otherwise unreadable.
    """
    at = find_word(predicate, RELATIVIZERS, 2)
    if join_words(subject) != "it" or not at or not is_nominal(predicate[at - 1]) or at + 1 == len(predicate):
        return None
    be = next((index for index, word in enumerate(predicate[:at]) if word.lemma == "be"), None)
    if be is None or not all(is_auxiliary(word) or is_adverb(word) for word in predicate[:be]):
        return None
    focus, clause = list(dropwhile(lambda word: word.lower in _IDLE, predicate[be + 1 : at])), predicate[at + 1 :]
    verb = get_first_non_adverb(clause)
    if not has_finite(clause) and verb.tag == "NNS" and (tag := get_finite_tag(verb)):  # "the valve that leaks"
        retag(verb, tag)
    if not focus or not has_finite(clause) or _describes(focus, verb.tag in FINITE_TAGS, has_variable):
        return None
    # After a preposition, the clause may belong to the nearer noun: "the key to the shed that burned".
    if be or verb.tag not in FINITE_TAGS or (has_any(focus, PREPOSITIONS) and not is_capitalised(focus[-1])):
        raise UnreadableError('"it" may be a pronoun or introduce a cleft')
    kind = (QUANTIFIERS.match(focus) or (0, ""))[1]
    happened = kind == "indefinite" and verb.tag == "VBD" and verb.lemma != "be" and not in_rule
    definite = focus[0].lower in _POINTING or focus[0].tag == "PRP" or all(map(is_capitalised, focus))
    if kind == "only" or happened or definite:
        return focus + clause
    raise UnreadableError('"it" may be a pronoun or introduce a cleft')


def _describes(focus: Words, lacks_subject: bool, has_variable: bool) -> bool:
    """Whether "it" has a referent after all: "it is made of wood that floats", "it is the only car that leaks"."""
    first, core = get_first_non_adverb(focus), focus[: find_core_end(tuple(focus), 0)]
    if first.tag.startswith(("VB", "JJ")) and has_any(focus[1:], PREPOSITIONS | _POINTING):
        return True
    if first.lower in PREPOSITIONS:  # "in a shed that leaks", but "in Leeds that Ann met Bob"
        return lacks_subject
    if first.lower == "the":
        return has_any(core, get_word_class("singling")) or any(word.tag == "JJS" for word in core)
    return has_variable and not is_capitalised(focus[-1])
