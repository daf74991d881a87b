"""DAGN's discourse graph (Huang et al. 2021): a text split at punctuation and connectives, and joined in a chain."""

import re
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from typing import Literal

from logicqa.grammars import load_lexicon
from logicqa.logic.document import Document, to_document
from logicqa.logic.errors import InputError
from logicqa.logic.formula import Span
from logicqa.logic.graph.types import Edge, Graph, Node

type Grain = Literal["edu", "clause", "sentence"]


@dataclass(frozen=True, slots=True)
class Unit:
    span: Span
    after_connective: bool  # a connective is among the delimiters that separate it from the unit before


def discourse_units(text: str, grain: Grain = "edu") -> list[Unit]:
    """The units between delimiters. The coarser grains are the paper's clause-node and sentence-node ablations."""
    units, start, after_connective = [], 0, False
    for delimiter in _compile_delimiters(grain).finditer(text):
        piece = text[start : delimiter.start()]
        if any(map(str.isalnum, piece)):
            units.append(Unit((delimiter.start() - len(piece.lstrip()), start + len(piece.rstrip())), after_connective))
            after_connective = False
        after_connective |= delimiter[0][:1].isalpha()
        start = delimiter.end()
    return units


def discourse_graph(source: str | Document) -> Graph:
    text = source if isinstance(source, str) else to_document(source).text
    units = discourse_units(text)
    if not units:
        raise InputError("the text holds no words")
    nodes = [
        Node(f"n{number}", " ".join(text[slice(*unit.span)].split()), unit.span, (unit.span,))
        for number, unit in enumerate(units, 1)
    ]
    edges: list[Edge] = []
    for (left, right), unit in zip(pairwise(nodes), units[1:], strict=True):
        relation = "connective" if unit.after_connective else "punctuation"
        edges.append(Edge(f"e{len(edges) + 1}", left.id, right.id, relation))
        edges.append(Edge(f"e{len(edges) + 1}", right.id, left.id, relation))
    return Graph(text, "dagn", tuple(nodes), tuple(edges))


@cache
def _compile_delimiters(grain: Grain) -> re.Pattern[str]:
    """Matches each delimiter, and the end of the text. A mark inside a number ("3.5", "10:30") delimits nothing."""
    table = load_lexicon("discourse")
    marks = re.escape("." if grain == "sentence" else table["punctuation"])
    choices = [rf"(?<!\d)[{marks}]|[{marks}](?!\d)", r"\Z"]
    if grain == "edu":
        longest_first = sorted(table["connectives"], key=len, reverse=True)
        words = "|".join(connective.replace(" ", r"\s+") for connective in longest_first)
        choices.append(rf"(?<![\w-])(?:{words})(?![\w-])")
    return re.compile("|".join(choices), re.IGNORECASE)
