"""Each theory, on formulas that are built by hand."""

from itertools import pairwise
from math import inf

import pytest

from logicqa.logic.formula import (
    CARDINALITY,
    EQUALS,
    And,
    Atom,
    Exists,
    ForAll,
    Implies,
    Individual,
    Not,
    Quantity,
    Variable,
)
from logicqa.logic.proof import Prover
from logicqa.logic.reading import Reading

ANN, BEN, CY, PARK = (Individual(name, name) for name in ("Ann", "Ben", "Cy", "the park"))
X = Variable("x")


def make_atom(predicate, modality="", detachable="", **roles):
    roles = {role.removesuffix("_"): term for role, term in roles.items()}
    return Atom(predicate, tuple(sorted(roles.items())), (), modality, detachable=frozenset(detachable.split()))


def decide(*formulas):
    return Prover(Reading("", (), (), ())).decide(formulas[-1], given=formulas[:-1]).verdict


def make_point(value, unit=""):
    return Quantity(value, value, unit)


def make_day(number):
    return Quantity(number, number + 1, "date", high_open=True)


def over(value, unit=""):
    return Quantity(value, inf, unit, low_open=True)


def up_to(value, unit=""):
    return Quantity(-inf, value, unit)


def test_only_a_detachable_role_is_omitted():
    runs = make_atom("run", subject=ANN)
    assert decide(make_atom("run", detachable="in", subject=ANN, in_=PARK), runs) == "entailed"
    assert decide(make_atom("run", subject=ANN, in_=PARK), runs) == "unknown"
    assert decide(runs, make_atom("run", detachable="in", subject=ANN, in_=PARK)) == "unknown"


def test_a_denial_extends_to_atoms_with_more_details():
    nobody_runs = Not(Exists(X, make_atom("run", subject=X)))
    assert decide(nobody_runs, make_atom("run", detachable="in", subject=ANN, in_=PARK)) == "contradicted"


def test_equals_are_substituted_into_rules():
    rule = ForAll(X, Implies(make_atom("chair", subject=X), make_atom("vote", subject=X)))
    same = make_atom(EQUALS, subject=ANN, object=BEN)
    assert decide(rule, make_atom("chair", subject=BEN), same, make_atom("vote", subject=ANN)) == "entailed"
    assert decide(make_atom("vote", subject=ANN), Not(make_atom("vote", subject=BEN)), same) == "contradicted"
    assert decide(make_atom("vote", subject=ANN), same) == "unknown"


def test_a_long_chain_of_comparatives_is_transitive():
    people = [Individual(f"person {index}") for index in range(200)]
    chain = [make_atom("more tall", subject=left, than=right) for left, right in pairwise(people)]
    assert decide(*chain, make_atom("as tall", subject=people[-1], than=people[0])) == "contradicted"


@pytest.mark.parametrize(("tall", "other", "verdict"), [(BEN, ANN, "entailed"), (ANN, BEN, "unknown")])
def test_whoever_is_as_tall_as_a_tall_person_is_tall(tall, other, verdict):
    comparison = make_atom("as tall", subject=ANN, than=BEN)
    assert decide(comparison, make_atom("tall", subject=tall), make_atom("tall", subject=other)) == verdict


@pytest.mark.parametrize(("claimed", "verdict"), [(4, "entailed"), (5, "unknown")])
def test_a_count_is_an_integer(claimed, verdict):
    def some_bark(count):
        return Exists(X, And((make_atom(CARDINALITY, subject=X, amount=count), make_atom("bark", subject=X))))

    assert decide(some_bark(over(3)), some_bark(Quantity(claimed, inf))) == verdict


@pytest.mark.parametrize(
    ("stated", "claimed", "verdict"),
    [
        (make_point(2, "kilogram"), over(4, "lb"), "entailed"),
        (make_point(12, "inch"), make_point(1, "foot"), "entailed"),
        (make_point(100, "degC"), over(212, "degF"), "contradicted"),
        (make_point(18, "month"), over(1, "year"), "entailed"),
        (make_point(3, "month"), over(60, "day"), "entailed"),
        (make_point(1, "month"), over(30, "day"), "unknown"),
        (make_point(90, "dollar"), over(5, "euro"), "unknown"),
        (make_point(2, "meter wide"), make_point(3, "meter long"), "unknown"),
        (make_point(8, "hour per day"), over(40, "hour per week"), "unknown"),
    ],
)
def test_amounts_of_one_dimension_are_compared(stated, claimed, verdict):
    assert decide(*(make_atom("be", subject=ANN, amount=each) for each in (stated, claimed))) == verdict


@pytest.mark.parametrize(
    ("predicate", "modality", "stated", "claimed", "verdict"),
    [
        ("pay", "", {"on": make_day(5)}, {"before": make_day(9)}, "entailed"),
        ("pay", "", {"on": make_day(5)}, {"by": make_day(5)}, "entailed"),
        ("pay", "", {"on": make_day(5)}, {"before": make_day(5)}, "unknown"),
        ("die", "", {"on": make_day(5)}, {"before": make_day(5)}, "contradicted"),
        ("pay", "", {"until": make_day(5)}, {"until": Quantity(1, 9, "date")}, "unknown"),
        ("pay", "must", {"within": make_point(10, "day")}, {"within": make_point(2, "week")}, "entailed"),
        ("pay", "must", {"within": make_point(30, "day")}, {"within": make_point(10, "day")}, "unknown"),
        ("cancel", "may", {"within": make_point(30, "day")}, {"within": make_point(10, "day")}, "entailed"),
        ("cancel", "may", {"within": make_point(10, "day")}, {"within": make_point(30, "day")}, "unknown"),
        ("enter", "may", {"after": make_day(9)}, {"after": make_day(5)}, "unknown"),
        ("claim", "may", {"object": up_to(40)}, {"object": make_point(30)}, "entailed"),
        ("claim", "may", {"object": make_point(30)}, {"object": up_to(40)}, "unknown"),
        ("pay", "", {"object": make_point(30)}, {"object": over(20)}, "entailed"),
        ("pay", "", {"object": over(30)}, {"object": over(20)}, "entailed"),
        ("pay", "", {"object": over(20)}, {"object": over(30)}, "unknown"),
        ("pay", "", {"object": make_point(30)}, {"object": Quantity(20, 40)}, "entailed"),
    ],
)
def test_dates_deadlines_and_limits(predicate, modality, stated, claimed, verdict):
    assert decide(*(make_atom(predicate, modality, subject=ANN, **roles) for roles in (stated, claimed))) == verdict


@pytest.mark.parametrize(
    ("claimed", "verdict"), [(over(500), "entailed"), (up_to(1000), "unknown"), (up_to(500), "contradicted")]
)
def test_part_of_an_amount_is_a_lower_bound(claimed, verdict):
    in_park = make_atom("earn", detachable="in", subject=ANN, object=make_point(900), in_=PARK)
    assert decide(in_park, make_atom("earn", subject=ANN, object=claimed)) == verdict


def test_a_broken_ban_is_no_inconsistency():
    ban, act = Not(make_atom("smoke", "may", subject=ANN)), make_atom("smoke", subject=ANN)
    assert decide(ban, act, act) == "entailed"
