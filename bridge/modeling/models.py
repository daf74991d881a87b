"""The three trainable models, each an encoder and a network, and AdaLoGN's score-and-admit loop.

Shapes: B questions, G options, S tokens, N nodes, E edges, C candidates, L iterations, d the encoder's width.
"""

from abc import ABC, abstractmethod
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits

from logicqa.logic.errors import InputError
from logicqa.logic.option_graph import DISCOURSE_LABELS, LABELS
from logicqa.neural.adalogn import AdaLoGN, Iteration
from logicqa.neural.batch import Batch, LogicInputs, Sequences
from logicqa.neural.config import Backend, ModelConfig
from logicqa.neural.dagn import DAGN
from logicqa.neural.encoder import Encoder
from logicqa.neural.graph_ops import Graph, TorchGraph, select_backend
from logicqa.neural.hardware import autocast
from logicqa.neural.layers import Dropout, PrepackedLinear, Scalar
from logicqa.neural.scoring import compute_choice_losses


class ChoiceModel(nn.Module, ABC):
    network: nn.Module

    def __init__(self, settings: ModelConfig, encoder: Encoder) -> None:
        super().__init__()
        self.settings, self.encoder = settings, encoder
        self.width: int = encoder.config.hidden_size
        self.graph_type: type[Graph] = TorchGraph

    @property
    def device(self) -> torch.device:
        return self.encoder.transformer.device

    def move_to(self, device: torch.device, backend: Backend) -> None:
        try:
            self.graph_type = select_backend(backend, device)
        except ValueError as error:
            raise InputError(str(error)) from None
        self.encoder.select_attention_kernel(device)
        self.to(device)

    @torch.no_grad()
    def freeze_for_inference(self, dtype: torch.dtype) -> None:
        """Converts the weights once and not in every forward pass. The model can then be neither trained nor saved."""
        self.eval()
        linears = {name: module for name, module in self.named_modules() if isinstance(module, nn.Linear)}
        for linear in linears.values():
            linear.to(dtype)
        if self.encoder.stack is None:
            return
        with autocast(self.device, dtype):
            self.encoder.stack.cache_bucket_projections()
        if self.device.type == "cpu" and dtype == torch.float32 and torch.backends.mkldnn.is_available():
            for name, linear in linears.items():
                self.set_submodule(name, PrepackedLinear(linear))

    def forward(self, batch: Batch, smoothing: float | None = None) -> Tensor:
        """[B, options] scores, with -inf where a question has no such option. Given `smoothing`, the [B] losses."""
        batch = batch.to(self.device)
        if smoothing is not None:
            return self.compute_losses(batch, smoothing)
        return batch.options.pad(self.score_options(self.encode(batch), batch), -torch.inf)

    def compute_losses(self, batch: Batch, smoothing: float) -> Tensor:
        return _compute_answer_losses(self.score_options(self.encode(batch), batch), batch, smoothing)

    def encode(self, batch: Batch) -> Tensor:
        """[S, d] the token vectors, as if each option had had a sequence of its own."""
        return self.run_encoder(batch.text).index_select(0, batch.view.members).float()

    def run_encoder(self, sequences: Sequences) -> Tensor:
        tokens: Tensor = self.encoder(sequences)
        return tokens

    @abstractmethod
    def score_options(self, tokens: Tensor, batch: Batch) -> Tensor:
        """[S, d] -> [G]."""


class EncoderModel(ChoiceModel):
    """The baseline: no graph, and the usual multiple-choice head."""

    def __init__(self, settings: ModelConfig, encoder: Encoder) -> None:
        super().__init__(settings, encoder)
        self.network = nn.Sequential(
            nn.Linear(self.width, self.width), nn.Tanh(), Dropout(settings.dropout), Scalar(self.width)
        )

    def score_options(self, tokens: Tensor, batch: Batch) -> Tensor:
        scores: Tensor = self.network(batch.summary.mean(tokens))
        return scores


class DagnModel(ChoiceModel):
    network: DAGN

    def __init__(self, settings: ModelConfig, encoder: Encoder) -> None:
        super().__init__(settings, encoder)
        self.edge_types = 1 if settings.variant == "single-edge-type" else len(DISCOURSE_LABELS)
        self.network = DAGN(settings, self.width, self.edge_types)

    def score_options(self, tokens: Tensor, batch: Batch) -> Tensor:
        inputs = batch.discourse
        assert inputs is not None
        summary = batch.summary.mean(tokens)
        if self.settings.variant != "no-graph":
            graph = self.graph_type(inputs.edges, self.edge_types)
            tokens = self.network.refine(tokens, inputs.node_tokens, graph)
        return self.network.read_out(tokens, inputs.rows, inputs.context_lengths, summary)


class Reasoning(NamedTuple):
    scores: Tensor  # [G]
    logits: Tensor  # [C, L]
    admitted: Tensor  # [C, L]

    @property
    def relevance(self) -> Tensor:
        return self.logits.sigmoid()


class AdaLoGNModel(ChoiceModel):
    network: AdaLoGN

    def __init__(self, settings: ModelConfig, encoder: Encoder) -> None:
        super().__init__(settings, encoder)
        self.network = AdaLoGN(settings, self.width, len(LABELS))

    def run_encoder(self, sequences: Sequences) -> Tensor:
        tokens: Tensor = self.network.dropout(super().run_encoder(sequences))
        return tokens

    def score_options(self, tokens: Tensor, batch: Batch) -> Tensor:
        return self.run_iterations(tokens, batch).scores

    def compute_losses(self, batch: Batch, smoothing: float) -> Tensor:
        """A taught scorer adds its own loss to that of the answer."""
        if self.settings.relevance != "taught" or not self.settings.has_scorer:
            return super().compute_losses(batch, smoothing)
        reasoning, inputs = self.run_iterations(self.encode(batch), batch), batch.logic
        assert inputs is not None
        targets = inputs.bears_on_option[:, None].expand_as(reasoning.logits).float()
        errors = binary_cross_entropy_with_logits(reasoning.logits, targets, reduction="none")
        by_question = batch.options.mean(inputs.graph_candidates.mean(errors)).mean(1)
        return _compute_answer_losses(reasoning.scores, batch, smoothing) + by_question

    def run_iterations(self, tokens: Tensor, batch: Batch) -> Reasoning:
        """Score every candidate, admit the relevant ones and pass messages, L times, each from the raw graph.

        Admission only sets masks, so nothing here depends on the host knowing what was admitted.
        """
        inputs = batch.logic
        assert inputs is not None
        graph = self.graph_type(inputs.edges, len(LABELS))
        cross_graph = self.graph_type(inputs.cross_edges, 1)
        text = [part.mean(tokens) for part in (inputs.context_tokens, inputs.question_tokens, inputs.option_tokens)]
        options = text[-1].index_select(0, inputs.graph_candidates.owners)  # [C, d] g_o for each candidate
        node_token_vectors = tokens if inputs.node_pass is None else self.run_encoder(inputs.node_pass)
        states = [self.network.embed(node_token_vectors, inputs.node_tokens, inputs.negated, inputs.marks)]
        logits, admissions = [], []
        for iteration in self.network.iterations:
            assert isinstance(iteration, Iteration)
            logits.append(iteration.score(states[-1], inputs.candidate_nodes, options, inputs.heuristic))  # [C]
            admitted = self._admit(logits[-1].sigmoid(), inputs)
            active = inputs.raw | inputs.node_origins.any(admitted)  # [N]
            present = (inputs.edge_origins.sizes == 0) | inputs.edge_origins.any(admitted)  # [E]
            present = present & active[graph.sources] & active[graph.targets]
            states.append(iteration.pass_messages(states[-1], active, graph, present, cross_graph))
            admissions.append(admitted)
        all_logits, candidates = torch.stack(logits, dim=1), inputs.graph_candidates
        means = candidates.mean(all_logits.sigmoid()).masked_fill(candidates.sizes[:, None] == 0, 1.0)  # [G, L]
        scores = self.network.read_out(states, active, inputs.graph_nodes, text, means, inputs.verdicts)
        return Reasoning(scores, all_logits, torch.stack(admissions, dim=1))

    def _admit(self, relevance: Tensor, inputs: LogicInputs) -> Tensor:
        relevant = relevance > self.settings.threshold
        if self.settings.relevance == "taught":
            return relevant | inputs.premises.scatter_flags(relevant)
        return relevant & ~inputs.premises.any(~relevant)


def _compute_answer_losses(scores: Tensor, batch: Batch, smoothing: float) -> Tensor:
    """[G] -> [B]."""
    return compute_choice_losses(batch.options.pad(scores, -torch.inf), batch.labels, smoothing)


def build_model(settings: ModelConfig, encoder: Encoder) -> ChoiceModel:
    if settings.model == "adalogn":
        return AdaLoGNModel(settings, encoder)
    return DagnModel(settings, encoder) if settings.model == "dagn" else EncoderModel(settings, encoder)
