"""Conversion between units of one dimension. pint is loaded only when two different units are compared."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from math import isfinite
from typing import Any

lazy import pint

from logicqa.grammars import load_lexicon
from logicqa.logic.formula import Quantity

TIME_UNITS = frozenset({"date", "day of year", "time of day"})

# A calendar unit has no fixed length: its fewest and most days.
_CALENDAR_DAYS = {"month": (28, 31), "year": (365, 366)}


@cache
def _load_dimensions() -> dict[str, str]:
    return {unit: dimension for dimension, units in load_lexicon("measures")["units"].items() for unit in units}


@cache
def _load_registry() -> Any:
    return pint.UnitRegistry()


def get_dimension(unit: str) -> str:
    """The name that comparable units share. A qualifier such as "wide" or "per day" stays as it is."""
    name, space, qualifier = unit.partition(" ")
    return _load_dimensions().get(name, name) + space + qualifier


def convert_amounts(amounts: Sequence[Quantity]) -> Sequence[Quantity]:
    """Amounts of one dimension, converted to one unit.

    Where their order depends on the length of a month, as for 30 days and 1 month, calendar units keep a unit apart.
    """
    names = sorted({_get_name(amount) for amount in amounts})
    if len(names) == 1:
        return amounts
    fixed = [name for name in names if name not in _CALENDAR_DAYS]
    if len(fixed) in (0, len(names)) or not _depends_on_calendar(amounts):
        return [_convert(amount, names[0]) for amount in amounts]
    return [_convert(amount, "month" if _get_name(amount) in _CALENDAR_DAYS else fixed[0]) for amount in amounts]


def _get_name(amount: Quantity) -> str:
    return amount.unit.partition(" ")[0]


def _depends_on_calendar(amounts: Sequence[Quantity]) -> bool:
    calendar = [each for each in amounts if _get_name(each) in _CALENDAR_DAYS]
    day_counts = [end for each in amounts if each not in calendar for end in _get_ends(_convert(each, "day"))]
    ranges = [[end * days for days in _CALENDAR_DAYS[_get_name(each)]] for each in calendar for end in _get_ends(each)]
    return any(fewest <= day_count <= most for fewest, most in ranges for day_count in day_counts)


def _get_ends(amount: Quantity) -> list[float]:
    return [end for end in (amount.low, amount.high) if isfinite(end)]


def _convert(amount: Quantity, name: str) -> Quantity:
    """`amount` in the unit `name`, rounded so that 12 inches equal 1 foot."""
    low, high = (
        float(f"{_load_registry().convert(end, _get_name(amount), name):.12g}") for end in (amount.low, amount.high)
    )
    return replace(amount, low=low, high=high, unit=name)
