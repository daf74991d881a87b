"""A proposed missing premise."""

from dataclasses import dataclass

from logicqa.logic.argument.types import Basis
from logicqa.logic.argument.units import Unit
from logicqa.logic.proof import Assumption

MAX_WORDS = 30


@dataclass(frozen=True, slots=True)
class Hypothesis:
    text: str
    premises: tuple[Unit, ...]  # those that the proof uses beside it
    basis: Basis
    assumptions: tuple[Assumption, ...] = ()
