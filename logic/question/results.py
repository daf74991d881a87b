"""What `ask` and `rules` return."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NoReturn

from logicqa.logic.document import Document, Quote
from logicqa.logic.formats import ASK_FORMATS, RULES_FORMATS
from logicqa.logic.formula import Span
from logicqa.logic.proof import Assumption, Step
from logicqa.logic.serialization import SerializableResult, Transient


class Answer(StrEnum):
    YES = "yes"
    NO = "no"
    DEPENDS = "depends"
    UNKNOWN = "unknown"  # no rule of the text answers the question


class ConditionStatus(StrEnum):
    MET = "met"
    FAILED = "failed"
    OPEN = "open"


class Modality(StrEnum):
    MAY = "may"
    MUST = "must"
    MUST_NOT = "must not"
    NEED_NOT = "need not"
    SHOULD = "should"
    SHOULD_NOT = "should not"
    WILL = "will"
    WILL_NOT = "will not"
    DOES = "does"
    DOES_NOT = "does not"

    @property
    def is_negative(self) -> bool:
        return self.endswith("not")


@dataclass(frozen=True, slots=True)
class Condition:
    """A condition for the answer yes. It is met if `question` is answered with `met_by`, and else `denial` is true.

    `because` holds the asker's words that decided it. `resembles` holds words that are similar but do not decide it.
    """

    text: str
    span: Span
    status: ConditionStatus
    because: str | None
    question: str
    met_by: Answer
    denial: str
    resembles: str | None = None


@dataclass(frozen=True, slots=True)
class ConditionGroup:
    """At least `minimum` of the `items` are needed. An integer is an index into `AskResult.conditions`."""

    minimum: int
    items: tuple[int | ConditionGroup, ...]

    @property
    def label(self) -> str:
        return "all of" if self.minimum == len(self.items) else "any of" if self.minimum == 1 else f"{self.minimum} of"

    def get_status(self, conditions: Sequence[Condition]) -> ConditionStatus:
        statuses = self.get_item_statuses(conditions)
        if statuses.count(ConditionStatus.MET) >= self.minimum:
            return ConditionStatus.MET
        is_reachable = len(statuses) - statuses.count(ConditionStatus.FAILED) >= self.minimum
        return ConditionStatus.OPEN if is_reachable else ConditionStatus.FAILED

    def get_item_statuses(self, conditions: Sequence[Condition]) -> list[ConditionStatus]:
        return [
            conditions[item].status if isinstance(item, int) else item.get_status(conditions) for item in self.items
        ]

    def iter_rows(self, depth: int = 0) -> Iterator[tuple[int, int | ConditionGroup]]:
        """The items and their descendants in order, each with its nesting depth."""
        for item in self.items:
            yield depth, item
            if isinstance(item, ConditionGroup):
                yield from item.iter_rows(depth + 1)


@dataclass(frozen=True, slots=True)
class AskResult(SerializableResult):
    """The answer to `question`. Spans point into `text`.

    `clauses` quotes the rules that were applied, and `structure` says how their `conditions` combine. Each of the
    `conflicts` holds statements of the asker that cannot all be true. If the conditions lead to
    `undecided_answer`, the answer is `unknown`: a rule against something lapses, and no rule allows it.
    """

    formats = ASK_FORMATS

    text: str = field(repr=False)
    question: str
    answer: Answer
    explanation: str
    conditions: tuple[Condition, ...] = ()
    structure: ConditionGroup = ConditionGroup(0, ())
    follow_up: str | None = None
    clauses: tuple[Quote, ...] = ()
    evidence: tuple[Quote, ...] = ()
    assumptions: tuple[Assumption, ...] = ()
    proof: tuple[Step, ...] = ()
    conflicts: tuple[tuple[str, ...], ...] = ()
    undecided_answer: Answer | None = None
    document: Transient[Document | None] = field(default=None, compare=False, repr=False)

    def __bool__(self) -> NoReturn:
        raise TypeError('an AskResult has no truth value: compare its .answer, as in result.answer == "yes"')

    def to_text(self) -> str:
        return str(self._render("text"))


@dataclass(frozen=True, slots=True)
class Rule:
    """All of the `conditions` are needed, and any of the `exceptions` suspends the rule."""

    subject: str
    modality: Modality
    action: str
    conditions: tuple[str, ...]
    exceptions: tuple[str, ...]
    span: Span
    line: int
    page: int | None = None
    section: str | None = None


@dataclass(frozen=True, slots=True)
class UnreadRule:
    """A sentence that has the wording of a rule and could not be listed as one."""

    text: str
    reason: str
    span: Span
    line: int
    page: int | None = None
    section: str | None = None


@dataclass(frozen=True, slots=True)
class RuleList(SerializableResult):
    """The rules of `text`, in its order. Spans point into `text`."""

    formats = RULES_FORMATS

    text: str = field(repr=False)
    rules: tuple[Rule, ...]
    unread: tuple[UnreadRule, ...] = ()
    document: Transient[Document | None] = field(default=None, compare=False, repr=False)

    def to_text(self) -> str:
        return str(self._render("text"))

    def to_csv(self) -> str:
        """A row for each rule and each unread sentence. No cell starts a formula in a spreadsheet."""
        return str(self._render("csv"))
