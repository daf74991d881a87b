"""The prover against an oracle that tries every model. The formulas are random, so they are built by hand."""

import random
from itertools import combinations, product
from math import inf

import pytest
from pysat.formula import CNF
from pysat.solvers import Glucose4

from logicqa.logic.document import Document
from logicqa.logic.formula import (
    And,
    Atom,
    Count,
    Exists,
    ForAll,
    Iff,
    Implies,
    Individual,
    Not,
    Or,
    Proposition,
    Quantity,
    Variable,
    get_parts,
    negate,
)
from logicqa.logic.proof import Prover, Verdict
from logicqa.logic.reading import Claim, Reading, Statement

ANN, BEN = Individual("ann", "Ann"), Individual("ben", "Ben")
X, Y = Variable("x"), Variable("y")


def says(predicate, *terms):
    atom = Atom(predicate, tuple(zip(("subject", "object"), terms, strict=False)))
    return Proposition(atom, (0, 1), (predicate, *terms), ("not", predicate, *terms))


def reading(formulas):
    statements = tuple(Statement(formula, (at, at + 1), (at, at + 1)) for at, formula in enumerate(formulas))
    text = "." * len(formulas)
    return Reading(text, (), statements, (), document=Document.from_text(text))


def compound(rng, leaf, depth):
    if depth == 0 or rng.random() < 0.3:
        return leaf() if rng.random() < 0.6 else negate(leaf())
    items = tuple(compound(rng, leaf, depth - 1) for _ in range(rng.choice((2, 2, 3))))
    least = rng.randint(0, len(items))
    count = Count(items, least, rng.randint(least, len(items)))
    implication = Implies(*items[:2])
    return rng.choice([And(items), Or(items), implication, implication, Iff(*items[:2]), count, Not(And(items))])


def holds(formula, facts, domain, values):
    """Tarski's definition. `facts` holds the true (predicate, element, ...) tuples."""
    if isinstance(formula, Atom):
        return (formula.predicate, *(values[term] for _, term in formula.roles)) in facts
    if isinstance(formula, ForAll | Exists):
        cases = (holds(formula.body, facts, domain, values | {formula.variable: each}) for each in domain)
        return all(cases) if isinstance(formula, ForAll) else any(cases)
    truths = [holds(part, facts, domain, values) for part in get_parts(formula)]
    match formula:
        case Not():
            return not truths[0]
        case Or():
            return any(truths)
        case Implies():
            return truths[1] or not truths[0]
        case Iff():
            return truths[0] == truths[1]
        case Count():
            return formula.least <= sum(truths) <= formula.most
    return all(truths)


def subsets(items):
    return [set(chosen) for size in range(len(items) + 1) for chosen in combinations(items, size)]


PROPOSITIONAL = [(facts, [0], {}) for facts in subsets([(letter,) for letter in "pqrst"])]
# Without equality, a model of two unary predicates is fixed by which of the four kinds of thing exist.
KINDS = [frozenset(kind) for kind in subsets("pq")]
MONADIC = [
    ({(predicate, kind) for kind in kinds for predicate in kind}, kinds, {ANN: ann, BEN: ben})
    for kinds in subsets(KINDS)
    for ann, ben in product(kinds, repeat=2)
]
# Universal sentences have a model only if they have one over the names alone (Herbrand).
RELATIONAL = [
    (facts, [0, 1], {ANN: 0, BEN: 1})
    for facts in subsets([("p", 0), ("p", 1), *(("r", *pair) for pair in product((0, 1), repeat=2))])
]


def propositional(rng, is_goal=False):
    return compound(rng, lambda: says(rng.choice("pqrst")), 2)


def monadic(rng, is_goal=False):
    def leaf():
        if rng.random() < 0.4:
            return says(rng.choice("pq"), rng.choice((ANN, BEN)))
        return rng.choice((ForAll, Exists))(X, compound(rng, lambda: says(rng.choice("pq"), X), 1))

    return compound(rng, leaf, rng.choice((0, 0, 1)))


def relational(rng, is_goal=False):
    terms = (ANN, BEN) if is_goal else (ANN, BEN, X, X, Y)

    def leaf():
        return says("p", rng.choice(terms)) if rng.random() < 0.4 else says("r", rng.choice(terms), rng.choice(terms))

    return compound(rng, leaf, 1) if is_goal else ForAll(X, ForAll(Y, compound(rng, leaf, 1)))


def verdict_of(premises, goal, models):
    return verdict_from({holds(goal, *model) for model in models if all(holds(each, *model) for each in premises)})


def verdict_from(truths):
    if len(truths) == 1:
        return Verdict.ENTAILED if True in truths else Verdict.CONTRADICTED
    return Verdict.UNKNOWN if truths else Verdict.INCONSISTENT


LOGICS = pytest.mark.parametrize(
    ("draw", "models"), [(propositional, PROPOSITIONAL), (monadic, MONADIC), (relational, RELATIONAL)]
)
ROUNDS = 150


@LOGICS
def test_verdicts_agree_with_the_oracle_and_cores_are_minimal(draw, models):
    rng, seen = random.Random(1), set()
    for _ in range(ROUNDS):
        premises, goal = [draw(rng) for _ in range(rng.randint(1, 4))], draw(rng, is_goal=True)
        decision = Prover(reading(premises)).decide(goal)
        seen.add(decision.verdict)
        assert (decision.verdict, decision.limits) == (verdict_of(premises, goal, models), ())
        if decision.verdict is not Verdict.UNKNOWN:
            assert verdict_of([premises[at] for at in decision.core], goal, models) == decision.verdict
            for spared in decision.core:
                rest = [premises[at] for at in decision.core if at != spared]
                assert verdict_of(rest, goal, models) != decision.verdict
    assert seen == set(Verdict)


@LOGICS
def test_the_conflicts_are_all_the_minimal_unsatisfiable_sets(draw, models):
    rng = random.Random(2)
    for _ in range(ROUNDS // 3):
        premises = list(dict.fromkeys(draw(rng) for _ in range(7)))
        satisfied = [{at for at, premise in enumerate(premises) if holds(premise, *model)} for model in models]
        broken = [chosen for chosen in subsets(range(len(premises))) if not any(chosen <= each for each in satisfied)]
        minimal = sorted(tuple(sorted(chosen)) for chosen in broken if not any(other < chosen for other in broken))
        conflicts = Prover(reading(premises)).conflicts()
        assert (list(conflicts.sets), conflicts.limits) == (minimal, ())


@LOGICS
def test_proofs_cite_only_earlier_steps_and_dimacs_gives_the_verdict(draw, models):
    rng = random.Random(3)
    for _ in range(ROUNDS):
        premises, goal = [draw(rng) for _ in range(rng.randint(1, 4))], draw(rng, is_goal=True)
        result = Prover(reading(premises)).check(Claim("claim", goal))
        assert bool(result.proof) == (result.verdict is not Verdict.UNKNOWN)
        assert all(cited < step.number for step in result.proof for cited in step.premises)
        assert not result.proof or result.proof[-1].depth == 0
        refuted = not Glucose4(bootstrap_with=CNF(from_string=result.to_dimacs()).clauses).solve()
        assert refuted == (result.verdict in (Verdict.ENTAILED, Verdict.INCONSISTENT))


@pytest.mark.parametrize(("denied", "verdict"), [(9, Verdict.UNKNOWN), (10, Verdict.ENTAILED)])
def test_a_count_over_many_items(denied, verdict):
    items = tuple(says(f"p{at}") for at in range(20))
    result = Prover(reading([Count(items, 10, 20), *map(negate, items[:denied])])).check(Claim("claim", items[-1]))
    assert result.verdict is verdict


def test_amounts_agree_with_arithmetic():
    rng = random.Random(5)

    def amount():
        low, high = sorted(rng.choices(range(1, 4), k=2))
        ends = rng.choice([(low, high), (low, inf), (-inf, high)])
        low_open, high_open = (ends[0] < ends[1] and rng.random() < 0.5 for _ in range(2))
        return Quantity(*ends, "", low_open, high_open)

    def values(quantity):
        inside = {half / 2 for half in range(9) if quantity.low <= half / 2 <= quantity.high}
        return inside - {quantity.low if quantity.low_open else None, quantity.high if quantity.high_open else None}

    for _ in range(ROUNDS * 2):
        first, second, claimed = amount(), amount(), amount()
        formulas = [Atom("be", (("amount", each), ("subject", ANN))) for each in (first, second, claimed)]
        possible = values(first) & values(second)
        truths = {value in values(claimed) for value in possible}
        assert Prover(reading(formulas[:2])).decide(formulas[2]).verdict is verdict_from(truths)


def test_every_step_outside_a_supposition_follows_and_counterexamples_are_real():
    rng = random.Random(4)
    literals = [each for letter in "pqrst" for each in (says(letter), negate(says(letter)))]
    by_text = {f"{literal.text.capitalize()}.": literal for literal in literals}
    for _ in range(ROUNDS * 2):
        premises, goal = [propositional(rng) for _ in range(3)], propositional(rng)
        result = Prover(reading(premises)).check(Claim("claim", goal))
        for step in result.proof:
            if step.depth == 0 and step.text in by_text and result.verdict is not Verdict.INCONSISTENT:
                assert verdict_of(premises, by_text[step.text], PROPOSITIONAL) is Verdict.ENTAILED
        if result.verdict is Verdict.UNKNOWN:
            facts = [by_text[fact.text] for fact in result.counterexample]
            assert verdict_of([*premises, *facts], goal, PROPOSITIONAL) is Verdict.CONTRADICTED
