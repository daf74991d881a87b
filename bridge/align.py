"""A pretrained NLI model that tells the prover when one wording implies or excludes another."""

from collections.abc import Sequence
from threading import Lock

import torch
from transformers import AutoConfig, AutoModelForSequenceClassification

from logicqa.bridge.modeling.pretrained import guard_loading, load_tokenizer
from logicqa.logic.errors import InputError
from logicqa.logic.proof import Alignment
from logicqa.neural.hardware import get_default_device, select_dtype

DEFAULT_MODEL = "cross-encoder/nli-deberta-v3-small"
ENTAILMENT_THRESHOLD = 0.9
CONTRADICTION_THRESHOLD = 0.99
_BATCH_SIZE = 16
_MAX_TOKENS = 128
_CACHE_SIZE = 50_000  # pairs; claims about one text ask about many of the same


class NliAligner:
    """Pass one as `aligner=` to `check` or `analyze`. `model` is the name or directory of an NLI classifier."""

    def __init__(self, model: str = DEFAULT_MODEL) -> None:
        device = get_default_device()
        with guard_loading(f"the NLI model {model!r}"):
            config = AutoConfig.from_pretrained(model, trust_remote_code=False)
            self._tokenizer = load_tokenizer(model, config)
            classifier = AutoModelForSequenceClassification.from_pretrained(
                model, config=config, dtype=select_dtype(device, "auto"), use_safetensors=True, trust_remote_code=False
            )
        self._classifier = classifier.to(device).eval()
        labels = {label.lower(): index for index, label in classifier.config.id2label.items()}
        if not {"entailment", "contradiction"} <= labels.keys():
            raise InputError(f"{model!r} is not an NLI model: its labels are {', '.join(labels)}")
        self._columns = [labels["entailment"], labels["contradiction"]]
        self._scores: dict[tuple[str, str], tuple[float, float]] = {}
        self._lock = Lock()  # a tokenizer cannot serve two threads at once

    def align(self, pairs: Sequence[tuple[str, str]]) -> list[Alignment | None]:
        """For each pair of sentences, the link to admit, if any."""
        return [_to_alignment(implies, excludes) for implies, excludes in self.score_pairs(pairs)]

    def score_pairs(self, pairs: Sequence[tuple[str, str]]) -> list[tuple[float, float]]:
        """For each pair, the probabilities that the first sentence implies the second and that it rules it out."""
        with self._lock, torch.inference_mode():
            if len(self._scores) > _CACHE_SIZE:
                self._scores.clear()
            misses = [pair for pair in dict.fromkeys(pairs) if pair not in self._scores]
            misses.sort(key=lambda pair: len(pair[0]) + len(pair[1]))
            for start in range(0, len(misses), _BATCH_SIZE):
                batch = misses[start : start + _BATCH_SIZE]
                tokens = self._tokenizer(
                    batch, padding=True, truncation=True, max_length=_MAX_TOKENS, return_tensors="pt"
                )
                logits = self._classifier(**tokens.to(self._classifier.device)).logits
                rows = logits.float().softmax(-1)[:, self._columns].tolist()
                self._scores.update(zip(batch, map(tuple, rows), strict=True))
            return [self._scores[pair] for pair in pairs]


def _to_alignment(implies: float, excludes: float) -> Alignment | None:
    if implies > ENTAILMENT_THRESHOLD:
        return Alignment(round(implies, 3))
    return Alignment(round(excludes, 3), excludes=True) if excludes > CONTRADICTION_THRESHOLD else None
