import json
from pathlib import Path

import pytest

from logicqa.logic import InputError, infer_graph
from logicqa.logic.graph import Graph


def edges(graph, relation, **wanted):
    text = {node.id: node.text for node in graph.nodes}
    chosen = (edge for edge in graph.edges if all(getattr(edge, name) == value for name, value in wanted.items()))
    return {(text[edge.source], text[edge.target]) for edge in chosen if edge.relation == relation}


def derived(text, **options):
    return {node.text: node.rule for node in infer_graph(text, **options).derived}


@pytest.mark.parametrize(
    ("text", "source", "target"),
    [
        ("If the tide rises, the boat floats.", "the tide rises", "the boat floats"),
        ("The boat floats if the tide rises.", "the tide rises", "the boat floats"),
        ("The boat floats only if the tide rises.", "the boat floats", "the tide rises"),
        ("The boat sinks unless the pump works.", "the pump does not work", "the boat sinks"),
    ],
)
def test_a_conditional_is_one_sound_impl_with_its_rev(text, source, target):
    graph = infer_graph(text)
    assert edges(graph, "impl", rule=None, sound=True, rhetorical="CONDITION") == {(source, target)}
    assert edges(graph, "rev", rule=None) == {(target, source)}


@pytest.mark.parametrize(
    ("text", "fact", "rule"),
    [
        ("If the tide rises, the boat floats. The tide rises.", "the boat floats", "modus-ponens"),
        ("If the tide rises, the boat floats. The boat does not float.", "the tide does not rise", "modus-tollens"),
        ("The key is lost or the lock is broken. The key is not lost.", "the lock is broken", "disjunctive-syllogism"),
        ("If Ann sings and Ben dances, Cem claps. Ann sings. Ben dances.", "Cem claps", "modus-ponens"),
        ("If Ann sings or Ben dances, Cem claps. Ben dances.", "Cem claps", "modus-ponens"),
        ("If Ann sings, Ben dances and Cem claps. Ann sings.", "Cem claps", "simplification"),
        ("Ann sings or Ben dances. If Ann sings, Cem claps. If Ben dances, Cem claps.", "Cem claps", "proof-by-cases"),
        ("If Ann sings, Ben dances. If Ann sings, Ben does not dance.", "Ann does not sing", "reductio"),
        ("Ann sings or Ben dances, but not both. Ann sings.", "Ben does not dance", "exclusion"),
        ("If Ann can swim, Ben dances. Ann swims.", "Ben dances", "modus-ponens"),
        ("All men are mortal. Socrates is a man.", "Socrates is mortal", "modus-ponens"),
        ("Anyone who broke the vase must pay. Ann broke the vase yesterday.", "Ann must pay", "modus-ponens"),
        (
            "Ann feeds every dog. Rex is a dog. If Ann feeds Rex, the bowl is empty.",
            "the bowl is empty",
            "modus-ponens",
        ),
        ("All men are mortal. Zeus is not mortal.", "Zeus is not a man", "modus-tollens"),
        ("All owls are birds. No bird is a fish. Otto is an owl.", "Otto is not a fish", "modus-ponens"),
    ],
)
def test_what_follows_is_derived(text, fact, rule):
    assert derived(text)[fact] == rule


@pytest.mark.parametrize(
    "text",
    [
        "If the tide rises, the boat floats. The boat floats.",
        "If Ann sings and Ben dances, Cem claps. Ann sings.",
        "Ann sings, Ben dances, or Cem claps. Ann does not sing.",
        "The tide rises. Therefore, the boat floats.",
        "Ann says that if the tide rises, the boat floats. The tide rises.",
        "If the tide rises, the boat floats. Perhaps the tide rises.",
        "If Ann swims, Ben dances. Ann can swim.",
        "Some birds are swimmers. Otto is a bird.",
    ],
)
def test_what_does_not_follow_is_not_derived(text):
    assert derived(text) == {}


def test_general_statements_chain():
    graph = infer_graph("All owls are birds. Every bird is an animal.")
    assert ("X is an owl", "X is an animal") in edges(graph, "impl", rule="hypothetical-syllogism", sound=True)


def test_a_compound_is_a_node_that_lists_its_parts():
    graph = infer_graph("If Ann sings and Ben dances, Cem claps.")
    nodes = {node.id: node for node in graph.nodes}
    (whole,) = (node for node in graph.nodes if node.parts and not node.inferred)
    assert [nodes[part].text for part in whole.parts] == ["Ann sings", "Ben dances"]
    assert edges(graph, "impl", rule=None) == {(whole.text, "Cem claps")}


def test_a_repeated_proposition_is_one_node_and_its_negation_another():
    text = "If the boat floats, we sail. If the boat does not float, we walk. The boat floats."
    graph = infer_graph(text)
    assert [text[slice(*span)].lower() for span in graph.nodes[0].mentions] == ["the boat floats"] * 2
    assert ("the boat floats", "the boat does not float") in edges(graph, "neg", rule=None)


def test_a_cause_is_unsound_and_so_is_all_that_rests_on_it():
    graph = infer_graph("The boat floats because the tide rises.")
    assert [node.status for node in graph.nodes[:2]] == ["stated", "stated"]
    assert edges(graph, "impl", rhetorical="CAUSE") == {("the tide rises", "the boat floats")}
    assert edges(graph, "impl", sound=True) == set()


def test_adjacency_transmission_is_a_heuristic():
    graph = infer_graph("The wind drops. If the tide rises, the boat floats.", rules="adalogn")
    assert edges(graph, "impl", rule="adjacency-transmission", sound=False) == {("the wind drops", "the boat floats")}
    assert graph.derived == ()


def test_a_depth_limit_is_reported():
    text = "Ann sings. If Ann sings, Ben dances. If Ben dances, Cem claps."
    shallow = infer_graph(text, depth=1)
    assert [node.text for node in shallow.derived] == ["Ben dances"]
    assert "depth 1" in shallow.to_text()
    assert shallow.to_dict()["complete"] is False
    assert infer_graph(text).complete


def test_a_long_chain_yields_every_fact_and_says_where_the_edges_stopped():
    links = (f"If gate {number} is open, gate {number + 1} is open." for number in range(1, 201))
    graph = infer_graph(" ".join(["Gate 1 is open.", *links]))
    assert len(graph.derived) == 200
    assert graph.stopped == ("The search for edges stopped at the limit of 10,804 inferred edges; more may follow.",)


def test_many_rules_meet_many_individuals_within_the_limits():
    rule = "Every member of team {0} who holds a badge may enter room {0}."
    facts = " Worker {0} is a member of team {0}. Worker {0} holds a badge."
    graph = infer_graph(" ".join((rule + facts).format(number) for number in range(1, 41)))
    assert sum("may enter" in node.text for node in graph.derived) == 40
    assert graph.complete


def test_amounts_are_compared_for_each_person_alone():
    people = (f"Worker {number} has {number} points." for number in range(2, 72))
    graph = infer_graph(" ".join(["Anyone who has more than 69 points is a winner.", *people]))
    assert {node.text.lower() for node in graph.derived if "winner" in node.text} == {
        "worker 70 is a winner",
        "worker 71 is a winner",
    }
    assert graph.complete


def test_json_of_version_1_still_loads():
    graph = Graph.from_dict(json.loads(Path(__file__).with_name("graph-v1.json").read_text()))
    assert [(node.text, node.premises) for node in graph.derived] == [("it does not rain", ("e1", "n3"))]
    assert "It does not rain.  (modus-tollens, from 1, 2)" in graph.to_text()


def test_json_loads_back():
    graph = infer_graph("If Ann sings and Ben dances, Cem claps. Cem does not clap. Ann sings.")
    assert Graph.from_dict(json.loads(graph.to_json())) == graph


@pytest.mark.parametrize(
    ("data", "message"), [({"version": 2}, "version 2"), ({"version": 1}, "missing"), ([], "type")]
)
def test_other_json_is_refused(data, message):
    with pytest.raises(InputError, match=message):
        Graph.from_dict(data)


def test_dagn_cuts_at_connectives_and_punctuation():
    graph = infer_graph("Prices rose 3.5%, sales fell; As a result, the band split because Ann left.", graph="dagn")
    assert [node.text for node in graph.nodes] == ["Prices rose 3.5%", "sales fell", "the band split", "Ann left"]
    assert [edge.relation for edge in graph.edges[::2]] == ["punctuation", "connective", "connective"]
    assert 'n3 - n4  connective "because"' in graph.to_text()


@pytest.mark.parametrize("options", [{"graph": "tree"}, {"depth": -1}, {"rules": "none"}])
def test_a_wrong_option_is_refused(options):
    with pytest.raises(InputError):
        infer_graph("Ann sings.", **options)


def test_the_worked_example_derives_its_two_facts(shared_data):
    case = json.loads((shared_data / "cases/claims/worked-example.jsonl").read_text().splitlines()[0])
    facts = derived(case["text"])
    assert any("fund can be" in fact for fact in facts)
    assert any("B is put on schedule" in fact for fact in facts)
