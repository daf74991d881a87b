"""What the engine tells AdaLoGN beside the graph: marks, verdicts, and which extensions bear on an option."""

import json
from dataclasses import replace

import pytest
import torch

from logicqa.bridge import Reasoner, Settings, read_questions, train
from logicqa.bridge.data.deduction import generate_questions
from logicqa.bridge.data.graphs import GraphConfig, build_graphs

HINTS = {"marks": True, "verdicts": True, "relevance": "taught"}


def read_hints(directory):
    network = json.loads((directory / "config.json").read_text())["network"]
    return {name: network[name] for name in HINTS}


def clear_marks(graph):
    return replace(graph, nodes=tuple(replace(each, stated=False, echoed=False, opposed=False) for each in graph.nodes))


@pytest.mark.parametrize(
    ("hint", "erase"), [("marks", clear_marks), ("verdicts", lambda graph: replace(graph, verdict="unknown"))]
)
def test_a_hint_reaches_the_scores_only_if_it_is_on(create_checkpoint, build_batch, hint, erase):
    [question] = generate_questions("train", 1).questions
    [graphs] = build_graphs([question], GraphConfig.for_model("adalogn"))
    for on in (False, True):
        checkpoint = create_checkpoint("adalogn", **{hint: on})
        scores = [
            checkpoint.model(build_batch(checkpoint, question, graphs=[each]))
            for each in (graphs, [*map(erase, graphs)])
        ]
        assert torch.equal(*scores) != on


def test_a_taught_scorer_admits_what_bears_on_the_option_with_its_premises(tiny_encoder, tmp_path):
    generate_questions("train", 32).with_graphs(GraphConfig.for_model("adalogn")).save(
        data := tmp_path / "questions.jsonl"
    )
    settings = Settings(encoder=tiny_encoder(), data=data, batch_size=4, head_learning_rate=3e-2, hold=0.9)
    reasoner = Reasoner.from_pretrained(train(settings, tmp_path / "run").path)
    options = [option for trace in reasoner.trace_all(generate_questions("longer", 4)) for option in trace.extensions]
    for bears in (False, True):
        passed = [
            each.relevance[0] > 0.6 for option in options for each in option if each.candidate.bears_on_option == bears
        ]
        assert passed.count(bears) > 0.8 * len(passed)
    for option in options:
        needed = {number for each in option if each.admitted[0] for number in each.candidate.requires}
        assert [each.admitted[0] for each in option] == [
            each.relevance[0] > 0.6 or number in needed for number, each in enumerate(option)
        ]
    assert any("admitted as a premise" in next(each.describe_decisions(0.6)) for option in options for each in option)


def test_hints_are_on_by_default_and_off_in_a_published_preset(trained, tiny_encoder, data, tmp_path):
    train(Settings(preset="adalogn-reclor", encoder=tiny_encoder(), data=data, limit=1, max_steps=1), tmp_path)
    assert read_hints(trained) == HINTS
    assert read_hints(tmp_path) == {"marks": False, "verdicts": False, "relevance": "published"}


def test_a_model_with_hints_gets_them_from_a_version_1_prepared_file_too(trained, version_1):
    reasoner, old = Reasoner.from_pretrained(trained), read_questions(version_1 / "prepared.jsonl")
    assert reasoner.predict_all(old) == reasoner.predict_all(replace(old, graph_config=None, graphs=()))
