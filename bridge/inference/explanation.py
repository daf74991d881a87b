"""A prediction with the reasoning for each option, and its output formats."""

import json
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from logicqa.bridge.data.questions import LETTERS, Question
from logicqa.bridge.inference.option_reasoning import OptionReasoning
from logicqa.bridge.inference.predictions import Prediction
from logicqa.bridge.inference.traces import Trace
from logicqa.logic.errors import InputError
from logicqa.logic.export.diagram import Diagram
from logicqa.logic.files import FilePath, make_printable, write_text
from logicqa.logic.option_graph import DISCOURSE_LABELS, LABELS, OptionGraph
from logicqa.logic.proof import CheckResult, KnowledgeBase
from logicqa.logic.results import Result
from logicqa.neural.config import ModelConfig


@dataclass(frozen=True)
class Explanation(Result):
    prediction: Prediction
    options: tuple[OptionReasoning, ...]

    def to_dict(self) -> dict[str, Any]:
        options = [option.to_dict() for option in self.options]
        return self.prediction.to_dict() | {"threshold": self.options[0].threshold, "options": options}

    def to_text(self) -> str:
        blocks = [
            "\n  ".join([self._format_heading(index), *option.iter_lines()]) + "\n"
            for index, option in enumerate(self.options)
        ]
        return "\n".join([self.prediction.to_text(), *blocks])

    def to_diagrams(self) -> list[Diagram]:
        """One for each option, the answer first."""
        question, answer = self.prediction.question, self.prediction.answer
        name = "" if question.id is None else f"{question.id}: "
        summary = f"{question.question} The model answers {LETTERS[answer]}."
        order = sorted(range(len(self.options)), key=lambda index: index != answer)
        return [
            self.options[index].to_diagram(f"{name}{self._format_heading(index)[:100]}", summary) for index in order
        ]

    def _format_heading(self, index: int) -> str:
        option = " ".join(self.options[index].text.split())
        return f"Option {LETTERS[index]} ({self.prediction.probabilities[index]:.0%}): {option}"


def build_explanation(trace: Trace, settings: ModelConfig, parser: str | None) -> Explanation:
    question, labels = trace.prediction.question, DISCOURSE_LABELS if settings.model == "dagn" else LABELS
    graphs = trace.graphs or [OptionGraph((), ())] * len(question.options)
    parts = zip(question.options, graphs, trace.extensions, _check_options(question, parser), strict=True)
    options = (
        OptionReasoning(question.context, option, graph, labels, extensions, settings.threshold, check)
        for option, graph, extensions, check in parts
    )
    return Explanation(trace.prediction, tuple(options))


def _check_options(question: Question, parser: str | None) -> Iterator[CheckResult | None]:
    """The prover's verdict on each option. A model answers even where the engine refuses the text."""
    knowledge_base = None
    with suppress(InputError):
        knowledge_base = KnowledgeBase(question.context, parser=parser)
    for option in question.options:
        result = None
        with suppress(InputError):
            result = knowledge_base.ask(option) if knowledge_base is not None else None
        yield result


def write_explanations(explanations: Sequence[Explanation], format: str, output: FilePath | None) -> None:
    if format == "html":
        write_text(output, _render_html(explanations))
    elif format == "json":
        write_text(output, "".join(json.dumps(explanation.to_dict()) + "\n" for explanation in explanations))
    else:
        write_text(output, make_printable("\n".join(explanation.to_text() for explanation in explanations)))


def _render_html(explanations: Sequence[Explanation]) -> str:
    from logicqa.logic.export.report import render_report

    return render_report([diagram for explanation in explanations for diagram in explanation.to_diagrams()])
