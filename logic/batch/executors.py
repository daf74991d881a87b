"""An ordered, streaming map over any `concurrent.futures.Executor`, which survives the death of a worker."""

import multiprocessing
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future, ProcessPoolExecutor
from contextlib import AbstractContextManager, contextmanager
from functools import partial
from typing import Any, NoReturn

from logicqa.logic.errors import LogicQAError

CHUNK_ITEMS = 64
CHUNK_CHARACTERS = 100_000
CHUNKS_PER_WORKER = 2
WORKER_DIED = "a worker process died, perhaps for lack of memory"

# Opens an executor, and gives it with the number of chunks to keep submitted.
type ExecutorFactory = Callable[[], AbstractContextManager[tuple[Executor, int]]]


def split_into_chunks[Item](items: Iterable[Item], get_length: Callable[[Item], int]) -> Iterator[list[Item]]:
    """Consecutive items in lists of at most CHUNK_ITEMS, each closed once it holds CHUNK_CHARACTERS."""
    chunk: list[Item] = []
    character_count = 0
    for item in items:
        chunk.append(item)
        character_count += get_length(item)
        if len(chunk) == CHUNK_ITEMS or character_count >= CHUNK_CHARACTERS:
            yield chunk
            chunk, character_count = [], 0
    if chunk:
        yield chunk


def map_buffered[Chunk, Output](
    executor: Executor, function: Callable[[Chunk], Output], chunks: Iterable[Chunk], buffer_size: int
) -> Iterator[Output]:
    """`function` of each chunk, in order, with at most `buffer_size` chunks submitted ahead."""
    # The base method needs only `submit`. Dask's override takes no `buffersize` and reads all of its input first.
    return Executor.map(executor, function, chunks, buffersize=buffer_size)


def _raise_worker_died(item: object = None) -> NoReturn:
    raise LogicQAError(f"{WORKER_DIED}: try fewer --workers")


def map_with_retries[Item, Output](
    open_executor: ExecutorFactory,
    function: Callable[[list[Item]], list[Output]],
    chunks: Iterable[list[Item]],
    on_fatal_item: Callable[[Item], Output] = _raise_worker_died,
) -> Iterator[list[Output]]:
    """`function` of each chunk, in order. If a worker dies, the unfinished chunks run again on a new executor.

    `on_fatal_item` gives the output for an item that kills its worker even when it runs alone.
    """
    remaining = iter(chunks)
    unfinished: deque[list[Item]] = deque()

    def iter_chunks() -> Iterator[list[Item]]:
        yield from list(unfinished)
        for chunk in remaining:
            unfinished.append(chunk)
            yield chunk

    def run_alone(chunk: list[Item]) -> list[Output]:
        try:
            with open_executor() as (executor, _):
                return executor.submit(function, chunk).result()
        except BrokenExecutor:
            if not chunk:
                _raise_worker_died()
        if len(chunk) == 1:
            run_alone([])  # a worker that dies without any input ends the run
            return [on_fatal_item(chunk[0])]
        middle = len(chunk) // 2
        return run_alone(chunk[:middle]) + run_alone(chunk[middle:])

    while True:
        try:
            with open_executor() as (executor, buffer_size):
                for outputs in map_buffered(executor, function, iter_chunks(), buffer_size):
                    unfinished.popleft()
                    yield outputs
            return
        except BrokenExecutor:
            yield run_alone(unfinished.popleft())


def map_in_processes[Item, Output](
    function: Callable[[list[Item]], list[Output]], chunks: Iterable[list[Item]], worker_count: int
) -> Iterator[list[Output]]:
    """`function` of each chunk, in order. One worker is this process; for more, `function` must pickle."""
    if worker_count == 1:
        return map(function, chunks)
    return map_with_retries(partial(open_process_pool, worker_count), function, chunks)


@contextmanager
def open_process_pool(worker_count: int) -> Iterator[tuple[Executor, int]]:
    pool = _QuietProcessPool(worker_count, multiprocessing.get_context("spawn"), initializer=_initialize_worker)
    try:
        yield pool, CHUNKS_PER_WORKER * worker_count
    finally:
        pool.shutdown(cancel_futures=True)


class _QuietProcessPool(ProcessPoolExecutor):
    """A worker inherits a blocked SIGINT from `submit`, so Ctrl-C during its start-up prints no traceback."""

    def submit[Output](self, function: Callable[..., Output], /, *args: Any, **kwargs: Any) -> Future[Output]:
        _set_interrupts_blocked(True)
        try:
            return super().submit(function, *args, **kwargs)
        finally:
            _set_interrupts_blocked(False)


def _set_interrupts_blocked(blocked: bool) -> None:
    if sys.platform != "win32":
        signal.pthread_sigmask(signal.SIG_BLOCK if blocked else signal.SIG_UNBLOCK, {signal.SIGINT})


def _initialize_worker() -> None:
    """Make the worker exit silently on SIGINT, and exit when its parent does."""

    def exit_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    if signal.getsignal(signal.SIGINT) is not signal.SIG_IGN:  # ignored in a background job of a script
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    _set_interrupts_blocked(False)
    threading.Thread(target=exit_with_parent, daemon=True).start()
