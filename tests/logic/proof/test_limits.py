"""Large and endless problems: an answer, or a result that says where it stopped."""

import subprocess
import sys
from itertools import combinations

import pytest

from logicqa.logic.english import read, read_claim
from logicqa.logic.errors import InputError
from logicqa.logic.proof import Prover, Reason, check, limits

ANCESTORS = "Every heron has a parent that is a heron. Hugo is a heron. Ivy is a gull."


def test_a_long_chain_is_proved_step_by_step():
    text = " ".join(f"If lamp {at} is lit, lamp {at + 1} is lit." for at in range(400)) + " Lamp 0 is lit."
    result = check(text, "Lamp 400 is lit.")
    assert [step.rule for step in result.proof].count("modus ponens") == 400
    assert result.limits == ()


def test_many_rules_and_many_people_are_not_multiplied(monkeypatch):
    monkeypatch.setattr(limits, "MAX_INSTANCES", 500)
    text = " ".join(
        f"Every clerk who holds permit {at} enters room {at}. Agent {at} is a clerk. Agent {at} holds permit {at}. "
        f"Agent {at + 1} does not enter room {at}."
        for at in range(60)
    )
    result = check(text, "Agent 7 enters room 7.")
    assert (result.verdict, result.limits) == ("entailed", ())


def test_a_rule_about_what_people_have_meets_only_what_each_has(monkeypatch):
    monkeypatch.setattr(limits, "MAX_INSTANCES", 500)
    text = "Anyone who has a key enters. " + " ".join(f"Agent {at} has a key." for at in range(60))
    result = check(text, "Agent 7 enters.")
    assert (result.verdict, result.limits) == ("entailed", ())


def test_every_conflict_about_one_person_is_found():
    text = "Nora is a clerk. " + " ".join(
        f"Every clerk signs form {at}. Nora does not sign form {at}." for at in range(25)
    )
    conflicts = Prover(read(text)).conflicts()
    assert (conflicts.sets, conflicts.limits) == (tuple((0, 2 * at + 1, 2 * at + 2) for at in range(25)), ())


def test_many_thresholds_are_not_compared_in_pairs():
    text = " ".join(f"If the fee is over {at} pounds, lamp {at} is lit." for at in range(1, 100))
    result = check(f"{text} The fee is 50 pounds.", "Lamp 7 is lit.")
    assert [step.rule for step in result.proof[2:]] == ["comparing amounts", "modus ponens"]
    assert len(result.cnf.clauses) < 1_000


def test_an_endless_chain_of_individuals_still_has_a_counterexample():
    result = check(ANCESTORS, "Ivy is a heron.")
    assert (result.reason, result.limits) == (Reason.DOES_NOT_FOLLOW, ())


@pytest.mark.parametrize(
    ("max_instances", "timeout", "message"),
    [(0, 20, limits.GROUNDING_STOPPED), (100, 1e-9, "the search stopped at the timeout of 1e-09 seconds")],
)
def test_an_unknown_that_stopped_early_says_so(monkeypatch, max_instances, timeout, message):
    monkeypatch.setattr(limits, "MAX_INSTANCES", max_instances)
    reading = read("Every heron is a bird. Hugo is a heron.")
    result = Prover(reading, timeout=timeout).check(read_claim(reading, "Hugo is a bird."))
    assert (result.verdict, result.reason, result.counterexample) == ("unknown", Reason.LIMIT, None)
    assert result.to_dict()["limits"] == [message]
    assert message in result.to_text()


@pytest.mark.parametrize("timeout", [0, -1, float("nan")])
def test_a_timeout_must_be_positive(timeout):
    with pytest.raises(InputError, match="timeout must be a positive number"):
        Prover(read("Hugo is a heron."), timeout=timeout)


def test_a_search_for_conflicts_that_stopped_early_says_so(monkeypatch):
    monkeypatch.setattr(limits, "MAX_CONFLICT_ITERATIONS", 2)
    pairs = combinations(range(4), 2)
    text = " ".join(f"Lamp {one} is lit if and only if lamp {two} is not lit." for one, two in pairs)
    assert Prover(read(text)).conflicts().limits == (limits.CONFLICTS_STOPPED,)


INTERRUPTED_SOLVER = """
import os, signal, threading
from pysat.examples.genhard import PHP
from logicqa.logic.proof.solver import Deadline, Solver

solver = Solver(PHP(14).clauses, Deadline(60))
threading.Timer(0.2, os.kill, (os.getpid(), signal.SIGINT)).start()
try:
    solver.is_satisfiable()
except KeyboardInterrupt:
    print("interrupted")
"""


def test_ctrl_c_in_the_solver_is_a_keyboard_interrupt():
    script = f"import signal; signal.signal(signal.SIGINT, signal.default_int_handler)\n{INTERRUPTED_SOLVER}"
    process = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=False)
    assert (process.stdout, process.stderr) == ("interrupted\n", "")


def test_threshold_rules_are_instantiated_only_for_the_claim(monkeypatch):
    monkeypatch.setattr(limits, "MAX_INSTANCES", 100)
    text = " ".join(
        f"Anyone who earns more than ${100 + index} must file a return. Agent {index} earns ${101 + index}."
        for index in range(40)
    )
    result = check(text, "Agent 7 must file a return.")
    assert (result.verdict, result.limits) == ("entailed", ())
