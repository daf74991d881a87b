"""Random texts, given as formulas: all that the graph calls sound is true in every model of the text."""

import random
from itertools import product

import pytest

from logicqa.logic.formula import And, Atom, Count, Iff, Implies, Not, Or, Proposition, negate
from logicqa.logic.graph.logic_graph import build_logic_graph
from logicqa.logic.reading import Force, Link, Reading, Statement

LETTERS = "pqrst"
WORLDS = [dict(zip(LETTERS, row, strict=True)) for row in product((False, True), repeat=len(LETTERS))]


def random_formula(rng, depth):
    if depth == 0 or rng.random() < 0.3:
        letter, start = rng.choice(LETTERS), rng.randrange(99)
        positive = Proposition(Atom(letter), (start, start + 1), (letter,), ("not", letter))
        return negate(positive) if rng.random() < 0.3 else positive
    a, b, c = (random_formula(rng, depth - 1) for _ in range(3))
    compounds = [And((a, b)), And((a, b, c)), Or((a, b)), Or((a, b, c)), Count((a, b), 1, 1), Count((a, b, c), 2, 3)]
    return rng.choice([*compounds, *[Implies(a, b)] * 5, Iff(a, b), Not(a)])


def random_reading(rng):
    forces = [Force.ASSERTED] * 6 + [Force.REPORTED, Force.CONCLUDED]
    statements = [
        Statement(random_formula(rng, rng.choice([0, 1, 1, 2, 3])), (0, 100), (0, 100), rng.choice(forces))
        for _ in range(rng.randint(2, 5))
    ]
    relations = ["CAUSE", "RESULT", "CONTRAST", "DISJUNCTION", "CONDITION"]
    links = [Link(i, i + 1, rng.choice(relations)) for i in range(len(statements) - 1) if rng.random() < 0.4]
    return Reading("x" * 100, (), tuple(statements), tuple(links))


def is_true(formula, world):
    match formula:
        case Atom(predicate):
            return world[predicate]
        case Proposition(inner):
            return is_true(inner, world)
        case Not(body):
            return not is_true(body, world)
        case Implies(condition, consequence):
            return not is_true(condition, world) or is_true(consequence, world)
        case Iff(left, right):
            return is_true(left, world) == is_true(right, world)
    true = sum(is_true(item, world) for item in formula.items)
    if isinstance(formula, Count):
        return formula.least <= true <= formula.most
    return true == len(formula.items) if isinstance(formula, And) else true > 0


def node_is_true(node, nodes, world):
    parts = [node_is_true(nodes[part], nodes, world) for part in node.parts]
    match node.connective:
        case None:
            value = world[node.text[-1]]
        case "count":
            value = sum(parts) == 1 if len(parts) == 2 else sum(parts) >= 2
        case "if":
            value = parts[1] or not parts[0]
        case "iff":
            value = parts[0] == parts[1]
        case connective:
            value = all(parts) if connective == "and" else any(parts)
    return value != node.negated


EDGE_IS_TRUE = {
    "impl": lambda a, b: b or not a,
    "rev": lambda a, b: a or not b,
    "conj": lambda a, b: a and b,
    "disj": lambda a, b: a or b,
    "neg": lambda a, b: a != b,
    "unk": lambda a, b: True,
}


@pytest.mark.parametrize("rules", ["classical", "adalogn"])
def test_what_is_sound_holds_in_every_model(rules):
    rng, inferences = random.Random(7), 0
    for _ in range(400):
        reading = random_reading(rng)
        graph = build_logic_graph(reading, rules)
        nodes = {node.id: node for node in graph.nodes}
        asserted = [each.formula for each in reading.statements if each.force is Force.ASSERTED]
        for world in (world for world in WORLDS if all(is_true(formula, world) for formula in asserted)):
            truth = {node.id: node_is_true(node, nodes, world) for node in graph.nodes}
            assert all(truth[node.id] for node in graph.nodes if node.status != "open" and node.sound), reading
            for edge in (edge for edge in graph.edges if edge.sound):
                assert EDGE_IS_TRUE[edge.relation](truth[edge.source], truth[edge.target]), (edge, reading)
        inferences += sum(edge.sound and edge.rule is not None for edge in graph.edges)
    assert inferences > 1000


def test_every_derivation_cites_what_is_in_the_graph():
    rng = random.Random(8)
    for _ in range(100):
        graph = build_logic_graph(random_reading(rng))
        parts = {part.id: part for part in (*graph.nodes, *graph.edges)}
        for part in (part for part in parts.values() if part.rule):
            assert part.premises
            assert not part.sound or all(parts[premise].sound for premise in part.premises)
        assert graph.to_text()
        assert type(graph).from_dict(graph.to_dict()) == graph
