"""Runs the layers of a BERT-family or DeBERTa-v3 model from Transformers, with their own weights, on flat tokens.

Only attention needs rows. On a CPU each row is a segment of its own, so no padding is computed. On a GPU one padded
segment holds all rows, which takes fewer kernel launches.

Shapes: M tokens, B rows of a segment, T its row length, H heads, h the head size, d the hidden size.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import torch
from torch import Tensor
from torch.nn.attention import SDPBackend, sdpa_kernel
from torch.nn.functional import dropout, scaled_dot_product_attention
from torch.utils.checkpoint import checkpoint

from logicqa.neural import deberta
from logicqa.neural.batch import PADDING_BLOCK, Sequences
from logicqa.neural.hardware import get_autocast_dtype

BERT_FAMILIES = ("bert", "camembert", "electra", "roberta", "xlm-roberta")
ATTENTION_KERNELS = [SDPBackend.EFFICIENT_ATTENTION, SDPBackend.MATH]  # cuDNN would build a plan for every shape


class Segment(NamedTuple):
    mask: Tensor  # [B, T, T] additive
    distances: deberta.Distances | None


def compute_visibility(blocks: Tensor) -> Tensor:
    """[B, T] -> [B, T, T]. Padding is a block of its own, so every token attends to at least itself."""
    return (blocks[:, None, :] == 0) | (blocks[:, None, :] == blocks[:, :, None])


def to_additive_mask(visible: Tensor) -> Tensor:
    return torch.zeros_like(visible, dtype=get_autocast_dtype(visible.device)).masked_fill_(~visible, -torch.inf)


class LayerStack:
    def __init__(self, transformer: Any, first_position: int) -> None:
        self.transformer, self.first_position = transformer, first_position
        self.is_deberta = deberta.is_v3(transformer.config)
        self.head_count: int = transformer.config.num_attention_heads
        head_size = transformer.config.hidden_size // self.head_count
        self.scale: float = (head_size * (3 if self.is_deberta else 1)) ** -0.5
        self.checkpointing = False
        self._cached_buckets: list[tuple[Tensor, Tensor]] | None = None

    def cache_bucket_projections(self) -> None:
        """DeBERTa's projected distance vectors depend only on the weights, so inference computes them once."""
        if self.is_deberta:
            self._cached_buckets = self._project_buckets(self.transformer.encoder.position_buckets)

    def encode(self, sequences: Sequences) -> Tensor:
        """[M, d] a vector for each token of `sequences`."""
        columns = torch.stack([sequences.ids, sequences.types, sequences.positions, sequences.blocks], dim=1).long()
        if columns.device.type == "cpu":
            rows = [row[None] for row in columns.split(sequences.rows.sizes.tolist()) if len(row)]
            return self._run(columns, [self._build_segment(row, int(row[..., 2].max()) + 1) for row in rows])
        groups = sequences.round_rows(8).rows  # fused attention copies a mask of any other width
        padded = groups.pad(columns)
        padded[..., 3].masked_fill_(~groups.mask, PADDING_BLOCK)
        states = self._run(padded.flatten(0, 1), [self._build_segment(padded, groups.max_size)])
        return groups.unpad(states.unflatten(0, padded.shape[:2]))

    def _build_segment(self, columns: Tensor, max_length: int) -> Segment:
        *_, positions, blocks = columns.unbind(-1)
        distances = deberta.compute_distances(self.transformer, positions, max_length) if self.is_deberta else None
        return Segment(to_additive_mask(compute_visibility(blocks)), distances)

    def _run(self, columns: Tensor, segments: Sequence[Segment]) -> Tensor:
        ids, types, positions, _ = columns.T[:, None]
        types = types if self.transformer.config.type_vocab_size > 1 else torch.zeros_like(types)
        embeddings = self.transformer.embeddings
        states: Tensor = embeddings(input_ids=ids, token_type_ids=types, position_ids=positions + self.first_position)[
            0
        ]
        if hasattr(self.transformer, "embeddings_project"):  # ELECTRA
            states = self.transformer.embeddings_project(states)
        layers = self.transformer.encoder.layer
        radii = [segment.distances.radius for segment in segments if segment.distances]
        buckets: Sequence[Sequence[Tensor]] = [()] * len(layers)
        if radii:
            buckets = self._cached_buckets or self._project_buckets(max(radii))
        for layer, layer_buckets in zip(layers, buckets, strict=True):
            if self.checkpointing and torch.is_grad_enabled():
                states = checkpoint(self._run_layer, layer, states, segments, layer_buckets, use_reentrant=False)
            else:
                states = self._run_layer(layer, states, segments, layer_buckets)
        return states

    def _project_buckets(self, radius: int) -> list[tuple[Tensor, Tensor]]:
        """For each layer the scaled queries and keys [H, 2 * radius, h] of the distance buckets."""
        stack, projections = self.transformer.encoder, []
        embeddings = deberta.select_buckets(stack.get_rel_embedding(), radius)
        embeddings = embeddings.to(get_autocast_dtype(embeddings.device))
        for attention in (layer.attention.self for layer in stack.layer):
            vectors = self.scale * attention.pos_dropout(embeddings)
            queries, keys = (
                self._split_heads(torch.addmm(linear.bias, vectors, linear.weight.T, beta=self.scale))
                for linear in (attention.query_proj, attention.key_proj)
            )
            projections.append((queries, keys))
        return projections

    def _split_heads(self, vectors: Tensor) -> Tensor:
        """[..., d] -> [H, ..., h]."""
        return vectors.unflatten(-1, (self.head_count, -1)).movedim(-2, 0)

    def _run_layer(self, layer: Any, states: Tensor, segments: Sequence[Segment], buckets: Sequence[Tensor]) -> Tensor:
        attention, suffix = layer.attention.self, "_proj" if self.is_deberta else ""
        inputs = states.to(get_autocast_dtype(states.device))  # autocast would cast them three times
        projections = [getattr(attention, name + suffix)(inputs) for name in ("query", "key", "value")]
        rate = attention.dropout.p if attention.training else 0.0
        if len(segments) == 1:  # the backward pass of `split` would copy
            attended = self._attend(projections, segments[0], buckets, rate)
        else:
            sizes = [segment.mask.shape[:2].numel() for segment in segments]
            parts = zip(segments, *(projection.split(sizes) for projection in projections), strict=True)
            attended = torch.cat([self._attend(vectors, segment, buckets, rate) for segment, *vectors in parts])
        states = layer.attention.output(attended, states)
        return layer.output(layer.intermediate(states), states)

    def _attend(
        self, projections: Sequence[Tensor], segment: Segment, buckets: Sequence[Tensor], rate: float
    ) -> Tensor:
        """The queries, keys and values [B * T, d] of a segment -> [B * T, d]."""
        query, key, value = (self._split_heads(each.unflatten(0, segment.mask.shape[:2])) for each in projections)
        bias = segment.mask[None]  # [1 or H, B, T, T]
        if segment.distances:
            bias = deberta.compute_bias(query, key, buckets[0], buckets[1], segment.distances) + bias
        if query.device.type == "cpu":  # in bf16 the fused CPU kernel takes twice the time
            attended = dropout(torch.add(bias, query @ key.mT, alpha=self.scale).softmax(-1), rate) @ value
        else:
            query, key, value, bias = (each.transpose(0, 1) for each in (query, key, value, bias))
            with sdpa_kernel(ATTENTION_KERNELS):
                attended = scaled_dot_product_attention(query, key, value, bias, rate, scale=self.scale).transpose(0, 1)
        return attended.movedim(0, -2).flatten(-2).flatten(0, 1)
