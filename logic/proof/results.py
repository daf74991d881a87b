"""What `check` returns: a verdict with its proof or counterexample, as data and as text."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from textwrap import shorten
from typing import NoReturn

from logicqa.logic.document import Document
from logicqa.logic.document import Quote as Quote
from logicqa.logic.formats import CHECK_FORMATS
from logicqa.logic.formula import Span
from logicqa.logic.proof.cnf import Cnf
from logicqa.logic.serialization import SerializableResult, Transient

_UNREAD_SHOWN = 5
_EVIDENCE_SHOWN = 3
_EXCERPT_WIDTH = 400


class Verdict(StrEnum):
    ENTAILED = "entailed"
    CONTRADICTED = "contradicted"
    UNKNOWN = "unknown"
    INCONSISTENT = "inconsistent"


class Reason(StrEnum):
    """Why a verdict is `unknown`."""

    DOES_NOT_FOLLOW = "does-not-follow"
    NOT_MENTIONED = "not-mentioned"
    UNREAD = "unread"
    LIMIT = "limit"


@dataclass(frozen=True, slots=True)
class Step:
    """One line of a proof. `premises` are the numbers of earlier steps; only a quoted sentence has a span."""

    number: int
    text: str
    rule: str
    premises: tuple[int, ...] = ()
    span: Span | None = None
    line: int | None = None
    depth: int = 0  # how many suppositions are open
    page: int | None = None
    section: str | None = None

    def __str__(self) -> str:
        if self.span is not None and self.line is not None:
            said = str(Quote(self.text, self.span, self.line, self.page, self.section))
        else:
            sources = f", from {', '.join(map(str, self.premises))}" if self.premises else ""
            said = f"{self.text} ({self.rule}{sources})"
        return f"{self.number}. {'  ' * self.depth}{said}"


@dataclass(frozen=True, slots=True)
class Fact:
    """What is so in a counterexample. `holds` tells whether the text's clause at `span` is true there."""

    text: str
    holds: bool
    span: Span | None


@dataclass(frozen=True, slots=True)
class Assumption:
    """`source` is read as `target`. With no source, `target` is taken for granted. Only a model gives a score."""

    source: str
    target: str
    kind: str
    score: float | None = None

    @property
    def reading(self) -> str:
        return f'"{self.source}" is read as "{self.target}"' if self.source else self.target

    @property
    def basis(self) -> str:
        return self.kind if self.score is None else f"{self.kind}, score {self.score:.2f}"

    def __str__(self) -> str:
        return f"{self.reading} ({self.basis})"


@dataclass(frozen=True, slots=True)
class CheckResult(SerializableResult):
    """The verdict on `claim`. Spans point into `text`.

    `counterexample` lists what is so in a case where the text is true and the claim false. With an `unknown` verdict,
    `assumptions` are those that would lead to `loose_verdict`; with any other, those that the proof uses.
    `evidence` holds the passages that bear most on the claim, best first.
    """

    formats = CHECK_FORMATS

    text: str = field(repr=False)
    claim: str
    verdict: Verdict
    explanation: str
    proof: tuple[Step, ...] = ()
    counterexample: tuple[Fact, ...] | None = None
    assumptions: tuple[Assumption, ...] = ()
    reason: Reason | None = None
    unread: tuple[Quote, ...] = ()
    conflict: tuple[Quote, ...] = ()
    local_verdict: Verdict | None = None
    local_proof: tuple[Step, ...] = ()
    loose_verdict: Verdict | None = None
    limits: tuple[str, ...] = ()
    given: tuple[str, ...] = ()
    evidence: tuple[Quote, ...] = ()
    document: Transient[Document | None] = field(default=None, compare=False, repr=False)
    cnf: Transient[Cnf] = field(default_factory=Cnf, compare=False, repr=False)

    def __bool__(self) -> NoReturn:
        raise TypeError('a CheckResult has no truth value: compare its .verdict, as in result.verdict == "entailed"')

    def sections(self) -> dict[str, list[str]]:
        """The lines of the report under their headings, for any renderer."""
        undecided = self.verdict is Verdict.UNKNOWN
        would = "follows" if self.loose_verdict is Verdict.ENTAILED else "is contradicted"
        facts = None if self.reason is Reason.UNREAD else self.counterexample  # it may not fit what was not read
        sections = {
            "These statements cannot all be true" if self.conflict else "Proof": [str(step) for step in self.proof],
            "Proof from the statements connected to the claim": [str(step) for step in self.local_proof],
            f"The claim {would} if" if undecided else "Assuming that": [str(each) for each in self.assumptions],
            "Counterexample (the text holds, the claim fails)": [fact.text for fact in facts or ()],
            "Nearest passages": list_evidence(self.evidence) if undecided and len(self.text) > _EXCERPT_WIDTH else [],
            "Not fully read": list_unread(self.unread) if undecided else [],
            "Stopped at a limit": list(self.limits),
        }
        return {heading: lines for heading, lines in sections.items() if lines}

    def to_text(self) -> str:
        blocks = [f"{self.verdict}: {' '.join(self.claim.split())}\n{self.explanation}"]
        blocks += ["\n  ".join([f"{heading}:", *lines]) for heading, lines in self.sections().items()]
        return "\n\n".join(blocks) + "\n"

    def to_dimacs(self) -> str:
        return self.cnf.to_dimacs()


def list_unread(quotes: Sequence[Quote]) -> list[str]:
    more = len(quotes) - _UNREAD_SHOWN
    return [*map(str, quotes[:_UNREAD_SHOWN]), *([f"and {more} more"] if more > 0 else [])]


def list_evidence(quotes: Sequence[Quote]) -> list[str]:
    """The first passages, each shortened to a few lines."""
    return [
        f'"{shorten(each.text, _EXCERPT_WIDTH, placeholder=" ...")}" ({each.location})'
        for each in quotes[:_EVIDENCE_SHOWN]
    ]
