"""What `analyze` returns, and its JSON form."""

from dataclasses import dataclass, field, fields
from enum import StrEnum
from typing import Any, NoReturn, Self

from pydantic import computed_field

from logicqa.logic.document import Document
from logicqa.logic.formats import ARGUMENT_FORMATS
from logicqa.logic.formula import Span
from logicqa.logic.proof import Assumption, CheckResult, Fact, Quote, Reason, Step, Verdict
from logicqa.logic.serialization import SerializableResult


class Role(StrEnum):
    CONCLUSION = "conclusion"
    INTERMEDIATE = "intermediate"
    PREMISE = "premise"
    IDLE = "idle"  # asserted, but no step uses it
    OPPOSING = "opposing"  # a view that the author rejects, or a point conceded to the other side


@dataclass(frozen=True, slots=True)
class Point:
    """A statement of the argument, in the author's words. Ids are "s1", "s2", ... in text order.

    For a point such as "this view is mistaken", `text` is what it claims and `wording` is what stands at `span`.
    """

    id: str
    text: str
    span: Span
    line: int
    role: Role
    paragraph: int = 1
    wording: str | None = None


class AttackKind(StrEnum):
    OBJECTION = "objection"  # an opposing view, against a claim of the author
    REBUTTAL = "rebuttal"  # the author's answer, against an opposing view


@dataclass(frozen=True, slots=True)
class Attack:
    source: str
    target: str
    kind: AttackKind = AttackKind.OBJECTION


@dataclass(frozen=True, slots=True)
class Inference:
    """One step: linked premises, by id, and what they are offered for. `result` has the proof or counterexample.

    Independent reasons for one conclusion are separate steps.
    """

    premises: tuple[str, ...]
    conclusion: str
    result: CheckResult

    @property
    def verdict(self) -> Verdict:
        return self.result.verdict


@dataclass(frozen=True, slots=True)
class Fallacy:
    name: str
    explanation: str
    premises: tuple[str, ...]
    conclusion: str


@dataclass(frozen=True, slots=True)
class Scheme:
    """A pattern of everyday reasoning, which may be strong or weak. `trigger` quotes the words that show it.

    If the text leaves its conclusion unstated, `conclusion` is None and `premises` is empty.
    """

    name: str
    description: str
    trigger: Quote
    premises: tuple[str, ...]
    conclusion: str | None
    critical_questions: tuple[str, ...]


class Basis(StrEnum):
    """What the proof of a missing premise works on."""

    FORMULAS = "formulas"  # the text as `check` reads it
    TERMS = "terms"  # whole clauses and the noun phrases that they share


@dataclass(frozen=True, slots=True)
class MissingPremise:
    """A statement from which, with `premises`, the prover derives `conclusion`.

    `assumptions` are the wordings that the proof takes as meaning the same.
    """

    text: str
    conclusion: str
    premises: tuple[str, ...] = ()
    basis: Basis = Basis.FORMULAS
    assumptions: tuple[Assumption, ...] = ()


@dataclass(frozen=True, slots=True)
class Clash:
    """General rules that can all hold only as long as there is no `case`, such as "a visitor"."""

    case: str
    statements: tuple[Quote, ...]

    @computed_field  # type: ignore[prop-decorator]
    @property
    def lines(self) -> list[int]:
        return _get_lines(self.statements)


@dataclass(frozen=True, slots=True)
class Analysis(SerializableResult):
    """An argument's structure and worth. If the text argues nothing there are no points, and `verdict` is None."""

    formats = ARGUMENT_FORMATS

    text: str = field(repr=False)
    explanation: str
    verdict: Verdict | None = None  # of the conclusion, as a claim against the other asserted statements
    points: tuple[Point, ...] = ()
    steps: tuple[Inference, ...] = ()  # each after the steps that it builds on
    fallacies: tuple[Fallacy, ...] = ()
    missing_premises: tuple[MissingPremise, ...] = ()  # the main conclusion's first; those of one are alternatives
    conflicts: tuple[tuple[Quote, ...], ...] = ()  # minimal sets of sentences that cannot all be true
    clashes: tuple[Clash, ...] = ()
    assumptions: tuple[Assumption, ...] = ()  # that the verdict rests on
    unread: tuple[Quote, ...] = ()
    limits: tuple[str, ...] = ()
    attacks: tuple[Attack, ...] = ()
    schemes: tuple[Scheme, ...] = ()  # best first
    document: Document | None = field(default=None, compare=False, repr=False)

    @property
    def conclusion(self) -> Point | None:
        return next(iter(self.with_role(Role.CONCLUSION)), None)

    @property
    def premises(self) -> tuple[Point, ...]:
        return self.with_role(Role.PREMISE)

    def with_role(self, role: Role | str) -> tuple[Point, ...]:
        return tuple(point for point in self.points if point.role == role)

    def get_fallacies(self, step: Inference) -> list[Fallacy]:
        return [each for each in self.fallacies if (each.premises, each.conclusion) == (step.premises, step.conclusion)]

    def get_schemes(self, step: Inference) -> list[Scheme]:
        return [each for each in self.schemes if (each.premises, each.conclusion) == (step.premises, step.conclusion)]

    def get_missing_premises(self, step: Inference) -> list[MissingPremise]:
        """The alternatives that would close `step`."""
        candidates = (each for each in self.missing_premises if each.conclusion == step.conclusion)
        return [each for each in candidates if set(each.premises) <= set(step.premises)]

    def sections(self) -> dict[str, list[str]]:
        """The lines of the report under their headings, for any renderer."""
        return dict(self._render("sections"))

    def to_text(self) -> str:
        blocks = ["\n  ".join([f"{heading}:", *lines]) for heading, lines in self.sections().items()]
        headline = self.explanation if self.verdict is None else f"{self.verdict}: {self.explanation}"
        return "\n\n".join([headline, *blocks]) + "\n"

    def to_argdown(self) -> str:
        return str(self._render("argdown"))

    def to_xaif(self) -> str:
        return str(self._render("xaif"))

    def __bool__(self) -> NoReturn:
        raise TypeError('an Analysis has no truth value: compare its .verdict, as in result.verdict == "entailed"')

    @classmethod
    def get_record_type(cls) -> type:
        return AnalysisRecord

    def to_record(self) -> AnalysisRecord:
        return _copy_fields(
            self,
            AnalysisRecord,
            conclusion=self.conclusion,
            premises=self.premises,
            intermediate_conclusions=self.with_role(Role.INTERMEDIATE),
            opposing_views=self.with_role(Role.OPPOSING),
            idle_premises=self.with_role(Role.IDLE),
            steps=tuple(
                _copy_fields(step.result, InferenceRecord, premises=step.premises, conclusion=step.conclusion)
                for step in self.steps
            ),
            conflicts=tuple(ConflictRecord(_get_lines(quotes), quotes) for quotes in self.conflicts),
        )

    @classmethod
    def from_record(cls, record: AnalysisRecord) -> Self:
        points = [*record.premises, *record.intermediate_conclusions, *record.opposing_views, *record.idle_premises]
        attacks = record.attacks
        if record.conclusion:
            points.append(record.conclusion)
            # Version 1 has no `attacks`: each of its opposing views is an objection to the conclusion.
            attacks = attacks or tuple(Attack(view.id, record.conclusion.id) for view in record.opposing_views)
        return _copy_fields(
            record,
            cls,
            points=tuple(sorted(points, key=lambda point: (len(point.id), point.id))),
            steps=tuple(
                Inference(step.premises, step.conclusion, _copy_fields(step, CheckResult, text=record.text))
                for step in record.steps
            ),
            conflicts=tuple(conflict.statements for conflict in record.conflicts),
            attacks=attacks,
        )


@dataclass(frozen=True, slots=True)
class InferenceRecord:
    """The JSON form of an `Inference`."""

    premises: tuple[str, ...]
    conclusion: str
    verdict: Verdict
    reason: Reason | None
    proof: tuple[Step, ...]
    counterexample: tuple[Fact, ...] | None
    assumptions: tuple[Assumption, ...]
    claim: str = ""
    explanation: str = ""


@dataclass(frozen=True, slots=True)
class ConflictRecord:
    """Statements that cannot all be true."""

    lines: list[int]
    statements: tuple[Quote, ...]


@dataclass(frozen=True, slots=True)
class AnalysisRecord:
    """The JSON form of an `Analysis`, with its points grouped by role."""

    text: str
    conclusion: Point | None
    verdict: Verdict | None
    explanation: str
    premises: tuple[Point, ...]
    intermediate_conclusions: tuple[Point, ...]
    opposing_views: tuple[Point, ...]
    idle_premises: tuple[Point, ...]
    steps: tuple[InferenceRecord, ...]
    fallacies: tuple[Fallacy, ...]
    missing_premises: tuple[MissingPremise, ...]
    conflicts: tuple[ConflictRecord, ...]
    clashes: tuple[Clash, ...]
    assumptions: tuple[Assumption, ...]
    unread: tuple[Quote, ...]
    limits: tuple[str, ...]
    attacks: tuple[Attack, ...] = ()
    schemes: tuple[Scheme, ...] = ()


def _get_lines(quotes: tuple[Quote, ...]) -> list[int]:
    return sorted({quote.line for quote in quotes})


def _copy_fields[T](source: Any, target_type: type[T], **overrides: Any) -> T:
    """A `target_type` with the values of the fields that it shares with the dataclass `source`, and `overrides`."""
    names = {each.name for each in fields(source)} & set(vars(target_type)["__dataclass_fields__"])
    return target_type(**{name: getattr(source, name) for name in names} | overrides)
