import pytest

from logicqa.logic import infer_graph


def links(text):
    graph = infer_graph(text)
    words = {node.id: node.text.lower() for node in graph.nodes}
    stated = (edge for edge in graph.edges[::2] if edge.rhetorical)
    return {(words[edge.source], edge.relation, words[edge.target], edge.rhetorical, edge.sound) for edge in stated}


@pytest.mark.parametrize(
    ("text", "link"),
    [
        ("The road is shut because the river rose.", ("the river rose", "impl", "the road is shut", "CAUSE", False)),
        ("The river rose, so the road is shut.", ("the river rose", "impl", "the road is shut", "RESULT", False)),
        ("The river rose. Thus the road is shut.", ("the river rose", "impl", "the road is shut", "RESULT", False)),
        ("The river rose, but the road is open.", ("the river rose", "conj", "the road is open", "CONTRAST", True)),
        ("The river rose and the road is shut.", ("the river rose", "conj", "the road is shut", "LIST", True)),
        ("The key is lost or the lock is old.", ("the key is lost", "disj", "the lock is old", "DISJUNCTION", True)),
    ],
)
def test_each_relation_gets_its_label(text, link):
    assert links(text) == {link}


@pytest.mark.parametrize(
    ("text", "source", "label", "target"),
    [
        ("I wonder why the club closed because the owner retired.", "owner retired", "impl", "club closed"),
        ("Nobody knows who broke the window and stole the bicycle.", "broke the window", "conj", "stole the bicycle"),
        ("She liked the idea of selling the farm or leasing the land.", "selling the farm", "disj", "leasing the land"),
    ],
)
def test_clauses_inside_a_proposition_are_linked_and_prove_nothing(text, source, label, target):
    found = [link for link in links(text) if source in link[0] and target in link[2] and source not in link[2]]
    assert {link[1] for link in found} == {label}
    assert infer_graph(text).derived == ()


def test_a_connective_that_a_formula_covers_adds_nothing():
    graph = infer_graph(" ".join(f"If gate {number} is open, gate {number + 1} is open." for number in range(1, 45)))
    assert sum(not node.inferred for node in graph.nodes) == 45
    assert all(edge.sound for edge in graph.edges)


def test_even_if_implies_nothing():
    assert "impl" not in {link[1] for link in links("The match goes ahead even if the pitch is wet.")}
