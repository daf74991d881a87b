"""An analysis as lines of text."""

from collections.abc import Iterator
from itertools import groupby

from logicqa.logic.argument.types import Analysis, AttackKind, Inference, Point, Role, Scheme
from logicqa.logic.proof import Verdict
from logicqa.logic.proof.results import list_unread

_STEP_VERDICTS = {
    Verdict.ENTAILED: "follows",
    Verdict.CONTRADICTED: "is ruled out",
    Verdict.INCONSISTENT: "has premises that conflict",
    Verdict.UNKNOWN: "is not deductively proved",
}
_ATTACK_VERBS = {AttackKind.OBJECTION: "opposes", AttackKind.REBUTTAL: "answers"}


def build_argument_sections(analysis: Analysis) -> dict[str, list[str]]:
    def format_points(role: Role) -> list[str]:
        return [_format_point(point) for point in analysis.with_role(role)]

    sections = {
        "Conclusion": format_points(Role.CONCLUSION),
        "Intermediate conclusions": format_points(Role.INTERMEDIATE),
        "Premises": format_points(Role.PREMISE),
        "Opposing views": format_points(Role.OPPOSING),
        "Statements that did no work": format_points(Role.IDLE),
        "Steps": [line for step in analysis.steps for line in _format_step(step)],
        "Attacks": [f"{each.source} {_ATTACK_VERBS[each.kind]} {each.target}" for each in analysis.attacks],
        "Fallacies": [
            f"{each.name} ({_format_inference(each.premises, each.conclusion)}): {each.explanation}"
            for each in analysis.fallacies
        ],
        "Schemes, with their critical questions": [line for each in analysis.schemes for line in _format_scheme(each)],
        "A premise that would close the gap": list(_format_missing_premises(analysis)),
        "Statements that cannot all be true": [
            f"{f'{number}.' if position == 0 else '':<4}{quote}"
            for number, conflict in enumerate(analysis.conflicts, 1)
            for position, quote in enumerate(conflict)
        ],
        "Rules that clash": [
            line
            for clash in analysis.clashes
            for line in (f"Once there is {clash.case}:", *(f"    {quote}" for quote in clash.statements))
        ],
        "Assuming that": [str(assumption) for assumption in analysis.assumptions],
        "Not fully read": list_unread(analysis.unread),
        "Stopped at a limit": list(analysis.limits),
    }
    return {heading: lines for heading, lines in sections.items() if lines}


def _format_point(point: Point) -> str:
    wording = f'"{point.wording}", ' if point.wording else ""
    return f"{point.id}  " + " ".join(f"{point.text} ({wording}line {point.line})".split())


def _format_inference(premises: tuple[str, ...], conclusion: str) -> str:
    return f"{' + '.join(premises) or 'no premise'} => {conclusion}"


def _format_step(step: Inference) -> list[str]:
    lines = [f"{_format_inference(step.premises, step.conclusion)}, which {_STEP_VERDICTS[step.verdict]}"]
    lines += [f"    {each}" for each in step.result.proof]
    # A counterexample of one fact only says that the conclusion may be false.
    if len(step.result.counterexample or ()) > 1:
        lines.append("    The premises can hold while:")
        lines += [f"      {fact.text}" for fact in step.result.counterexample or ()]
    return lines


def _format_scheme(scheme: Scheme) -> list[str]:
    step = f" ({_format_inference(scheme.premises, scheme.conclusion)})" if scheme.conclusion else ""
    return [f"{scheme.name}{step}: {scheme.trigger}", *(f"    {question}" for question in scheme.critical_questions)]


def _format_missing_premises(analysis: Analysis) -> Iterator[str]:
    for conclusion, alternatives in groupby(analysis.missing_premises, lambda each: each.conclusion):
        for position, premise in enumerate(alternatives):
            label = "or:" if position else f"for {conclusion}:"
            yield f"{label:>{len(conclusion) + 5}} {premise.text}"
            yield from (f"    if {each.reading}" for each in premise.assumptions if each.kind != "shortened")
