"""Reads a JSON Lines file as rows. A malformed line becomes a row with an `error`."""

import codecs
import json
import os
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from logicqa.logic.document import Document
from logicqa.logic.errors import InputError, LimitError
from logicqa.logic.files import MAX_TEXT_BYTES, STDIN, FilePath, decode, get_display_name, read_lines


@dataclass(frozen=True, slots=True)
class Row:
    id: Any
    text: str | Document = ""
    claim: str = ""
    question: str = ""
    given: Any = ()  # validated by the job, as is `answers`
    answers: Any = ()
    line: int = 1
    error: str | None = None


def measure_text(text: object) -> int:
    """The length in characters, or 0 for a value that is no text, which its reader will refuse."""
    return len(text.text) if isinstance(text, Document) else len(text) if isinstance(text, str) else 0


def read_rows(path: FilePath, fields: Mapping[str, Any]) -> Iterator[Row]:
    """A row for each line that is not blank. `fields` maps the fields to read to their defaults."""
    is_empty = True
    for number, line in enumerate(read_lines(path, MAX_TEXT_BYTES), start=1):
        record: dict[str, Any] = {}
        if is_empty and line.removeprefix(codecs.BOM_UTF8).lstrip().startswith(b"["):
            raise InputError(
                f"{get_display_name(path)} is a JSON array: a batch has one object on each line, and no brackets"
            )
        try:
            if (parsed := _parse_line(line)) is None:
                continue
            record = parsed
            values = {name: _get_field(record, name, default) for name, default in fields.items()}
            row = Row(record.get("id", number), line=number, **values)
        except InputError as error:
            row = Row(record.get("id", number), line=number, error=str(error))
        is_empty = False
        yield row
    if is_empty:
        raise InputError(f"{get_display_name(path)} is empty")


def count_rows(path: FilePath) -> int | None:
    """For a progress bar. None for a pipe, which can be read only once."""
    if path == STDIN or not os.path.isfile(path):
        return None
    return sum(not line.isspace() for line in read_lines(path, MAX_TEXT_BYTES))


def _parse_line(line: bytes) -> dict[str, Any] | None:
    """The line's object with its keys in lower case, or None for a blank line. NaN is read as null."""
    if len(line) > MAX_TEXT_BYTES:
        raise LimitError(f"the row is larger than the limit of {MAX_TEXT_BYTES:,} bytes")
    if not (source := decode(line, "the row").strip()):
        return None
    try:
        record = json.loads(source, parse_constant=lambda _: None, strict=False)
    except json.JSONDecodeError as error:
        raise InputError(f"not JSON at column {error.colno} ({error.msg}); a batch has one object a line") from None
    except (ValueError, RecursionError) as error:
        raise InputError(f"not JSON ({error})") from None
    if not isinstance(record, dict):
        raise InputError('the row is not an object such as {"id": 1, "text": "..."}')
    # Sorted so that "text" wins over "Text" where a row has both.
    return {key.strip().lower(): value for key, value in sorted(record.items())}


def _get_field(record: Mapping[str, Any], name: str, default: Any) -> Any:
    """A field whose default is None is required, and one whose default is not a tuple must be a string."""
    value = default if record.get(name) is None else record[name]
    if value is None:
        raise InputError(f'the row has no "{name}"; its keys are {json.dumps(list(record))}')
    if not isinstance(value, str) and not isinstance(default, tuple):
        raise InputError(f'"{name}" is not a string')
    return value
