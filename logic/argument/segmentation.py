"""Cuts sentences into argumentative units: the clauses that can support or attack one another.

Cues and the dependency parse decide the cuts, so a sentence that the reader keeps opaque is segmented like any other.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field

from logicqa.logic.argument.patterns import find_lists, get_pattern, has_phrase, join_words, match_prefix, select_words
from logicqa.logic.argument.syntax import (
    Words,
    find_subjects,
    get_subtree,
    has_finite_verb,
    is_punctuation,
    strip_punctuation,
)
from logicqa.logic.reading import Word

_MAX_CUE_WORDS = 22
_MAX_LABEL_WORDS = 5  # "City council member:"
_MAX_SOURCE_WORDS = 16  # before the verb of a report
_MAX_SEGMENTS = 12  # in one sentence


@dataclass(slots=True, eq=False)
class Segment:
    """A clause without its leading cues. A subordinate one has the clause that it depends on as `host`."""

    words: Words
    signals: set[str] = field(default_factory=set)
    host: Segment | None = None
    frame: Words = ()  # the "critics say that" before a reported view, which `words` includes


def segment_sentence(words: Words, statement_starts: frozenset[int]) -> list[Segment]:
    """The segments in text order. `statement_starts` has the offsets at which the reader begins a statement."""
    segments: list[Segment] = []
    pending: list[Segment] = []  # fronted subordinate clauses, whose host is still to come
    signals: set[str] = set()
    rest = _strip_label(list(words))
    while rest := _strip_lead_in(rest, signals):
        previous = segments[-1] if segments else None
        relation, length = _match_subordinator(rest)
        trailing = previous is not None and not pending and not signals - {"continues"}
        if relation and not trailing and (end := _find_fronted_end(rest, length)):
            for part in _split_conjuncts(rest[length:end], statement_starts):
                pending.append(_build_segment(part, {relation}))
                segments.append(pending[-1])
            rest = rest[end:]
            continue
        if relation and (trailing or relation == "gives_reason"):
            signals.add(relation)
            rest = _strip_lead_in(rest[length:], signals) or rest
        splits_at_and = not signals & {"concludes", "summarizes", "own_view"}
        end = len(rest) if len(segments) >= _MAX_SEGMENTS else _find_cut(rest, statement_starts, splits_at_and)
        segment = _build_segment(rest[:end], signals)
        if previous and trailing:
            _attach_to_previous(segment, previous, bool(relation))
        for subordinate in pending:
            subordinate.host = segment
        segments.append(segment)
        rest, pending, signals = (
            rest[end:],
            [],
            {"after_colon"} if rest[end : end + 1] and rest[end].text == ":" else set(),
        )
    if words and words[-1].text == "?" and segments:
        segments[-1].signals.add("asks")
    return [segment for segment in segments if segment.words]


def _attach_to_previous(segment: Segment, previous: Segment, is_subordinate: bool) -> None:
    """In "A because B and C", both B and C depend on A. What follows a report in its sentence is reported too."""
    if is_subordinate:
        segment.host = previous
    elif "continues" in segment.signals:
        segment.host = previous.host
        segment.signals |= previous.signals & {"gives_reason", "concedes", "exemplifies"}
    if segment.signals & {"continues", "gives_reason"}:
        segment.signals |= previous.signals & {"reported", "from_opponents"}


def _build_segment(words: Words, signals: set[str]) -> Segment:
    signals = set(signals)
    words = strip_punctuation(_strip_lead_in(words, signals))
    frame = _find_report_frame(words)
    text = join_words(words[len(frame) :])
    if frame:
        signals.add("reported")
        if has_phrase("classes", "opponents", join_words(frame)):
            signals.add("from_opponents")
        signals |= find_lists("inside", join_words(frame)) & {"contrasts", "concludes"}
    else:
        signals |= find_lists("inside", text)
        if match_prefix("start", text)[1]:
            signals.add("refers_back")
    return Segment(words, signals, frame=frame)


def _find_report_frame(words: Words) -> Words:
    """The words up to what a third party is said to think."""
    opening = join_words(words[: _MAX_SOURCE_WORDS + 4])
    if named_view := get_pattern("report", "named_view").match(opening):
        return select_words(words, named_view)
    match = get_pattern("report", "verb").search(opening)
    if not match:
        return ()
    start = match.string.count(" ", 0, match.start())
    end = start + match[0].count(" ") + 1
    source, content = words[:start], words[end:]
    is_verb = words[start].tag.startswith("VB") and words[start].dep not in ("relcl", "acl", "xcomp", "amod", "pcomp")
    source_text = join_words(source)
    if not (source and is_verb and has_finite_verb(content)) or not (
        match[0].endswith("that") or find_subjects(content)
    ):
        return ()
    excluded = has_phrase("report", "excluded_sources", source_text)
    return () if excluded else words[:end]


def _strip_label(words: Words) -> Words:
    """The sentence without a speaker's name and colon."""
    colon = next((index for index, word in enumerate(words[: _MAX_LABEL_WORDS + 1]) if word.text == ":"), 0)
    is_label = colon and not find_subjects(words[:colon]) and not match_prefix("lead_in", join_words(words))[1]
    return words[colon + 1 :] if is_label else words


def _strip_lead_in(words: Words, signals: set[str]) -> Words:
    """The words after the leading cues, whose names are added to `signals`."""
    while words:
        name, length = match_prefix("lead_in", join_words(words[:_MAX_CUE_WORDS]))
        if length and strip_punctuation(words[length:]):
            signals.add(name)
        elif is_punctuation(words[0]) and not _opens_quotation(words):
            length = 1
        else:
            break
        words = words[length:]
    return words


def _opens_quotation(words: Words) -> bool:
    """Whether the first word is a quotation mark or bracket that belongs to the clause, and not to a cue."""
    has_cue = bool(match_prefix("lead_in", join_words(words[1:_MAX_CUE_WORDS]))[1])
    return words[0].text in ('"', "'", "(") and len(strip_punctuation(words)) > 1 and not has_cue


def _match_subordinator(words: Words, allow_weak: bool = True) -> tuple[str, int]:
    text = join_words(words[:_MAX_CUE_WORDS])
    relation, length = match_prefix("subordinators", text)
    if not length and allow_weak:
        relation, length = match_prefix("weak_subordinators", text)
    if not length or not has_finite_verb(words[length:]):
        return "", 0
    if words[0].lower in ("since", "as", "for") and words[0].dep in ("prep", "advmod") and not _opens_clause(words[1:]):
        return "", 0
    if words[0].lower == "for" and any(word.tag == "TO" for word in _take_until_comma(words)):
        return "", 0  # "For a debate to be productive, ..."
    return relation, length


def _take_until_comma(words: Words) -> Words:
    return words[: next((index for index, word in enumerate(words) if word.text == ","), len(words))]


def _opens_clause(words: Words) -> bool:
    first_part = _take_until_comma(strip_punctuation(words))
    return has_finite_verb([word for word in first_part if word.dep != "relcl"]) and words[0].dep != "pobj"


def _find_fronted_end(words: Words, cue_length: int) -> int:
    """The index of the comma that ends a fronted subordinate clause, or 0."""
    commas = [
        index
        for index, word in enumerate(words)
        if word.text == "," and has_finite_verb(words[cue_length:index]) and _has_verb(words[index:])
    ]
    if not commas:
        return 0
    verb = next((word for word in words if word.index == words[cue_length - 1].head and word.dep == "advcl"), None)
    parsed_end = words.index(get_subtree(words, verb)[-1]) if verb else 0
    before_subject = [index for index in commas if words[index + 1].tag not in ("CC", "WDT", "WP")] or commas
    return next((index for index in before_subject if index >= parsed_end), before_subject[0])


def _split_conjuncts(words: Words, statement_starts: frozenset[int]) -> Iterator[Words]:
    start = 0
    for index, word in enumerate(words[:-1]):
        if word.lower == "and" and _separates_clauses(words[start:index], words[index + 1 :], statement_starts):
            yield words[start:index]
            start = index + 1
    yield words[start:]


def _has_verb(words: Words) -> bool:
    return any(word.tag.startswith(("VB", "MD")) for word in words)


def _is_main_clause(words: Words) -> bool:
    """Whether the run could end a sentence: it has a clause of its own, or is an imperative."""
    if not words or words[-1].lemma in ("be", "not"):
        return False
    if find_subjects(words) or words[0].tag == "VB" or words[0].lemma == "do":
        return True
    return has_finite_verb(words) and not has_phrase("inside", "conditional", join_words(words))


def _starts_with_subject(words: Words) -> bool:
    """Whether a clause with its own subject begins here, unlike in "and thus saves money when it rains"."""
    rest = _strip_lead_in(words, set())
    if (
        not rest
        or rest[0].tag.startswith(("MD", "VBZ", "VBD", "VBP"))
        or rest[0].tag == "VB"
        or (rest[0].lower, rest[0].dep) == ("that", "mark")
    ):
        return False
    return bool(find_subjects(rest)) and not (rest[0].tag == "VBG" and rest[0].dep not in ("csubj", "nsubj", "amod"))


def _separates_clauses(left: Words, right: Words, statement_starts: frozenset[int]) -> bool:
    content = _strip_lead_in(right, set())
    reader_agrees = any(word.start in statement_starts for word in [*right[:1], *content[:1]])
    if not (reader_agrees and _is_main_clause(strip_punctuation(left)) and _starts_with_subject(right)):
        return False
    return right[0].dep != "conj" or not right[0].tag.startswith(("NN", "JJ"))  # "the social and political cost is"


def _find_cut(words: Words, statement_starts: frozenset[int], splits_at_and: bool) -> int:
    """The index at which the next segment begins."""
    text, depth, offset = join_words(words), 0, 0
    for index, word in enumerate(words):
        depth += (word.text == "(") - (word.text == ")")
        start, offset = offset, offset + len(word.lower) + 1
        if index < 2 or depth > 0 or word.tag not in ("IN", "CC", "RB", ":", "WDT", "DT", "VBN", "VBG", "HYPH"):
            continue
        after_pause = is_punctuation(words[index - 1])
        if get_pattern("coordinators", "punctuation").match(text, start):
            is_cut = _starts_with_subject(words[index + 1 :]) and (word.text in ";:" or text.count(word.lower) == 1)
            is_cut = is_cut or (word.text == ";" and has_finite_verb(words[index + 1 :]))
        elif match := get_pattern("coordinators", "strong").match(text, start):
            is_adverb = word.tag == "RB" and word.lower != "so" and not after_pause
            is_degree = (
                word.lower == "so" and not after_pause and words[index + 1 :][:1] and _is_graded(words[index + 1])
            )
            is_cut = not (is_adverb or is_degree) and _starts_with_subject(words[index + match[0].count(" ") + 1 :])
        elif get_pattern("coordinators", "weak").match(text, start):
            allowed = splits_at_and or after_pause
            is_cut = allowed and _separates_clauses(words[:index], words[index + 1 :], statement_starts)
        else:
            is_cut = bool(_match_subordinator(words[index:], after_pause or _is_causal_as(words, index))[1])
        if is_cut and _is_main_clause(strip_punctuation(words[:index])):
            return index
    return len(words)


def _is_causal_as(words: Words, index: int) -> bool:
    """ "It matters as it saves time", but not "as cheap as it was"."""
    compares = has_phrase("grammar", "comparisons", join_words(words[:index]))
    return words[index].lower == "as" and words[index].dep == "mark" and not compares and len(words) - index > 4


def _is_graded(word: Word) -> bool:
    return word.tag.startswith(("JJ", "RB", "VBN")) and word.dep != "amod"
