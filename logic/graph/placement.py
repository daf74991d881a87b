"""Decides which of a text's connectives still need an edge, and between which nodes."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator

from logicqa.logic.formula import Span
from logicqa.logic.graph.rhetoric import Connection, Unit, iter_connections
from logicqa.logic.reading import Reading

_NOT_LOGICAL = ("CAUSE", "RESULT")  # to a formula, "and therefore" is just "and"


def find_missing_links(
    reading: Reading, mentions: Iterable[tuple[Span, int]]
) -> Iterator[tuple[int | Unit, int | Unit, str]]:
    """Source, target and relation of each. An end is a unit where no node has just that clause."""
    if not (connections := list(iter_connections(reading))):
        return
    nodes = _SpanIndex(mentions)
    statements = _SpanIndex((statement.span, index) for index, statement in enumerate(reading.statements))
    linked = _SpanIndex((link.cue, 0) for link in reading.links if link.cue)

    def locate_ends(cover: _SpanIndex, each: Connection) -> tuple[int | None, int | None]:
        return cover.find_narrowest(each.source.anchor), cover.find_narrowest(each.target.anchor)

    def is_read(each: Connection) -> bool:
        """A link or a formula accounts for it."""
        in_one_node = len({*locate_ends(nodes, each), nodes.find_narrowest(each.cue[0])}) == 1
        in_formula = not in_one_node and len(set(locate_ends(statements, each))) == 1
        return linked.find_narrowest(each.cue[0]) is not None or (in_formula and each.relation not in _NOT_LOGICAL)

    pairs = (locate_ends(nodes, each) for each in connections if not is_read(each))
    cut = {one for one, other in pairs if one == other}
    for each in connections:
        source, target = locate_ends(nodes, each)
        if not is_read(each):
            yield (
                each.source if source is None or source in cut else source,
                each.target if target is None or target in cut else target,
                each.relation,
            )


class _SpanIndex:
    """Finds the number of the narrowest span that holds a character."""

    def __init__(self, numbered: Iterable[tuple[Span, int]]) -> None:
        widest_first = sorted(numbered, key=lambda pair: pair[0][0] - pair[0][1])
        self._cuts = sorted({offset for span, _ in widest_first for offset in span})
        self._numbers: list[int | None] = [None] * (len(self._cuts) + 1)
        for span, number in widest_first:
            first, last = (bisect_right(self._cuts, offset) for offset in span)
            self._numbers[first:last] = [number] * (last - first)

    def find_narrowest(self, offset: int) -> int | None:
        return self._numbers[bisect_right(self._cuts, offset)]
