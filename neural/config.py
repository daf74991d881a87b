"""The configuration of a network. Imports no torch."""

from dataclasses import dataclass
from typing import Literal

type Model = Literal["adalogn", "dagn", "encoder"]
type Layout = Literal["shared", "paper"]
type Backend = Literal["auto", "dgl", "torch"]
type Precision = Literal["auto", "fp32"]
type Relevance = Literal["published", "taught"]

VARIANTS: dict[Model, tuple[str, ...]] = {
    "adalogn": ("full", "no-ext", "full-ext", "no-at", "n2n", "n2n+"),
    "dagn": ("full", "aug", "clause-nodes", "sentence-nodes", "single-edge-type", "fully-connected", "no-graph"),
    "encoder": ("full",),
}


@dataclass(frozen=True)
class ModelConfig:
    model: Model = "adalogn"
    variant: str = "full"
    layout: Layout = "shared"
    iterations: int = 2  # K in DAGN, L in AdaLoGN
    threshold: float = 0.6  # tau
    dropout: float = 0.1  # outside the encoder
    max_length: int = 384  # tokens of context, question and one option
    # Hints: AdaLoGN's inputs beside the graph. The defaults are those of the paper and of version 1 checkpoints.
    marks: bool = False
    verdicts: bool = False
    relevance: Relevance = "published"

    @property
    def needs_hints(self) -> bool:
        return self.marks or self.verdicts or self.relevance != "published"

    @property
    def has_scorer(self) -> bool:
        return self.model == "adalogn" and self.variant not in ("no-ext", "full-ext")

    @property
    def name(self) -> str:
        model = {"adalogn": "AdaLoGN", "dagn": "DAGN", "encoder": "the plain encoder"}[self.model]
        return model if self.variant == "full" else f"{model} ({self.variant})"
