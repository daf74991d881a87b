"""Applies to the statements of each segment what its layout says: an answer, a restriction, and the text to quote."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import pairwise

from logicqa.logic.document import ScopeKind
from logicqa.logic.english.tokenization.segment import Restriction, Segment
from logicqa.logic.formula import (
    Atom,
    ForAll,
    Formula,
    Implies,
    Or,
    Proposition,
    Span,
    Term,
    conjoin,
    iter_individuals,
    negate,
    substitute,
)
from logicqa.logic.reading import Force, Statement

_PREMISE_FORCES = (Force.ASSERTED, Force.CONCLUDED)


def apply_layout(
    segments: Sequence[Segment], statements: Sequence[Statement], starts: Sequence[int]
) -> list[Statement]:
    """`statements` in the same order, under their layout. `starts[i]` is the first statement of `segments[i]`."""
    ranges = dict(zip(segments, pairwise([*starts, len(statements)]), strict=True))
    memberships = {
        restriction: statements[slice(*ranges[restriction.membership])]
        for segment in segments
        for restriction in segment.restrictions
    }
    return [
        _apply_segment(segment, statement, end - start == 1, memberships)
        for segment, (start, end) in ranges.items()
        for statement in statements[start:end]
    ]


def get_claim_scopes(segments: Sequence[Segment]) -> tuple[Formula, ...]:
    """What a claim presupposes by naming a scope of the document: "... on the Gold plan"."""
    return tuple(_create_guard(each.scope_key, each.scope_key, (0, 0)) for each in segments if each.scope_key)


def _apply_segment(
    segment: Segment, statement: Statement, is_whole: bool, memberships: Mapping[Restriction, Sequence[Statement]]
) -> Statement:
    formula, force, span = statement.formula, statement.force, statement.span
    if segment.answer is not None and segment.force is Force.ASSERTED:
        is_answered = is_whole and force in (Force.ASKED, Force.ASSERTED)
        formula = _negate_consequence(formula) if is_answered and not segment.answer else formula
        force = Force.ASSERTED if is_answered else Force.SUPPOSED
    if force in _PREMISE_FORCES:
        if not all(span[0] < end and start < span[1] for start, end in segment.anchors):
            force = Force.SUPPOSED
        for restriction in segment.restrictions:
            formula = _restrict(formula, restriction, memberships[restriction])
    if segment.is_unread:
        statement = replace(statement, unread=True, reason="the nesting or the counting of its list is not supported")
        force = Force.ASSERTED
        formula = _create_guard(f"list {span}", "this list", span)
    start, end = max(span[0], segment.span[0]), min(span[1], segment.span[1])
    span = (start, end) if start < end else span
    if (formula, force, span, segment.span) == (statement.formula, statement.force, statement.span, statement.sentence):
        return statement
    return replace(statement, formula=formula, force=force, span=span, sentence=segment.span)


def _negate_consequence(formula: Formula) -> Formula:
    """The answer "no" to "Can visitors park here?" is a rule too: they cannot."""
    match formula:
        case ForAll():
            return replace(formula, body=_negate_consequence(formula.body))
        case Implies():
            return replace(formula, consequence=_negate_consequence(formula.consequence))
        case Proposition(meaning=ForAll() | Implies()):
            meaning = _negate_consequence(formula.meaning)
            return replace(formula, meaning=meaning, wording=formula.opposite, opposite=formula.wording)
    return negate(formula)


def _restrict(formula: Formula, restriction: Restriction, membership: Sequence[Statement]) -> Formula:
    """`formula` for the members of a group or a context. One about neither "you" nor a class gets a guard."""
    guard = _create_guard(restriction.key, restriction.text, restriction.membership.span)
    is_member = conjoin(statement.formula for statement in membership)
    addressee = next((term for term in iter_individuals(is_member) if term.text.lower() == "you"), None)
    if addressee is None:
        return Implies(guard, formula)

    def get_condition(term: Term) -> Formula:
        condition = substitute(is_member, {addressee: term})
        return condition if restriction.kind is ScopeKind.GROUP else Or((guard, condition))

    if addressee in iter_individuals(formula):
        return Implies(get_condition(addressee), formula)
    rule = formula.meaning if isinstance(formula, Proposition) else formula
    if isinstance(rule, ForAll):
        return replace(rule, body=Implies(get_condition(rule.variable), rule.body))
    return Implies(guard, formula)


def _create_guard(key: str, text: str, span: Span) -> Proposition:
    return Proposition(Atom(f"scope: {key}"), span, (f'"{text}" applies',), (f'"{text}" does not apply',))
