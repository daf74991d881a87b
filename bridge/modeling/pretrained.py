"""Loads pretrained models and tokenizers, from safetensors only and without running their authors' code."""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import torch
from transformers import AutoConfig, AutoModel, AutoTokenizer, PreTrainedConfig
from transformers.utils import logging

from logicqa.bridge.data.tokenization import Vocabulary
from logicqa.logic.errors import InputError
from logicqa.neural.encoder import Encoder

# Each family has its own names for these.
ATTENTION_DROPOUTS = ("attention_probs_dropout_prob", "attention_dropout")
HIDDEN_DROPOUTS = ("hidden_dropout_prob", "embedding_dropout", "mlp_dropout", "dropout")


@contextmanager
def silence_transformers() -> Iterator[None]:
    """Hides the loading bars, and the reports on unused heads in an encoder's file."""
    verbosity, had_progress_bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        yield
    finally:
        logging.set_verbosity(verbosity)
        if had_progress_bars:
            logging.enable_progress_bar()


@contextmanager
def guard_loading(description: str) -> Iterator[None]:
    """Wraps every download of a model. Any failure becomes an InputError about `description`."""
    # For a repository with only .bin weights, Transformers would ask the Hub to open a conversion pull request.
    os.environ["DISABLE_SAFETENSORS_CONVERSION"] = "1"
    try:
        with silence_transformers():
            yield
    except InputError:
        raise
    except Exception as error:  # the Hub, its HTTP client and safetensors each have their own error types
        cause = str(error).strip().partition("\n")[0].partition(" and thus")[0][:200]
        raise InputError(
            f"cannot load {description}: name a Hugging Face model or a directory with safetensors ({cause})"
        ) from error


def has_missing_weights(loading_info: Mapping[str, Any]) -> bool:
    """Whether `from_pretrained` randomly initialised any weight but the unused pooler's."""
    return any(not key.startswith("pooler.") for key in loading_info["missing_keys"])


def load_tokenizer(name: str, config: PreTrainedConfig) -> Any:
    tokenizer = AutoTokenizer.from_pretrained(name, trust_remote_code=False)
    if len(tokenizer) <= len(tokenizer.all_special_tokens):
        raise InputError(f"{name} has no tokenizer files")
    if len(tokenizer) > getattr(config, "vocab_size", len(tokenizer)):
        raise InputError(f"the tokenizer of {name} has {len(tokenizer):,} tokens, and its model {config.vocab_size:,}")
    return tokenizer


def load_config(name: str, attention_dropout: float, hidden_dropout: float | None) -> PreTrainedConfig:
    config: PreTrainedConfig = AutoConfig.from_pretrained(name, trust_remote_code=False)
    for keys, rate in ((ATTENTION_DROPOUTS, attention_dropout), (HIDDEN_DROPOUTS, hidden_dropout)):
        config.update({key: rate for key in keys if rate is not None and hasattr(config, key)})
    return config


def load_encoder(name: str, attention_dropout: float, hidden_dropout: float | None) -> tuple[Encoder, Vocabulary]:
    with guard_loading(f"the encoder {name!r}"):
        config = load_config(name, attention_dropout, hidden_dropout)
        tokenizer = load_tokenizer(name, config)
        if config.is_encoder_decoder or None in (tokenizer.cls_token_id, tokenizer.sep_token_id):
            raise InputError(f"{name} is not a text encoder such as RoBERTa, BERT, DeBERTa or ModernBERT")
        transformer, loading_info = AutoModel.from_pretrained(
            name,
            config=config,
            dtype=torch.float32,
            use_safetensors=True,
            trust_remote_code=False,
            output_loading_info=True,
        )
        if has_missing_weights(loading_info):
            raise InputError(f"{name} lacks some of the encoder's weights: is it a pretrained encoder?")
        vocabulary = Vocabulary(tokenizer.backend_tokenizer, tokenizer.cls_token_id, tokenizer.sep_token_id)
        return Encoder(transformer), vocabulary
