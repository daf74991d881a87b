"""Implicit premises: those that a writer presupposes and the default level does not assume."""

import re
from collections.abc import Iterator, Sequence

from logicqa.logic.english.realization import realize_clause
from logicqa.logic.formula import (
    Count,
    Exists,
    ForAll,
    Formula,
    Implies,
    Individual,
    Or,
    Proposition,
    Term,
    Variable,
    conjoin,
    get_free_variables,
    get_parts,
    iter_leaves,
    normalize,
    replace_parts,
    substitute,
    walk,
)
from logicqa.logic.proof.assumptions.mentions import Mention
from logicqa.logic.proof.lexicon import get_word_list
from logicqa.logic.proof.predication import (
    ANYONE,
    close_universally,
    expand_quantified_subjects,
    get_class_name,
    get_conjuncts,
    get_subject,
    iter_clauses,
    replace_subject,
    substitute_in_clause,
)
from logicqa.logic.proof.premises import Origin, Premise, make_link
from logicqa.logic.reading import Force, Reading

CITED_RULE = "a cited rule is taken to hold"
EXCLUSIVE = '"either ... or" is taken as exclusive'
GENERAL = "a rule is taken as general"
WIDER_PLACE = "what is in a place is in the place around it"
NOT_EMPTY = "a class is taken to have members"


def assume_cited_rules(reading: Reading) -> Iterator[Premise]:
    """The conditional in "the handbook states that if ...". What someone believes or claims is not cited."""
    for statement in reading.statements:
        cited = statement.force is Force.REPORTED and not get_word_list("citing_verbs").isdisjoint(
            " ".join(statement.cues).split()
        )
        if cited and isinstance(statement.formula, Implies | ForAll):
            yield make_link(statement.formula, "", " ".join(reading.text[slice(*statement.span)].split()), CITED_RULE)


def assume_exclusive_choices(reading: Reading) -> Iterator[Premise]:
    """That a stated "either A or B" rules out both."""
    for statement in (each for each in reading.statements if each.force is Force.ASSERTED):
        words = " ".join(reading.text[slice(*statement.span)].split())
        if not re.search(r"(?i)\beither\b(?!.*\bboth\b)", words):
            continue
        formula = expand_quantified_subjects(statement.formula)
        for choice, sign in iter_leaves(formula, (Or, Proposition)):
            if isinstance(choice, Or) and sign:
                yield make_link(_exclude_overlap(formula, choice), "", f'"{words}" allows only one', EXCLUSIVE)


def _exclude_overlap(formula: Formula, choice: Or) -> Formula:
    if formula is choice:
        return Count(choice.items, 1, 1)
    return replace_parts(formula, (_exclude_overlap(part, choice) for part in get_parts(formula)))


def generalize_rules(premises: Sequence[Premise]) -> Iterator[Premise]:
    """ "If you smoke, ..." as a rule about anyone, unless the text states a fact about "you"."""
    facts = (each.formula for each in premises if each.origin is Origin.TEXT and not isinstance(each.formula, Implies))
    fact_subjects = {get_subject(clause) for fact in facts for clause, _ in iter_clauses(fact)}
    for rule in (premise.formula for premise in premises if isinstance(premise.formula, Implies)):
        first = next(iter_clauses(rule), None)
        subject = first and get_subject(first[0])
        is_generic = isinstance(subject, Individual) and subject.key in get_word_list("general_pronouns")
        if is_generic and isinstance(subject, Individual) and subject not in fact_subjects and not subject.owner:
            yield make_link(ForAll(ANYONE, _generalize_subject(rule, subject)), subject.text, "anyone", GENERAL)


def generalize_choices(premises: Sequence[Premise]) -> Iterator[Premise]:
    """ "Something is either big or small" of everything."""
    for premise in premises:
        some = expand_quantified_subjects(premise.formula)
        if premise.origin is Origin.TEXT and isinstance(some, Exists):
            *kind, choice = get_conjuncts(some.body)
            if isinstance(choice, Or | Count):
                rule = ForAll(some.variable, Implies(conjoin(kind), choice) if kind else choice)
                yield make_link(rule, realize_clause(premise.formula), realize_clause(rule), GENERAL)


def _generalize_subject(formula: Formula, subject: Individual) -> Formula:
    if not isinstance(formula, Proposition):
        return replace_parts(formula, (_generalize_subject(part, subject) for part in get_parts(formula)))
    return (
        replace_subject(formula, ANYONE) if get_subject(formula) == subject else substitute(formula, {subject: ANYONE})
    )


def _iter_rules(formula: Formula) -> Iterator[tuple[Variable, Implies]]:
    for part in walk(formula):
        if isinstance(part, ForAll) and isinstance(part.body, Implies):
            yield part.variable, part.body


def assume_location_inclusion(mentions: Sequence[Mention]) -> Iterator[Premise]:
    """What happens in Lyon happens in France, if Lyon is in France."""
    containers: dict[Term, tuple[Individual, Formula]] = {}
    for mention in mentions:
        for atom in (
            atom for atom in mention.atoms if atom.predicate in get_word_list("locating_verbs") and mention.affirmed
        ):
            roles = dict(atom.roles)
            inner, outer = roles.get("object") or roles.get("subject"), roles.get("in")
            if isinstance(inner, Individual) and isinstance(outer, Individual) and not get_free_variables(atom):
                containers.setdefault(inner, (outer, mention.proposition))
    for mention in (each for each in mentions if each.is_plain):
        locations = dict.fromkeys(term for atom in mention.atoms for role, term in atom.roles if role == "in")
        for location in locations:
            narrow, seen = mention.proposition, {location, mention.subject}
            while location in containers and containers[location][0] not in seen:
                outer, inside = containers[location]
                wide = _replace_location(narrow, location, outer)
                link = close_universally(Implies(conjoin([narrow, inside]), wide))
                yield make_link(link, realize_clause(narrow), realize_clause(wide), WIDER_PLACE)
                narrow, location = wide, outer
                seen.add(outer)


def _replace_location(clause: Proposition, location: Term, outer: Individual) -> Proposition:
    moved = substitute_in_clause(clause, {location: outer})
    wording, opposite = (
        tuple(piece.replace(location.text, outer.text) if isinstance(piece, str) else piece for piece in pieces)
        for pieces in (moved.wording, moved.opposite)
    )
    return Proposition(moved.meaning, moved.span, wording, opposite)


def assume_nonempty_classes(premises: Sequence[Premise], goal: Formula) -> Iterator[Premise]:
    """That there are herons, where "all herons" are spoken of. It can matter only to an "all" or "some" claim."""
    if not any(isinstance(part, ForAll) for part in walk(goal)) and expand_quantified_subjects(goal) == goal:
        return
    seen = set()
    for variable, rule in (
        rule for formula in (goal, *(each.formula for each in premises)) for rule in _iter_rules(formula)
    ):
        some = Exists(variable, rule.condition)
        name = get_class_name(rule.condition) if isinstance(rule.condition, Proposition) else None
        if name and not get_free_variables(some) and normalize(some) not in seen:
            seen.add(normalize(some))
            yield make_link(some, "", f"there is at least one {name}", NOT_EMPTY)
