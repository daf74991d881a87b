import pytest

from logicqa.logic import Policy


@pytest.fixture(scope="session")
def benefits(root):
    return Policy((root / "examples" / "benefits.md").read_text(encoding="utf-8"))
