"""Finds the views that the author reports or concedes only to answer them."""

from collections.abc import Sequence

from logicqa.logic.argument.units import Unit
from logicqa.logic.formula import negate, normalize

_MAX_ANSWER_DISTANCE = 5  # units


def find_opposing_views(units: Sequence[Unit]) -> dict[Unit, Unit | None]:
    """Each opposing view with the unit that answers it, if there is one. An answer gets the signal "answers"."""
    own_units = {unit.meaning: unit for unit in units if "reported" not in unit.signals}
    views: dict[Unit, Unit | None] = {}
    for unit in units:
        if unit.host in views and "gives_reason" in unit.signals:
            views[unit] = None
        elif unit.rejected:
            views[unit.rejected] = unit
            unit.signals.add("answers")
        elif "concedes" in unit.signals:
            answer = unit.host or _find_answer(unit, units)
            if answer is None and not any(other.index < unit.index or "contrasts" in other.signals for other in units):
                continue  # a text that opens with a concession and never turns argues for what it concedes
            views[unit] = answer
            # "Admittedly, A. B. But C." concedes B as well.
            between = units[unit.index + 1 : answer.index] if answer and not unit.host else ()
            views |= {other: answer for other in between if other.host is None and other.paragraph == unit.paragraph}
        elif "reported" in unit.signals and (
            "from_opponents" in unit.signals or not unit.signals & {"concludes", "gives_reason"}
        ):
            denial = own_units.get(normalize(negate(unit.view)))
            answer = _find_answer(unit, units) or denial
            if answer or "from_opponents" in unit.signals:
                views[unit] = answer
            for own in filter(None, (answer, denial)):
                own.signals.add("answers")
    return views


def _find_answer(view: Unit, units: Sequence[Unit]) -> Unit | None:
    for unit in units[view.index + 1 : view.index + 1 + _MAX_ANSWER_DISTANCE]:
        if unit.signals & {"contrasts", "rejects"} and "reported" not in unit.signals and unit.host is None:
            return unit
        if unit.paragraph != view.paragraph or unit.signals & {"concludes", "adds"}:
            break
    return None
