from dataclasses import replace

import pytest
import torch
from transformers import AutoModel

from logicqa.bridge.data.tokenization import Row, build_node_pass, build_text_pass
from logicqa.logic.errors import InputError, LimitError
from logicqa.neural.batch import Batch
from logicqa.neural.cuda_graphs import plan_shapes
from logicqa.neural.graph_ops import DglGraph
from logicqa.neural.hardware import autocast
from logicqa.neural.scoring import score_batches

MODELS = [(model, layout) for model in ("adalogn", "dagn", "encoder") for layout in ("shared", "paper")]


@pytest.mark.parametrize(("model", "layout"), MODELS)
def test_scores_depend_on_neither_batch_nor_padding_nor_order(create_checkpoint, questions, build_batch, model, layout):
    checkpoint = create_checkpoint(model, layout=layout)
    together = checkpoint.model(build_batch(checkpoint, *questions))
    for row, question in zip(together, questions, strict=True):
        alone = checkpoint.model(build_batch(checkpoint, question))[0]
        reversed_ = checkpoint.model(build_batch(checkpoint, replace(question, options=question.options[::-1])))[0]
        fewer = checkpoint.model(build_batch(checkpoint, replace(question, options=question.options[1:])))[0]
        torch.testing.assert_close(row[: len(alone)], alone)
        torch.testing.assert_close(fewer, alone[1:])
        assert torch.equal(reversed_.flip(0), alone)
        assert len(set(alone.tolist())) == len(alone)


@pytest.mark.parametrize(("model", "layout"), MODELS)
def test_every_parameter_gets_a_gradient(create_checkpoint, questions, build_batch, compute_gradients, model, layout):
    checkpoint = create_checkpoint(model, layout=layout)
    actual = compute_gradients(checkpoint.model.train(), build_batch(checkpoint, *questions))
    # A softmax ignores what is added to all of its logits, so these are zero but for rounding.
    shifts = ("key.bias", "network.3.bias", "head.2.bias", "head.3.bias", "head.4.bias")
    assert [name for name, gradient in actual.items() if not gradient.any() and not name.endswith(shifts)] == []


@pytest.mark.parametrize("backend", ["torch", "dgl"])
def test_a_batch_without_candidates_leaves_no_parameter_unused(
    create_checkpoint, questions, build_batch, compute_gradients, backend
):
    checkpoint = create_checkpoint("adalogn", backend=backend)
    batch = build_batch(checkpoint, questions[1])
    assert len(batch.logic.candidate_nodes) == 0
    assert all(gradient.isfinite().all() for gradient in compute_gradients(checkpoint.model, batch).values())


@pytest.mark.parametrize("model", ["adalogn", "dagn"])
def test_the_back_ends_agree(create_checkpoint, questions, build_batch, compute_gradients, model):
    native, dgl = create_checkpoint(model), create_checkpoint(model, backend="auto")
    assert dgl.model.graph_type is DglGraph
    batch = build_batch(native, *questions)
    torch.testing.assert_close(
        compute_gradients(dgl.model, batch), compute_gradients(native.model, batch), atol=1e-5, rtol=1e-4
    )


@pytest.mark.parametrize(("model", "layout"), MODELS)
def test_concatenation_and_static_padding_change_no_score_or_gradient(
    create_checkpoint, questions, build_batch, model, layout
):
    checkpoint = create_checkpoint(model, layout=layout, marks=True, verdicts=True, relevance="taught")
    batch, larger = build_batch(checkpoint, *questions[:2]), build_batch(checkpoint, *questions)
    concatenated = Batch.concatenate([build_batch(checkpoint, question) for question in questions[:2]])
    assert torch.equal(concatenated.flatten(), batch.flatten())
    padded = plan_shapes([batch, larger])[-1].pad(batch)
    parameters, results = list(checkpoint.model.parameters()), []
    for inputs in (batch, padded.unflatten(padded.flatten())):
        losses = checkpoint.model(inputs, 0.25)[:2]
        results.append([losses, *torch.autograd.grad(losses.sum(), parameters)])
    assert len(padded.options) == 4
    torch.testing.assert_close(*results, atol=1e-5, rtol=1e-4)


@pytest.mark.parametrize("family", ["roberta", "deberta-v3"])
@pytest.mark.parametrize("model", ["adalogn", "dagn"])
def test_freezing_for_inference_changes_no_score(create_checkpoint, questions, build_batch, model, family):
    checkpoint = create_checkpoint(model, family=family)
    batches = [build_batch(checkpoint, question) for question in questions]
    expected = score_batches(checkpoint.model, batches, torch.float32)
    checkpoint.model.freeze_for_inference(torch.float32)
    torch.testing.assert_close(score_batches(checkpoint.model, batches, torch.float32), expected)


@pytest.mark.parametrize("dtype", [torch.bfloat16, torch.float16], ids=str)
@pytest.mark.parametrize("model", ["adalogn", "dagn"])
def test_half_precision_stays_close(create_checkpoint, questions, build_batch, compute_gradients, model, dtype):
    checkpoint = create_checkpoint(model, variant="full-ext" if model == "adalogn" else "full")  # no threshold to flip
    batch = build_batch(checkpoint, *questions)
    expected = checkpoint.model(batch)
    with autocast(torch.device("cpu"), dtype):
        actual = compute_gradients(checkpoint.model, batch)
    torch.testing.assert_close(actual.pop("scores"), expected, atol=0.05, rtol=0)
    assert all(gradient.isfinite().all() for gradient in actual.values())


def test_the_loop_never_reads_a_value_from_the_device(create_checkpoint, questions, build_batch):
    """Tensors on the meta device have shapes and no values, so any host sync fails."""
    checkpoint, meta = create_checkpoint("adalogn"), torch.device("meta")
    batch = build_batch(checkpoint, *questions)
    tokens = checkpoint.model.encode(batch).to(meta)
    assert checkpoint.model.to(meta).run_iterations(tokens, batch.to(meta)).scores.shape == (9,)


@pytest.mark.parametrize("layout", ["shared", "paper"])
def test_an_inferred_negation_differs_from_its_source(create_checkpoint, questions, build_batch, get_graphs, layout):
    checkpoint, question = create_checkpoint("adalogn", layout=layout), replace(questions[0], options=("Nothing",))
    batch, model = build_batch(checkpoint, question), checkpoint.model
    tokens = model.encode(batch) if layout == "shared" else model.encoder(batch.logic.node_pass)
    vectors = model.network.embed(tokens, batch.logic.node_tokens, batch.logic.negated, batch.logic.marks)
    [graph] = get_graphs(question, checkpoint.graph_config)
    pairs = [(index, node.negation_of) for index, node in enumerate(graph.nodes) if node.negation_of is not None]
    assert pairs
    assert all(torch.dist(vectors[negation], vectors[source]) > 0.1 for negation, source in pairs)


@pytest.mark.parametrize("family", ["roberta", "bert", "electra", "modernbert", "deberta-v2", "deberta-v3"])
def test_an_unshared_row_is_encoded_as_transformers_would(create_checkpoint, tiny_encoder, family):
    original = AutoModel.from_pretrained(tiny_encoder(family))
    encoder = create_checkpoint("encoder", family=family).model.encoder
    prefix, endings = [0, *range(5, 30), 2, 31], [[40, 41, 42, 2], [43, 2]]
    text, _ = build_text_pass([Row(prefix, endings, 27)], shared=False)
    for vectors, ending in zip(encoder(text).split(text.rows.sizes.tolist()), endings, strict=True):
        ids = torch.tensor([prefix + ending])
        types = (
            {"token_type_ids": (torch.arange(ids.shape[1]) >= 27).long()[None]} if family in ("bert", "electra") else {}
        )
        torch.testing.assert_close(vectors, original(ids, **types).last_hidden_state[0], atol=1e-5, rtol=0)


@pytest.mark.parametrize("family", ["roberta", "bert", "modernbert", "deberta-v3"])
def test_options_that_share_a_row_do_not_affect_each_other(create_checkpoint, family):
    encoder = create_checkpoint("encoder", family=family).model.encoder
    prefix, first, second = [0, *range(5, 30), 2, 31], [*range(40, 60), 2], [43, 44, 2]
    both, views = build_text_pass([Row(prefix, [first, second], 27)], shared=True)
    alone, _ = build_text_pass([Row(prefix, [second], 27)], shared=True)
    torch.testing.assert_close(views.pad(encoder(both))[1, : len(alone.ids)], encoder(alone), atol=1e-5, rtol=0)


def test_truncation_shortens_the_context_and_never_an_option(create_checkpoint, questions, build_batch, get_graphs):
    checkpoint = create_checkpoint("adalogn", max_length=50)
    question = replace(questions[0], options=("The sky is clear. " * 10, "Nothing"))
    [tokenized] = checkpoint.featurizer.tokenize([question], [get_graphs(question, checkpoint.graph_config)])
    batch = checkpoint.featurizer.build_batch([tokenized])
    assert tokenized.truncated
    assert batch.logic.option_tokens.sizes.tolist() == [1, 50]
    assert batch.logic.context_tokens.sizes.tolist() == [32, 32]
    assert checkpoint.model(batch).isfinite().all()


def test_an_option_too_long_for_the_encoder_is_refused(create_checkpoint, questions, build_batch):
    with pytest.raises(LimitError, match=r"question lake .* at most 158"):
        build_batch(create_checkpoint("encoder"), replace(questions[0], options=("so " * 200, "no")))


def test_special_tokens_in_the_users_text_stay_text(create_checkpoint):
    assert not {0, 1, 2} & set(create_checkpoint("encoder").vocabulary.tokenize(["the <s> </s> <pad> sky"])[0].ids)


def test_nodes_that_overflow_a_row_keep_their_words(create_checkpoint):
    vocabulary = create_checkpoint("encoder").vocabulary
    nodes = [("the sky is clear", False), ("the lake is not frozen", False), ("the soup is hot", True)]
    rows, indices = build_node_pass(vocabulary, [nodes, nodes[1:]], max_length=12)
    assert rows.rows.sizes.tolist() == [12, 6, 12]
    assert [vocabulary.tokenizer.decode(rows.ids[list(index)].tolist()) for index in indices] == [
        text for text, _ in nodes + nodes[1:]
    ]


def test_a_back_end_that_cannot_serve_the_device_is_refused(create_checkpoint):
    with pytest.raises(InputError, match="--graph-backend torch"):
        create_checkpoint("dagn").model.move_to(torch.device("meta"), "dgl")
