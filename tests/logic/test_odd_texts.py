"""Seeded nonsense through all three commands: no crash, every span valid, and the same answer from every thread."""

import json
import random
from concurrent.futures import ThreadPoolExecutor

import pytest

from logicqa.logic import InputError, analyze, check, infer_graph, infer_graphs

PIECES = """if, only if, unless, then, and, or, but, so, because, therefore, not, neither, nor, either, all, no, some,
who, that, it, they, Ann, the door, every member, is open, sings, may enter, must pay, is over 18, has a key, said,
however, even if, at least two of, otherwise, without, unhappy, café, 3.5%, 😀""".replace("\n", " ").split(", ")
MARKS = [",", ",", ".", ".", "?", ";", ":", '"', "(", ")", "\n", "\n\n- ", "\u00a0", "'s", "—"]


def nonsense(seed, count):
    rng = random.Random(seed)
    return [" ".join(rng.choices(PIECES + MARKS, k=rng.randint(1, 30))) + " Ann sings." for _ in range(count)]


def spans(value, key=None):
    if isinstance(value, dict):
        for name, item in value.items():
            yield from spans(item, name)
    elif isinstance(value, list) and key in ("span", "mentions", "cue", "scope", "unread") and value:
        yield from [value] if isinstance(value[0], int) else (span for item in value for span in spans(item, key))
    elif isinstance(value, list):
        for item in value:
            yield from spans(item)


@pytest.mark.parametrize("count", [60, pytest.param(2000, marks=pytest.mark.slow)])
def test_nonsense_gives_results_with_valid_spans(count):
    seen = 0
    for text in nonsense(count, count):
        for result in (infer_graph(text), infer_graph(text, "adalogn"), check(text, "Ann may enter."), analyze(text)):
            written = {name: result.export(name) for name in result.formats if name not in ("html", "svg")}
            for start, end in spans(json.loads(written["json"])):
                assert 0 <= start <= end <= len(text), text
                seen += 1
    assert seen > 10 * count


def test_threads_and_batches_give_the_results_of_single_calls():
    texts = nonsense(1, 24)
    alone = [infer_graph(text) for text in texts]
    assert list(infer_graphs(iter(texts))) == alone
    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(infer_graph, texts)) == alone


def test_one_text_is_not_taken_for_many():
    with pytest.raises(InputError, match="list of texts"):
        infer_graphs("Ann sings.")
