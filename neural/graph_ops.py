"""The two graph operations that the layers are written over, in native torch and in DGL. Both work in float32."""

import os
from abc import ABC, abstractmethod
from functools import cache
from types import ModuleType

import torch
from torch import Tensor

from logicqa.neural.config import Backend
from logicqa.neural.indices import Edges


class Graph(ABC):
    """A batch of graphs on a device, with N nodes and E edges in all."""

    def __init__(self, edges: Edges, label_count: int) -> None:
        self.sources, self.labels, self.targets = torch.stack([edges.sources, edges.labels, edges.targets]).long()
        self.node_count, self.label_count = edges.node_count, label_count

    @abstractmethod
    def edge_softmax(self, logits: Tensor) -> Tensor:
        """[E] -> [E], normalised over the edges into each node."""

    @abstractmethod
    def aggregate_messages(self, weights: Tensor, vectors: Tensor) -> Tensor:
        """[E], [N, d] -> [N, labels, d]: for each node and label, the weighted sum of the sources' vectors."""

    def count_in_degrees(self, present: Tensor) -> Tensor:
        """[E] -> [N, labels, 1]: how many of the present edges with each label enter each node."""
        return self.aggregate_messages(present.float(), torch.ones(self.node_count, 1, device=present.device))


class TorchGraph(Graph):
    def edge_softmax(self, logits: Tensor) -> Tensor:
        zeros = logits.new_zeros(self.node_count)
        maxima = zeros.scatter_reduce(0, self.targets, logits.detach(), "amax", include_self=False)
        exponentials = (logits - maxima.index_select(0, self.targets)).exp()
        return exponentials / zeros.index_add(0, self.targets, exponentials).index_select(0, self.targets)

    def aggregate_messages(self, weights: Tensor, vectors: Tensor) -> Tensor:
        messages = weights[:, None] * vectors.float().index_select(0, self.sources)
        sums = messages.new_zeros(self.node_count * self.label_count, vectors.shape[1])
        sums.index_add_(0, self.targets * self.label_count + self.labels, messages)
        return sums.unflatten(0, (self.node_count, self.label_count))


class DglGraph(Graph):
    def __init__(self, edges: Edges, label_count: int) -> None:
        super().__init__(edges, label_count)
        dgl = load_dgl()
        self.graph = dgl.graph((self.sources, self.targets), num_nodes=self.node_count)
        # The same edges, into a bucket for each node and label, so that one pass sums all labels.
        bucket_edges = {("node", "to", "bucket"): (self.sources, self.targets * label_count + self.labels)}
        node_counts = {"node": self.node_count, "bucket": self.node_count * label_count}
        self.bucket_graph = dgl.heterograph(bucket_edges, node_counts)

    def edge_softmax(self, logits: Tensor) -> Tensor:
        if not len(logits):
            return logits
        with torch.autocast(logits.device.type, enabled=False):
            return load_dgl().ops.edge_softmax(self.graph, logits)

    def aggregate_messages(self, weights: Tensor, vectors: Tensor) -> Tensor:
        with torch.autocast(vectors.device.type, enabled=False):
            sums: Tensor = load_dgl().ops.u_mul_e_sum(self.bucket_graph, vectors.float(), weights[:, None])
        return sums.unflatten(0, (self.node_count, self.label_count))


def select_backend(name: Backend, device: torch.device) -> type[Graph]:
    """The back end of that name. The automatic one is DGL wherever it is installed and supports the device."""
    if name != "torch" and _is_dgl_available(device):
        return DglGraph
    if name == "dgl":
        raise ValueError(f"no DGL build for {device.type} is installed: use --graph-backend torch")
    return TorchGraph


@cache
def load_dgl() -> ModuleType:
    os.environ.setdefault("DGLBACKEND", "pytorch")  # else DGL prints a notice and writes into the home directory
    import dgl

    return dgl


@cache
def _is_dgl_available(device: torch.device) -> bool:
    try:
        DglGraph(Edges.from_triples([(0, 0, 0)], 1).to(device), 1).count_in_degrees(torch.ones(1, device=device))
    except Exception:  # a missing or mismatched build fails in many ways, some with DGL's own error type
        return False
    return True
