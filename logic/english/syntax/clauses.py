"""The typed constituents of a clause. Each holds all of its words, so that none can be lost between stages."""

from dataclasses import dataclass

from logicqa.logic.english.syntax.counting import Bounds
from logicqa.logic.english.syntax.verb_groups import VerbGroup
from logicqa.logic.formula import Quantity
from logicqa.logic.reading import Word

type Tokens = tuple[Word, ...]

EXCEPT = "except"  # the preposition of every exceptive phrase, such as "other than"


@dataclass(frozen=True, slots=True, eq=False)
class NounPhrase:
    """`quantifier` is a key of the quantifier table, "number", "definite", "pronoun", or "" without a determiner.

    `core` holds the premodifiers and the head noun. It is empty where the determiner is its own noun ("everyone").
    """

    words: Tokens
    quantifier: str
    determiner: Tokens
    core: Tokens
    postmodifiers: tuple[Phrase, ...] = ()
    possessor: NounPhrase | None = None
    quantity: Quantity | None = None
    exclusive: bool = False  # "only Ann"

    @property
    def head(self) -> Word:
        return (self.core or self.determiner or self.words)[-1]


@dataclass(frozen=True, slots=True, eq=False)
class Measure:
    """An amount with its unit, or a date. `content` is the "of service" of "five years of service"."""

    words: Tokens
    content: PrepositionalPhrase | None = None

    @property
    def amount(self) -> Tokens:
        return self.words[: -len(self.content.words)] if self.content else self.words


@dataclass(frozen=True, slots=True, eq=False)
class Adjective:
    """An adjective, after its degree words."""

    words: Tokens


@dataclass(frozen=True, slots=True, eq=False)
class Adverb:
    """`kind` is "time" for "last week", "particle" for the "up" of "give up", and "vacuous" for "at all"."""

    words: Tokens
    kind: str = ""


@dataclass(frozen=True, slots=True, eq=False)
class PrepositionalPhrase:
    words: Tokens
    preposition: str
    complement: Phrase | None  # None if the preposition is stranded


@dataclass(frozen=True, slots=True, eq=False)
class VerbPhrase:
    """The first `shared_count` words are repeated from an earlier conjunct."""

    words: Tokens
    group: VerbGroup
    complements: tuple[Phrase, ...]
    shared_count: int = 0


@dataclass(frozen=True, slots=True, eq=False)
class Clause:
    words: Tokens
    subject: Phrase
    predicate: Phrase
    fronted: Tokens = ()


@dataclass(frozen=True, slots=True, eq=False)
class Subordinate:
    """A complement or adverbial clause. `marker` is "that", "to", "whether", "while" or the like."""

    words: Tokens
    marker: str
    body: Phrase


@dataclass(frozen=True, slots=True, eq=False)
class Relative:
    """A relative clause. `gap` is the role of the noun in `body`: "subject", "object", "whose" or a preposition."""

    words: Tokens
    gap: str
    body: Phrase


@dataclass(frozen=True, slots=True, eq=False)
class Aside:
    """A phrase that commas set off. `body` is None for a list of examples, which changes no truth condition."""

    words: Tokens
    body: Phrase | None


@dataclass(frozen=True, slots=True, eq=False)
class Coordination:
    words: Tokens
    items: tuple[Phrase, ...]
    conjunction: str
    bounds: Bounds
    correlated: bool = False  # by "both", "either" or a counting phrase
    negated: frozenset[Phrase] = frozenset()  # the items after "but not"


@dataclass(frozen=True, slots=True, eq=False)
class Unparsed:
    words: Tokens
    reason: str


type Phrase = (
    NounPhrase
    | Measure
    | Adjective
    | Adverb
    | PrepositionalPhrase
    | VerbPhrase
    | Clause
    | Subordinate
    | Relative
    | Aside
    | Coordination
    | Unparsed
)
