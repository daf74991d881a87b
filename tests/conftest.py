import os
import subprocess
import sys
from pathlib import Path

import pytest

from logicqa.cli import main

ROOT = Path(__file__).parent.parent


@pytest.fixture(scope="session")
def root():
    """The top directory of the repository."""
    return ROOT


@pytest.fixture(scope="session")
def shared_data():
    """The public data sets, which the repository may not hold. Tests that need them are skipped without."""
    directory = Path(os.environ.get("LOGICQA_DATA", ROOT.parent / "shared" / "data"))
    if not directory.is_dir():
        pytest.skip("set LOGICQA_DATA to the directory of data sets")
    return directory


@pytest.fixture
def logicqa(monkeypatch, capsys):
    """Runs the command in this process, and returns its `returncode`, `stdout` and `stderr`."""

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["logicqa", *map(str, arguments)])
        with pytest.raises(SystemExit) as ending:
            main()
        return subprocess.CompletedProcess(sys.argv, ending.value.code, *capsys.readouterr())

    return run


@pytest.fixture
def write(tmp_path):
    """Makes a file in a temporary directory from text or bytes, and returns its path."""

    def make(name, content):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return make
