"""Index tensors for ragged data. The records of single questions concatenate into those of a batch.

Every size that shapes a tensor is a Python integer, so no operation here synchronises with the device.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property
from itertools import chain
from typing import Any, Self

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

type IntArray = NDArray[np.integer]


def to_array(values: Iterable[int]) -> IntArray:
    return np.fromiter(values, dtype=np.int64)


def to_tensor(values: IntArray | Sequence[int]) -> Tensor:
    return torch.from_numpy(np.array(values, dtype=np.int32))


def compute_offsets(sizes: IntArray) -> IntArray:
    """The exclusive prefix sum of `sizes`."""
    return sizes.cumsum() - sizes


def expand_ranges(starts: IntArray, sizes: IntArray) -> IntArray:
    """The concatenation of `range(start, start + size)` for each pair."""
    return np.arange(sizes.sum()) + np.repeat(starts - compute_offsets(sizes), sizes)


def _concatenate_indices(indices: Sequence[Tensor], item_counts: Sequence[int]) -> Tensor:
    """Concatenates host index tensors, each offset by the `item_counts` of the earlier ones."""
    arrays = [index.numpy() for index in indices]
    offsets = np.repeat(compute_offsets(np.array(item_counts)), list(map(len, arrays)))
    return to_tensor(np.concatenate(arrays) + offsets)


def _extend(values: Tensor, length: int, fill: int = 0) -> Tensor:
    extended = values.new_full((length, *values.shape[1:]), fill)
    extended[: len(values)] = values
    return extended


@dataclass(frozen=True)
class TensorRecord:
    """A record of integer or Boolean tensors and of other such records."""

    @classmethod
    def concatenate(cls, items: Sequence[Self]) -> Self:
        def concatenate_field(values: list[Any]) -> Any:
            if isinstance(values[0], TensorRecord):
                return values[0].concatenate(values)
            return None if values[0] is None else torch.cat(values)

        return cls(
            **{field.name: concatenate_field([vars(item)[field.name] for item in items]) for field in fields(cls)}
        )

    def _get_children(self) -> dict[str, Tensor | TensorRecord]:
        values = ((field.name, getattr(self, field.name)) for field in fields(self))
        return {name: value for name, value in values if isinstance(value, Tensor | TensorRecord)}

    def iter_tensors(self) -> Iterator[Tensor]:
        for child in self._get_children().values():
            yield from child.iter_tensors() if isinstance(child, TensorRecord) else [child]

    def map_tensors(self, function: Callable[[Tensor], Tensor]) -> Self:
        children: dict[str, Any] = {
            name: child.map_tensors(function) if isinstance(child, TensorRecord) else function(child)
            for name, child in self._get_children().items()
        }
        return replace(self, **children)

    def flatten(self) -> Tensor:
        """All tensors in one int32 buffer, which takes one copy to a device."""
        return torch.cat([tensor.flatten() for tensor in self.iter_tensors()])

    def unflatten(self, buffer: Tensor) -> Self:
        """A record with this one's shapes and the values in `buffer`."""
        chunks = iter(buffer.split([tensor.numel() for tensor in self.iter_tensors()]))
        return self.map_tensors(lambda tensor: next(chunks).view(tensor.shape).to(tensor.dtype))

    def to(self, device: torch.device) -> Self:
        if next(self.iter_tensors()).device.type == device.type:
            return self
        buffer = self.flatten().pin_memory() if device.type == "cuda" else self.flatten()
        return self.unflatten(buffer.to(device, non_blocking=True))

    def iter_capacities(self) -> Iterator[int]:
        """The smallest sizes that `pad_to` accepts. Each index space gets one more item, which owns all padding."""
        for child in self._get_children().values():
            yield from child.iter_capacities() if isinstance(child, TensorRecord) else [len(child) + 1]

    def pad_to(self, capacities: Iterator[int]) -> Self:
        """Appends padding items that no real item refers to, which gives the static shapes of a CUDA graph."""
        children: dict[str, Any] = {
            name: child.pad_to(capacities) if isinstance(child, TensorRecord) else _extend(child, next(capacities))
            for name, child in self._get_children().items()
        }
        return replace(self, **children)


@dataclass(frozen=True)
class Groups(TensorRecord):
    """G lists of indices into `item_count` items: the tokens of each node, the nodes of each graph, and so on."""

    members: Tensor  # [M] the lists, concatenated
    sizes: Tensor  # [G]
    item_count: int
    max_size: int  # only the padding group of `pad_to` may exceed it

    @classmethod
    def from_arrays(cls, members: IntArray, sizes: IntArray, item_count: int) -> Groups:
        return cls(to_tensor(members), to_tensor(sizes), int(item_count), int(sizes.max(initial=0)))

    @classmethod
    def from_lists(cls, lists: Sequence[Sequence[int]], item_count: int) -> Groups:
        return cls.from_arrays(to_array(chain.from_iterable(lists)), to_array(map(len, lists)), item_count)

    @classmethod
    def from_ranges(cls, starts: IntArray, sizes: IntArray, item_count: int) -> Groups:
        return cls.from_arrays(expand_ranges(starts, sizes), sizes, item_count)

    @classmethod
    def from_sizes(cls, sizes: IntArray) -> Groups:
        """Consecutive groups that partition the items."""
        return cls.from_arrays(np.arange(sizes.sum()), sizes, int(sizes.sum()))

    @classmethod
    def from_pairs(cls, groups: IntArray, members: IntArray, group_count: int, item_count: int) -> Groups:
        """`members[i]` belongs to group `groups[i]`."""
        sizes = np.bincount(groups, minlength=group_count)
        return cls.from_arrays(members[groups.argsort(kind="stable")], sizes, item_count)

    @classmethod
    def concatenate(cls, items: Sequence[Self]) -> Self:
        item_counts = [item.item_count for item in items]
        members = _concatenate_indices([item.members for item in items], item_counts)
        sizes = torch.cat([item.sizes for item in items])
        return cls(members, sizes, sum(item_counts), max(item.max_size for item in items))

    def iter_capacities(self) -> Iterator[int]:
        yield from (len(self.members) + 1, len(self) + 1, self.item_count + 1, self.max_size)

    def pad_to(self, capacities: Iterator[int]) -> Self:
        member_count, group_count, item_count, max_size = (next(capacities) for _ in range(4))
        sizes = _extend(self.sizes, group_count)
        sizes[-1] += member_count - len(self.members)
        return type(self)(_extend(self.members, member_count, item_count - 1), sizes, item_count, max_size)

    def __len__(self) -> int:
        return len(self.sizes)

    @cached_property
    def owners(self) -> Tensor:
        """[M] the group of each member."""
        return torch.repeat_interleave(self.sizes.long(), output_size=len(self.members))

    @cached_property
    def mask(self) -> Tensor:
        """[G, max_size] true where `pad` puts a member."""
        return torch.arange(self.max_size, device=self.sizes.device) < self.sizes[:, None]

    @cached_property
    def _offsets(self) -> Tensor:
        return self.sizes.cumsum(0) - self.sizes

    @cached_property
    def _padded_members(self) -> Tensor:
        """[G * max_size] Cells outside `mask` hold other members, which spreads the backward pass's atomic adds."""
        indices = self._offsets[:, None] + torch.arange(self.max_size, device=self.sizes.device)
        return self.members[indices.flatten() % max(1, len(self.members))]

    def sum(self, values: Tensor) -> Tensor:
        """[item_count, ...] -> [G, ...], in float32."""
        selected = values.index_select(0, self.members).float()
        return selected.new_zeros(len(self), *values.shape[1:]).index_add_(0, self.owners, selected)

    def mean(self, vectors: Tensor) -> Tensor:
        """[item_count, d] -> [G, d]. An empty group gets zeros."""
        return self.sum(vectors) / self.sizes.clamp(min=1)[:, None]

    def any(self, flags: Tensor) -> Tensor:
        """[item_count] -> [G]."""
        return self.sum(flags) > 0

    def scatter_flags(self, flags: Tensor) -> Tensor:
        """[G] -> [item_count]: whether the item is in any flagged group."""
        return self.members.new_zeros(self.item_count).index_add_(0, self.members, flags[self.owners].int()) > 0

    def pad(self, values: Tensor, fill: float = 0) -> Tensor:
        """[item_count, ...] -> [G, max_size, ...]."""
        padded = values.index_select(0, self._padded_members).unflatten(0, self.mask.shape)
        return padded.masked_fill(~self.mask.view(*self.mask.shape, *[1] * (values.ndim - 1)), fill)

    def unpad(self, padded: Tensor) -> Tensor:
        """[G, max_size, ...] -> [M, ...]."""
        columns = torch.arange(len(self.members), device=self.sizes.device) - self._offsets[self.owners]
        return padded.flatten(0, 1).index_select(0, self.owners * self.max_size + columns % self.max_size)


@dataclass(frozen=True)
class Edges(TensorRecord):
    """The labelled edges of a disjoint union of graphs with `node_count` nodes in all."""

    sources: Tensor  # [E]
    labels: Tensor
    targets: Tensor
    node_count: int

    @classmethod
    def from_triples(cls, triples: IntArray | Sequence[tuple[int, int, int]], node_count: int) -> Edges:
        """From (source, label, target) rows."""
        sources, labels, targets = map(to_tensor, np.reshape(triples, (-1, 3)).T)
        return cls(sources, labels, targets, int(node_count))

    @classmethod
    def concatenate(cls, items: Sequence[Self]) -> Self:
        node_counts = [item.node_count for item in items]
        return cls(
            _concatenate_indices([item.sources for item in items], node_counts),
            torch.cat([item.labels for item in items]),
            _concatenate_indices([item.targets for item in items], node_counts),
            sum(node_counts),
        )

    def iter_capacities(self) -> Iterator[int]:
        yield from (len(self.labels) + 1, self.node_count + 1)

    def pad_to(self, capacities: Iterator[int]) -> Self:
        edge_count, node_count = next(capacities), next(capacities)
        sources, targets = (_extend(nodes, edge_count, node_count - 1) for nodes in (self.sources, self.targets))
        return type(self)(sources, _extend(self.labels, edge_count), targets, node_count)
