"""Selects the statements that a step to a unit may draw on."""

from collections.abc import Iterable, Sequence

from logicqa.logic.argument.units import Unit, split_passages
from logicqa.logic.formula import Formula, iter_occurrences
from logicqa.logic.proof import order_by_distance
from logicqa.logic.reading import Force, Reading

WINDOW_UNITS = 40  # a step draws its premises from this many units on either side
_MAX_CONNECTED = 16


def collect_predicates(formula: Formula) -> set[str]:
    return {atom.predicate for atom, _ in iter_occurrences(formula)}


class PremiseIndex:
    """Maps between units and the statements that the prover takes as premises."""

    def __init__(self, reading: Reading, units: Sequence[Unit]) -> None:
        self._reading, self._units = reading, units
        self._owners = {index: unit for unit in units for index in (*unit.premises, *unit.statements)}
        self._is_by_paragraph = len(split_passages(units)) > 1
        self._predicates: dict[int, set[str]] = {}

    def get_statements(self, units: Iterable[Unit]) -> list[int]:
        """The statements that `units` put forward as true, which include those that they conclude."""
        indices: set[int] = set()
        for unit in units:
            indices.update(unit.premises)
            indices.update(i for i in unit.statements if self._reading.statements[i].force is Force.CONCLUDED)
        return sorted(indices)

    def get_units(self, statements: Iterable[int]) -> list[Unit]:
        owners = {self._owners[index] for index in statements if index in self._owners}
        return sorted(owners, key=lambda unit: unit.index)

    @staticmethod
    def is_near(first: Unit, second: Unit) -> bool:
        return abs(first.index - second.index) <= WINDOW_UNITS

    def find_near(self, unit: Unit) -> list[Unit]:
        """The other units in the window and passage. Only a drawn conclusion may build on earlier ones."""
        window = self._units[max(unit.index - WINDOW_UNITS, 0) : unit.index + WINDOW_UNITS + 1]
        return [
            other
            for other in window
            if other is not unit
            and (other.paragraph == unit.paragraph or not self._is_by_paragraph)
            and ("concludes" not in other.signals or ("concludes" in unit.signals and other.index < unit.index))
        ]

    def select_connected(self, claim: Formula, units: Sequence[Unit]) -> list[int]:
        """The nearest statements of `units` that share a predicate with `claim`, directly or through one another."""
        statements = self.get_statements(units)
        order = order_by_distance(list(map(self._get_predicates, statements)), collect_predicates(claim))
        return sorted(statements[position] for position in order[:_MAX_CONNECTED])

    def collect_predicates_near(self, unit: Unit) -> set[str]:
        statements = self.get_statements(other for other in self.find_near(unit) if "concludes" not in other.signals)
        return {predicate for index in statements for predicate in self._get_predicates(index)}

    def _get_predicates(self, statement: int) -> set[str]:
        if statement not in self._predicates:
            self._predicates[statement] = collect_predicates(self._reading.statements[statement].formula)
        return self._predicates[statement]
