"""Times the prover on long licences and on many threshold rules, in CPU seconds. Reading is timed apart.

python benchmarks/prover.py [LICENCE ...]
"""

import random
import statistics
import sys
import time
from collections.abc import Callable
from pathlib import Path

from logicqa.logic import english
from logicqa.logic.proof import Prover
from logicqa.logic.reading import Reading

LICENCES = Path("/usr/share/common-licenses")
CLAIMS = (
    "You may convey verbatim copies of the source code.",
    "You may charge any price for each copy.",
    "You must give any other recipients a copy of this License.",
    "You may not modify the work.",
    "The program comes with a warranty.",
    "Each contributor grants you a patent license.",
    "A covered work is a work.",
    "You may sell copies of the software.",
    "The copyright holder is liable for damages.",
    "Anyone who distributes a modified version must include a notice.",
)
SAMPLED_SENTENCES = 10  # of the licence itself, as further claims
RULE_COUNTS = (30, 300, 3_000)


def measure_time[Result](function: Callable[..., Result], *arguments: object) -> tuple[Result, float]:
    start_time = time.process_time()
    return function(*arguments), time.process_time() - start_time


def select_claims(reading: Reading) -> list[str]:
    sentences = [reading.document.get_content(sentence.span) for sentence in reading.sentences]
    short = [sentence for sentence in sentences if 5 <= len(sentence.split()) <= 30]
    return [*CLAIMS, *random.Random(0).sample(short, min(SAMPLED_SENTENCES, len(short)))]


def time_licence(path: Path) -> str:
    reading, reading_time = measure_time(english.read, path.read_text(encoding="utf-8"))
    prover = Prover(reading)
    claims = english.read_claims_against(reading, ["Nobody swims.", *select_claims(reading)])
    results, (first_time, *times) = zip(*(measure_time(prover.check, claim) for claim in claims), strict=True)
    return (
        f"{path.name:12} read {reading_time:5.2f} s, index {1000 * first_time:4.0f} ms, "
        f"a claim: median {1000 * statistics.median(times):3.0f} ms, maximum {1000 * max(times):4.0f} ms, "
        f"{sum(bool(result.limits) for result in results)} at a limit, "
        f"{sum(result.verdict == 'inconsistent' for result in results)} inconsistent"
    )


def time_thresholds(rule_count: int) -> str:
    text = " ".join(
        f"Anyone who earns more than {1000 + 10 * index} dollars must file a return. "
        f"Agent {index} earns {1005 + 10 * index} dollars."
        for index in range(rule_count)
    )
    reading, reading_time = measure_time(english.read, text)
    claim = english.read_claim(reading, f"Agent {rule_count // 2} must file a return.")
    result, proof_time = measure_time(Prover(reading).check, claim)
    return f"{rule_count:5} threshold rules: read {reading_time:6.3f} s, check {proof_time:6.3f} s, {result.verdict}"


def main() -> None:
    time_thresholds(3)  # loads the parser
    for path in map(Path, sys.argv[1:]) if sys.argv[1:] else sorted({each.resolve() for each in LICENCES.iterdir()}):
        print(time_licence(path), flush=True)
    for rule_count in () if sys.argv[1:] else RULE_COUNTS:
        print(time_thresholds(rule_count), flush=True)


if __name__ == "__main__":
    main()
