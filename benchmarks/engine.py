"""Time the engine beside the bare spaCy pipeline, in one run.

    python benchmarks/engine.py RECLOR.json [--repeats N] [--cpu] [--scale]

Every figure is the median time of a whole process. The commands take turns, so that a busy moment falls on all alike.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from itertools import accumulate, cycle, takewhile
from pathlib import Path
from typing import NamedTuple

from logicqa.logic.pipeline import UNUSED_COMPONENTS, locate_pipeline

LOGICQA = ["-m", "logicqa.cli"]
TEXT = str(Path(__file__).parent.parent / "examples" / "text.txt")
CLAIM = ["--claim", "Maya takes the ferry."]
BATCH_SIZE = 500
DOCUMENT_WORDS = (10_000, 100_000)
# Torch is hidden, as on a plain install: importing it would add a second to spaCy's side alone.
SPACY = """
import json, sys
sys.modules["torch"] = None
import spacy
nlp = spacy.load(sys.argv[1], exclude=sys.argv[2].split())
for batch in sys.argv[3:]:
    for doc in nlp.pipe(json.loads(line)["text"] for line in open(batch)):
        pass
"""


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def measure_command(command: list[str], cpu: bool) -> Cost:
    start_time = time.perf_counter()
    with subprocess.Popen([sys.executable, *command], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"this failed: {command}")
    return Cost(usage.ru_utime + usage.ru_stime if cpu else time.perf_counter() - start_time, usage.ru_maxrss / 1024)


def measure_medians(commands: dict[str, list[str]], repeats: int, cpu: bool) -> dict[str, Cost]:
    rounds = [{name: measure_command(command, cpu) for name, command in commands.items()} for _ in range(repeats)]
    return {
        name: Cost(*map(statistics.median, zip(*(each[name] for each in rounds), strict=True))) for name in commands
    }


def compare_with_spacy(texts: list[str], directory: Path, repeats: int, cpu: bool) -> None:
    batch = directory / "batch.jsonl"
    batch.write_text("".join(json.dumps({"text": text}) + "\n" for text in texts), encoding="utf-8")
    whole = ["-c", SPACY, str(locate_pipeline()), ""]
    lean = ["-c", SPACY, str(locate_pipeline()), " ".join(UNUSED_COMPONENTS)]
    commands = {
        "help": [*LOGICQA, "--help"],
        "whole": whole,
        "lean": lean,
        "infer-graph": [*LOGICQA, "infer-graph", TEXT],
        "check": [*LOGICQA, "check", TEXT, *CLAIM],
        "whole batch": [*whole, str(batch)],
        "lean batch": [*lean, str(batch)],
        "batch": [*LOGICQA, "infer-graph", str(batch), "--format", "json"],
    }
    seconds = {name: cost.seconds for name, cost in measure_medians(commands, repeats, cpu).items()}

    print(f"logicqa --help: {seconds['help']:.2f} s (target: at most 0.4)")
    logicqa_seconds = seconds["batch"] - seconds["infer-graph"]
    for name, title in (("whole", "spaCy as it comes"), ("lean", "spaCy's tagger and parser alone")):
        print(f"\nBeside {title}, which starts in {seconds[name]:.2f} s:")
        for command in ("infer-graph", "check"):
            more = seconds[command] - seconds[name]
            print(f"  one {command}: {seconds[command]:.2f} s, {more:+.2f} s (target: at most +0.5)")
        spacy_seconds = seconds[f"{name} batch"] - seconds[name]
        ratio = f"{logicqa_seconds / spacy_seconds:.2f}x (target: at most 2.5)"
        print(f"  {len(texts)} texts, after the start: {logicqa_seconds:.2f} s against {spacy_seconds:.2f} s, {ratio}")


def measure_scaling(texts: list[str], directory: Path, repeats: int, cpu: bool) -> None:
    paths = []
    for words in DOCUMENT_WORDS:
        totals = zip(cycle(texts), accumulate(len(text.split()) for text in cycle(texts)), strict=False)
        paths.append(directory / f"{words}.txt")
        document = "\n\n".join(text for text, _ in takewhile(lambda pair, words=words: pair[1] <= words, totals))
        paths[-1].write_text(document, encoding="utf-8")
    print(f"Documents of {DOCUMENT_WORDS[0]:,} and {DOCUMENT_WORDS[1]:,} words (target: at most 12x, and 2 GB):")
    for call in (["infer-graph"], ["infer-graph", "--format", "html"], ["check", *CLAIM], ["analyze"]):
        small, large = measure_medians(
            {path.name: [*LOGICQA, *call, str(path)] for path in paths}, repeats, cpu
        ).values()
        print(
            f"  {' '.join(call)}: {small.seconds:.1f} s and {large.seconds:.1f} s "
            f"({large.seconds / small.seconds:.1f}x); {small.megabytes:.0f} MB and {large.megabytes:.0f} MB"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("reclor", type=Path)
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--cpu", action="store_true", help="count processor time, for a machine that is busy")
    parser.add_argument("--scale", action="store_true", help="time long documents, made of the passages, instead")
    arguments = parser.parse_args()
    texts = [row["context"] for row in json.loads(arguments.reclor.read_bytes())]
    with tempfile.TemporaryDirectory() as directory:
        if arguments.scale:
            measure_scaling(list(dict.fromkeys(texts)), Path(directory), arguments.repeats, arguments.cpu)
        else:
            compare_with_spacy(texts[:BATCH_SIZE], Path(directory), arguments.repeats, arguments.cpu)


if __name__ == "__main__":
    main()
