"""Converts text to tokens, and tokens to the rows that the encoder reads in each layout."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

import numpy as np
import torch
from tokenizers import Tokenizer

from logicqa.neural.batch import Sequences
from logicqa.neural.indices import Groups, IntArray, compute_offsets, expand_ranges, to_array, to_tensor

TEXT_STRIDE = 2**32  # exceeds the length of any text


@dataclass(frozen=True, slots=True)
class TokenizedText:
    ids: list[int]
    offsets: list[tuple[int, int]]  # character spans, which count the prefix space
    prefix_length: int  # 1 if a space was prepended to the text

    def __len__(self) -> int:
        return len(self.ids)

    def truncate(self, token_count: int) -> "TokenizedText":
        if token_count >= len(self.ids):
            return self
        return TokenizedText(self.ids[:token_count], self.offsets[:token_count], self.prefix_length)


class Vocabulary:
    """A tokenizer with the ids of its two special tokens, `<s>` and `</s>` in RoBERTa's case."""

    def __init__(self, tokenizer: Tokenizer, cls_id: int, sep_id: int) -> None:
        tokenizer.no_padding()
        tokenizer.no_truncation()
        tokenizer.encode_special_tokens = True  # a "</s>" in the user's text is text
        self.tokenizer, self.cls_id, self.sep_id = tokenizer, cls_id, sep_id

    @property
    def max_id(self) -> int:
        return max(self.cls_id, self.sep_id, self.tokenizer.get_vocab_size() - 1)

    def tokenize(self, texts: Sequence[str], add_prefix_space: bool = False) -> list[TokenizedText]:
        prefixes = [" " * (add_prefix_space and not text[:1].isspace()) for text in texts]
        inputs = [(prefix + text).rstrip() for prefix, text in zip(prefixes, texts, strict=True)]
        encodings = zip(self.tokenizer.encode_batch(inputs, add_special_tokens=False), prefixes, strict=True)
        return [TokenizedText(encoding.ids, encoding.offsets, len(prefix)) for encoding, prefix in encodings]


def locate_spans(texts: Sequence[TokenizedText], text_indices: IntArray, spans: IntArray) -> tuple[IntArray, IntArray]:
    """For each of `spans` [N, 2] in `texts[text_indices]`, the index of its first token there and its token count."""
    token_counts = to_array(map(len, texts))
    bases = np.arange(len(texts)) * TEXT_STRIDE
    offsets = to_array(chain.from_iterable(chain.from_iterable(text.offsets for text in texts))).reshape(-1, 2)
    offsets = offsets + np.repeat(bases - to_array(text.prefix_length for text in texts), token_counts)[:, None]
    spans = spans + bases[text_indices, None]
    starts, stops = offsets[:, 1].searchsorted(spans[:, 0], "right"), offsets[:, 0].searchsorted(spans[:, 1])
    return starts - compute_offsets(token_counts)[text_indices], np.maximum(stops - starts, 0)


class Row(NamedTuple):
    """A prefix, and endings that each continue it without attending to one another."""

    prefix: Sequence[int]
    endings: Sequence[Sequence[int]]
    first_text_length: int  # the number of tokens with token type 0


def build_sequences(rows: Sequence[Row]) -> Sequences:
    ids = to_array(chain.from_iterable(part for row in rows for part in (row.prefix, *row.endings)))
    parts = [
        (len(part), block, len(row.prefix) if block else 0, row.first_text_length)
        for row in rows
        for block, part in enumerate((row.prefix, *row.endings))
    ]
    sizes, blocks, first_positions, first_text_lengths = np.array(parts).T
    positions = expand_ranges(first_positions, sizes)
    types = positions >= first_text_lengths.repeat(sizes)
    row_groups = Groups.from_sizes(np.add.reduceat(sizes, np.flatnonzero(blocks == 0)))
    return Sequences(row_groups, *map(to_tensor, (ids, types, blocks.repeat(sizes), positions)))


def build_text_pass(rows: Sequence[Row], shared: bool) -> tuple[Sequences, Groups]:
    """The encoder's input, and for each ending the indices in it of the prefix and that ending."""
    text, ranges, offset = build_sequences(rows), [], 0
    for prefix, endings, _ in rows:
        prefix_start, offset = offset, offset + len(prefix)
        for ending in endings:
            ranges += [(prefix_start, len(prefix)), (offset, len(ending))]
            offset += len(ending)
    starts, sizes = np.array(ranges).T
    members, view_sizes = expand_ranges(starts, sizes), sizes.reshape(-1, 2).sum(1)
    if shared:
        return text, Groups.from_arrays(members, view_sizes, offset)
    ids, types, positions = (values[torch.from_numpy(members)] for values in (text.ids, text.types, text.positions))
    view = Groups.from_sizes(view_sizes)
    return Sequences(view, ids, types, torch.zeros_like(ids), positions), view


def build_node_pass(
    vocabulary: Vocabulary, graphs: Iterable[Sequence[tuple[str, bool]]], max_length: int
) -> tuple[Sequences, list[range]]:
    """`<s> u | u </s> u | u </s>` for each graph's nodes (text, is in the option), and each node's token indices.

    Nodes that exceed `max_length` continue in another row.
    """
    graphs = list(graphs)
    texts = list(dict.fromkeys(["|", *(text for nodes in graphs for text, _ in nodes)]))
    tokenized = vocabulary.tokenize(texts, add_prefix_space=True)
    ids = {text: tokens.ids[: max_length - 2] for text, tokens in zip(texts, tokenized, strict=True)}
    delimiter, end = ids["|"], [vocabulary.sep_id]
    rows: list[Row] = []
    node_ranges: list[range] = []
    offset = 0
    for nodes in graphs:
        row, first_text_length, previous_side = [vocabulary.cls_id], 0, False
        for text, in_option in nodes:
            if len(row) > 1 and len(row) + len(delimiter) + len(ids[text]) + 1 > max_length:
                rows.append(Row(row + end, [], first_text_length or len(row) + 1))
                offset += len(row) + 1
                row, first_text_length = [vocabulary.cls_id], 0
            if len(row) > 1:
                row += delimiter if in_option == previous_side else end
            if in_option and not first_text_length:
                first_text_length = len(row)
            node_ranges.append(range(offset + len(row), offset + len(row) + len(ids[text])))
            row += ids[text]
            previous_side = in_option
        rows.append(Row(row + end, [], first_text_length or len(row) + 1))
        offset += len(row) + 1
    return build_sequences(rows), node_ranges
