import subprocess
import sys

import pytest

from logicqa.logic.graph.options import MAX_CANDIDATES
from logicqa.logic.graph.questions import build_option_graphs
from logicqa.logic.option_graph import DISCOURSE_LABELS, LABELS

CONTEXT = "If Ann sings, Ben dances. If Ben dances, Cem claps. The hall is full."
KINDS = ["tlg", "dagn", "dagn-clause", "dagn-sentence"]


def build_graph(context, option, **settings):
    ((graph,),) = build_option_graphs([(context, [option])], **settings)
    return graph


def describe_edges(graph, edges):
    return {(graph.nodes[source].text, LABELS[label], graph.nodes[target].text) for source, label, target in edges}


def test_the_sides_never_merge_and_an_unk_edge_joins_them():
    graph = build_graph(CONTEXT, "Ann sings.")
    assert [node.in_option for node in graph.nodes if node.text == "Ann sings"] == [False, True]
    assert ("the hall is full", "unk", "Ann sings") in describe_edges(graph, graph.edges)


@pytest.mark.parametrize(("said", "offered"), [("is", "is not"), ("is not", "is")])
def test_an_option_that_denies_the_context_is_joined_to_it_by_neg(said, offered):
    graph = build_graph(f"The roof {said} wet.", f"The roof {offered} wet.")
    assert [node.in_option for node in graph.nodes] == [False, True]
    assert [(source, LABELS[label], target) for source, label, target in graph.edges] == [(0, "neg", 1), (1, "neg", 0)]


def test_a_candidate_lists_its_nodes_edges_and_dependencies():
    graph = build_graph(CONTEXT, "Dee leaves.")
    by_edge = {edge: each for each in graph.candidates for edge in describe_edges(graph, each.edges)}
    syllogism = by_edge["Ann sings", "impl", "Cem claps"]
    assert describe_edges(graph, syllogism.edges) == {
        ("Ann sings", "impl", "Cem claps"),
        ("Cem claps", "rev", "Ann sings"),
    }
    assert (syllogism.rule, syllogism.requires, syllogism.depth) == ("hypothetical-syllogism", (), 1)
    transposition = by_edge["Ben does not dance", "impl", "Ann does not sing"]
    assert ("Ann sings", "neg", "Ann does not sing") in describe_edges(graph, transposition.edges)
    negations = {graph.nodes[n].text: graph.nodes[n].negation_of for n in transposition.nodes if not graph.nodes[n].raw}
    assert negations == {"Ann does not sing": 0, "Ben does not dance": 1}
    deeper = by_edge["Cem does not clap", "impl", "Ann does not sing"]
    assert deeper.depth == 2
    assert deeper.requires


@pytest.mark.parametrize("rules", ["adalogn", "classical"])
def test_candidates_are_bounded_and_come_after_what_they_require(rules):
    context = " ".join(f"If gate {number} is open or Ann sings, gate {number + 1} is open." for number in range(40))
    graph = build_graph(context + " All owls are birds. Otto is an owl.", "If Ann sings, Ben dances.", rules=rules)
    assert len(graph.candidates) == MAX_CANDIDATES
    for position, candidate in enumerate(graph.candidates):
        assert all(required < position for required in candidate.requires)
        assert set(graph.edges).isdisjoint(candidate.edges)
    sort_keys = [(node.in_option, not node.raw) for node in graph.nodes]
    assert sort_keys == sorted(sort_keys)


@pytest.mark.parametrize("kind", KINDS)
def test_damaged_texts_still_give_each_side_a_node(kind):
    options = ["", "  ", "...", "B", "这不是英文，这是一个很长的中文句子。", "and", "word " * 3000]
    for context in (CONTEXT, ""):
        (graphs,) = build_option_graphs([(context, options)], kind)
        for option, graph in zip(options, graphs, strict=True):
            assert {node.in_option for node in graph.nodes} == {False, True}
            assert all(0 <= n.span[0] <= n.span[1] <= len(option if n.in_option else context) for n in graph.nodes)
            assert graph.edges


@pytest.mark.parametrize(
    ("kind", "units", "labels"),
    [
        ("dagn", ["Ann sings", "Ben dances", "Cem claps", "Dee leaves"], ["connective"] * 2 + ["punctuation"]),
        ("dagn-clause", ["Ann sings because Ben dances", "so Cem claps", "Dee leaves"], ["punctuation"] * 2),
        ("dagn-sentence", ["Ann sings because Ben dances, so Cem claps", "Dee leaves"], ["punctuation"]),
    ],
)
def test_discourse_graphs_are_chains(kind, units, labels):
    graph = build_graph("Ann sings because Ben dances, so Cem claps.", "Dee leaves.", kind=kind)
    assert [node.text for node in graph.nodes] == units
    assert [DISCOURSE_LABELS[label] for source, label, target in graph.edges if target == source + 1] == labels


def test_discourse_graphs_need_no_parser():
    program = (
        "import sys; from logicqa.logic.graph.questions import build_option_graphs;"
        "list(build_option_graphs([('Ann sings.', ['Ben dances.'])], 'dagn')); sys.exit('spacy' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", program]).returncode == 0


def test_nodes_are_marked_as_stated_and_by_what_the_other_side_says():
    graph = build_graph(CONTEXT, "Cem does not clap and the hall is full.")
    marks = {(node.text, node.in_option): (node.stated, node.echoed, node.opposed) for node in graph.nodes}
    assert marks["the hall is full", False] == (True, True, False)
    assert marks["the hall is full", True] == (False, True, False)
    assert marks["Cem claps", False] == marks["Cem does not clap", True] == (False, False, True)
    assert marks["Cem does not clap", False] == (False, True, False)
    assert marks["Ann sings", False] == (False, False, False)


@pytest.mark.parametrize(
    ("context", "option", "marks"),
    [
        ("Ann sings a song in the hall.", "Ann sings a song.", (True, False)),
        ("Ann sings a song in the hall.", "Ann does not sing a song.", (False, True)),
        ("The shop is open.", "The shop is closed.", (False, True)),
        ("The shop is not open.", "The shop is not closed.", (False, False)),
        ("Ann sings a song in the hall.", "Ben sings a song.", (False, False)),
    ],
)
def test_a_near_match_marks_both_nodes(context, option, marks):
    assert [(node.echoed, node.opposed) for node in build_graph(context, option).nodes] == [marks, marks]


def test_only_valid_steps_that_reach_the_option_bear_on_it():
    graph = build_graph(f"The sun shines. {CONTEXT}", "Cem claps.")
    bearing = {min(describe_edges(graph, each.edges[:1])) for each in graph.candidates if each.bears_on_option}
    assert bearing == {
        ("Ann sings", "impl", "Cem claps"),
        ("Cem does not clap", "impl", "Ben does not dance"),
        ("Cem does not clap", "impl", "Ann does not sing"),
    }
    heuristic_indices = [
        number for number, each in enumerate(graph.candidates) if each.rule == "adjacency-transmission"
    ]
    assert heuristic_indices
    for number, each in enumerate(graph.candidates):
        assert each.heuristic == any(step in heuristic_indices for step in (number, *each.requires))


def test_a_crowded_graph_keeps_the_long_chain_to_the_option():
    context = " ".join(f"If gate {number} is open, gate {number + 1} is open." for number in range(1, 25))
    graph = build_graph(context, "Gate 25 is open.")
    edges = {edge for each in graph.candidates for edge in describe_edges(graph, each.edges)}
    assert len(graph.candidates) == MAX_CANDIDATES
    assert ("gate 21 is open", "impl", "gate 25 is open") in edges


@pytest.mark.parametrize(
    ("context", "option", "verdict"),
    [
        (CONTEXT + " Ann sings.", "Cem claps.", "entailed"),
        (CONTEXT + " Ann sings.", "Cem does not clap.", "contradicted"),
        (CONTEXT, "If Cem does not clap, Ann does not sing.", "entailed"),
        (CONTEXT, "If Cem claps, Ann sings.", "unknown"),
        ("All owls are birds. Mr Otto is an owl.", "He is a bird.", "entailed"),
        ("The shop was open.", "The shop is not open.", "unknown"),
        ("The shop is open. The shop is not open.", "The shop is open.", "unknown"),
        ("The shop is open.", "?!", "unknown"),
    ],
)
def test_a_graph_has_the_provers_verdict(context, option, verdict):
    assert build_graph(context, option).verdict == verdict
