"""A model in which the premises hold and the goal is false, as a few facts in English."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import islice

from logicqa.logic.english.realization import make_variable_name, realize_sentence
from logicqa.logic.formula import (
    Individual,
    Proposition,
    Span,
    Term,
    Wording,
    get_root_term,
    iter_individuals,
    iter_occurrences,
    substitute,
    walk,
)
from logicqa.logic.proof.grounding.grounder import Grounding, is_skolem_constant
from logicqa.logic.proof.predication import expand_quantified_subjects, get_subject, iter_clauses
from logicqa.logic.proof.premises import Origin, Premise
from logicqa.logic.proof.problem import Problem
from logicqa.logic.proof.results import Fact
from logicqa.logic.proof.solver import Deadline, ProverTimeoutError, Solver
from logicqa.logic.proof.theories.index import ANYTHING

_MAX_FACTS = 8
_MAX_CANDIDATES = 12
_MAX_RULES = 8
_MAX_INDIVIDUALS = 3


def build_counterexample(problem: Problem, deadline: Deadline) -> tuple[Fact, ...] | None:
    """The facts nearest to the goal, or None if a limit was reached. Extends `problem.grounding`."""
    if problem.limits or (grounding := problem.grounding) is None:
        return None
    # A rule that cannot decide the goal is not instantiated, yet the user wants to see why it does not apply.
    nearest = list(islice(problem.active, _MAX_RULES))
    try:
        grounding.instantiate(
            map(grounding.premise_literals.__getitem__, nearest), _select_individuals(grounding, nearest)
        )
        candidates = list(islice(_iter_clause_variables(grounding), _MAX_CANDIDATES))
        grounding.add_goals(candidates)  # so that the model gives them values that the whole text allows
        while True:
            selectors = [
                selector for premise, selector in grounding.selectors.items() if premise not in problem.retracted
            ]
            model = Solver(grounding.clauses, deadline).find_model([*selectors, -grounding.goal, grounding.folding])
            if model is None or not grounding.refine([model]):
                break
    except ProverTimeoutError:
        return None
    if model is None or grounding.limits:
        return None
    supporting = _find_supporting_literals(grounding, model)
    clauses = (grounding.get_formula(supporting[variable]) for variable in candidates if variable in supporting)
    return _render_facts(grounding.selectors, (clause for clause in clauses if isinstance(clause, Proposition)))


def _select_individuals(grounding: Grounding, premises: list[Premise]) -> list[Individual]:
    """The goal's subjects, and the witness of each "some" or "not all"."""
    goal = grounding.get_formula(grounding.goal)
    subjects = [] if goal is None else [get_subject(clause) for clause, _ in iter_clauses(goal)]
    quantified = (each for each in premises if expand_quantified_subjects(each.formula) != each.formula)
    literals = (-grounding.goal, *map(grounding.premise_literals.__getitem__, quantified))
    witnesses = (grounding.witnesses[literal][0] for literal in literals if literal in grounding.witnesses)
    individuals = dict.fromkeys(each for each in (*subjects, *witnesses) if isinstance(each, Individual))
    return [each for each in individuals if isinstance(get_root_term(each), Individual)][:_MAX_INDIVIDUALS]


def _iter_clause_variables(grounding: Grounding) -> Iterator[int]:
    """The variables that a clause of the text or the claim words, nearest to the goal first."""
    premise_literals = grounding.premise_literals.items()
    presupposed = {abs(literal) for premise, literal in premise_literals if premise.origin is Origin.NAME_IN_TEXT}
    # A redundant premise is not in the model, so the model may violate it.
    unconstrained = {atom.predicate for premise in grounding.redundant for atom, _ in premise.occurrences}
    for variable in grounding.find_connected(grounding.goal):
        clause = grounding.get_formula(variable)
        if variable in presupposed or not isinstance(clause, Proposition) or ANYTHING in iter_individuals(clause):
            continue
        predicates = (atom.predicate for atom, _ in iter_occurrences(clause))
        if variable == abs(grounding.goal) or unconstrained.isdisjoint(predicates):
            yield variable


def _find_supporting_literals(grounding: Grounding, model: set[int]) -> dict[int, int]:
    """The literals that make the premises true and the goal false, by variable, down to the level of clauses."""
    consequences: dict[int, list[int]] = defaultdict(list)
    for clause in grounding.clauses:
        if clause not in grounding.rules:
            consequences[-clause[0]] += [literal for literal in clause[1:] if literal in model]
    queue = [
        -grounding.goal,
        *(literal for selector in grounding.premises for literal in consequences.pop(selector, ())),
    ]
    for literal in queue:
        formula = grounding.get_formula(literal)
        if not isinstance(formula, Proposition) or expand_quantified_subjects(formula) is not formula:
            queue += consequences.pop(literal, ())
    return {abs(literal): literal for literal in queue}


def _render_facts(premises: Iterable[Premise], true_clauses: Iterable[Proposition]) -> tuple[Fact, ...]:
    is_affirmed: dict[tuple[Span, Wording], bool] = {}
    for premise in premises:
        for part in walk(premise.formula) if premise.statement is not None else ():
            if isinstance(part, Proposition):
                is_affirmed[part.span, _get_fixed_words(part.wording)] = True
                is_affirmed[part.span, _get_fixed_words(part.opposite)] = False
    names: dict[Term, Term] = {}
    facts: dict[str, Fact] = {}
    for clause in true_clauses:
        for root in (get_root_term(item) for item in clause.wording if not isinstance(item, str)):
            if isinstance(root, Individual) and is_skolem_constant(root):
                names.setdefault(root, Individual(root.key, make_variable_name(len(names))))
        text = f"{realize_sentence(substitute(clause, names))}."
        holds = is_affirmed.get((clause.span, _get_fixed_words(clause.wording)))
        facts.setdefault(text, Fact(text, holds is not False, None if holds is None else clause.span))
    return tuple(facts.values())[:_MAX_FACTS]


def _get_fixed_words(wording: Wording) -> Wording:
    return tuple(item for item in wording if isinstance(item, str))
