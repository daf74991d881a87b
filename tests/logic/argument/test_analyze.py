"""In these texts, square brackets mark the main conclusion."""

import json
import os
import re
import subprocess
import sys

import pytest

from logicqa.logic import analyze, check


def analysed(marked):
    analysis = analyze(re.sub(r"[][]", "", marked))
    assert analysis.text[slice(*analysis.conclusion.span)] == marked[marked.index("[") + 1 : marked.index("]")]
    return analysis


def texts(analysis, role):
    return [point.text for point in analysis.with_role(role)]


@pytest.mark.parametrize(
    "text",
    [
        "All metals conduct electricity. Copper is a metal. [Copper conducts electricity].",
        "[Rufus is not a cat]. All cats purr. Rufus does not purr.",
        "Since every judge is a lawyer and no lawyer is a minor, [no judge is a minor].",
        "Some lawyers are golfers. Hence [some golfers are lawyers].",
        "Whoever is neither a resident nor a student pays. Marta is not a resident or a student. So [Marta pays].",
        "Being a citizen is necessary for not being a visitor. No visitor is a voter. So [all voters are citizens].",
        "The key is in the drawer or in the car, but not both. It is in the drawer. So [it is not in the car].",
        "The mayor claims that the dam is safe. But [that is false]. If the dam is safe, it holds. It does not hold.",
    ],
)
def test_a_valid_argument(text):
    analysis = analysed(text)
    assert (analysis.verdict, analysis.fallacies, analysis.missing_premises) == ("entailed", (), ())
    assert analysis.steps[-1].result.proof


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("If the alarm works, it beeps. The alarm beeps. So [the alarm works].", "affirming-the-consequent"),
        ("Only members may swim. Dana is a member. So [Dana may swim].", "affirming-the-consequent"),
        ("If Jo runs, Al runs. If Al runs, Cy runs. Cy runs. So [Jo runs].", "affirming-the-consequent"),
        ("You cannot vote unless you are registered. You are registered. So [you can vote].", "denying-the-antecedent"),
        ("If the price rises, we sell. So [if the price does not rise, we do not sell].", "denying-the-antecedent"),
        ("The jar is cracked or dirty. The jar is dirty. So [the jar is not cracked].", "affirming-a-disjunct"),
        ("All spies carry umbrellas. Tom carries an umbrella. So [Tom is a spy].", "undistributed-middle"),
        ("Some artists are rich. Some bankers are rich. Thus [some artists are bankers].", "undistributed-middle"),
        ("All squares are rectangles. So [all rectangles are squares].", "illicit-conversion"),
        ("Not all birds are swimmers. So [not all swimmers are birds].", "illicit-conversion"),
        ("[The witness is honest], because he is calm. And he is calm because he is honest.", "circular"),
        ("Ann signed the lease. So [the lease was signed by Ann].", "circular"),
    ],
)
def test_a_fallacy_is_named(text, name):
    assert [fallacy.name for fallacy in analysed(text).fallacies] == [name]


@pytest.mark.parametrize(
    "text",
    [
        "All poets are dreamers. No clerks are poets. So [no clerks are dreamers].",
        "No fish are birds. No birds are snakes. Therefore [no fish are snakes].",
        "Jo and Kim did not both attend. Jo did not attend. So [Kim attended].",
        "If it rained, the lawn is wet. The lawn is wet. So [it probably rained].",
        "If the fuse is blown, the lamp is dark. The fuse is blown. So [the lamp is dark and the room is cold].",
        "The manager should be fair. The shop is busy. As a result, [the queue is long].",
        "Most doctors are rich. Priya is a doctor. So [Priya is rich].",
        "The town should build a pool. The lake is cold. The river is dirty. So [the town should build a pool].",
        "[Hunting is good for the forest]. Deer have few predators. Some people find it cruel, but hunger is worse.",
        "Many parents worry. Phones help in emergencies. Although they distract, [children should have phones].",
        "I think that [zoos are useful]. They breed rare animals. They teach children.",
    ],
)
def test_other_gaps_are_no_fallacies(text):
    analysis = analysed(text)
    assert (analysis.verdict, analysis.fallacies) == ("unknown", ())
    assert "not deductively proved" in analysis.to_text()


@pytest.mark.parametrize(
    ("premises", "conclusion", "missing"),
    [
        ("No southerners like chili.", "no Cantonese like chili", "Every Cantonese is a southerner."),
        ("Fintan is a poet.", "Fintan is poor", "Every poet is poor."),
        ("Rex is a dog.", "Rex is not a cat", "No dog is a cat."),
        ("All whales are mammals.", "some mammals are divers", "Some whale is a diver."),
        (
            "If the visa is valid and the bag is packed, Jo leaves. The visa is valid.",
            "Jo leaves",
            "The bag is packed.",
        ),
    ],
)
def test_the_missing_premise_closes_the_gap(premises, conclusion, missing):
    assert analyze(f"{premises} So {conclusion}.").missing_premises[0].text == missing
    assert check(f"{premises} {missing}", conclusion).verdict == "entailed"


def test_a_missing_premise_neither_conflicts_with_the_text_nor_empties_a_class():
    proposed = analyze("Jo is a poet. Al is a poet. Al is not poor. So Jo is poor.").missing_premises
    assert proposed and "Every poet is poor." not in [each.text for each in proposed]
    proposed = analyze("All poets are dreamers. No clerks are poets. So no clerks are dreamers.").missing_premises
    assert "Every clerk is a poet." not in [each.text for each in proposed]


def test_an_op_ed_is_mapped(root):
    analysis = analyze((root / "examples" / "op-ed.txt").read_text())
    assert " ".join(analysis.conclusion.text.split()) == "the night bus deserves permanent funding"
    assert texts(analysis, "opposing") == ["the night bus is a luxury", "the route is expensive"]
    assert texts(analysis, "intermediate") == ["The emergency ward will not close", "the night bus will not be cut"]
    assert [(len(step.premises), step.verdict) for step in analysis.steps[:2]] == [(1, "unknown"), (3, "entailed")]
    assert json.loads(analysis.to_json()) == analysis.to_dict()


def test_a_step_builds_on_the_one_before_and_the_rest_does_no_work():
    analysis = analysed("Jo is a vet. All vets are calm. So Jo is calm. It is May. Calm people sleep. So [Jo sleeps].")
    assert [(step.premises, step.conclusion) for step in analysis.steps] == [(("s1", "s2"), "s3"), (("s3", "s5"), "s6")]
    assert texts(analysis, "idle") == ["It is May"]


def test_the_last_of_many_drawn_conclusions_is_the_main_one():
    steps = " ".join(f"If gate {at} is open, gate {at + 1} is open. So gate {at + 1} is open." for at in range(1, 25))
    assert analyze(f"Gate 1 is open. {steps}").conclusion.text == "gate 25 is open"


@pytest.mark.parametrize(
    "text",
    [
        "The museum opens at nine. It has three floors. Tickets cost five pounds.",
        "Ann walked to the station. The train was late, but she did not mind. Then she went home.",
        "Staff must wear a badge. Visitors must sign in. However, children need not sign in.",
        "If it rains, the match is off. If the match is off, the fans go home.",
    ],
)
def test_a_text_that_argues_nothing(text):
    analysis = analyze(text)
    assert (analysis.conclusion, analysis.verdict, analysis.points) == (None, None, ())


def test_every_conflict_and_clash_is_found_with_its_lines():
    policy = """All clerks must wear a badge.
        The fee is 50 pounds.
        No clerk who is a trainee may wear a badge.
        All drivers are insured.
        Mia is a driver.
        The fee is over 80 pounds.
        Mia is not insured."""
    found = analyze(policy).to_dict()
    assert [conflict["lines"] for conflict in found["conflicts"]] == [[2, 6], [4, 5, 7]]
    assert [(clash["case"], clash["lines"]) for clash in found["clashes"]] == [("a clerk that is a trainee", [1, 3])]


def test_the_output_is_the_same_under_any_hash_seed(root):
    script = """
from pathlib import Path
from logicqa.logic.pipeline import import_spacy_without_torch
import_spacy_without_torch()
from logicqa.logic import analyze, check
for path in sorted(Path("examples").glob("*.txt")):
    result = check(path.read_text(), "Some employees work remotely.", loose=True)
    print(analyze(path.read_text(), loose=True).to_json(), result.to_json(), result.to_dimacs())
"""
    runs = (
        subprocess.run(
            [sys.executable, "-c", script],
            cwd=root,
            env=os.environ | {"PYTHONHASHSEED": seed},
            capture_output=True,
            check=True,
        )
        for seed in "12"
    )
    assert len({run.stdout for run in runs}) == 1
