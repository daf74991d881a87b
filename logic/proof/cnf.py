"""A SAT problem as a result keeps it."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field

from logicqa.logic.english.realization import realize_sentence
from logicqa.logic.formula import Formula

type Clause = tuple[int, ...]


@dataclass(frozen=True, slots=True)
class Cnf:
    """The statements that bear on a claim, with the claim's negation: unsatisfiable if the claim follows."""

    clauses: tuple[Clause, ...] = ()
    formulas: Mapping[int, Formula] = field(default_factory=dict)

    def to_dimacs(self) -> str:
        """The clauses, under comments that say in English what the variables stand for."""
        size = max((abs(literal) for clause in self.clauses for literal in clause), default=0)
        names = {variable: realize_sentence(formula) for variable, formula in self.formulas.items() if variable <= size}
        lines = ["c The text and the negation of the claim: unsatisfiable if the claim follows."]
        lines += [f"c {variable} {json.dumps(name)}" for variable, name in names.items()]
        lines.append(f"p cnf {size} {len(self.clauses)}")
        lines += [" ".join(map(str, (*clause, 0))) for clause in self.clauses]
        return "\n".join(lines) + "\n"
