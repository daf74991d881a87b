"""Terms, and the wordings that hold them."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from math import inf

from logicqa.grammars import load_lexicon

type Span = tuple[int, int]

_POSSESSIVES: dict[str, str] = load_lexicon("words")["possessive_forms"]


@dataclass(frozen=True, slots=True)
class Variable:
    name: str
    text: str = field(default="something", compare=False)
    personal: bool = False  # "someone" ranges over people, not over trains
    inanimate: bool = field(default=False, compare=False)  # its witness is outside the range of "someone"


@dataclass(frozen=True, slots=True)
class Individual:
    """A name or definite description. With an owner it is a function term: "her supervisor"."""

    key: str
    text: str = field(default="", compare=False)
    owner: Term | None = None
    inanimate: bool = field(default=False, compare=False)


@dataclass(frozen=True, slots=True)
class Quantity:
    """An interval of amounts. "Over 25 years" is (25, inf) with an open lower end."""

    low: float = -inf
    high: float = inf
    unit: str = ""
    low_open: bool = False
    high_open: bool = False
    text: str = field(default="", compare=False)


type Term = Variable | Individual | Quantity
type Wording = tuple[str | Term, ...]


def can_bind(variable: Variable, term: Term) -> bool:
    """Whether the variable may stand for the term."""
    return not (variable.personal and isinstance(term, Individual) and term.inanimate)


def substitute_term(term: Term, values: Mapping[Term, Term]) -> Term:
    if term in values:
        return values[term]
    if isinstance(term, Individual) and term.owner is not None:
        return replace(term, owner=substitute_term(term.owner, values))
    return term


def get_root_term(term: Term) -> Term:
    """The innermost owner: x for "x's supervisor's office"."""
    while isinstance(term, Individual) and term.owner is not None:
        term = term.owner
    return term


def render_wording(wording: Wording) -> str:
    """A wording as text, with each term under its own name."""

    def render_item(item: str | Term) -> str:
        if isinstance(item, Individual) and item.owner is not None:
            owner = render_item(item.owner)
            return f"{_POSSESSIVES[owner]} {item.text}" if owner in _POSSESSIVES else f"{owner}'s {item.text}"
        return item if isinstance(item, str) else item.text

    return " ".join(filter(None, map(render_item, wording)))
