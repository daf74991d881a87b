"""A Dask cluster as an executor."""

import sys
from collections.abc import Iterator
from concurrent.futures import BrokenExecutor, CancelledError, Executor
from contextlib import contextmanager

from distributed import Client, KilledWorker
from distributed.client import ClosedClientError

from logicqa.logic.batch.executors import CHUNKS_PER_WORKER
from logicqa.logic.errors import InputError, LogicQAError

CONNECT_TIMEOUT_SECONDS = 10
MIN_BUFFER_SIZE = 16  # leaves work for workers that join later


@contextmanager
def open_cluster(address: str) -> Iterator[tuple[Executor, int]]:
    try:
        client = Client(address, timeout=CONNECT_TIMEOUT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"cannot connect to the Dask scheduler at {address}: {error}") from None
    with client:
        thread_count = sum(client.nthreads().values())
        if not thread_count:
            print(f"The scheduler at {address} has no workers. Waiting for one.", file=sys.stderr)
        try:
            yield client.get_executor(pure=False), max(MIN_BUFFER_SIZE, CHUNKS_PER_WORKER * thread_count)
        except KilledWorker as error:  # the scheduler has already retried the chunk on other workers
            raise BrokenExecutor from error
        except (CancelledError, ClosedClientError) as error:
            raise LogicQAError(f"lost the connection to the Dask scheduler at {address}") from error
