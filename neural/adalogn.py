"""AdaLoGN (Li et al., ACL 2022) as four steps: embed, score, pass messages, read out. `bridge` loops over them.

Shapes: G options, N nodes, E edges, C candidate extensions, L iterations, d the encoder's width.
"""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn.functional import leaky_relu, relu

from logicqa.neural.config import ModelConfig
from logicqa.neural.graph_ops import Graph
from logicqa.neural.gru import ResGRU
from logicqa.neural.indices import Groups
from logicqa.neural.layers import Dropout, Scalar, mask_logits, pool_by_attention

MARK_COUNT, VERDICT_COUNT = 3, 3  # see `LogicInputs`


class EdgeAttention(nn.Module):
    """softmax_j LReLU(w . [h_i ; h_j]) over the present edges j -> i. Each half of w is applied once for a node."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.target, self.source = Scalar(width, bias=False), Scalar(width, bias=False)

    def forward(self, nodes: Tensor, graph: Graph, present: Tensor) -> Tensor:
        logits = self.target(nodes).index_select(0, graph.targets) + self.source(nodes).index_select(0, graph.sources)
        return graph.edge_softmax(mask_logits(leaky_relu(logits), present)) * present


class SubgraphMessage(nn.Module):
    """beta_i * W_s s_i, where s_i summarises the active nodes of the other side."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.attention = EdgeAttention(width)
        self.gate = Scalar(2 * width, bias=False)
        self.transform = nn.Linear(width, width)

    def forward(self, nodes: Tensor, cross_graph: Graph, active: Tensor) -> Tensor:
        weights = self.attention(nodes, cross_graph, active.index_select(0, cross_graph.sources))
        other_side = cross_graph.aggregate_messages(weights, nodes).squeeze(1)  # [N, d]
        gate = self.gate(torch.cat([nodes, other_side], dim=-1)).sigmoid()
        return gate[:, None] * self.transform(other_side)


class Iteration(nn.Module):
    """The weights of one iteration."""

    def __init__(self, config: ModelConfig, width: int, label_count: int) -> None:
        super().__init__()
        self.scorer = Scalar(2 * width) if config.has_scorer else None
        self.rule_kinds = nn.Embedding(2, width) if self.scorer and config.relevance == "taught" else None
        self.attention = EdgeAttention(width)
        self.relations = nn.Linear(label_count * width, width, bias=False)  # every W_r, side by side
        self.own = nn.Linear(width, width)
        self.subgraph = None if config.variant in ("n2n", "n2n+") else SubgraphMessage(width)

    def score(self, nodes: Tensor, candidate_nodes: Groups, options: Tensor, heuristic: Tensor) -> Tensor:
        """[C] the logit of each candidate's relevance to its option [C, d]. Without a scorer all are fully relevant."""
        if self.scorer is None:
            return options.new_full((len(options),), torch.inf)
        candidates = candidate_nodes.mean(nodes)
        if self.rule_kinds is not None:
            candidates = candidates + self.rule_kinds(heuristic)
        return self.scorer(torch.cat([candidates, options], dim=-1))

    def pass_messages(self, nodes: Tensor, active: Tensor, graph: Graph, present: Tensor, cross_graph: Graph) -> Tensor:
        """h(l) -> h(l+1), over the `active` [N] nodes and `present` [E] edges. `cross_graph` joins the sides."""
        by_label = graph.aggregate_messages(self.attention(nodes, graph, present), nodes)  # [N, labels, d]
        by_label = by_label / graph.count_in_degrees(present).clamp(min=1)
        update = self.relations(by_label.flatten(1)).float() + self.own(nodes)
        if self.subgraph is not None:
            update = update + self.subgraph(nodes, cross_graph, active)
        return relu(torch.where(active[:, None], update, nodes))


class AdaLoGN(nn.Module):
    def __init__(self, config: ModelConfig, width: int, label_count: int) -> None:
        super().__init__()
        needs_negation = config.layout == "shared" and config.variant != "no-ext"
        self.negation = nn.Linear(width, width) if needs_negation else None
        self.iterations = nn.ModuleList(Iteration(config, width, label_count) for _ in range(config.iterations))
        self.dropout = Dropout(config.dropout)
        self.fusion = nn.Linear(config.iterations * width, width)
        self.gru = ResGRU(width, config.dropout)
        self.pooling = Scalar(2 * width, bias=False)
        self.head = nn.Sequential(nn.Linear(4 * width + config.iterations, 2 * width), nn.Tanh(), Scalar(2 * width))
        self.marks = nn.Parameter(torch.randn(MARK_COUNT, width)) if config.marks else None
        self.verdicts = nn.Embedding(VERDICT_COUNT, width, padding_idx=0) if config.verdicts else None

    def embed(self, tokens: Tensor, node_tokens: Groups, negated: Tensor, marks: Tensor) -> Tensor:
        """[N, d] h(0). Without a node pass, a `negated` [N] node has only its source's tokens and transforms them."""
        nodes = node_tokens.mean(tokens)
        if self.negation is not None:
            nodes = torch.where(negated[:, None], self.negation(nodes), nodes)
        return nodes if self.marks is None else nodes + marks.float() @ self.marks

    def read_out(
        self,
        states: Sequence[Tensor],
        active: Tensor,
        graph_nodes: Groups,
        text: Sequence[Tensor],
        relevance: Tensor,
        verdicts: Tensor,
    ) -> Tensor:
        """[G] scores from h(0) .. h(L), the last `active` nodes, `text` = (g_c, g_q, g_o) and R [G, L]."""
        first, *later = (self.dropout(state) for state in states)
        rows = graph_nodes.pad(first + self.fusion(torch.cat(later, dim=-1)))  # [G, T, d]
        # The GRU must not see inactive nodes, so a stable sort moves them behind the others.
        inactive, order = (~graph_nodes.pad(active)).byte().sort(dim=1, stable=True)
        mask = inactive == 0
        rows = self.gru(rows.gather(1, order[..., None].expand_as(rows)), mask)
        logits = leaky_relu(self.pooling(torch.cat([text[-1][:, None].expand_as(rows), rows], dim=-1)))
        graph = self.dropout(torch.cat([pool_by_attention(logits, rows, mask), relevance], dim=-1))  # [G, d + L]
        context, question, option = text
        option = option if self.verdicts is None else option + self.verdicts(verdicts)
        return self.head(torch.cat([context, question, option, graph], dim=-1))
