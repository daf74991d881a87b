"""Puts a verb that stands before its subject back in its place: questions, "should it rain", "nor is it late"."""

from logicqa.logic.english.morphology import (
    is_adjective,
    is_base_verb,
    is_capitalised,
    is_gerund,
    is_participle,
    is_plural,
    make_implicit_word,
)
from logicqa.logic.english.syntax.connectives.symbols import SUBORDINATORS, SymbolBuffer
from logicqa.logic.english.syntax.tagging import retag
from logicqa.logic.english.syntax.verb_groups import NEGATIONS
from logicqa.logic.english.syntax.verbs import (
    find_main_verb,
    is_auxiliary,
    may_end_subject,
    opens_embedded_clause,
    skip_adverbs,
)
from logicqa.logic.english.vocabulary import (
    ADVERBS,
    CONJUNCTIONS,
    DETERMINERS,
    FINITE_TAGS,
    PREPOSITIONS,
    Words,
    find_word,
    get_lower,
    get_word_class,
    has_any,
    strip_punctuation,
)
from logicqa.logic.reading import Word


def uninvert(words: Words) -> Words | None:
    """ "Does the pump run" as "the pump does run"; None if the words are no inverted clause."""
    if len(words) < 2 or not is_auxiliary(words[0]):
        return None
    auxiliary, negation = words[0], words[1:2] if words[1].lower == "not" else []
    rest = words[1 + len(negation) :]
    if not rest or rest[0].tag in FINITE_TAGS:
        return None
    end = _find_subject_end(auxiliary, rest)
    if auxiliary.tag not in FINITE_TAGS:
        retag(auxiliary, "VBD" if auxiliary.lower == "had" else "VBP")
    if (verb := skip_adverbs(rest, end)) < len(rest):
        if auxiliary.lemma not in ("be", "have"):
            retag(rest[verb], "VB")
        elif rest[verb].tag == "VBD":
            retag(rest[verb], "VBN")
    return [*rest[:end], auxiliary, *negation, *rest[end:]]


def _find_subject_end(auxiliary: Word, words: Words) -> int:
    if words[0].tag in ("PRP", "EX") or words[0].lower == "there":
        return 1
    ends, embedded = [], False
    for index in range(1, len(words)):
        word, before = words[index], words[index - 1]
        if opens_embedded_clause(words, index) or embedded:
            embedded = word.tag not in FINITE_TAGS
        elif may_end_subject(before) and not is_auxiliary(before) and _starts_predicate(auxiliary, word, before):
            ends.append(index)
    return min(ends, key=lambda end: _compute_cost(auxiliary, words, end), default=len(words))


def _compute_cost(auxiliary: Word, words: Words, end: int) -> tuple[bool, ...]:
    """The signs, worst first, that the subject goes on beyond `end`."""
    word, following = words[end], get_lower(words, end + 1)
    verbal = word.tag.startswith("VB") or word.lower in ADVERBS or auxiliary.lemma == "be"
    verb_follows = is_base_verb(following) and following not in PREPOSITIONS
    describes = word.lower in PREPOSITIONS and end + 2 < len(words) and words[-1].tag in ("JJ", "VBN")
    return words[end - 1].tag == "JJ" and bool(following), describes, not verbal, verb_follows and not verbal


def _starts_predicate(auxiliary: Word, word: Word, before: Word) -> bool:
    if word.lower in ADVERBS:
        return True
    if is_capitalised(word) and word.tag != "JJ":
        return False
    if auxiliary.lemma == "have":
        return is_participle(word.lower)
    if auxiliary.lemma != "be":
        return is_base_verb(word.lower) and (word.lower not in PREPOSITIONS or word.lower == "like")
    if word.lower in DETERMINERS | PREPOSITIONS | get_word_class("correlatives"):
        return word.lower != "of"
    after_name = is_capitalised(before) and word.tag not in ("CD", "NN", "CC", "POS")
    verbal = is_participle(word.lower) or is_gerund(word.lower)
    return verbal or is_adjective(word) or after_name or (is_plural(before) and is_plural(word))


def restore_word_order(words: Words, buffer: SymbolBuffer) -> Words | None:
    """The words with their first clause in plain order, if it is inverted."""
    if (negation := NEGATIONS.match(words)) and (plain := uninvert(words[negation[0] :])):  # "in no event shall"
        return _insert_negation(plain, words[negation[0]])
    comma = find_word(words, (",",))
    supposes = words[0].lower in get_word_class("inverted_conditions") and comma and not buffer.asked
    if supposes and (plain := uninvert(words[:comma])):  # "should it rain,"
        buffer.emit("IF", words[:1])
        return _remove_subjunctive(plain, words[0]) + words[comma:]
    if buffer.last == "ONLY_IF" and buffer.awaited and (plain := _uninvert_main_clause(words)):
        return plain
    echo, after_nor = words[0].lower in get_word_class("echoes"), buffer.last == "NOR"
    asks = buffer.asked and buffer.last not in SUBORDINATORS
    if buffer.asked and not asks and (start := _find_question_start(words)) and (plain := uninvert(words[start:])):
        buffer.asked = False  # "if it rains, does she stay"
        return words[:start] + plain
    if not (echo or after_nor or asks) or not (plain := uninvert(words[echo:])):
        return None
    buffer.asked = False
    if after_nor:
        buffer.symbols[-1].kind = "COMMA_AND"
    return _insert_negation(plain, words[echo]) if after_nor or (echo and words[0].lower != "so") else plain


def _find_question_start(words: Words) -> int | None:
    starts = (
        index for index in range(2, len(words) - 1) if words[index - 1].lower == "," and is_auxiliary(words[index])
    )
    return next(starts, None)


def _remove_subjunctive(words: Words, auxiliary: Word) -> Words:
    """ "It should rain" and "it were to rain", in a condition, as "it will rain"."""
    at = words.index(auxiliary)
    to = get_lower(words, at + 1) == "to"
    if auxiliary.lower != "should" and not to:
        return words
    for index in range(at + 2, len(words) - 2):  # "should it rain or the wind rise"
        if words[index].lower in ("and", "or") and words[index + 1].lower in DETERMINERS:
            verb = next((end for end in range(index + 3, len(words)) if words[end].tag in ("VB", "VBP")), None)
            if verb:
                retag(words[verb], "VB")
                words = [*words[:verb], make_implicit_word("will", "MD", words[verb]), *words[verb:]]
    return [*words[:at], make_implicit_word("will", "MD", auxiliary), *words[at + 1 + to :]]


def _insert_negation(words: Words, auxiliary: Word) -> Words:
    at = words.index(auxiliary) + 1
    return [*words[:at], make_implicit_word("not", "RB", auxiliary), *words[at:]]


def _uninvert_main_clause(words: Words) -> Words | None:
    """After "only if": "it rains will we stay" as "it rains, we will stay"."""
    first, commas = find_main_verb(words), has_any(words, (",",))
    for index in range(len(words) - 2, 1, -1):
        before, word, after = words[index - 1 : index + 2]
        if not is_auxiliary(word) or word.tag == "VB" or index == first or before.lower in CONJUNCTIONS:
            continue
        bare_subject = word.tag == "MD" and after.tag[:2] in ("NN", "JJ")
        subject_follows = bare_subject or after.lower in DETERMINERS or after.tag in ("PRP", "NNP", "EX")
        if subject_follows and (before.lower == "," or not commas):
            plain = uninvert(words[index:])
            return plain and [*strip_punctuation(words[:index]), make_implicit_word(",", ",", word), *plain]
    return None
