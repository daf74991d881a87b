import pytest

from logicqa.logic import analyze

EXAMPLES = {
    "cause": "Pupils who stay up late get lower marks than others. So the late nights cause the low marks.",
    "generalization": "I met two sailors from Tarn, and they were rude. So all sailors are rude.",
    "analogy": "A firm is like a ship. A ship has one captain. So a firm should have one boss.",
    "authority": "My dentist says that the paste repairs enamel. So the paste is worth buying.",
    "popular-opinion": "Most people believe that the well is holy, so it must be true.",
    "ad-hominem": "Do not listen to the treasurer. He is a fool.",
    "dilemma": "Either we raise the fee or we close the club. We cannot close the club. So we must raise the fee.",
    "slippery-slope": "If we allow one kiosk in the park, soon the whole park will be a mall.",
    "consequences": "The town should plant trees, because they would reduce the heat.",
    "absence-of-evidence": "Nobody has ever proved that the spray is harmful. Therefore the spray is safe.",
    "part-and-whole": "Every player on the team is excellent. So the team is excellent.",
    "share-and-number": "The percentage of pupils who cycle has risen. So the number of cyclists has risen.",
}


@pytest.mark.parametrize(("name", "text"), EXAMPLES.items())
def test_a_scheme_is_recognised_and_is_no_fallacy(name, text):
    analysis = analyze(text)
    scheme = analysis.schemes[0]
    assert (scheme.name, analysis.fallacies) == (name, ())
    assert scheme.trigger.text == text[slice(*scheme.trigger.span)]
    assert len(scheme.critical_questions) >= 2
    assert all(question.endswith("?") and "{" not in question for question in scheme.critical_questions)


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("cause", "Could something else explain both the late nights and the low marks?"),
        ("authority", "What qualifies my dentist to judge whether the paste repairs enamel?"),
        ("dilemma", 'Is there an option besides "we raise the fee" and "we close the club"?'),
    ],
)
def test_the_first_question_is_about_the_text(name, expected):
    assert analyze(EXAMPLES[name]).schemes[0].critical_questions[0] == expected


def test_a_scheme_names_its_step_if_the_conclusion_is_stated():
    stated, unstated = (analyze(EXAMPLES[name]).to_dict()["schemes"][0] for name in ("cause", "slippery-slope"))
    assert (stated["premises"], stated["conclusion"]) == (["s1"], "s2")
    assert (unstated["premises"], unstated["conclusion"]) == ([], None)


@pytest.mark.parametrize(
    "text",
    [
        "If the bus is cut, staff will leave. If staff leave, the ward will close. The ward will not close."
        " So the bus will not be cut.",
        "You must either include a copy of this licence or state where it can be found.",
        "The bridge collapsed on Monday after days of rain, a police officer said. Two people were hurt.",
        "Press the button. After the light turns green, remove the card.",
    ],
)
def test_proofs_rules_news_and_instructions_have_no_scheme(text):
    assert analyze(text).schemes == ()
