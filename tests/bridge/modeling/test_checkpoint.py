import json
import shutil

import pytest
import torch

from logicqa.bridge import Reasoner, read_questions
from logicqa.logic.errors import InputError


@pytest.fixture
def copy(version_1, tmp_path):
    return shutil.copytree(version_1 / "adalogn", tmp_path / "model")


def edit_config(directory, edit):
    config = json.loads((directory / "config.json").read_text())
    edit(config)
    (directory / "config.json").write_text(json.dumps(config))


@pytest.mark.parametrize("version", ["version_1", "version_2"])
@pytest.mark.parametrize("model", ["adalogn", "dagn", "encoder"])
def test_a_released_checkpoint_keeps_its_scores(request, version, model):
    directory = request.getfixturevalue(version)
    reasoner = Reasoner.from_pretrained(directory / model, precision="fp32")
    questions = read_questions(directory / "prepared.jsonl")
    expected = json.loads((directory / "probabilities.json").read_text())[model]
    for prediction, probabilities in zip(reasoner.predict_all(questions), expected, strict=True):
        assert prediction.probabilities == pytest.approx(probabilities, abs=1e-4)
    assert reasoner.checkpoint.passages == {question.passage_key for question in questions.questions}


@pytest.mark.parametrize("name", ["config.json", "model.safetensors", "tokenizer.json"])
def test_a_truncated_file_is_named(copy, name):
    (copy / name).write_bytes((copy / name).read_bytes()[:-40])
    with pytest.raises(InputError, match=f"is damaged: {name} is unreadable"):
        Reasoner.from_pretrained(copy)


@pytest.mark.parametrize("name", ["config.json", "model.safetensors", "tokenizer.json", "extension.rules"])
def test_a_missing_file_is_named(copy, name):
    (copy / name).unlink()
    with pytest.raises(InputError, match=f"{name} is missing"):
        Reasoner.from_pretrained(copy)


@pytest.mark.parametrize("name", ["extension.rules", "training-passages.txt", "tokenizer.json"])
def test_a_well_formed_file_with_other_content_is_refused(trained, version_1, tmp_path, name):
    directory = shutil.copytree(trained, tmp_path / "model")
    lines = (directory / name).read_text().splitlines(keepends=True)
    (directory / name).write_text("".join(lines), newline="\r\n")
    Reasoner.from_pretrained(directory)
    (directory / name).write_text("".join(lines[:-1]) or (version_1 / "adalogn" / name).read_text())
    with pytest.raises(InputError, match=f"is damaged: {name}"):
        Reasoner.from_pretrained(directory)


def test_a_foreign_tokenizer_is_refused_without_checksums_too(copy, trained):
    shutil.copy(trained / "tokenizer.json", copy)
    with pytest.raises(InputError, match=r"is damaged: tokenizer\.json"):
        Reasoner.from_pretrained(copy)


def test_weights_that_changed_on_disk_are_refused(copy):
    weights = bytearray((copy / "model.safetensors").read_bytes())
    weights[-2000:-1000] = bytes(1000)
    (copy / "model.safetensors").write_bytes(weights)
    with pytest.raises(InputError, match=r"is damaged: model\.safetensors"):
        Reasoner.from_pretrained(copy)


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (lambda config: config.update(version=3), "version 3 checkpoint: upgrade"),
        (lambda config: config.pop("format"), "not a logicqa checkpoint"),
        (lambda config: config["network"].update(iterations=3), "does not fit"),
        (lambda config: config["encoder"].update(num_hidden_layers=3), "does not fit"),
        (lambda config: config["encoder"].update(num_hidden_layers=1), "does not fit"),
    ],
)
def test_a_configuration_that_does_not_fit_is_refused(copy, edit, message):
    edit_config(copy, edit)
    with pytest.raises(InputError, match=message):
        Reasoner.from_pretrained(copy)


def test_loading_runs_no_code_and_unpickles_nothing(copy):
    (copy / "custom.py").write_text("raise SystemExit('imported')")
    edit_config(copy, lambda config: config["encoder"].update(auto_map={"AutoModel": "custom.Model"}))
    model = Reasoner.from_pretrained(copy).checkpoint.model
    assert type(model.encoder.transformer).__name__ == "RobertaModel"
    torch.save(model.state_dict(), copy / "pytorch_model.bin")
    (copy / "model.safetensors").unlink()
    with pytest.raises(InputError, match=r"model\.safetensors is missing"):
        Reasoner.from_pretrained(copy)
