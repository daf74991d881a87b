"""Replays the forward and backward pass of a training step as a CUDA graph.

A step launches thousands of small kernels, which takes the host longer than a recent GPU takes to run them. A CUDA
graph launches them in one call but needs static shapes, so each batch is padded to the smallest of a few shapes.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from logicqa.neural.batch import Batch
from logicqa.neural.indices import IntArray

LENGTH_MULTIPLE = 16  # of the rows that the encoder reads


class StaticShape(NamedTuple):
    example: Batch
    capacities: IntArray

    def pad(self, batch: Batch) -> Batch:
        return batch.pad_to(iter(self.capacities.tolist()))


def get_capacities(batch: Batch) -> IntArray:
    return np.array(list(batch.iter_capacities()))


def plan_shapes(batches: Iterable[Batch]) -> list[StaticShape]:
    """A shape for each bucket of row lengths, in ascending order. Each also fits the batches of the earlier ones."""
    buckets: dict[int, list[Batch]] = {}
    for batch in batches:
        text = batch.text.round_rows(LENGTH_MULTIPLE)
        buckets.setdefault(text.rows.max_size, []).append(replace(batch, text=text))
    shapes: list[StaticShape] = []
    for _, members in sorted(buckets.items()):
        capacities = [*map(get_capacities, members), *(shape.capacities for shape in shapes[-1:])]
        shapes.append(StaticShape(members[0], np.max(capacities, axis=0)))
    return shapes


class _Capture(NamedTuple):
    shape: StaticShape
    graph: torch.cuda.CUDAGraph
    inputs: Tensor
    loss: Tensor


class GraphedBackward:
    """Computes `compute_loss(batch)` and sets the gradients of `parameters`, for batches that fit one of `shapes`."""

    def __init__(
        self, compute_loss: Callable[[Batch], Tensor], parameters: Sequence[nn.Parameter], shapes: Sequence[StaticShape]
    ) -> None:
        self._compute_loss, self._parameters = compute_loss, parameters
        self._gradients = [torch.empty_like(parameter) for parameter in parameters]
        self._stream, self._pool = torch.cuda.Stream(), torch.cuda.graph_pool_handle()
        # The largest shape comes first, so that the others reuse its blocks of the memory pool.
        self._captures = [self._capture(shape, warm_up=shape is shapes[-1]) for shape in reversed(shapes)][::-1]

    def _capture(self, shape: StaticShape, warm_up: bool) -> _Capture:
        template = shape.pad(shape.example)
        inputs = template.flatten().to(self._parameters[0].device)

        def run_step() -> Tensor:
            loss = self._compute_loss(template.unflatten(inputs))
            torch._foreach_copy_(self._gradients, torch.autograd.grad(loss, self._parameters))
            return loss.detach()

        if warm_up:  # cuBLAS and cuDNN cannot create their handles during a capture
            self._stream.wait_stream(torch.cuda.current_stream())
            with torch.cuda.stream(self._stream):
                run_step()
        graph = torch.cuda.CUDAGraph()
        with torch.cuda.graph(graph, self._pool, self._stream):
            loss = run_step()
        return _Capture(shape, graph, inputs, loss)

    def replay(self, batch: Batch) -> Tensor | None:
        """The loss, or None if `batch` fits no captured shape."""
        required = get_capacities(batch)
        capture = next((each for each in self._captures if (required <= each.shape.capacities).all()), None)
        if capture is None:
            return None
        capture.inputs.copy_(capture.shape.pad(batch).flatten().pin_memory(), non_blocking=True)
        capture.graph.replay()
        for parameter, gradient in zip(self._parameters, self._gradients, strict=True):
            parameter.grad = gradient
        return capture.loss.clone()
