"""Generates the candidates for a step's missing premise, proves them, and returns the best."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from logicqa.logic.argument.abduction.chaining import Chains, Literal, build_chains, is_same_clause
from logicqa.logic.argument.abduction.formulas import abduce_from_formulas
from logicqa.logic.argument.abduction.generalization import generalize
from logicqa.logic.argument.abduction.hypothesis import MAX_WORDS, Hypothesis
from logicqa.logic.argument.features import MARKED
from logicqa.logic.argument.patterns import has_phrase
from logicqa.logic.argument.premises import PremiseIndex
from logicqa.logic.argument.syntax import collect_stems, render_embedded
from logicqa.logic.argument.types import Basis
from logicqa.logic.argument.units import Unit
from logicqa.logic.english.realization import capitalize_first
from logicqa.logic.formula import Atom, ForAll, Formula, Iff, Implies, Individual, Term, Variable
from logicqa.logic.proof import Assumption, Prover, Verdict

_MAX_PREMISES = 8
_MAX_PLAIN_WORDS = 16  # the formulas of longer clauses seldom give a readable sentence
_MIN_PREDICATE_OVERLAP = 0.6
_SHARED_TERM, _OTHER_TERM, _ANY_TERM = Individual("shared term"), Individual("other term"), Variable("x")


@dataclass(frozen=True, slots=True)
class _Candidate:
    text: str
    literals: tuple[Literal, ...]  # the ends of the gap that it closes
    formulas: tuple[Formula, ...]  # the candidate itself, and how the literals divide into terms
    score: float
    assumptions: tuple[Assumption, ...] = ()

    @property
    def hypothesis(self) -> Hypothesis:
        units = dict.fromkeys(unit for literal in self.literals for unit in literal.units)
        assumptions = dict.fromkeys([*(a for literal in self.literals for a in literal.assumptions), *self.assumptions])
        return Hypothesis(self.text, tuple(units), Basis.TERMS, tuple(assumptions))


def find_missing_premises(
    prover: Prover, index: PremiseIndex, conclusion: Unit, premises: Sequence[Unit], background: Sequence[Unit]
) -> list[Hypothesis]:
    """Alternatives that each close the open step from `premises` to `conclusion`, best first; [] if there is none."""
    if conclusion.resolved_text and not conclusion.denies:
        return []  # its own words, such as "this is unlikely", have no term to link
    nearest = sorted(premises, key=lambda premise: _get_distance(premise, conclusion))[:_MAX_PREMISES]
    known = index.get_statements([*background, *premises])
    if (conclusion.statements or conclusion.denies) and _is_plain(conclusion) and conclusion.signals & MARKED:
        linkable = [
            premise for premise in nearest if _is_plain(premise) and _shares_term(premise, [conclusion, *nearest])
        ]
        statements = [statement for premise in linkable for statement in index.get_statements([premise])]
        if statements and (alternatives := abduce_from_formulas(prover, conclusion.claim, statements, known)):
            return [Hypothesis(text, tuple(index.get_units(core)), Basis.FORMULAS) for text, core in alternatives]

    def rank(candidate: _Candidate) -> float:
        hypothesis = candidate.hypothesis
        distance = min(map(nearest.index, hypothesis.premises))
        penalty = 2 * sum(literal.is_abbreviated for literal in candidate.literals)
        return (
            candidate.score
            - penalty
            + 1.5 * len(hypothesis.premises)
            - 0.4 * distance
            - 0.3 * len(hypothesis.assumptions)
        )

    chains = build_chains(conclusion, nearest)
    for candidate in sorted(_generate_candidates(chains, {conclusion, *premises, *background}), key=rank, reverse=True):
        given = [*(formula for literal in candidate.literals for formula in literal.support), *candidate.formulas]
        if prover.decide(chains.target, (), given).verdict is Verdict.ENTAILED:
            return [candidate.hypothesis]
    return []


def _is_plain(unit: Unit) -> bool:
    return len(unit.words) <= _MAX_PLAIN_WORDS and not unit.is_unread and "dummy_subject" not in unit.signals


def _shares_term(premise: Unit, step: Sequence[Unit]) -> bool:
    """A premise that has no term in common with another clause of its step can be part of no link."""
    others = [unit for unit in step if unit is not premise]
    return any(premise.stems & other.stems or "refers_back" in premise.signals | other.signals for other in others)


def _get_distance(premise: Unit, conclusion: Unit) -> tuple[bool, bool, int]:
    """A stated reason comes first, and then what leads up to a drawn conclusion or follows an opening one."""
    is_on_far_side = (premise.index > conclusion.index) == ("concludes" in conclusion.signals)
    return premise.host is not conclusion, is_on_far_side, abs(conclusion.index - premise.index)


def _generate_candidates(chains: Chains, context: set[Unit]) -> Iterator[_Candidate]:
    stem_counts = Counter(stem for unit in context for stem in unit.stems)
    is_about_person = any("gendered" in unit.signals for unit in context)
    for goal in chains.goals:
        if goal.is_derived and any(is_same_clause(goal, fact) for fact in chains.facts):
            continue
        if goal.is_derived and not goal.is_abbreviated and _stands_alone(goal):
            yield _Candidate(capitalize_first(goal.text) + ".", (goal,), (goal.formula,), 1.5)
        for fact in chains.facts:
            if not set(fact.units).isdisjoint(goal.units):
                continue
            yield from _generate_substitutions(fact, goal)
            if is_same_clause(fact, goal):
                continue
            for rule in generalize(fact, goal, is_about_person):
                # A premise whose terms no other clause takes up is the likeliest end of the gap.
                unused_count = sum(stem_counts[stem] == 1 for stem in collect_stems(rule.condition))
                score = 0.4 * min(unused_count, 6) - 2 * rule.is_indirect
                score += sum(0.5 * phrase.is_subject - 0.4 * (len(phrase.path) - 1) for phrase in rule.shared)
                yield _Candidate(rule.text, (fact, goal), _formalize_rule(fact, goal), score, rule.assumptions)
            text = f"If {fact.text}, then {goal.text}."
            is_nested = has_phrase("abduction", "conditionals", f"{fact.text} {goal.text}")
            # With the premise as its condition and the conclusion as its consequence, this would be the restatement.
            if (fact.is_derived or goal.is_derived) and not is_nested and len(text.split()) <= MAX_WORDS:
                yield _Candidate(text, (fact, goal), (Implies(fact.formula, goal.formula),), 0.5)


def _generate_substitutions(fact: Literal, goal: Literal) -> Iterator[_Candidate]:
    """Where the conclusion says the same of a new subject, as in an analogy or a generalization from a sample."""
    if fact.clause is None or goal.clause is None or fact.is_negative != goal.is_negative:
        return
    subjects = [next((p for p in literal.noun_phrases if p.is_subject), None) for literal in (fact, goal)]
    old, new = collect_stems(fact.clause.predicate), collect_stems(goal.clause.predicate)
    if (
        len(old & new) < _MIN_PREDICATE_OVERLAP * len(new)
        or not new
        or not all(p and not p.is_pronoun for p in subjects)
    ):
        return
    source, target = render_embedded(fact.clause.subject), render_embedded(goal.clause.subject)
    text = f"What is true of {source} is also true of {target}."
    if collect_stems(fact.clause.subject) == collect_stems(goal.clause.subject) or len(text.split()) > MAX_WORDS:
        return
    wordings = render_embedded(fact.clause.predicate), render_embedded(goal.clause.predicate)
    formulas = (
        Implies(fact.formula, _build_atom("predicate", _SHARED_TERM)),
        Iff(goal.formula, _build_atom("predicate", _OTHER_TERM)),
        Implies(_build_atom("predicate", _SHARED_TERM), _build_atom("predicate", _OTHER_TERM)),
    )
    assumptions = (Assumption(*wordings, "same term"),) * (wordings[0] != wordings[1])
    yield _Candidate(text, (fact, goal), formulas, 1.0, assumptions)


def _stands_alone(literal: Literal) -> bool:
    """Whether the condition of a rule is a statement by itself, unlike "a driver is tired" or "they are tired"."""
    if literal.clause is None or len(literal.text.split()) > MAX_WORDS:
        return False
    return not has_phrase("abduction", "variable_subjects", literal.clause.subject[0].lower)


def _build_atom(predicate: str, subject: Term) -> Atom:
    return Atom(predicate, (("subject", subject),))


def _formalize_rule(fact: Literal, goal: Literal) -> tuple[Formula, ...]:
    """Each clause as a predicate of the shared term, and the rule that leads from one predicate to the other."""
    return (
        Implies(fact.formula, _build_atom("condition", _SHARED_TERM)),
        Iff(goal.formula, _build_atom("consequence", _SHARED_TERM)),
        ForAll(_ANY_TERM, Implies(_build_atom("condition", _ANY_TERM), _build_atom("consequence", _ANY_TERM))),
    )
