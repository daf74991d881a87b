"""Looks words up in LemmInflect's tables.

LemmInflect parses both tables in full on first use, which takes longer than reading a page of text. A binary search
of their lines starts at once.
"""

import gzip
from bisect import bisect_left
from collections.abc import Iterator
from functools import cache, lru_cache
from importlib.util import find_spec
from pathlib import Path

_VERB_TAGS = ("VBD", "VBN", "VBG", "VBZ")


@cache
def _load_table(table: str) -> list[str]:
    spec = find_spec("lemminflect")  # importing the package would load spaCy and torch
    assert spec is not None and spec.origin is not None
    packed = (Path(spec.origin).parent / "resources" / f"{table}_lu.csv.gz").read_bytes()
    return sorted(gzip.decompress(packed).decode().splitlines())


def _iter_rows(table: str, word: str) -> Iterator[list[str]]:
    lines, prefix = _load_table(table), word + ","
    index = bisect_left(lines, prefix)
    while index < len(lines) and lines[index].startswith(prefix):
        yield lines[index].removeprefix(prefix).split(",")
        index += 1


@lru_cache(maxsize=1 << 16)
def get_lemmas(word: str) -> dict[str, list[str]]:
    """The word's lemmas under each of NOUN, VERB, ADJ and ADV that it can be."""
    return {category.upper(): forms.split("/") for category, forms in _iter_rows("lemma", word)}


@lru_cache(maxsize=1 << 14)
def get_verb_forms(lemma: str) -> dict[str, list[str]]:
    """The spellings of a verb by Penn tag. A verb that the table lacks is regular."""
    for category, *forms in _iter_rows("infl", lemma):
        if category == "verb" and len(forms) == len(_VERB_TAGS):
            return {tag: (form or forms[0]).split("/") for tag, form in zip(_VERB_TAGS, forms, strict=True)}
    stem = lemma.removesuffix("e")
    third = lemma + ("es" if lemma.endswith(("s", "x", "z", "ch", "sh")) else "s")
    return {"VBD": [stem + "ed"], "VBN": [stem + "ed"], "VBG": [stem + "ing"], "VBZ": [third]}
