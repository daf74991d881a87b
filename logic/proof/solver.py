"""SAT solving under assumptions, with minimal unsatisfiable cores and a timeout."""

import time
from collections.abc import Iterable, Sequence

from pysat.solvers import Minisat22

from logicqa.logic.proof import limits
from logicqa.logic.proof.cnf import Clause

_CONFLICT_BUDGET = 2_000  # between two checks of the clock and of pending signals


class ProverTimeoutError(Exception):
    """A deadline has passed. Never reaches a user: the result reports the limit."""


class Deadline:
    """A timeout in CPU seconds of this thread, so that a busy machine gives the same results as an idle one."""

    def __init__(self, timeout: float) -> None:
        self.timeout = timeout
        self._end_time = time.thread_time() + timeout

    def check(self) -> None:
        if time.thread_time() >= self._end_time:
            raise ProverTimeoutError(limits.describe_timeout(self.timeout))


class Solver:
    def __init__(self, clauses: Iterable[Clause], deadline: Deadline) -> None:
        self._sat = Minisat22(bootstrap_with=clauses)
        self._deadline = deadline

    def add_clause(self, clause: Sequence[int]) -> None:
        self._sat.add_clause(clause)

    def prefer_literals(self, literals: Sequence[int]) -> None:
        self._sat.set_phases(literals)

    def is_satisfiable(self, assumptions: Sequence[int] = ()) -> bool:
        while True:
            self._deadline.check()
            self._sat.conf_budget(_CONFLICT_BUDGET)
            # `expect_interrupt` leaves SIGINT to Python. PySAT's own handler would raise its own error type.
            if (answer := self._sat.solve_limited(assumptions, expect_interrupt=True)) is not None:
                return bool(answer)

    def find_model(self, assumptions: Sequence[int] = ()) -> set[int] | None:
        return set(self._sat.get_model()) if self.is_satisfiable(assumptions) else None

    def find_minimal_core(self, candidates: Sequence[int], fixed: Sequence[int] = ()) -> list[int] | None:
        """A minimal subset of `candidates` that is unsatisfiable with `fixed`, or None. Earlier ones are preferred.

        Minimization takes quadratic time, so a core of more than `MAX_MINIMIZED_CORE` literals is returned as it is.
        """
        if self.is_satisfiable([*fixed, *candidates]):
            return None
        untried = self._get_unsat_core(candidates)
        if len(untried) > limits.MAX_MINIMIZED_CORE:
            return untried
        needed: list[int] = []
        while untried:
            last = untried.pop()
            if self.is_satisfiable([*fixed, *untried, *needed]):
                needed.insert(0, last)
            else:
                untried = self._get_unsat_core(untried)
        return needed

    def _get_unsat_core(self, candidates: Sequence[int]) -> list[int]:
        core = set(self._sat.get_core() or ())
        return [candidate for candidate in candidates if candidate in core]
