"""Each model against a slow, literal loop over its paper's equations, in values and in gradients."""

import pytest
import torch
from torch.nn.functional import gelu, leaky_relu, relu

from logicqa.logic.option_graph import LABELS

ADALOGN = ["full", "no-ext", "full-ext", "no-at", "n2n", "n2n+"]
DAGN = ["full", "aug", "clause-nodes", "sentence-nodes", "single-edge-type", "fully-connected", "no-graph"]


class Text:
    """`<s> c </s> q o </s>` for one option, encoded alone. In the shared layout the prefix does not see the option."""

    def __init__(self, checkpoint, question, option):
        tokenizer = checkpoint.vocabulary.tokenizer
        self.pieces = c, q, o = [tokenizer.encode(text) for text in (question.context, question.question, option)]
        ids = torch.tensor([[0, *c.ids, 2, *q.ids, *o.ids, 2]])
        self.question_start, self.option_start = len(c) + 2, len(c) + 2 + len(q)
        mask = torch.zeros(1, 1, ids.shape[1], ids.shape[1])
        self.shared = checkpoint.model.settings.layout == "shared"
        if self.shared:
            mask[..., : self.option_start, self.option_start :] = -torch.inf
        self.t = checkpoint.model.encoder.transformer(ids, attention_mask=mask).last_hidden_state[0]
        self.summary = self.t[self.option_start :].mean(0) if self.shared else self.t[0]

    def get_token_indices(self, node):
        piece, base = (self.pieces[2], self.option_start) if node.in_option else (self.pieces[0], 1)
        return [base + n for n, (start, end) in enumerate(piece.offsets) if start < node.span[1] and end > node.span[0]]


def dot(scalar, *parts):
    return scalar.weight @ torch.cat(parts) + (0 if scalar.bias is None else scalar.bias)


def softmax(logits):
    return torch.stack(logits).softmax(0)


def res_gru(block, inputs):
    def run(gru, vectors):
        state = torch.zeros(gru.hidden_size)
        for x in vectors:
            state = torch.gru_cell(x[None], state[None], *gru.all_weights[0])[0]
            yield state

    states = inputs
    for forward_gru, backward_gru in zip(block.forwards, block.backwards, strict=True):
        states = list(
            map(torch.cat, zip(run(forward_gru, states), list(run(backward_gru, states[::-1]))[::-1], strict=True))
        )
    return [block.norm(x + state) for x, state in zip(inputs, states, strict=True)]


def literal_dagn(checkpoint, text, graph):
    network, settings = checkpoint.model.network, checkpoint.model.settings
    t, count = list(text.t), len(graph.nodes)
    edges = {(j, i): 0 if settings.variant == "single-edge-type" else r for j, r, i in graph.edges}
    if settings.variant == "fully-connected":
        edges = {(j, i): edges.get((j, i), 1) for j in range(count) for i in range(count) if i != j}
    if settings.variant != "no-graph":
        layer = network.layer
        w = (sum(layer.relations) / 2 if settings.variant == "aug" else layer.relations[0]).split(len(t[0]), dim=1)
        v = [sum(t[index] for index in text.get_token_indices(node)) for node in graph.nodes]
        for _ in range(settings.iterations):
            a = [dot(layer.node_weight, vector).sigmoid() for vector in v]
            inbox = [[a[j] * (w[r] @ v[j]) for (j, to), r in edges.items() if to == i] for i in range(count)]
            v = [relu(layer.update(v[i]) + sum(inbox[i]) / max(1, len(inbox[i]))) for i in range(count)]
        for node, vector in zip(graph.nodes, v, strict=True):
            for index in text.get_token_indices(node):
                t[index] = t[index] + vector
    z = res_gru(network.gru, [network.norm(vector) for vector in t])
    spans = z[: text.question_start], z[text.question_start :]
    pooled = [softmax([dot(network.pooling, x) for x in span]) @ torch.stack(span) for span in spans]
    _, first, _, norm, last = network.head
    return dot(last, norm(gelu(first(torch.cat([*pooled, text.summary])))))


def first_node_vectors(checkpoint, text, graph, used):
    if text.shared:
        pooled = [text.t[text.get_token_indices(node)].mean(0) for node in graph.nodes]
        negate = checkpoint.model.network.negation
        return {i: pooled[i] if graph.nodes[i].negation_of is None else negate(pooled[i]) for i in used}
    tokenizer, ids, indices = checkpoint.vocabulary.tokenizer, [], {}
    for i, before in zip(used, [None, *used], strict=False):
        same_side = before is not None and graph.nodes[before].in_option == graph.nodes[i].in_option
        ids.append(0 if before is None else tokenizer.token_to_id("|") if same_side else 2)
        words = tokenizer.encode(graph.nodes[i].text).ids
        indices[i] = slice(len(ids), len(ids) + len(words))
        ids += words
    vectors = checkpoint.model.encoder.transformer(torch.tensor([[*ids, 2]])).last_hidden_state[0]
    return {i: vectors[index].mean(0) for i, index in indices.items()}


def literal_candidates(graph, variant):
    kept = {}
    for number, candidate in enumerate(graph.candidates if variant != "no-ext" else ()):
        dropped = variant == "no-at" and candidate.rule == "adjacency-transmission"
        if not dropped and set(candidate.requires) <= set(kept):
            kept[number] = candidate
    return kept


def literal_update(step, h, i, edges, other_side):
    def attention(weights, sources):
        return softmax([leaky_relu(dot(weights.target, h[i]) + dot(weights.source, h[j])) for j in sources])

    total, incoming = step.own(h[i]), [(j, r) for j, r, target in edges if target == i]
    w = step.relations.weight.split(len(h[i]), dim=1)
    for a, (j, r) in zip(attention(step.attention, [j for j, _ in incoming]), incoming, strict=True):
        total = total + a / sum(label == r for _, label in incoming) * (w[r] @ h[j])
    if step.subgraph:
        s = attention(step.subgraph.attention, other_side) @ torch.stack([h[j] for j in other_side])
        total = total + dot(step.subgraph.gate, h[i], s).sigmoid() * step.subgraph.transform(s)
    return relu(total)


def literal_adalogn(checkpoint, text, graph):
    network, settings = checkpoint.model.network, checkpoint.model.settings
    t, q, o = text.t, text.question_start, text.option_start
    g_c, g_q, g_o = t[1 : q - 1].mean(0), t[q:o].mean(0), t[o:-1].mean(0)
    candidates = literal_candidates(graph, settings.variant)
    raw = {i for i, node in enumerate(graph.nodes) if node.raw}
    used = sorted(raw.union(*(candidate.nodes for candidate in candidates.values())))
    states, mean_relevance = [first_node_vectors(checkpoint, text, graph, used)], []
    for step in network.iterations:
        h, active, edges, admitted, relevances = states[-1], set(raw), set(graph.edges), set(), []
        for number, candidate in candidates.items():
            nodes = torch.stack([h[i] for i in candidate.nodes]).mean(0)
            relevances.append(dot(step.scorer, nodes, g_o).sigmoid() if step.scorer else torch.tensor(1.0))
            if relevances[-1] > settings.threshold and set(candidate.requires) <= admitted:
                admitted.add(number)
                active |= set(candidate.nodes)
                edges |= set(candidate.edges)
        mean_relevance.append(torch.stack(relevances).mean() if relevances else torch.tensor(1.0))
        other = {i: [j for j in active if graph.nodes[j].in_option != graph.nodes[i].in_option] for i in active}
        if settings.variant == "n2n+":
            edges |= {(j, LABELS.index("unk"), i) for i in active for j in other[i]}
        states.append({i: literal_update(step, h, i, edges, other[i]) if i in active else relu(h[i]) for i in used})
    f = [states[0][i] + network.fusion(torch.cat([h[i] for h in states[1:]])) for i in sorted(active)]
    z = res_gru(network.gru, f)
    h_v = softmax([leaky_relu(dot(network.pooling, g_o, z_i)) for z_i in z]) @ torch.stack(z)
    first, _, last = network.head
    return dot(last, first(torch.cat([g_c, g_q, g_o, h_v, torch.stack(mean_relevance)])).tanh())


def literal_encoder(checkpoint, text, graph):
    first, *_, last = checkpoint.model.network
    return dot(last, first(text.summary).tanh())


@pytest.mark.parametrize(
    ("model", "variant", "layout"),
    [
        *(("adalogn", variant, "shared") for variant in ADALOGN),
        *(("dagn", variant, "shared") for variant in DAGN),
        ("adalogn", "full", "paper"),
        ("adalogn", "no-ext", "paper"),
        ("dagn", "full", "paper"),
        ("encoder", "full", "shared"),
        ("encoder", "full", "paper"),
    ],
)
def test_a_batch_equals_the_literal_loop(create_checkpoint, questions, build_batch, get_graphs, model, variant, layout):
    checkpoint = create_checkpoint(model, variant, layout)
    literal = {"adalogn": literal_adalogn, "dagn": literal_dagn, "encoder": literal_encoder}[model]
    expected = [
        literal(checkpoint, Text(checkpoint, question, option), graph)
        for question in questions
        for option, graph in zip(
            question.options, get_graphs(question, checkpoint.graph_config) or [None] * 4, strict=False
        )
    ]
    scores = checkpoint.model(build_batch(checkpoint, *questions))
    actual, expected = scores[scores.isfinite()], torch.stack(expected)
    torch.testing.assert_close(actual, expected, atol=1e-5, rtol=1e-4)

    names, weights = zip(*checkpoint.model.named_parameters(), strict=True)
    mix = torch.linspace(-1, 2, len(actual))
    gradients = [dict(zip(names, torch.autograd.grad(each @ mix, weights), strict=True)) for each in (actual, expected)]
    torch.testing.assert_close(*gradients, atol=2e-4, rtol=1e-3)


def test_these_questions_exercise_every_decision_of_a_candidate(create_checkpoint, questions, build_batch):
    checkpoint = create_checkpoint("adalogn")
    batch = build_batch(checkpoint, *questions)
    reasoning = checkpoint.model.run_iterations(checkpoint.model.encode(batch), batch)
    relevance, admitted = reasoning.relevance, reasoning.admitted
    assert admitted.any()
    assert (relevance < 0.5).any()
    assert ((relevance > 0.5) & ~admitted).any()
    assert 0 in batch.logic.graph_candidates.sizes
