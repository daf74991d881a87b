"""Grammars, rule sets and lexicons: what logicqa knows of English and logic, kept as data."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any

DIRECTORY = Path(__file__).parent


@cache
def load_lexicon(name: str) -> dict[str, Any]:
    """The validated tables of `<name>.toml`."""
    from logicqa.grammars.schemas import validate_lexicon  # this module, unlike that one, is imported on Python 3.12

    tables = tomllib.loads((DIRECTORY / f"{name}.toml").read_text(encoding="utf-8"))
    validate_lexicon(name, tables)
    return tables
