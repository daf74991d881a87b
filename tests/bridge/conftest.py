import gc
import json
import signal
from functools import cache
from importlib.resources import files
from pathlib import Path

import pytest

from logicqa import bridge

DIRECTORY = Path(__file__).parent
# With chains, compounds, negations, a question without any logic, and different numbers of options.
PINNED = bridge.read_questions(DIRECTORY / "version-1" / "prepared.jsonl")
QUESTIONS = PINNED.questions
# Those and 18 deduction questions, so that neither steps nor processes share them evenly. It has DAGN's graphs too.
PREPARED_PATH = DIRECTORY / "prepared.jsonl.gz"
PREPARED = bridge.read_questions(PREPARED_PATH)


@pytest.fixture(scope="session")
def version_1():
    """Checkpoints and a prepared file in format version 1, as released. Never write them again."""
    return DIRECTORY / "version-1"


@pytest.fixture(scope="session")
def version_2():
    """The same in format version 2, from before checksums, and an interrupted run. Never write them again."""
    return DIRECTORY / "version-2"


@pytest.fixture(scope="session")
def prepared_data():
    return PREPARED_PATH


@pytest.fixture(scope="session")
def questions():
    return QUESTIONS


@pytest.fixture(scope="package", autouse=True)
def private_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("LOGICQA_CACHE", str(tmp_path_factory.getbasetemp() / "cache"))
        yield


@pytest.fixture(scope="module", autouse=True)
def reduce_run_overhead():
    """Tiny runs spend half their time in the Trainer's garbage collection and in drawing the learning curve."""
    import torch

    from logicqa.bridge.training import report

    thread_count = torch.get_num_threads()
    torch.set_num_threads(1)  # as in the subprocesses, whose weights must be equal bit for bit
    gc.freeze()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(report, "plot_learning_curve", lambda *_: None)
        yield
    gc.unfreeze()
    torch.set_num_threads(thread_count)


@pytest.fixture(scope="session")
def assert_same_run():
    import torch
    from safetensors.torch import load_file

    def compare(*directories):
        torch.testing.assert_close(*(load_file(each / "model.safetensors") for each in directories), atol=0, rtol=0)
        first, second = (json.loads((each / "metrics.json").read_text())["history"] for each in directories)
        assert first == second

    return compare


@pytest.fixture(scope="session")
def at_step():
    """Creates a Trainer callback that calls `action(model)` before that step, by default raising SIGINT."""
    from transformers import TrainerCallback

    class AtStep(TrainerCallback):
        def __init__(self, step, action=lambda _: signal.raise_signal(signal.SIGINT)):
            self.step, self.action = step, action

        def on_step_begin(self, args, state, control, model, **_):
            if state.global_step + 1 == self.step:
                self.action(model)

    return AtStep


@pytest.fixture(scope="session")
def tiny_encoder(tmp_path_factory):
    """The directory of a small untrained encoder of a family, with a tokenizer that knows the tests' words."""
    import torch
    from tokenizers import Tokenizer, models, normalizers, pre_tokenizers
    from transformers import AutoConfig, AutoModel, PreTrainedTokenizerFast

    splitter = pre_tokenizers.Whitespace()
    texts = [text for each in PREPARED.questions for text in (each.context, each.question, *each.options)]
    text = " ".join([*texts, files("logicqa.bridge.data").joinpath("deduction.toml").read_text()]).lower()
    words = ["<s>", "<pad>", "</s>", "<unk>", "|", *sorted({word for word, _ in splitter.pre_tokenize_str(text)})]
    tokenizer = Tokenizer(models.WordLevel({word: number for number, word in enumerate(words)}, "<unk>"))
    tokenizer.normalizer, tokenizer.pre_tokenizer = normalizers.Lowercase(), splitter
    relative = {"relative_attention": True, "position_biased_input": False, "pos_att_type": ["p2c", "c2p"]}
    family_options = {
        "roberta": {"type_vocab_size": 1},
        "deberta-v2": relative,
        "deberta-v3": relative | {"position_buckets": 16, "share_att_key": True, "norm_rel_ebd": "layer_norm"},
        "modernbert": {"local_attention": 16, "global_attn_every_n_layers": 2, "cls_token_id": 0, "sep_token_id": 2},
    }

    @cache
    def create(family="roberta", width=32):
        directory = tmp_path_factory.mktemp(family)
        sizes = {"hidden_size": width, "intermediate_size": 2 * width, "num_hidden_layers": 2, "num_attention_heads": 2}
        token_ids = {"vocab_size": len(words), "bos_token_id": 0, "pad_token_id": 1, "eos_token_id": 2}
        config = AutoConfig.for_model(
            family.replace("v3", "v2"),
            max_position_embeddings=160,
            initializer_range=0.2,
            **sizes,
            **token_ids,
            **family_options.get(family, {}),
        )
        torch.manual_seed(0)
        AutoModel.from_config(config).save_pretrained(directory)
        tokens = {"cls_token": "<s>", "sep_token": "</s>", "pad_token": "<pad>", "unk_token": "<unk>"}
        PreTrainedTokenizerFast(tokenizer_object=tokenizer, **tokens).save_pretrained(directory)
        return str(directory)

    return create


@pytest.fixture(scope="session")
def create_checkpoint(tiny_encoder):
    """Creates an untrained checkpoint. Its threshold lies among the scores, so some candidates are admitted."""
    import torch

    from logicqa.bridge.data.graphs import GraphConfig
    from logicqa.bridge.modeling.checkpoint import Checkpoint
    from logicqa.bridge.modeling.models import build_model
    from logicqa.bridge.modeling.pretrained import load_encoder
    from logicqa.neural.config import ModelConfig

    def create(model, variant="full", layout="shared", family="roberta", backend="torch", **settings):
        encoder, vocabulary = load_encoder(tiny_encoder(family), 0.0, 0.0)
        torch.manual_seed(2)
        network = build_model(ModelConfig(model, variant, layout, threshold=0.5, dropout=0.0, **settings), encoder)
        network.move_to(torch.device("cpu"), backend)
        config = PREPARED.graph_config if model == "adalogn" else GraphConfig.for_model(model, variant)
        return Checkpoint(network.eval(), vocabulary, config, frozenset())

    return create


@pytest.fixture(scope="session")
def get_graphs():
    """The pinned graphs where there are some, so that no test depends on how the engine reads today."""
    from logicqa.bridge.data.graphs import build_graphs

    pinned = {
        (kind, question.context, option): graph
        for kind, all_graphs in (("tlg", PINNED.graphs), ("dagn", PREPARED.discourse_graphs))
        for question, graphs in zip(QUESTIONS, all_graphs, strict=False)
        for option, graph in zip(question.options, graphs, strict=True)
    }

    @cache
    def get(question, config):
        graphs = [pinned.get((config.kind, question.context, option)) for option in question.options]
        return graphs if all(graphs) else build_graphs([question], config)[0]

    return get


@pytest.fixture(scope="session")
def build_batch(get_graphs):
    def build(checkpoint, *questions, graphs=None):
        graphs = graphs or [get_graphs(each, checkpoint.graph_config) for each in questions]
        return checkpoint.featurizer.build_batch(list(checkpoint.featurizer.tokenize(questions, graphs)))

    return build


@pytest.fixture(scope="session")
def compute_gradients():
    """A model's scores for a batch, and the gradient of their loss for each parameter."""
    from logicqa.neural.scoring import compute_choice_losses

    def compute(model, batch):
        model.zero_grad()
        scores = model(batch)
        compute_choice_losses(scores, batch.labels.to(scores.device)).sum().backward()
        return {"scores": scores.detach().cpu()} | {name: each.grad.cpu() for name, each in model.named_parameters()}

    return compute


@pytest.fixture(scope="session")
def data(tmp_path_factory):
    """The 21 questions of `prepared_data`, without graphs."""
    path = tmp_path_factory.mktemp("data") / "questions.json"
    rows = [
        {
            "id": q.id,
            "context": q.context,
            "question": q.question,
            "answers": q.options,
            "label": q.label,
            "type": q.types,
        }
        for q in PREPARED.questions
    ]
    path.write_text(json.dumps(rows))
    return path


@pytest.fixture(scope="session")
def trained(tiny_encoder, data, tmp_path_factory):
    """The directory of an AdaLoGN that has seen the first 8 questions."""
    from logicqa.bridge.plots import plot_learning_curve

    settings = bridge.Settings(encoder=tiny_encoder(), data=data, dev=data, limit=8, epochs=2, threshold=0.5)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("logicqa.bridge.training.report.plot_learning_curve", plot_learning_curve)
        return bridge.train(settings, tmp_path_factory.mktemp("trained")).path
