"""The report of a finished run: its metrics, its learning curve and a model card."""

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, Self

from logicqa.bridge.inference.evaluation import Evaluation
from logicqa.bridge.modeling.checkpoint import Checkpoint
from logicqa.bridge.plots import plot_learning_curve
from logicqa.bridge.progress import format_count
from logicqa.bridge.training.callbacks import get_best_evaluation
from logicqa.bridge.training.run_directory import METRICS, RunDirectory
from logicqa.bridge.training.settings import Settings
from logicqa.logic.errors import InputError
from logicqa.logic.files import write_text
from logicqa.neural.trainer import Arguments

CURVE, CARD = "learning-curve.png", "README.md"


@dataclass(frozen=True)
class Run:
    path: Path
    metrics: Mapping[str, Any]

    @classmethod
    def load(cls, directory: RunDirectory) -> Self:
        try:
            return cls(directory.path, json.loads((directory.path / METRICS).read_bytes()))
        except ValueError:
            raise InputError(f"{directory.path / METRICS} is damaged") from None

    def to_text(self) -> str:
        lines = [*_format_results(self.metrics), f"The model, its metrics and its learning curve are in {self.path}."]
        if self.metrics["test"]:
            lines.append("To train on real questions: logicqa train --data train.json --dev val.json")
        return "".join(f"{line}\n" for line in lines)


def write_report(
    directory: RunDirectory,
    settings: Settings,
    source: str,
    checkpoint: Checkpoint,
    arguments: Arguments,
    logs: list[dict[str, float]],
    summary: Mapping[str, float],
    test: Evaluation | None,
) -> None:
    history = [log for log in logs if "loss" in log or "eval_accuracy" in log]
    best = get_best_evaluation(history)
    metrics = {
        **summary,
        "steps": history[-1]["step"],
        "hardware": arguments.hardware,
        "best": best and {name.removeprefix("eval_"): value for name, value in best.items()},
        "test": test and test.to_dict(),
        "history": history,
    }
    plot_learning_curve(history, directory.path / CURVE)
    resolved = asdict(checkpoint.model.settings) | {"learning_rate": arguments.learning_rate}
    write_text(
        directory.path / CARD, _format_model_card(settings.model_copy(update=resolved), source, checkpoint, metrics)
    )
    write_text(directory.path / METRICS, json.dumps(metrics, indent=1) + "\n")


def _format_results(metrics: Mapping[str, Any]) -> list[str]:
    lines = [
        f"Trained for {format_count(metrics['steps'], 'step')} on {format_count(metrics['questions'], 'question')}."
    ]
    if best := metrics["best"]:
        lines.append(f"Kept epoch {best['epoch']:.3g}: {best['accuracy']:.1f}% on {best['count']:,} dev questions.")
    if test := metrics["test"]:
        lines.append(f"Accuracy on {test['count']:,} unseen questions: {test['accuracy']:.1f}% (chance is 25%).")
    return lines


def _format_model_card(settings: Settings, source: str, checkpoint: Checkpoint, metrics: Mapping[str, Any]) -> str:
    # A card gets published, so it names files without the directories that they were in.
    values = settings.model_dump(exclude_none=True, exclude={"report_to", "workers", "parser"})
    paths = {name: Path(values[name]).name for name in ("data", "dev", "rules", "preset") if values.get(name)}
    is_local = Path(settings.encoder or "").exists()
    encoder = Path(settings.encoder or "").name if is_local else settings.encoder
    table = "\n".join(
        f"| {name} | {value} |" for name, value in (values | paths | {"encoder": encoder}).items() if value is not None
    )
    graph_config = checkpoint.graph_config
    base_model = "" if is_local else f"base_model: {encoder}\n"
    return f"""---
library_name: logicqa
pipeline_tag: multiple-choice
language: en
{base_model}---

# Multiple-choice reasoning with {checkpoint.model.settings.name}

Trained from {encoder} on {source} ({metrics["hardware"]}).
{" ".join(_format_results(metrics))}
The engine was logicqa {graph_config.engine}{f" with the parser {graph_config.parser}" if graph_config.parser else ""}.

![Learning curve]({CURVE})

```python
from logicqa.bridge import Reasoner

Reasoner.from_pretrained("this-directory").predict(context, question, options)
```

The model's answers are guesses, not proofs. The terms of its encoder and its training data apply to it.

| Setting | Value |
|---|---|
{table}
"""
