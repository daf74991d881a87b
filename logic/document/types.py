"""The parts of a document. Every span indexes `Document.text`."""

from dataclasses import dataclass
from enum import StrEnum

from logicqa.logic.formula import Span


class BlockKind(StrEnum):
    HEADING = "heading"
    PARAGRAPH = "paragraph"
    ITEM = "item"
    TABLE = "table"
    ROW = "row"
    CODE = "code"
    FOOTNOTE = "footnote"


class Connective(StrEnum):
    """How the items of a list combine."""

    ALL = "all"
    ANY = "any"
    NONE = "none"
    COUNT = "count"  # "at least two of", "exactly one of"
    UNCLEAR = "unclear"


class Status(StrEnum):
    """Whether the document asserts a sentence, or why it does not."""

    ASSERTED = "asserted"
    TITLE = "title"  # a heading, a label or a table header
    QUOTED = "quoted"  # the words of someone else
    SUPPOSED = "supposed"  # an example, an option, a proposal or an unchecked task
    DENIED = "denied"  # a myth, or a rule that was rejected or repealed


class ScopeKind(StrEnum):
    CONDITION = "condition"  # a clause: "If you are under 18"
    GROUP = "group"  # a class of people: "For contractors"
    CONTEXT = "context"  # any other restriction: "Gold plan", "In Germany"


class Style(StrEnum):
    STRONG = "strong"
    EMPHASIS = "emphasis"
    CODE = "code"
    DELETED = "deleted"
    REFERENCE = "reference"  # the marker that refers to a footnote


@dataclass(frozen=True, slots=True)
class Block:
    """A node of the document tree. `span` covers its own text, without its marker or its children.

    A block with `ITEM` children is their lead-in, and only such a block has a `connective`. The `cells` of a `TABLE`
    are its headers, and are empty if it has none.
    """

    index: int
    kind: BlockKind
    span: Span
    parent: int | None = None
    level: int = 0  # of a heading, from 1
    marker: str = ""  # "-", "(a)", "4.1", "[x]", or the label of a footnote
    connective: Connective | None = None
    quoted: bool = False
    cells: tuple[Span, ...] = ()


@dataclass(frozen=True, slots=True)
class Scope:
    """The words of a heading, label or lead-in that restrict the sentences under it."""

    kind: ScopeKind
    span: Span


@dataclass(frozen=True, slots=True)
class Sentence:
    """A sentence, or the fragment of one that a list item, a heading or a table row holds."""

    span: Span
    block: int
    status: Status = Status.ASSERTED
    scopes: tuple[Scope, ...] = ()  # outermost first
    footnotes: tuple[int, ...] = ()  # indices of `FOOTNOTE` blocks

    @property
    def is_asserted(self) -> bool:
        return self.status is Status.ASSERTED


@dataclass(frozen=True, slots=True)
class Quote:
    """The user's exact characters and their location. Lines and pages count from 1; only a PDF file has pages."""

    text: str
    span: Span
    line: int
    page: int | None = None
    section: str | None = None

    @property
    def location(self) -> str:
        position = f"line {self.line}" if self.page is None else f"page {self.page}"
        return f"{position}, {self.section}" if self.section else position

    def __str__(self) -> str:
        return f'"{" ".join(self.text.split())}" ({self.location})'
