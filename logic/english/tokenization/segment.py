"""The unit of reading: the tokens of one sentence, with what its layout adds to them."""

from dataclasses import dataclass

from logicqa.logic.document import ScopeKind
from logicqa.logic.english.vocabulary import Words
from logicqa.logic.formula import Span
from logicqa.logic.reading import Force


@dataclass(slots=True, eq=False)
class Segment:
    """`words` may repeat a lead-in, a conditional heading or a table header. `span` is the text to quote for them."""

    words: Words
    span: Span
    force: Force = Force.ASSERTED
    is_title: bool = False
    answer: bool | None = None  # the "yes" or "no" that the document gives to these words
    is_unread: bool = False  # it is a part of an asserted list that could not be composed
    anchors: tuple[Span, ...] = ()  # a statement is asserted only if its span overlaps each of these
    restrictions: tuple[Restriction, ...] = ()
    scope_key: str = ""  # of a claim: the `Restriction.key` that it names


@dataclass(frozen=True, slots=True)
class Restriction:
    """A group or a context that limits a segment. `membership` says that "you" are in it."""

    kind: ScopeKind
    text: str
    key: str  # equal for "the Gold plan" and "gold plans"
    membership: Segment
