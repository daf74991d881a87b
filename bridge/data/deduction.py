"""The built-in deduction questions: formulas realised in English, with every answer checked by a SAT solver.

A passage has two chains of conditionals, and states the first link of only one. Each chain has two options: its last
link, and one that is tied to it by a fallacy or not at all. So the answer takes both the right chain and the valid
rule. Options get these four roles at random, so the options alone say nothing about the answer.

Without the easy cases (chains of no steps, options that the passage never mentions) a small encoder stays at chance.
"""

import random
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from importlib.resources import files
from itertools import pairwise
from typing import Any, NamedTuple

from logicqa.bridge.data.question_sets import QuestionSet
from logicqa.bridge.data.questions import Question

NEGATION_RATE = 0.2  # the fraction of negative propositions
FALLACY_RATE = 0.6  # the fraction of chains with a fallacy
STEPS = (0, 1, 1, 1, 2)


class Split(NamedTuple):
    size: int
    steps: tuple[int, ...]  # rules from the fact to the answer
    vocabulary: str


SPLITS = {
    "train": Split(3600, STEPS, "states"),
    "dev": Split(200, STEPS, "states"),
    "test": Split(500, STEPS, "states"),
    "new-words": Split(500, STEPS, "held_out_states"),
    "longer": Split(500, (3, 4), "held_out_states"),
}


@dataclass(frozen=True)
class Problem:
    """Literals are signed integers, as in DIMACS."""

    fact: int
    rules: list[tuple[int, int]]  # condition, consequence
    options: list[int]
    steps: int

    def get_entailed_options(self) -> list[int]:
        """Inconsistent premises would entail every option."""
        from pysat.solvers import Solver  # training from a file does not need it

        clauses = [[self.fact], *([-condition, result] for condition, result in self.rules)]
        with Solver(name="minisat22", bootstrap_with=clauses) as solver:
            return [index for index, option in enumerate(self.options) if not solver.solve(assumptions=[-option])]


def generate_questions(split: str, limit: int | None = None) -> QuestionSet:
    """The same questions on every machine. Each split is drawn by itself, from more problems than could recur."""
    size, steps, vocabulary = SPLITS[split]
    words = tomllib.loads(files(__package__).joinpath("deduction.toml").read_text(encoding="utf-8"))
    words["states"] = words[vocabulary]
    rng = random.Random(split)
    questions = (
        _realize_question(
            _generate_problem(rng, len(words["states"]), rng.choice(steps)), words, rng, f"{split}_{index}"
        )
        for index in range(min(size, limit or size))
    )
    return QuestionSet(f"the built-in {split} set", tuple(questions))


def _generate_problem(rng: random.Random, atom_count: int, steps: int) -> Problem:
    unused_literals = (
        -atom if rng.random() < NEGATION_RATE else atom for atom in rng.sample(range(1, atom_count + 1), atom_count)
    )
    chains = [[next(unused_literals) for _ in range(length + 1)] for length in (steps, max(1, steps))]
    rules: list[tuple[int, int]] = []
    options: list[int] = []
    for chain in chains:
        rules += pairwise(chain)
        condition, distractor = chain[-2:][0], next(unused_literals)
        if rng.random() < FALLACY_RATE:
            opposite, converse, denied = (condition, -distractor), (distractor, condition), (-condition, distractor)
            rules.append(rng.choice((opposite, converse, denied)))
        options += [chain[-1], distractor]
    rng.shuffle(options)
    return Problem(chains[0][0], rules, options, steps)


def _realize_question(problem: Problem, words: Mapping[str, Any], rng: random.Random, name: str) -> Question:
    states = list(words["states"].items())

    def realize_clause(literal: int) -> str:
        thing, state = states[abs(literal) - 1]
        return f"the {thing} is {'' if literal > 0 else 'not '}{state}"

    forms = rng.choices(list(words["rules"]), list(words["rules"].values()), k=len(problem.rules))
    sentences = [f"{realize_clause(problem.fact)}."] + [
        form.format(a=realize_clause(a), b=realize_clause(b), not_a=realize_clause(-a), not_b=realize_clause(-b))
        for form, (a, b) in zip(forms, problem.rules, strict=True)
    ]
    rng.shuffle(sentences)
    [label] = problem.get_entailed_options()
    options = tuple(f"{realize_clause(option)}.".capitalize() for option in problem.options)
    context = " ".join(sentence.capitalize() for sentence in sentences)
    return Question(context, rng.choice(words["questions"]), options, label, name, (f"{problem.steps}-step",))
