"""A derivation as numbered steps in English. Structural inferences are merged into the steps that use them."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from math import inf

from logicqa.logic.english.realization import capitalize_first, make_variable_name, realize_clause
from logicqa.logic.formula import Atom, Formula, Individual, Not, Proposition, Term, get_parts, substitute
from logicqa.logic.proof.explanation.derivation import Derivation, Inference, Rule
from logicqa.logic.proof.grounding.grounder import Grounding
from logicqa.logic.proof.grounding.premise_index import PremiseIndex
from logicqa.logic.proof.premises import Origin, Premise
from logicqa.logic.proof.results import Quote, Step
from logicqa.logic.proof.solver import Deadline, ProverTimeoutError

_HIDDEN_RULES = {
    Rule.PREMISE,
    Rule.SIMPLIFICATION,
    Rule.CONJUNCTION,
    Rule.ADDITION,
    Rule.TRUTH_TABLE,
    Rule.UNIVERSAL_INSTANTIATION,
    Rule.EXISTENTIAL_GENERALISATION,
}
_ALWAYS_SHOWN_RULES = {Rule.SUPPOSITION, Rule.ARBITRARY, Rule.CONTRADICTION, Rule.CASES, Rule.REDUCTIO, Rule.DILEMMA}
_PREMISE_NAMES = {Origin.GIVEN: "given", Origin.DEFINITION: "definition"}
_REFUTATION_NAMES: dict[str, str] = {
    Rule.EXISTENTIAL_GENERALISATION: "a case to the contrary",
    Rule.ADDITION: "one part fails",
}


def build_proof(
    core: Sequence[Premise],
    goal: Formula | None,
    quote: Callable[[int], Quote],
    deadline: Deadline,
    conclusion_text: str = "",
) -> tuple[Step, ...]:
    """The steps from the core to the goal, or to a contradiction if there is none. `conclusion_text` ends them."""
    ordered = sorted(core, key=lambda premise: (premise.origin.value, premise.statement or 0))
    grounding = Grounding([PremiseIndex(ordered)], goal, ordered, Deadline(inf))
    try:
        last = Derivation(grounding, deadline).derive(grounding.goal)
    except ProverTimeoutError:
        premises = tuple(Inference(order, each, Rule.PREMISE, (), 0) for order, each in enumerate(grounding.premises))
        last = Inference(len(premises), grounding.goal, Rule.CASES, premises, 0)
    *steps, final = _ProofWriter(grounding, quote).write(last, goal)
    if isinstance(goal, Not):
        final = replace(final, rule=_REFUTATION_NAMES.get(final.rule, final.rule))
    return (*steps, replace(final, text=conclusion_text or final.text))


class _ProofWriter:
    def __init__(self, grounding: Grounding, quote: Callable[[int], Quote]) -> None:
        self._grounding = grounding
        self._quote = quote
        self._names: dict[Term, Term] = {}
        self._steps: list[Step] = []
        self._quoted: dict[Quote, int] = {}

    def write(self, last: Inference, goal: Formula | None) -> tuple[Step, ...]:
        cited: dict[Inference, set[int]] = {}  # the numbers of the steps that stand for an inference
        ancestors = _collect_ancestors(last)
        outcomes = {
            each for step in ancestors if step.rule == Rule.DILEMMA for each in step.sources if each.depth > step.depth
        }
        for inference in ancestors:
            sources = set().union(*(cited[source] for source in inference.sources))
            if premise := self._grounding.premises.get(inference.literal):
                sources = {self._write_premise(premise)}
            elif inference is last or inference in outcomes or self._is_shown(inference):
                formula = (
                    goal if inference is last and inference.literal else self._grounding.get_formula(inference.literal)
                )
                rule = "restatement" if inference.rule == Rule.PREMISE else str(inference.rule)
                text = capitalize_first(self._render_inference(inference, formula)) + "."
                self._steps.append(
                    Step(len(self._steps) + 1, text, rule, tuple(sorted(sources)), depth=inference.depth)
                )
                sources = {len(self._steps)}
            cited[inference] = sources
        return tuple(self._steps)

    def _write_premise(self, premise: Premise) -> int:
        number = len(self._steps) + 1
        if premise.statement is not None:
            quote = self._quote(premise.statement)
            if self._quoted.setdefault(quote, number) == number:
                self._steps.append(
                    Step(
                        number,
                        quote.text,
                        Rule.PREMISE.value,
                        span=quote.span,
                        line=quote.line,
                        page=quote.page,
                        section=quote.section,
                    )
                )
            return self._quoted[quote]
        if premise.assumption is not None:
            self._steps.append(
                Step(
                    number,
                    f"{capitalize_first(premise.assumption.reading)}.",
                    f"assumption: {premise.assumption.basis}",
                )
            )
        else:
            rule = _PREMISE_NAMES.get(premise.origin, "true by its name")
            text = " ".join(premise.text.split()).removesuffix(".") or realize_clause(premise.formula)
            self._steps.append(Step(number, f"{capitalize_first(text)}.", rule))
        return number

    def _is_shown(self, inference: Inference) -> bool:
        if inference.rule in _ALWAYS_SHOWN_RULES:
            return True
        formula = self._grounding.get_formula(inference.literal)
        return inference.rule not in _HIDDEN_RULES and formula is not None and _has_wording(formula)

    def _render_inference(self, inference: Inference, formula: Formula | None) -> str:
        if formula is None:
            return "that is impossible" if inference.rule == Rule.CONTRADICTION else "no case is left"
        if inference.rule == Rule.ARBITRARY:
            return f"take any {self._name_witness(inference.literal)}"
        opening = "suppose that " if inference.rule == Rule.SUPPOSITION else ""
        if inference.rule == Rule.EXISTENTIAL_INSTANTIATION:
            opening = f"take some {self._name_witness(inference.sources[0].literal)} such that "
        return opening + realize_clause(substitute(formula, self._names), len(self._names))

    def _name_witness(self, existential: int) -> str:
        witness, _ = self._grounding.witnesses[existential]
        return self._names.setdefault(witness, Individual(witness.key, make_variable_name(len(self._names)))).text


def _collect_ancestors(last: Inference) -> list[Inference]:
    ancestors = {last}
    queue = [last]
    for inference in queue:
        unvisited = set(inference.sources) - ancestors
        ancestors |= unvisited
        queue += unvisited
    return sorted(ancestors, key=lambda inference: inference.order)


def _has_wording(formula: Formula) -> bool:
    return isinstance(formula, Proposition) or (
        not isinstance(formula, Atom) and all(map(_has_wording, get_parts(formula)))
    )
