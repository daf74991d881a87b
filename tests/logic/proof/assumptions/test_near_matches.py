"""Near matches: they never decide the default verdict, and each one that is used is listed."""

import pytest

from logicqa.logic import check
from logicqa.logic.proof import Alignment, limits
from logicqa.logic.proof.assumptions.implicit_premises import EXCLUSIVE
from logicqa.logic.proof.assumptions.names import UNIQUE


@pytest.mark.parametrize(
    ("text", "claim", "verdict", "kind"),
    [
        ("Ravi bought a house.", "Ravi purchased a house.", "entailed", "a synonym in WordNet"),
        ("Noor bought a bicycle.", "Noor bought a vehicle.", "entailed", "a more general word in WordNet"),
        ("Noor owns no dog.", "Noor owns a terrier.", "contradicted", "a more general word in WordNet"),
        ("Noor sprinted.", "Noor ran.", "entailed", "a more general word in WordNet"),
        ("Noor took a stroll.", "Noor strolled.", "entailed", "nearly the same words"),
        ("The order can be shipped.", "The order is shipped.", "entailed", '"can" taken loosely'),
        ("The room is cold in winter.", "The room is cold.", "entailed", "a detail dropped"),
        ("Ida is either a nurse or a judge. Ida is a nurse.", "Ida is a judge.", "contradicted", EXCLUSIVE),
        ("The grey van is parked. The grey van is a truck.", "The truck is parked.", "entailed", UNIQUE),
        ("Noor saw a tennis match.", "Noor saw a sport match.", "entailed", "a more general word in WordNet"),
        ("The city council met.", "The council met.", "entailed", "a short name for a full one"),
        ("The tank is empty.", "The tank is full.", "contradicted", "opposites"),
        ("Lena avoids the toll.", "Lena gets the toll.", "contradicted", "opposites"),
        ("If you smoke, you cough. Leo smokes.", "Leo coughs.", "entailed", "a rule is taken as general"),
        (
            "Someone is either a guest or a member. Leo is not a guest.",
            "Leo is a member.",
            "entailed",
            "a rule is taken as general",
        ),
        (
            "Leo lives in Lyon. Lyon is in France.",
            "Leo lives in France.",
            "entailed",
            "what is in a place is in the place around it",
        ),
        ("All herons are birds.", "Some birds are herons.", "entailed", "a class is taken to have members"),
        (
            "The handbook states that if the light is red, the door is locked. The light is red.",
            "The door is locked.",
            "entailed",
            "a cited rule is taken to hold",
        ),
    ],
)
def test_a_near_match_decides_only_when_asked_to(text, claim, verdict, kind):
    strict, loose = check(text, claim), check(text, claim, loose=True)
    assert (loose.verdict, [each.kind for each in loose.assumptions]) == (verdict, [kind])
    assert (strict.verdict, strict.loose_verdict, strict.assumptions) == ("unknown", verdict, loose.assumptions)
    assert any(step.rule == f"assumption: {kind}" for step in loose.proof)


DIFFERENT = [
    ("Ann lives in France. Lyon is in France.", "Ann lives in Lyon."),
    ("The dog bit the postman.", "The postman bit the dog."),
    ("Ann's boss likes Bo.", "Ann likes Bo's boss."),
    ("Ann's sister is ill.", "Ann is ill."),
    ("Ann has a dog.", "Ann is a dog."),
    ("Ann has a dog bowl.", "Ann has a dog."),
    ("Ann is a former judge.", "Ann is a judge."),
    ("Ann almost won the race.", "Ann won the race."),
    ("Ann threatened to resign.", "Ann resigned."),
    ("Ann decided to buy a car.", "Ann purchased a car."),
    ("Ann tried to open the safe.", "Ann opened the safe."),
    ("Ann was extradited for fraud.", "Ann committed fraud."),
    ("Ann was arrested for fraud.", "Ann committed fraud."),
    ("Ann was charged with stealing a car.", "Ann stole a car."),
    ("Ann refuses to eat river fish.", "Ann refuses to eat fish."),
    ("Ann yearned to visit Rome.", "Ann visited Rome."),
    ("Bo whispered that Ann is rich.", "Ann is rich."),
    ("Ann paid 5 pounds.", "Ann paid 50 pounds."),
    ("Project A is late.", "Project B is late."),
    ("Ann flew from Rome to Oslo.", "Ann flew from Oslo to Rome."),
    ("Ann is going to the bank.", "Ann is in the bank."),
    ("Ann is taller than Bo.", "Ann is tall."),
    ("Ann must pay the fee.", "Ann pays the fee."),
    ("Bo says that Ann is rich.", "Ann is rich."),
    ("Ann does not drive at night.", "Ann drives."),
    ("Most judges are lawyers.", "Most lawyers are judges."),
    ("York is old.", "New York is old."),
    ("If Ann has a valid passport, she can board. Ann has a passport.", "Ann can board."),
    ("If the alarm works, it beeps. The phone works.", "The phone beeps."),
]


@pytest.mark.parametrize(
    ("text", "claim"),
    [
        *DIFFERENT,
        ("Ann was rich.", "Ann is poor."),
        ("Ann sold a car.", "Ann has a car."),
        ("Ann has a dog.", "Ann has a terrier."),
    ],
)
def test_like_words_that_say_something_else_do_not_match(text, claim):
    assert check(text, claim, loose=True).verdict == "unknown"


class Credulous:
    """An aligner that finds every sentence to imply every other."""

    def __init__(self):
        self.pairs = []

    def align(self, pairs):
        self.pairs += pairs
        return [Alignment(0.95)] * len(pairs)


@pytest.mark.parametrize(("text", "claim"), DIFFERENT[:-2])
def test_a_model_cannot_overrule_roles_names_numbers_or_polarity(text, claim):
    assert check(text, claim, aligner=Credulous()).verdict != "entailed"


def test_a_link_from_a_model_is_shown_with_its_score():
    result = check("If the shop is closed, we leave. The shop is dark.", "We leave.", aligner=Credulous())
    assert result.verdict == "entailed"
    assert all(each.score == 0.95 and f"{each.reading}" in result.to_text() for each in result.assumptions)
    assert "score 0.95" in result.to_text()


def test_links_never_make_a_text_inconsistent():
    result = check("The shop is shut. The shop is not dark. The shop is old.", "The shop is dark.", aligner=Credulous())
    assert result.verdict == "contradicted"
    result = check("The shop is shut. The shop is not dark.", "The shop is large.", aligner=Credulous())
    assert result.verdict != "inconsistent"


def test_only_a_few_pairs_go_to_the_model():
    aligner = Credulous()
    check(
        " ".join(f"If Ann visits site {at}, Ann signs form {at}. Ann owns van {at}." for at in range(20)),
        "Ann rests.",
        aligner=aligner,
    )
    assert 0 < len(aligner.pairs) <= limits.MAX_ALIGNED_PAIRS
