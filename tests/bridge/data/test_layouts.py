"""The layouts of public multiple-choice data sets, and tables from pandas and datasets."""

import gzip
import json
from pathlib import Path

import datasets
import pandas
import pytest

from logicqa.bridge import read_questions
from logicqa.logic.errors import InputError

LAYOUTS = Path(__file__).with_name("layouts")
ROWS = json.loads((LAYOUTS / "clean.json").read_text())
EXPECTED = [(row["context"], row["question"], tuple(row["answers"]), row["label"]) for row in ROWS]
ARC_ROWS = [json.loads(line) for line in (LAYOUTS / "arc-hub.jsonl").read_text().splitlines()]
OPTIONS = ["It floats.", "It sinks."]


def read_contents(source):
    return [(each.context, each.question, each.options, each.label) for each in read_questions(source).questions]


@pytest.mark.parametrize("name", sorted({path.name for path in LAYOUTS.iterdir()} - {"mixed-answer-keys.jsonl"}))
def test_every_layout_gives_the_same_questions(name):
    assert read_contents(LAYOUTS / name) == EXPECTED


def test_letter_and_digit_labels_in_one_file_are_refused():
    with pytest.raises(InputError, match="line 4: the label '3' is a number where others are letters"):
        read_questions(LAYOUTS / "mixed-answer-keys.jsonl")


@pytest.mark.parametrize("orient", ["columns", "index", "records", "split", "table"])
def test_every_json_orientation_of_pandas_is_read(write, orient):
    assert read_contents(write("questions.json", pandas.DataFrame(ROWS).to_json(orient=orient))) == EXPECTED


@pytest.mark.parametrize("rows", [ROWS, ARC_ROWS], ids=["flat", "nested"])
def test_tables_in_memory_and_their_csv_exports_are_read(write, rows):
    dataset = datasets.Dataset.from_list(rows)
    frames = pandas.DataFrame(rows), dataset.to_pandas()
    for table in (rows, dataset, dataset.with_format("numpy"), dataset.to_dict(), *frames):
        assert read_contents(table) == EXPECTED
    for frame in frames:
        assert read_contents(write("questions.csv", frame.to_csv())) == EXPECTED


def test_a_missing_label_in_a_data_frame_stays_missing():
    frame = pandas.DataFrame([*ROWS[:3], ROWS[3] | {"label": None}])
    for table in (frame, frame.convert_dtypes()):
        assert [label for *_, label in read_contents(table)] == [1, 0, 3, None]


@pytest.mark.parametrize(
    ("row", "context", "question"),
    [
        (
            {"ctx": "She drops a nail in the pond.", "endings": OPTIONS, "label": "1"},
            "She drops a nail in the pond.",
            "",
        ),
        (
            {"goal": "What does a nail do?", "sol1": OPTIONS[0], "sol2": OPTIONS[1], "label": "B"},
            "What does a nail do?",
            "",
        ),
        ({"question": "It is iron. So?", "options": OPTIONS, "answer": "B", "answer_index": 1}, "It is iron.", "So?"),
        ({"passage": None, "question": "It is iron. So?", "options": OPTIONS, "label": "B"}, "It is iron.", "So?"),
        ({"question_stem": "A nail", "choices": {"text": OPTIONS, "label": ["1", "2"]}, "answerKey": 2}, "A nail", ""),
    ],
    ids=["HellaSwag", "PIQA", "MMLU-Pro", "AGIEval", "OpenBookQA"],
)
def test_a_layout_with_one_text_is_read(row, context, question):
    assert read_contents([row]) == [(context, question, tuple(OPTIONS), 1)]


def test_mmlus_csv_without_a_header_is_read(write):
    rows = [[f"{context} {question}", *options, "ABCD"[label]] for context, question, options, label in EXPECTED]
    assert read_contents(write("logic_test.csv", pandas.DataFrame(rows).to_csv(index=False, header=False))) == EXPECTED


def test_each_question_of_a_race_article_is_read():
    article = {"id": "high1", "article": "It is iron.", "questions": ["So?", "And not?"], "options": [OPTIONS] * 2}
    questions = read_questions([article | {"answers": ["B", "A"]}]).questions
    assert [(each.id, each.question, each.label) for each in questions] == [
        ("high1-1", "So?", 1),
        ("high1-2", "And not?", 0),
    ]
    with pytest.raises(InputError, match="an item for each of 2 questions"):
        read_questions([article | {"answers": ["B"]}])


@pytest.mark.parametrize("value", ["B", 1, 2, "It sinks."])
def test_labels_in_an_unknown_field_are_reported(capsys, value):
    row = {"context": "It is iron.", "question": "So?", "options": OPTIONS, "key": value, "year": 1990}
    assert read_contents([row])[0][-1] is None
    assert (
        capsys.readouterr().err
        == "The field 'key' of the list was not read. If it holds the labels, rename it to label.\n"
    )


@pytest.mark.parametrize(
    ("source", "message"),
    [
        (
            [{"story": "The nail is made of iron.", "question": "So?", "options": OPTIONS}],
            "its field 'story' holds text",
        ),
        ([{"context": "It is iron.", "prompt": "So?", "options": OPTIONS}], "its field 'prompt' holds text"),
        ([{"question": "So?", "choices": {"text": OPTIONS, "label": ["1", "2"]}, "answerKey": "0"}], "keys 1, 2"),
        ({"train": ROWS, "test": ROWS}, "pass one split"),
        (None, "pass a path, a Dataset, a DataFrame or dictionaries"),
    ],
)
def test_an_unusable_table_is_refused_with_its_cause(source, message):
    with pytest.raises(InputError, match=message):
        read_questions(source)


def test_a_truncated_gzip_file_is_refused(write):
    with pytest.raises(InputError, match="damaged gzip file"):
        read_questions(write("questions.json.gz", gzip.compress(json.dumps(ROWS).encode())[:-20]))
