"""Finding and fetching the pipeline. A script stands in for the conda client, and a local archive for the release."""

import gzip
import os
import signal
import socket
import subprocess
import sys
import tarfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from logicqa.logic import InputError, LogicQAError, pipeline
from logicqa.logic.pipeline import (
    compute_checksum,
    fetch_pipeline,
    get_pipeline_version,
    load_pipeline,
)

DIRECTORY = "en_core_web_sm-3.8.0"
UNPACK = f'mkdir -p "$5/lib/{DIRECTORY}" && echo whole > "$5/lib/{DIRECTORY}/config.cfg"'


def build_fetch_command():
    program = f"from logicqa.logic import pipeline as p; p.PIPELINE_SHA256 = {pipeline.PIPELINE_SHA256!r}"
    return [sys.executable, "-c", f"{program}; p.fetch_pipeline()"]


@pytest.fixture
def conda(tmp_path, monkeypatch, write):
    """Empties the cache, takes the release away, and returns a function that sets what `micromamba` does."""
    monkeypatch.setenv("LOGICQA_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setattr(pipeline, "RELEASE_URL", (tmp_path / "release.tar.gz").as_uri())
    (expected := tmp_path / "expected").mkdir()
    (expected / "config.cfg").write_text("whole\n")
    monkeypatch.setattr(pipeline, "PIPELINE_SHA256", compute_checksum(expected))
    return lambda script: write("micromamba", f"#!/bin/sh\n{script}\n").chmod(0o755)


def test_threads_share_one_pipeline_with_only_what_the_reader_needs():
    with ThreadPoolExecutor(4) as threads:
        first, *others = threads.map(load_pipeline, [None] * 4)
    assert all(other is first for other in others)
    assert first.pipe_names == ["tok2vec", "tagger", "parser"]
    assert get_pipeline_version().startswith("en_core_web_sm-3.8")


@pytest.mark.parametrize("parser", ["no_such_pipeline", "blank:en", "pytest", "."])
def test_an_unusable_parser_is_refused_by_name(monkeypatch, parser):
    monkeypatch.setenv("LOGICQA_PARSER", parser)
    with pytest.raises(InputError, match=repr(parser)):
        load_pipeline()


def test_it_is_fetched_once_and_says_so(conda, capsys):
    conda(UNPACK)
    directory = fetch_pipeline()
    assert "Fetching" in capsys.readouterr().err
    conda("exit 1")
    assert fetch_pipeline() == directory
    assert capsys.readouterr().err == ""
    assert list(directory.parent.iterdir()) == [directory]


def test_the_release_is_used_when_conda_fails(conda, write, tmp_path):
    conda("exit 1")
    with tarfile.open(tmp_path / "release.tar.gz", "w:gz") as archive:
        archive.add(write("config.cfg", "whole\n"), f"{DIRECTORY}/en_core_web_sm/{DIRECTORY}/config.cfg")
    assert (fetch_pipeline() / "config.cfg").read_text() == "whole\n"


def test_a_failed_fetch_names_the_command_that_installs_it(conda):
    conda("exit 1")
    with pytest.raises(LogicQAError, match="-m spacy download en_core_web_sm"):
        fetch_pipeline()


def test_a_process_killed_while_fetching_leaves_the_cache_usable(conda):
    conda(UNPACK.replace("whole", "half") + "; kill -9 $PPID")
    assert subprocess.run(build_fetch_command(), capture_output=True).returncode == -signal.SIGKILL
    conda(UNPACK)
    assert (fetch_pipeline() / "config.cfg").read_text() == "whole\n"


def test_two_processes_can_fetch_at_once(conda):
    conda(f"sleep 0.3; {UNPACK}")
    processes = [subprocess.Popen(build_fetch_command(), stderr=subprocess.DEVNULL) for _ in range(2)]
    assert [process.wait() for process in processes] == [0, 0]
    assert list(fetch_pipeline().parent.iterdir()) == [fetch_pipeline()]


def test_the_real_pipeline_has_the_recorded_checksum():
    assert compute_checksum(Path(load_pipeline().path)) == pipeline.PIPELINE_SHA256


def test_an_altered_download_is_refused_and_not_cached(conda, tmp_path):
    conda(UNPACK.replace("whole", "altered"))
    with pytest.raises(LogicQAError, match="checksum"):
        fetch_pipeline()
    assert list((tmp_path / "cache").iterdir()) == []


@pytest.mark.parametrize(
    "response",
    [
        b"",
        b"not http",
        b"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\nffff\r\n\x1f\x8b",
        b"HTTP/1.1 200 OK\r\nContent-Length: 9999\r\n\r\n\x1f\x8b",
        b"HTTP/1.1 200 OK\r\nContent-Length: 9999\r\n\r\n" + gzip.compress(b"x" * 9999)[:20],
    ],
    ids=["no response", "malformed response", "partial chunk", "partial header", "partial archive"],
)
def test_an_interrupted_connection_gives_a_clear_error(conda, monkeypatch, response):
    def serve_once(server):
        with server.accept()[0] as connection:
            connection.recv(65536)
            connection.sendall(response)

    conda("exit 1")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with socket.create_server(("127.0.0.1", 0)) as server, ThreadPoolExecutor(1) as thread:
        monkeypatch.setattr(pipeline, "RELEASE_URL", f"http://127.0.0.1:{server.getsockname()[1]}/release.tar.gz")
        thread.submit(serve_once, server)
        with pytest.raises(LogicQAError, match="cannot fetch the spaCy pipeline"):
            fetch_pipeline()
