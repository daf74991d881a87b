"""Takes what stands before a clause's subject: frames, markers, weak cues and adjuncts.

Each `_take` function emits what it finds at the start of the words, and returns how many words that was.
"""

from logicqa.logic.english.morphology import (
    is_adverb,
    is_capitalised,
    is_nominal,
    is_plural,
    make_existential_words,
    make_implicit_word,
)
from logicqa.logic.english.syntax.connectives.normalization import MARKERS, Marker, make_marker
from logicqa.logic.english.syntax.connectives.symbols import (
    COORDINATOR_KINDS,
    DETACHED_CUES,
    OPENERS,
    SUBORDINATORS,
    WEAK_CUES,
    SymbolBuffer,
)
from logicqa.logic.english.syntax.counting import match_counting_phrase
from logicqa.logic.english.syntax.verb_recovery import looks_like_clause, recover_verb, recover_verbs
from logicqa.logic.english.syntax.verbs import find_main_verb, has_finite, is_auxiliary, is_fragment
from logicqa.logic.english.vocabulary import (
    CUES,
    DETERMINERS,
    FINITE_TAGS,
    PREPOSITIONS,
    TIMES,
    Phrases,
    Words,
    find_word,
    get_lower,
    get_span,
    get_word_class,
    has_any,
    strip_punctuation,
)
from logicqa.logic.reading import Word

_FRAMES = Phrases(CUES["frames"])
_BEFORE_COMMA = Phrases(CUES["marker_places"]["before_comma"])


def take_openers(words: Words, buffer: SymbolBuffer) -> Words:
    """Emit the openers, and return the words after them."""
    takers = (_take_frame, _take_marker, _take_weak_cue, _take_correlative, _take_adjunct)
    while words and (taken := next(filter(None, (take(words, buffer) for take in takers)), 0)):
        words = strip_punctuation(words[taken:])
    return words


def _take_frame(words: Words, buffer: SymbolBuffer) -> int:
    if not (matched := _FRAMES.match(words)):
        return 0
    end, kind = matched
    if end < len(words) and words[end - 1].lower != "that" and not has_finite(words[end:]):
        return 0
    supposes = words[0].lower in get_word_class("supposing") and has_any(words + buffer.rest, ("then",))
    buffer.emit("IF" if supposes else kind, words[:end])
    return end


def _take_marker(words: Words, buffer: SymbolBuffer) -> int:
    if not (matched := MARKERS.match(words)):
        return 0
    end, kind = matched
    ambiguous = (ordinary := _BEFORE_COMMA.match(words)) and ordinary[0] == end
    echoes = words[0].lower == "so" and end < len(words) and is_auxiliary(words[end])
    if echoes or (ambiguous and get_lower(words, end) not in (",", "")):
        return 0
    if kind in ("otherwise", "then") and buffer.last in COORDINATOR_KINDS:
        buffer.symbols[-1].kind = "SEMI"
    buffer.markers.append(make_marker(words[:end]))
    return end


def _take_weak_cue(words: Words, buffer: SymbolBuffer) -> int:
    if not (matched := WEAK_CUES.match(words) or DETACHED_CUES.match(words)):
        return 0
    end, kind = matched
    is_for = words[0].lower == "for"
    before_cue = is_for and len(words) == 1 and bool(buffer.rest)  # "For if ..."
    if not before_cue and not _starts_clause(words, end, buffer):
        return 0
    if before_cue or (is_for and not buffer.symbols):
        buffer.markers.append(Marker("for", "reason", get_span(words[:1])))
    else:
        buffer.emit(kind, words[:end])
    return end


def _starts_clause(words: Words, start: int, buffer: SymbolBuffer) -> bool:
    cue, comma = words[0].lower, find_word(words, (",",))
    piece = words[start:comma]
    if not piece or piece[0].tag == "CD" or piece[0].lower in PREPOSITIONS:
        return False
    if cue == "when" and find_main_verb(piece) is None:
        return recover_verb(piece) or is_fragment(piece)
    if not has_finite(piece) and cue in get_word_class("may_open_clause"):
        recover_verbs(words[:comma])
    if not find_main_verb(piece):
        return False
    if comma or buffer.rest:
        return True
    return piece[0].tag == "PRP" if cue == "for" else bool(buffer.symbols) or buffer.precedes_two_clauses(piece)


def _take_correlative(words: Words, buffer: SymbolBuffer) -> int:
    first = words[0].lower
    if first not in get_word_class("correlatives"):
        return 0
    if first != "neither" and get_lower(words, 1) == "that":
        return 2
    if not _joins_clauses(words):
        return 0
    if first != "both":
        buffer.emit(first.upper(), words[:1])
    return 1


def _joins_clauses(words: Words) -> bool:
    """Whether a leading "either" has a whole clause before its "or", rather than half of a subject."""
    both = words[0].lower == "both"
    partner = find_word(words, ("and",) if both else ("or", "nor"))
    if partner is None or words[1].lower == "of":
        return False
    first, second = words[1:partner], words[partner + 1 :]
    parallel = (
        has_finite(second) and is_plural(second[(find_main_verb(second) or 1) - 1]) and not is_capitalised(second[0])
    )
    if not has_finite(first) and looks_like_clause(first, needed=not parallel):
        recover_verb(first)
    return find_main_verb(first) is not None and (not both or words[1].lower in DETERMINERS or is_capitalised(words[1]))


def _take_adjunct(words: Words, buffer: SymbolBuffer) -> int:
    comma = find_word(words, (",",))
    lead = words[:comma]
    if has_finite(lead) or (comma is None and not buffer.precedes_two_clauses([])):
        return 0
    rest = buffer.rest if comma is None else words[comma + 1 :]
    if not lead or not rest or not _is_adjunct(lead, rest[0]):
        return 0
    if buffer.last in SUBORDINATORS and is_fragment(lead) and not buffer.precedes_two_clauses(rest):
        return 0
    end, kind = OPENERS.match(words) or (0, "")
    if kind == "event" and end < len(lead):
        buffer.emit("IF", lead[:end])
        buffer.emit("CLAUSE", [*make_existential_words(lead[0]), *lead[end:]])
        buffer.emit("COMMA", [make_implicit_word(",", ",", lead[-1])])
    elif kind == "override":
        buffer.markers.append(Marker(words[0].lower, kind, get_span(words[:1])))
    elif kind != "preamble":
        buffer.emit("SOURCE" if kind == "source" else "ADJUNCT", lead)
    return len(lead)


def _is_adjunct(lead: Words, following: Word) -> bool:
    if lead[0].lower in get_word_class("stressing") and len(lead) > 1:
        lead = lead[1:]
    first, alone = lead[0], len(lead) == 1
    if following.tag in FINITE_TAGS or following.lower in ("who", "which") or match_counting_phrase(lead, 0):
        return False
    timed = lead[-1].lower in TIMES and len(lead) <= 3 and first.lower != "the"
    relates = first.tag in ("JJ", "RB") and get_lower(lead, 1) in PREPOSITIONS  # "contrary to"
    verbal = first.tag in ("VBN", "VBG") and (not alone or following.tag in ("PRP", "NNP", "DT"))
    adverbial = (
        is_adverb(first) and first.lower not in get_word_class("focusing") and (alone or not is_nominal(lead[1]))
    )
    return (
        first.lower in PREPOSITIONS
        or first.tag == "IN"
        or any((timed, relates, verbal, adverbial))
        or bool(OPENERS.match(lead))
    )
