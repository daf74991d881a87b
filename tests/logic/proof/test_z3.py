"""The prover against Z3, on seeded random formulas with nested quantifiers, functions and each theory."""

import random
from collections import Counter
from itertools import combinations
from math import inf

import pytest
import z3

from logicqa.logic.formula import (
    EQUALS,
    And,
    Atom,
    Exists,
    ForAll,
    Iff,
    Implies,
    Individual,
    Not,
    Or,
    Quantity,
    Variable,
    get_parts,
)
from logicqa.logic.proof import Prover, Verdict, limits
from logicqa.logic.reading import Reading, Statement

PROBLEM_COUNT = 40
NAMES = [Individual(name) for name in ("ann", "ben", "cy")]
X, Y = Variable("x"), Variable("y")
MODIFIERS = ("fast", "far")
THING = z3.DeclareSort("Thing")


def make_atom(predicate, modifiers=(), **roles):
    return Atom(predicate, tuple(sorted(roles.items())), modifiers, detachable=frozenset(modifiers))


def draw_relation(rng, draw_term):
    if rng.random() < 0.65:
        return make_atom(rng.choice("pqs"), subject=draw_term())
    return make_atom("r", subject=draw_term(), object=draw_term())


def draw_function(rng, draw_term):
    return draw_relation(rng, lambda: Individual("boss", owner=draw_term()) if rng.random() < 0.2 else draw_term())


def draw_modified(rng, draw_term):
    return make_atom(rng.choice("pq"), tuple(each for each in MODIFIERS if rng.random() < 0.4), subject=draw_term())


def draw_equality(rng, draw_term):
    if rng.random() < 0.3:
        return make_atom(EQUALS, subject=draw_term(), object=draw_term())
    return make_atom(rng.choice("pq"), subject=draw_term())


def draw_amount(rng, draw_term):
    if rng.random() < 0.4:
        return make_atom(rng.choice("pq"), subject=draw_term())
    value = rng.randint(1, 3)
    low, high = rng.choice([(value, value), (value, inf), (-inf, value)])
    is_open = low < high and rng.random() < 0.5
    return make_atom("be", subject=draw_term(), amount=Quantity(low, high, "", is_open, is_open))


def draw_comparative(rng, draw_term):
    if rng.random() < 0.3:
        return make_atom("tall", subject=draw_term())
    return make_atom(rng.choice(("more tall", "as tall")), subject=draw_term(), than=draw_term())


def draw_formula(rng, draw_atom, variables=(), depth=2):
    def draw_part(depth=depth - 1, variables=variables):
        return draw_formula(rng, draw_atom, variables, depth)

    unbound = [each for each in (X, Y) if each not in variables]
    choice = rng.random()
    if depth <= 0 or choice < 0.3:
        atom = draw_atom(rng, lambda: rng.choice([*NAMES, *variables * 5]))
        return atom if rng.random() < 0.7 else Not(atom)
    if choice < 0.7 and unbound:
        scope = (*variables, unbound[0])
        parts = draw_part(variables=scope), draw_part(variables=scope)
        return rng.choice([ForAll(scope[-1], Implies(*parts))] * 2 + [Exists(scope[-1], And(parts))])
    parts = draw_part(), draw_part()
    return rng.choice([And(parts), Or(parts), Implies(*parts), Iff(*parts)])


def convert_term(term):
    if isinstance(term, Variable):
        return z3.Const(term.name, THING)
    return z3.Function(term.key, THING, THING)(convert_term(term.owner)) if term.owner else z3.Const(term.key, THING)


def convert_atom(atom):
    roles = dict(atom.roles)
    amount = roles.pop("amount", None)
    terms = {role: convert_term(term) for role, term in roles.items()}
    get_value = z3.Function("value", THING, z3.RealSort())
    value = get_value(terms["subject"])
    match atom.predicate:
        case "=":
            return terms["subject"] == terms["object"]
        case "more tall":
            return value > get_value(terms["than"])
        case "as tall":
            return value >= get_value(terms["than"])
        case "tall":
            return value > z3.Real("standard")
        case "be":
            above = amount.low == -inf or (value > amount.low if amount.low_open else value >= amount.low)
            below = amount.high == inf or (value < amount.high if amount.high_open else value <= amount.high)
            return z3.And(above, below)
    # An event with some modifiers is one with exactly these, or with more.
    supersets = (
        each for size in range(3) for each in combinations(MODIFIERS, size) if set(atom.modifiers) <= set(each)
    )
    sorts = [THING] * len(terms)
    return z3.Or([z3.Function(f"{atom.predicate}{each}", *sorts, z3.BoolSort())(*terms.values()) for each in supersets])


def convert_formula(formula):
    if isinstance(formula, Atom):
        return convert_atom(formula)
    parts = [convert_formula(part) for part in get_parts(formula)]
    if isinstance(formula, ForAll | Exists):
        return (z3.ForAll if isinstance(formula, ForAll) else z3.Exists)([convert_term(formula.variable)], *parts)
    connectives = {Not: z3.Not, And: z3.And, Or: z3.Or, Implies: z3.Implies, Iff: lambda left, right: left == right}
    return connectives[type(formula)](*parts)


def decide_with_z3(premises, goal):
    """The verdict, or None if Z3 reaches its resource limit."""
    answers = []
    for supposed in (Not(goal), goal):
        solver = z3.SimpleSolver()
        solver.set(rlimit=30_000)
        answers.append(str(solver.check(*map(convert_formula, (*premises, supposed)))))
    return {
        ("unsat", "unsat"): Verdict.INCONSISTENT,
        ("unsat", "sat"): Verdict.ENTAILED,
        ("sat", "unsat"): Verdict.CONTRADICTED,
        ("sat", "sat"): Verdict.UNKNOWN,
    }.get(tuple(answers))


def iter_verdicts(draw_atom, seed, problem_count, max_depth=2):
    rng = random.Random(seed)
    for _ in range(problem_count):
        *premises, goal = (draw_formula(rng, draw_atom, depth=max_depth) for _ in range(rng.randint(4, 7)))
        statements = tuple(Statement(formula, (0, 1), (0, 1)) for formula in premises)
        decision = Prover(Reading(".", (), statements, ())).decide(goal)
        if not decision.limits and (expected := decide_with_z3(premises, goal)):
            yield decision.verdict, expected, premises, goal


@pytest.fixture(autouse=True)
def lower_limits(monkeypatch):
    monkeypatch.setattr(limits, "MAX_INSTANCES", 100)
    monkeypatch.setattr(limits, "MAX_EAGER_INSTANCES", -100)
    monkeypatch.setattr(limits, "MAX_SHORT_TEXT", 5)


@pytest.mark.parametrize("draw_atom", [draw_relation, draw_function, draw_modified, draw_amount])
def test_verdicts_equal_those_of_z3(draw_atom):
    counts = Counter((actual, expected) for actual, expected, *_ in iter_verdicts(draw_atom, 1, PROBLEM_COUNT))
    assert set(counts) == {(verdict, verdict) for verdict in Verdict}


@pytest.mark.parametrize("draw_atom", [draw_equality, draw_comparative])
def test_theories_are_sound_and_miss_few_proofs(draw_atom):
    """A rule is not instantiated for a term whose guard follows only from a theory, so a proof can be missed."""
    verdicts = [(actual, expected) for actual, expected, *_ in iter_verdicts(draw_atom, 1, PROBLEM_COUNT)]
    misses = [(actual, expected) for actual, expected in verdicts if actual != expected]
    assert all(actual is Verdict.UNKNOWN or expected is Verdict.INCONSISTENT for actual, expected in misses)
    assert len(misses) <= len(verdicts) / 10
