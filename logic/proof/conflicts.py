"""All the minimal conflicts among some premises."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from logicqa.logic.proof import limits
from logicqa.logic.proof.cnf import Clause
from logicqa.logic.proof.grounding.grounder import Grounding
from logicqa.logic.proof.grounding.premise_index import PremiseIndex
from logicqa.logic.proof.grounding.relevance import iter_components
from logicqa.logic.proof.premises import Premise, select_premise_to_retract
from logicqa.logic.proof.problem import Problem
from logicqa.logic.proof.results import Verdict
from logicqa.logic.proof.solver import Deadline, ProverTimeoutError, Solver


@dataclass(frozen=True, slots=True)
class Conflicts:
    """Minimal sets of statements, by index, that cannot all be true. With `limits`, there may be more."""

    sets: tuple[tuple[int, ...], ...] = ()
    limits: tuple[str, ...] = ()


class _IterationLimitError(Exception):
    pass


def find_conflicts(premises: Sequence[Premise], deadline: Deadline) -> Conflicts:
    conflicts: set[frozenset[int]] = set()
    reached_limits: dict[str, None] = {}
    index = PremiseIndex(premises)
    constraints = index.select_constraints()
    if (problem := Problem([index], None, constraints, deadline)).verdict is not Verdict.INCONSISTENT:
        return Conflicts((), tuple(problem.resource_limits))
    conflicts.add(_get_statements(problem.core))
    try:
        grounding = Grounding([index], None, constraints, deadline)
        reached_limits |= grounding.limits
        for clauses in _split_components(grounding):
            try:
                for selectors in _iter_minimal_cores(clauses, grounding, deadline):
                    conflict = [grounding.premises[selector] for selector in selectors]
                    if select_premise_to_retract(conflict) is None:
                        conflicts.add(_get_statements(conflict))
            except _IterationLimitError:
                reached_limits[limits.CONFLICTS_STOPPED] = None
    except ProverTimeoutError as error:
        reached_limits[str(error)] = None
    by_first = defaultdict(list)
    for statements in conflicts:
        by_first[min(statements)].append(statements)
    minimal = (each for each in conflicts if not any(other < each for first in each for other in by_first[first]))
    return Conflicts(tuple(sorted(tuple(sorted(each)) for each in minimal)), tuple(reached_limits))


def _get_statements(conflict: Sequence[Premise]) -> frozenset[int]:
    return frozenset(premise.statement for premise in conflict if premise.statement is not None)


def _find_determined_literals(grounding: Grounding) -> dict[int, list[Clause]]:
    """The literals that the selectors determine, each with the clauses that can make it true."""
    supports: dict[int, list[Clause]] = defaultdict(list)
    for clause in grounding.clauses:
        for literal in clause:
            supports[literal].append(clause)
    pending_counts = {literal: len(clauses) for literal, clauses in supports.items()}
    determined: dict[int, list[Clause]] = {selector: [] for selector in grounding.premises}
    queue = list(determined)
    for source in queue:
        for clause in supports[-source]:
            if len(clause) == 2 and clause[0] == -source:
                pending_counts[literal := clause[1]] -= 1
                if not pending_counts[literal] and -literal not in determined:
                    determined[literal] = supports[literal]
                    queue.append(literal)
    return determined


def _split_components(grounding: Grounding) -> Iterator[list[Clause]]:
    """Sets of clauses, such that premises conflict only if they do so within one set.

    Searching each set separately makes the cost of many conflicts additive. A ground fact such as
    "Ann is an employee" would connect all of Ann's conflicts, so it is copied into each set that uses it.
    """
    determined = _find_determined_literals(grounding)
    shared = {abs(literal) for literal in determined}
    rest = [clause for clause in grounding.clauses if not any(literal in determined for literal in clause)]
    for indices in iter_components([{abs(literal) for literal in clause} - shared for clause in rest]):
        clauses = [rest[index] for index in indices]
        copied = set()
        for clause in clauses:
            for literal in clause:
                if -literal in determined and literal not in copied:
                    copied.add(literal)
                    clauses += determined[-literal]
        yield clauses


def _iter_minimal_cores(clauses: Sequence[Clause], grounding: Grounding, deadline: Deadline) -> Iterator[list[int]]:
    """MARCO (Liffiton et al.): a second solver proposes the largest set of premises that is not yet accounted for."""
    variables = sorted({abs(literal) for clause in clauses for literal in clause})
    numbers = {variable: number for number, variable in enumerate(variables, 1)}  # a solver's size is its largest
    renumbered = (tuple(numbers[each] if each > 0 else -numbers[-each] for each in clause) for clause in clauses)
    selectors = [numbers[variable] for variable in variables if variable in grounding.premises]
    solver, unexplored = Solver(renumbered, deadline), Solver((), deadline)
    unexplored.prefer_literals(selectors)
    excluded: set[int] = set()
    for _ in range(limits.MAX_CONFLICT_ITERATIONS):
        if (core := solver.find_minimal_core([selector for selector in selectors if selector not in excluded])) is None:
            unexplored.add_clause(list(excluded))
        else:
            yield [variables[selector - 1] for selector in core]
            unexplored.add_clause([-selector for selector in core])
        if (model := unexplored.find_model()) is None:
            return
        excluded = {-literal for literal in model}.intersection(selectors)
    raise _IterationLimitError
