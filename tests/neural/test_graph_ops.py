import pytest
import torch

from logicqa.neural.graph_ops import select_backend
from logicqa.neural.indices import Edges

CPU = torch.device("cpu")
BACKENDS = ["torch", "dgl"]
# Two graphs: one with parallel edges and a node that nothing enters, and one with a single edge.
EDGES = Edges.concatenate(
    [Edges.from_triples([(0, 0, 1), (2, 1, 1), (0, 1, 1), (1, 0, 2)], 3), Edges.from_triples([(1, 1, 0)], 2)]
)


@pytest.mark.parametrize("backend", BACKENDS)
def test_edge_softmax_normalises_over_the_edges_into_a_node(backend):
    graph = select_backend(backend, CPU)(EDGES, 2)
    logits = torch.tensor([1000.0, 1001.0, 999.0, -5.0, 3.0])
    torch.testing.assert_close(graph.edge_softmax(logits), torch.cat([logits[:3].softmax(0), torch.ones(2)]))


@pytest.mark.parametrize("backend", BACKENDS)
def test_weighted_sum_keeps_labels_and_graphs_apart(backend):
    graph = select_backend(backend, CPU)(EDGES, 2)
    sums = graph.aggregate_messages(
        torch.tensor([1.0, 2, 3, 4, 5]), torch.tensor([[1.0], [10], [100], [1000], [10000]])
    )
    assert sums.squeeze(-1).tolist() == [[0, 0], [1, 203], [40, 0], [0, 50000], [0, 0]]


@pytest.mark.parametrize("backend", BACKENDS)
def test_a_graph_without_edges_passes_no_messages(backend):
    graph = select_backend(backend, CPU)(Edges.from_triples([], 2), 2)
    assert not graph.aggregate_messages(graph.edge_softmax(torch.zeros(0)), torch.ones(2, 3)).any()
