"""Measure `analyze` where no gold labels are needed.

    python benchmarks/arguments.py assumptions RECLOR.json
    python benchmarks/arguments.py false-alarms FILE...

`assumptions` takes the passages of ReClor's assumption questions, and counts those whose first missing premise has at
most 30 words and is no restatement. `false-alarms` takes texts that argue nothing (documents, or JSON Lines with
`text`), and counts the paragraphs and the whole documents that get a scheme or a fallacy.
"""

import argparse
import json
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from logicqa.logic.argument import Analysis, Basis, analyze_reading
from logicqa.logic.document import BlockKind, Document, read_document
from logicqa.logic.english import read_many
from logicqa.logic.errors import InputError
from logicqa.logic.proof import get_content_words, get_stem

MAX_WORDS = 30
MIN_PARAGRAPH_WORDS = 20
RESTATED_SHARE = 0.9


def analyze_texts(texts: Iterable[str | Document]) -> Iterator[Analysis]:
    readings = read_many(texts, keep_going=True)
    return (analyze_reading(reading) for reading in readings if not isinstance(reading, InputError))


def is_restatement(analysis: Analysis) -> bool:
    """Whether the first missing premise has nine in ten of the content words of both its conclusion and a premise."""
    missing = analysis.missing_premises[0]
    stems = {point.id: set(map(get_stem, get_content_words(point.text))) for point in analysis.points}
    own = set(map(get_stem, get_content_words(missing.text)))
    repeated = {name for name, words in stems.items() if len(words & own) >= RESTATED_SHARE * len(words)}
    return missing.conclusion in repeated and not repeated.isdisjoint(missing.premises)


def measure_assumptions(path: Path) -> None:
    rows = json.loads(path.read_bytes())
    texts = [row["context"] for row in rows if re.search(r"assum", row["question"], re.IGNORECASE)]
    proposed = [analysis for analysis in analyze_texts(texts) if analysis.missing_premises]
    short = [analysis for analysis in proposed if len(analysis.missing_premises[0].text.split()) <= MAX_WORDS]
    counts = {
        "has a missing premise": len(proposed),
        "short and no restatement": sum(not is_restatement(analysis) for analysis in short),
        "proved on the reader's formulas": sum(each.missing_premises[0].basis is Basis.FORMULAS for each in proposed),
    }
    print(f"{len(texts)} passages:", ", ".join(f"{name} {100 * n / len(texts):.1f}%" for name, n in counts.items()))


def measure_false_alarms(paths: list[Path], verbose: bool) -> None:
    samples: dict[str, list[str | Document]] = {"documents": [], "paragraphs": [], "rows": []}
    for path in paths:
        if path.suffix == ".jsonl":
            samples["rows"] += dict.fromkeys(json.loads(line)["text"] for line in path.read_bytes().splitlines())
            continue
        samples["documents"].append(document := read_document(path))
        texts = (document.get_content(block.span) for block in document.blocks if block.kind is BlockKind.PARAGRAPH)
        samples["paragraphs"] += (text for text in texts if len(text.split()) >= MIN_PARAGRAPH_WORDS)
    for name, sample in samples.items():
        if analyses := list(analyze_texts(sample)):
            alarms = [analysis for analysis in analyses if analysis.schemes or analysis.fallacies]
            argued_count = sum(analysis.conclusion is not None for analysis in analyses)
            print(
                f"{len(analyses)} {name}: a scheme or fallacy in {100 * len(alarms) / len(analyses):.1f}%,",
                f"a conclusion in {100 * argued_count / len(analyses):.1f}%",
            )
            for analysis in alarms if verbose else ():
                print(*(f"  {each.name}: {each.trigger}" for each in analysis.schemes), *analysis.fallacies, sep="\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("measure", choices=("assumptions", "false-alarms"))
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--verbose", action="store_true", help="print each false alarm")
    args = parser.parse_args()
    if args.measure == "assumptions":
        measure_assumptions(args.files[0])
    else:
        measure_false_alarms(args.files, args.verbose)


if __name__ == "__main__":
    main()
