"""Decides formulas against one reading of a text."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from logicqa.logic.english.realization import capitalize_first
from logicqa.logic.errors import InputError
from logicqa.logic.formula import Formula, Proposition, iter_individuals, negate
from logicqa.logic.proof.assumptions.alignment import Aligner
from logicqa.logic.proof.assumptions.links import LinkFinder
from logicqa.logic.proof.conflicts import Conflicts, find_conflicts
from logicqa.logic.proof.explanation.counterexample import build_counterexample
from logicqa.logic.proof.explanation.reasons import Vocabulary, explain_unknown
from logicqa.logic.proof.explanation.steps import build_proof
from logicqa.logic.proof.grounding.premise_index import PremiseIndex
from logicqa.logic.proof.limits import DEFAULT_TIMEOUT, MAX_HINT_INSTANCES
from logicqa.logic.proof.premises import Origin, Premise
from logicqa.logic.proof.problem import Problem
from logicqa.logic.proof.results import Assumption, CheckResult, Quote, Step, Verdict
from logicqa.logic.proof.solver import Deadline
from logicqa.logic.proof.theories.duties import define_breaches
from logicqa.logic.reading import Claim, Force, LikelyReading, Reading

_PROOF_EXPLANATIONS = {
    Verdict.ENTAILED: "The claim follows from the text",
    Verdict.CONTRADICTED: "The text rules the claim out",
}
_LOOSE_ONLY = "The text leaves the claim open as it is worded. Loose matching would accept the assumptions below."
_LOCAL_EXPLANATIONS = {
    Verdict.ENTAILED: "The conflict does not touch the claim, which follows from the statements connected to it.",
    Verdict.CONTRADICTED: "The conflict does not touch the claim, which the statements connected to it rule out.",
    Verdict.UNKNOWN: "The conflict does not touch the claim, which the statements connected to it leave open.",
    Verdict.INCONSISTENT: "The conflict touches the claim.",
}


@dataclass(frozen=True, slots=True)
class Decision:
    """A verdict without its explanation.

    `core` and `given_core` index a minimal set of the statements and of the given formulas that it follows from.
    """

    verdict: Verdict
    core: tuple[int, ...]
    assumptions: tuple[Assumption, ...]
    limits: tuple[str, ...]
    given_core: tuple[int, ...] = ()


class _Context:
    """A set of premises, with the work on it that does not depend on a goal."""

    def __init__(self, reading: Reading, premises: Iterable[Premise], timeout: float) -> None:
        self.index = PremiseIndex(premises)
        self.consistency = Problem([self.index], None, self.index.select_constraints(), Deadline(timeout))
        self.links = LinkFinder(reading, self.index.premises)

    def solve(
        self,
        goal: Formula,
        support: Sequence[Premise],
        deadline: Deadline,
        links: Sequence[Premise] = (),
        max_instances: int | None = None,
    ) -> Problem:
        indexes = [self.index, PremiseIndex([*support, *define_breaches(goal, self.index.premises), *links])]
        while True:
            problem = Problem(indexes, goal, support, deadline, self.consistency.retracted, max_instances)
            # A link that contradicts the text would prove anything, so those of a proof join the set of support.
            if not (unchecked := [each for each in problem.core if each.origin is Origin.LINK and each not in support]):
                break
            support = [*support, *unchecked]
        problem.limits |= self.consistency.resource_limits
        return problem


class Prover:
    """Indexes the text once. Calls are independent of each other, and may come from any thread.

    `using` selects the premises by their index in `reading.statements`; by default they are the asserted statements.
    With `loose` or an `aligner`, an open goal is tried again with assumed links between wordings. `timeout` is the
    CPU time in seconds for one goal, and separately for the consistency check of the premises.
    """

    def __init__(
        self, reading: Reading, loose: bool = False, aligner: Aligner | None = None, timeout: float = DEFAULT_TIMEOUT
    ) -> None:
        if not timeout > 0:
            raise InputError(f"timeout must be a positive number of seconds, not {timeout:g}")
        self.reading = reading
        self._loose = loose or aligner is not None
        self._aligner = aligner
        self._timeout = timeout
        self._statements = [Premise(each.formula, Origin.TEXT, index) for index, each in enumerate(reading.statements)]
        self._presuppositions = {each: Premise(each, Origin.NAME_IN_TEXT) for each in reading.presupposed}

    def decide(self, goal: Formula, using: Iterable[int] | None = None, given: Iterable[Formula] = ()) -> Decision:
        """The verdict on `goal`, with `given` as further premises."""
        support = [Premise(formula, Origin.GIVEN) for formula in given]
        context = self._get_context(using, [goal, *(premise.formula for premise in support)])
        problem, deadline = context.consistency, Deadline(self._timeout)
        if problem.verdict is not Verdict.INCONSISTENT:
            problem = context.solve(goal, support, deadline)
        if self._loose:
            problem = self._solve_loosely(context, problem, goal, (), deadline)
        return Decision(
            problem.verdict,
            _get_statement_indices(problem.core),
            _get_assumptions(problem),
            tuple(problem.limits),
            tuple(index for index, premise in enumerate(support) if premise in problem.core),
        )

    def check(self, claim: Claim, using: Iterable[int] | None = None, given: Sequence[Claim] = ()) -> CheckResult:
        """The verdict on `claim` with its explanation, with `given` as further premises."""
        goal, claims = claim.formula, (*given, claim)
        support = [Premise(fact.formula, Origin.GIVEN, text=fact.text) for fact in given]
        presupposed = dict.fromkeys(formula for each in claims for formula in each.presupposed)
        support += [
            Premise(formula, Origin.NAME_IN_CLAIM) for formula in presupposed if formula not in self._presuppositions
        ]
        context = self._get_context(using, [goal, *(premise.formula for premise in support)])
        deadline = Deadline(self._timeout)
        strict = context.solve(goal, support, deadline)
        likely = [reading for each in claims for reading in each.likely]
        conflict = next((each for each in (strict, context.consistency) if each.verdict is Verdict.INCONSISTENT), None)
        if conflict is not None:
            local = self._solve_loosely(context, strict, goal, likely, deadline) if self._loose else strict
            return self._explain_conflict(claim, conflict, local)
        loose = self._solve_loosely(context, strict, goal, likely, deadline)
        problem = loose if self._loose else strict
        result = replace(self._make_result(claim, problem), assumptions=_get_assumptions(loose))
        if problem.verdict is not Verdict.UNKNOWN:
            ending = ", on the assumptions below." if result.assumptions else "."
            explanation = _PROOF_EXPLANATIONS[problem.verdict] + ending
            return replace(result, explanation=explanation, proof=self._build_proof(problem, claim))
        reason, explanation = explain_unknown(self._vocabulary, claim, problem)
        return replace(
            result,
            explanation=explanation if loose is strict else _LOOSE_ONLY,
            reason=reason,
            counterexample=build_counterexample(problem, deadline),
            loose_verdict=None if loose is strict else loose.verdict,
        )

    def conflicts(self, using: Iterable[int] | None = None, given: Sequence[Formula] = ()) -> Conflicts:
        """Every minimal set of statements that cannot all be true. A repeated statement counts once.

        The `given` formulas count as further statements, numbered after those of the text.
        """
        extra = [Premise(each, Origin.GIVEN, index) for index, each in enumerate(given, len(self._statements))]
        return find_conflicts([*self._select_premises(using, given), *extra], Deadline(self._timeout))

    def quote(self, statement: int) -> Quote:
        """The sentence that holds a statement."""
        return self.reading.document.quote(self.reading.statements[statement].sentence)

    @cached_property
    def unread(self) -> tuple[Quote, ...]:
        """The sentences that state something that could not be fully read."""
        stating = (each for each in self.reading.statements if each.force in (Force.ASSERTED, Force.CONCLUDED))
        return tuple(map(self.reading.document.quote, dict.fromkeys(each.sentence for each in stating if each.unread)))

    @cached_property
    def _whole_text(self) -> _Context:
        return _Context(self.reading, self._select_premises(None, ()), self._timeout)

    @cached_property
    def _presupposition_index(self) -> PremiseIndex:
        return PremiseIndex(self._presuppositions.values())

    @cached_property
    def _vocabulary(self) -> Vocabulary:
        return Vocabulary(self.reading)

    def _get_context(self, using: Iterable[int] | None, formulas: Sequence[Formula]) -> _Context:
        if using is None:
            return self._whole_text
        return _Context(self.reading, self._select_premises(using, formulas), self._timeout)

    def _select_premises(self, using: Iterable[int] | None, formulas: Sequence[Formula]) -> list[Premise]:
        """The statements of `using`, with the presuppositions of the individuals that they or `formulas` name."""
        if using is None:
            asserted = (index for index, each in enumerate(self.reading.statements) if each.force is Force.ASSERTED)
            return [*self._deduplicate(asserted), *self._presuppositions.values()]
        statements = self._deduplicate(using)
        named = (
            name for each in (*(each.formula for each in statements), *formulas) for name in iter_individuals(each)
        )
        by_individual = self._presupposition_index.by_individual
        return [*statements, *dict.fromkeys(premise for name in named for premise in by_individual.get(name, ()))]

    def _deduplicate(self, indices: Iterable[int]) -> list[Premise]:
        first: dict[Formula, Premise] = {}
        for index in indices:
            first.setdefault(self._statements[index].formula, self._statements[index])
        return list(first.values())

    def _solve_loosely(
        self, context: _Context, strict: Problem, goal: Formula, likely: Sequence[LikelyReading], deadline: Deadline
    ) -> Problem:
        """The problem with assumed links if they decide an open goal, and else `strict`."""
        if strict.verdict is not Verdict.UNKNOWN or strict.resource_limits:
            return strict
        max_instances = MAX_HINT_INSTANCES if context.index.is_long and not self._loose else None
        for links in context.links.iter_link_sets(goal, strict.support, likely, self._aligner):
            problem = context.solve(goal, strict.support, deadline, links, max_instances)
            if problem.verdict in _PROOF_EXPLANATIONS:
                return problem
            if self._loose:
                strict.limits |= problem.resource_limits
        return strict

    def _make_result(self, claim: Claim, problem: Problem) -> CheckResult:
        return CheckResult(
            self.reading.text,
            claim.text,
            problem.verdict,
            explanation="",
            unread=self.unread,
            limits=tuple(problem.limits),
            cnf=problem.to_cnf(),
        )

    def _explain_conflict(self, claim: Claim, conflict: Problem, local: Problem) -> CheckResult:
        is_given = any(premise.origin is Origin.GIVEN for premise in conflict.core)
        summary = (
            "The given facts conflict with the text or each other." if is_given else "The text contradicts itself."
        )
        return replace(
            self._make_result(claim, conflict),
            explanation=f"{summary} {_LOCAL_EXPLANATIONS[local.verdict]}",
            proof=build_proof(conflict.core, None, self.quote, Deadline(self._timeout)),
            conflict=tuple(dict.fromkeys(map(self.quote, _get_statement_indices(conflict.core)))),
            local_verdict=local.verdict,
            local_proof=self._build_proof(local, claim) if local.verdict in _PROOF_EXPLANATIONS else (),
            assumptions=_get_assumptions(local),
            limits=tuple(conflict.limits | local.limits),
        )

    def _build_proof(self, problem: Problem, claim: Claim) -> tuple[Step, ...]:
        """The last step of a compound claim uses the claim's own words."""
        goal, conclusion = claim.formula, capitalize_first(" ".join(claim.text.split()).rstrip(".")) + "."
        if problem.verdict is Verdict.CONTRADICTED:
            goal, conclusion = negate(goal), "The claim is false."
        if isinstance(goal, Proposition) or "?" in conclusion:
            conclusion = ""
        return build_proof(problem.core, goal, self.quote, Deadline(self._timeout), conclusion)


def _get_statement_indices(core: Iterable[Premise]) -> tuple[int, ...]:
    return tuple(sorted(premise.statement for premise in core if premise.statement is not None))


def _get_assumptions(problem: Problem) -> tuple[Assumption, ...]:
    return tuple(dict.fromkeys(premise.assumption for premise in problem.core if premise.assumption))
