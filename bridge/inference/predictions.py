"""A model's answer to a question, and its output formats."""

import csv
import io
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np
from pydantic import TypeAdapter, ValidationError

from logicqa.bridge.data.questions import LETTERS, Question
from logicqa.logic.errors import InputError
from logicqa.logic.files import FilePath, atomic_path, make_printable, write_text

FORMULA_PREFIXES = ("=", "+", "-", "@", "\t", "\r")


def validate_result[Result](record_type: type[Result], data: Mapping[str, Any], name: str) -> Result:
    """`data` as a `record_type`. Unknown keys are ignored."""
    try:
        return TypeAdapter(record_type).validate_python(data)
    except ValidationError as error:
        from logicqa.logic.serialization import describe_validation_error

        raise InputError(f"cannot load the {name}: {describe_validation_error(error)}") from None


@dataclass(frozen=True)
class _PredictionRecord:
    id: str | int | None
    answer: int
    probabilities: tuple[float, ...]


@dataclass(frozen=True)
class Prediction:
    question: Question = field(repr=False)
    answer: int  # from 0
    probabilities: tuple[float, ...]
    truncated: bool = False

    def to_dict(self) -> dict[str, Any]:
        return {"id": self.question.id, "answer": self.answer, "probabilities": list(self.probabilities)}

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> Self:
        """Loads a line of `predict --format json`. That has only the question's id, so its texts are empty."""
        record = validate_result(_PredictionRecord, data, cls.__name__)
        if not 0 <= record.answer < len(record.probabilities) <= len(LETTERS):
            raise InputError(f"cannot load the {cls.__name__}: the field answer is no index of probabilities")
        return cls(
            Question("", "", ("",) * len(record.probabilities), id=record.id), record.answer, record.probabilities
        )

    def to_text(self) -> str:
        name = "" if self.question.id is None else f"{self.question.id}: "
        option = " ".join(self.question.options[self.answer].split())
        return f"{name}{LETTERS[self.answer]} ({self.probabilities[self.answer]:.0%}) {option}\n"


def write_predictions(predictions: Sequence[Prediction], format: str, output: FilePath | None) -> None:
    """`npy` is the flat array of answers that ReClor's leaderboard takes, and needs an output."""
    if format == "npy":
        assert output is not None
        with atomic_path(output) as temporary, temporary.open("wb") as file:
            np.save(file, np.array([prediction.answer for prediction in predictions], dtype=np.int64))
    elif format == "json":
        write_text(output, "".join(json.dumps(prediction.to_dict()) + "\n" for prediction in predictions))
    elif format == "csv":
        write_text(output, make_printable(_format_csv(predictions)))
    else:
        write_text(output, make_printable("".join(prediction.to_text() for prediction in predictions)))


def _format_csv(predictions: Sequence[Prediction]) -> str:
    column_count = max(len(prediction.probabilities) for prediction in predictions)
    table = io.StringIO()
    # Text is quoted, so that a spreadsheet which splits at semicolons finds no cell inside an id.
    writer = csv.writer(table, lineterminator="\n", quoting=csv.QUOTE_NONNUMERIC)
    table.write(",".join(["id", "answer", *(f"probability_{index}" for index in range(column_count))]) + "\n")
    for prediction in predictions:
        name = prediction.question.id
        if isinstance(name, str) and name.startswith(FORMULA_PREFIXES):
            name = f"'{name}"
        empty_cells = [""] * (column_count - len(prediction.probabilities))
        writer.writerow([name, prediction.answer, *prediction.probabilities, *empty_cells])
    return table.getvalue()
