"""The model commands, from input file to output. Each validates its arguments before torch is imported."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from logicqa import bridge
from logicqa.bridge.data.graphs import GraphConfig
from logicqa.bridge.data.question_files import read_questions
from logicqa.bridge.progress import format_count, is_main_process, log_notice
from logicqa.bridge.training.settings import Settings
from logicqa.logic.errors import InputError, LimitError
from logicqa.logic.files import STDIN, check_output, write_text
from logicqa.logic.formats import choose_format
from logicqa.neural.config import Backend, Layout, Model, Precision

if TYPE_CHECKING:
    from logicqa.bridge.inference.reasoner import Reasoner

EVALUATION_FORMATS = ("text", "json")
PREDICTION_FORMATS = ("text", "json", "csv", "npy")
EXPLANATION_FORMATS = ("text", "json", "html")
PLOT_FORMATS = (".png", ".svg", ".pdf")
MAX_QUESTIONS_IN_REPORT = 50
RUN_FILES = (
    *("config.json", "model.safetensors", "tokenizer.json", "extension.rules", "training-passages.txt"),
    *("run.json", "metrics.json", "learning-curve.png"),
)


@dataclass(frozen=True, kw_only=True)
class TrainingOptions:
    """The fields of `Settings` that have a command-line option. None leaves a field to the preset or its default."""

    model: Model | None
    data: str | None
    dev: str | None
    encoder: str | None
    layout: Layout | None
    preset: str | None
    variant: str | None
    epochs: int | None
    max_steps: int | None
    limit: int | None
    batch_size: int | None
    learning_rate: float | None
    max_length: int | None
    seed: int | None
    rules: str | None
    depth: int | None
    save_steps: int | None
    report_to: list[str] | None
    memory: float | None
    graph_backend: Backend | None
    precision: Precision | None
    deterministic: bool | None
    workers: int | None
    parser: str | None

    def to_settings(self) -> Settings:
        return Settings.from_dict({name: value for name, value in vars(self).items() if value is not None})


@dataclass(frozen=True)
class ReasonerOptions:
    """The arguments of `Reasoner.from_pretrained`."""

    checkpoint: str
    graph_backend: Backend
    precision: Precision
    parser: str | None
    workers: int

    def load(self) -> "Reasoner":
        return bridge.Reasoner.from_pretrained(
            self.checkpoint,
            graph_backend=self.graph_backend,
            precision=self.precision,
            parser=self.parser,
            workers=self.workers,
        )

    def check_paths(self, data: str, *outputs: str | None) -> None:
        if not Path(self.checkpoint).is_dir():
            raise InputError(f"{self.checkpoint} is not a directory: name the one that logicqa train wrote")
        for output in outputs:
            check_output(output, [data, *(Path(self.checkpoint, name) for name in RUN_FILES)])


def run_training(settings: Settings, output: str | None, *, resume: bool) -> None:
    run = bridge.train(settings, output, resume=resume)
    if is_main_process():
        write_text(None, run.to_text())


def run_evaluation(
    model: ReasonerOptions, data: str, *, limit: int | None, plot: str | None, format: str | None, output: str | None
) -> None:
    format = choose_format(format, output, EVALUATION_FORMATS, "an evaluation")
    if plot is not None and Path(plot).suffix.lower() not in PLOT_FORMATS:
        raise InputError(f"cannot draw {plot}: end the name in one of {', '.join(PLOT_FORMATS)}")
    model.check_paths(data, output, plot)
    questions = read_questions(data).take(limit).require_labels()
    result = bridge.evaluate(model.load(), questions, plot)
    write_text(output, result.to_json() if format == "json" else result.to_text())


def run_prediction(
    model: ReasonerOptions, data: str, *, limit: int | None, explain: bool, format: str | None, output: str | None
) -> None:
    formats, subject = (EXPLANATION_FORMATS, "an explanation") if explain else (PREDICTION_FORMATS, "a prediction")
    format = choose_format(format, output, formats, subject)
    if format == "npy" and output in (None, STDIN):
        raise InputError("the npy format needs a file, as in --output test_preds.npy")
    model.check_paths(data, output)
    questions = read_questions(data).take(limit)
    if format == "html" and len(questions) > MAX_QUESTIONS_IN_REPORT:
        raise LimitError(f"an HTML report holds at most {MAX_QUESTIONS_IN_REPORT} questions: add --limit")
    reasoner = model.load()
    if explain:
        from logicqa.bridge.inference.explanation import write_explanations

        write_explanations(reasoner.explain_all(questions), format, output)
    else:
        from logicqa.bridge.inference.predictions import write_predictions

        write_predictions(reasoner.predict_all(questions), format, output)


def run_preparation(
    data: str, output: str, *, rules: str | None, depth: int | None, limit: int | None, workers: int, parser: str | None
) -> None:
    check_output(output, [data, rules])
    config = replace(GraphConfig.for_model("adalogn", rules=rules, depth=depth), hints=True)
    questions = read_questions(data).take(limit).with_graphs(config, parser, workers)
    questions.save(output)
    log_notice(f"Wrote {format_count(len(questions), 'question')} with graphs to {output}.")
