"""The settings of a training run: defaults, then a preset, then what the caller set. Imports no torch."""

import difflib
import os
import tomllib
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    PlainSerializer,
    PlainValidator,
    PositiveFloat,
    PositiveInt,
    ValidationError,
)

from logicqa.bridge.data.question_files import read_questions
from logicqa.bridge.data.question_sets import QuestionSet
from logicqa.logic.errors import InputError
from logicqa.logic.files import read_text
from logicqa.neural.config import VARIANTS, Backend, Layout, Model, ModelConfig, Precision, Relevance

PRESETS = Path(__file__).with_name("presets")
BUILT_IN_PRESET = "deduction"
DEFAULT_ENCODERS = {
    "cuda": "MoritzLaurer/DeBERTa-v3-large-mnli-fever-anli-ling-wanli",
    "cpu": "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli",
}
# File locations and execution details, which a resumed run may change.
CHANGEABLE_ON_RESUME = {
    *("data", "dev", "preset", "report_to", "log_steps", "save_steps"),
    *("graph_backend", "deterministic", "cuda_graphs", "memory", "workers"),
}
WITHOUT_HINTS = {"marks": False, "verdicts": False, "relevance": "published"}


def _validate_source(source: Any) -> Path | QuestionSet | None:
    if isinstance(source, str | os.PathLike):
        return Path(source)
    return None if source is None else read_questions(source)


# A path, or a table that `read_questions` accepts. Only a path is serialised.
DataSource = Annotated[
    Any,
    PlainValidator(_validate_source),
    PlainSerializer(lambda source: str(source) if isinstance(source, Path) else None),
]


class Settings(BaseModel):
    """docs/training.md describes each field. None leaves the choice to the run."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    preset: str | None = None
    model: Model = "adalogn"
    variant: str = "full"
    layout: Layout = "shared"
    encoder: str | None = None
    rules: str | None = None
    depth: PositiveInt | None = None
    parser: str | None = None

    data: DataSource = None
    dev: DataSource = None
    limit: PositiveInt | None = None
    max_length: int = Field(384, ge=16)

    marks: bool = True
    verdicts: bool = True
    relevance: Relevance = "taught"

    iterations: PositiveInt = 2
    threshold: float = Field(0.6, ge=0, lt=1)
    dropout: float = Field(0.1, ge=0, lt=1)
    hidden_dropout: float | None = Field(None, ge=0, lt=1)
    attention_dropout: float = Field(0.0, ge=0, lt=1)
    train_word_embeddings: bool = False

    epochs: PositiveInt = 5
    max_steps: PositiveInt | None = None
    batch_size: PositiveInt = 16
    learning_rate: PositiveFloat | None = None
    head_learning_rate: PositiveFloat | None = None
    warmup: float = Field(0.1, ge=0, lt=1)
    hold: float = Field(0.0, ge=0, lt=1)
    weight_decay: float = Field(0.01, ge=0)
    adam_epsilon: PositiveFloat = 1e-6
    label_smoothing: float | None = Field(None, ge=0, lt=1)
    seed: int = Field(42, ge=0, lt=2**32)

    precision: Precision = "auto"
    graph_backend: Backend = "auto"
    deterministic: bool = False
    cuda_graphs: bool = False
    memory: PositiveFloat | None = None
    log_steps: PositiveInt | None = None
    save_steps: PositiveInt | None = None
    report_to: tuple[str, ...] = ()
    workers: PositiveInt = 1

    @classmethod
    def from_dict(cls, values: dict[str, Any], source: str = "") -> Self:
        """Raises a one-line InputError, prefixed with `source`, for an unknown name or an invalid value."""
        try:
            return cls(**values)
        except ValidationError as error:
            first_error = error.errors()[0]
            name = str(first_error["loc"][0])
            if first_error["type"] == "extra_forbidden":
                raise InputError(
                    f"{source}there is no setting {name!r}{_suggest_name(name, list(cls.model_fields))}"
                ) from None
            reason = first_error["msg"].replace("Input", "it", 1)
            raise InputError(f"{source}{name} cannot be {first_error['input']!r}: {reason}") from None

    @property
    def explicit_values(self) -> dict[str, Any]:
        return {name: value for name, value in self if name in self.model_fields_set and value is not None}

    def merge_preset(self) -> Self:
        return self.from_dict(_load_preset(self.preset) | self.explicit_values) if self.preset else self

    def resolve(self) -> Self:
        """Validates the combination of settings. Without `data`, the built-in questions' preset gives the defaults."""
        settings = self if self.data else self.from_dict(_load_preset(BUILT_IN_PRESET) | self.explicit_values)
        if settings.variant not in VARIANTS[settings.model]:
            choices = ", ".join(VARIANTS[settings.model])
            raise InputError(f"{settings.model} has no variant {settings.variant!r}: choose from {choices}")
        if settings.model != "adalogn" and settings.rules:
            raise InputError(f"only adalogn uses rules, and the model is {settings.model}")
        if settings.dev and not settings.data:
            raise InputError("--dev needs --data: the built-in questions have their own dev set")
        return settings

    def to_model_config(self) -> ModelConfig:
        values = self.model_dump(include=set(ModelConfig.__dataclass_fields__))
        return ModelConfig(**values if self.model == "adalogn" else values | WITHOUT_HINTS)


def _load_preset(name: str) -> dict[str, Any]:
    built_in = {path.stem: path for path in sorted(PRESETS.glob("*.toml"))}
    if name not in built_in and not Path(name).exists():
        raise InputError(f"there is no preset or file {name!r}: choose from {', '.join(built_in)}")
    try:
        values = tomllib.loads(read_text(built_in.get(name, name)))
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{name} is not a TOML file: {error}") from None
    return Settings.from_dict(
        {key.lower().replace("-", "_"): value for key, value in values.items()}, f"{name}: "
    ).explicit_values


def _suggest_name(name: str, names: list[str]) -> str:
    matches = difflib.get_close_matches(name, names, n=1)
    return f": did you mean {matches[0]!r}?" if matches else ""
