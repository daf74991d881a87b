"""Each file in cases/ holds passages, and under each its claims with their verdicts. All are model-labelled."""

import re
from pathlib import Path

import pytest

from logicqa.logic import check

CLAIM = re.compile(r"^  (entailed|contradicted|unknown|inconsistent): (.*)$", re.MULTILINE)


def cases():
    for path in sorted((Path(__file__).parent / "cases").glob("*.txt")):
        _title, *passages = path.read_text(encoding="utf-8").split("\n\n")
        for passage in passages:
            text = CLAIM.sub("", passage).strip()
            for verdict, claim in CLAIM.findall(passage):
                yield pytest.param(text, claim, verdict, id=f"{path.stem}: {text[:40]} / {claim}")


@pytest.mark.parametrize(("text", "claim", "verdict"), list(cases()))
def test_verdict(text, claim, verdict):
    assert check(text, claim).verdict == verdict
