"""Puts each step to the prover. A proof or a formal fallacy overrules the cues on what a step's premises are."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from graphlib import TopologicalSorter

from logicqa.logic.argument.abduction import Hypothesis, find_missing_premises
from logicqa.logic.argument.circularity import find_circular_premise
from logicqa.logic.argument.fallacies import find_fallacy
from logicqa.logic.argument.premises import WINDOW_UNITS, PremiseIndex
from logicqa.logic.argument.structure import Structure, group_by_target, group_linked_premises
from logicqa.logic.argument.syntax import render_words
from logicqa.logic.argument.units import SHORT_TEXT_UNITS, Unit
from logicqa.logic.formula import Formula
from logicqa.logic.proof import CheckResult, Prover, Reason, Verdict
from logicqa.logic.reading import Claim

MAX_CHECKED_CONCLUSIONS = 50


@dataclass(eq=False, slots=True)
class ArgumentStep:
    premises: list[Unit]
    conclusion: Unit
    result: CheckResult
    fallacy: tuple[str, str] | None = None  # name and explanation
    hypotheses: list[Hypothesis] = field(default_factory=list)


class StepChecker:
    """`prover` gives the verdicts, and `strict_prover`, which assumes no links, the fallacies and missing premises."""

    def __init__(
        self,
        units: Sequence[Unit],
        structure: Structure,
        index: PremiseIndex,
        prover: Prover,
        strict_prover: Prover,
    ) -> None:
        self._units, self._structure, self._index = units, structure, index
        self._prover, self._strict_prover = prover, strict_prover
        self._offered = group_by_target(structure.targets)
        self._targets = {unit: {target} for unit, target in structure.targets.items()}  # with the edges of proofs
        self._proved_from: dict[Unit, list[Unit]] = {}
        self._steps: dict[Unit, list[ArgumentStep]] = {}
        self.limits: list[str] = []

    def check_steps(self) -> list[ArgumentStep]:
        """All steps, each after those that it builds on."""
        main = self._structure.conclusion
        drawn = (unit for unit in self._units if "concludes" in unit.signals and unit in self._structure.targets)
        intermediate = sorted({*self._offered, *drawn} - {main}, key=lambda unit: unit.index)
        priorities = sorted(intermediate, key=lambda u: ("heads_paragraph" not in u.signals, abs(u.index - main.index)))
        selected, checked_count = set(priorities[: MAX_CHECKED_CONCLUSIONS - 1]), 1
        for unit in intermediate:
            if unit in selected and not self.limits:  # after one limit, the next step would take as long to hit it
                self._steps[unit] = self._check_conclusion(unit)
                checked_count += 1
            else:
                groups = group_linked_premises(self._offered.get(unit, ()), unit)
                self._steps[unit] = [ArgumentStep(group, unit, self._build_unchecked_result(unit)) for group in groups]
        self._steps[main] = self._check_conclusion(main)
        if checked_count <= len(intermediate):
            self.limits.append(
                f"the steps to {checked_count} of the {len(intermediate) + 1:,} conclusions were checked"
            )
        dependencies = {
            unit: [premise for step in steps for premise in step.premises if premise in self._steps]
            for unit, steps in self._steps.items()
        }
        order = [unit for unit in TopologicalSorter(dependencies).static_order() if unit is not main]
        return [step for unit in [*order, main] for step in self._steps[unit]]

    def _check_conclusion(self, unit: Unit) -> list[ArgumentStep]:
        is_main = unit is self._structure.conclusion
        used = {premise for premises in self._proved_from.values() for premise in premises}
        offered = [premise for premise in self._offered.get(unit, ()) if premise not in used or premise.host is unit]
        excluded = self._find_dependents(unit) | ({*self._structure.repetitions} if is_main else set())
        near = self._select_usable(self._get_window(unit), unit, excluded)
        statements = self._index.get_statements(self._select_usable(self._units, unit, excluded) if is_main else near)
        decision = self._prover.decide(unit.claim, statements)
        self.limits += decision.limits
        if is_main and (begged := find_circular_premise(self._structure, decision.verdict is not Verdict.UNKNOWN)):
            fallacy = "circular", "The conclusion only says a premise over again."
            return [ArgumentStep([begged], unit, self._check_step(unit, [begged]), fallacy)]
        if decision.verdict is not Verdict.UNKNOWN and decision.core:
            premises = self._substitute_earlier_steps(unit.claim, decision.core, near, decision.verdict)
            step = ArgumentStep(premises, unit, self._check_step(unit, premises))
            return [step, *self._check_other_reasons(step, offered)]
        # "So it probably rained" claims no more than the evidence may give.
        if not decision.limits and "tentative" not in unit.signals and unit not in self._structure.opposing:
            related = self._index.select_connected(unit.claim, near)
            if finding := find_fallacy(self._strict_prover, unit.claim, related):
                premises = self._index.get_units(finding.premises)
                fallacy = finding.name, finding.explanation
                step = ArgumentStep(premises, unit, self._check_step(unit, premises), fallacy)
                step.hypotheses = self._abduce(unit, premises, near)
                return [step, *self._check_other_reasons(step, offered)]
        groups = group_linked_premises(offered, unit)
        hypotheses = [] if decision.limits else self._abduce(unit, offered, near)
        if is_main and not (hypotheses or decision.limits) and len(self._units) <= SHORT_TEXT_UNITS:
            # The cues may have left the relevant premise idle, or given it to an intermediate conclusion.
            others = [u for u in near if u not in {*offered, *self._structure.opposing} and "asks" not in u.signals]
            hypotheses = self._abduce(unit, others, near)
            groups += [[premise] for premise in {premise: None for each in hypotheses for premise in each.premises}]
        needed = {premise for hypothesis in hypotheses for premise in hypothesis.premises}
        # Premises that one missing premise needs together are linked.
        linked = [premise for group in groups if not needed.isdisjoint(group) for premise in group]
        groups = [group for group in groups if needed.isdisjoint(group)] + [linked] * bool(linked)
        return [
            ArgumentStep(group, unit, self._check_step(unit, group), hypotheses=hypotheses if group is linked else [])
            for group in sorted(groups, key=lambda group: group[0].index)
        ]

    def _check_other_reasons(self, step: ArgumentStep, offered: Sequence[Unit]) -> list[ArgumentStep]:
        """The steps from the reasons that the wording offers beside a proof or a fallacy. The other units are idle."""
        unit = step.conclusion
        self._proved_from[unit] = step.premises
        for premise in step.premises:
            self._targets.setdefault(premise, set()).add(unit)
        reasons = [
            premise
            for premise in offered
            if premise not in step.premises
            and (
                premise.signals & {"adds", "enumerates", "heads_paragraph"} or premise in self._offered or premise.host
            )
        ]
        return [
            ArgumentStep(group, unit, self._check_step(unit, group)) for group in group_linked_premises(reasons, unit)
        ]

    def _get_window(self, unit: Unit) -> list[Unit]:
        drawn = (other for other in self._proved_from if self._index.is_near(other, unit))
        window = {*self._index.find_near(unit), *drawn, *self._offered.get(unit, ())[:WINDOW_UNITS]}
        return sorted(window, key=lambda other: other.index)

    def _select_usable(self, units: Iterable[Unit], target: Unit, excluded: set[Unit]) -> list[Unit]:
        """A drawn conclusion is a premise only once its own step has been taken."""
        return [
            unit
            for unit in units
            if unit is not target
            and unit not in excluded
            and ("concludes" not in unit.signals or (self._steps.get(unit) and unit.meaning != target.meaning))
        ]

    def _find_dependents(self, unit: Unit) -> set[Unit]:
        """The units that `unit` supports, directly or not. Using one as its premise would make a cycle."""
        dependents: set[Unit] = set()
        frontier = {unit}
        while frontier := {target for each in frontier for target in self._targets.get(each, ())} - dependents:
            dependents |= frontier
        return dependents | {self._structure.conclusion}

    def _substitute_earlier_steps(
        self, claim: Formula, core: Sequence[int], near: Sequence[Unit], verdict: Verdict
    ) -> list[Unit]:
        """The proof's premises, with an intermediate conclusion instead of those that only served to reach it."""
        premises = self._index.get_units(core)
        for earlier in reversed([unit for unit in near if unit in self._proved_from]):
            for dropped in (self._proved_from[earlier], *([premise] for premise in self._proved_from[earlier])):
                if set(dropped).isdisjoint(premises):
                    continue
                decision = self._prover.decide(claim, self._index.get_statements({*premises, earlier} - {*dropped}))
                if decision.verdict is verdict:
                    premises = self._index.get_units(decision.core)
        return premises

    def _abduce(self, unit: Unit, premises: Sequence[Unit], background: Sequence[Unit]) -> list[Hypothesis]:
        if unit in self._structure.opposing or not premises:
            return []
        return find_missing_premises(self._strict_prover, self._index, unit, premises, background)

    def _check_step(self, unit: Unit, premises: Sequence[Unit]) -> CheckResult:
        claim = Claim(unit.resolved_text or render_words(unit.words), unit.claim, unread=unit.is_unread)
        return self._prover.check(claim, self._index.get_statements(premises))

    def _build_unchecked_result(self, unit: Unit) -> CheckResult:
        text, claim = self._prover.reading.text, render_words(unit.words)
        return CheckResult(text, claim, Verdict.UNKNOWN, "This step was not checked.", reason=Reason.LIMIT)
