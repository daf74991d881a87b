"""A checkpoint: a directory with a trained model. Loading one unpickles nothing and runs no code from it.

config.json              the format version, the network, the encoder, the graph configuration, and checksums
model.safetensors        every weight, and their checksum
tokenizer.json
extension.rules          AdaLoGN's rules
training-passages.txt    a digest of each training passage, by which `evaluate` finds leaks
"""

import json
import shutil
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Literal

import torch
from pydantic import BaseModel, ValidationError
from safetensors import safe_open
from safetensors.torch import save_file
from tokenizers import Tokenizer
from transformers import CONFIG_MAPPING, MODEL_MAPPING

from logicqa.bridge.data.features import Featurizer
from logicqa.bridge.data.graphs import GraphConfig
from logicqa.bridge.data.tokenization import Vocabulary
from logicqa.bridge.modeling.models import ChoiceModel, build_model
from logicqa.bridge.modeling.pretrained import has_missing_weights, silence_transformers
from logicqa.logic.errors import InputError
from logicqa.logic.files import FilePath, atomic_path, write_text
from logicqa.neural.config import ModelConfig
from logicqa.neural.encoder import Encoder

VERSION = 2
CONFIG, WEIGHTS, TOKENIZER = "config.json", "model.safetensors", "tokenizer.json"
RULES, PASSAGES = "extension.rules", "training-passages.txt"
ENCODER_PREFIX = "encoder.transformer."


class _Config(BaseModel):
    format: Literal["logicqa-checkpoint"]
    version: int
    network: ModelConfig
    graphs: GraphConfig  # without the text of the rules, which has its own file
    marks: tuple[int, int]  # the ids of <s> and </s>
    encoder: dict[str, Any]
    checksums: dict[str, int] = {}  # of the text files; earlier releases wrote none


@dataclass(frozen=True)
class Checkpoint:
    model: ChoiceModel
    vocabulary: Vocabulary
    graph_config: GraphConfig
    passages: frozenset[str]

    @cached_property
    def featurizer(self) -> Featurizer:
        return Featurizer(self.vocabulary, self.model.settings, self.model.encoder.max_length)

    def save_pretrained(self, directory: Path) -> None:
        """Each file is replaced atomically, and only the weights differ between two saves of a run."""
        texts = {
            TOKENIZER: self.vocabulary.tokenizer.to_str(),
            PASSAGES: "".join(f"{key}\n" for key in sorted(self.passages)),
        } | ({RULES: self.graph_config.rules} if self.graph_config.kind == "tlg" else {})
        config = _Config(
            format="logicqa-checkpoint",
            version=VERSION,
            network=self.model.settings,
            graphs=replace(self.graph_config, rules=""),
            marks=(self.vocabulary.cls_id, self.vocabulary.sep_id),
            encoder=json.loads(self.model.encoder.config.to_json_string(use_diff=False)) | {"_name_or_path": ""},
            checksums={name: zlib.crc32(text.encode()) for name, text in texts.items()},
        )
        write_text(directory / CONFIG, config.model_dump_json(indent=2, exclude={"graphs": {"rules"}}) + "\n")
        for name, text in texts.items():
            write_text(directory / name, text)
        weights = {name: weight.cpu().contiguous() for name, weight in self.model.state_dict().items()}
        with atomic_path(directory / WEIGHTS) as temporary:
            save_file(weights, temporary, {"crc32": _compute_checksum(weights)})
            shutil.copymode(directory / CONFIG, temporary)  # safetensors creates files with mode 0600


def load_checkpoint(path: FilePath) -> Checkpoint:
    directory = Path(path)
    config = _read_config(directory)

    def read_text_file(name: str) -> str:
        with _report_damage(directory, name):
            text = (directory / name).read_text(encoding="utf-8")  # undoes Git's conversion of line endings
            if name in config.checksums and config.checksums[name] != zlib.crc32(text.encode()):
                raise ValueError("checksum mismatch")
            return text

    with _report_damage(directory, TOKENIZER):
        vocabulary = Vocabulary(Tokenizer.from_str(read_text_file(TOKENIZER)), *config.marks)
        if vocabulary.max_id >= config.encoder["vocab_size"]:
            raise ValueError("a token has no embedding")
    rules = read_text_file(RULES) if config.graphs.kind == "tlg" else ""
    passages = frozenset(read_text_file(PASSAGES).split())
    with _report_damage(directory, WEIGHTS):
        model = _restore_model(config, _read_weights(directory / WEIGHTS))
    return Checkpoint(model, vocabulary, replace(config.graphs, rules=rules), passages)


@contextmanager
def _report_damage(directory: Path, name: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # tokenizers and safetensors raise bare exceptions
        cause = f"is unreadable or does not fit {CONFIG}" if (directory / name).exists() else "is missing"
        raise InputError(f"the checkpoint {directory} is damaged: {name} {cause}") from error


def _read_config(directory: Path) -> _Config:
    if not directory.is_dir():
        raise InputError(f"{directory} is not a directory: name the one that logicqa train wrote")
    try:
        values = json.loads((directory / CONFIG).read_bytes())
        if not isinstance(values, dict) or values.get("format") != "logicqa-checkpoint":
            raise InputError(f"{directory} is not a logicqa checkpoint: name the directory that logicqa train wrote")
        if isinstance(values.get("version"), int) and values["version"] > VERSION:
            raise InputError(f"{directory} is a version {values['version']} checkpoint: upgrade logicqa to load it")
        return _Config.model_validate(values)
    except FileNotFoundError:
        raise InputError(f"{directory} holds no trained model: {CONFIG} is missing") from None
    except (OSError, ValueError, ValidationError) as error:
        raise InputError(f"the checkpoint {directory} is damaged: {CONFIG} is unreadable") from error


def _compute_checksum(weights: Mapping[str, torch.Tensor]) -> str:
    checksum = 0
    for name in sorted(weights):
        checksum = zlib.crc32(weights[name].numpy().data, checksum)
    return str(checksum)


def _read_weights(path: Path) -> dict[str, torch.Tensor]:
    with safe_open(path, "pt") as file:
        weights = {name: file.get_tensor(name) for name in file.offset_keys()}
        expected = (file.metadata() or {}).get("crc32")
    # A file that another program wrote, as when weights are averaged, has no checksum.
    if expected and expected != _compute_checksum(weights):
        raise ValueError("checksum mismatch")
    return weights


def _restore_model(config: _Config, weights: dict[str, torch.Tensor]) -> ChoiceModel:
    """Only Transformers' own classes are looked up, and no key of the file can name code or an attention kernel."""
    values = {key: value for key, value in config.encoder.items() if not key.startswith("_") and "attn_impl" not in key}
    encoder_config = CONFIG_MAPPING[values["model_type"]].from_dict(values)
    encoder_weights = {name: weights.pop(name) for name in list(weights) if name.startswith(ENCODER_PREFIX)}
    model_class: Any = MODEL_MAPPING[type(encoder_config)]
    with silence_transformers():
        # `from_pretrained` knows the earlier names of weights that Transformers has since renamed.
        transformer, loading_info = model_class.from_pretrained(
            None,
            config=encoder_config,
            state_dict={name.removeprefix(ENCODER_PREFIX): weight for name, weight in encoder_weights.items()},
            dtype=torch.float32,
            output_loading_info=True,
        )
    if has_missing_weights(loading_info) or loading_info["unexpected_keys"]:
        raise KeyError(loading_info)
    model = build_model(config.network, Encoder(transformer))
    model.network.load_state_dict({name.removeprefix("network."): weight for name, weight in weights.items()})
    return model.eval()
