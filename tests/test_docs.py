"""Runs the ```python blocks of the docs, and the lines of their ```console blocks that start with "$ "."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])
SHELL_SYNTAX = re.compile(r"[|<>&;$*`]")


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"), re.MULTILINE | re.DOTALL)


def pages_with(language):
    return [pytest.param(page, id=page.name) for page in PAGES if blocks(page, language)]


@pytest.fixture(autouse=True)
def in_a_copy(tmp_path, monkeypatch):
    """The examples run as from the repository's root, and what they write is thrown away."""
    for directory in ("examples", "grammars"):
        shutil.copytree(ROOT / directory, tmp_path / directory)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")


@pytest.mark.parametrize("page", pages_with("python"))
def test_python_examples_run(page):
    names = {}
    for block in blocks(page, "python"):
        exec(compile(block, page.name, "exec"), names)


@pytest.mark.parametrize("page", pages_with("console"))
def test_commands_print_what_the_page_shows(page, logicqa):
    """A page may leave lines out, or end one in "...". A command may fail only if the page shows its error."""
    for session in blocks(page, "console"):
        for example in re.split(r"^\$ ", session.replace("\\\n", ""), flags=re.MULTILINE)[1:]:
            command, *shown = example.splitlines()
            if command.startswith("logicqa ") and not SHELL_SYNTAX.search(command):
                done = logicqa(*shlex.split(command, comments=True)[1:])  # saves loading the parser again
            else:
                done = subprocess.run(command, shell=True, capture_output=True, text=True)
            assert (done.returncode != 0) == any(line.startswith("error:") for line in shown), done.stderr
            for line in shown:
                assert line.strip().removesuffix("...") in done.stdout + done.stderr, command


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files(page):
    prose = re.sub(r"```.*?```|`.*?`", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)
    targets = re.findall(r"\]\((?!\w+:)([^)#]+)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []
