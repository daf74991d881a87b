"""Formal fallacies. Each is tested by its logic, so that any wording of the pattern counts and nothing else does."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, combinations

from logicqa.logic.argument.patterns import has_phrase
from logicqa.logic.english.realization import realize_clause
from logicqa.logic.formula import (
    And,
    Exists,
    ForAll,
    Formula,
    Implies,
    Not,
    Or,
    Proposition,
    Term,
    can_bind,
    conjoin,
    iter_individuals,
    negate,
    normalize,
    render_wording,
    substitute,
)
from logicqa.logic.proof import Prover, Verdict
from logicqa.logic.proof.predication import (
    ANYONE,
    expand_quantified_subjects,
    get_class_name,
    get_conjuncts,
    iter_clauses,
    replace_subject,
)


@dataclass(frozen=True, slots=True)
class FallacyMatch:
    name: str
    explanation: str
    premises: tuple[int, ...]


def find_fallacy(prover: Prover, claim: Formula, premises: Sequence[int]) -> FallacyMatch | None:
    """The pattern by which the premises seem to prove a claim that they leave open."""
    finder = _FallacyFinder(prover, claim, premises)
    matches = chain(
        finder.find_conversions(),
        finder.find_affirmed_disjuncts(),
        finder.find_misused_conditionals(),
        finder.find_undistributed_middles(),
    )
    return next(matches, None)


class _FallacyFinder:
    def __init__(self, prover: Prover, claim: Formula, premises: Sequence[int]) -> None:
        self._prover, self._claim, self._premises = prover, expand_quantified_subjects(claim), premises
        statements = prover.reading.statements
        self._parts = [
            (index, part)
            for index in premises
            for part in get_conjuncts(expand_quantified_subjects(statements[index].formula))
        ]

    def find_conversions(self) -> Iterator[FallacyMatch]:
        """From "all A are B" to "all B are A", or from "some A are not B" to "some B are not A"."""
        claim = _get_conditional(self._claim)
        for index, part in self._parts:
            converse, stated = _build_converse(part), _get_conditional(part)
            if (
                converse is None
                or (claim is None) != (stated is None)
                or _collect_terms(part) != _collect_terms(self._claim)
            ):
                continue
            if self._prover.decide(self._claim, (), [converse]).verdict is not Verdict.ENTAILED:
                continue
            if (
                claim
                and stated
                and _collect_signed_terms(claim.condition) == _collect_signed_terms(negate(stated.condition))
            ):
                explanation = "The premise says what holds when its condition does, and nothing of when it does not."
                yield FallacyMatch("denying-the-antecedent", explanation, (index,))
            explanation = "The conclusion swaps the two terms of the premise, which says nothing in that direction."
            yield FallacyMatch("illicit-conversion", explanation, (index,))

    def find_affirmed_disjuncts(self) -> Iterator[FallacyMatch]:
        for index, part, _ in self._iter_instances():
            choice = part.consequence if isinstance(part, Implies) else part
            if not isinstance(choice, Or) or not self._sentence_has_phrase(index, "alternative_words"):
                continue
            for item in choice.items:
                rest = [negate(other) for other in choice.items if other is not item]
                if self._find_core(choice) is not None and (
                    grounds := self._find_invalid_step(index, item, conjoin(rest))
                ):
                    explanation = f'That {realize_clause(item)} does not rule out the other choice: "or" allows both.'
                    yield FallacyMatch("affirming-a-disjunct", explanation, grounds)

    def find_misused_conditionals(self) -> Iterator[FallacyMatch]:
        rules = [(index, part, general) for index, part, general in self._iter_instances() if isinstance(part, Implies)]
        converses = [Implies(rule.consequence, rule.condition) for _, rule, _ in rules]
        # In "if A, B; if B, C; C; so A" each conditional is reversed, so the converses of the others are assumed.
        for use_converses in (False, True)[: len(rules)]:
            for position, (index, rule, general) in enumerate(rules):
                assumed_converses = converses[:position] + converses[position + 1 :] if use_converses else []
                condition, consequence = rule.condition, rule.consequence
                if grounds := self._find_invalid_step(index, consequence, condition, assumed_converses):
                    if (
                        general
                        and _is_class_predicate(condition)
                        and not self._sentence_has_phrase(index, "conditional_words")
                    ):
                        yield FallacyMatch("undistributed-middle", _explain_middle_term(consequence), grounds)
                    explanation = f"That {realize_clause(consequence)} does not show that {realize_clause(condition)}."
                    yield FallacyMatch(
                        "affirming-the-consequent", f"{explanation} The conditional runs the other way.", grounds
                    )
                if grounds := self._find_invalid_step(index, negate(condition), negate(consequence), assumed_converses):
                    explanation = (
                        f"That {realize_clause(negate(condition))} leaves open whether {realize_clause(consequence)}."
                    )
                    yield FallacyMatch(
                        "denying-the-antecedent", f"{explanation} There may be other ways to it.", grounds
                    )

    def find_undistributed_middles(self) -> Iterator[FallacyMatch]:
        """Two premises share a term that the conclusion lacks, and neither speaks of all that falls under it."""
        general = [(index, part) for index, part in self._parts if _is_quantified(part)]
        for (first, major), (second, minor) in combinations(general, 2):
            one, other = _collect_terms(major), _collect_terms(minor)
            middle = one & other
            linked = middle and one - middle and other - middle and _collect_terms(self._claim) == one ^ other
            if linked and all(
                sign for term, sign in _collect_signed_terms(major) | _collect_signed_terms(minor) if term in middle
            ):
                shared = next(each for each, _ in iter_clauses(major) if _get_term(each) in middle)
                yield FallacyMatch("undistributed-middle", _explain_middle_term(shared), tuple(sorted({first, second})))

    def _sentence_has_phrase(self, index: int, words: str) -> bool:
        reading = self._prover.reading
        return has_phrase(
            "grammar", words, re.sub(r"\W+", " ", reading.text[slice(*reading.statements[index].sentence)].lower())
        )

    def _find_core(self, goal: Formula, given: Sequence[Formula] = ()) -> tuple[int, ...] | None:
        decision = self._prover.decide(goal, self._premises, given)
        return decision.core if decision.verdict is Verdict.ENTAILED else None

    def _find_invalid_step(
        self, rule: int, known: Formula, assumed: Formula, assumed_converses: Sequence[Formula] = ()
    ) -> tuple[int, ...]:
        """The premises of a step that would be valid if `assumed` followed from `known`, which they do prove."""
        if assumed_converses and normalize(assumed) != normalize(self._claim):
            return ()
        if not (before := self._find_core(known, assumed_converses)):
            return ()
        # A rule's condition may be read more widely than the same words are as a claim.
        is_claim = realize_clause(assumed).lower() == realize_clause(self._claim).lower()
        after = () if is_claim else self._find_core(self._claim, [assumed])
        return () if after is None else tuple(sorted({rule, *before, *after}))

    def _iter_instances(self) -> Iterator[tuple[int, Formula, bool]]:
        """The premises' conjuncts, and whether each is a general one applied to an individual of the claim."""
        named: list[Term] = list(dict.fromkeys(iter_individuals(self._claim)))
        for index, part in self._parts:
            if not isinstance(part, ForAll):
                yield index, part, False
                continue
            for name in named:
                if can_bind(part.variable, name):
                    yield index, _uncurry(substitute(part.body, {part.variable: name})), True


def _is_class_predicate(condition: Formula) -> bool:
    return isinstance(condition, Proposition) and get_class_name(condition) is not None


def _explain_middle_term(middle: Formula) -> str:
    everything = "all that falls under it"
    if isinstance(middle, Proposition) and len(middle.wording) > 1:
        everything = (
            f"every {name}"
            if (name := get_class_name(middle))
            else f"everything that {render_wording(middle.wording[1:])}"
        )
    return f"The premises share a term, but neither speaks of {everything}, so it need not link the other two."


def _is_quantified(formula: Formula) -> bool:
    return isinstance(formula.body if isinstance(formula, Not) else formula, ForAll | Exists)


def _uncurry(formula: Formula) -> Formula:
    match formula:
        case Implies(first, Implies(second, consequence)):
            return Implies(conjoin([first, second]), consequence)
    return formula


def _get_conditional(formula: Formula) -> Implies | None:
    body = _uncurry(formula.body if isinstance(formula, ForAll) else formula)
    return body if isinstance(body, Implies) else None


def _build_converse(formula: Formula) -> Formula | None:
    match formula:
        case Implies(condition, consequence):
            return Implies(consequence, condition)
        case ForAll(variable, body) if converse := _build_converse(_uncurry(body)):
            return ForAll(variable, converse)
        case Not(ForAll() as body) if converse := _build_converse(body):
            return Not(converse)
        case Exists(variable, And((*subject, denied))) if isinstance(normalize(denied), Not):
            return Exists(variable, And((negate(denied), negate(conjoin(subject)))))
    return None


def _get_term(clause: Proposition) -> Formula:
    return normalize(replace_subject(clause, ANYONE))


def _collect_signed_terms(formula: Formula) -> set[tuple[Formula, bool]]:
    """The terms of a categorical statement. One that occurs with the sign False is distributed."""
    return {(_get_term(clause), sign) for clause, sign in iter_clauses(formula)}


def _collect_terms(formula: Formula) -> set[Formula]:
    return {term for term, _ in _collect_signed_terms(formula)}
