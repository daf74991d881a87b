import json
import shutil
import signal
from importlib.util import find_spec

import pytest
import torch
from safetensors.torch import load_file

from logicqa.bridge import Reasoner, Settings, evaluate, read_questions, train
from logicqa.bridge.training.settings import PRESETS, WITHOUT_HINTS
from logicqa.logic.errors import InputError, LogicQAError
from logicqa.neural.batching import StepSampler


def load_weights(directory):
    return load_file(directory / "model.safetensors")


def get_losses(metrics):
    return [log["loss"] for log in metrics["history"] if "loss" in log]


@pytest.fixture(scope="module")
def create_settings(tiny_encoder, prepared_data):
    """Twelve steps in two epochs, with dropout."""
    values = {"encoder": tiny_encoder(), "data": prepared_data, "limit": 11, "epochs": 2, "batch_size": 2}
    return lambda **changes: Settings(**values | {"learning_rate": 1e-3} | changes)


@pytest.fixture(scope="module")
def uninterrupted(create_settings, tmp_path_factory):
    return train(create_settings(), tmp_path_factory.mktemp("uninterrupted")).path


@pytest.mark.parametrize("model", ["adalogn", "dagn", "encoder"])
def test_a_model_overfits_and_scores_the_same_after_loading(create_settings, data, tmp_path, model):
    run_settings = create_settings(
        model=model, data=data, dev=data, limit=3, batch_size=3, epochs=15, learning_rate=1e-2, hidden_dropout=0
    )
    best = train(run_settings, tmp_path).metrics["best"]
    predictions = Reasoner.from_pretrained(tmp_path).predict_all(read_questions(data).take(3))
    gold = torch.tensor([each.probabilities[each.question.label] for each in predictions])
    assert best["accuracy"] == 100
    assert -gold.log().mean().item() == pytest.approx(best["loss"], abs=1e-6)


def test_a_run_leaves_the_best_epoch_and_its_report(trained, data):
    metrics = json.loads((trained / "metrics.json").read_text())
    accuracies = [log["eval_accuracy"] for log in metrics["history"] if "eval_accuracy" in log]
    assert len(accuracies) == 2
    assert evaluate(Reasoner.from_pretrained(trained), read_questions(data).take(8)).accuracy == max(accuracies)
    assert (trained / "learning-curve.png").read_bytes().startswith(b"\x89PNG")
    card = (trained / "README.md").read_text()
    assert "AdaLoGN" in card
    assert str(data.parent) not in card
    assert {path.suffix for path in trained.iterdir()} == {".json", ".md", ".png", ".rules", ".safetensors", ".txt"}
    assert len({path.stat().st_mode for path in trained.iterdir()}) == 1


@pytest.mark.parametrize("family", ["bert", "modernbert", "deberta-v2", "deberta-v3"])
def test_other_encoders_train_and_load(create_settings, tiny_encoder, data, tmp_path, capsys, family):
    run = train(create_settings(encoder=tiny_encoder(family), dev=data, limit=4, epochs=1, memory=0.1), tmp_path)
    reasoner = Reasoner.from_pretrained(tmp_path)
    gold = torch.tensor([p.probabilities[p.question.label] for p in reasoner.predict_all(read_questions(data).take(4))])
    assert -gold.log().mean().item() == pytest.approx(run.metrics["best"]["loss"], abs=1e-6)
    assert reasoner.checkpoint.model.settings.layout == ("paper" if family == "deberta-v2" else "shared")
    assert ("each option gets its own sequence" in capsys.readouterr().err) == (family == "deberta-v2")


def test_the_seed_decides_the_result(create_settings, assert_same_run, uninterrupted, tmp_path):
    assert_same_run(train(create_settings(), tmp_path / "same").path, uninterrupted)
    other = train(create_settings(seed=1, max_steps=2), tmp_path / "other").metrics
    assert get_losses(other)[0] != get_losses(json.loads((uninterrupted / "metrics.json").read_text()))[0]


def test_little_memory_changes_how_a_step_is_run_but_not_its_result(create_settings, at_step, tmp_path):
    exact = {"dropout": 0, "hidden_dropout": 0, "precision": "fp32", "max_steps": 3}
    passes = []
    watch = at_step(1, lambda model: model.encoder.register_forward_hook(lambda encoder, *_: passes.append(encoder)))
    whole = train(create_settings(**exact), tmp_path / "whole")
    parts = train(create_settings(**exact, memory=0.1), tmp_path / "parts", callbacks=[watch])
    assert len(passes) > 3
    assert passes[0].stack.checkpointing
    assert get_losses(parts.metrics) == pytest.approx(get_losses(whole.metrics), abs=1e-5)


@pytest.mark.parametrize("steps", [(3,), (6,), (2, 9)], ids=["within an epoch", "between epochs", "twice"])
def test_resuming_after_sigint_gives_the_uninterrupted_run(
    create_settings, assert_same_run, at_step, uninterrupted, tmp_path, steps
):
    for step in steps:
        with pytest.raises(KeyboardInterrupt):
            train(create_settings(), tmp_path, resume=True, callbacks=[at_step(step)])
        assert [path.name for path in tmp_path.glob("state/step-*")] == [f"step-{step}"]
    train(Settings(), tmp_path, resume=True)
    assert_same_run(tmp_path, uninterrupted)


def test_a_run_that_the_first_release_began_resumes_without_hints(create_settings, assert_same_run, at_step, tmp_path):
    plain = create_settings(**WITHOUT_HINTS, max_steps=3)
    with pytest.raises(KeyboardInterrupt):
        train(plain, tmp_path / "old", callbacks=[at_step(2)])
    record = json.loads((tmp_path / "old" / "run.json").read_text())
    known = {name: value for name, value in record["settings"].items() if name not in WITHOUT_HINTS}
    (tmp_path / "old" / "run.json").write_text(json.dumps(record | {"version": 1, "settings": known}))
    assert_same_run(train(Settings(), tmp_path / "old", resume=True).path, train(plain, tmp_path / "whole").path)


def test_resuming_remembers_the_best_epoch(create_settings, assert_same_run, at_step, prepared_data, tmp_path):
    run_settings = create_settings(dev=prepared_data, limit=4, epochs=4)
    with pytest.raises(KeyboardInterrupt):
        train(run_settings, tmp_path / "broken", callbacks=[at_step(5)])
    assert_same_run(
        train(run_settings, tmp_path / "broken", resume=True).path, train(run_settings, tmp_path / "whole").path
    )


def test_a_resumed_run_must_be_the_same_run(create_settings, at_step, data, write, tmp_path):
    with pytest.raises(KeyboardInterrupt):
        train(create_settings(), tmp_path / "run", callbacks=[at_step(1)])
    with pytest.raises(InputError, match="with epochs 3: in that run it was 2"):
        train(create_settings(epochs=3), tmp_path / "run", resume=True)
    with pytest.raises(InputError, match="not those that it began with"):
        train(
            create_settings(data=write("other.json", data.read_text().replace("lake", "pond"))),
            tmp_path / "run",
            resume=True,
        )


@pytest.mark.parametrize(("save_steps", "log_steps", "step"), [(1, 1, 4), (3, 100, 6)])
def test_a_nan_loss_stops_the_run_and_keeps_the_last_good_checkpoint(
    create_settings, at_step, tmp_path, save_steps, log_steps, step
):
    corrupt = at_step(4, lambda model: model.network.fusion.weight.data.fill_(torch.nan))
    with pytest.raises(LogicQAError, match=rf"NaN by step {step}\. The last good checkpoint is in"):
        train(create_settings(save_steps=save_steps, log_steps=log_steps), tmp_path, callbacks=[corrupt])
    assert [path.name for path in tmp_path.glob("state/step-*")] == ["step-3"]
    assert all(weight.isfinite().all() for weight in load_weights(tmp_path).values())


def test_a_step_that_corrupts_the_weights_is_not_saved(create_settings, questions, tmp_path):
    with pytest.raises(LogicQAError, match=r"NaN by step 2\. The last good checkpoint is in"):
        train(create_settings(save_steps=1, learning_rate=1e30), tmp_path)  # the first step's rate is 0
    first = questions[0]
    assert Reasoner.from_pretrained(tmp_path).predict(first.context, first.question, first.options).answer in range(4)


def test_any_altered_file_of_a_state_is_named(create_settings, at_step, tmp_path):
    with pytest.raises(KeyboardInterrupt):
        train(create_settings(model="encoder"), tmp_path, callbacks=[at_step(1)])
    state = tmp_path / "state" / "step-1"
    for name in ("optimizer.pt", "model.safetensors", "trainer_state.json", "checksums.json"):
        original = (state / name).read_bytes()
        (state / name).write_bytes(original[:-1] + bytes([original[-1] ^ 1]))
        with pytest.raises(InputError, match=rf"step-1 is damaged \({name} is not as it was saved"):
            train(Settings(), tmp_path, resume=True)
        (state / name).write_bytes(original)
    (state / "checksums.json").unlink()  # as in a state of an earlier release
    (state / "optimizer.pt").write_text("truncated")
    with pytest.raises(InputError, match="step-1 is damaged"):
        train(Settings(), tmp_path, resume=True)


def test_a_save_that_fails_loses_nothing(create_settings, assert_same_run, at_step, uninterrupted, tmp_path):
    resource = pytest.importorskip("resource")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    fill_disk = at_step(5, lambda _: resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, limits[1])))
    try:
        with pytest.raises(LogicQAError, match="cannot save into"):
            train(create_settings(save_steps=4), tmp_path, callbacks=[fill_disk])
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert_same_run(train(Settings(), tmp_path, resume=True).path, uninterrupted)


def test_a_checkpoint_carries_its_own_rules(create_settings, questions, write, tmp_path):
    rules = write("mine.rules", "version 1\nheuristic converse: (a impl b) => (b impl a)\n")
    run = train(create_settings(rules=str(rules), limit=1, max_steps=1), tmp_path / "run")
    rules.unlink()
    [option] = Reasoner.from_pretrained(run.path).explain(questions[0].context, "", ["The sky is clear."]).options
    assert {extension.candidate.rule for extension in option.extensions} == {"converse"}


def test_an_earlier_run_is_never_overwritten(create_settings, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    brief = create_settings(model="encoder", max_steps=1)
    assert [train(brief).path.as_posix() for _ in range(2)] == ["runs/encoder", "runs/encoder-2"]
    with pytest.raises(InputError, match="holds an earlier run"):
        train(brief, "runs/encoder")
    with pytest.raises(InputError, match="not an empty directory"):
        train(brief, "runs")
    assert train(brief, resume=True).path.name == "encoder-2"


def test_prepare_keeps_what_training_reads(logicqa, create_settings, assert_same_run, data, tmp_path):
    assert logicqa("prepare", "--data", data, "--limit", 3, "--output", tmp_path / "graphs.jsonl").returncode == 0
    for model in ("adalogn", "dagn"):
        sources = {"raw": data, "prepared": tmp_path / "graphs.jsonl", "table": json.loads(data.read_text())}
        raw, *others = (
            train(create_settings(model=model, data=source, limit=3, max_steps=2), tmp_path / model / name).path
            for name, source in sources.items()
        )
        for other in others:
            assert_same_run(raw, other)


def test_a_run_on_a_table_resumes_with_that_table(create_settings, at_step, data, tmp_path):
    table = json.loads(data.read_text())[:3]
    with pytest.raises(KeyboardInterrupt):
        train(create_settings(model="encoder", data=table, dev=table), tmp_path, callbacks=[at_step(1)])
    assert train(Settings(data=table, dev=table), tmp_path, resume=True).metrics["steps"] == 4
    assert "on the list" in (tmp_path / "README.md").read_text()


def test_a_second_run_cannot_write_to_a_directory_in_use(
    create_settings, assert_same_run, at_step, uninterrupted, tmp_path
):
    def start_second_run(_):
        with pytest.raises(InputError, match="another process is training in"):
            train(create_settings(), tmp_path, resume=True)
        signal.raise_signal(signal.SIGINT)

    for step in (2, 4):  # in a new run, then in a resumed one
        with pytest.raises(KeyboardInterrupt):
            train(create_settings(), tmp_path, resume=True, callbacks=[at_step(step, start_second_run)])
    assert_same_run(train(create_settings(), tmp_path, resume=True).path, uninterrupted)


def test_the_launchers_mixed_precision_does_not_override_fp32(create_settings, at_step, tmp_path, monkeypatch):
    monkeypatch.setenv("ACCELERATE_MIXED_PRECISION", "bf16")
    flags = []
    record = at_step(
        1, lambda model: model.encoder.register_forward_hook(lambda *_: flags.append(torch.is_autocast_enabled("cpu")))
    )
    train(create_settings(precision="fp32", max_steps=1), tmp_path, callbacks=[record])
    assert set(flags) == {False}


def test_a_run_that_version_2_began_resumes(version_2, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(version_2, tmp_path / "copy"))
    reasoner = Reasoner.from_pretrained(train(Settings(), "interrupted", resume=True).path, precision="fp32")
    expected = json.loads((version_2 / "probabilities.json").read_text())["interrupted"]
    for prediction, probabilities in zip(reasoner.predict_all("prepared.jsonl"), expected, strict=True):
        assert prediction.probabilities == pytest.approx(probabilities, abs=1e-4)


def test_without_data_the_built_in_questions_are_used(logicqa, tiny_encoder, tmp_path):
    result = logicqa("train", "--model", "dagn", "--encoder", tiny_encoder(), "--limit", 8, "--output", tmp_path)
    assert "built-in deduction questions" in result.stderr
    assert "Accuracy on 8 unseen questions" in result.stdout
    assert "logicqa train --data" in result.stdout


@pytest.mark.skipif(not find_spec("tensorboard"), reason="needs tensorboard")
def test_logs_reach_tensorboard(create_settings, tmp_path):
    train(create_settings(max_steps=2, report_to=["tensorboard"]), tmp_path)
    assert any(b"train/loss" in path.read_bytes() for path in tmp_path.rglob("events.*"))


def test_an_epoch_takes_each_question_once_and_in_a_new_order(create_checkpoint, questions, build_batch):
    checkpoint = create_checkpoint("encoder")
    batches = [build_batch(checkpoint, questions[number % 3]) for number in range(50)]
    first, second = ([id(each) for step in StepSampler(batches, 4, 0, epoch) for each in step] for epoch in (0, 1))
    assert first != second
    assert sorted(first) == sorted(second) == sorted(map(id, batches))


@pytest.mark.parametrize("preset", sorted(path.stem for path in PRESETS.glob("*-*.toml")))
def test_a_published_preset_runs(create_settings, tmp_path, preset):
    train(create_settings(preset=preset, max_steps=1), tmp_path)
    network = json.loads((tmp_path / "config.json").read_text())["network"]
    assert (network["model"], network["layout"]) == (preset.partition("-")[0], "paper")


@pytest.mark.parametrize(
    ("options", "preset", "message"),
    [
        (["--variant", "aug"], "", "adalogn has no variant 'aug': choose from full, no-ext"),
        (["--model", "dagn", "--rules", "classical"], "", "only adalogn uses rules"),
        (["--learning-rate", "nan"], "", "learning_rate cannot be nan"),
        (["--report-to", "nowhere"], "", "cannot report to 'nowhere'"),
        (["--encoder", "./no/such/encoder"], "", "cannot load the encoder './no/such/encoder'"),
        (["--preset", "adalogn"], "", "there is no preset or file 'adalogn': choose from adalogn-logiqa"),
        ([], "learnig_rate = 1", "there is no setting 'learnig_rate': did you mean 'learning_rate'?"),
        ([], "epochs = 0", "epochs cannot be 0"),
        ([], "epochs: 3", "is not a TOML file"),
    ],
)
def test_a_wrong_call_gets_one_line_and_leaves_nothing(logicqa, data, write, tmp_path, options, preset, message):
    options = options or ["--preset", write("mine.toml", preset)]
    result = logicqa("train", "--data", data, "--output", tmp_path / "run", *options)
    assert (result.returncode, result.stderr.count("\n")) == (2, 1)
    assert message in result.stderr
    assert not (tmp_path / "run").exists()


@pytest.mark.slow
def test_the_built_in_run_learns_without_the_verdicts(tmp_path):
    assert train(Settings(verdicts=False), tmp_path).metrics["test"]["accuracy"] > 95


@pytest.mark.slow
@pytest.mark.parametrize("model", ["adalogn", "dagn", "encoder"])
def test_a_pretrained_encoder_overfits_real_questions(shared_data, tmp_path, model):
    data = shared_data / "qa" / "reclor" / "train.json"
    small = "sentence-transformers/all-MiniLM-L6-v2"
    run = train(Settings(model=model, encoder=small, data=data, dev=data, limit=32, epochs=20), tmp_path)
    assert run.metrics["best"]["accuracy"] == 100
