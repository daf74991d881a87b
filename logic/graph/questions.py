"""The graphs of multiple-choice questions: one for each option, with the extensions that a network may admit."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from os import PathLike

from logicqa.logic.errors import InputError
from logicqa.logic.graph.discourse import Grain, Unit, discourse_units
from logicqa.logic.option_graph import DISCOURSE_LABELS, Edge, OptionGraph, OptionNode
from logicqa.logic.rules import RuleSet, load_rules

_GRAINS: dict[str, Grain] = {"dagn": "edu", "dagn-clause": "clause", "dagn-sentence": "sentence"}


def build_option_graphs(
    questions: Iterable[tuple[str, Sequence[str]]],
    kind: str = "tlg",
    rules: str | PathLike[str] | RuleSet = "adalogn",
    depth: int = 2,
    parser: str | None = None,
) -> Iterator[tuple[OptionGraph, ...]]:
    """For each context and its options, the graph of every option.

    `kind` is "tlg" for AdaLoGN, or "dagn", "dagn-clause" or "dagn-sentence", which need no parser. Both sides always
    have a node: a text that cannot be read is a single one.
    """
    if kind in _GRAINS:
        return (_build_discourse_graphs(context, options, _GRAINS[kind]) for context, options in questions)
    if kind != "tlg":
        raise InputError(f"there is no graph named {kind!r}: choose from tlg, {', '.join(_GRAINS)}")
    from logicqa.logic.graph.options import build_logic_graphs  # imports spaCy, which DAGN's graphs do not need

    return build_logic_graphs(iter(questions), load_rules(rules), depth, parser)


def _build_discourse_graphs(context: str, options: Sequence[str], grain: Grain) -> tuple[OptionGraph, ...]:
    def build_side(text: str, in_option: bool) -> list[tuple[OptionNode, Unit]]:
        units = discourse_units(text, grain) or [Unit((0, len(text)), after_connective=False)]
        return [(OptionNode(text[slice(*unit.span)], in_option, unit.span), unit) for unit in units]

    graphs, context_nodes = [], build_side(context, False)
    for option in options:
        chain = context_nodes + build_side(option, True)
        edges: list[Edge] = []
        for left, right in pairwise(range(len(chain))):
            label = DISCOURSE_LABELS.index("connective" if chain[right][1].after_connective else "punctuation")
            edges += [(left, label, right), (right, label, left)]
        graphs.append(OptionGraph(tuple(node for node, _ in chain), tuple(edges)))
    return tuple(graphs)
