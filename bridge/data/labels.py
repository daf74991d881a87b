"""Resolves the labels of a file, which may be letters, indices or the options' texts, to indices from 0."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from logicqa.bridge.data.questions import LETTERS
from logicqa.bridge.progress import log_notice
from logicqa.logic.errors import InputError

LETTER_LABEL = re.compile(r"(?:option\s+)?[(\[]?([a-z])[.)\]]?", re.IGNORECASE)
NUMBER_LABEL = re.compile(r"-?\d{1,9}(?:[.,]0+)?")
MIN_CONCLUSIVE_LABELS = 16  # with four equally likely options, so many labels without a 0 occur in 1% of files


class RawLabel(NamedTuple):
    location: str
    text: str
    options: Sequence[str]
    is_number: bool = False  # by its type in the file, so it cannot be the text of an option
    has_one_based_columns: bool = False

    @property
    def index_by_text(self) -> int | None:
        return self.options.index(self.text) if self.text in self.options and not self.is_number else None

    @property
    def index_by_key(self) -> int | None:
        if letter := LETTER_LABEL.fullmatch(self.text):
            return ord(letter[1].lower()) - ord("a")
        return int(re.split("[.,]", self.text)[0]) if NUMBER_LABEL.fullmatch(self.text) else None

    @property
    def option_index(self) -> int | None:
        index = self.index_by_text if self.index_by_key is None else self.index_by_key
        return index if index in range(len(self.options)) else None


def resolve_labels(labels: Sequence[RawLabel], source: str) -> list[int]:
    """The whole file decides how its labels are interpreted."""
    by_text = [index for label in labels if (index := label.index_by_text) is not None]
    if len(by_text) == len(labels):
        if any(label.index_by_key is None for label in labels):
            return by_text
        for label in labels:
            if label.index_by_key != label.index_by_text:
                raise InputError(
                    f"{label.location}: the label {label.text!r} may be the text of an option or its index"
                )
    else:
        _check_number_labels(labels, source)
    return list(map(_get_index, labels))


def _get_index(label: RawLabel) -> int:
    if label.option_index is None:
        count = len(label.options)
        raise InputError(
            f"{label.location}: the label {label.text[:40]!r} names none of the {count} options: "
            f"use 0 to {count - 1}, A to {LETTERS[count - 1]}, or the option's text"
        )
    return label.option_index


def _check_number_labels(labels: Sequence[RawLabel], source: str) -> None:
    """Refuses numbers that seem to count from 1, and logs a notice for those that might."""
    numeric = [label for label in labels if NUMBER_LABEL.fullmatch(label.text)]
    numbers = [(label.index_by_key or 0, len(label.options)) for label in numeric]
    letter = next((label for label in labels if LETTER_LABEL.fullmatch(label.text)), None)
    if numeric and letter:
        raise InputError(
            f"{numeric[0].location}: the label {numeric[0].text!r} is a number where others are letters, such as "
            f"{letter.text!r}, so it may count from 0 or from 1: write all labels in one form"
        )
    if not numeric or not all(1 <= number <= count for number, count in numbers):
        return
    is_conclusive = len(numbers) >= MIN_CONCLUSIVE_LABELS and len(set(numbers)) > 1
    if is_conclusive or numeric[0].has_one_based_columns or any(number == count for number, count in numbers):
        raise InputError(
            f"{source}: no label is 0, so they may count from 1: count them from 0, or write them as letters"
        )
    log_notice(f"No label in {source} is 0. They are read as counting from 0, so 1 is the second option.")
