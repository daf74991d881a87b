import shutil
import subprocess
import sys
import zipfile

import pytest

PARTS = ("bridge", "grammars", "logic", "neural")


@pytest.fixture(scope="module")
def wheel(root, tmp_path_factory):
    """The names in a wheel built from a copy of the sources, where no earlier build can hide a gap."""
    copy = tmp_path_factory.mktemp("sources")
    for part in PARTS:
        shutil.copytree(root / part, copy / part, ignore=shutil.ignore_patterns("__pycache__"))
    for path in filter(lambda path: path.is_file(), root.iterdir()):
        shutil.copy(path, copy)
    build = "from setuptools.build_meta import build_wheel; build_wheel('dist')"
    subprocess.run([sys.executable, "-c", build], cwd=copy, check=True, capture_output=True)
    with zipfile.ZipFile(next(copy.glob("dist/*.whl"))) as archive:
        return set(archive.namelist())


def test_the_wheel_holds_every_module_and_data_file(root, wheel):
    paths = [root / "cli.py", root / "py.typed", *(path for part in PARTS for path in (root / part).rglob("*"))]
    sources = [path.relative_to(root) for path in paths if path.is_file() and not path.name.startswith(".")]
    assert {f"logicqa/{path.as_posix()}" for path in sources if "__pycache__" not in path.parts} - wheel == set()


def test_the_wheel_installs_one_package_and_its_licence(wheel):
    assert {name.partition("/")[0] for name in wheel if ".dist-info/" not in name} == {"logicqa"}
    assert any(name.endswith("/licenses/LICENSE") for name in wheel)
