"""Cuts a sentence into symbols: first at the cues that always start a clause, then between the clauses left over."""

from logicqa.logic.english.morphology import make_implicit_word
from logicqa.logic.english.syntax.connectives.boundaries import (
    find_echo_boundary,
    is_reduced_relative,
    match_boundary,
    select_boundary,
)
from logicqa.logic.english.syntax.connectives.enumerations import StatementList, read_list
from logicqa.logic.english.syntax.connectives.inversion import restore_word_order
from logicqa.logic.english.syntax.connectives.normalization import normalize_sentence
from logicqa.logic.english.syntax.connectives.openers import take_openers
from logicqa.logic.english.syntax.connectives.reports import find_reported_content, find_trailing_source
from logicqa.logic.english.syntax.connectives.strong_cues import match_strong_cue
from logicqa.logic.english.syntax.connectives.symbols import (
    CLOSERS,
    COORDINATOR_KINDS,
    SUBORDINATORS,
    Symbol,
    SymbolBuffer,
)
from logicqa.logic.english.syntax.tagging import retag
from logicqa.logic.english.syntax.verb_recovery import recover_main_clause, recover_verbs
from logicqa.logic.english.syntax.verbs import (
    add_subject_placeholder,
    count_clauses,
    find_main_verb,
    has_finite,
    is_auxiliary,
    is_fragment,
    iter_main_verbs,
)
from logicqa.logic.english.vocabulary import (
    CONJUNCTIONS,
    FINITE_TAGS,
    TAILS,
    UnreadableError,
    Words,
    find_word,
    get_lower,
    has_any,
    strip_punctuation,
)

_BEFORE_CUE = CONJUNCTIONS | {",", "so", "then", "yet"}


def segment_clauses(sentence: Words, asked: bool = False) -> list[Symbol]:
    words, markers = normalize_sentence(sentence)
    buffer = SymbolBuffer(asked)
    listed = read_list(words)
    if isinstance(listed, StatementList):
        _segment_at_cues(listed.before, buffer, listed.items[0])
        buffer.emit("COUNT", listed.pointer).bounds = listed.bounds
        for item in listed.items:
            buffer.emit("ITEM", [make_implicit_word(";", ":", item[0])])
            _segment_at_cues(item, buffer)
        buffer.emit("END", [])
        _segment_at_cues(listed.after, buffer)
    else:
        if comma := find_trailing_source(listed):
            buffer.emit("SOURCE", listed[comma + 1 :])
        _segment_at_cues(listed[:comma], buffer)
    symbols = buffer.symbols
    if not symbols:
        raise UnreadableError
    holders = [symbol for symbol in symbols if symbol.kind not in COORDINATOR_KINDS and symbol.words]
    for marker in markers + buffer.markers:
        next((each for each in holders if each.words[-1].end > marker.span[0]), symbols[-1]).markers.append(marker)
    return symbols


def _segment_at_cues(words: Words, buffer: SymbolBuffer, first_item: Words | None = None) -> None:
    """`first_item` belongs to a list that follows the words."""
    start = index = 0
    while index < len(words):
        if not (matched := match_strong_cue(words, start, index, list_follows=bool(first_item))):
            index += 1
            continue
        end, kind = matched
        buffer.rest = words[index:]
        _segment_between_cues(words[start:index], buffer)
        if _repeats_cue(kind, words[end:], buffer):
            buffer.symbols[-1].kind = buffer.last.removeprefix("COMMA_")
        else:
            buffer.emit(kind, words[index:end])
        start = index = end
    buffer.rest = first_item or []
    _segment_between_cues(words[start:], buffer)


def _repeats_cue(kind: str, rest: Words, buffer: SymbolBuffer) -> bool:
    """Whether this is the second "if" of "if A or if B", which adds nothing."""
    kinds = [symbol.kind.removeprefix("COMMA_") for symbol in buffer.symbols[-3:]]
    if kind not in SUBORDINATORS or kinds not in ([kind, "CLAUSE", "OR"], [kind, "CLAUSE", "AND"]):
        return False
    return bool(buffer.awaited) or (count_clauses(rest) == 1 and not has_any(rest, ("then",)))


def _segment_between_cues(words: Words, buffer: SymbolBuffer) -> None:
    """The words between two hard cues."""
    closing = _find_boundary_before_cue(words) if buffer.rest else len(words)
    body, boundary = words[:closing], words[closing:]
    if buffer.last not in CLOSERS and not body:
        take_openers(words, buffer)
        return
    if buffer.last in CLOSERS and (lead := match_boundary(body, 0)):
        buffer.emit(lead[1], body[: lead[0]])
        body = body[lead[0] :]
    while body := take_openers(strip_punctuation(body), buffer):
        body = _take_clause(body, buffer)
    joins = boundary and buffer.rest[0].lower not in ";:" and not TAILS.match(buffer.rest)
    if joins and buffer.last in CLOSERS | {"CLAUSE"} and (matched := match_boundary(boundary, 0)):
        buffer.emit(matched[1], boundary)


def _find_boundary_before_cue(words: Words) -> int:
    start = len(words)
    while get_lower(words, start - 1) in _BEFORE_CUE:
        start -= 1
    does_so = start and get_lower(words, start) == "so" and is_auxiliary(words[start - 1])
    return len(words) if does_so else start


def _take_clause(words: Words, buffer: SymbolBuffer) -> Words:
    """Emit the first clause of the words with what joins it to the next, and return the rest."""
    if plain := restore_word_order(words, buffer):
        return plain
    after_cue, comma = buffer.last in SUBORDINATORS, find_word(words, (",",))
    if after_cue and (is_fragment(words[:comma]) or words[0].tag in FINITE_TAGS) and not has_finite(words[1:comma]):
        words = add_subject_placeholder(words)
    recover_verbs(words, after_cue, buffer.last in ("EITHER", "NEITHER"), bool(buffer.awaited))
    if buffer.awaited and not buffer.rest:
        recover_main_clause(words)
    return _split_first_clause(words, buffer)


def _split_first_clause(words: Words, buffer: SymbolBuffer) -> Words:
    if (first := find_main_verb(words)) is None:
        buffer.emit("CLAUSE", words)
        return []
    echo = find_echo_boundary(words, first)
    later = [verb for verb in iter_main_verbs(words) if verb > first and (echo is None or verb < echo.start)]
    content = find_reported_content(words, first, later[0] if later else None, buffer)
    boundary = None
    for verb in later:
        if content is not None and content <= verb:
            break
        if boundary := select_boundary(words, first, verb, buffer):
            if verb != later[0] and boundary.kind in ("AND", "OR") and not buffer.awaited:
                boundary = None  # it may join a clause that is embedded in the first
            break
        if is_reduced_relative(words, first):
            retag(words[first], "VBN")
            return _split_first_clause(words, buffer)
    if content is not None and not boundary:
        buffer.emit("REPORT", words[:content])
        return words[content:]
    if not (boundary := boundary or echo):
        buffer.emit("CLAUSE", words)
        return []
    buffer.emit("CLAUSE", strip_punctuation(words[: boundary.start]))
    buffer.emit(boundary.kind, words[boundary.start : boundary.end])
    return words[boundary.end :]
