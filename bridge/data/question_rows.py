"""Converts records from any file format to questions. Nothing is dropped or relabelled silently."""

import math
import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any, NamedTuple

from logicqa.bridge.data.labels import RawLabel, resolve_labels
from logicqa.bridge.data.questions import LETTERS, Question, create_question, normalize_characters
from logicqa.bridge.data.records import FIELDS, OPTION_COLUMN, Record, get_option_columns, normalize_name, parse_literal
from logicqa.bridge.data.text_formats import split_off_question
from logicqa.bridge.progress import log_notice
from logicqa.logic.errors import InputError

LETTER_PREFIX = re.compile(r"[(\[]?([A-Za-z])[.):\]]\s*")
NO_LABEL = ("", "-1")  # test sets on model hubs mark hidden labels with -1
# Fields of public data sets that are no input to a model.
METADATA_FIELDS = (
    *("explanation", "rationale", "solution", "cotcontent", "fact1", "combinedfact", "fact2", "formattedquestion"),
    *("ctxa", "ctxb", "activitylabel", "sent1", "sent2", "unnamed0", "index", "idx", ""),
)
KNOWN_FIELDS = frozenset([*METADATA_FIELDS, *(name for aliases in FIELDS.values() for name in aliases)])
MIN_PROSE_WORDS = 5


class _Row(NamedTuple):
    location: str
    fields: dict[str, Any]  # by normalised name, without missing values
    original: Mapping[Any, Any]

    def get_field(self, field: str) -> Any:
        return next((self.fields[name] for name in FIELDS[field] if name in self.fields), None)

    def iter_unknown_fields(self) -> Iterator[tuple[Any, str]]:
        for name, value in self.original.items():
            is_known = normalize_name(name) in KNOWN_FIELDS or OPTION_COLUMN.fullmatch(normalize_name(name))
            if not is_known and isinstance(value, str | int | float):
                yield name, _to_text(value)


def convert_records(records: Iterable[Record], source: str, type_names: Sequence[str] = ()) -> list[Question]:
    rows = [row for record in records for row in _expand_record(record, source)]
    if not rows:
        raise InputError(f"{source} holds no questions")
    has_both_texts = _has_context_and_question(rows, source)
    questions, labels = [], {}
    for index, row in enumerate(rows):
        with _prefix_errors(row.location):
            question, label = _convert_row(row, index, has_both_texts, type_names)
        questions.append(question)
        if label:
            labels[index] = label
    for index, resolved in zip(labels, resolve_labels(list(labels.values()), source), strict=True):
        questions[index] = replace(questions[index], label=resolved)
    _report_unread_labels([pair for pair in zip(rows, questions, strict=True) if pair[1].label is None], source)
    return questions


@contextmanager
def _prefix_errors(location: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise type(error)(f"{location}: {error}") from None


def _expand_record(record: Record, source: str) -> Iterator[_Row]:
    """One row, or one for each question of a RACE article."""
    location = f"{source}, {record.location}"
    if not isinstance(record.fields, Mapping):
        raise InputError(f"{location}: expected an object with a context, a question and options")
    values = {name: _to_builtin(value) for name, value in record.fields.items()}
    fields = {normalize_name(name): value for name, value in values.items() if not _is_missing(value)}
    if isinstance(fields.get("question"), Mapping):  # ARC nests the stem and the choices
        fields |= {normalize_name(name): value for name, value in fields.pop("question").items()}
    if not isinstance(stems := fields.get("questions"), list):
        yield _Row(location, fields, values)
        return
    options, answers = fields.pop("options", None), fields.pop("answers", [None] * len(stems))
    if not all(isinstance(column, list) and len(column) == len(stems) for column in (options, answers)):
        raise InputError(
            f"{location}: options and answers must be lists with an item for each of {len(stems)} questions"
        )
    for number, (stem, choices, answer) in enumerate(zip(stems, options, answers, strict=True), 1):
        identifier = {"id": f"{fields['id']}-{number}"} if "id" in fields else {}
        row_fields = fields | identifier | {"question": stem, "options": choices, "label": answer}
        yield _Row(f"{location}, question {number}", row_fields, values)


def _has_context_and_question(rows: Sequence[_Row], source: str) -> bool:
    """ARC, MMLU and HellaSwag have only one of the two. Then no unknown field may hold the other."""
    absent = [field for field in ("context", "question") if all(row.get_field(field) is None for row in rows)]
    for field in absent:
        for name, text in rows[0].iter_unknown_fields():
            if len(text.split()) >= MIN_PROSE_WORDS or text.endswith("?"):
                raise InputError(
                    f"{source} has no field named {' or '.join(FIELDS[field][:2])}, and its field {name!r} holds text: "
                    f"rename that to {field}, or remove it"
                )
    return len(absent) != 1


def _convert_row(
    row: _Row, index: int, has_both_texts: bool, type_names: Sequence[str]
) -> tuple[Question, RawLabel | None]:
    """The question, and its label unless it has none or the row's own keys resolve it."""
    for field in ("context", "question") if has_both_texts else ():
        if row.get_field(field) is None:
            raise InputError(f"there is no {field}: name its field {' or '.join(FIELDS[field][:2])}")
    context, stem = _to_text(row.get_field("context")), _to_text(row.get_field("question"))
    if not has_both_texts and not context:
        context, stem = split_off_question(stem)
    columns, listed = get_option_columns(row.original), row.get_field("options")
    options, keys = (_read_option_columns(columns), []) if listed is None else _read_option_list(listed)
    question = create_question(context, stem, _strip_letters(options))
    identifier, label = row.get_field("id"), row.get_field("label")
    identifier = identifier if isinstance(identifier, int) else _to_text(identifier) or index
    question = replace(question, id=identifier, types=_read_types(row.get_field("types"), type_names))
    text = normalize_characters(_to_text(label))
    if text in NO_LABEL:
        return question, None
    if text.upper() in keys:
        return replace(question, label=keys.index(text.upper())), None
    if any(map(str.isdigit, keys)) and text not in question.options:
        raise InputError(f"the label {text[:40]!r} is none of the options' keys {', '.join(keys)}")
    return question, RawLabel(
        row.location, text, question.options, isinstance(label, int | float), "0" not in columns and "1" in columns
    )


def _report_unread_labels(unlabelled: Sequence[tuple[_Row, Question]], source: str) -> None:
    """Names each unknown field whose values could all be labels, counted from 0 or from 1."""
    could_be_labels: dict[Any, bool] = {}
    for row, question in unlabelled:
        for name, text in row.iter_unknown_fields():
            label = RawLabel(row.location, normalize_characters(text), (*question.options, ""))
            could_be_labels[name] = could_be_labels.get(name, True) and label.option_index is not None
    for name in filter(could_be_labels.get, could_be_labels):
        log_notice(f"The field {name!r} of {source} was not read. If it holds the labels, rename it to label.")


def _to_builtin(value: Any) -> Any:
    """NumPy's arrays and scalars, as a DataFrame holds them, become lists and Python's scalars."""
    if isinstance(value, Mapping):
        return {name: _to_builtin(item) for name, item in value.items()}
    return value.tolist() if hasattr(value, "tolist") else value


def _is_missing(value: Any) -> bool:
    return value is None or (isinstance(value, float) and math.isnan(value))


def _to_text(value: Any) -> str:
    if isinstance(value, Mapping | list | tuple | bytes):
        raise InputError(f"expected text, not {str(value)[:40]}")
    text = "" if _is_missing(value) else unicodedata.normalize("NFC", str(value))
    return re.sub(r" ?\n ?", "\n", re.sub(r"[^\S\n]+", " ", text.replace("\u200b", ""))).strip()


def _read_option_columns(columns: Mapping[str, Any]) -> list[str]:
    if not columns:
        raise InputError("there are no options: give a list named options or answers, or fields A, B, C, ...")
    options = [_to_text(value) for value in columns.values()]
    while options and not options[-1]:  # a question with fewer options than the table has columns
        options.pop()
    return options


def _read_option_list(value: Any) -> tuple[list[str], list[str]]:
    """The options' texts, and their keys if each has its own, as in ARC."""
    value, keys = parse_literal(value) if isinstance(value, str) else value, []
    if isinstance(value, list) and value and all(isinstance(item, Mapping) and "text" in item for item in value):
        value = {name: [item.get(name) for item in value] for name in ("text", "label")}
    if isinstance(value, Mapping) and "text" in value:
        value, keys = value["text"], value.get("label", [])
    elif isinstance(value, Mapping):
        return _read_option_columns(get_option_columns(value)), []
    if not isinstance(value, list | tuple):
        raise InputError('the options must be a list, such as ["first", "second"], or be in fields A, B, C, ...')
    if not isinstance(keys, list) or len(keys) not in (0, len(value)):
        raise InputError(f"the {len(value)} options need a label each, or none")
    return list(map(_to_text, value)), [_to_text(key).upper() for key in keys]


def _strip_letters(options: list[str]) -> list[str]:
    """Removes prefixes such as "(A)" or "B.", if every option starts with its own letter."""
    prefixes = [prefix for option in options if (prefix := LETTER_PREFIX.match(option))]
    stripped = [prefix.string[prefix.end() :] for prefix in prefixes]
    is_lettered = "".join(prefix[1].upper() for prefix in prefixes) == LETTERS[: len(options)]
    return stripped if is_lettered and any(stripped) else options


def _read_types(value: Any, type_names: Sequence[str]) -> tuple[str, ...]:
    if isinstance(value, Mapping):
        value = [name for name, applies in value.items() if applies]
    types = map(_to_text, value if isinstance(value, list | tuple) else [value])
    names_by_number = {str(number): name for number, name in enumerate(type_names)}
    return tuple(dict.fromkeys(names_by_number.get(name, name) for name in types if name))
