"""The questions of one source, and the prepared file that stores them with their graphs.

A prepared file is JSON Lines: a header with the format version and the graph configuration, then a line a question.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal, Self

from pydantic import BaseModel, ValidationError, model_validator

from logicqa.bridge.data.graphs import GraphConfig, Graphs, build_graphs, load_or_build_graphs
from logicqa.bridge.data.questions import Question
from logicqa.bridge.progress import log_notice
from logicqa.logic.errors import InputError
from logicqa.logic.files import FilePath, open_output
from logicqa.logic.option_graph import DISCOURSE_LABELS, LABELS, VERDICTS, OptionGraph

VERSION = 2  # version 1 has no hints
DISCOURSE_CONFIG = GraphConfig("dagn")


class _Header(BaseModel):
    format: Literal["logicqa-graphs"] = "logicqa-graphs"
    version: int
    count: int
    recipe: GraphConfig


class _Line(BaseModel):
    question: Question
    graphs: Graphs
    discourse_graphs: Graphs = ()

    @model_validator(mode="after")
    def _check_indices(self) -> Self:
        option_count = len(self.question.options)
        graph_counts = {len(self.graphs), len(self.discourse_graphs or self.graphs)}
        if graph_counts != {option_count} or self.question.label not in (None, *range(option_count)):
            raise ValueError("the graphs or the label do not match the options")
        for graphs, labels in ((self.graphs, LABELS), (self.discourse_graphs, DISCOURSE_LABELS)):
            if not all(_is_well_formed(graph, len(labels)) for graph in graphs):
                raise ValueError("an index is out of range")
        return self


def _is_well_formed(graph: OptionGraph, label_count: int) -> bool:
    edges = [*graph.edges, *(edge for candidate in graph.candidates for edge in candidate.edges)]
    nodes = {node for source, _, target in edges for node in (source, target)}
    nodes.update(*(candidate.nodes for candidate in graph.candidates))
    nodes.update(node.negation_of for node in graph.nodes if node.negation_of is not None)
    return (
        nodes <= set(range(len(graph.nodes)))
        and all(0 <= label < label_count for _, label, _ in edges)
        and all(0 <= premise < index for index, each in enumerate(graph.candidates) for premise in each.requires)
        and graph.verdict in VERDICTS
    )


@dataclass(frozen=True)
class QuestionSet:
    name: str
    questions: tuple[Question, ...]
    graph_config: GraphConfig | None = None  # of `graphs`, if there are any
    graphs: tuple[Graphs, ...] = ()
    discourse_graphs: tuple[Graphs, ...] = ()  # DAGN's, which a prepared file holds beside AdaLoGN's

    def __len__(self) -> int:
        return len(self.questions)

    def take(self, limit: int | None) -> Self:
        return self.select(range(len(self))[:limit])

    def select(self, indices: Sequence[int]) -> Self:
        def select_items[Item](items: tuple[Item, ...]) -> tuple[Item, ...]:
            return tuple(items[index] for index in indices) if items else ()

        graphs, discourse_graphs = select_items(self.graphs), select_items(self.discourse_graphs)
        return replace(self, questions=select_items(self.questions), graphs=graphs, discourse_graphs=discourse_graphs)

    def require_labels(self) -> Self:
        for question in self.questions:
            if question.label is None:
                raise InputError(f"{self.name}: {question.name} has no label, so only predict can use these questions")
        return self

    def with_graphs(self, config: GraphConfig, parser: str | None = None, workers: int = 1) -> Self:
        current = self.graph_config
        if (current and current.satisfies(config)) or not self.questions:
            return self
        if current and config == DISCOURSE_CONFIG and self.discourse_graphs:
            return replace(self, graph_config=replace(config, engine=current.engine), graphs=self.discourse_graphs)
        if current and config.kind == current.kind:
            difference = "without marks and verdicts" if config == current else "with other rules or another depth"
            log_notice(f"{self.name} was prepared {difference}, so its graphs are built again.")
        graphs = tuple(load_or_build_graphs(self.questions, config, parser, workers))
        return replace(self, graph_config=config.with_versions(parser), graphs=graphs)

    def save(self, path: FilePath) -> None:
        """Writes a prepared file. The set must have AdaLoGN's graphs."""
        assert self.graph_config is not None
        discourse_graphs = self.discourse_graphs or build_graphs(self.questions, DISCOURSE_CONFIG)
        with open_output(path) as file:
            print(_Header(version=VERSION, count=len(self), recipe=self.graph_config).model_dump_json(), file=file)
            for question, graphs, discourse in zip(self.questions, self.graphs, discourse_graphs, strict=True):
                line = _Line(question=question, graphs=graphs, discourse_graphs=discourse)
                print(line.model_dump_json(exclude_defaults=True), file=file)


def is_prepared(text: str) -> bool:
    return re.match(r'\s*\{\s*"format"\s*:\s*"logicqa-graphs"', text) is not None


def parse_prepared(text: str, name: str) -> QuestionSet:
    first, *rest = (line for line in text.split("\n") if line.strip())
    try:
        header = _Header.model_validate_json(first)
        if header.version > VERSION:
            raise InputError(f"{name} was prepared by a later release of logicqa: upgrade, or prepare it again")
        lines = [_Line.model_validate_json(line) for line in rest]
    except ValidationError:
        raise InputError(f"{name} is a damaged file of prepared graphs: prepare it again") from None
    if len(lines) != header.count:
        raise InputError(f"{name} holds {len(lines):,} of its {header.count:,} questions: prepare it again")
    questions, graphs = tuple(line.question for line in lines), tuple(line.graphs for line in lines)
    discourse_graphs = tuple(line.discourse_graphs for line in lines)
    return QuestionSet(name, questions, header.recipe, graphs, discourse_graphs if all(discourse_graphs) else ())
