"""Reads questions from a file or a table in memory.

A file's content determines its format: JSON, JSON Lines, CSV, Parquet, LogiQA's text or typed text, gzipped or not.
"""

import csv
import gzip
import io
import json
import os
import re
import zlib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Any

from logicqa.bridge.data.question_rows import convert_records
from logicqa.bridge.data.question_sets import QuestionSet, is_prepared, parse_prepared
from logicqa.bridge.data.questions import LETTERS
from logicqa.bridge.data.records import Record, extract_rows, is_header, normalize_name, number_rows
from logicqa.bridge.data.text_formats import is_logiqa, parse_logiqa, parse_typed_text
from logicqa.logic.errors import InputError, LimitError
from logicqa.logic.files import FilePath, decode_file, get_display_name, read_text

# The iterables are a `datasets.Dataset`, a pandas DataFrame, dictionaries, or a dictionary of columns.
type QuestionSource = FilePath | QuestionSet | Iterable[Any]

MAX_BYTES = 2 * 10**9
MAX_TITLE_ROWS = 20
SAMPLED_PASSAGES, SAMPLED_CHARACTERS = 10, 200
TYPE_NAMES = "question_type_names.json"  # ReClor numbers its types, and names them in this file
PARQUET_SIGNATURE, GZIP_SIGNATURE = b"PAR1", b"\x1f\x8b"


def read_questions(source: QuestionSource) -> QuestionSet:
    if isinstance(source, QuestionSet):
        return source
    if not isinstance(source, str | os.PathLike):
        name = f"the {type(source).__name__}"
        return _build_question_set(number_rows(_get_table_rows(source, name)), name)
    name, signature = get_display_name(source), _read_signature(source)
    if signature == PARQUET_SIGNATURE:
        records = _read_parquet(source)
    else:
        text = _read_gzip(source) if signature.startswith(GZIP_SIGNATURE) else read_text(source, MAX_BYTES)
        if is_prepared(text):
            return parse_prepared(text, name)
        records = _parse_text(text, name)
    return _build_question_set(records, name, _read_type_names(source))


def _build_question_set(records: Iterable[Record], name: str, type_names: Iterable[str] = ()) -> QuestionSet:
    questions = convert_records(records, name, list(type_names))
    from logicqa.logic.english import require_english  # imports spaCy, which a prepared file does not need

    sample = questions[:: len(questions) // SAMPLED_PASSAGES + 1]
    require_english("\n\n".join(each.context[:SAMPLED_CHARACTERS] for each in sample), f"data in {name}")
    return QuestionSet(name, tuple(questions))


def _get_table_rows(table: Any, name: str) -> Iterable[Any]:
    if hasattr(table, "itertuples"):  # pandas
        _check_unique_columns(table.columns, name)
        return table.to_dict("records")  # type: ignore[no-any-return]
    if isinstance(table, Mapping):
        if not is_header(table):
            raise InputError(f"{name} has the keys {list(table)[:5]}: pass one split, or columns with the options")
        return extract_rows(table) or [table]
    if isinstance(table, bytes) or not isinstance(table, Iterable):
        raise InputError(f"cannot read questions from {name}: pass a path, a Dataset, a DataFrame or dictionaries")
    return table


def _parse_text(text: str, name: str) -> Iterable[Record]:
    if re.match(r'\s*(\{|\[\s*([{\["\]\d]|$))', text):
        return _parse_json(text, name)
    if is_logiqa(text):
        return parse_logiqa(text, name)
    if (rows := _parse_table(text, name)) is not None:
        return rows
    if records := _parse_headerless_table(text) or list(parse_typed_text(text, name)):
        return records
    raise InputError(
        f"{name} holds no questions: expected JSON, a table with columns for the context, question and options, "
        "or a passage and a question followed by options A., B., ..."
    )


def _parse_json(text: str, name: str) -> Iterator[Record]:
    """One JSON value or many, each a question, a list of questions, or a table of them."""
    decoder, position, line = json.JSONDecoder(strict=False), 0, 1
    while match := re.compile(r"\S").search(text, position):
        line += text.count("\n", position, match.start())
        try:
            value, position = decoder.raw_decode(text, match.start())
        except json.JSONDecodeError as error:
            raise InputError(f"{name}, line {error.lineno}, column {error.colno}: bad JSON ({error.msg})") from None
        except (RecursionError, ValueError):
            raise InputError(f"{name}, line {line}: the JSON is nested too deeply or has too long a number") from None
        rows = extract_rows(value) if isinstance(value, dict) else value
        yield from number_rows(rows) if isinstance(rows, list) else [Record(f"line {line}", value)]
        line += text.count("\n", match.start(), position)


def _create_csv_reader(text: str, delimiter: str) -> Any:
    # Strict, or an unclosed quote would swallow the rows after it.
    return csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=True)


def _parse_table(text: str, name: str) -> Iterator[Record] | None:
    for delimiter in ",;\t|":
        reader, header = _create_csv_reader(text, delimiter), None
        with suppress(csv.Error):
            header = next(filter(is_header, islice(reader, MAX_TITLE_ROWS)), None)
        if header:
            return _parse_table_rows(header, reader, name)
    return None


def _check_unique_columns(header: Iterable[object], name: str) -> None:
    names = list(filter(None, map(normalize_name, header)))
    if duplicates := [each for each in names if names.count(each) > 1]:
        raise InputError(f"{name} has two columns named {duplicates[0]!r}")


def _parse_table_rows(header: list[str], reader: Any, name: str) -> Iterator[Record]:
    _check_unique_columns(header, name)
    location = f"line {reader.line_num + 1}"
    try:
        for cells in reader:
            if any(cell.strip() for cell in cells[len(header) :]):
                raise InputError(f"{name}, {location}: the row has more cells than the header: is a quote missing?")
            if any(cell.strip() for cell in cells) and cells != header:
                yield Record(location, dict(zip(header, cells + [""] * len(header), strict=False)))
            location = f"line {reader.line_num + 1}"
    except csv.Error as error:
        raise InputError(f"{name}, {location}: {error}: is a quote missing?") from None


def _parse_headerless_table(text: str) -> list[Record]:
    """MMLU's original CSV: the question, four options and the answer's letter."""
    with suppress(csv.Error):
        rows = list(filter(any, _create_csv_reader(text, ",")))
        if all(len(row) == 6 and row[5] in set(LETTERS[:4]) for row in rows):
            return list(number_rows({"question": row[0], "options": row[1:5], "label": row[5]} for row in rows))
    return []


def _read_signature(path: FilePath) -> bytes:
    with suppress(OSError):  # `read_text` reports the cause
        if Path(path).is_file():
            with open(path, "rb") as file:
                return file.read(4)
    return b""


def _read_gzip(path: FilePath) -> str:
    name = get_display_name(path)
    try:
        with gzip.open(path) as file:
            data = file.read(MAX_BYTES + 1)
    except (OSError, EOFError, zlib.error):
        raise InputError(f"{name} is a damaged gzip file") from None
    if len(data) > MAX_BYTES:
        raise LimitError(f"{name} unpacks to more than the limit of {MAX_BYTES:,} bytes")
    return decode_file(data, name)


def _read_parquet(path: FilePath) -> Iterable[Record]:
    import pyarrow.parquet

    try:
        return number_rows(pyarrow.parquet.ParquetFile(path).read().to_pylist())
    except (pyarrow.ArrowException, OSError, ValueError):
        raise InputError(f"{get_display_name(path)} is a damaged Parquet file") from None


def _read_type_names(path: FilePath) -> list[str]:
    with suppress(InputError, ValueError, TypeError):
        return [str(name) for name in json.loads(read_text(Path(path).with_name(TYPE_NAMES)))]
    return []
