"""The residual bidirectional GRU that both networks use.

Shapes: G rows, T steps, M real (unpadded) steps of all rows, d the input size, h = d / 2 the hidden size.
"""

from functools import cache
from typing import Any

import torch
from torch import Tensor, nn

from logicqa.neural.layers import Dropout


class ResGRU(nn.Module):
    """LN(X + BiGRU(X)), with two layers.

    Each direction is a GRU of its own, and the backward one reads each row reversed within its length. cuDNN's packed
    sequences would need the lengths on the host, and in AdaLoGN they depend on what the device admitted.
    """

    def __init__(self, width: int, dropout: float) -> None:
        super().__init__()
        self.forwards = nn.ModuleList(nn.GRU(width, width // 2) for _ in range(2))
        self.backwards = nn.ModuleList(nn.GRU(width, width // 2) for _ in range(2))
        self.dropout = Dropout(dropout)
        self.norm = nn.LayerNorm(width)

    def forward(self, rows: Tensor, mask: Tensor) -> Tensor:
        """[G, T, d] and [G, T], with the padding last -> [G, T, d]."""
        row_count, length = mask.shape
        steps = torch.arange(length, device=mask.device)[:, None]
        reversed_steps = torch.where(mask.T, mask.sum(1) - 1 - steps, steps)  # [T, G]
        reversal = (reversed_steps * row_count + torch.arange(row_count, device=mask.device)).flatten()
        run = self._run_packed if mask.device.type == "cpu" else self._run_padded
        states = run(rows.transpose(0, 1).flatten(0, 1), reversal, mask)  # [T * G, d]
        return self.norm(rows + states.unflatten(0, (length, row_count)).transpose(0, 1))

    def _run_padded(self, states: Tensor, reversal: Tensor, mask: Tensor) -> Tensor:
        """cuDNN's kernels for one step occupy few multiprocessors, so a CUDA graph runs the directions in parallel."""

        def run(gru: nn.Module, inputs: Tensor) -> Tensor:
            return gru(inputs.unflatten(0, mask.T.shape))[0].flatten(0, 1)

        side_stream = (
            _get_side_stream(mask.device) if mask.is_cuda and torch.cuda.is_current_stream_capturing() else None
        )
        for index, (forward_gru, backward_gru) in enumerate(zip(self.forwards, self.backwards, strict=True)):
            states = self.dropout(states) if index else states
            reversed_inputs = states.index_select(0, reversal)
            if side_stream:
                side_stream.wait_stream(torch.cuda.current_stream())
                reversed_inputs.record_stream(side_stream)
            with torch.cuda.stream(side_stream):
                reversed_outputs = run(backward_gru, reversed_inputs)
            outputs = run(forward_gru, states)
            if side_stream:
                torch.cuda.current_stream().wait_stream(side_stream)
            states = torch.cat([outputs, reversed_outputs.index_select(0, reversal)], dim=-1)
        return states

    def _run_packed(self, padded: Tensor, reversal: Tensor, mask: Tensor) -> Tensor:
        """Computes only the real steps, of both directions at once."""
        order = mask.sum(1).argsort(descending=True, stable=True)
        cells = torch.arange(len(padded)).view(mask.T.shape)[:, order][mask[order].T]  # [M] in time-major order
        reversal = torch.empty_like(reversal).index_copy_(0, cells, torch.arange(len(cells)))[reversal[cells]]
        step_sizes = [size for size in mask.sum(0).tolist() if size]
        states = padded.index_select(0, cells)
        for index, grus in enumerate(zip(self.forwards, self.backwards, strict=True)):
            states = self.dropout(states) if index else states
            weight_ih, weight_hh, bias_ih, bias_hh = zip(*(gru.parameters() for gru in grus), strict=True)
            inputs = states, states.index_select(0, reversal)
            gates = torch.stack(list(map(nn.functional.linear, inputs, weight_ih, bias_ih))).float()
            with torch.autocast("cpu", enabled=False):
                outputs = _Recurrence.apply(gates, torch.stack(weight_hh), torch.stack(bias_hh), step_sizes)
            states = torch.cat([outputs[0], outputs[1].index_select(0, reversal)], dim=-1)
        return states.new_zeros(padded.shape).index_copy(0, cells, states)


@cache
def _get_side_stream(device: torch.device) -> torch.cuda.Stream:
    return torch.cuda.Stream(device)


class _Recurrence(torch.autograd.Function):
    """The GRU recurrence over packed steps. Autograd would compute and add a full weight gradient at every step."""

    @staticmethod
    def forward(ctx: Any, input_gates: Tensor, weight: Tensor, bias: Tensor, step_sizes: list[int]) -> Tensor:
        """[2, M, 3h] projected inputs, [2, 3h, h] and [2, 3h] recurrent parameters -> [2, M, h]."""
        size = weight.shape[2]
        transposed, bias = weight.mT.contiguous(), bias[:, None]
        state, steps = input_gates.new_zeros(2, step_sizes[0], size), []
        for inputs in input_gates.split(step_sizes, dim=1):
            previous = state[:, : inputs.shape[1]]
            hidden = torch.baddbmm(bias, previous, transposed)
            reset, update = (inputs[..., :-size] + hidden[..., :-size]).sigmoid_().chunk(2, dim=-1)
            new = torch.addcmul(inputs[..., -size:], reset, hidden[..., -size:]).tanh_()
            state = torch.lerp(new, previous, update)
            steps.append((state, previous, reset, update, new, hidden[..., -size:]))
        outputs, *saved = (torch.cat(values, dim=1) for values in zip(*steps, strict=True))
        ctx.save_for_backward(weight, *saved)
        ctx.step_sizes = step_sizes
        return outputs

    @staticmethod
    def backward(ctx: Any, output_gradients: Tensor) -> tuple[Tensor, Tensor, Tensor, None]:
        weight, previous, reset, update, new, hidden_new = ctx.saved_tensors
        # The derivatives of a state by the pre-activations of its reset, update and new gates, as [2, M, 3, h].
        by_new = (1 - update) * (1 - new * new)
        by_reset, by_update = by_new * hidden_new * reset * (1 - reset), (previous - new) * update * (1 - update)
        hidden_gradients = torch.stack([by_reset, by_update, by_new * reset], dim=2)
        state_gradients = output_gradients.clone(memory_format=torch.contiguous_format)
        steps = (values.split(ctx.step_sizes, dim=1) for values in (state_gradients, hidden_gradients, update))
        carry = state_gradients[:, :0]
        for state_gradient, hidden_gradient, step_update in reversed(list(zip(*steps, strict=True))):
            state_gradient[:, : carry.shape[1]] += carry
            hidden_gradient *= state_gradient[:, :, None]
            carry = torch.baddbmm(state_gradient * step_update, hidden_gradient.flatten(2), weight)
        input_gradients = torch.cat([hidden_gradients[:, :, :2].flatten(2), by_new * state_gradients], dim=-1)
        hidden_gradients = hidden_gradients.flatten(2)
        return input_gradients, hidden_gradients.mT @ previous, hidden_gradients.sum(1), None
