"""A trained model that answers questions."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING, Self

import numpy as np
import torch
from torch import Tensor

from logicqa.bridge.data.features import TokenizedQuestion, get_candidate_slices
from logicqa.bridge.data.graphs import build_graphs
from logicqa.bridge.data.question_files import QuestionSource, read_questions
from logicqa.bridge.data.question_sets import QuestionSet
from logicqa.bridge.data.questions import Question, create_question
from logicqa.bridge.inference.predictions import Prediction
from logicqa.bridge.inference.traces import Extension, Trace
from logicqa.bridge.modeling.checkpoint import Checkpoint, load_checkpoint
from logicqa.bridge.modeling.models import AdaLoGNModel, Reasoning
from logicqa.bridge.progress import log_notice, track_progress
from logicqa.logic.errors import InputError
from logicqa.logic.files import FilePath
from logicqa.logic.option_graph import OptionGraph
from logicqa.neural.batch import Batch
from logicqa.neural.config import Backend, Precision
from logicqa.neural.hardware import autocast, get_default_device, get_inference_token_budget, select_dtype
from logicqa.neural.scoring import score_batches

if TYPE_CHECKING:
    from logicqa.bridge.inference.explanation import Explanation


class Reasoner:
    def __init__(
        self, checkpoint: Checkpoint, graph_backend: Backend, precision: Precision, parser: str | None, workers: int
    ) -> None:
        self.checkpoint, self._parser, self._workers = checkpoint, parser, workers
        self._model, self._featurizer, device = checkpoint.model, checkpoint.featurizer, get_default_device()
        self._dtype = select_dtype(device, precision)
        self._model.move_to(device, graph_backend)
        self._model.freeze_for_inference(self._dtype)

    @classmethod
    def from_pretrained(
        cls,
        path: FilePath,
        *,
        graph_backend: Backend = "auto",
        precision: Precision = "auto",
        parser: str | None = None,
        workers: int = 1,
    ) -> Self:
        """Loads the directory that `train` wrote. `workers` processes build the graphs of large files."""
        return cls(load_checkpoint(path), graph_backend, precision, parser, workers)

    def predict(self, context: str, question: str, options: Sequence[str]) -> Prediction:
        [prediction] = self.predict_all(self._create_uncached_set(create_question(context, question, options)))
        return prediction

    def explain(self, context: str, question: str, options: Sequence[str]) -> "Explanation":
        """The prediction with each option's graph, extensions and proof. One option is enough."""
        questions = self._create_uncached_set(create_question(context, question, options, min_options=1))
        [explanation] = self.explain_all(questions)
        return explanation

    def predict_all(self, source: QuestionSource) -> list[Prediction]:
        """A prediction for each question of `source`, which is anything that `read_questions` accepts."""
        questions, tokenized = self._tokenize(source)
        groups = list(self._group_by_length(tokenized))

        def build_batches() -> Iterator[Batch]:
            with track_progress(None, len(questions), "Answering") as bar:
                for group in groups:
                    yield self._featurizer.build_batch([tokenized[index] for index in group])
                    bar.update(len(group))

        predictions = {
            index: _create_prediction(questions[index], probabilities, tokenized[index].truncated)
            for group, scores in zip(groups, score_batches(self._model, build_batches(), self._dtype), strict=True)
            for index, probabilities in zip(group, _compute_probabilities(scores), strict=True)
        }
        return [predictions[index] for index in range(len(questions))]

    def explain_all(self, source: QuestionSource) -> list["Explanation"]:
        from logicqa.bridge.inference.explanation import build_explanation  # imports the prover and spaCy

        traces = self.trace_all(source)
        return [
            build_explanation(trace, self._model.settings, self._parser)
            for trace in track_progress(traces, len(traces), "Proving")
        ]

    def trace_all(self, source: QuestionSource) -> list[Trace]:
        questions, tokenized = self._tokenize(source)
        return list(track_progress(map(self._trace, questions, tokenized), len(questions), "Answering"))

    def _trace(self, question: Question, tokenized: TokenizedQuestion) -> Trace:
        model, graphs = self._model, tuple(tokenized.graphs[rank] for rank in tokenized.ranks if tokenized.graphs)
        extensions: tuple[tuple[Extension, ...], ...] = ((),) * len(question.options)
        with torch.no_grad(), autocast(model.device, self._dtype):
            batch = self._featurizer.build_batch([tokenized]).to(model.device)
            if isinstance(model, AdaLoGNModel):
                reasoning = model.run_iterations(model.encode(batch), batch)
                scores = reasoning.scores
                extensions = tuple(map(partial(_get_extensions, reasoning), graphs, get_candidate_slices(batch)))
            else:
                scores = model.score_options(model.encode(batch), batch)
        [probabilities] = _compute_probabilities(batch.options.pad(scores))
        return Trace(_create_prediction(question, probabilities, tokenized.truncated), graphs, extensions)

    def _group_by_length(self, questions: Sequence[TokenizedQuestion]) -> Iterator[list[int]]:
        """The indices of each batch, longest questions first so that later batches reuse the GPU memory."""
        token_budget = get_inference_token_budget(self._model.device)
        shapes = list(map(self._featurizer.count_tokens, questions))
        group: list[int] = []
        row_count = 0
        for index in sorted(range(len(questions)), key=lambda index: -shapes[index][1]):
            if group and (row_count + shapes[index][0]) * shapes[group[0]][1] > token_budget:
                yield group
                group, row_count = [], 0
            group.append(index)
            row_count += shapes[index][0]
        if group:
            yield group

    def _create_uncached_set(self, question: Question) -> QuestionSet:
        """A single question bypasses the graph cache, which would keep its text on disk."""
        config = self.checkpoint.graph_config
        return QuestionSet("the input", (question,), config, tuple(build_graphs([question], config, self._parser)))

    def _tokenize(self, source: QuestionSource) -> tuple[Sequence[Question], list[TokenizedQuestion]]:
        expected = self.checkpoint.graph_config
        questions = read_questions(source).with_graphs(expected, self._parser, self._workers)
        if (actual := questions.graph_config) and actual.provenance != expected.provenance:
            log_notice(
                f"The model learned on graphs from {expected.provenance}, and these are from {actual.provenance}."
            )
        tokenized = list(self._featurizer.tokenize(questions.questions, questions.graphs))
        if truncated_count := sum(each.truncated for each in tokenized):
            log_notice(self._featurizer.format_truncation_notice(truncated_count, len(questions), questions.name))
        return questions.questions, tokenized


def _get_extensions(reasoning: Reasoning, graph: OptionGraph, candidates: slice) -> tuple[Extension, ...]:
    relevance, admitted = (map(tuple, each[candidates].tolist()) for each in (reasoning.relevance, reasoning.admitted))
    return tuple(map(Extension, graph.candidates, relevance, admitted))


def _compute_probabilities(scores: Tensor) -> list[list[float]]:
    probabilities = scores.cpu().double().softmax(1).numpy()
    if not np.isfinite(probabilities).all():
        raise InputError("the checkpoint is damaged: its model gives scores that are not numbers")
    return probabilities.tolist()  # type: ignore[no-any-return]


def _create_prediction(question: Question, probabilities: list[float], truncated: bool) -> Prediction:
    answer = probabilities.index(max(probabilities))
    return Prediction(question, answer, tuple(probabilities[: len(question.options)]), truncated)
