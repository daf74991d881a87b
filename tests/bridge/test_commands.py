"""`evaluate`, `predict` and `infer-graph --checkpoint`, on the pinned checkpoints."""

import csv
import io
import json
import re
import shutil
from dataclasses import replace

import numpy as np
import pytest

from logicqa.bridge import Evaluation, Reasoner, evaluate
from logicqa.bridge.data import graphs
from logicqa.bridge.inference.evaluation import Accuracy
from logicqa.bridge.inference.predictions import Prediction
from logicqa.logic.errors import InputError
from logicqa.logic.pipeline import locate_pipeline

PASSAGE = "If the lake is frozen, the market is quiet. If the market is quiet, the bus is late. The lake is frozen."
TYPED = f"{PASSAGE}\nWhat must be true?\nA. The bus is late.\nB. The <b>sky</b> is clear.\n"


@pytest.fixture
def model(version_1):
    return version_1 / "adalogn"


@pytest.fixture
def prepared(version_1):
    return version_1 / "prepared.jsonl"


def parse_rows(text):
    return [json.loads(line) for line in text.splitlines()]


def test_every_format_holds_the_same_answers(logicqa, model, prepared, tmp_path):
    for name in ("answers.jsonl", "answers.csv", "test_preds.npy", "answers.txt"):
        assert logicqa("predict", model, "--data", prepared, "--output", tmp_path / name).returncode == 0
    actual = parse_rows((tmp_path / "answers.jsonl").read_text())
    answers = [row["answer"] for row in actual]
    assert [row["id"] for row in actual] == ["lake", "sky", "door"]
    assert answers == [np.argmax(row["probabilities"]) for row in actual]
    assert np.load(tmp_path / "test_preds.npy").tolist() == answers
    assert [
        int(row["answer"]) for row in csv.DictReader(io.StringIO((tmp_path / "answers.csv").read_text()))
    ] == answers
    assert [line.split()[1] for line in (tmp_path / "answers.txt").read_text().splitlines()] == [
        "ABCD"[a] for a in answers
    ]


def test_python_and_a_typed_question_give_the_same_answer(logicqa, model, write):
    [row] = parse_rows(logicqa("predict", model, "--data", write("q.txt", TYPED), "--format", "json").stdout)
    options = ["The bus is late.", "The <b>sky</b> is clear."]
    prediction = Reasoner.from_pretrained(model).predict(PASSAGE, "What must be true?", options)
    assert (row["answer"], tuple(row["probabilities"])) == (prediction.answer, prediction.probabilities)


@pytest.mark.parametrize("delimiter", ",;")
def test_no_cell_of_a_csv_becomes_a_formula(logicqa, version_1, write, delimiter):
    names = ["=1+1", "+1", "-1+1", "@SUM(A1)", " =1", "a;=1+1", "a\n=1+1", 'a";=1']
    data = [{"id": name, "context": PASSAGE, "question": "Which?", "options": ["This", "That"]} for name in names]
    text = logicqa("predict", version_1 / "encoder", "--data", write("q.json", json.dumps(data)), "-f", "csv").stdout
    table = list(csv.reader(io.StringIO(text), delimiter=delimiter))
    assert len(table) == len(names) + 1
    assert [cell for row in table for cell in row if cell.lstrip().startswith(("=", "+", "-", "@"))] == []


def test_evaluate_splits_accuracy_by_type_and_by_leak(logicqa, trained, data):
    result = json.loads(logicqa("evaluate", trained, "--data", data, "--format", "json").stdout)
    predictions, gold = (
        parse_rows(logicqa("predict", trained, "--data", data, "-f", "json").stdout),
        json.loads(data.read_text()),
    )
    correct = np.array([row["answer"] == each["label"] for row, each in zip(predictions, gold, strict=True)])
    assert (result["count"], result["seen_in_training"]) == (21, 8)
    assert result["accuracy"] == pytest.approx(100 * correct.mean())
    assert result["unseen"]["accuracy"] == pytest.approx(100 * correct[8:].mean())
    of_type = np.array([each["type"] == ["1-step"] for each in gold])
    assert result["by_type"]["1-step"]["accuracy"] == pytest.approx(100 * correct[of_type].mean())


def test_results_load_from_their_json(logicqa, trained, data):
    reasoner, table = Reasoner.from_pretrained(trained), json.loads(data.read_text())[:10]
    evaluation = evaluate(reasoner, table)
    assert Evaluation.from_dict(json.loads(evaluation.to_json())) == evaluation
    for row in parse_rows(logicqa("predict", trained, "--data", data, "--limit", 2, "-f", "json").stdout):
        assert Prediction.from_dict(row).to_dict() == row
    with pytest.raises(InputError, match="cannot load the Evaluation: the field accuracy is missing"):
        Evaluation.from_dict(row)
    with pytest.raises(InputError, match="the field answer is no index"):
        Prediction.from_dict(row | {"answer": 9})


@pytest.mark.parametrize(("correct", "count", "interval"), [(50, 100, (40.38, 59.62)), (0, 10, (0, 27.75))])
def test_the_interval_is_wilsons(questions, correct, count, interval):
    question = replace(questions[1], label=1)
    assert (
        Accuracy.from_predictions([Prediction(question, int(n < correct), ()) for n in range(count)]).interval
        == interval
    )


def test_evaluate_plots_relevance_and_scores_as_without(logicqa, model, prepared, tmp_path):
    result = logicqa("evaluate", model, "--data", prepared, "--plot-relevance", tmp_path / "relevance.svg")
    assert result.stdout == logicqa("evaluate", model, "--data", prepared).stdout
    assert "transposition" in (tmp_path / "relevance.svg").read_text()


def test_an_explanation_gives_each_candidates_decision(logicqa, model, prepared, questions, get_graphs):
    explained = parse_rows(logicqa("predict", model, "--data", prepared, "--explain", "-f", "json").stdout)
    plain = parse_rows(logicqa("predict", model, "--data", prepared, "-f", "json").stdout)
    assert [row["probabilities"] for row in explained] == [row["probabilities"] for row in plain]
    decisions = set()
    for row, question in zip(explained, questions, strict=True):
        for option, graph in zip(row["options"], get_graphs(question, graphs.GraphConfig("tlg")), strict=True):
            assert [each["rule"] for each in option["candidates"]] == [each.rule for each in graph.candidates]
            by_id = {each["id"]: each for each in option["candidates"]}
            for each, iteration in ((each, iteration) for each in by_id.values() for iteration in range(2)):
                supported = all(by_id[premise]["admitted"][iteration] for premise in each["requires"])
                assert each["admitted"][iteration] == (supported and each["relevance"][iteration] > row["threshold"])
                decisions.add(each["admitted"][iteration])
    assert decisions == {True, False}


@pytest.mark.parametrize("name", ["adalogn", "dagn", "encoder"])
@pytest.mark.parametrize("format", ["text", "html"])
def test_an_explanation_shows_the_proof_where_there_is_one(logicqa, version_1, write, name, format):
    shown = logicqa("predict", version_1 / name, "--data", write("q.txt", TYPED), "--explain", "-f", format).stdout
    assert "modus ponens" in shown.lower().replace("-", " ")
    assert ("relevance in each iteration" in shown) == (name == "adalogn")
    assert ("<b>sky" in shown) == (format == "text")
    assert ("&lt;b&gt;sky" in shown) == (format == "html")


def test_infer_graph_shows_what_a_checkpoint_admits(logicqa, model, write):
    command = ["infer-graph", write("text.txt", PASSAGE), "--checkpoint", model, "--option", "The bus is late."]
    result = json.loads(logicqa(*command, "--format", "json").stdout)
    assert result["nodes"]
    assert result["option"]["verdict"] == "entailed"
    assert {len(each["relevance"]) for each in result["option"]["candidates"]} == {2}
    for format in ("text", "html"):
        relevance = result["option"]["candidates"][0]["relevance"][0]
        assert f"{relevance:.2f}" in logicqa(*command, "--format", format).stdout


def test_the_manuals_python_example_runs(root, model, tmp_path, monkeypatch, capsys):
    [example] = re.findall(r"```py\n(.*?)```", (root / "docs" / "training.md").read_text(encoding="utf-8"), re.DOTALL)
    shutil.copytree(model, tmp_path / "runs" / "adalogn")
    monkeypatch.chdir(tmp_path)
    exec(example, {})
    assert re.fullmatch(r"[01] \(0\.\d+, 0\.\d+\)\n", capsys.readouterr().out)


def test_graphs_are_built_once_and_a_damaged_cache_is_repaired(questions, tmp_path, monkeypatch):
    monkeypatch.setenv("LOGICQA_PARSER", str(locate_pipeline()))
    monkeypatch.setenv("LOGICQA_CACHE", str(tmp_path))
    recipe = graphs.GraphConfig.for_model("adalogn")
    built = graphs.load_or_build_graphs(questions, recipe)
    damaged, *others = tmp_path.rglob("*.json")
    damaged.write_text("[{")
    files = [path.stat().st_ino for path in others]
    assert graphs.load_or_build_graphs(questions, recipe) == built
    assert [path.stat().st_ino for path in others] == files
    graphs.load_or_build_graphs(questions, graphs.GraphConfig.for_model("adalogn", depth=1))
    assert len(list(tmp_path.rglob("*.json"))) == 2 * len(questions)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("predict {tmp}/none --data {data}", "is not a directory"),
        ("predict {tmp} --data {data}", "holds no trained model"),
        ("predict {model} --data {tmp}", "is a directory"),
        ("predict {model} --data {data} -o {data}", "it is the input"),
        ("predict {model} --data {data} -o {model}/config.json", "it is the input"),
        ("predict {model} --data {data} -o {tmp}/none/a.csv", "does not exist"),
        ("predict {model} --data {data} -f npy", "needs a file"),
        ("predict {model} --data {data} --explain -f csv", "no format 'csv'"),
        ("evaluate {model} --data {typed}", "has no label"),
        ("evaluate {model} --data {data} --plot-relevance {tmp}/a.txt", "end the name in"),
        ("evaluate {model}/../dagn --data {data} --plot-relevance {tmp}/a.png", "no relevance scores"),
        ("infer-graph {typed} --checkpoint {model}/../dagn --option Yes", "extends no graph"),
        ("prepare --data {data} -o {data}", "it is the input"),
    ],
)
def test_a_wrong_call_gets_one_line(logicqa, trained, version_1, data, write, tmp_path, arguments, message):
    # A fault here must not be able to overwrite the pinned checkpoint.
    model = trained if "config.json" in arguments else version_1 / "adalogn"
    indices = {"tmp": tmp_path, "model": model, "data": data, "typed": write("q.txt", TYPED)}
    result = logicqa(*(argument.format(**indices) for argument in arguments.split()))
    assert (result.returncode, result.stdout, result.stderr.count("\n")) == (2, "", 1)
    assert message in result.stderr
