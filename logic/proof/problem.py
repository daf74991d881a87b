"""One goal against indexed premises: ground, solve, decide."""

from collections.abc import Sequence

from logicqa.logic.formula import Formula
from logicqa.logic.proof import limits
from logicqa.logic.proof.cnf import Cnf
from logicqa.logic.proof.grounding.grounder import Grounding
from logicqa.logic.proof.grounding.premise_index import PremiseIndex
from logicqa.logic.proof.premises import Origin, Premise, select_premise_to_retract
from logicqa.logic.proof.results import Verdict
from logicqa.logic.proof.solver import Deadline, ProverTimeoutError, Solver


class Problem:
    """Decides `goal` from the premises of `indexes` and `support`. Without a goal, only searches for a conflict.

    A conflict is found if it involves the goal or a premise of `support`. `core` is a minimal set of premises behind
    the verdict. `active` holds the grounded premises with their selectors, except those in `retracted`.
    """

    def __init__(
        self,
        indexes: Sequence[PremiseIndex],
        goal: Formula | None,
        support: Sequence[Premise],
        deadline: Deadline,
        retracted: frozenset[Premise] = frozenset(),
        max_instances: int | None = None,
    ) -> None:
        self.support = support
        self._links = [each for index in indexes for each in index.premises if each.origin is Origin.LINK]
        self.verdict = Verdict.UNKNOWN
        self.core: list[Premise] = []
        self.active: dict[Premise, int] = {}
        self.retracted = retracted
        self.limits: dict[str, None] = {}
        self.grounding: Grounding | None = None
        try:
            for max_depth in range(1, limits.MAX_TERM_DEPTH + 1):
                grounding = Grounding(
                    indexes, goal, support, deadline, max_depth, is_lazy=True, max_instances=max_instances
                )
                self.grounding = grounding
                while True:
                    self.retracted = retracted
                    models = self._decide(grounding, Solver(grounding.clauses, deadline))
                    if not grounding.refine(models):
                        break
                self.limits = dict(grounding.limits)
                if self.resource_limits or all(grounding.folding in model for model in models):
                    return
            if self.verdict is Verdict.UNKNOWN:
                self.limits[limits.DEPTH_STOPPED] = None
        except ProverTimeoutError as error:
            self.verdict, self.core = Verdict.UNKNOWN, []
            self.limits[str(error)] = None

    @property
    def resource_limits(self) -> dict[str, None]:
        """The limits that were reached, except the bound on depth."""
        return {limit: None for limit in self.limits if limit != limits.DEPTH_STOPPED}

    def to_cnf(self) -> Cnf:
        if (grounding := self.grounding) is None:
            return Cnf()
        units = [(literal,) for literal in (*self.active.values(), -grounding.goal) if literal]
        names = {variable: grounding.get_formula(variable) or each for variable, each in grounding.formulas.items()}
        return Cnf((*grounding.clauses, *units), names)

    def _decide(self, grounding: Grounding, solver: Solver) -> list[set[int]]:
        """Sets the verdict on the clauses so far, and returns the models behind it, finite ones if possible."""
        # The solver prefers earlier assumptions: near statements to far ones, and links last, in their given order.
        stated = [premise for premise in grounding.selectors if premise.origin is not Origin.LINK]
        self.active = {
            premise: grounding.selectors[premise]
            for premise in (*stated, *self._links)
            if premise in grounding.selectors and premise not in self.retracted
        }

        def refutes(*supposed: int) -> bool:
            core = solver.find_minimal_core(list(self.active.values()), supposed)
            self.core = [grounding.premises[selector] for selector in core or ()]
            return core is not None

        def find_model(*supposed: int) -> set[int]:
            assumptions = [*self.active.values(), *supposed]
            return solver.find_model([*assumptions, grounding.folding]) or solver.find_model(assumptions) or set()

        while refutes():
            if (weakest := select_premise_to_retract(self.core)) is None:
                self.verdict = Verdict.INCONSISTENT
                return []
            del self.active[weakest]
            self.retracted |= {weakest}
        self.verdict, goal = Verdict.UNKNOWN, grounding.goal
        for supposed, verdict in ((-goal, Verdict.ENTAILED), (goal, Verdict.CONTRADICTED)) if goal else ():
            if refutes(supposed):
                self.verdict = verdict
                return [find_model()]
        return [find_model(-goal), find_model(goal)] if goal else [find_model()]
