"""A prediction with the graphs that the model read, and its decision on each candidate extension."""

from collections.abc import Iterator
from dataclasses import dataclass

from logicqa.bridge.data.graphs import Graphs
from logicqa.bridge.inference.predictions import Prediction
from logicqa.logic.option_graph import Candidate


@dataclass(frozen=True)
class Extension:
    """A candidate with its relevance, and whether it was admitted, in each iteration."""

    candidate: Candidate
    relevance: tuple[float, ...]
    admitted: tuple[bool, ...]

    def describe_decisions(self, threshold: float) -> Iterator[str]:
        for relevance, admitted in zip(self.relevance, self.admitted, strict=True):
            if relevance > threshold:
                yield f"{relevance:.2f} {'admitted' if admitted else 'premise not admitted'}"
            else:
                yield f"{relevance:.2f} {'admitted as a premise' if admitted else 'not admitted'}"


@dataclass(frozen=True)
class Trace:
    prediction: Prediction
    graphs: Graphs  # none for the plain encoder
    extensions: tuple[tuple[Extension, ...], ...]  # for each option
