"""Records, which are rows with named fields, and the table layouts that contain them."""

import ast
import io
import json
import re
import tokenize
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from itertools import takewhile
from typing import Any, NamedTuple

from logicqa.bridge.data.questions import LETTERS

# The aliases of each field, normalised by `normalize_name`. The first that a record has is used.
FIELDS = {
    "context": ("context", "passage", "text", "paragraph", "article", "ctx", "premise", "startphrase", "sentence"),
    "question": ("question", "query", "stem", "questionstem", "goal"),
    "options": ("answers", "options", "choices", "endings"),
    "label": (
        *("label", "answer", "correct", "correctanswer", "correctoption", "answerkey", "answerindex", "gold"),
        *("answeridx", "correctanswerid"),
    ),
    "id": ("idstring", "id", "questionid", "qid"),
    "types": ("questiontype", "type", "types", "subject", "category"),
}
OPTION_COLUMN = re.compile(r"(?:(?:option|answer|choice|ending|opt|sol)s?)?(?P<key>[a-z]|\d+)")


class Record(NamedTuple):
    location: str  # such as "line 7"
    fields: Any


def normalize_name(name: object) -> str:
    return re.sub(r"[\W_]+", "", str(name).lower())


def get_option_columns(fields: Mapping[Any, Any]) -> dict[str, Any]:
    """The values of fields such as "Option A" or "choice_1", by letter or number and in that order."""
    matches = ((OPTION_COLUMN.fullmatch(normalize_name(name)), value) for name, value in fields.items())
    values = {match["key"]: value for match, value in matches if match}
    for keys in (LETTERS.lower(), map(str, range(100)), map(str, range(1, 100))):
        if len(columns := {key: values[key] for key in takewhile(values.__contains__, keys)}) > 1:
            return columns
    return {}


def is_header(names: Iterable[object]) -> bool:
    """Whether `names` include the options, and a context or a question."""
    fields = dict.fromkeys(map(normalize_name, names))
    has_options = any(name in fields for name in FIELDS["options"]) or get_option_columns(fields)
    return bool(has_options) and any(name in fields for name in (*FIELDS["context"], *FIELDS["question"]))


def number_rows(rows: Iterable[Any]) -> Iterator[Record]:
    return (Record(f"row {number}", row) for number, row in enumerate(rows, 1))


def extract_rows(table: Mapping[Any, Any]) -> list[Any] | None:
    """The rows of an object in one of pandas' orientations or with one list of rows. None if it is itself a row."""
    values = list(table.values())
    if values and all(isinstance(value, Mapping) for value in values):
        if is_header(table):  # {column: {index: value}}
            indices = dict.fromkeys(index for column in values for index in column)
            return [{name: column.get(index) for name, column in table.items()} for index in indices]
        if all(map(is_header, values)):  # {index: row}
            return values
    if is_header(table):
        is_columnar = all(isinstance(value, list) and len(value) == len(values[0]) for value in values)
        return [dict(zip(table, row, strict=True)) for row in zip(*values, strict=True)] if is_columnar else None
    with suppress(KeyError, TypeError, ValueError):  # {"columns": names, "data": rows}
        return [dict(zip(table["columns"], row, strict=True)) for row in table["data"]]
    row_lists = [value for value in values if isinstance(value, list) and value and isinstance(value[0], Mapping)]
    return row_lists[0] if len(row_lists) == 1 else None


def parse_literal(text: str) -> Any:
    """A list or a dictionary in one cell, as JSON, Python or NumPy prints it. Any other `text` is returned as it is."""
    for parse in (json.loads, _parse_python_literal):
        with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError, tokenize.TokenError):
            return parse(text)
    return text


def _parse_python_literal(text: str) -> Any:
    """NumPy omits the commas, and Python would then concatenate adjacent strings."""
    source, follows_value = [], False
    for token in tokenize.generate_tokens(io.StringIO(text.strip()).readline):
        if token.string.strip():
            is_scalar = token.type in (tokenize.STRING, tokenize.NUMBER)
            source.append(f",{token.string}" if follows_value and (is_scalar or token.string in "[{") else token.string)
            follows_value = is_scalar or token.string in "]})"
    return ast.literal_eval(_ArrayUnwrapper().visit(ast.parse(" ".join(source), mode="eval")))


class _ArrayUnwrapper(ast.NodeTransformer):
    def visit_Call(self, node: ast.Call) -> Any:
        """`array([...], dtype=object)` -> `[...]`."""
        return self.visit(node.args[0]) if ast.unparse(node.func) == "array" and node.args else node
