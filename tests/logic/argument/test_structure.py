import pytest

from logicqa.logic import analyze
from logicqa.logic.argument import Analysis
from logicqa.logic.document import Document


def get_steps(analysis):
    texts = {point.id: point.text for point in analysis.points}
    return [([texts[premise] for premise in step.premises], texts[step.conclusion]) for step in analysis.steps]


def get_attacks(analysis):
    texts = {point.id: point.text for point in analysis.points}
    return [(texts[attack.source], attack.kind, texts[attack.target]) for attack in analysis.attacks]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Since the roof leaks, the hall should be closed.", "the hall should be closed"),
        ("Editor: The levy is unfair, for it falls on the poor. They spend all that they earn.", "The levy is unfair"),
        ("The tide was high; therefore, the boat could leave.", "the boat could leave"),
        ("Although it is cheap, the plan is unwise. After all, it rests on one supplier.", "the plan is unwise"),
        ("The soil is dry. A botanist concluded that the trees will die.", "the trees will die"),
        ("Ann: Cats are odd.\nTom: Every cat is a pet. Felix is a cat. Therefore Felix is a pet.", "Felix is a pet"),
    ],
)
def test_the_conclusion_is_a_clause(text, expected):
    assert analyze(text).conclusion.text == expected


def test_the_last_speaker_of_a_dialogue_supplies_the_premises():
    analysis = analyze("Ann: Cats are odd.\nTom: Every cat is a pet. Felix is a cat. Therefore Felix is a pet.")
    assert analysis.verdict == "entailed"
    assert [point.text for point in analysis.with_role("opposing")] == ["Cats are odd"]


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        ("But this view is mistaken", "the dam does not protect the valley"),
        ("They are wrong", "the dam does not protect the valley"),
        ("This, however, is unlikely", "it is unlikely that the dam protects the valley"),
        ("But this claim is unfounded", "the claim that the dam protects the valley is unfounded"),
    ],
)
def test_a_rejection_is_resolved_into_what_it_claims(answer, expected):
    analysis = analyze(f"Some engineers claim that the dam protects the valley. {answer}. Its base has cracked.")
    assert analysis.conclusion.text == expected
    assert analysis.conclusion.wording == analysis.text[slice(*analysis.conclusion.span)] in answer


def test_a_quantified_view_is_denied_as_a_whole():
    analysis = analyze("Critics say that all buses run late. That is false. The night bus is punctual.")
    assert analysis.conclusion.text == "it is not the case that all buses run late"


def test_independent_reasons_are_separate_steps_and_linked_ones_share_a_step():
    analysis = analyze(
        "The town should build a pool. Children swim in the quarry. The quarry is deep. Moreover, tourists want one."
    )
    assert [premises for premises, _ in get_steps(analysis)] == [
        ["Children swim in the quarry", "The quarry is deep"],
        ["tourists want one"],
    ]


def test_a_reason_supports_its_own_clause():
    analysis = analyze(
        "The fee should be cut. Few people visit, because tickets are dear. For example, Jo stayed away."
    )
    assert sorted(get_steps(analysis)) == [
        (["Few people visit"], "The fee should be cut"),
        (["Jo stayed away"], "Few people visit"),
        (["tickets are dear"], "Few people visit"),
    ]


def test_a_concession_is_an_objection_and_its_answer_a_rebuttal():
    analysis = analyze("The line should be built. Admittedly, it is costly. But a grant covers the bill.")
    assert get_attacks(analysis) == [
        ("it is costly", "objection", "The line should be built"),
        ("a grant covers the bill", "rebuttal", "it is costly"),
    ]
    assert Analysis.from_dict(analysis.to_dict()).attacks == analysis.attacks


def test_headings_are_no_points_and_paragraphs_are_counted():
    analysis = analyze(Document.from_text("# Pools\n\nThe lake is cold.\n\nSo the town should build a pool.\n"))
    assert [(point.text, point.paragraph) for point in analysis.points] == [
        ("The lake is cold", 1),
        ("the town should build a pool", 2),
    ]


@pytest.mark.parametrize(
    "text",
    [
        "The bank signed the lease. The bank is slow. So the bank probably signed the lease.",
        "Ann should sign the lease. So Ann signed the lease.",
        "The old bridge is safe. So the new bridge is safe.",
        "The pool is worth building. Children need it. Tourists like it. In short, the pool is worth building.",
    ],
)
def test_circular_needs_a_premise_that_is_equivalent_to_the_conclusion(text):
    assert analyze(text).fallacies == ()


@pytest.mark.parametrize(
    "text",
    [
        "So.",
        "Because; therefore: and -- but",
        '"Since, (so" X.',
        "Is it? Why not? Because.",
        "That is false. So it is.",
        "It is late. However.",
        "Some say that it could. They are wrong.",
    ],
)
def test_cues_without_clauses_give_a_result(text):
    analysis = analyze(text)
    assert Analysis.from_dict(analysis.to_dict()).to_text() == analysis.to_text()
