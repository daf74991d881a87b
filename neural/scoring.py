"""The multiple-choice loss, and scoring outside training."""

from collections.abc import Iterable

import torch
from torch import Tensor, nn

from logicqa.neural.batch import Batch
from logicqa.neural.hardware import autocast


def compute_choice_losses(scores: Tensor, labels: Tensor, smoothing: float = 0.0) -> Tensor:
    """[B] -(1 - gamma) y_gold - gamma mean_o(y_o), for scores [B, options] that are -inf where there is no option."""
    absent = scores.isneginf()
    log_probabilities = scores.masked_fill(absent, -1e30).log_softmax(1).masked_fill(absent, 0)
    gold = log_probabilities.gather(1, labels.long()[:, None]).squeeze(1)
    return -(1 - smoothing) * gold - smoothing * log_probabilities.sum(1) / (~absent).sum(1).clamp(min=1)


def score_batches(model: nn.Module, batches: Iterable[Batch], dtype: torch.dtype) -> list[Tensor]:
    """Each batch's scores [B, options] on the host. The device is read only after the last batch is launched."""
    model.eval()
    with torch.no_grad(), autocast(next(model.parameters()).device, dtype):
        scores = [model(batch) for batch in batches]
    return [each.cpu() for each in scores]
