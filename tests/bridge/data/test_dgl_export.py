import pytest

from logicqa.logic import infer_graph
from logicqa.logic.option_graph import DISCOURSE_LABELS, LABELS


@pytest.mark.parametrize("text", ["If it rains, the pitch is wet. It rains.", "It rains."])
@pytest.mark.parametrize(("kind", "labels"), [("tlg", LABELS), ("dagn", DISCOURSE_LABELS)])
def test_the_dgl_graph_has_the_same_nodes_and_edges(text, kind, labels):
    from logicqa.bridge.data.dgl_export import to_dgl

    graph = infer_graph(text, graph=kind)
    dgl_graph = to_dgl(graph)
    assert dgl_graph.ndata["span"].tolist() == [list(node.span) for node in graph.nodes]
    edges = zip(*dgl_graph.edges(), dgl_graph.edata["relation"], strict=True)
    actual = [(graph.nodes[source].id, graph.nodes[target].id, labels[label]) for source, target, label in edges]
    assert actual == [(edge.source, edge.target, edge.relation) for edge in graph.edges]
