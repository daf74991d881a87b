"""Splits a sentence into its main clauses, each with the subordinate clauses that restrict it."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from logicqa.logic.english.morphology import is_base_verb
from logicqa.logic.question.clauses import find_finite_verb, parse_clause, starts_clause, starts_with_verb
from logicqa.logic.question.lexicon import COORDINATORS, CUES, OPENERS, PREPOSITIONS, RELATIVIZERS, get_class
from logicqa.logic.question.phrases import (
    DASHES,
    LIST_MARKER,
    Phrase,
    find_index,
    get_lower,
    has_list,
    is_noun,
    iter_top_level,
    make_word,
    trim_phrase,
)

_AMBIGUOUS_CUES = get_class("ambiguous_cues")
_MAX_LABEL_WORDS = 4


@dataclass(frozen=True, slots=True)
class Adjunct:
    """`kind` is a key of the `cues` or `openers` table, or "FRAME" for a phrase such as "For bulk billing"."""

    kind: str
    words: Phrase = ()
    cue: Phrase = ()
    is_alternative: bool = False  # "or" joins it to the adjunct before it


@dataclass(frozen=True, slots=True)
class MainClause:
    words: Phrase
    adjuncts: tuple[Adjunct, ...]


def split_sentence(words: Phrase) -> Iterator[MainClause]:
    shared: tuple[Adjunct, ...] = ()
    words = _undo_negative_inversion(_unwrap_conditions(trim_phrase(words)))
    while words:
        leading, words = _take_leading_adjuncts(words)
        shared = leading or shared
        end = _find_next_main_clause(words)
        core, trailing = _take_trailing_adjuncts(trim_phrase(words[:end]))
        if core:
            yield MainClause(
                core, tuple(each for each in shared + trailing if each.words or each.kind.endswith("CASE"))
            )
        words = trim_phrase(words[end:])


def _unwrap_conditions(words: Phrase) -> Phrase:
    """Moves each parenthesis that holds a condition or an exception to the end of the sentence."""
    for start, word in enumerate(words):
        cue = CUES.match(words, start + 1 + (get_lower(words, start + 1) == "but")) if word.lower == "(" else None
        if cue and cue[1] in ("ONLY_IF", "UNLESS") and not has_list(words):
            end = next((index for index in range(start, len(words)) if words[index].lower == ")"), len(words))
            return (
                *_unwrap_conditions(trim_phrase(words[:start] + words[end + 1 :])),
                make_word(",", ","),
                *words[start + 1 : end],
            )
    return words


def _undo_negative_inversion(words: Phrase) -> Phrase:
    """ "Under no circumstances may you share it" becomes "you may not share it"."""
    is_negative = get_lower(words, 0) == "never" or (
        get_lower(words, 0) in PREPOSITIONS and get_lower(words, 1) == "no"
    )
    modal = find_index(words, lambda word: word.tag == "MD") if is_negative else len(words)
    verb = find_index(words, lambda word: is_base_verb(word.lower) and not is_noun(word), modal + 2)
    if verb == len(words) or words[modal + 1].tag in ("VB", "RB"):  # "At no cost, you may upgrade"
        return words
    return (*words[modal + 1 : verb], words[modal], make_word("not", "RB"), *words[verb:])


def _match_cue(words: Phrase, index: int) -> tuple[int, str] | None:
    """The end and the kind of the cue at `index`, if it is one there."""
    if (match := CUES.match(words, index)) is None or match[0] == len(words):
        return None
    end, kind = match
    if kind == "NONE" or (kind == "SUBJECT_TO" and index > 0 and words[index - 1].lower != ","):
        return None
    cue, following = words[index].lower, words[end]
    if cue in _AMBIGUOUS_CUES and end == index + 1 and following.lower != LIST_MARKER:
        has_subject = following.tag in ("PRP", "PRP$", "EX", "DT") or index == 0
        is_relative = cue == "where" and index > 0
        is_governed = (
            cue in ("provided", "after")
            and index > 0
            and words[index - 1].tag.startswith("VB")
            and following.lower != "you"
        )
        if is_relative or is_governed or not (has_subject and starts_clause(words, end)):
            return None
    if cue == "while" and index == 0 and following.lower != "you":
        return end, "ASIDE"
    return match


def _take_leading_adjuncts(words: Phrase) -> tuple[tuple[Adjunct, ...], Phrase]:
    adjuncts: list[Adjunct] = []
    while words:
        lowers = [word.lower for word in words[: _MAX_LABEL_WORDS + 1]]
        cue = _match_cue(words, 0)
        if ":" in lowers and find_finite_verb(words[: lowers.index(":")]) is None and cue is None:
            start, adjunct = lowers.index(":") + 1, Adjunct("LABEL", words[: lowers.index(":")])
        elif cue is None and (opener := OPENERS.match(words)) and opener[0] < len(words):
            start, adjunct = opener[0], Adjunct(opener[1])
        elif cue or words[0].lower in PREPOSITIONS | {"while", "when"}:
            is_infinitive = words[0].lower == "to" and is_base_verb(get_lower(words, 1))
            cue_end, kind = cue or ((1, "PURPOSE") if is_infinitive else (0, "FRAME"))
            if (main_start := _find_main_clause(words, cue_end, kind)) is None:
                break
            start, adjunct = main_start, Adjunct(kind, trim_phrase(words[cue_end:main_start]), words[:cue_end])
        else:
            break
        adjuncts += [] if adjunct.kind == "NEUTRAL" else [adjunct]
        words = trim_phrase(words[start:])
    return tuple(adjuncts), words


def _find_main_clause(words: Phrase, start: int, kind: str) -> int | None:
    """The index at which the main clause starts, after the leading adjunct whose content starts at `start`."""
    own_verb = find_finite_verb(words[start:]) if kind not in ("PURPOSE", "FRAME", "EXCEPT", "SUBJECT_TO") else None
    indices = list(iter_top_level(words, start + (own_verb or 0) + 1))
    for index in indices:
        is_after_comma = words[index - 1].lower in (",", ":") and words[index].lower not in COORDINATORS
        rest = words[index:]
        if is_after_comma and (
            starts_clause(rest) or _match_cue(rest, 0) or rest[0].lower in ("then", "please", "just")
        ):
            return index
    for index in indices:
        if words[index - 1].lower == "," and starts_with_verb(words[index:]) and words[index].tag == "VB":
            return index
    for index in indices:
        previous = words[index - 1].lower
        is_embedded = previous in COORDINATORS | RELATIVIZERS | PREPOSITIONS or CUES.match(words, index - 1)
        opens_subject = words[index].tag in ("PRP", "PRP$") or words[index].lower == "the"
        if opens_subject and not is_embedded and starts_clause(words, index):
            verb_index = index + (find_finite_verb(words[index:]) or 0)
            is_object = any(
                is_noun(one) and other.tag in ("DT", "PRP") for one, other in pairwise(words[index:verb_index])
            )
            if not is_object and (words[verb_index].tag == "MD" or words[index].lower in ("you", "we")):
                return index
    follows_verb = (index for index in indices if words[index - 1].tag.startswith("VB") and is_noun(words[index]))
    return next(
        (index for index in follows_verb if any(word.tag == "MD" for word in words[index + 1 : index + 2])), None
    )


def _find_next_main_clause(words: Phrase) -> int:
    """The index of the separator before the next main clause, or `len(words)`."""
    has_condition = False
    for index in iter_top_level(words, 1):
        word = words[index].lower
        has_condition |= (cue := _match_cue(words, index)) is not None and cue[1] in ("IF", "ONLY_IF", "UNLESS")
        has_condition |= word == "that"
        is_strong = (
            word in DASHES
            or (word == "so" and words[index - 1].lower == ",")
            or (word in (";", ":", "but") and not has_condition)
        )
        if not (is_strong or (word == "and" and not has_condition)) or get_lower(words, index + 1) == LIST_MARKER:
            continue
        is_complete = word == ";" or parse_clause(words[:index]) or starts_with_verb(words[:index])
        if is_complete and (rest := trim_phrase(words[index + 1 :])):
            adjuncts, main = _take_leading_adjuncts(rest)
            is_certain = (
                is_strong
                or get_lower(main, 0) in ("you", "we", "they")
                or (words[index - 1].lower == "," and _has_modal(main))
            )
            is_command = (adjuncts or word == "so") and starts_with_verb(main)
            if is_certain and main and (starts_clause(main) or is_command):
                return index
    return len(words)


def _has_modal(words: Phrase) -> bool:
    return (index := find_finite_verb(words)) is not None and (
        words[index].tag == "MD" or words[index].lemma in ("be", "have", "do")
    )


def _take_trailing_adjuncts(words: Phrase) -> tuple[Phrase, tuple[Adjunct, ...]]:
    cues: list[tuple[int, int, str]] = []
    for index in iter_top_level(words, 1):
        if (not cues or index >= cues[-1][1]) and (cue := _match_cue(words, index)):
            is_in_condition = bool(cues) and cues[-1][2] in ("IF", "ONLY_IF", "UNLESS")
            is_coordinated = words[index - 1].lower in (*COORDINATORS, ",")
            is_nested = words[index].lower in _AMBIGUOUS_CUES or cue[1] in ("WITHOUT", "EXCEPT", "PURPOSE", "ASIDE")
            if not (is_in_condition and (is_nested or words[index - 1].lower in DASHES) and not is_coordinated):
                cues.append((index, *cue))
    if not cues:
        return words, ()
    core, adjuncts = trim_phrase(words[: cues[0][0]]), list[Adjunct]()
    for (start, content_start, kind), end in zip(cues, [*(cue[0] for cue in cues[1:]), len(words)], strict=True):
        content = words[content_start:end]
        if find_finite_verb(core) is None and not starts_with_verb(core):  # "Staff, except interns, may ..."
            verb = next((index for index in iter_top_level(content) if content[index].tag == "MD"), len(content))
            core, content = core + content[verb:], content[:verb]
        is_alternative = words[start - 1].lower == "or"
        if (
            is_alternative
            and not adjuncts
            and (
                limits := [index for index in iter_top_level(core, 1) if core[index].lower in get_class("time_limits")]
            )
        ):
            core, adjuncts = (
                core[: limits[-1]],
                [Adjunct("IF", core[limits[-1] :])],
            )  # "after 25 years or when you sell"
        if content := trim_phrase(content):
            adjuncts.append(Adjunct(kind, content, words[start:content_start], is_alternative))
    return core, tuple(adjuncts)
