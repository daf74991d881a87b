"""Batches on threads, local processes and a Dask cluster. All workers are real."""

import json
import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import count, islice

import psutil
import pytest
from distributed import Client, LocalCluster

from logicqa.logic import LogicQAError, infer_graphs
from logicqa.logic.batch.executors import map_in_processes, map_with_retries, open_process_pool

ROW_COUNT = 3_000
# Evaluated in a worker, where this test module cannot be imported.
EXIT_ON_3 = "[__import__('os')._exit(1) if item == 3 else item for item in chunk]"


@pytest.fixture(scope="module")
def cluster():
    with LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as cluster:
        yield cluster


@pytest.fixture
def batch(write):
    rows = ({"id": index, "text": f"Room {index} is open, because it is day."} for index in range(ROW_COUNT))
    return write("rows.jsonl", "".join(json.dumps(row) + "\n" for row in rows))


class Expression:
    """A picklable function of `chunk`."""

    def __init__(self, source):
        self.source = source

    def __reduce__(self):
        return eval, (f"lambda chunk: {self.source}", {})


def run_and_kill_worker(batch, options, find_worker_pid):
    """The output rows of a run in which one worker gets SIGKILL after the first row."""
    command = [sys.executable, "-m", "logicqa.cli", "infer-graph", batch, "--graph", "dagn", "-f", "json", *options]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        lines = [process.stdout.readline()]
        os.kill(find_worker_pid(process), signal.SIGKILL)  # the full pipe holds the command back until now
        lines += process.stdout
        assert b"Traceback" not in process.stderr.read()
    assert process.returncode == 0
    return [json.loads(line) for line in lines]


def assert_complete(rows):
    expected = [(index, f"Room {index} is open") for index in range(ROW_COUNT)]
    assert [(row["id"], row["nodes"][0]["text"]) for row in rows] == expected


def test_a_killed_local_worker_loses_no_row(batch):
    def find_worker_pid(process):
        return next(
            child.pid for child in psutil.Process(process.pid).children() if "spawn_main" in str(child.cmdline())
        )

    assert_complete(run_and_kill_worker(batch, ["--workers", "2"], find_worker_pid))


def test_a_cluster_gives_the_output_of_one_process(logicqa, root, cluster):
    arguments = ["check", root / "examples/claims.jsonl", "--format", "json"]
    actual = logicqa(*arguments, "--scheduler", cluster.scheduler_address)
    assert (actual.returncode, actual.stdout) == (0, logicqa(*arguments).stdout)


def test_a_killed_cluster_worker_loses_no_row(batch, cluster):
    with Client(cluster, set_as_default=False) as client:
        pid = min(client.run(os.getpid).values())
    assert_complete(run_and_kill_worker(batch, ["--scheduler", cluster.scheduler_address], lambda _: pid))


def test_an_item_that_kills_its_worker_fails_alone():
    outputs = map_with_retries(partial(open_process_pool, 2), Expression(EXIT_ON_3), [[1], [2, 3], [4]], str)
    assert list(outputs) == [[1], [2, "3"], [4]]


def test_workers_that_always_die_end_the_run():
    with pytest.raises(LogicQAError, match="worker process died"):
        list(map_in_processes(Expression("__import__('os')._exit(1)"), [[1], [2]], 2))


def test_infer_graphs_streams_in_order_on_any_executor(cluster):
    def generate_texts():
        return (f"If it rains, room {index} is wet. It rains." for index in count())

    expected = list(islice(infer_graphs(islice(generate_texts(), 70)), 70))
    with ThreadPoolExecutor(2) as threads, Client(cluster, set_as_default=False) as client:
        for executor in (threads, client.get_executor()):
            assert list(islice(infer_graphs(generate_texts(), executor=executor, buffer_size=1), 70)) == expected
