import pytest

from logicqa.bridge.align import NliAligner
from logicqa.logic import InputError, analyze, check


@pytest.fixture(scope="module")
def aligner():
    return NliAligner()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("text", "claim", "verdict"),
    [
        ("If the shop is closed, we go home. The shop is shut.", "We go home.", "entailed"),
        ("Tom owns a poodle. Everyone who has a dog needs a licence.", "Tom needs a licence.", "entailed"),
        ("The suspect is alive.", "The suspect is deceased.", "contradicted"),
        ("Ann reads a book.", "Ann watches a film.", "unknown"),
        ("Ann is a doctor.", "Ann is a surgeon.", "unknown"),
    ],
)
def test_the_model_links_paraphrases_and_opposites(aligner, text, claim, verdict):
    result = check(text, claim, aligner=aligner)
    assert (result.verdict, any(each.score for each in result.assumptions)) == (verdict, verdict != "unknown")


@pytest.mark.slow
def test_an_argument_may_reword_its_premise(aligner):
    analysis = analyze("If the shop is closed, we go home. The shop is shut. So we go home.", aligner=aligner)
    assert (analysis.verdict, len(analysis.assumptions)) == ("entailed", 1)


def test_a_directory_without_a_model_is_refused(tmp_path):
    with pytest.raises(InputError, match="cannot load the NLI model"):
        NliAligner(str(tmp_path))
