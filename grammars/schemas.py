# mypy does not support the `extra_items` and `closed` arguments of TypedDict (PEP 728).
# mypy: disable-error-code="call-arg"
"""The structure of each lexicon, which pydantic validates on loading."""

from typing import Annotated, Any, Literal, NotRequired, Required, TypedDict

from pydantic import Field, TypeAdapter

type Table = dict[str, str]
type ListTable = dict[str, list[str]]


class Discourse(TypedDict, closed=True):
    punctuation: str
    connectives: list[str]


class Measures(TypedDict, extra_items=Table | list[str]):
    months: str
    money_suffixes: dict[str, float]
    clock_words: dict[str, int]
    units: dict[str, Table]


class Affixes(TypedDict, extra_items=list[str]):
    prefix: str
    suffix: str


class Negation(TypedDict, extra_items=list[str]):
    governors: Table
    affixal: Table
    formed: Affixes


class LooseMatches(TypedDict, extra_items=str):
    endings: list[Table]


class Proof(TypedDict, closed=True):
    background: dict[str, Table | list[str]]
    loose: LooseMatches
    variables: ListTable


class Question(TypedDict, extra_items=Table):
    numbers: dict[str, int]


class Relations(TypedDict, extra_items=ListTable):
    labels: Table
    wording: Table


class Modal(TypedDict, total=False, closed=True):
    modality: str
    tense: str
    inner: bool


class Words(TypedDict, extra_items=Table):
    modals: dict[str, Modal]
    numbers: dict[str, int]
    multipliers: dict[str, int]
    verb_lemmas: ListTable


SchemeRule = TypedDict(
    "SchemeRule",
    {
        "weight": Required[float],
        "cue": Required[str],
        "in": NotRequired[Literal["premise", "conclusion"]],
        "also": NotRequired[str],
        "unless": NotRequired[str],
        "premise": NotRequired[list[str]],
        "conclusion": NotRequired[list[str]],
        "deductive": NotRequired[bool],
        "unstated": NotRequired[bool],
    },
    closed=True,
)


class Scheme(TypedDict, closed=True):
    description: str
    questions: Annotated[list[list[str]], Field(min_length=1)]
    rules: Annotated[list[SchemeRule], Field(min_length=1)]


class Schemes(TypedDict, extra_items=Scheme):
    classes: Table
    features: Table


SCHEMAS: dict[str, Any] = {
    "conclusion": dict[str, dict[str, float]],
    "discourse": Discourse,
    "measures": Measures,
    "names": Table,
    "negation": Negation,
    "proof": Proof,
    "question": Question,
    "relations": Relations,
    "schemes": Schemes,
    "words": Words,
}


def validate_lexicon(name: str, tables: object) -> None:
    """Raises `pydantic.ValidationError`. A lexicon that is not in SCHEMAS holds only tables of strings."""
    TypeAdapter(SCHEMAS.get(name, dict[str, Table])).validate_python(tables, strict=True)
