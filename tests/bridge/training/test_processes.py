"""Behaviour that needs a process of its own. Importing torch dominates the time, so one process runs many commands."""

import json
import os
import signal
import socket
import subprocess
import sys

import pytest

# Runs each command in argv[1] without the engine's libraries, then the last one again in a child process that dies by
# SIGKILL once the Trainer has written part of its second state.
SCRIPT = """
import contextlib, json, os, signal, sys
from logicqa.cli import main
sys.modules.update(spacy=None, pysat=None, lark=None)

def run_command(arguments):
    sys.argv = ["logicqa", *arguments]
    try:
        main()
    except SystemExit as exit:
        assert not exit.code, arguments

*commands, killed_command = json.loads(sys.argv[1])
for command in commands:
    run_command(command)
import torch
save = torch.save
def save_and_die(value, path, *rest, **options):
    save(value, path, *rest, **options)
    if "checkpoint-8" in str(path):
        os.kill(os.getpid(), signal.SIGKILL)
if not (child := os.fork()):
    torch.save = save_and_die
    run_command(killed_command)
paths = [module.__file__ for name, module in sys.modules.items() if name.startswith("logicqa.")]
print(json.dumps({"status": os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), "paths": paths}))
"""
pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs fork and SIGKILL")
ENVIRONMENT = {"CUDA_VISIBLE_DEVICES": "", "OMP_NUM_THREADS": "1", "TOKENIZERS_PARALLELISM": "false"}


@pytest.fixture(scope="module")
def directory(tmp_path_factory):
    return tmp_path_factory.mktemp("processes")


@pytest.fixture(scope="module")
def train_command(tiny_encoder):
    options = ["--epochs", "2", "--batch-size", "2", "--limit", "11", "--learning-rate", "1e-3"]
    return ["train", "--encoder", tiny_encoder(), *options]


@pytest.fixture(scope="module")
def process(train_command, prepared_data, version_1, directory):
    commands = [
        [*train_command, "--data", prepared_data, "-o", directory / "adalogn"],
        [*train_command, "--data", prepared_data, "-o", directory / "dagn", "--model", "dagn", "--max-steps", "1"],
        [*train_command, "--data", version_1 / "prepared.jsonl", "-o", directory / "version-1", "--max-steps", "1"],
        ["evaluate", directory / "dagn", "--data", prepared_data, "--limit", "1"],
        ["predict", directory / "adalogn", "--data", prepared_data, "--limit", "1"],
        [*train_command, "--data", prepared_data, "-o", directory / "killed", "--save-steps", "4"],
    ]
    arguments = [sys.executable, "-c", SCRIPT, json.dumps(commands, default=str)]
    environment = os.environ | ENVIRONMENT | {"PYTHONWARNINGS": "ignore:This process"}  # forks with threads
    result = subprocess.run(arguments, env=environment, capture_output=True, text=True, timeout=300)
    assert result.returncode == 0, result.stderr
    return result


def read_report(process):
    return json.loads(process.stdout.splitlines()[-1])


def test_a_prepared_file_trains_the_same_model_without_the_engine(
    process, logicqa, train_command, directory, assert_same_run, prepared_data, tmp_path
):
    assert logicqa(*train_command, "--data", prepared_data, "-o", tmp_path).returncode == 0
    assert_same_run(directory / "adalogn", tmp_path)
    assert (directory / "dagn" / "metrics.json").is_file()


def test_a_version_1_prepared_file_trains_as_published(process, directory):
    assert "trains as published" in process.stderr
    assert not json.loads((directory / "version-1" / "config.json").read_text())["network"]["marks"]


def test_training_from_a_prepared_file_imports_only_python_3_12_syntax(process):
    paths = read_report(process)["paths"]
    assert any(path.endswith("trainer.py") for path in paths)
    # F821 reports the forward references in annotations, which Python 3.12 evaluates.
    command = ["ruff", "check", "--isolated", "--no-cache", "--target-version=py312", "--select=F821", *paths]
    result = subprocess.run([sys.executable, "-m", *command], capture_output=True, text=True)
    assert result.returncode == 0, result.stdout


def test_standard_error_holds_only_the_commands_messages(process):
    prefixes = ("Training", "Tokenising", "Answering", "Without --dev")
    lines = [line for line in process.stderr.splitlines() if line.strip() and "trains as published" not in line]
    assert [line for line in lines if not line.startswith(prefixes)] == []


def test_resuming_after_a_kill_during_a_save_gives_the_uninterrupted_run(
    process, logicqa, prepared_data, directory, assert_same_run
):
    killed = directory / "killed"
    assert read_report(process)["status"] == -signal.SIGKILL
    assert (killed / "state" / "saving" / "checkpoint-8").is_dir()
    assert logicqa("predict", killed, "--data", prepared_data, "--limit", 1).returncode == 0
    assert "from step 4" in logicqa("train", "--resume", "-o", killed).stderr
    assert_same_run(killed, directory / "adalogn")


def test_two_processes_train_as_one_does(logicqa, tiny_encoder, prepared_data, write, tmp_path):
    """The last step has one question for two processes, and one question has no candidates."""
    preset = write(
        "exact.toml", 'dropout = 0\nhidden_dropout = 0\nprecision = "fp32"\nlearning_rate = 1e-3\nlog_steps = 2'
    )
    command = [
        "train",
        "--encoder",
        tiny_encoder(),
        "--data",
        prepared_data,
        "--dev",
        prepared_data,
        "--preset",
        preset,
    ]
    command += ["--limit", "11", "--epochs", "1", "--batch-size", "2", "--save-steps", "3", "--output"]
    assert logicqa(*command, tmp_path / "one").returncode == 0
    with socket.create_server(("127.0.0.1", 0)) as server:
        port = server.getsockname()[1]
    launcher = [sys.executable, "-m", "torch.distributed.run", "--nproc-per-node=2", "--master-addr=127.0.0.1"]
    launcher += [f"--master-port={port}", "-m", "logicqa.cli", *command, tmp_path / "two"]
    result = subprocess.run(launcher, env=os.environ | ENVIRONMENT, capture_output=True, text=True, timeout=300)
    assert result.returncode == 0, result.stderr
    assert result.stdout.count("Trained for") == 1
    one, two = (json.loads((tmp_path / name / "metrics.json").read_text()) for name in ("one", "two"))
    expected, actual = ({log["step"]: log["loss"] for log in each["history"] if "loss" in log} for each in (one, two))
    assert list(actual) == [2, 3, 4, 6]
    assert actual == pytest.approx(expected, abs=1e-4)
    assert two["best"] == pytest.approx(one["best"], abs=1e-4)
    assert two["best"]["count"] == 11
