"""The files in version-1/ were written by logicqa 0.1.0 and must not be regenerated."""

import json
from dataclasses import replace
from pathlib import Path

import jsonschema
import pytest

from logicqa.logic import Analysis, CheckResult, Graph, InputError, analyze, check, infer_graph
from logicqa.logic.export.schema import SCHEMA_PATH, generate_schema

VERSION_1 = Path(__file__).with_name("version-1")
RESULT_TYPES = {"graph": Graph, "check": CheckResult, "analysis": Analysis}


def assert_contains(actual, expected):
    """Every key and value of `expected` is in `actual`, which may have more keys."""
    if isinstance(expected, dict):
        for key, value in expected.items():
            assert_contains(actual[key], value)
    elif isinstance(expected, list):
        for actual_item, expected_item in zip(actual, expected, strict=True):
            assert_contains(actual_item, expected_item)
    else:
        assert actual == expected


@pytest.mark.parametrize("path", sorted(VERSION_1.glob("*.json")), ids=lambda path: path.stem)
def test_version_1_json_loads_without_loss(path):
    data = json.loads(path.read_text())
    jsonschema.validate(data, generate_schema())
    result = RESULT_TYPES[path.stem.partition("-")[0]].from_dict(data | {"id": "a batch row"})
    assert_contains(result.to_dict(), data)
    assert result.to_text().strip()
    assert result.to_dot().startswith("digraph")


@pytest.mark.parametrize("name", ["classical.rules", "custom.rules"])
def test_version_1_rule_files_load(name):
    graph = infer_graph("If it rains, the match is off. It rains.", rules=VERSION_1 / name)
    assert [node.text for node in graph.derived] == ["the match is off"]


def test_the_shipped_schema_matches_the_types():
    assert json.loads(SCHEMA_PATH.read_text()) == generate_schema(), "run python -m logicqa.logic.export.schema"


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"version": 2}, "version 2"),
        ({"verdict": "maybe"}, "verdict is invalid"),
        ({"proof": [{"number": 1, "text": "It rains."}]}, r"proof\.0\.rule is missing"),
        ({"text": None}, "text is invalid"),
    ],
)
def test_invalid_json_is_refused_with_the_field_path(changes, message):
    data = json.loads((VERSION_1 / "check-proof.json").read_text())
    with pytest.raises(InputError, match=message):
        CheckResult.from_dict(data | changes)


def test_a_failed_batch_row_is_refused_with_its_error():
    with pytest.raises(InputError, match="line 3: the text is empty"):
        Graph.from_dict({"id": 3, "error": "line 3: the text is empty"})


def test_a_lone_surrogate_survives_a_round_trip():
    result = replace(check("The lamp is on.", "The lamp is on."), text="The lamp \ud800 is on.")
    assert CheckResult.from_dict(json.loads(result.to_json())) == result


def test_a_verdict_has_no_truth_value():
    for result in (check("It rains.", "It does not rain."), analyze("It rains. So it rains.")):
        with pytest.raises(TypeError, match=r"\.verdict"):
            bool(result)
