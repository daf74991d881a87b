"""Runs the stages of argument analysis and assembles their result."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from logicqa.logic.argument.clashes import find_clashes
from logicqa.logic.argument.conclusion import select_conclusions
from logicqa.logic.argument.dialogue import assert_turn, find_last_turn
from logicqa.logic.argument.opposition import find_opposing_views
from logicqa.logic.argument.premises import PremiseIndex
from logicqa.logic.argument.schemes import SchemeMatch, find_schemes
from logicqa.logic.argument.steps import ArgumentStep, StepChecker
from logicqa.logic.argument.structure import Structure, build_structure
from logicqa.logic.argument.syntax import get_span
from logicqa.logic.argument.types import Analysis, Attack, Fallacy, Inference, MissingPremise, Point, Role, Scheme
from logicqa.logic.argument.units import Unit, build_units
from logicqa.logic.document import Document
from logicqa.logic.english import read
from logicqa.logic.proof import DEFAULT_TIMEOUT, Aligner, Prover, Verdict
from logicqa.logic.reading import Force, Reading

_NO_ARGUMENT = "The text argues nothing: it draws no conclusion."
_EXPLANATIONS = {
    Verdict.ENTAILED: "The conclusion follows from the premises.",
    Verdict.CONTRADICTED: "The premises rule the conclusion out.",
    Verdict.INCONSISTENT: "The premises contradict one another, so they prove nothing.",
    Verdict.UNKNOWN: "The conclusion is not deductively proved. The premises may still make it likely.",
}


def analyze(
    text: str | Document,
    *,
    loose: bool = False,
    aligner: Aligner | None = None,
    parser: str | None = None,
    timeout: float = DEFAULT_TIMEOUT,
) -> Analysis:
    """The structure of the text's argument, whether each step follows, and all statements that conflict.

    `timeout` is the CPU time in seconds that the prover may spend on one problem.

    >>> analyze("If it rains, the road is wet. The road is wet. So it rains.").fallacies[0].name
    'affirming-the-consequent'
    """
    return analyze_reading(read(text, parser), loose=loose, aligner=aligner, timeout=timeout)


def analyze_reading(
    reading: Reading, *, loose: bool = False, aligner: Aligner | None = None, timeout: float = DEFAULT_TIMEOUT
) -> Analysis:
    """`analyze` for a text that is already read."""
    document = reading.document
    if turn_start := find_last_turn(reading):
        reading = assert_turn(reading, turn_start)
    strict_prover = Prover(reading, timeout=timeout)
    prover = Prover(reading, loose, aligner, timeout) if loose or aligner else strict_prover
    analysis = _find_inconsistencies(strict_prover, document)
    units = build_units(reading, turn_start)
    views = find_opposing_views(units)
    index = PremiseIndex(reading, units)
    if (selection := select_conclusions(units, views, strict_prover, index)) is None:
        schemes = tuple(_build_scheme(match, document, {}) for match in find_schemes(reading, units, (), views))
        return replace(
            analysis, schemes=schemes, explanation="The text states no conclusion." if schemes else _NO_ARGUMENT
        )
    structure = build_structure(*selection, views)
    checker = StepChecker(units, structure, index, prover, strict_prover)
    steps = checker.check_steps()
    fallacy_names = [step.fallacy[0] for step in steps if step.fallacy]
    premises = _select_asserted(reading, units, structure, keep_repetitions="circular" in fallacy_names)
    decision = prover.decide(structure.conclusion.claim, premises)
    points = _build_points(units, structure, steps, index, document)
    ids = {unit: point.id for unit, point in points.items()}
    main_first = sorted(steps, key=lambda step: step.conclusion is not structure.conclusion)
    return replace(
        analysis,
        explanation=_explain_verdict(decision.verdict, fallacy_names),
        verdict=decision.verdict,
        points=tuple(points.values()),
        steps=tuple(Inference(_get_ids(step.premises, ids), ids[step.conclusion], step.result) for step in steps),
        attacks=tuple(Attack(ids[source], ids[target], kind) for source, target, kind in structure.attacks),
        fallacies=tuple(
            Fallacy(*step.fallacy, _get_ids(step.premises, ids), ids[step.conclusion]) for step in steps if step.fallacy
        ),
        schemes=tuple(_build_scheme(match, document, ids) for match in find_schemes(reading, units, main_first, views)),
        missing_premises=tuple(
            MissingPremise(each.text, ids[step.conclusion], _get_ids(each.premises, ids), each.basis, each.assumptions)
            for step in main_first
            for each in step.hypotheses
        ),
        assumptions=decision.assumptions,
        limits=tuple(dict.fromkeys([*analysis.limits, *checker.limits, *decision.limits])),
    )


def _find_inconsistencies(prover: Prover, document: Document) -> Analysis:
    """The part of the result that does not depend on there being an argument."""
    conflicts = prover.conflicts()
    quotes = (tuple(dict.fromkeys(map(prover.quote, conflict))) for conflict in conflicts.sets)
    clashes, clash_limits = find_clashes(prover, conflicts.sets)
    return Analysis(
        prover.reading.text,
        _NO_ARGUMENT,
        conflicts=tuple(dict.fromkeys(quotes)),
        clashes=clashes,
        unread=prover.unread,
        limits=tuple(dict.fromkeys([*conflicts.limits, *clash_limits])),
        document=document,
    )


def _select_asserted(
    reading: Reading, units: Sequence[Unit], structure: Structure, keep_repetitions: bool
) -> list[int]:
    """The statements that the main conclusion is checked against: the asserted ones that draw no conclusion."""
    excluded_units = [structure.conclusion, *(unit for unit in units if "concludes" in unit.signals)]
    excluded_units += () if keep_repetitions else structure.repetitions
    start, end = structure.conclusion.span
    excluded = {index for unit in excluded_units for index in unit.premises}
    return [
        index
        for index, statement in enumerate(reading.statements)
        if statement.force is Force.ASSERTED
        and index not in excluded
        and (statement.span[1] <= start or end <= statement.span[0])
    ]


def _build_points(
    units: Sequence[Unit], structure: Structure, steps: Sequence[ArgumentStep], index: PremiseIndex, document: Document
) -> dict[Unit, Point]:
    conclusion = structure.conclusion
    unused = (unit for unit in units if index.is_near(unit, conclusion) and unit not in structure.repetitions)
    roles = {unit: Role.IDLE for unit in unused if "asks" not in unit.signals}
    roles |= {unit: Role.PREMISE for source, target, _ in structure.attacks for unit in (source, target)}
    roles |= {premise: Role.PREMISE for step in steps for premise in step.premises}
    roles |= {step.conclusion: Role.INTERMEDIATE for step in steps}
    # A concession that a proof uses is a premise as well, and is shown as one.
    proving = {premise for step in steps if step.result.verdict is not Verdict.UNKNOWN for premise in step.premises}
    roles |= dict.fromkeys(structure.opposing - proving, Role.OPPOSING) | {conclusion: Role.CONCLUSION}
    points = {}
    for number, unit in enumerate(sorted(roles, key=lambda unit: unit.index), 1):
        quote = document.quote(get_span(unit.content) if roles[unit] is Role.OPPOSING else unit.span)
        own_words = document.text[slice(*quote.span)]
        text, wording = (unit.resolved_text, own_words) if unit.resolved_text else (own_words, None)
        points[unit] = Point(f"s{number}", text, quote.span, quote.line, roles[unit], unit.paragraph, wording)
    return points


def _build_scheme(match: SchemeMatch, document: Document, ids: dict[Unit, str]) -> Scheme:
    premises, conclusion = (
        (_get_ids(match.step.premises, ids), ids[match.step.conclusion]) if match.step else ((), None)
    )
    return Scheme(match.name, match.description, document.quote(match.trigger), premises, conclusion, match.questions)


def _get_ids(units: Iterable[Unit], ids: dict[Unit, str]) -> tuple[str, ...]:
    return tuple(ids[unit] for unit in sorted(units, key=lambda unit: unit.index))


def _explain_verdict(verdict: Verdict, fallacy_names: Sequence[str]) -> str:
    if "circular" in fallacy_names:
        return "The conclusion follows only because a premise already says it."
    if fallacy_names and verdict is Verdict.UNKNOWN:
        return "The conclusion does not follow: the argument rests on a formal fallacy."
    return _EXPLANATIONS[verdict]
