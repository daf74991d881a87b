"""Write the built-in deduction questions as prepared files, for benchmarks/accuracy.py.

    python benchmarks/deduction.py DIRECTORY [--options-only]

`test` is drawn like `train`, `new-words` has other things and states, and `longer` has those too, in chains of three
and four steps where training has at most two. --options-only blanks out every passage.
"""

import argparse
from dataclasses import replace
from pathlib import Path

from logicqa.bridge.data.deduction import SPLITS, generate_questions
from logicqa.bridge.data.graphs import GraphConfig


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("directory", type=Path)
    parser.add_argument("--options-only", action="store_true")
    arguments = parser.parse_args()
    arguments.directory.mkdir(parents=True, exist_ok=True)
    for split in SPLITS:
        questions = generate_questions(split)
        if arguments.options_only:
            questions = replace(
                questions, questions=tuple(replace(q, context="Nothing is known.") for q in questions.questions)
            )
        questions.with_graphs(GraphConfig.for_model("adalogn")).save(arguments.directory / f"{split}.jsonl")


if __name__ == "__main__":
    main()
