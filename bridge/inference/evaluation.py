"""Accuracy with its confidence interval: in all, by question type, and without passages seen in training."""

import json
import math
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any, Self

from logicqa.bridge.data.question_files import QuestionSource, read_questions
from logicqa.bridge.data.question_sets import QuestionSet
from logicqa.bridge.inference.predictions import Prediction, validate_result
from logicqa.bridge.inference.reasoner import Reasoner
from logicqa.bridge.progress import format_count
from logicqa.logic.errors import InputError
from logicqa.logic.files import FilePath, make_printable

Z_95 = 1.959964


def compute_wilson_interval(correct: float, count: int) -> tuple[float, float]:
    """In percent, at 95%."""
    centre = (correct + Z_95**2 / 2) / (count + Z_95**2)
    margin = Z_95 * math.sqrt(correct * (count - correct) / count + Z_95**2 / 4) / (count + Z_95**2)
    return round(100 * abs(centre - margin), 2), round(100 * (centre + margin), 2)


@dataclass(frozen=True)
class Accuracy:
    accuracy: float  # percent
    interval: tuple[float, float]
    count: int

    @classmethod
    def from_predictions(cls, predictions: Sequence[Prediction]) -> Self:
        count = len(predictions)
        correct = sum(prediction.answer == prediction.question.label for prediction in predictions)
        return cls(100 * correct / count, compute_wilson_interval(correct, count), count)

    def __str__(self) -> str:
        low, high = self.interval
        return f"{self.accuracy:.1f}% of {format_count(self.count, 'question')} (95% interval {low:.1f} to {high:.1f})"


@dataclass(frozen=True)
class Evaluation(Accuracy):
    by_type: Mapping[str, Accuracy]
    seen_in_training: int  # questions whose passage the model was trained on
    unseen: Accuracy | None  # of the others, if there are any
    truncated: int

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> Self:
        return validate_result(cls, data, cls.__name__)

    def to_json(self) -> str:
        return json.dumps(self.to_dict()) + "\n"

    def to_text(self) -> str:
        lines = [f"Accuracy: {self}"]
        if self.seen_in_training and self.unseen:
            lines.append(f"Without the {self.seen_in_training:,} whose passage was in the training data: {self.unseen}")
        elif self.seen_in_training:
            lines.append("Every passage was in the training data.")
        if self.by_type:
            lines += ["By question type:", *(f"  {name}: {accuracy}" for name, accuracy in self.by_type.items())]
        return make_printable("".join(f"{line}\n" for line in lines))


def evaluate(reasoner: Reasoner, questions: QuestionSource, relevance_plot: FilePath | None = None) -> Evaluation:
    """Score labelled questions. `relevance_plot` names an image file for AdaLoGN's relevance scores."""
    questions = read_questions(questions).require_labels()
    if relevance_plot is None:
        predictions = reasoner.predict_all(questions)
    else:
        predictions = _predict_and_plot(reasoner, questions, relevance_plot)
    types = sorted({name for question in questions.questions for name in question.types})
    unseen = select_unseen(reasoner, predictions)
    return Evaluation(
        **vars(Accuracy.from_predictions(predictions)),
        by_type={
            name: Accuracy.from_predictions([each for each in predictions if name in each.question.types])
            for name in types
        },
        seen_in_training=len(predictions) - len(unseen),
        unseen=Accuracy.from_predictions(unseen) if unseen else None,
        truncated=sum(prediction.truncated for prediction in predictions),
    )


def select_unseen(reasoner: Reasoner, predictions: Sequence[Prediction]) -> list[Prediction]:
    return [each for each in predictions if each.question.passage_key not in reasoner.checkpoint.passages]


def _predict_and_plot(reasoner: Reasoner, questions: QuestionSet, path: FilePath) -> list[Prediction]:
    from logicqa.bridge.plots import plot_relevance

    settings = reasoner.checkpoint.model.settings
    if not settings.has_scorer:
        raise InputError(f"{settings.name} has no relevance scores to plot")
    traces = reasoner.trace_all(questions)
    scores: dict[str, list[Sequence[float]]] = {}
    for extension in (each for trace in traces for option in trace.extensions for each in option):
        scores.setdefault(extension.candidate.rule, []).append(extension.relevance)
    plot_relevance(dict(sorted(scores.items())), settings.iterations, settings.threshold, path)
    return [trace.prediction for trace in traces]
