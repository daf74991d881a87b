"""Runs a pretrained encoder over sequences in which several options may share one prefix."""

from typing import Any

import torch
from torch import Tensor, nn
from transformers import PreTrainedConfig, PreTrainedModel

from logicqa.neural import deberta
from logicqa.neural.batch import PADDING_BLOCK, Sequences
from logicqa.neural.layer_stack import BERT_FAMILIES, LayerStack, compute_visibility, to_additive_mask
from logicqa.neural.layers import Dropout


class Encoder(nn.Module):
    def __init__(self, transformer: PreTrainedModel) -> None:
        super().__init__()
        if hasattr(transformer, "pooler"):
            transformer.pooler = None  # type: ignore[assignment]  # unused, so it would get no gradient
        for name, module in list(transformer.named_modules()):
            if type(module) is nn.Dropout:
                transformer.set_submodule(name, Dropout(module.p))
        self.transformer = transformer
        self.config: PreTrainedConfig = transformer.config
        self.config.update({"use_cache": False})  # for decoders; checkpointing warns about it
        # The RoBERTa family counts positions from the padding id plus one.
        padding_id = getattr(getattr(transformer, "embeddings", None), "padding_idx", None)
        self.first_position: int = 0 if padding_id is None else padding_id + 1
        has_known_layers = self.config.model_type in BERT_FAMILIES or deberta.is_v3(self.config)
        self.stack = LayerStack(transformer, self.first_position) if has_known_layers else None

    @property
    def supports_shared_layout(self) -> bool:
        """Whether the encoder accepts arbitrary attention masks and position ids."""
        return self.stack is not None or self.config.model_type == "modernbert"

    @property
    def max_length(self) -> int:
        return int(self.config.max_position_embeddings) - self.first_position

    def forward(self, sequences: Sequences) -> Tensor:
        """[tokens, d] a vector for each token, without padding."""
        if self.stack:
            return self.stack.encode(sequences)
        rows = sequences.rows
        inputs: dict[str, Any] = {"input_ids": rows.pad(sequences.ids, self.config.pad_token_id or 0).long()}
        if getattr(self.config, "type_vocab_size", 0) > 1:
            inputs["token_type_ids"] = rows.pad(sequences.types).long()
        if self.config.model_type == "modernbert":
            positions = inputs["position_ids"] = rows.pad(sequences.positions).long()
            visible = compute_visibility(rows.pad(sequences.blocks, PADDING_BLOCK))[:, None]
            in_window = torch.abs(positions[:, None, :, None] - positions[:, None, None]) <= self.config.sliding_window
            masks = {"full_attention": visible, "sliding_attention": visible & in_window}
            inputs["attention_mask"] = {name: to_additive_mask(mask) for name, mask in masks.items()}
        else:
            inputs["attention_mask"] = rows.mask.long()
        return rows.unpad(self.transformer(**inputs).last_hidden_state)

    def select_attention_kernel(self, device: torch.device) -> None:
        """In bf16 on a CPU, eager attention takes half the time of the fused kernel."""
        if self.config.model_type == "modernbert":
            self.transformer.set_attn_implementation("eager" if device.type == "cpu" else "sdpa")

    def set_checkpointing(self, enabled: bool) -> None:
        """Recomputes each layer's activations in the backward pass, which trades time for memory."""
        transformer = self.transformer
        if self.stack:
            self.stack.checkpointing = enabled
        elif transformer.supports_gradient_checkpointing and enabled != transformer.is_activation_checkpointing:
            if enabled:
                transformer.activation_checkpointing_enable({"use_reentrant": False})
            else:
                transformer.activation_checkpointing_disable()
