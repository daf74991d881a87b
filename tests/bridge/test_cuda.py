"""The tests that need a GPU. They read prepared graphs, so they need neither spaCy nor a SAT solver."""

import json

import pytest
import torch
from safetensors.torch import load_file

from logicqa.bridge import Reasoner, Settings, read_questions, train
from logicqa.logic.errors import LogicQAError
from logicqa.neural.cuda_graphs import GraphedBackward
from logicqa.neural.graph_ops import DglGraph, select_backend
from logicqa.neural.hardware import autocast, select_dtype

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs CUDA")
CUDA = torch.device("cuda")


@pytest.fixture(autouse=True)
def disable_tf32():
    with torch.backends.cudnn.flags(enabled=True, allow_tf32=False):
        yield


@pytest.fixture
def create_settings(tiny_encoder, prepared_data):
    values = {"encoder": tiny_encoder("deberta-v3"), "data": prepared_data, "batch_size": 4, "learning_rate": 1e-3}
    return lambda **changes: Settings(**values | {"cuda_graphs": True} | changes)


@pytest.fixture
def replayed_losses(monkeypatch):
    """Makes short runs use CUDA graphs, and collects what each replay returns."""
    losses, replay = [], GraphedBackward.replay
    monkeypatch.setattr("logicqa.neural.trainer.MIN_GRAPHED_STEPS", 1)
    monkeypatch.setattr(GraphedBackward, "replay", lambda *arguments: losses.append(replay(*arguments)) or losses[-1])
    return losses


def get_losses(run):
    return [log["loss"] for log in run.metrics["history"] if "loss" in log]


@pytest.mark.parametrize("backend", ["torch", "dgl"])
@pytest.mark.parametrize("family", ["roberta", "deberta-v3", "modernbert"])
@pytest.mark.parametrize("model", ["adalogn", "dagn"])
def test_cuda_agrees_with_the_cpu(create_checkpoint, questions, build_batch, compute_gradients, model, family, backend):
    if backend == "dgl" and select_backend("auto", CUDA) is not DglGraph:
        pytest.skip("needs a CUDA build of DGL")
    checkpoint = create_checkpoint(model, family=family)
    batch = build_batch(checkpoint, *questions)
    expected = compute_gradients(checkpoint.model.train(), batch)
    checkpoint.model.zero_grad()
    checkpoint.model.move_to(CUDA, backend)
    torch.testing.assert_close(compute_gradients(checkpoint.model, batch), expected, atol=1e-3, rtol=1e-3)
    with autocast(CUDA, select_dtype(CUDA, "auto")):
        scores = checkpoint.model(batch)
    torch.testing.assert_close(scores.cpu(), expected["scores"], atol=0.2, rtol=0.1)


@pytest.mark.parametrize(("model", "layout"), [("adalogn", "shared"), ("adalogn", "paper"), ("dagn", "shared")])
def test_cuda_graphs_train_as_eager_steps_do(create_settings, replayed_losses, tmp_path, model, layout):
    values = {"model": model, "layout": layout, "dropout": 0, "hidden_dropout": 0, "precision": "fp32", "log_steps": 1}
    eager = train(create_settings(**values, epochs=2, cuda_graphs=False), tmp_path / "eager")
    assert not replayed_losses
    graphed = train(create_settings(**values, epochs=2), tmp_path / "graphed")
    assert sum(loss is not None for loss in replayed_losses) >= 6
    assert get_losses(graphed) == pytest.approx(get_losses(eager), abs=2e-3)


@pytest.mark.parametrize("model", ["adalogn", "dagn", "encoder"])
def test_a_model_learns_in_mixed_precision(create_settings, prepared_data, replayed_losses, tmp_path, model):
    settings = create_settings(model=model, dev=prepared_data, limit=4, epochs=30, learning_rate=5e-3)
    assert train(settings, tmp_path).metrics["best"]["accuracy"] == 100
    assert len(replayed_losses) == 30
    predictions = Reasoner.from_pretrained(tmp_path).predict_all(read_questions(prepared_data).take(4))
    assert [each.answer for each in predictions] == [each.question.label for each in predictions]


def test_fp16_trains_with_loss_scaling(create_settings, tmp_path, monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_bf16_supported", lambda **_: False)
    run = train(create_settings(limit=4, epochs=40, learning_rate=5e-3), tmp_path)
    assert run.metrics["hardware"].endswith("fp16")
    assert get_losses(run)[-1] < get_losses(run)[0]


@pytest.mark.parametrize("model", ["adalogn", "dagn"])
def test_a_deterministic_run_resumes_to_the_same_weights(create_settings, at_step, tmp_path, model):
    settings = create_settings(model=model, epochs=1, deterministic=True)
    with pytest.raises(KeyboardInterrupt):
        train(settings, tmp_path / "resumed", callbacks=[at_step(3)])
    runs = train(Settings(), tmp_path / "resumed", resume=True), train(settings, tmp_path / "uninterrupted")
    torch.testing.assert_close(*(load_file(run.path / "model.safetensors") for run in runs), atol=0, rtol=0)


@pytest.mark.parametrize("cuda_graphs", [False, True])
def test_steps_between_logs_do_not_synchronise(create_settings, at_step, replayed_losses, tmp_path, cuda_graphs):
    callbacks = [
        at_step(step, lambda _, mode=mode: torch.cuda.set_sync_debug_mode(mode)) for step, mode in ((3, 2), (6, 0))
    ]
    try:
        assert (
            train(create_settings(epochs=1, cuda_graphs=cuda_graphs), tmp_path, callbacks=callbacks).metrics["steps"]
            == 6
        )
    finally:
        torch.cuda.set_sync_debug_mode(0)


def test_a_nan_between_logs_is_not_saved(create_settings, at_step, replayed_losses, tmp_path):
    corrupt = at_step(4, lambda model: model.network.fusion.weight.data.fill_(torch.nan))
    with pytest.raises(LogicQAError, match=r"NaN by step 6\. The last good checkpoint"):
        train(create_settings(save_steps=3), tmp_path, callbacks=[corrupt])
    assert all(weight.isfinite().all() for weight in load_file(tmp_path / "model.safetensors").values())


@pytest.mark.parametrize("model", ["adalogn", "encoder"])
def test_a_checkpoint_from_a_cpu_keeps_its_scores(version_2, model):
    reasoner = Reasoner.from_pretrained(version_2 / model, precision="fp32")
    expected = json.loads((version_2 / "probabilities.json").read_text())[model]
    for method in (reasoner.predict_all, lambda path: [trace.prediction for trace in reasoner.trace_all(path)]):
        for prediction, probabilities in zip(method(version_2 / "prepared.jsonl"), expected, strict=True):
            assert prediction.probabilities == pytest.approx(probabilities, abs=1e-3)
