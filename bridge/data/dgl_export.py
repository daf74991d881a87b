"""A graph from `infer_graph` as a DGL graph."""

from typing import Any

import torch

from logicqa.logic.graph import Graph
from logicqa.logic.option_graph import DISCOURSE_LABELS, LABELS
from logicqa.neural.graph_ops import load_dgl


def to_dgl(graph: Graph) -> Any:
    """A `DGLGraph` whose node i is `graph.nodes[i]` and whose edge i is `graph.edges[i]`.

    Nodes have `span`, `negated` and `inferred`. Edges have `sound`, `inferred` and `relation`, which indexes LABELS
    or, for DAGN's graph, DISCOURSE_LABELS.
    """
    dgl = load_dgl()
    labels = DISCOURSE_LABELS if graph.kind == "dagn" else LABELS
    index = {node.id: position for position, node in enumerate(graph.nodes)}
    sources = torch.tensor([index[edge.source] for edge in graph.edges], dtype=torch.long)
    targets = torch.tensor([index[edge.target] for edge in graph.edges], dtype=torch.long)
    dgl_graph = dgl.graph((sources, targets), num_nodes=len(graph.nodes))
    dgl_graph.ndata["span"] = torch.tensor([node.span for node in graph.nodes], dtype=torch.long).view(-1, 2)
    dgl_graph.ndata["negated"] = torch.tensor([node.negated for node in graph.nodes], dtype=torch.bool)
    dgl_graph.ndata["inferred"] = torch.tensor([node.inferred for node in graph.nodes], dtype=torch.bool)
    dgl_graph.edata["relation"] = torch.tensor([labels.index(edge.relation) for edge in graph.edges], dtype=torch.long)
    dgl_graph.edata["sound"] = torch.tensor([edge.sound for edge in graph.edges], dtype=torch.bool)
    dgl_graph.edata["inferred"] = torch.tensor([edge.rule is not None for edge in graph.edges], dtype=torch.bool)
    return dgl_graph
