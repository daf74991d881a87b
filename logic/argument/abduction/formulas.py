"""Abduction on the reader's formulas.

A step is open because the premises and the negated conclusion can hold together. Each candidate rules out one clause of
those, or two together, and the prover tells which candidates close the step without contradicting the text.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from itertools import islice

from logicqa.logic.argument.abduction.hypothesis import MAX_WORDS
from logicqa.logic.argument.wording import is_personal, realize_existential, realize_universal
from logicqa.logic.english.realization import realize_sentence
from logicqa.logic.formula import (
    And,
    Exists,
    ForAll,
    Formula,
    Implies,
    Individual,
    Proposition,
    Term,
    Variable,
    get_free_variables,
    negate,
    normalize,
)
from logicqa.logic.proof import Prover, Verdict
from logicqa.logic.proof.predication import (
    ANYONE,
    expand_quantified_subjects,
    get_class_name,
    get_subject,
    is_negative,
    iter_clauses,
    negate_clause,
    replace_subject,
)

_MAX_PREMISES = 10
_MAX_CANDIDATES = 60


class _Kind(IntEnum):
    """From the best kind of missing premise to the worst."""

    FACT = 0
    UNIVERSAL = 1
    CONDITIONAL = 2


@dataclass(frozen=True, slots=True)
class _Candidate:
    formula: Formula
    text: str
    kind: _Kind
    existence: Formula | None = None  # a universal must not close the step by being vacuously true


@dataclass(frozen=True)
class _Literal:
    proposition: Proposition  # as it would have to be for the step to fail
    subject: Term | None
    source: int  # 0 for the claim; the premises count from 1

    @cached_property
    def term(self) -> Proposition:
        return replace_subject(self.proposition, ANYONE)


def abduce_from_formulas(
    prover: Prover, claim: Formula, premises: Sequence[int], background: Sequence[int]
) -> list[tuple[str, tuple[int, ...]]]:
    """One or two alternatives, each with the `premises` that it needs. None conflicts with `background`.

    Those that use the most premises win; among equals, those that use the premises listed first.
    """

    def is_admissible(candidate: _Candidate) -> bool:
        existence = candidate.existence and prover.decide(candidate.existence, premises, [candidate.formula])
        if existence and existence.verdict is Verdict.CONTRADICTED:
            return False
        return prover.decide(claim, background, [candidate.formula]).verdict is Verdict.ENTAILED

    premises = premises[:_MAX_PREMISES]
    formulas = [prover.reading.statements[index].formula for index in premises]
    best: dict[_Kind, tuple[str, tuple[int, ...]]] = {}
    for candidate in islice(_generate_candidates([negate(claim), *formulas]), _MAX_CANDIDATES):
        best_count = len(best[candidate.kind][1]) if candidate.kind in best else 0
        if best_count == len(premises) or len(candidate.text.split()) > MAX_WORDS:
            continue
        decision = prover.decide(claim, premises, [candidate.formula])
        # A conditional that uses one premise is "if the premise, then the conclusion".
        needed_count = max(best_count + 1, 2 if candidate.kind is _Kind.CONDITIONAL else 1)
        if decision.verdict is Verdict.ENTAILED and len(decision.core) >= needed_count and is_admissible(candidate):
            best[candidate.kind] = candidate.text, decision.core
    largest_count = max((len(core) for _, core in best.values()), default=0)
    kinds = [kind for kind in sorted(best) if len(best[kind][1]) == largest_count]
    return [best[kind] for kind in (kinds[:1] if _Kind.FACT in kinds else kinds)]


def _iter_literals(formulas: Sequence[Formula]) -> Iterator[_Literal]:
    for source, formula in enumerate(formulas):
        clauses = [*iter_clauses(expand_quantified_subjects(formula)), *iter_clauses(formula)]
        for clause, sign in dict.fromkeys(clauses):
            if get_free_variables(clause) <= {subject := get_subject(clause)}:
                yield _Literal(clause if sign else negate_clause(clause), subject, source)


def _generate_candidates(formulas: Sequence[Formula]) -> Iterator[_Candidate]:
    """`formulas` are the negated claim and then the premises."""
    literals = list(_iter_literals(formulas))

    def is_whole(literal: _Literal) -> bool:
        formula = formulas[literal.source]
        return isinstance(formula, Proposition) and normalize(formula) == normalize(literal.proposition)

    names = dict.fromkeys(each.subject for each in literals if not each.source and isinstance(each.subject, Individual))
    for literal in literals:
        is_general = isinstance(literal.subject, Variable)
        for fact in [replace_subject(literal.term, name) for name in names] if is_general else [literal.proposition]:
            # The negation of a whole plain premise contradicts it, and that of the negated claim is the claim.
            if not is_whole(literal):
                yield _Candidate(negate_clause(fact), realize_sentence(negate_clause(fact)) + ".", _Kind.FACT)
    is_existential = isinstance(expand_quantified_subjects(negate(formulas[0])), Exists)
    # A plain fact is the likeliest condition of a link, and the claim its likeliest consequence.
    literals.sort(key=lambda each: each.source > 0 and not isinstance(formulas[each.source], Proposition))
    for position, second in enumerate(literals):
        same_terms = normalize(second.term), normalize(negate_clause(second.term))
        for first in literals[position + 1 :]:
            are_whole = is_whole(first) and is_whole(second)
            if first.source == second.source or (are_whole and first.source and second.source):
                continue
            if normalize(first.term) not in same_terms:
                links = _generate_links(first, second, is_existential)
                yield from (link for link in links if not are_whole or link.kind is not _Kind.CONDITIONAL)


def _generate_links(first: _Literal, second: _Literal, is_existential: bool) -> Iterator[_Candidate]:
    subjects = first.subject, second.subject
    is_general = any(isinstance(subject, Variable) for subject in subjects)
    if not is_general:
        conditional = Implies(first.proposition, negate_clause(second.proposition))
        yield _Candidate(conditional, realize_sentence(conditional) + ".", _Kind.CONDITIONAL)
    if not all(subjects) or not (is_general or first.subject == second.subject):
        return
    # Of a link and its contrapositive, the one that starts from a noun, or at least from no negation.
    one, other = sorted((first.term, second.term), key=lambda term: (is_negative(term), get_class_name(term) is None))
    personal = is_personal(subjects)
    if text := realize_universal(one, negate_clause(other), personal):
        yield _Candidate(ForAll(ANYONE, Implies(one, negate_clause(other))), text, _Kind.UNIVERSAL, Exists(ANYONE, one))
    if is_existential and (text := realize_existential(negate_clause(one), negate_clause(other), personal)):
        yield _Candidate(Exists(ANYONE, And((negate_clause(one), negate_clause(other)))), text, _Kind.UNIVERSAL)
