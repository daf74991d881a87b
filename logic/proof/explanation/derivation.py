"""Derives a verdict by unit propagation, with suppositions where propagation alone does not reach it."""

from collections import defaultdict, deque
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from enum import StrEnum

from logicqa.logic.formula import And, Count, Exists, ForAll, Iff, Implies, Or
from logicqa.logic.proof.cnf import Clause
from logicqa.logic.proof.grounding.grounder import Grounding
from logicqa.logic.proof.solver import Deadline, Solver

_MAX_CASE_SPLITS = 12  # a proof with more is not readable


class Rule(StrEnum):
    PREMISE = "premise"
    SUPPOSITION = "supposition"
    ARBITRARY = "arbitrary individual"
    CONTRADICTION = "contradiction"
    REDUCTIO = "proof by contradiction"
    DILEMMA = "proof by cases"
    CONDITIONAL_PROOF = "conditional proof"
    UNIVERSAL_GENERALISATION = "universal generalisation"
    EXISTENTIAL_GENERALISATION = "existential generalisation"
    UNIVERSAL_INSTANTIATION = "universal instantiation"
    EXISTENTIAL_INSTANTIATION = "existential instantiation"
    MODUS_PONENS = "modus ponens"
    MODUS_TOLLENS = "modus tollens"
    DISJUNCTIVE_SYLLOGISM = "disjunctive syllogism"
    CONJUNCTIVE_SYLLOGISM = "conjunctive syllogism"
    BICONDITIONAL = "biconditional elimination"
    NOT_BOTH = "not both"
    COUNTING = "counting"
    SIMPLIFICATION = "simplification"
    CONJUNCTION = "conjunction"
    ADDITION = "addition"
    TRUTH_TABLE = "truth table"
    CASES = "checking every case"


@dataclass(frozen=True, eq=False, slots=True)
class Inference:
    """`literal` by `rule`, from `sources`. A contradiction has literal 0; a premise, its selector."""

    order: int
    literal: int
    rule: str
    sources: tuple[Inference, ...]
    depth: int


class Derivation:
    """Derives a literal, or a contradiction, from all the premises of a grounding. It must follow from them."""

    def __init__(self, grounding: Grounding, deadline: Deadline) -> None:
        self._grounding = grounding
        self._deadline = deadline
        self._clauses_by_falsifier: dict[int, list[Clause]] = defaultdict(list)
        for clause in grounding.clauses:
            for literal in clause:
                self._clauses_by_falsifier[-literal].append(clause)
        self._known: dict[int, Inference] = {}
        self._pending: deque[int] = deque()
        self._count = self._depth = self._suppositions = 0
        for selector in grounding.premises:
            self._learn(self._infer(selector, Rule.PREMISE))
        for clause, rule in grounding.rules.items():
            if len(clause) == 1:
                self._learn(self._infer(clause[0], rule))

    def derive(self, target: int) -> Inference:
        """The last inference of a proof of `target`, or of a contradiction if `target` is 0."""
        while True:
            if inference := self._propagate(target):
                return inference
            if target:
                return self._derive_by_supposition(target)
            if not (case := self._select_case_literal()):
                return self._infer(0, Rule.CASES, *self._get_axioms())
            self._learn(self._derive_by_contradiction(-case))

    def _infer(self, literal: int, rule: str, *sources: Inference) -> Inference:
        self._count += 1
        return Inference(self._count, literal, rule, sources, self._depth)

    def _learn(self, inference: Inference) -> None:
        self._known[inference.literal] = inference
        self._pending.append(inference.literal)

    def _propagate(self, target: int) -> Inference | None:
        """Breadth first, so that the shortest way to each literal is the one recorded."""
        known = self._known
        while self._pending and target not in known:
            for clause in self._clauses_by_falsifier[self._pending.popleft()]:
                possible = {literal for literal in clause if -literal not in known}
                if not possible:
                    last = max(clause[1:] or clause, key=lambda literal: known[-literal].order)
                    return self._infer(0, Rule.CONTRADICTION, known[-last], self._resolve(clause, last))
                if len(possible) == 1 and (only := possible.pop()) not in known:
                    self._learn(self._resolve(clause, only))
        return known.get(target)

    def _resolve(self, clause: Clause, literal: int) -> Inference:
        sources = (self._known[-other] for other in clause if other != literal)
        return self._infer(
            literal, self._grounding.rules.get(clause) or self._classify_inference(clause, literal), *sources
        )

    def _classify_inference(self, clause: Clause, literal: int) -> Rule:
        defined = -clause[0]
        if defined in self._grounding.premises:
            return Rule.PREMISE
        formula, upward = self._grounding.formulas.get(abs(defined)), literal == clause[0]
        match formula:
            case ForAll() | Exists() if self._grounding.is_universal(defined):
                return Rule.EXISTENTIAL_GENERALISATION if upward else Rule.UNIVERSAL_INSTANTIATION
            case ForAll() | Exists():
                return Rule.UNIVERSAL_GENERALISATION if upward else Rule.EXISTENTIAL_INSTANTIATION
            case Count() if formula.most >= len(formula.items):
                return (
                    Rule.COUNTING
                    if len(formula.items) > 2
                    else Rule.NOT_BOTH
                    if defined < 0
                    else Rule.DISJUNCTIVE_SYLLOGISM
                )
            case Implies() | Iff() if upward:
                return Rule.TRUTH_TABLE
            case Iff():
                return Rule.BICONDITIONAL
            case _ if len(clause) == 2:
                return Rule.ADDITION if upward else Rule.SIMPLIFICATION
            case _ if upward:
                return Rule.CONJUNCTION
            case Implies():
                return Rule.MODUS_PONENS if literal == clause[2] else Rule.MODUS_TOLLENS
            case Or():
                return Rule.DISJUNCTIVE_SYLLOGISM
            case And():
                return Rule.CONJUNCTIVE_SYLLOGISM
        return Rule.COUNTING

    def _derive_by_supposition(self, target: int) -> Inference:
        grounding = self._grounding
        if -target in grounding.witnesses and -target not in grounding.wordings and target not in grounding.wordings:
            chosen = self._infer(-target, Rule.ARBITRARY)
            return self._infer(
                target, Rule.UNIVERSAL_GENERALISATION, chosen, self.derive(-grounding.witnesses[-target][1])
            )
        if isinstance(grounding.formulas.get(target), Implies):
            condition, consequence = grounding.get_operands(target)
            if condition not in self._known and -condition not in self._known:
                return self._infer(target, Rule.CONDITIONAL_PROOF, *self._derive_under(condition, consequence))
        return self._derive_by_cases(target) or self._derive_by_contradiction(target)

    def _derive_by_cases(self, target: int) -> Inference | None:
        """From a disjunction, each of whose items gives `target` by propagation."""
        known = self._known
        choices = [each for each in known if isinstance(self._grounding.formulas.get(each), Or)]
        for choice in choices[:_MAX_CASE_SPLITS]:
            sources = [known[choice]]
            for item in self._grounding.get_operands(choice):
                if -item in known:
                    sources.append(known[-item])
                    continue
                with self._suppose(item) as supposition:
                    outcome = self._propagate(target)
                if outcome is None or not outcome.literal:
                    break
                sources += [supposition, outcome]
            else:
                return self._infer(target, Rule.DILEMMA, *sources)
        return None

    def _derive_by_contradiction(self, target: int) -> Inference:
        return self._infer(target, Rule.REDUCTIO, *self._derive_under(-target, 0))

    def _derive_under(self, supposed: int, target: int) -> tuple[Inference, Inference]:
        with self._suppose(supposed) as supposition:
            return supposition, self.derive(target)

    @contextmanager
    def _suppose(self, literal: int) -> Iterator[Inference]:
        known, self._known = self._known, dict(self._known)
        self._depth += 1
        self._learn(supposition := self._infer(literal, Rule.SUPPOSITION))
        yield supposition
        self._depth -= 1
        self._known = known
        self._pending.clear()

    def _select_case_literal(self) -> int:
        """An unassigned literal of an unsatisfiable core, or 0 after `_MAX_CASE_SPLITS` calls."""
        self._suppositions += 1
        if self._suppositions > _MAX_CASE_SPLITS:
            return 0
        known, first = self._known, self._grounding.size + 1
        open_clauses = [
            tuple(literal for literal in clause if -literal not in known)
            for clause in self._grounding.clauses
            if not any(literal in known for literal in clause)
        ]
        solver = Solver(((-guard, *clause) for guard, clause in enumerate(open_clauses, first)), self._deadline)
        core = solver.find_minimal_core(range(first, first + len(open_clauses))) or ()
        literals = [literal for guard in core for literal in open_clauses[guard - first]]
        named_literals = (literal for literal in literals if abs(literal) in self._grounding.formulas)
        return max(named_literals, key=lambda literal: literal in self._grounding.wordings, default=0)

    def _get_axioms(self) -> list[Inference]:
        return [each for each in self._known.values() if not each.sources]
