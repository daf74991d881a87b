"""Builds the graphs of questions, through a cache on disk."""

import hashlib
import json
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import astuple, dataclass, field, replace
from functools import cache, partial
from importlib.metadata import PackageNotFoundError, version
from itertools import batched, chain
from pathlib import Path
from typing import Self

from pydantic import TypeAdapter

from logicqa import grammars, logic
from logicqa.bridge.data.questions import Question
from logicqa.bridge.progress import track_progress
from logicqa.logic.batch.executors import map_in_processes
from logicqa.logic.errors import LogicQAError
from logicqa.logic.files import atomic_path, get_cache_directory
from logicqa.logic.option_graph import OptionGraph

type Graphs = tuple[OptionGraph, ...]  # one for each option

DEFAULT_RULES, DEFAULT_DEPTH = "adalogn", 2
QUESTIONS_PER_TASK = 64
QUESTIONS_PER_WORKER = 128  # fewer do not amortise the start of a process
_DISCOURSE_KINDS = {"clause-nodes": "dagn-clause", "sentence-nodes": "dagn-sentence"}
_GRAPHS_ADAPTER = TypeAdapter(Graphs)


@dataclass(frozen=True)
class GraphConfig:
    """What determines a question's graphs. Two configurations are equal if their graphs mean the same to a model."""

    kind: str  # "tlg", one of DAGN's kinds, or "none"
    rules: str = ""  # the text of the rule file
    depth: int = 0
    rules_name: str = field(default="", compare=False)
    engine: str = field(default="", compare=False)
    parser: str = field(default="", compare=False)
    hints: bool = field(default=False, compare=False)  # marks and verdicts, which graphs of version 1 lack

    @classmethod
    def for_model(cls, model: str, variant: str = "full", rules: str | None = None, depth: int | None = None) -> Self:
        if model != "adalogn":
            return cls("none" if model == "encoder" else _DISCOURSE_KINDS.get(variant, "dagn"))
        from logicqa.logic.rules import load_rules  # training from a prepared file imports no part of the engine

        rule_set = load_rules(rules or DEFAULT_RULES)
        return cls("tlg", rule_set.source, depth or DEFAULT_DEPTH, Path(rule_set.name).name)

    @property
    def provenance(self) -> str:
        return " with ".join(filter(None, [f"logicqa {self.engine.partition('+')[0]}", self.parser]))

    def satisfies(self, required: Self) -> bool:
        return self == required and (self.hints or not required.hints)

    def with_versions(self, parser: str | None) -> Self:
        """With the versions of the installed engine and of `parser`."""
        if self.kind != "tlg":
            return replace(self, engine=get_engine_version(), parser="", hints=False)
        from logicqa.logic.pipeline import get_pipeline_version

        return replace(self, engine=get_engine_version(), parser=get_pipeline_version(parser), hints=True)


@cache
def get_engine_version() -> str:
    """The release, and a digest of the engine's files so that editing them invalidates the graph cache."""
    digest, release = hashlib.sha256(), "source"
    for package in (logic, grammars):
        for path in sorted(Path(package.__path__[0]).rglob("*")):
            if path.suffix in (".py", ".lark", ".toml"):
                digest.update(path.read_bytes())
    with suppress(PackageNotFoundError):
        release = version("logicqa")
    return f"{release}+{digest.hexdigest()[:12]}"


def build_graphs(questions: Sequence[Question], config: GraphConfig, parser: str | None = None) -> list[Graphs]:
    if config.kind == "none":
        return [()] * len(questions)
    from logicqa.logic.graph.questions import build_option_graphs
    from logicqa.logic.rules import parse_rules

    texts = [(question.context, question.options) for question in questions]
    if config.kind != "tlg":
        return list(build_option_graphs(texts, config.kind))
    return list(build_option_graphs(texts, "tlg", parse_rules(config.rules, config.rules_name), config.depth, parser))


def load_or_build_graphs(
    questions: Sequence[Question], config: GraphConfig, parser: str | None = None, workers: int = 1
) -> list[Graphs]:
    """`build_graphs` through a cache with a file for each question. A damaged or unwritable cache only costs time."""
    if config.kind != "tlg":  # faster to build than to read
        return build_graphs(questions, config)
    config_key = astuple(config.with_versions(parser))
    paths = [_get_cache_path(config_key, question) for question in questions]
    graphs_by_path: dict[Path, Graphs] = {}
    for path in paths:
        with suppress(OSError, ValueError):
            graphs_by_path[path] = _GRAPHS_ADAPTER.validate_json(path.read_bytes())
    misses = {path: question for path, question in zip(paths, questions, strict=True) if path not in graphs_by_path}
    built = _build_in_processes(list(misses.values()), config, parser, workers)
    for graphs, path in zip(track_progress(built, len(misses), "Building graphs"), misses, strict=True):
        graphs_by_path[path] = graphs
        with suppress(OSError, LogicQAError):
            path.parent.mkdir(parents=True, exist_ok=True)
            with atomic_path(path) as temporary:
                temporary.write_bytes(_GRAPHS_ADAPTER.dump_json(graphs, exclude_defaults=True))
    return [graphs_by_path[path] for path in paths]


def _get_cache_path(config_key: tuple[object, ...], question: Question) -> Path:
    key = hashlib.sha256(json.dumps([config_key, question.context, question.options]).encode()).hexdigest()
    return get_cache_directory() / "graphs" / key[:2] / f"{key[2:34]}.json"


def _build_in_processes(
    questions: Sequence[Question], config: GraphConfig, parser: str | None, workers: int
) -> Iterator[Graphs]:
    build = partial(build_graphs, config=config, parser=parser)
    workers = max(1, min(workers, len(questions) // QUESTIONS_PER_WORKER))
    return chain.from_iterable(map_in_processes(build, map(list, batched(questions, QUESTIONS_PER_TASK)), workers))
