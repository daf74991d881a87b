"""Connectivity of items that share keys."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence


def order_by_distance(keys: Sequence[Iterable[Hashable]], start: Iterable[Hashable]) -> list[int]:
    """The indices of the items that shared keys connect to `start`, nearest first."""
    return _search_breadth_first(keys, _index_by_key(keys), start)


def iter_components(keys: Sequence[Iterable[Hashable]]) -> Iterator[list[int]]:
    """The indices of the items, in groups that share no key."""
    indices_by_key, seen = _index_by_key(keys), set()
    for index, item_keys in enumerate(keys):
        if index not in seen:
            yield (component := _search_breadth_first(keys, indices_by_key, item_keys) or [index])
            seen.update(component)


def _index_by_key(keys: Sequence[Iterable[Hashable]]) -> dict[Hashable, list[int]]:
    indices_by_key = defaultdict(list)
    for index, item_keys in enumerate(keys):
        for key in item_keys:
            indices_by_key[key].append(index)
    return indices_by_key


def _search_breadth_first(
    keys: Sequence[Iterable[Hashable]], indices_by_key: dict[Hashable, list[int]], start: Iterable[Hashable]
) -> list[int]:
    reached: dict[int, None] = {}
    queue = list(start)
    for key in queue:
        for index in indices_by_key.pop(key, ()):
            if index not in reached:
                reached[index] = None
                queue.extend(keys[index])
    return list(reached)
