"""Recognises the argumentation schemes of grammars/schemes.toml, and words their critical questions for the text."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from string import Formatter
from typing import Any

from logicqa.grammars import load_lexicon
from logicqa.logic.argument.patterns import compile_phrases, join_words, select_words
from logicqa.logic.argument.scheme_features import has_features
from logicqa.logic.argument.shortening import remove_asides
from logicqa.logic.argument.steps import ArgumentStep
from logicqa.logic.argument.syntax import (
    Words,
    get_span,
    get_subtree,
    render_embedded,
    strip_punctuation,
)
from logicqa.logic.argument.units import SHORT_TEXT_UNITS, Unit
from logicqa.logic.formula import Span
from logicqa.logic.proof import Verdict
from logicqa.logic.reading import Reading

_MAX_SLOT_WORDS = 24
_MAX_CONTEXT_WORDS = 400
_MAX_SCHEMES_PER_STEP = 2
_MIN_STRONG_WEIGHT = 3


@dataclass(frozen=True, slots=True)
class SchemeMatch:
    name: str
    description: str
    weight: float
    trigger: Span
    step: ArgumentStep | None
    questions: tuple[str, ...]


def find_schemes(
    reading: Reading, units: Sequence[Unit], steps: Sequence[ArgumentStep], opposing: Collection[Unit]
) -> list[SchemeMatch]:
    """The schemes of `steps`, best first. Without steps, those that a short text shows with its conclusion unstated."""
    own_steps = [step for step in steps if step.conclusion not in opposing and not step.fallacy]
    if len(units) > SHORT_TEXT_UNITS:
        contexts = [_Context(reading, [*step.premises, step.conclusion], [step]) for step in own_steps]
    elif units and (own_steps or not (steps or any("legal" in unit.signals for unit in units))):
        contexts = [_Context(reading, units, own_steps)]  # in a short text, any sentence may hold the cue
    else:
        contexts = []
    matches: dict[tuple[str, Span], SchemeMatch] = {}
    for context in contexts:
        for name, scheme in _load_schemes().items():
            if match := context.match_scheme(name, scheme, len(units) <= SHORT_TEXT_UNITS):
                matches.setdefault((name, match.trigger), match)
    counts = Counter[ArgumentStep | None]()
    selected = []
    for match in sorted(matches.values(), key=lambda match: -match.weight):
        counts[match.step] += 1
        selected += [match] * (counts[match.step] <= _MAX_SCHEMES_PER_STEP)
    return selected


@cache
def _load_schemes() -> dict[str, Any]:
    return {name: table for name, table in load_lexicon("schemes").items() if "rules" in table}


class _Context:
    """The sentences of some units, in which cues are sought, and the steps that a cue may belong to."""

    def __init__(self, reading: Reading, units: Sequence[Unit], steps: Sequence[ArgumentStep]) -> None:
        self._units, self._steps = sorted(units, key=lambda unit: unit.index), steps
        self._sentences = reading.sentences
        sentences = (reading.sentences[index] for index in sorted({unit.sentence for unit in units}))
        words = [word for sentence in sentences for word in sentence.words if word.text != '"']
        self._words = words[:_MAX_CONTEXT_WORDS]
        self._text = join_words(self._words)

    def match_scheme(self, name: str, scheme: Mapping[str, Any], is_short_text: bool) -> SchemeMatch | None:
        for rule in sorted(scheme["rules"], key=lambda rule: -rule["weight"]):
            is_weak = rule.get("unstated") and rule["weight"] < _MIN_STRONG_WEIGHT
            if not (self._steps or rule.get("unstated")) or (is_weak and not is_short_text):
                continue
            for match in compile_phrases(rule["cue"], "schemes").finditer(self._text):
                cue = strip_punctuation(select_words(self._words, match))
                if not cue or (target := next(self._match_cue(rule, cue), None)) is None:
                    continue
                step, premise = target
                # The trigger is the cue in its whole clause or clauses.
                clauses = [
                    unit.words for unit in self._units if unit.span[0] < cue[-1].end and cue[0].start < unit.span[1]
                ]
                if not clauses:
                    continue
                start, end = min(c[0].start for c in [cue, *clauses]), max(c[-1].end for c in [cue, *clauses])
                trigger = [word for word in self._words if start <= word.start < end]
                slots = _build_slots(step.conclusion if step else None, premise) | {"trigger": _shorten(trigger)}
                slots |= {
                    key: _shorten(select_words(self._words, match, key))
                    for key, text in match.groupdict().items()
                    if text
                }
                questions = tuple(filter(None, (_fill_question(each, slots) for each in scheme["questions"])))
                return SchemeMatch(name, scheme["description"], rule["weight"], get_span(trigger), step, questions)
        return None

    def _match_cue(self, rule: Mapping[str, Any], cue: Words) -> Iterator[tuple[ArgumentStep | None, Unit]]:
        """Each step for which the rule's other keys hold, with the premise that the questions are about."""
        unit = next((unit for unit in self._units if unit.span[1] > cue[0].start), self._units[-1])
        location = rule.get("in")
        for step in self._find_steps(unit, location):
            text = self._get_step_text(step) if step and location else self._text
            if "also" in rule and not compile_phrases(rule["also"], "schemes").search(text):
                continue
            if "unless" in rule and compile_phrases(rule["unless"], "schemes").search(text):
                continue
            if step and step.result.verdict is not Verdict.UNKNOWN and not rule.get("deductive"):
                continue
            if step and not has_features(rule.get("conclusion", ()), step.conclusion, step.conclusion, ()):
                continue
            target = step.conclusion if step and location else unit
            for premise in self._find_premises(unit, step, location):
                if has_features(rule.get("premise", ()), premise, target, self._units):
                    yield step, premise

    def _get_step_text(self, step: ArgumentStep) -> str:
        """The sentences of all steps to the same conclusion."""
        steps = (other for other in self._steps if other.conclusion is step.conclusion)
        indices = {unit.sentence for other in steps for unit in (*other.premises, other.conclusion)}
        return " ".join(join_words(self._sentences[index].words) for index in sorted(indices))

    def _find_steps(self, unit: Unit, location: str | None) -> Sequence[ArgumentStep | None]:
        as_conclusion = [step for step in self._steps if step.conclusion is unit]
        as_conclusion.sort(
            key=lambda step: min(abs(premise.index - unit.index + 0.5) for premise in step.premises or [unit])
        )
        as_premise = [step for step in self._steps if unit in step.premises]
        if location:
            return as_conclusion if location == "conclusion" else as_premise
        return [*as_premise, *as_conclusion] or self._steps[:1] or [None]

    def _find_premises(self, unit: Unit, step: ArgumentStep | None, location: str | None) -> Sequence[Unit]:
        if location == "premise":
            return [unit]
        if location == "conclusion" and step:
            return step.premises[::-1]
        others = [
            other for other in self._units if other is not unit and (step is None or other is not step.conclusion)
        ]
        return [*others, unit] if step and step.conclusion is unit else [unit, *others]


def _shorten(words: Words) -> str:
    words = strip_punctuation(words)
    return render_embedded(words[:_MAX_SLOT_WORDS]) + (" …" if len(words) > _MAX_SLOT_WORDS else "")


def _build_slots(conclusion: Unit | None, premise: Unit) -> dict[str, str]:
    slots = {}
    for name, unit in (
        ("conclusion", conclusion),
        ("premise", premise if conclusion and premise is not conclusion else None),
    ):
        if unit is None:
            continue
        words = remove_asides(unit.words)
        slots[name] = unit.resolved_text or _shorten(words)
        if unit.frame:
            slots[f"{name}_view"] = _shorten(unit.content)
        if (clause := unit.clause) is None:
            continue
        objects = (word for word in clause.predicate if word.dep in ("dobj", "pobj") and word.index > clause.verb.index)
        for role, head in (("subject", clause.head), ("object", next(objects, None))):
            if head is not None and head in words and head.tag.startswith(("NN", "VBG")):
                slots[f"{name}_{role}"] = _shorten(get_subtree(words, head))
    return slots


def _fill_question(wordings: Sequence[str], slots: Mapping[str, str]) -> str | None:
    for wording in wordings:
        if all(name in slots for _, name, _, _ in Formatter().parse(wording) if name):
            return wording.format_map(slots)
    return None
