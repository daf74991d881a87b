"""`infer_graphs`, in this process or on the caller's executor."""

from collections.abc import Iterable, Iterator
from concurrent.futures import Executor
from functools import partial
from itertools import chain
from os import PathLike

from logicqa.logic import graph as graph_package
from logicqa.logic.batch.executors import map_buffered, split_into_chunks
from logicqa.logic.batch.rows import measure_text
from logicqa.logic.document import Document
from logicqa.logic.errors import InputError
from logicqa.logic.graph import Graph
from logicqa.logic.rules import RuleSet, load_rules


def infer_graphs(
    texts: Iterable[str | Document],
    rules: str | PathLike[str] | RuleSet = "classical",
    depth: int | None = None,
    graph: str = "tlg",
    parser: str | None = None,
    *,
    executor: Executor | None = None,
    buffer_size: int = 32,
) -> Iterator[Graph]:
    """`infer_graph` for each text, in order. Parsing many texts together is faster, and they need not fit in memory.

    With an `executor`, chunks of up to 64 texts run on it, and at most `buffer_size` chunks are submitted ahead.
    """
    local_graphs = graph_package.infer_graphs(texts, rules, depth, graph, parser)  # validates, and reads no text yet
    if executor is None:
        return local_graphs
    if buffer_size < 1:
        raise InputError(f"buffer_size must be 1 or more, not {buffer_size}")
    infer_chunk = partial(_infer_chunk, rules=load_rules(rules), depth=depth, graph=graph, parser=parser)
    return chain.from_iterable(map_buffered(executor, infer_chunk, split_into_chunks(texts, measure_text), buffer_size))


def _infer_chunk(
    texts: list[str | Document], rules: RuleSet, depth: int | None, graph: str, parser: str | None
) -> list[Graph]:
    return list(graph_package.infer_graphs(texts, rules, depth, graph, parser))
