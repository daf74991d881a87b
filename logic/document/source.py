"""What each format reader produces: the text, its words without markup, and a flat list of blocks."""

import re
from dataclasses import dataclass, field

from logicqa.logic.document.types import BlockKind, Style
from logicqa.logic.errors import LimitError
from logicqa.logic.formula import Span

MAX_CHARACTERS = 3_000_000
IGNORED = "\u2060"  # stands in `content` for a character of markup; it has no width and does not split a word
SUPERSCRIPT_DIGITS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
LINE = re.compile(r"([^\r\n]*)(?:\r\n|\r|\n|\Z)")
_BULLETS = "•◦▪▫‣·●○■□–—➢►✓✔☐☑☒✗✘\uf0b7\uf0a7"
TITLE_LEVEL = 7  # of a line that only looks like a heading; a numbered one is deeper by the count of its dots
LABEL_LEVEL = 20  # of a line such as "For contractors:"

MARKER = re.compile(
    rf"""(?P<marker> [{_BULLETS}] | (?:[-+]|\*{{1,3}}|\[[ xX]\]
       | \(?(?:\d{{1,3}}|[A-Za-z]|[ivx]{{2,5}}|[IVX]{{2,5}})\)
       | (?:\d{{1,3}}(?:\.\d{{1,3}})*|[A-Za-z]|[ivx]{{2,5}}|[IVX]{{2,5}})\.
       | \d{{1,3}}(?:\.\d{{1,3}})+(?=[\s{IGNORED}]+["“]?[A-Z]))(?={IGNORED}*\s) )[\s{IGNORED}]*(?=\S)""",
    re.VERBOSE,
)
_TERMINAL = re.compile(r"""[.!?。][*†‡⁰¹²³⁴⁵⁶⁷⁸⁹"'”’)\]]*\Z""")
_INVISIBLE = re.compile("[\u00ad\u200c\u200d\u200e\u200f\ufeff]")
_BLANK = re.compile(rf"[\s{IGNORED}\u200b]*")


@dataclass(slots=True)
class SourceBlock:
    """A block before nesting. `indent` orders the nesting of items, in the unit of the format."""

    kind: BlockKind
    start: int
    end: int
    level: int = 0
    indent: int = 0
    marker: str = ""
    quoted: bool = False
    cells: tuple[Span, ...] = ()


@dataclass(slots=True)
class Source:
    """`content` has the length of `text`, with `IGNORED` or a space for each character that is not a part of a word."""

    text: str
    content: str
    blocks: list[SourceBlock]
    styles: list[tuple[Span, Style]] = field(default_factory=list)
    page_starts: list[int] = field(default_factory=list)


def check_length(character_count: int, name: str) -> None:
    if character_count > MAX_CHARACTERS:
        raise LimitError(
            f"{name} has {character_count:,} characters; the limit is {MAX_CHARACTERS:,}. Split it into parts."
        )


def mask_invisible(text: str) -> str:
    """`text` with `IGNORED` for each soft hyphen, joiner, direction mark and byte-order mark."""
    return _INVISIBLE.sub(IGNORED, text)


def get_content(content: str, span: Span) -> str:
    """The words in `span`, without markup, on one line."""
    return " ".join(content[span[0] : span[1]].replace(IGNORED, "").split())


def is_terminated(text: str) -> bool:
    return _TERMINAL.search(text[-8:]) is not None


def trim_span(content: str, start: int, end: int) -> Span:
    """The span without white space or markup at either end."""
    start = _BLANK.match(content, start, end).end()  # type: ignore[union-attr]  # the pattern always matches
    while end > start and (content[end - 1].isspace() or content[end - 1] == IGNORED):
        end -= 1
    return start, end
