"""Train several ways on the same questions, and compare the accuracy.

    python benchmarks/accuracy.py TRAIN ARM [ARM ...] [--all SETTINGS] [--test FILE ...] [--seeds N ...] [--jobs N]

An arm lists settings of `logicqa train`, as in model=dagn,layout=paper, and --all gives those that the arms share. Each
run keeps its last step's model, so nothing is chosen on the questions that score it.

With --test, each seed trains on all of TRAIN. Without it, or with --hold-out, each seed holds out its scores fifth of
TRAIN's passages. The 95% intervals are over the questions, Wilson's for an accuracy and paired for a difference. They
leave out the spread between seeds, so each seed's accuracy is listed too.
"""

import argparse
import json
import math
import multiprocessing
import tempfile
import traceback
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor, as_completed
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from logicqa import bridge
from logicqa.bridge.data.question_sets import QuestionSet
from logicqa.bridge.inference.evaluation import Z_95, compute_wilson_interval, select_unseen
from logicqa.bridge.inference.predictions import Prediction

FOLDS = 5
HELD_OUT = "held out"
read_cached = cache(bridge.read_questions)


class Job(NamedTuple):
    train: Path
    tests: tuple[Path, ...]
    holds_out: bool
    shared: str
    arm: str
    seed: int


def split_questions(job: Job) -> tuple[QuestionSet, dict[str, QuestionSet]]:
    """The training questions, and the tests by name. All questions about one passage are in the same fold."""
    questions, tests = read_cached(job.train), {path.stem: read_cached(path) for path in job.tests}
    if not job.holds_out:
        return questions, tests
    is_held_out = np.array([int(each.passage_key, 16) % FOLDS == job.seed % FOLDS for each in questions.questions])
    training, held_out = (questions.select(np.flatnonzero(mask).tolist()) for mask in (~is_held_out, is_held_out))
    return training, {HELD_OUT: held_out} | tests


def run_job(job: Job) -> dict[str, Any]:
    """For each test, whether each question was answered correctly, and its loss."""
    settings = dict(pair.split("=") for pair in f"{job.shared},{job.arm}".split(",") if pair)
    questions, tests = split_questions(job)
    scores = {}
    with tempfile.TemporaryDirectory() as directory:
        result = bridge.train(
            bridge.Settings.from_dict(settings | {"data": questions, "seed": job.seed}), Path(directory, "run")
        )
        reasoner = bridge.Reasoner.from_pretrained(result.path)
        for name, test in tests.items():
            answers = reasoner.predict_all(test)
            unseen = select_unseen(reasoner, answers)
            scores[name] = list(map(score_prediction, answers))
            if 0 < len(unseen) < len(answers):
                scores[f"{name}, unseen passages"] = list(map(score_prediction, unseen))
    return {"job": str(job), "seconds": result.metrics["seconds"], "scores": scores}


def score_prediction(prediction: Prediction) -> tuple[int, float]:
    label = prediction.question.label
    return 100 * (prediction.answer == label), round(-math.log(prediction.probabilities[label]), 4)


def format_report(arm: str, runs: Sequence[dict[str, Any]], first_runs: Sequence[dict[str, Any]]) -> Iterator[str]:
    yield f"{arm}: {np.mean([each['seconds'] for each in runs]) / 60:.1f} minutes a run"
    for test in runs[0]["scores"]:
        scores, first = (np.concatenate([each["scores"][test] for each in group]) for group in (runs, first_runs))
        accuracy, loss = scores.mean(0)
        count = len(scores) if test == HELD_OUT else len(scores) // len(runs)
        low, high = compute_wilson_interval(accuracy * count / 100, count)
        seeds = ", ".join(f"{np.mean(each['scores'][test], 0)[0]:.1f}" for each in runs)
        line = f"  {test}, {count} questions: {accuracy:.1f} ({low:.1f} to {high:.1f}; {seeds}), loss {loss:.3f}"
        if runs is not first_runs and scores.shape == first.shape:
            gains = (scores - first).reshape(-1, count, 2).mean(0)
            (gain, change), margins = gains.mean(0), Z_95 * gains.std(0, ddof=1) / math.sqrt(count)
            line += f"; beside the first arm {gain:+.1f} ± {margins[0]:.1f}, loss {change:+.3f} ± {margins[1]:.3f}"
        yield line


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("train", type=Path, help="a file from logicqa prepare")
    parser.add_argument("arms", nargs="+")
    parser.add_argument("--all", default="")
    parser.add_argument("--test", nargs="+", type=Path, default=[])
    parser.add_argument("--hold-out", action="store_true", help="score a fifth of TRAIN as well as the tests")
    parser.add_argument("--seeds", nargs="+", type=int, help="default: 1 to 3 with --test, else 1 to 5")
    parser.add_argument("--jobs", type=int, default=1, help="runs at a time; on a CPU set OMP_NUM_THREADS to fit")
    parser.add_argument("--results", type=Path, default=Path("runs/accuracy.jsonl"), help="runs in it are not repeated")
    arguments = parser.parse_args()
    seeds = arguments.seeds or range(1, 4 if arguments.test else FOLDS + 1)
    questions = arguments.train, tuple(arguments.test), arguments.hold_out or not arguments.test
    jobs = [Job(*questions, arguments.all, arm, seed) for seed in seeds for arm in arguments.arms]
    arguments.results.parent.mkdir(parents=True, exist_ok=True)
    context = multiprocessing.get_context("spawn")
    with arguments.results.open("a+") as file, ProcessPoolExecutor(arguments.jobs, context) as workers:
        file.seek(0)
        results = {each["job"]: each for each in map(json.loads, file)}
        for future in as_completed([workers.submit(run_job, job) for job in jobs if str(job) not in results]):
            if error := future.exception():
                traceback.print_exception(error)  # now, and the other runs continue
            else:
                results[future.result()["job"]] = future.result()
                print(json.dumps(future.result()), file=file, flush=True)
    if not all(str(job) in results for job in jobs):
        raise SystemExit("Some runs failed.")
    runs = {arm: [results[str(job)] for job in jobs if job.arm == arm] for arm in arguments.arms}
    for arm in arguments.arms:
        print(*format_report(arm, runs[arm], runs[arguments.arms[0]]), sep="\n")


if __name__ == "__main__":
    main()
