"""The argumentative units of a text, each with its cues and with the statements that the reader made of it."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby, pairwise

from logicqa.logic.argument.patterns import find_lists, get_pattern, has_phrase, join_words, select_words
from logicqa.logic.argument.segmentation import segment_sentence
from logicqa.logic.argument.syntax import (
    Clause,
    Words,
    collect_stems,
    get_span,
    is_content_word,
    negate_words,
    parse_clause,
    remove_parentheticals,
    render_embedded,
    render_words,
    strip_punctuation,
)
from logicqa.logic.document import BlockKind, Status
from logicqa.logic.formula import Atom, Formula, Proposition, Span, conjoin, negate, normalize
from logicqa.logic.reading import Force, Reading, Statement

SHORT_TEXT_UNITS = 12  # a longer text is no argument for one "because", and is analysed paragraph by paragraph
_MAX_ANSWER_DISTANCE = 3  # units between a view and the clause that answers it
_MAX_TITLE_WORDS = 12
_PROSE_BLOCKS = (BlockKind.PARAGRAPH, BlockKind.ITEM)


@dataclass(eq=False)
class Unit:
    """One clause of an argument. `signals` are names of lists in argument.toml, and those that `build_units` adds."""

    index: int
    sentence: int
    paragraph: int
    words: Words
    frame: Words  # the "critics say that" at the start of `words`, if the unit reports a view
    signals: set[str]
    host: Unit | None = None  # the clause that it is subordinate to
    rejected: Unit | None = None  # the view that it rejects
    denies: bool = False  # it says that `rejected` is false, not just doubtful
    resolved_text: str | None = None  # what it claims, if its own words only point to `rejected`
    premises: list[int] = field(default_factory=list)  # indices of the asserted statements in it
    statements: list[int] = field(default_factory=list)  # indices of the statements that `claim` conjoins
    is_unread: bool = False  # the reader kept some of it as an opaque proposition
    claim: Formula = field(init=False)
    view: Formula = field(init=False)  # `claim` without the frame

    @property
    def span(self) -> Span:
        return get_span(self.words)

    @property
    def content(self) -> Words:
        """The words after the frame."""
        return strip_punctuation(self.words[len(self.frame) :]) or self.words

    @cached_property
    def stems(self) -> frozenset[str]:
        return collect_stems([*self.content, *(self.rejected.content if self.rejected else ())])

    @cached_property
    def clause(self) -> Clause | None:
        return parse_clause(self.words)

    @cached_property
    def meaning(self) -> Formula:
        return normalize(self.claim)


def build_units(reading: Reading, turn_start: int = 0) -> list[Unit]:
    """The units of the running text in order. Headings, tables, code and footnotes have none.

    In a dialogue, what is said before offset `turn_start` is another speaker's view.
    """
    document = reading.document
    starts = frozenset(statement.span[0] for statement in reading.statements)
    units: list[Unit] = []
    paragraphs: dict[int, int] = {}
    for sentence_index, sentence in enumerate(reading.sentences):
        block, layout = document.find_block(sentence.span[1] - 1), document.find_sentence(sentence.span[1] - 1)
        if block is None or block.kind not in _PROSE_BLOCKS or (layout and layout.status is Status.TITLE):
            continue
        if not block.index and _is_title(reading, block.span):
            continue
        # A list belongs to the paragraph that introduces it.
        is_continuation = block.kind is BlockKind.ITEM and bool(paragraphs)
        paragraph = paragraphs.setdefault(block.index, (units[-1].paragraph if units else 0) + (not is_continuation))
        # A list item's words may repeat its lead-in, which is a unit already.
        offset = units[-1].span[1] if units else 0
        segments = segment_sentence([word for word in sentence.words if offset <= word.start < word.end], starts)
        own = {
            segment: Unit(index, sentence_index, max(paragraph, 1), segment.words, segment.frame, segment.signals)
            for index, segment in enumerate(segments, len(units))
        }
        for segment, unit in own.items():
            unit.host = own.get(segment.host) if segment.host else None
            if unit.span[1] <= turn_start:
                unit.signals |= {"reported", "from_opponents"}
        units += own.values()
    _add_context_signals(units)
    _assign_statements(units, reading)
    for unit in units:
        _resolve_rejection(unit, units[max(0, unit.index - _MAX_ANSWER_DISTANCE) : unit.index])
    return units


def split_passages(units: Sequence[Unit]) -> list[Sequence[Unit]]:
    """The paragraphs, or the whole text as one passage if it is short or has a paragraph for each sentence."""
    paragraphs: list[Sequence[Unit]] = [list(group) for _, group in groupby(units, lambda unit: unit.paragraph)]
    developed = sum(paragraph[0].sentence != paragraph[-1].sentence for paragraph in paragraphs)
    return paragraphs if len(units) > SHORT_TEXT_UNITS and developed > 1 else [units]


def _is_title(reading: Reading, span: Span) -> bool:
    """Whether a first block is a short line without final punctuation, above a text that has it."""
    line = reading.text[slice(*span)].strip()
    return len(line.split()) <= _MAX_TITLE_WORDS and line[-1:].isalnum() and "." in reading.text[span[1] :]


def _assign_statements(units: Sequence[Unit], reading: Reading) -> None:
    """Give each statement to the unit that it overlaps most, and each unit its formula."""
    starts = [unit.span[0] for unit in units]
    owned: dict[Unit, list[int]] = {unit: [] for unit in units}
    for index, statement in enumerate(reading.statements):
        start, end = statement.span
        nearby = units[max(bisect_right(starts, start) - 1, 0) : bisect_right(starts, end)]
        overlaps = {unit: min(end, unit.span[1]) - max(start, unit.span[0]) for unit in nearby}
        if overlaps and overlaps[owner := max(overlaps, key=overlaps.__getitem__)] > 0:
            owned[owner].append(index)
    for unit, indices in owned.items():
        statements = {index: reading.statements[index] for index in indices}
        unit.premises = [index for index, statement in statements.items() if statement.force is Force.ASSERTED]
        # The reader may count as part of a statement a lead-in that the unit leaves out.
        lead_in_start = units[unit.index - 1].span[1] if unit.index else 0
        unit.statements = _select_covering(unit.words, statements, reading) or _select_covering(
            unit.words, statements, reading, lead_in_start
        )
        unit.is_unread = not unit.statements or any(statements[index].unread for index in unit.statements)
        unit.claim = unit.view = _build_formula(unit.words, unit.statements, reading)
        if unit.frame:
            unit.view = _build_formula(unit.content, _select_covering(unit.content, statements, reading), reading)


def _select_covering(
    words: Words, statements: dict[int, Statement], reading: Reading, start: int | None = None
) -> list[int]:
    """The outermost statements that say what `words` say, or [] if they hold more content words or fewer.

    A statement may begin as early as offset `start`, which defaults to that of `words`.
    """
    start, end = words[0].start if start is None else start, words[-1].end
    inside = {
        index: statement.span
        for index, statement in statements.items()
        if not any(map(str.isalnum, reading.text[statement.span[0] : start] + reading.text[end : statement.span[1]]))
    }
    outermost = [
        index
        for index, (left, right) in inside.items()
        if not any(other != (left, right) and other[0] <= left and right <= other[1] for other in inside.values())
    ]
    cue_words = {word for index in outermost for cue in statements[index].cues for word in cue.split()}
    uncovered = (
        word
        for word in words
        if not any(inside[index][0] <= word.start < inside[index][1] for index in outermost)
        and (is_content_word(word) or word.lower == "not")
    )
    is_reported = len(outermost) == 1 and statements[outermost[0]].span[0] > words[0].start
    allowed = set() if is_reported and statements[outermost[0]].force is Force.REPORTED else cue_words
    return [] if any(word.lower not in allowed for word in uncovered) else outermost


def _build_formula(words: Words, statements: Sequence[int], reading: Reading) -> Formula:
    if statements:
        return conjoin(reading.statements[index].formula for index in statements)
    opaque = Atom(f"unit {join_words(words)}")
    return Proposition(opaque, get_span(words), (render_embedded(words),), (negate_words(words),))


def _add_context_signals(units: Sequence[Unit]) -> None:
    """Add the signals that depend on a unit's neighbours."""
    for unit, following in pairwise(units):
        if "contrasts" in following.signals and unit.paragraph == following.paragraph:
            hedged_clause = "may" in unit.signals and unit.sentence == following.sentence
            if "may_concede" in unit.signals or (hedged_clause and not unit.signals & {"contrasts", "concludes"}):
                unit.signals.add("concedes")
                unit.signals.discard("insists")
    for unit in units:
        if unit.host and "gives_reason" in unit.signals:
            unit.host.signals.add("supported")
        later = units[unit.index + 1 : unit.index + 1 + _MAX_ANSWER_DISTANCE]
        is_unanswered = not any("contrasts" in other.signals for other in later)
        opens_paragraph = unit.index > 0 and units[unit.index - 1].paragraph != unit.paragraph
        if opens_paragraph and "may_concede" in unit.signals:
            rest = (other for other in units[unit.index + 1 : unit.index + 6] if other.paragraph == unit.paragraph)
            if any("contrasts" in other.signals for other in rest):
                unit.signals.add("concedes")
        if is_unanswered and has_phrase("report", "inference", join_words(unit.frame)):
            # "The researchers concluded that X" reports an argument, whose conclusion is X.
            unit.words, unit.frame = unit.content, ()
            unit.signals = unit.signals - {"reported"} | {"concludes"} | find_lists("inside", join_words(unit.words))
        if "summarizes" in unit.signals:
            unit.signals.add("concludes")


def _deny_own_content(unit: Unit, view: Words) -> None:
    """ "I disagree with those who think that X" claims that not X."""
    if view:
        unit.resolved_text = negate_words(view)
        unit.signals.add("rejects")


def _resolve_rejection(unit: Unit, earlier: Sequence[Unit]) -> None:
    """Spell out "this view is mistaken" from the view that precedes it."""
    words = strip_punctuation(remove_parentheticals(unit.words))
    text = join_words(words)
    reported = [other for other in earlier if other.frame and other.paragraph >= unit.paragraph - 1]
    # A bare "that is false" can only point to the sentence before it.
    view = reported[-1] if reported else next((other for other in reversed(earlier) if other.host is None), None)
    if match := get_pattern("rejection", "disagreement").match(text):
        _deny_own_content(unit, words[len(select_words(words, match)) :])
        return
    if view is None or not words or unit.frame or "asks" in view.signals:
        return
    content = render_embedded(remove_parentheticals(view.content))
    is_adjacent_report = bool(reported) and all(
        other.signals & {"reported"} for other in earlier[earlier.index(view) :]
    )
    is_personal = words[0].lower in ("they", "he", "she", "it", "these")
    if get_pattern("rejection", "denial").fullmatch(text) and (is_adjacent_report or not is_personal):
        # Denying "A, and B" denies neither part by itself.
        parts = [other for other in earlier if other.sentence == view.sentence and "reported" in other.signals]
        if len([part for part in parts if part.host is None]) > 1 or (not reported and words[0].lower == "i"):
            return
        unit.resolved_text = negate_words(remove_parentheticals(view.content))
        unit.claim = unit.view = negate(view.view)
        unit.statements, unit.denies = [], True
    elif get_pattern("rejection", "assessment").fullmatch(text):
        unit.resolved_text = f"it {render_words(words[1:])} that {content}"
    elif (reported or "claims" in view.signals) and (match := get_pattern("rejection", "reference").match(text)):
        subject = select_words(words, match)
        if not (rest := words[len(subject) :]) or not rest[0].tag.startswith(("VB", "MD", "RB")):
            return
        unit.resolved_text = f"the {subject[-1].lower} that {content} {render_words(rest)}"
        if "judges" not in unit.signals and "not" not in text.split():
            return
    else:
        return
    unit.rejected = view
    unit.premises = []
    unit.signals.add("rejects")
    unit.signals.discard("refers_back")
