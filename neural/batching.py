"""Groups questions into optimiser steps and micro-batches."""

import math
import random
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import batched

from logicqa.neural.batch import Batch

BUCKET_STEPS = 32


def get_length(question: Batch) -> int:
    return sum(rows.max_size for rows in question.encoder_rows)


def count_padded_tokens(questions: Sequence[Batch]) -> int:
    passes = zip(*(question.encoder_rows for question in questions), strict=True)
    return sum(sum(map(len, rows)) * max(row.max_size for row in rows) for rows in passes)


def split_micro_batches(questions: Sequence[Batch], token_budget: int) -> list[Sequence[Batch]]:
    """Splits into micro-batches of at most `token_budget` padded tokens, or of one question that exceeds it."""
    if count_padded_tokens(questions) <= token_budget:
        return [questions]
    micro_batches: list[Sequence[Batch]] = []
    for question in questions:
        if micro_batches and count_padded_tokens(extended := [*micro_batches[-1], question]) <= token_budget:
            micro_batches[-1] = extended
        else:
            micro_batches.append([question])
    return micro_batches


@dataclass
class StepSampler:
    """The optimiser steps of an epoch, each with questions of similar length to minimise padding.

    They depend only on `seed` and `epoch`, not on the number of processes or on the step at which a run resumed.
    """

    questions: Sequence[Batch]
    batch_size: int
    seed: int
    epoch: int = 0
    skipped_steps: int = 0

    def set_epoch(self, epoch: int) -> None:
        self.epoch = epoch

    def __len__(self) -> int:
        return math.ceil(len(self.questions) / self.batch_size) - self.skipped_steps

    def __iter__(self) -> Iterator[list[Batch]]:
        rng = random.Random(f"{self.seed} {self.epoch}")
        shuffled = rng.sample(self.questions, len(self.questions))
        # A small data set has small buckets, or every epoch would have the same steps.
        bucket_size = self.batch_size * max(1, min(BUCKET_STEPS, len(shuffled) // (2 * self.batch_size)))
        ordered = [question for bucket in _sort_chunks(shuffled, bucket_size) for question in bucket]
        steps = _sort_chunks(ordered, self.batch_size)
        rng.shuffle(steps)
        return iter(steps[self.skipped_steps :])


def _sort_chunks(questions: Iterable[Batch], chunk_size: int) -> list[list[Batch]]:
    return [sorted(chunk, key=get_length) for chunk in batched(questions, chunk_size)]
