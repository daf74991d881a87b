"""Reads a yes/no question as the statement that it asks about."""

from dataclasses import dataclass, replace

from logicqa.logic.english.morphology import is_base_verb, is_participle
from logicqa.logic.question.clauses import conjugate
from logicqa.logic.question.lexicon import DETERMINERS, PREPOSITIONS, QUESTION_OPENERS, SUBJECT_PRONOUNS, get_class
from logicqa.logic.question.phrases import Phrase, get_lower, is_adverb, is_noun, iter_top_level, trim_phrase
from logicqa.logic.question.predications import Predication, parse_predication
from logicqa.logic.question.results import Modality
from logicqa.logic.question.sentences import Adjunct, split_sentence
from logicqa.logic.reading import Word


@dataclass(frozen=True, slots=True)
class Goal:
    """`predication` is affirmative; with `is_negated` the question asks for its opposite, as "Am I exempt?" does."""

    predication: Predication
    adjuncts: tuple[Adjunct, ...]
    is_negated: bool = False


_AFFIRMATIVE = {
    Modality.MUST_NOT: Modality.MAY,
    Modality.NEED_NOT: Modality.MUST,
    Modality.SHOULD_NOT: Modality.SHOULD,
    Modality.WILL_NOT: Modality.WILL,
    Modality.DOES_NOT: Modality.DOES,
}


def parse_goal(words: Phrase) -> Goal | None:
    """None unless `words` are a statement or a yes/no question."""
    words = trim_phrase(words)
    if opener := QUESTION_OPENERS.match(words):
        words = words[opener[0] :]
    has_main_clause = any(word.lower == "," for word in words) and get_lower(words, 0) in ("when", "where")
    if not words or (words[0].tag.startswith("W") and not has_main_clause):
        return None
    main = next(split_sentence(to_statement(words)), None)
    if main is None or (predication := parse_predication(main.words)) is None:
        return None
    modality = predication.modality
    return Goal(
        replace(predication, modality=_AFFIRMATIVE.get(modality, modality)), main.adjuncts, modality.is_negative
    )


def to_statement(question: Phrase) -> Phrase:
    """Moves the auxiliary of an inverted clause behind its subject. The clause may follow "If ...,"."""
    starts = (index for index in iter_top_level(question) if index == 0 or question[index - 1].lower == ",")
    start = next((index for index in starts if _is_auxiliary(question[index])), None)
    if start is None:
        return question
    auxiliary, rest = question[start], question[start + 1 :]
    rest = rest[get_lower(rest, 0) == "not" :]  # "Can't I park?" asks whether I can
    if not rest:
        return question
    end = _find_subject_end(auxiliary, rest)
    subject = tuple(replace(word, tag="NN") if word.tag in ("VB", "VBP", "VBZ") else word for word in rest[:end])
    if auxiliary.tag != "MD":
        auxiliary = conjugate(auxiliary, subject)
    return (*question[:start], *subject, replace(auxiliary, text=auxiliary.lower), *rest[end:])


def _is_auxiliary(word: Word) -> bool:
    return word.tag == "MD" or word.lower in get_class("finite_auxiliaries")


def _find_subject_end(auxiliary: Word, words: Phrase) -> int:
    if words[0].lower in SUBJECT_PRONOUNS:
        return 1
    indices = [
        index for index in iter_top_level(words, 1) if words[index - 1].lower not in DETERMINERS - {"this", "that"}
    ]
    if auxiliary.tag == "MD" or auxiliary.lemma == "do":
        verbs = [index for index in indices if is_base_verb(words[index].lower) and words[index - 1].lower != "to"]
        ends = [index for index in verbs if words[index].tag in ("VB", "VBP")] or verbs[-1:]
    elif auxiliary.lemma == "have":
        ends = [index for index in indices if is_participle(words[index].lower)]
    else:
        follows_noun = [
            index for index in indices if is_noun(words[index - 1]) or words[index - 1].tag in ("PRP", "DT", "-RRB-")
        ]
        ends = [
            index
            for index in follows_noun
            if not is_noun(words[index]) and words[index].lower not in ("of", "'s", "and", "or")
        ]
        ends = [index for index in ends if words[index].lower not in PREPOSITIONS] or ends
    end = ends[0] if ends else max(len(words) - 1, 1)
    while end > 1 and is_adverb(words[end - 1]):
        end -= 1
    return end
