"""What each engine command computes for its rows, in the command's process or in a worker."""

import gc
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, ClassVar

from logicqa.logic.batch.interactive import prompt_yes_or_no
from logicqa.logic.batch.rows import Row
from logicqa.logic.document import to_document
from logicqa.logic.errors import InputError
from logicqa.logic.formats import (
    ARGUMENT_FORMATS,
    ASK_FORMATS,
    CHECK_FORMATS,
    COMMON_FORMATS,
    GRAPH_FORMATS,
    RULES_FORMATS,
)
from logicqa.logic.pipeline import import_spacy_without_torch, load_pipeline
from logicqa.logic.results import Result
lazy from logicqa.logic.argument import analyze_reading
lazy from logicqa.logic.english import read_claims, read_many
lazy from logicqa.logic.graph import infer_graphs
lazy from logicqa.logic.proof import DEFAULT_TIMEOUT, Aligner, check_reading
lazy from logicqa.logic.question import Policy
lazy from logicqa.logic.rules import RuleSet

GC_THRESHOLD = 100_000


@dataclass(frozen=True, kw_only=True)
class Job(ABC):
    """A command with its settings. It must pickle, to reach a worker."""

    formats: ClassVar[tuple[str, ...]]

    parser: str | None = None

    def get_row_defaults(self) -> Mapping[str, Any]:
        """The fields that the job reads besides `text`, each with its default, or None if every row must have it."""
        return {}

    @abstractmethod
    def run(self, rows: Sequence[Row]) -> Iterable[Result]:
        """One result for each row. With no rows it only loads its models, and raises if a setting is invalid."""


@dataclass(frozen=True, kw_only=True)
class LogicGraphJob(Job):
    formats = GRAPH_FORMATS

    rules: RuleSet
    depth: int | None

    def run(self, rows: Sequence[Row]) -> Iterable[Result]:
        load_pipeline(self.parser)
        return infer_graphs([row.text for row in rows], self.rules, self.depth, parser=self.parser)


@dataclass(frozen=True, kw_only=True)
class DiscourseGraphJob(Job):
    formats = GRAPH_FORMATS

    def run(self, rows: Sequence[Row]) -> Iterable[Result]:
        return infer_graphs([row.text for row in rows], graph="dagn")


@dataclass(frozen=True, kw_only=True)
class TextJob(Job):
    """Applies a function from a higher layer to the text of each row."""

    formats = COMMON_FORMATS

    function: Callable[[str], Result]

    def run(self, rows: Sequence[Row]) -> Iterable[Result]:
        return (self.function(to_document(row.text).text) for row in rows)


@dataclass(frozen=True, kw_only=True)
class ProverJob(Job, ABC):
    loose: bool = False
    load_aligner: Callable[[], Aligner] | None = None
    timeout: float | None = None

    def __post_init__(self) -> None:
        if self.timeout is not None and not self.timeout > 0:
            raise InputError(f"--timeout must be a positive number of seconds, not {self.timeout}")

    def load_prover_options(self) -> dict[str, Any]:
        aligner = self.load_aligner() if self.load_aligner else None
        load_pipeline(self.parser)
        return {"loose": self.loose, "aligner": aligner, "timeout": self.timeout or DEFAULT_TIMEOUT}


@dataclass(frozen=True, kw_only=True)
class CheckJob(ProverJob):
    formats = CHECK_FORMATS

    claim: str | None
    given: tuple[str, ...] = ()

    def get_row_defaults(self) -> Mapping[str, Any]:
        return {"claim": self.claim, "given": self.given}

    def run(self, rows: Sequence[Row]) -> Iterable[Result]:
        options = self.load_prover_options()
        pairs = read_claims([(row.text, row.claim) for row in rows], self.parser)
        return (
            check_reading(reading, claim, given=row.given, parser=self.parser, **options)
            for row, (reading, claim) in zip(rows, pairs, strict=True)
        )


@dataclass(frozen=True, kw_only=True)
class AnalysisJob(ProverJob):
    formats = ARGUMENT_FORMATS

    def run(self, rows: Sequence[Row]) -> Iterable[Result]:
        options = self.load_prover_options()
        return (analyze_reading(reading, **options) for reading in read_many([row.text for row in rows], self.parser))


@dataclass(frozen=True, kw_only=True)
class AskJob(ProverJob):
    formats = ASK_FORMATS

    question: str | None
    given: tuple[str, ...] = ()
    interactive: bool = False

    def get_row_defaults(self) -> Mapping[str, Any]:
        return {"question": self.question, "given": self.given, "answers": ()}

    def run(self, rows: Sequence[Row]) -> Iterable[Result]:
        options = self.load_prover_options()
        del options["loose"]
        texts = list(dict.fromkeys(row.text for row in rows))
        policies = {
            text: Policy(reading, parser=self.parser, **options)
            for text, reading in zip(texts, read_many(texts, self.parser), strict=True)
        }
        if self.interactive:
            return (policies[row.text].ask_interactively(row.question, prompt_yes_or_no, row.given) for row in rows)
        return (policies[row.text].ask(row.question, row.given, row.answers) for row in rows)


@dataclass(frozen=True, kw_only=True)
class RuleListJob(Job):
    formats = RULES_FORMATS

    def run(self, rows: Sequence[Row]) -> Iterable[Result]:
        load_pipeline(self.parser)
        readings = read_many([row.text for row in rows], self.parser)
        return (Policy(reading, parser=self.parser).rules() for reading in readings)


@lru_cache(maxsize=1)
def load_in_dedicated_process(job: Job) -> None:
    """Load the job's models with process-wide optimisations, which only a process that logicqa started may use."""
    gc.disable()
    try:
        import_spacy_without_torch(job.parser)
        job.run([])
        gc.freeze()  # the models live as long as the process, so collections need not traverse them
    finally:
        gc.enable()
    gc.set_threshold(GC_THRESHOLD)
