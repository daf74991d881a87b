"""`infer-graph --checkpoint`: a text's graph, and a trained AdaLoGN's reasoning on it with one option."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from logicqa.bridge.inference.option_reasoning import OptionReasoning
from logicqa.bridge.inference.reasoner import Reasoner
from logicqa.logic.errors import InputError
from logicqa.logic.export.diagram import Diagram
from logicqa.logic.graph import Graph, infer_graph
from logicqa.logic.results import Result
from logicqa.logic.rules import parse_rules


@dataclass(frozen=True)
class ExtendedGraph(Result):
    graph: Graph  # of the text alone, under the model's rules
    option: OptionReasoning

    def to_dict(self) -> dict[str, Any]:
        return self.graph.to_dict() | {"threshold": self.option.threshold, "option": self.option.to_dict()}

    def to_text(self) -> str:
        return "".join(
            f"{line}\n" for line in [f"Option: {self.option.text}", self._summary, *self.option.iter_lines()]
        )

    def to_diagrams(self) -> list[Diagram]:
        return [self.option.to_diagram("Adaptive extension", self._summary)]

    @property
    def _summary(self) -> str:
        extensions = self.option.extensions
        admitted = sum(any(extension.admitted) for extension in extensions)
        return f"Candidate extensions: {len(extensions)}. Admitted above {self.option.threshold:g}: {admitted}."


def explain_option(checkpoint: str, text: str, question: str, option: str, parser: str | None = None) -> ExtendedGraph:
    reasoner = _load_reasoner(checkpoint, parser)
    settings, config = reasoner.checkpoint.model.settings, reasoner.checkpoint.graph_config
    if settings.model != "adalogn":
        raise InputError(f"{checkpoint} holds {settings.name}, which extends no graph: use predict --explain")
    [reasoning] = reasoner.explain(text, question, [option]).options
    graph = infer_graph(text, rules=parse_rules(config.rules, config.rules_name), depth=config.depth, parser=parser)
    return ExtendedGraph(graph, reasoning)


@lru_cache(maxsize=1)
def _load_reasoner(checkpoint: str, parser: str | None) -> Reasoner:
    """The rows of a batch share one model."""
    return Reasoner.from_pretrained(checkpoint, parser=parser)
