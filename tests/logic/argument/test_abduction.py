import pytest

from logicqa.logic import analyze


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "The new dye causes painful rashes in a small number of the workers who handle it every day."
            " Therefore the council should ban the dye.",
            "The council should ban any dye that causes painful rashes in a small number of the workers who handle it"
            " every day.",
        ),
        (
            "Potters have to keep the everyday usefulness of each piece in mind whenever they sit down at the wheel."
            " Hence pottery is not a fine art.",
            "Anything that has to keep the everyday usefulness of each piece in mind whenever they sit down at the"
            " wheel is not a fine art.",
        ),
    ],
)
def test_a_rule_links_the_new_term_to_the_premise(text, expected):
    assert [premise.text for premise in analyze(text).missing_premises] == [expected]


def test_wordings_that_are_taken_as_one_term_are_listed():
    analysis = analyze(
        "The mayor's plan for the harbour was drawn up in a single afternoon by two of her youngest assistants."
        " So the plan deserves a second look."
    )
    (premise,) = analysis.missing_premises
    assert (premise.premises, premise.conclusion, premise.basis) == (("s1",), "s2", "terms")
    assert [(each.source, each.target) for each in premise.assumptions] == [
        ("the plan", "the mayor's plan for the harbour")
    ]


def test_the_condition_of_a_rule_that_gives_the_conclusion_is_proposed():
    analysis = analyze(
        "If the harbour authority dredges the northern channel before the autumn storms arrive, the large ferries will"
        " return to the island. So the large ferries will return to the island."
    )
    expected = "The harbour authority dredges the northern channel before the autumn storms arrive."
    assert analysis.missing_premises[0].text == expected


@pytest.mark.parametrize(
    "text",
    [
        "The lock is intact. So the thief had a key.",
        "Small firms hire slowly in the first months of a recession. So large firms will close.",
    ],
)
def test_nothing_is_proposed_where_only_the_restatement_would_close_the_step(text):
    analysis = analyze(text)
    assert (analysis.verdict, analysis.missing_premises) == ("unknown", ())


def test_the_main_conclusion_has_the_first_missing_premise():
    analysis = analyze("Rex is a dog. So Rex is loyal. Therefore Rex is welcome.")
    assert [premise.conclusion for premise in analysis.missing_premises] == ["s3", "s2"]
