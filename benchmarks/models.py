"""Time the models beside baseline T, in one run and on the same questions, and measure their peak memory.

    python benchmarks/models.py DATA [--encoders NAME ...] [--only NAME ...] [--questions N] [--cuda-tests]

T is AutoModelForMultipleChoice in a bare training loop, with SDPA where it has that and dynamic padding, on questions
in file order. It has the defaults of `logicqa train`: the same precision and fused AdamW, gradient clipping, frozen
word embeddings and no attention dropout.

Training counts whole optimiser steps of 16 questions. Answering includes tokenization and, unless DATA is a prepared
file, parsing and building the graphs with an empty cache. On a GPU the first epoch and the first answering pass are
warm-up, and the table gives the median of the others, and the warm-up's extra time. Each line has its own process.
The models train with `cuda_graphs = true` there.
"""

import argparse
import json
import multiprocessing
import os
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import asdict
from itertools import batched, pairwise
from pathlib import Path
from typing import Any, NamedTuple

import torch
from transformers import AutoConfig, AutoModel, AutoModelForMultipleChoice, AutoTokenizer, TrainerCallback

from logicqa import bridge
from logicqa.bridge.data.questions import Question
from logicqa.bridge.modeling.pretrained import guard_loading, load_config
from logicqa.bridge.training.settings import DEFAULT_ENCODERS
from logicqa.neural.hardware import GIGABYTE, autocast, get_default_device, select_dtype

MODELS = tuple(f"{model}-{layout}" for model in ("adalogn", "dagn", "encoder") for layout in ("shared", "paper"))
CUDA_TESTS = Path(__file__).parents[1] / "tests" / "bridge" / "test_cuda.py"
STEP_SIZE, MAX_LENGTH = 16, 384
DEVICE = get_default_device()
IS_CUDA = DEVICE.type == "cuda"
PASS_COUNT = 4 if IS_CUDA else 1
T_TRAINING_BATCH, T_ANSWERING_BATCH = (STEP_SIZE, 64) if IS_CUDA else (4, 4)


class Job(NamedTuple):
    name: str
    encoder: str
    data: Path
    output: Path
    clock: Callable[[], float]

    def read_clock(self) -> float:
        if IS_CUDA:
            torch.cuda.synchronize()
        return self.clock()

    def time_passes(self, run_pass: Callable[[], object]) -> list[float]:
        times = [self.read_clock()]
        for _ in range(PASS_COUNT):
            run_pass()
            times.append(self.read_clock())
        return [stop - start for start, stop in pairwise(times)]


class EpochTimer(TrainerCallback):
    def __init__(self, job: Job) -> None:
        self.job, self.start_time, self.durations = job, 0.0, list[float]()

    def on_epoch_begin(self, *_: Any, **__: Any) -> None:
        self.start_time = self.job.read_clock()

    def on_epoch_end(self, *_: Any, **__: Any) -> None:
        self.durations.append(self.job.read_clock() - self.start_time)


def time_model(job: Job) -> Iterator[list[float]]:
    """The seconds of each training epoch, then those of each answering pass."""
    model, layout = job.name.split("-")
    settings = {"model": model, "layout": layout, "encoder": job.encoder, "data": job.data}
    timer = EpochTimer(job)
    with tempfile.TemporaryDirectory() as os.environ["LOGICQA_CACHE"]:
        settings |= {"epochs": PASS_COUNT, "save_steps": 10**9}  # T saves no state either
        settings["cuda_graphs"] = IS_CUDA
        bridge.train(bridge.Settings.from_dict(settings), job.output, callbacks=[timer])
    yield timer.durations
    reasoner, questions = bridge.Reasoner.from_pretrained(job.output), bridge.read_questions(job.data)

    def answer() -> None:
        with tempfile.TemporaryDirectory() as os.environ["LOGICQA_CACHE"]:
            reasoner.predict_all(questions)

    yield job.time_passes(answer)


def time_baseline(job: Job) -> Iterator[list[float]]:
    with guard_loading(job.encoder):
        tokenizer, config = AutoTokenizer.from_pretrained(job.encoder), load_config(job.encoder, 0.0, None)
        model = AutoModelForMultipleChoice.from_pretrained(
            job.encoder, config=config, dtype=torch.float32, use_safetensors=True, ignore_mismatched_sizes=True
        )
    model.to(DEVICE).get_input_embeddings().requires_grad_(False)
    parameters = [parameter for parameter in model.parameters() if parameter.requires_grad]
    optimizer, dtype = torch.optim.AdamW(parameters, 1e-5, fused=True), select_dtype(DEVICE, "auto")
    questions = bridge.read_questions(job.data).questions

    def build_batch(chunk: Sequence[Question]) -> dict[str, torch.Tensor]:
        pairs = [(each.context, f"{each.question} {option}") for each in chunk for option in each.options]
        rows = tokenizer(pairs, padding=True, truncation="only_first", max_length=MAX_LENGTH, return_tensors="np")
        inputs = {name: torch.from_numpy(values).unflatten(0, (len(chunk), -1)) for name, values in rows.items()}
        inputs["labels"] = torch.tensor([each.label for each in chunk])
        return {name: values.to(DEVICE, non_blocking=True) for name, values in inputs.items()}

    steps = [list(map(build_batch, batched(step, T_TRAINING_BATCH))) for step in batched(questions, STEP_SIZE)]

    def train_epoch() -> None:
        for step in steps:
            for batch in step:
                with autocast(DEVICE, dtype):
                    loss = model(**batch).loss / len(step)
                loss.backward()
            torch.nn.utils.clip_grad_norm_(parameters, 1.0)
            optimizer.step()
            optimizer.zero_grad()

    def answer() -> None:
        with torch.no_grad(), autocast(DEVICE, dtype):
            torch.cat([model(**build_batch(chunk)).logits for chunk in batched(questions, T_ANSWERING_BATCH)]).tolist()

    model.train()
    yield job.time_passes(train_epoch)
    model.eval()
    yield job.time_passes(answer)


def run_job(job: Job) -> tuple[list[list[float]], float]:
    """The durations for training and for answering, and the peak memory in bytes."""
    durations = list((time_baseline if job.name == "T" else time_model)(job))
    if IS_CUDA:
        return durations, torch.cuda.max_memory_reserved()
    return durations, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)


def save_random_encoder(name: str, directory: Path) -> str:
    with guard_loading(name):
        AutoModel.from_config(AutoConfig.from_pretrained(name), dtype=torch.float32).save_pretrained(directory)
        AutoTokenizer.from_pretrained(name).save_pretrained(directory)
    return str(directory)


def save_questions(arguments: argparse.Namespace, path: Path) -> int:
    questions = bridge.read_questions(arguments.data)
    order = sorted(range(len(questions)), key=lambda index: -len(str(questions.questions[index])) * arguments.longest)
    selected = questions.select(order[: arguments.questions])
    if selected.graphs:
        selected.save(path)
    else:
        from logicqa.logic.pipeline import locate_pipeline

        os.environ["LOGICQA_PARSER"] = str(locate_pipeline())  # an empty cache must not fetch it again
        path.write_text(json.dumps(list(map(asdict, selected.questions))))
    return len(selected)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path, help="labelled questions with equally many options, prepared or not")
    parser.add_argument("--questions", type=int, default=496 if IS_CUDA else 16)
    parser.add_argument("--encoders", nargs="+", default=["FacebookAI/roberta-base", DEFAULT_ENCODERS[DEVICE.type]])
    parser.add_argument("--only", nargs="+", choices=("T", *MODELS), default=["T", *MODELS[: 6 if IS_CUDA else 4 : 2]])
    parser.add_argument("--longest", action="store_true", help="take the longest questions, not the first")
    parser.add_argument("--random-weights", action="store_true", help="read only each encoder's config and tokenizer")
    parser.add_argument("--cpu-time", action="store_true", help="count CPU time, for a machine with other load")
    parser.add_argument("--cuda-tests", action="store_true", help="run the CUDA tests first")
    return parser.parse_args()


def main() -> None:
    arguments = parse_arguments()
    if arguments.cuda_tests:
        if not IS_CUDA:
            raise SystemExit("--cuda-tests needs a GPU, and torch finds none.")
        subprocess.run([sys.executable, "-m", "pytest", "-q", CUDA_TESTS], check=True)
    os.environ["PYTORCH_NVML_BASED_CUDA_CHECK"] = "1"  # so that imports leave the fork server able to fork
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(["logicqa.bridge.training.run"])
    clock = time.process_time if arguments.cpu_time else time.perf_counter
    hardware = torch.cuda.get_device_name() if IS_CUDA else f"{torch.get_num_threads()} CPU threads"
    with tempfile.TemporaryDirectory() as directory:
        count = save_questions(arguments, data := Path(directory, "questions.json"))
        for encoder in arguments.encoders:
            print(
                f"\n{encoder}, {count} questions, {hardware}, {select_dtype(DEVICE, 'auto')}, torch {torch.__version__}"
            )
            print(f"{'':16}{'training':>29}{'answering':>29}\n{'':16}{'  ms/question  times T  +warm' * 2}  peak GB")
            baseline: list[float] = []
            with tempfile.TemporaryDirectory() as scratch:
                if arguments.random_weights:
                    encoder = save_random_encoder(encoder, Path(scratch, "encoder"))
                for name in sorted(arguments.only, key=("T", *MODELS).index):
                    with ProcessPoolExecutor(1, context) as process:
                        job = Job(name, encoder, data, Path(scratch, name), clock)
                        durations, peak_bytes = process.submit(run_job, job).result()
                    medians = [statistics.median(passes[1:] or passes) for passes in durations]
                    baseline = medians if name == "T" else baseline
                    cells = (
                        f"{1000 * median / count:13.2f}{reference / median:9.2f}{passes[0] - median:6.1f}s"
                        for passes, median, reference in zip(durations, medians, baseline or medians, strict=True)
                    )
                    print(f"{name:16}{''.join(cells)}{peak_bytes / GIGABYTE:9.1f}", flush=True)


if __name__ == "__main__":
    main()
