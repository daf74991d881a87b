"""Questions as tensors. `Batch.concatenate` makes one batch of several.

In either layout the networks see the S tokens of `Batch.view`: for each option `<s> c </s> q o </s>`.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Self

from torch import Tensor

from logicqa.neural.indices import Edges, Groups, TensorRecord

PADDING_BLOCK = -1


@dataclass(frozen=True)
class Sequences(TensorRecord):
    """Concatenated rows of tokens. A token attends to block 0, the prefix, and to its own block."""

    rows: Groups
    ids: Tensor
    types: Tensor  # 0 for the first text and 1 for the second, as BERT expects
    blocks: Tensor
    positions: Tensor

    def iter_capacities(self) -> Iterator[int]:
        """A padding row would cost a row's time in the encoder, so the last row owns the padding tokens."""
        token_count = len(self.ids) + 1
        yield from (token_count, len(self.rows), token_count, self.rows.max_size, *[token_count] * 4)

    def pad_to(self, capacities: Iterator[int]) -> Self:
        padded = super().pad_to(capacities)
        padded.blocks[len(self.blocks) :] = PADDING_BLOCK
        return padded

    def round_rows(self, multiple: int) -> Self:
        """With `rows.max_size` rounded up to a multiple of `multiple`."""
        return replace(self, rows=replace(self.rows, max_size=-(-self.rows.max_size // multiple) * multiple))


@dataclass(frozen=True)
class DiscourseInputs(TensorRecord):
    """DAGN's inputs."""

    rows: Groups  # option -> its tokens
    context_lengths: Tensor  # [G] how many of them belong to the context, with its special tokens
    node_tokens: Groups
    edges: Edges


@dataclass(frozen=True)
class LogicInputs(TensorRecord):
    """AdaLoGN's inputs: the raw graphs, and the nodes and edges that their candidate extensions would add."""

    context_tokens: Groups  # option -> tokens
    question_tokens: Groups
    option_tokens: Groups
    node_pass: Sequences | None  # in the paper layout
    node_tokens: Groups  # node -> tokens, of the node pass if there is one
    negated: Tensor  # [N] the node is the negation of its tokens
    raw: Tensor  # [N] the node is active without any candidate
    graph_nodes: Groups  # option -> nodes
    edges: Edges
    cross_edges: Edges  # between each context node and each option node
    candidate_nodes: Groups  # candidate -> V_e
    premises: Groups  # candidate -> the candidates that it depends on, transitively
    graph_candidates: Groups  # option -> candidates
    node_origins: Groups  # node -> the candidates that activate it
    edge_origins: Groups  # edge -> the candidates that add it; none for a raw edge
    marks: Tensor  # [N, 3] the node is stated as a fact; the other side has it; the other side has its negation
    heuristic: Tensor  # [C]
    bears_on_option: Tensor  # [C] the target of a taught scorer
    verdicts: Tensor  # [G] 0 for unknown


@dataclass(frozen=True)
class Batch(TensorRecord):
    text: Sequences
    view: Groups  # option -> its tokens in `text`
    summary: Groups  # option -> the tokens whose mean represents it
    options: Groups  # question -> its options, in input order
    labels: Tensor  # [B], -1 where unknown
    discourse: DiscourseInputs | None = None
    logic: LogicInputs | None = None

    @property
    def encoder_rows(self) -> list[Groups]:
        """The rows of each encoder pass."""
        node_pass = self.logic.node_pass if self.logic else None
        return [self.text.rows, node_pass.rows] if node_pass else [self.text.rows]
