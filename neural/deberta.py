"""DeBERTa's relative-position attention bias (He et al., ICLR 2021) for tokens at arbitrary positions.

Transformers' implementation takes one order of positions for the whole batch, which rules out the shared layout. It
also scores every token against all 512 distance buckets, where this scores only those that a row can contain.

Shapes: B rows, T tokens, H heads, R distance buckets, h the head size.
"""

from functools import cache, partial
from typing import Any, NamedTuple

import torch
from torch import Tensor
from transformers import PreTrainedConfig
from transformers.models.deberta_v2.modeling_deberta_v2 import make_log_bucket_position


def is_v3(config: PreTrainedConfig) -> bool:
    """The family's other members have a convolution, absolute positions or further projections."""
    return (
        config.model_type == "deberta-v2"
        and config.relative_attention
        and getattr(config, "share_att_key", False)
        and getattr(config, "position_buckets", -1) > 0
        and sorted(config.pos_att_type or ()) == ["c2p", "p2c"]
        and not (config.position_biased_input or getattr(config, "conv_kernel_size", 0))
    )


class Distances(NamedTuple):
    buckets: Tensor  # [B, T, T] for each pair of tokens, an index into the R buckets
    radius: int  # R / 2


@cache
def _get_bucket_table(bucket_count: int, max_distance: int, position_count: int, device: torch.device) -> Tensor:
    """The signed bucket of each distance from -`position_count` to `position_count`."""
    distances = torch.arange(-position_count, position_count + 1)
    return make_log_bucket_position(distances, bucket_count, max_distance).long().to(device)


def compute_distances(transformer: Any, positions: Tensor, max_length: int) -> Distances:
    """All `positions` [B, T] must be below `max_length`."""
    stack, position_count = transformer.encoder, transformer.config.max_position_embeddings
    get_table = partial(_get_bucket_table, stack.position_buckets, stack.max_relative_positions, position_count)
    last_bucket = int(get_table(torch.device("cpu"))[position_count + min(max_length - 1, position_count)])
    radius = min(stack.position_buckets, last_bucket // 8 * 8 + 8)  # tensor cores need multiples of 8
    table = (get_table(positions.device) + radius).clamp(0, 2 * radius - 1)
    return Distances(table[positions[:, :, None] - positions[:, None, :] + position_count], radius)


def select_buckets(vectors: Tensor, radius: int) -> Tensor:
    """The central 2 * `radius` rows, in the last dimension but one."""
    return vectors.narrow(-2, vectors.shape[-2] // 2 - radius, 2 * radius)


def compute_bias(
    query: Tensor, key: Tensor, bucket_queries: Tensor, bucket_keys: Tensor, distances: Distances
) -> Tensor:
    """[H, B, T, T] content-to-position plus position-to-content scores, from [H, B, T, h] and [H, R, h] vectors."""

    def score_buckets(tokens: Tensor, buckets: Tensor, index: Tensor) -> Tensor:
        scores = tokens.flatten(1, 2) @ select_buckets(buckets, distances.radius).mT  # [H, B * T, R]
        return scores.unflatten(1, tokens.shape[1:3]).gather(-1, index.expand(len(tokens), -1, -1, -1))

    return (
        score_buckets(query, bucket_keys, distances.buckets)
        + score_buckets(key, bucket_queries, distances.buckets.mT).mT
    )
