"""The premises of a proof, by origin."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property

from logicqa.logic.formula import Formula, Occurrence, iter_occurrences
from logicqa.logic.proof.results import Assumption


class Origin(Enum):
    TEXT = auto()
    GIVEN = auto()
    NAME_IN_TEXT = auto()  # the grey van is a van
    NAME_IN_CLAIM = auto()
    DEFINITION = auto()
    LINK = auto()


@dataclass(frozen=True, eq=False)
class Premise:
    formula: Formula
    origin: Origin
    statement: int | None = None  # the index of a statement of the text
    assumption: Assumption | None = None  # what a link assumes
    text: str = ""  # the words of a given fact or a definition

    @cached_property
    def occurrences(self) -> tuple[Occurrence, ...]:
        return tuple(iter_occurrences(self.formula))


def make_link(formula: Formula, source: str, target: str, kind: str, score: float | None = None) -> Premise:
    """A premise that assumes the closed `formula`, and is shown as `source` read as `target`."""
    return Premise(formula, Origin.LINK, assumption=Assumption(source, target, kind, score))


def select_premise_to_retract(conflict: Sequence[Premise]) -> Premise | None:
    """The premise to retract from a minimal conflict, or None if the text itself is inconsistent.

    A presupposition is retracted if one statement denies it: "the acting head is not a head". Links come best first.
    """
    retractable = [Origin.LINK, Origin.NAME_IN_CLAIM]
    if sum(premise.origin in (Origin.TEXT, Origin.GIVEN) for premise in conflict) < 2:
        retractable.append(Origin.NAME_IN_TEXT)
    return next((premise for origin in retractable for premise in reversed(conflict) if premise.origin is origin), None)
