"""Tells the cues that always start a clause, such as "if" and "because", from the same words in other uses."""

from itertools import pairwise

from logicqa.logic.english.syntax.connectives.boundaries import is_subject_that
from logicqa.logic.english.syntax.connectives.normalization import MARKERS, STRONG_CUES
from logicqa.logic.english.syntax.connectives.reports import takes_relative
from logicqa.logic.english.syntax.connectives.symbols import DETACHED_CUES, WEAK_CUES
from logicqa.logic.english.syntax.verb_recovery import looks_like_clause, recover_verbs
from logicqa.logic.english.syntax.verbs import count_clauses, find_main_verb, has_finite
from logicqa.logic.english.vocabulary import (
    CONJUNCTIONS,
    TAILS,
    Words,
    get_lower,
    get_tag,
    get_word_class,
    strip_punctuation,
)
from logicqa.logic.reading import Word


def match_strong_cue(words: Words, start: int, index: int, list_follows: bool) -> tuple[int, str] | None:
    """The end and kind of the cue at `index`. The stretch in hand began at `start`."""
    if words[index].lower in ";:":
        return index + 1, "SEMI"
    if (tail := TAILS.match(words, index)) and get_lower(words, tail[0]) in ",;":
        return tail if _is_choice_of_clauses(strip_punctuation(words[start:index])) else None
    predicative = words[index].lower == "even" and index and words[index - 1].lemma == "be"  # "is even if"
    if not predicative and (matched := STRONG_CUES.match(words, index)):
        if _is_embedded(words[start:index], words[index], matched[1]) or _starts_marker(words, index, matched[0]):
            return None
        if matched[1] == "PURPOSE" and is_subject_that(words, matched[0] - 1):
            return None
        starts = (
            list_follows
            if matched[0] == len(words)
            else _precedes_clause(words[index : matched[0]], words[matched[0] :])
        )
        return matched if starts else None
    if words[index].lower == "where" and _is_provision(words[start:index]) and get_tag(words, index + 1) != "PRP":
        return DETACHED_CUES.match(words, index)
    if list_follows and index + 1 == len(words):
        return WEAK_CUES.match(words, index) or DETACHED_CUES.match(words, index)
    return (
        _match_weak_cue_before_strong(words, index) if index > start and STRONG_CUES.match(words, index + 1) else None
    )


def _is_choice_of_clauses(words: Words) -> bool:
    recover_verbs(words)
    last_or = max((index for index, word in enumerate(words) if word.lower == "or"), default=0)
    return count_clauses(words) > 1 and bool(find_main_verb(words[last_or + 1 :]))


def _is_provision(words: Words) -> bool:
    """Whether a "where" after the words means "if": "a refund will be given where ..."."""
    return get_tag(words, len(words) - 1) in ("VBN", "JJ") and any(word.tag == "MD" for word in words)


def _is_embedded(before: Words, cue: Word, kind: str) -> bool:
    """Whether the cue belongs inside the clause before it: "asked if", "as if", "the sum that she would get if"."""
    if cue.lower in ("if", "whether") and before:
        asks_someone = before[-1].tag == "PRP" and before[-3:][0].lemma in ("ask", "tell")
        asking = before if before[-1].lower == "or" else before[-1:]
        if (
            asks_someone
            or before[-1].lower in ("as", "than")
            or any(word.lemma in get_word_class("questioning") for word in asking)
        ):
            return True
    return kind in ("IF", "UNLESS") and _ends_in_open_relative(before)


def _ends_in_open_relative(words: Words) -> bool:
    modal = max((at for at, word in enumerate(words) if word.lower in ("would", "could")), default=0)
    if not modal or words[-1].lower in CONJUNCTIONS | {","} or count_clauses(words) != 1:
        return False
    return any(
        word.lower in ("what", "which", "who") or (word.lower == "that" and takes_relative(before))
        for before, word in pairwise(words[find_main_verb(words) : modal])
    )


def _starts_marker(words: Words, index: int, end: int) -> bool:
    """ "If so,", "because of this,"."""
    marker = MARKERS.match(words, index)
    return marker is not None and marker[0] > end and get_lower(words, marker[0]) == ","


def _precedes_clause(cue: Words, rest: Words) -> bool:
    if rest[0].lower == "of":
        return False
    also_prepositional = cue[-1].lower in ("as", "where")  # "as long as a bus"
    return not also_prepositional or has_finite(rest) or looks_like_clause(rest, needed=True)


def _match_weak_cue_before_strong(words: Words, index: int) -> tuple[int, str] | None:
    """The "since" of "since if"."""
    detached = DETACHED_CUES.match(words, index) if words[index - 1].lower == "," else None
    matched = WEAK_CUES.match(words, index) or detached
    return (
        matched if matched and matched[1] in ("BECAUSE", "ALTHOUGH", "WHILE") and words[index].lower != "as" else None
    )
