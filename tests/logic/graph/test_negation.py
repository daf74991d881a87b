import pytest

from logicqa.logic import infer_graph


def negations(text):
    def words(spans):
        return " ".join(text[start:end] for start, end in spans)

    return [(words(each.cue), words(each.scope)) for each in infer_graph(text).negations]


@pytest.mark.parametrize(
    ("text", "cue", "scope"),
    [
        ("The baker did not open the shop, but the grocer did.", "not", "The baker did open the shop"),
        ("We stayed in because the bus didn't come.", "n't", "the bus did come"),
        ("No student passed the test.", "No", "student passed the test"),
        ("She locked the door and saw nobody.", "nobody", "She saw"),
        ("He left without his coat.", "without", "his coat"),
        ("They sold an unsafe ladder.", "unsafe", "an ladder"),
        ("The plan is impossible.", "impossible", "The plan is"),
        ("The tenant failed to pay the rent.", "failed", "The tenant to pay the rent"),
        ("The shop no longer sells bread.", "no longer", "The shop sells bread"),
        ("No, the shop is open.", "No", ""),
    ],
)
def test_cue_and_scope(text, cue, scope):
    assert negations(text) == [(cue, scope)]


@pytest.mark.parametrize(
    "text",
    [
        "She is not only quick but careful.",
        "No doubt the train is late.",
        "His advice was invaluable and unique.",
        "We will go unless it rains.",
        "It is cold, isn't it?",
    ],
)
def test_what_only_looks_negative_is_no_cue(text):
    assert negations(text) == []
