"""Detects an argument whose reason is its own conclusion."""

from logicqa.logic.argument.structure import Structure
from logicqa.logic.argument.units import Unit

_FORCE_SIGNALS = frozenset({"tentative", "recommends", "requires", "reported"})


def find_circular_premise(structure: Structure, is_decided_otherwise: bool) -> Unit | None:
    """The premise that is equivalent to the main conclusion. A thesis that is argued for and then repeated is none."""
    conclusion = structure.conclusion
    for unit in structure.repetitions:
        if not unit.premises or "concludes" in unit.signals or not _has_same_terms(unit, conclusion):
            continue
        if "gives_reason" in unit.signals:
            return unit
        units_between = abs(conclusion.index - unit.index) - 1
        is_argued = "supported" in unit.signals or units_between >= (
            2 if unit.signals & {"recommends", "judges"} else 3
        )
        is_drawn = bool(conclusion.signals & {"concludes", "insists"}) and "summarizes" not in conclusion.signals
        if is_drawn and not (is_argued or is_decided_otherwise or "answers" in conclusion.signals):
            return unit
    return None


def _has_same_terms(first: Unit, second: Unit) -> bool:
    """Guards against equal formulas for different claims, as when the reader drops a word that changes no verdict."""

    def covers(unit: Unit, other: Unit) -> bool:
        return other.stems <= unit.stems or any(word.tag.startswith("PRP") for word in unit.words)

    same_force = first.signals & _FORCE_SIGNALS == second.signals & _FORCE_SIGNALS
    return same_force and covers(first, second) and covers(second, first)
