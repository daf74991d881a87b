"""DAGN (Huang et al., NAACL 2021): a discourse graph refines the token vectors, and a GRU reads them.

Shapes: G options, S tokens (each option with its own copy of the context), N nodes, d the encoder's width.
"""

import torch
from torch import Tensor, nn
from torch.nn.functional import linear, relu

from logicqa.neural.config import ModelConfig
from logicqa.neural.graph_ops import Graph
from logicqa.neural.gru import ResGRU
from logicqa.neural.indices import Groups
from logicqa.neural.layers import Dropout, Scalar, pool_by_attention


class DiscourseLayer(nn.Module):
    """Equations 1 and 2. DAGN (Aug) has four matrices for each edge type, and W_r is half their sum."""

    def __init__(self, width: int, edge_types: int, copies: int) -> None:
        super().__init__()
        bound = width**-0.5
        self.relations = nn.Parameter(torch.empty(copies, width, edge_types * width).uniform_(-bound, bound))
        self.node_weight = Scalar(width)
        self.update = nn.Linear(width, width)

    def forward(self, nodes: Tensor, graph: Graph) -> Tensor:
        weights = self.node_weight(nodes).sigmoid().index_select(0, graph.sources)  # [E]
        neighbours = graph.count_in_degrees(torch.ones_like(weights)).sum(1).clamp(min=1)  # [N, 1]
        by_type = graph.aggregate_messages(weights, nodes).flatten(1) / neighbours  # [N, types * d]
        relations = self.relations.sum(0) / len(self.relations) ** 0.5
        return relu(self.update(nodes) + linear(by_type, relations))


class DAGN(nn.Module):
    def __init__(self, config: ModelConfig, width: int, edge_types: int) -> None:
        super().__init__()
        self.iterations = config.iterations
        if config.variant != "no-graph":
            self.layer = DiscourseLayer(width, edge_types, copies=4 if config.variant == "aug" else 1)
        self.norm = nn.LayerNorm(width)
        self.gru = ResGRU(width, config.dropout)
        self.pooling = Scalar(width, bias=False)
        self.head = nn.Sequential(
            Dropout(config.dropout), nn.Linear(3 * width, width), nn.GELU(), nn.LayerNorm(width), Scalar(width)
        )

    def refine(self, tokens: Tensor, node_tokens: Groups, graph: Graph) -> Tensor:
        """[S, d] -> [S, d]: each token plus the final vector of its node."""
        nodes = node_tokens.sum(tokens)  # [N, d]
        for _ in range(self.iterations):
            nodes = self.layer(nodes, graph)
        return tokens.index_add(0, node_tokens.members, nodes.index_select(0, node_tokens.owners).to(tokens.dtype))

    def read_out(self, tokens: Tensor, rows: Groups, context_lengths: Tensor, summary: Tensor) -> Tensor:
        """[S, d] -> [G] scores. Each row starts with its context span; `summary` [G, d] is the paper's s."""
        mask = rows.mask
        states = self.gru(rows.pad(self.norm(tokens)), mask)  # [G, T, d]
        logits = self.pooling(states)
        in_context = torch.arange(rows.max_size, device=mask.device) < context_lengths[:, None]
        pooled = [pool_by_attention(logits, states, span) for span in (in_context, mask & ~in_context)]
        return self.head(torch.cat([*pooled, summary], dim=-1))
