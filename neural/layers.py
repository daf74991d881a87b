"""Layers that the networks share. Padding never affects a result."""

import torch
from torch import Tensor, nn


class Scalar(nn.Module):
    """w . x + b, in float32 even under autocast: scores and attention logits need the precision."""

    def __init__(self, width: int, bias: bool = True) -> None:
        super().__init__()
        self.weight = nn.Parameter(torch.empty(width).uniform_(-(width**-0.5), width**-0.5))
        self.bias = nn.Parameter(torch.zeros(())) if bias else None

    def forward(self, vectors: Tensor) -> Tensor:
        product = (vectors * self.weight).sum(-1)
        return product if self.bias is None else product + self.bias


class Dropout(nn.Dropout):
    """On a CPU torch draws a random number for each element, on one thread. This uses each 64-bit draw for four."""

    def forward(self, input: Tensor) -> Tensor:
        if input.device.type != "cpu" or not self.training or not self.p:
            return super().forward(input)
        draws = torch.empty(input.numel() // 4 + 1, dtype=torch.int64).random_(-(2**63), None)
        keep_mask = draws.view(torch.int16)[: input.numel()].view(input.shape) >= int(self.p * 2**16) - 2**15
        return input * keep_mask.view(torch.uint8) / (1 - self.p)


class PrepackedLinear(nn.Module):
    """A frozen float32 `nn.Linear` in oneDNN's blocked layout, which saves repacking the weight at every call."""

    def __init__(self, linear: nn.Linear) -> None:
        super().__init__()
        self.weight, self.bias = torch.ops.mkldnn._reorder_linear_weight(linear.weight.detach(), 256), linear.bias

    def forward(self, input: Tensor) -> Tensor:
        return torch.ops.mkldnn._linear_pointwise(input, self.weight, self.bias, "none", [], "")


def mask_logits(logits: Tensor, mask: Tensor) -> Tensor:
    """Logits for a softmax over `mask`. They stay finite, so an all-false mask gives no NaN."""
    return logits.masked_fill(~mask, -1e30)


def pool_by_attention(logits: Tensor, rows: Tensor, mask: Tensor) -> Tensor:
    """[G, T], [G, T, d], [G, T] -> [G, d]: the softmax-weighted sum of each row's unmasked vectors."""
    return (mask_logits(logits, mask).softmax(1)[..., None] * rows).sum(1)
