"""The three-valued evaluation, against truth tables."""

import random
from itertools import product

from logicqa.logic.question.conditions import Leaf, assign_values, evaluate_tree, negate, require_count
from logicqa.logic.question.phrases import make_word

KEYS = "abcd"


def generate_tree(generator, depth):
    if depth == 0 or generator.random() < 0.3:
        return Leaf((make_word(generator.choice(KEYS), "NN"),), None, generator.random() < 0.5)
    items = [generate_tree(generator, depth - 1) for _ in range(generator.randint(2, 3))]
    return require_count(generator.randint(1, len(items)), items)


def test_the_value_and_the_relevant_conditions_agree_with_the_truth_table():
    generator = random.Random(0)
    for _ in range(300):
        tree = generate_tree(generator, 2)
        known = {key: generator.random() < 0.5 for key in KEYS if generator.random() < 0.3}
        rows = [dict(zip(KEYS, row, strict=True)) | known for row in product((False, True), repeat=len(KEYS))]
        outcomes = {assign_values(tree, row) for row in rows}
        expected_keys = {
            key
            for key in set(KEYS) - set(known)
            if any(assign_values(tree, row) != assign_values(tree, row | {key: not row[key]}) for row in rows)
        }
        value, relevant = evaluate_tree(tree, known)
        assert value == (None if len(outcomes) > 1 else outcomes.pop())
        assert {leaf.key for leaf in relevant} == expected_keys
        assert all(assign_values(negate(tree), row) != assign_values(tree, row) for row in rows)
