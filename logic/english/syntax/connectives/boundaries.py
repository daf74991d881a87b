"""Finds where one clause ends and the next begins, when no hard cue says so."""

from collections.abc import Iterator
from typing import NamedTuple

from logicqa.logic.english.morphology import is_adjective, is_adverb, is_capitalised, is_participle, is_plural
from logicqa.logic.english.syntax.connectives.normalization import MARKERS, STRONG_CUES
from logicqa.logic.english.syntax.connectives.symbols import DETACHED_CUES, SUBORDINATORS, WEAK_CUES, SymbolBuffer
from logicqa.logic.english.syntax.verbs import count_clauses, find_main_verb, is_auxiliary, skip_adverbs
from logicqa.logic.english.vocabulary import (
    CONJUNCTIONS,
    CUES,
    DETERMINERS,
    FINITE_TAGS,
    PREPOSITIONS,
    TAILS,
    Phrases,
    Words,
    get_lower,
    get_tag,
    get_word_class,
    has_any,
)

_COORDINATORS = Phrases(CUES["joints"])


class Boundary(NamedTuple):
    start: int
    end: int
    kind: str


def match_boundary(words: Words, index: int) -> tuple[int, str] | None:
    """The end and kind of the comma or conjunction at `index`."""
    comma = get_lower(words, index) == ","
    if not (matched := _COORDINATORS.match(words, index + comma)):
        return (index + 1, "COMMA") if comma else None
    end, kind = matched
    if words[end - 1].lower == "that" and is_subject_that(words, end - 1) and end - 1 > index + comma:
        end -= words[index + comma].lower in CONJUNCTIONS
    if kind == "SO" and not comma and end < len(words) and (is_adjective(words[end]) or is_adverb(words[end])):
        return None
    return end, "COMMA_" + kind if comma and kind in ("AND", "OR", "BUT") else kind


def is_subject_that(words: Words, index: int) -> bool:
    """Whether the "that" at `index` is a pronoun, as in "and that is wrong"."""
    return get_tag(words, skip_adverbs(words, index + 1)) in FINITE_TAGS and not any(
        word.lower in ("that", "which", "who") for word in words[:index]
    )


def has_boundary(words: Words, start: int, end: int) -> bool:
    return any(match_boundary(words, at) or WEAK_CUES.match(words, at) for at in range(start, end))


def select_boundary(words: Words, first: int, verb: int, buffer: SymbolBuffer) -> Boundary | None:
    """The best place to end the clause of verb `first` and start that of `verb`."""
    # An embedded verb with no boundary after it belongs to the second clause's subject.
    finite_verbs = (at for at in range(verb - 1, first, -1) if words[at].tag in FINITE_TAGS)
    previous = next((at for at in finite_verbs if has_boundary(words, at + 1, verb - 1)), first)
    if options := [
        boundary for at in range(previous + 1, verb) if (boundary := _match_candidate(words, at, verb, buffer))
    ]:
        return min(options, key=lambda boundary: _compute_cost(words, boundary, verb, buffer))
    if not buffer.awaited or is_reduced_relative(words, first):
        return None
    start = next((at for at in range(verb - 1, previous, -1) if _may_start_subject(words, at)), None)
    return Boundary(start, start, "COMMA") if start else None  # "If it rains we stay"


def find_echo_boundary(words: Words, verb: int) -> Boundary | None:
    """The boundary before "so did Ann" or "nor is it late", whose verb stands before its subject."""
    for index in range(verb + 1, len(words) - 2):
        word, after = words[index], words[index + 1]
        if word.lower not in get_word_class("echoes") or words[index - 1].lower not in (",", "and"):
            continue
        correlated = word.lower == "nor" and has_any(words[:index], ("neither",))
        if is_auxiliary(after) and after.tag in FINITE_TAGS and not correlated:
            return Boundary(index - 1, index, "COMMA_AND")
    return None


def iter_independent_parts(words: Words) -> Iterator[Words]:
    """The parts of a sentence that can each be asserted without the others."""
    while cut := _find_independent_boundary(words):
        yield words[:cut]
        words = words[cut + 1 :]
    yield words


def _find_independent_boundary(words: Words) -> int | None:
    """A semicolon, or the comma before "but" or "however", that nothing before it reaches across."""
    for index in range(2, len(words) - 2):
        marker = MARKERS.match(words, index + 1) if words[index].lower == "," else None
        if words[index].lower != ";" and not (marker and marker[1] == "contrast"):
            continue
        first = words[:index]
        if any(word.lemma in get_word_class("reporting") | get_word_class("far_reaching") for word in first):
            return None
        clauses = count_clauses(first)
        waits = STRONG_CUES.search(first) and (clauses < 2 or marker)
        if (
            clauses
            and not waits
            and not TAILS.match(words, index + 1)
            and find_main_verb(words[(marker[0] if marker else index + 1) :])
        ):
            return index
    return None


def is_reduced_relative(words: Words, verb: int) -> bool:
    """Whether the past tense at `verb` can be a participle, as in "the goods sent in May arrived"."""
    word = words[verb]
    goes_on = get_lower(words, verb + 1) in PREPOSITIONS or get_tag(words, verb + 1) in FINITE_TAGS
    return word.tag == "VBD" and is_participle(word.lower) and not is_auxiliary(word) and goes_on


def _match_candidate(words: Words, index: int, verb: int, buffer: SymbolBuffer) -> Boundary | None:
    before, comma = words[index - 1].lower, words[index].lower == ","
    longer = WEAK_CUES.match(words, index - 1) or _COORDINATORS.match(words, index - 1)  # "only after", "and so"
    if (before == "," and match_boundary(words, index)) or (longer and longer[0] > index):
        return None
    cue = WEAK_CUES.match(words, index + comma) or (DETACHED_CUES.match(words, index + 1) if comma else None)
    matched = cue or match_boundary(words, index)
    if not matched or matched[0] >= verb:
        return None
    end, kind = matched
    if not cue:
        return Boundary(index, end, kind)
    subject = words[end:verb]
    broken = has_any(subject, (",",)) or (kind != "WHEN" and has_any(subject, CONJUNCTIONS))
    if before in CONJUNCTIONS | {"so"} or broken or subject[0].lower in PREPOSITIONS:
        return None
    opens_main_clause = comma and buffer.awaited and buffer.precedes_two_clauses(words[end:])
    return Boundary(index, index + 1, "COMMA") if opens_main_clause else Boundary(index, end, kind)


def _compute_cost(words: Words, boundary: Boundary, verb: int, buffer: SymbolBuffer) -> tuple[int, ...]:
    """Lower for a boundary that leaves a whole subject, that seldom joins phrases, and that is near the verb."""
    subject = words[boundary.end : verb]
    commas = has_any(subject, (",",))
    set_off = subject[-1].lower == "," or bool(MARKERS.match(subject)) or subject[0].lower in PREPOSITIONS
    if boundary.kind in SUBORDINATORS or boundary.kind == "THEN":
        weakness = 0
    else:
        weakness = {"AND": 2, "OR": 2, "COMMA": 1 if buffer.awaited else 3}.get(boundary.kind, 1)
    plural = any(is_plural(word) or word.lower == "and" or word.tag == "PRP" for word in subject)
    disagrees = words[verb].tag == "VBP" and not plural
    return commas and not set_off, weakness, disagrees, boundary.start if commas else -boundary.start


def _may_start_subject(words: Words, index: int) -> bool:
    word, before = words[index], words[index - 1]
    starts_name = is_capitalised(word) and not is_capitalised(before) and before.lower not in DETERMINERS
    return word.tag == "PRP" or word.lower in DETERMINERS or word.lower == "there" or starts_name
