"""Adjectives, adverbs, particles and the tests for non-finite verbs, which need no recursion."""

from logicqa.logic.english.morphology import (
    can_be,
    is_adjective,
    is_adverb,
    is_base_verb,
    is_capitalised,
    is_gerund,
    is_plural,
)
from logicqa.logic.english.syntax.clauses import (
    Adjective,
    Adverb,
    Phrase,
    Tokens,
)
from logicqa.logic.english.syntax.coordination import (
    get_conjunct_head,
)
from logicqa.logic.english.syntax.noun_groups import (
    COMPLEX_PREPOSITIONS,
    EXCEPTIONS,
    LIGHT_NOUNS,
    QUANTIFIERS,
    find_core_end,
    is_time_adverb,
)
from logicqa.logic.english.syntax.parsing.base import EXAMPLES
from logicqa.logic.english.syntax.quantities import read_number
from logicqa.logic.english.vocabulary import (
    CONJUNCTIONS,
    DETERMINERS,
    PREPOSITIONS,
    TIMES,
    get_lower,
    get_word_class,
    has_any,
)

_DEGREE_WORDS = get_word_class("degree")


def match_preposition(words: Tokens) -> int:
    """The length of the preposition at the start of `words`, or 0."""
    match = COMPLEX_PREPOSITIONS.match(words) or EXCEPTIONS.match(words) or EXAMPLES.match(words)
    return match[0] if match else int(words[0].lower in PREPOSITIONS)


def parse_modifier(words: Tokens, is_predicative: bool) -> Phrase | None:
    """An adjective or adverb, after its degree words, that no noun follows."""
    index = 0
    while index + 1 < len(words) and _is_degree_word(words, index):
        index += 1
    word = words[index]
    is_closed = word.lower in DETERMINERS or word.tag in ("PRP", "CD") or word.lower in LIGHT_NOUNS
    if is_closed or (match_preposition(words[index:]) and not (is_adverb(word) and _lacks_object(words[index:]))):
        return None
    quantifier_end = (QUANTIFIERS.match(words) or (0,))[0]
    may_determine = quantifier_end == 1 and not index and get_lower(words, 1) != "of"
    if quantifier_end > 1 + index or (may_determine and not _lacks_object(words)):
        return None
    end = find_core_end(words, index)
    if get_lower(words, index + 1) == "'s":
        return None
    if is_adverb(word) and (end == index + 1 or words[index + 1].tag[:2] not in ("JJ", "VB")):
        return Adverb(words[: index + 1], "time" if word.lower in TIMES else "")
    if any(each.tag.startswith("NN") and each.lower not in TIMES for each in words[index + 1 : end]):
        return None
    if is_predicative:
        is_noun = is_plural(word) and (can_be(word.lower, "NOUN") or not can_be(word.lower, "ADJ"))
        is_name = word.tag == "NNP" and is_capitalised(word) and not is_adjective(word)
        return None if is_noun or is_name else Adjective(words[: index + 1])
    if is_capitalised(word) or (
        can_be(word.lower, "NOUN") and (is_plural(word) or get_lower(words, index + 1).isdigit())
    ):
        return None
    if word.tag in ("RB", "RBR", "RBS") or (can_be(word.lower, "ADV") and word.lower not in TIMES):
        return Adverb(words[: index + 1])
    is_attribute = word.tag == "VBN" or (is_adjective(word) and not word.tag.startswith("NN"))
    return Adjective(words[: index + 1]) if is_attribute else None


def _is_degree_word(words: Tokens, index: int) -> bool:
    word, following = words[index], words[index + 1]
    if word.lower in get_word_class("shades") and following.lower in get_word_class("colours"):
        return True
    is_graded = following.tag[:2] in ("JJ", "RB") or following.tag == "VBN" or is_adjective(following)
    if not is_graded or following.lower in PREPOSITIONS - {"as"} or following.tag.startswith("NN"):
        return False
    if word.lower == "as":
        return has_any(words[index + 2 :], ("as",))
    return word.lower in _DEGREE_WORDS or (is_adverb(word) and word.lower.endswith("ly") and following.tag == "JJ")


def _lacks_object(words: Tokens) -> bool:
    """Whether no noun phrase follows the first word."""
    following = get_lower(words, 1)
    if following in ("", ",") or following in CONJUNCTIONS or following in PREPOSITIONS - {"of"}:
        return not read_number(list(words), 1)
    return is_time_adverb(words, 1) or (len(words) == 2 and is_adverb(words[1]))


def is_duration(words: Tokens) -> bool:
    is_unit = words[-1].lemma in TIMES or words[-1].lemma in get_word_class("clock_words") or words[-1].lower == "long"
    return is_unit and (words[0].lower not in PREPOSITIONS or read_number(list(words), 0) is not None)


def is_particle(words: Tokens) -> bool:
    if words[0].lower not in get_word_class("particles") or match_preposition(words) > 1:
        return False
    if read_number(list(words), 0):
        return False
    return words[0].tag == "RP" or words[0].lower not in PREPOSITIONS or _lacks_object(words)


def is_infinitive(words: Tokens) -> bool:
    """Whether the word after "to" is a verb. The tagger decides only where a noun follows, so that uses agree."""
    word = get_conjunct_head(words)
    following = get_lower(words, words.index(word) + 1)
    if not is_base_verb(word.lower) or is_capitalised(word) or word.lower in get_word_class("plural_nouns"):
        return word.tag == "VB" and word.text.islower()
    is_only_verb = not can_be(word.lower, "NOUN") and word.tag != "JJ"
    is_place = word.lower in get_word_class("bare_places")
    return word.tag == "VB" or is_only_verb or (not is_place and (not following or following in DETERMINERS))


def starts_gerund_phrase(words: Tokens) -> bool:
    """Whether an "-ing" word is a verb. By itself it always is, so that the tagger cannot tell two uses apart."""
    word = get_conjunct_head(words)
    if not is_gerund(word.lower) or word.lower in TIMES or (is_capitalised(word) and word.index):
        return False
    following = words[words.index(word) + 1 :]
    if not following or following[0].lower in DETERMINERS:
        return True
    return word.tag == "VBG" and not (word.dep in ("amod", "compound") and word.head > word.index)
