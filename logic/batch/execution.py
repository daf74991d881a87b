"""Runs a job over rows: in order, in constant memory, and with each failure confined to its row."""

import json
from collections.abc import Generator, Iterable, Sequence
from functools import partial
from itertools import chain
from typing import NamedTuple

from logicqa.logic.batch.executors import WORKER_DIED, map_with_retries, open_process_pool, split_into_chunks
from logicqa.logic.batch.jobs import Job, load_in_dedicated_process
from logicqa.logic.batch.rows import Row, measure_text
from logicqa.logic.errors import LogicQAError
from logicqa.logic.files import make_printable
from logicqa.logic.results import Result
lazy from logicqa.logic.batch.cluster import open_cluster


class RowOutput(NamedTuple):
    text: str
    failed: bool


def run_batch(
    job: Job, rows: Iterable[Row], format: str, worker_count: int = 1, scheduler: str | None = None
) -> Generator[RowOutput]:
    """The output of each row, as a line of JSON or as text. `scheduler` is the address of a Dask scheduler."""
    chunks = split_into_chunks(rows, lambda row: measure_text(row.text))
    run_chunk = partial(_run_chunk, job, format, scheduler is None)
    if scheduler is None and worker_count == 1:
        yield from chain.from_iterable(map(run_chunk, chunks))
        return
    open_executor = partial(open_process_pool, worker_count) if scheduler is None else partial(open_cluster, scheduler)
    on_fatal_row = partial(_format_failure, cause=WORKER_DIED, format=format)
    yield from chain.from_iterable(map_with_retries(open_executor, run_chunk, chunks, on_fatal_row))


def _run_chunk(job: Job, format: str, is_dedicated_process: bool, rows: Sequence[Row]) -> list[RowOutput]:
    # An invalid setting raises here and stops the run, rather than failing every row.
    if is_dedicated_process:
        load_in_dedicated_process(job)
    else:
        job.run([])
    return _run_rows(job, format, rows)


def _run_rows(job: Job, format: str, rows: Sequence[Row]) -> list[RowOutput]:
    """The rows are parsed together for speed. If that raises, bisection finds the row that caused it."""
    try:
        results = iter(job.run([row for row in rows if row.error is None]))
        return [
            _format_failure(row, row.error, format) if row.error else _format_result(row, next(results), format)
            for row in rows
        ]
    except Exception as error:
        if len(rows) > 1:
            middle = len(rows) // 2
            return _run_rows(job, format, rows[:middle]) + _run_rows(job, format, rows[middle:])
        cause = str(error) if isinstance(error, LogicQAError) else f"a fault in logicqa ({error!r})"
        return [_format_failure(rows[0], cause, format)]


def _format_result(row: Row, result: Result, format: str) -> RowOutput:
    if format == "json":
        return RowOutput(json.dumps({"id": row.id} | result.to_dict()) + "\n", failed=False)
    return RowOutput(make_printable(f"== {row.id} ==\n{result.to_text().rstrip()}\n\n"), failed=False)


def _format_failure(row: Row, cause: str, format: str) -> RowOutput:
    error = f"line {row.line}: {cause}"
    if format == "json":
        return RowOutput(json.dumps({"id": row.id, "error": error}) + "\n", failed=True)
    return RowOutput(make_printable(f"== {row.id} ==\nerror: {error}\n\n"), failed=True)
