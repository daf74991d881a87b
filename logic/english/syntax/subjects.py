"""Divides a clause into fronted adverbial, subject and predicate."""

from logicqa.logic.english.morphology import can_be, is_adjective, is_adverb, is_nominal
from logicqa.logic.english.syntax.dependencies import DependencyTree
from logicqa.logic.english.syntax.noun_groups import QUANTIFIERS
from logicqa.logic.english.syntax.quantities import read_number
from logicqa.logic.english.syntax.tagging import retag
from logicqa.logic.english.syntax.verb_groups import ADDITIONS, NEGATIONS
from logicqa.logic.english.syntax.verbs import count_clauses, find_main_verb, has_finite
from logicqa.logic.english.vocabulary import (
    ADVERBS,
    DETERMINERS,
    PREPOSITIONS,
    TIMES,
    UnreadableError,
    Words,
    get_lower,
    get_tag,
    get_word_class,
)

_FLOATING = get_word_class("correlatives") | get_word_class("floating")
_PREVERBAL = get_word_class("preverbal") | get_word_class("idle") | get_word_class("hedges")


def split_subject(words: Words) -> tuple[Words, Words]:
    """The words before the predicate, and the predicate with the adverbs before its verb."""
    if words and find_main_verb(words) == 0 and count_clauses(words) > 1 and can_be(words[0].lower, "NOUN"):
        retag(words[0], "NN")  # "gate 7 is open"
    if not (start := find_main_verb(words)):
        raise UnreadableError("no subject and main verb were found")
    has_relative = has_finite(words[:start])
    while start > 1:
        word = words[start - 1]
        floats = word.lower in _FLOATING or (word.lower == "first" and words[start - 2].tag in ("NNP", "PRP"))
        # In "who works remotely must sign", the adverb ends the subject.
        stays = word.lower in get_word_class("after_nouns") or (has_relative and word.lower not in _PREVERBAL)
        if not floats and (stays or not is_adverb(word)):
            break
        start -= 1
    negation = (NEGATIONS.match(words, start - 2) or ADDITIONS.match(words, start - 2)) if start > 2 else None
    start -= 2 * bool(negation and negation[0] >= start)
    return words[:start], words[start:]


def find_subject_start(words: Words, tree: DependencyTree) -> int:
    """The index of the subject after an adverbial without a comma: "Last year Ann", "In May the rent"."""
    first = words[0]
    length = 1 if first.lower in ADVERBS & TIMES else 2 if first.lower in ("last", "next", "this") else 0
    if 0 < length < len(words) and words[length - 1].lower in TIMES:
        return length if words[length].lower != "'s" else 0
    noun_follows = get_lower(words, 1) in DETERMINERS or get_tag(words, 1) in ("PRP", "NNP", "NNS", "EX")
    if get_lower(words, 1) == "," and is_adjective(first):
        return 0
    if is_adverb(first) and first.lower not in get_word_class("focusing") and noun_follows:
        return 1
    if first.lower not in PREPOSITIONS - {"to"} or QUANTIFIERS.match(words) or read_number(words, 0):
        return 0
    if (start := tree.find_subject_start(words)) and start > 1:
        return start
    for index in range(2, len(words)):
        word, previous = words[index], words[index - 1]
        ends_phrase = previous.tag == "CD" or previous.lower in TIMES
        if is_nominal(previous) and (ends_phrase or word.lower in DETERMINERS or word.tag in ("PRP", "EX")):
            return index
    return 0
