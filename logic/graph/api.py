"""From texts to graphs. The reader is imported late, as `Graph.from_dict` and prepared questions need no spaCy."""

from collections.abc import Iterable, Iterator
from os import PathLike

from logicqa.logic.document import Document
from logicqa.logic.errors import InputError
from logicqa.logic.graph.discourse import discourse_graph
from logicqa.logic.graph.types import Graph
from logicqa.logic.rules import RuleSet, load_rules


def infer_graph(
    text: str | Document,
    rules: str | PathLike[str] | RuleSet = "classical",
    depth: int | None = None,
    graph: str = "tlg",
    parser: str | None = None,
) -> Graph:
    """The text's propositions and their relations, with all that the rules derive in at most `depth` steps.

    `rules` is "classical", "adalogn" or a rule file. `graph="dagn"` gives DAGN's discourse graph instead.

    >>> [node.text for node in infer_graph("If it rains, the match is off. It rains.").derived]
    ['the match is off']
    """
    return next(infer_graphs([text], rules, depth, graph, parser))


def infer_graphs(
    texts: Iterable[str | Document],
    rules: str | PathLike[str] | RuleSet = "classical",
    depth: int | None = None,
    graph: str = "tlg",
    parser: str | None = None,
) -> Iterator[Graph]:
    """`infer_graph` for each text, in order. Parsing many texts together is faster, and they need not fit in memory."""
    if isinstance(texts, str | Document):
        raise InputError("infer_graphs takes a list of texts: for one text, use infer_graph")
    if graph not in ("tlg", "dagn"):
        raise InputError(f"there is no graph named {graph!r}: choose tlg or dagn")
    if depth is not None and depth < 0:
        raise InputError(f"the depth must be 0 or more, not {depth}")
    if graph == "dagn":
        return map(_english_discourse_graph, texts)
    rules = load_rules(rules)
    from logicqa.logic.english import read_many
    from logicqa.logic.graph.logic_graph import build_logic_graph

    return (build_logic_graph(reading, rules, depth) for reading in read_many(texts, parser))


def _english_discourse_graph(text: str | Document) -> Graph:
    from logicqa.logic.english import require_english

    graph = discourse_graph(text)
    require_english(text, "text")
    return graph
