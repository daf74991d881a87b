"""The axioms of all theories, instantiated for a set of ground atoms."""

from collections.abc import Callable, Iterator, Mapping

from logicqa.logic.formula import Atom
from logicqa.logic.proof.cnf import Clause
from logicqa.logic.proof.theories.amounts import normalize_amounts
from logicqa.logic.proof.theories.comparatives import encode_comparatives
from logicqa.logic.proof.theories.subsumption import encode_subsumption


def generate_background_clauses(
    atoms: Mapping[Atom, int], new_variable: Callable[[], int] | None = None
) -> Iterator[tuple[Clause, str]]:
    """Clauses over the atoms' variables, each with the name of its rule.

    Without `new_variable`, only the clauses that relate two atoms directly are generated.
    """
    if new_variable is None:
        yield from encode_subsumption({normalize_amounts(atom): each for atom, each in atoms.items()}, None)
    else:
        yield from encode_subsumption(atoms, new_variable)
        yield from encode_comparatives(atoms, new_variable)
