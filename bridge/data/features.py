"""Converts questions and their graphs to index tensors, a batch at a time.

Shapes: G options, N nodes, C candidates.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, chain, islice, pairwise
from operator import attrgetter
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray

from logicqa.bridge.data.ablations import apply_ablation
from logicqa.bridge.data.questions import Question
from logicqa.bridge.data.tokenization import (
    Row,
    TokenizedText,
    Vocabulary,
    build_node_pass,
    build_text_pass,
    locate_spans,
)
from logicqa.logic.errors import LimitError
from logicqa.logic.option_graph import LABELS, VERDICTS, Edge, OptionGraph, OptionNode
from logicqa.neural.batch import Batch, DiscourseInputs, LogicInputs
from logicqa.neural.config import ModelConfig
from logicqa.neural.indices import Edges, Groups, IntArray, compute_offsets, expand_ranges, to_array, to_tensor

SPECIAL_TOKEN_COUNT = 3  # <s> c </s> q o </s>
MIN_CONTEXT_TOKENS = 32  # kept even if a long option then exceeds `max_length`


class TokenizedQuestion(NamedTuple):
    """Options are in alphabetical order, so that not even rounding depends on their input order."""

    context: TokenizedText
    question: TokenizedText
    options: list[TokenizedText]
    graphs: list[OptionGraph]  # empty for the plain encoder
    ranks: list[int]  # input index -> index in `options`
    label: int  # an input index, or -1
    truncated: bool


class _Views(NamedTuple):
    """For each option [G], the indices in `Batch.view` of the parts of `<s> c </s> q o </s>`."""

    start: IntArray
    question_start: IntArray
    option_start: IntArray
    stop: IntArray

    def select(self, starts: IntArray, stops: IntArray) -> Groups:
        return Groups.from_ranges(starts, stops - starts, self.stop[-1])


@dataclass(frozen=True)
class Featurizer:
    vocabulary: Vocabulary
    settings: ModelConfig
    encoder_length: int

    @property
    def max_length(self) -> int:
        return min(self.settings.max_length, self.encoder_length)

    def tokenize(
        self, questions: Sequence[Question], graphs: Iterable[Sequence[OptionGraph]]
    ) -> Iterator[TokenizedQuestion]:
        tokenize = self.vocabulary.tokenize
        contexts, stems = (tokenize(list(map(attrgetter(name), questions))) for name in ("context", "question"))
        all_options = iter(tokenize([text for each in questions for text in sorted(each.options)], True))
        for question, context, stem, option_graphs in zip(questions, contexts, stems, graphs, strict=True):
            order = sorted(range(len(question.options)), key=question.options.__getitem__)
            options = list(islice(all_options, len(order)))
            budget = self._get_context_budget(question, SPECIAL_TOKEN_COUNT + len(stem) + max(map(len, options)))
            yield TokenizedQuestion(
                context.truncate(budget),
                stem,
                options,
                [apply_ablation(option_graphs[index], self.settings.variant) for index in order if option_graphs],
                [order.index(index) for index in range(len(order))],
                -1 if question.label is None else question.label,
                truncated=len(context) > budget,
            )

    def build_batch(self, questions: Sequence[TokenizedQuestion]) -> Batch:
        cls_id, sep_id, shared = self.vocabulary.cls_id, self.vocabulary.sep_id, self.settings.layout == "shared"
        rows = [
            Row(
                [cls_id, *each.context.ids, sep_id, *each.question.ids],
                [[*option.ids, sep_id] for option in each.options],
                len(each.context) + 2,
            )
            for each in questions
        ]
        text, view = build_text_pass(rows, shared)
        sizes = [
            (row.first_text_length, len(row.prefix), len(row.prefix) + len(e)) for row in rows for e in row.endings
        ]
        starts = compute_offsets(view.sizes.numpy())
        views = _Views(starts, *(starts + np.array(sizes).T))
        # A shared <s> is the same for every option, so there the option's own tokens represent it.
        summary = views.select(views.option_start, views.stop) if shared else views.select(starts, starts + 1)
        option_counts = to_array(len(each.options) for each in questions)
        ranks = to_array(chain.from_iterable(each.ranks for each in questions))
        options = Groups.from_arrays(
            ranks + compute_offsets(option_counts).repeat(option_counts), option_counts, len(view)
        )
        batch = Batch(text, view, summary, options, to_tensor([each.label for each in questions]))
        if self.settings.model == "encoder":
            return batch
        union = _GraphUnion(questions, views)
        if self.settings.model == "dagn":
            return replace(batch, discourse=union.build_discourse_inputs())
        logic = union.build_logic_inputs()
        return replace(batch, logic=logic if shared else self._add_node_pass(logic, union.graphs))

    def count_tokens(self, question: TokenizedQuestion) -> tuple[int, int]:
        """The number and the length of the question's rows in the text pass."""
        prefix_length = len(question.context) + len(question.question) + 2
        ending_lengths = [len(option) + 1 for option in question.options]
        if self.settings.layout == "shared":
            return 1, prefix_length + sum(ending_lengths)
        return len(ending_lengths), prefix_length + max(ending_lengths)

    def format_truncation_notice(self, truncated_count: int, total: int, source: str) -> str:
        return (
            f"Truncation to {self.max_length} tokens shortened the context of {truncated_count:,} of {total:,} "
            f"questions in {source}."
        )

    def _get_context_budget(self, question: Question, other_tokens: int) -> int:
        if other_tokens >= self.encoder_length:
            raise LimitError(
                f"{question.name} and its longest option take {other_tokens} tokens without the context, "
                f"and the encoder reads at most {self.encoder_length}"
            )
        return min(max(self.settings.max_length - other_tokens, MIN_CONTEXT_TOKENS), self.encoder_length - other_tokens)

    def _add_node_pass(self, logic: LogicInputs, graphs: Sequence[OptionGraph]) -> LogicInputs:
        reachable = list(zip(graphs, map(_get_reachable_nodes, graphs), strict=True))
        texts = ([(graph.nodes[i].text, graph.nodes[i].in_option) for i in indices] for graph, indices in reachable)
        sequences, ranges = build_node_pass(self.vocabulary, texts, self.max_length)
        remaining = iter(ranges)
        node_tokens = [
            next(remaining) if index in indices else range(0)
            for graph, indices in reachable
            for index in range(len(graph.nodes))
        ]
        return replace(logic, node_pass=sequences, node_tokens=Groups.from_lists(node_tokens, len(sequences.ids)))


def get_candidate_slices(batch: Batch) -> list[slice]:
    """The candidates of each option of a one-question batch, in input order."""
    assert batch.logic is not None
    bounds = list(pairwise(accumulate(batch.logic.graph_candidates.sizes.tolist(), initial=0)))
    return [slice(*bounds[index]) for index in batch.options.members.tolist()]


class _GraphUnion:
    """The disjoint union of the graphs of a batch."""

    def __init__(self, questions: Sequence[TokenizedQuestion], views: _Views) -> None:
        self.graphs, self._views = [graph for each in questions for graph in each.graphs], views
        self._nodes = [node for graph in self.graphs for node in graph.nodes]
        self._node_counts = to_array(len(graph.nodes) for graph in self.graphs)
        self._node_offsets = compute_offsets(self._node_counts)
        self._node_graphs = np.arange(len(self.graphs)).repeat(self._node_counts)  # [N]
        self._in_option = _get_column(self._nodes, "in_option")
        self._raw_edges = _offset_edges([graph.edges for graph in self.graphs], self._node_offsets)
        self._node_tokens = self._locate_nodes(questions)

    def _locate_nodes(self, questions: Sequence[TokenizedQuestion]) -> Groups:
        """A node in the truncated part of a context keeps its edges but has no tokens."""
        texts = [*(each.context for each in questions), *(option for each in questions for option in each.options)]
        contexts = np.arange(len(questions)).repeat([len(each.options) for each in questions])
        graphs, views = self._node_graphs, self._views
        text_indices = np.where(self._in_option, len(questions) + graphs, contexts[graphs])
        spans = to_array(chain.from_iterable(map(attrgetter("span"), self._nodes))).reshape(-1, 2)
        starts, sizes = locate_spans(texts, text_indices, spans)
        starts = starts + np.where(self._in_option, views.option_start[graphs], views.start[graphs] + 1)
        return views.select(starts, starts + sizes)

    def build_discourse_inputs(self) -> DiscourseInputs:
        views, edges = self._views, Edges.from_triples(self._raw_edges, len(self._nodes))
        context_lengths = to_tensor(views.question_start - views.start)
        return DiscourseInputs(views.select(views.start, views.stop), context_lengths, self._node_tokens, edges)

    def build_logic_inputs(self) -> LogicInputs:
        views, nodes, graphs = self._views, self._nodes, self.graphs
        candidates = [candidate for graph in graphs for candidate in graph.candidates]
        candidate_counts = to_array(len(graph.candidates) for graph in graphs)
        node_offsets = self._node_offsets.repeat(candidate_counts)  # [C]
        members, sizes = _offset_lists([candidate.nodes for candidate in candidates], node_offsets)
        owners = np.arange(len(candidates)).repeat(sizes)
        premises = [indices for graph in graphs for indices in _get_transitive_premises(graph)]
        premise_arrays = _offset_lists(premises, compute_offsets(candidate_counts).repeat(candidate_counts))
        edges, edge_origins = self._merge_edges([candidate.edges for candidate in candidates], node_offsets)
        negated = (_is_negated(node, graph.nodes) for graph in graphs for node in graph.nodes)
        marks = np.stack([_get_column(nodes, name) for name in ("stated", "echoed", "opposed")], axis=1)
        return LogicInputs(
            context_tokens=views.select(views.start + 1, views.question_start - 1),
            question_tokens=views.select(views.question_start, views.option_start),
            option_tokens=views.select(views.option_start, views.stop - 1),
            node_pass=None,
            node_tokens=self._node_tokens,
            negated=torch.from_numpy(np.fromiter(negated, dtype=bool)),
            raw=torch.from_numpy(_get_column(nodes, "raw")),
            graph_nodes=Groups.from_sizes(self._node_counts),
            edges=edges,
            cross_edges=self._build_cross_edges(),
            candidate_nodes=Groups.from_arrays(members, sizes, len(nodes)),
            premises=Groups.from_arrays(*premise_arrays, len(candidates)),
            graph_candidates=Groups.from_sizes(candidate_counts),
            node_origins=Groups.from_pairs(members, owners, len(nodes), len(candidates)),
            edge_origins=edge_origins,
            marks=torch.from_numpy(marks),
            heuristic=to_tensor(_get_column(candidates, "heuristic")),
            bears_on_option=to_tensor(_get_column(candidates, "bears_on_option")),
            verdicts=to_tensor([VERDICTS.index(graph.verdict) for graph in graphs]),
        )

    def _merge_edges(self, added: Sequence[Sequence[Edge]], node_offsets: IntArray) -> tuple[Edges, Groups]:
        """The distinct raw and `added` edges, and for each that is not raw the candidates that add it."""
        raw_count, node_count = len(self._raw_edges), len(self._nodes)
        triples = np.concatenate([self._raw_edges, _offset_edges(added, node_offsets)])
        keys = np.ravel_multi_index(tuple(triples.T), (node_count, len(LABELS), node_count))
        _, first_indices, inverse = np.unique(keys, return_index=True, return_inverse=True)
        edge_indices, owners = inverse[raw_count:], np.arange(len(added)).repeat(to_array(map(len, added)))
        is_new = first_indices[edge_indices] >= raw_count
        origins = Groups.from_pairs(edge_indices[is_new], owners[is_new], len(first_indices), len(added))
        return Edges.from_triples(triples[first_indices], node_count), origins

    def _build_cross_edges(self) -> Edges:
        """From each node to every node on the other side of its graph."""
        sides = 2 * self._node_graphs + self._in_option
        side_sizes = np.bincount(sides, minlength=2 * len(self.graphs))
        degrees = side_sizes[sides ^ 1]
        sources = sides.argsort(kind="stable")[expand_ranges(compute_offsets(side_sizes)[sides ^ 1], degrees)]
        targets = np.arange(len(sides)).repeat(degrees)
        return Edges(to_tensor(sources), to_tensor(np.zeros_like(sources)), to_tensor(targets), len(sides))


def _get_column(items: Sequence[object], name: str) -> NDArray[Any]:
    return np.fromiter(map(attrgetter(name), items), dtype=bool, count=len(items))


def _offset_lists(lists: Sequence[Sequence[int]], offsets: IntArray) -> tuple[IntArray, IntArray]:
    """The concatenated `lists`, each plus its offset, and their sizes."""
    sizes = to_array(map(len, lists))
    return to_array(chain.from_iterable(lists)) + offsets.repeat(sizes), sizes


def _offset_edges(lists: Sequence[Sequence[Edge]], node_offsets: IntArray) -> IntArray:
    """[E, 3] the concatenated `lists`, with each one's offset added to its sources and targets."""
    triples = to_array(chain.from_iterable(chain.from_iterable(lists))).reshape(-1, 3)
    triples[:, ::2] += node_offsets.repeat(to_array(map(len, lists)))[:, None]
    return triples


def _get_transitive_premises(graph: OptionGraph) -> list[Sequence[int]]:
    premises: list[Sequence[int]] = []
    for candidate in graph.candidates:
        direct = candidate.requires
        premises.append(direct and sorted({*direct, *(index for each in direct for index in premises[each])}))
    return premises


def _get_reachable_nodes(graph: OptionGraph) -> list[int]:
    """All nodes but those whose candidates an ablation removed."""
    added = {node for candidate in graph.candidates for node in candidate.nodes}
    return [index for index, node in enumerate(graph.nodes) if node.raw or index in added]


def _is_negated(node: OptionNode, nodes: Sequence[OptionNode]) -> bool:
    return node.negation_of is not None and not _is_negated(nodes[node.negation_of], nodes)
