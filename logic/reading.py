"""The one reading of a text, from which both the graph and the SAT problem are derived."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

from logicqa.logic.document import Document
from logicqa.logic.formula import Formula, Span


@dataclass(slots=True, eq=False)
class Word:
    """A token. `text` is mended ("Ttherefore", curly quotes); `start` and `end` point into the user's text."""

    text: str
    lower: str
    lemma: str
    tag: str  # Penn Treebank
    dep: str
    head: int  # like `index`, a position in the sentence
    index: int
    start: int
    end: int


@dataclass(frozen=True, slots=True)
class Sentence:
    span: Span
    words: tuple[Word, ...]


class Force(StrEnum):
    """What the writer does with a statement. Only `ASSERTED` statements are premises."""

    ASSERTED = "asserted"
    CONCLUDED = "concluded"  # "therefore B": the text claims that B follows, which does not prove it
    REPORTED = "reported"  # what someone says or believes
    HEDGED = "hedged"
    ASKED = "asked"
    SUPPOSED = "supposed"  # a purpose, the clause after "even if", a heading


@dataclass(frozen=True, slots=True)
class Statement:
    """A closed formula that the text puts forward. "A because B" and "A, but B" are two statements each."""

    formula: Formula
    span: Span  # its own words, without leading cues or the final stop
    sentence: Span
    force: Force = Force.ASSERTED
    cues: tuple[str, ...] = ()  # the markers that introduce it, in lower case: "therefore", "since", "clearly"
    unread: bool = False  # some of it was kept as one opaque proposition
    reason: str = ""  # why it is unread


@dataclass(frozen=True, slots=True)
class LikelyReading:
    """The likelier reading of an ambiguous phrase. `formula` is no premise by default; `--loose` assumes it."""

    formula: Formula
    source: str  # the ambiguous words
    target: str  # their assumed meaning
    kind: str


@dataclass(frozen=True, slots=True)
class Link:
    """Statement `target` is the `relation` of statement `source`: in "A because B", B is the CAUSE of A.

    Relations are LIST, CONTRAST, DISJUNCTION, CAUSE, RESULT, PURPOSE, BACKGROUND, CONDITION, ATTRIBUTION and
    ELABORATION. A link is rhetoric and proves nothing; logical structure is in the formulas.
    """

    source: int
    target: int
    relation: str
    cue: Span | None = None


@dataclass(frozen=True, slots=True)
class Reading:
    text: str
    sentences: tuple[Sentence, ...]
    statements: tuple[Statement, ...]
    links: tuple[Link, ...]
    presupposed: tuple[Formula, ...] = ()  # true by naming: the grey van is a van
    context: Any = field(default=None, compare=False, repr=False)  # what `read_claim` needs to resolve a claim
    document: Document = field(default=Document("", "", (), ()), compare=False, repr=False, kw_only=True)
    likely: tuple[LikelyReading, ...] = ()


@dataclass(frozen=True, slots=True)
class Claim:
    """A statement or yes/no question, read against a text. Spans point into `text`."""

    text: str
    formula: Formula
    presupposed: tuple[Formula, ...] = ()
    unread: bool = False
    likely: tuple[LikelyReading, ...] = ()
