import json
import pickle
from concurrent.futures import ThreadPoolExecutor
from dataclasses import FrozenInstanceError

import pytest

from logicqa.logic.proof import KnowledgeBase, Reason, Verdict, check

RULE = "If the kiln is hot, the glaze melts."
MEMBERS = "Every member pays the levy. Nora is a member. Omar is a member."


def rules_of(result):
    return [step.rule for step in result.proof if step.span is None]


def quoted(result):
    return [step.text for step in result.proof if step.span is not None]


@pytest.mark.parametrize(
    ("text", "claim", "verdict", "rules"),
    [
        (f"{RULE} The kiln is hot.", "The glaze melts.", "entailed", ["modus ponens"]),
        (f"{RULE} The glaze does not melt.", "The kiln is hot.", "contradicted", ["modus tollens"]),
        ("The door is red or blue. The door is not red.", "The door is blue.", "entailed", ["disjunctive syllogism"]),
        ("The kiln is hot.", "Is the kiln hot?", "entailed", ["restatement"]),
        (MEMBERS, "Nora pays the levy.", "entailed", ["modus ponens"]),
        (
            f"{RULE} If the glaze melts, the pot shines.",
            "If the kiln is hot, the pot shines.",
            "entailed",
            ["supposition", "modus ponens", "modus ponens", "conditional proof"],
        ),
    ],
)
def test_a_proof_names_its_steps(text, claim, verdict, rules):
    result = check(text, claim)
    assert (result.verdict, rules_of(result)) == (verdict, rules)


def test_a_proof_quotes_just_the_sentences_that_it_needs():
    text = f"The shop is closed.\n{RULE}\nThe cat sleeps. The kiln is hot."
    result = check(text, "The glaze melts.")
    assert quoted(result) == [RULE, "The kiln is hot."]
    assert [(text[slice(*step.span)], step.line) for step in result.proof[:2]] == [(RULE, 2), ("The kiln is hot.", 3)]
    assert str(result.proof[2]) == "3. The glaze melts. (modus ponens, from 1, 2)"


def test_the_shorter_of_two_proofs_is_given():
    assert quoted(check(f"{RULE} The kiln is hot. The glaze melts.", "The glaze melts.")) == ["The glaze melts."]


def test_a_clause_with_an_unnamed_object_is_shown_whole():
    text = "Every trainee has a mentor. Anyone who has a mentor gets a locker. Pilar is a trainee."
    steps = [step.text for step in check(text, "Pilar gets a locker.").proof if step.span is None]
    assert steps == ["Pilar has a mentor.", "Pilar gets a locker."]


def test_a_general_claim_is_proved_of_an_arbitrary_individual():
    result = check("All otters are swimmers. All swimmers are athletes.", "All otters are athletes.")
    assert "Take any X." in [step.text for step in result.proof]
    assert result.proof[-1].rule == "universal generalisation"


def test_a_dilemma_is_proved_by_cases():
    text = "Ida walks or Ida cycles. If Ida walks, she is late. If Ida cycles, she is late."
    steps = [step.text for step in check(text, "Ida is late.").proof[3:]]
    late = "Ida is late."
    assert steps == ["Suppose that Ida walks.", late, "Suppose that Ida cycles.", late, late]


def test_what_leads_to_a_contradiction_is_false():
    result = check(
        "If the kiln is hot, the glaze melts. If the kiln is hot, the glaze does not melt.", "The kiln is hot."
    )
    assert (result.proof[-1].text, result.proof[-1].rule) == ("The kiln is not hot.", "proof by contradiction")


@pytest.mark.parametrize(
    ("text", "claim", "facts"),
    [
        (
            "Every driver who holds a licence is insured. Idris is a driver.",
            "Idris is insured.",
            {"Idris is not insured.", "Idris is a driver.", "Idris does not hold a licence."},
        ),
        (
            "All otters are swimmers. All ducks are swimmers.",
            "All otters are ducks.",
            {"X is an otter.", "X is not a duck.", "X is a swimmer."},
        ),
    ],
)
def test_a_counterexample_shows_why_a_rule_does_not_settle_the_claim(text, claim, facts):
    assert {fact.text for fact in check(text, claim).counterexample} == facts


def test_a_counterexample_makes_the_text_true_and_the_claim_false():
    text = f"{RULE} The glaze melts."
    result = check(text, "The kiln is hot.")
    assert result.reason is Reason.DOES_NOT_FOLLOW
    assert [fact.text for fact in result.counterexample] == ["The kiln is not hot.", "The glaze melts."]
    assert (text[slice(*result.counterexample[1].span)].lower(), result.counterexample[1].holds) == (
        "the glaze melts",
        True,
    )


@pytest.mark.parametrize(("claim", "words"), [("Nora swims.", '"swim"'), ("Petra pays the levy.", '"Petra"')])
def test_a_claim_about_something_else_is_never_mentioned(claim, words):
    result = check(MEMBERS, claim)
    assert (result.reason, result.explanation) == (Reason.NOT_MENTIONED, f"The text never mentions {words}.")


def test_a_sentence_that_could_not_be_read_is_reported():
    odd = "The hotter the kiln, the shinier the pot."
    result = check(f"{odd} The kiln is hot.", "The kiln is shiny.")
    assert [quote.text for quote in result.unread] == [odd]
    assert check(f"{odd} The cat sleeps.", "The pot is hotter.").reason is Reason.UNREAD


def test_a_conclusion_is_no_premise():
    result = check("The kiln is hot. Therefore, the glaze melts.", "The glaze melts.")
    assert result.verdict is Verdict.UNKNOWN
    assert "conclusion" in result.explanation


@pytest.mark.parametrize(
    ("claim", "local"),
    [("Omar pays the levy.", "entailed"), ("Nora pays the levy.", "inconsistent"), ("Omar swims.", "unknown")],
)
def test_one_conflict_does_not_silence_the_rest(claim, local):
    result = check(f"{MEMBERS} Nora does not pay the levy.", claim)
    assert (result.verdict, result.local_verdict) == (Verdict.INCONSISTENT, local)
    conflict = ["Every member pays the levy.", "Nora is a member.", "Nora does not pay the levy."]
    assert [quote.text for quote in result.conflict] == conflict
    assert [step.text for step in result.local_proof[-1:]] == [claim] * (local == "entailed")


def test_what_a_name_says_is_a_premise_but_yields_to_a_denial():
    assert check("All vans are insured. The grey van is parked.", "The grey van is insured.").verdict == "entailed"
    assert check("The grey van is not grey.", "The grey van is parked.").verdict == "unknown"
    assert check("No vans are red. All vans are insured.", "The red van is parked.").verdict == "unknown"


@pytest.mark.parametrize(
    ("text", "claim", "verdict"),
    [
        ("Nora must sign the form.", "Nora may sign the form.", "entailed"),
        ("Nora must sign the form.", "Nora signs the form.", "unknown"),
        ("Nora may sign the form.", "Nora must sign the form.", "unknown"),
        ("Nora must not sign the form.", "Nora must sign the form.", "contradicted"),
        ("Nora swims.", "Nora can swim.", "entailed"),
        ("Nora can swim.", "Nora swims.", "unknown"),
        ("Nora cannot swim.", "Nora swims.", "contradicted"),
        ("Nora signed the form.", "The form was signed.", "entailed"),
        ("The form was signed. Nora is a clerk.", "Nora signed the form.", "unknown"),
        ("The fee is 90 pounds.", "The fee is over 50 pounds.", "entailed"),
        ("The fee is 90 pounds.", "The fee is under 90 pounds.", "contradicted"),
        ("The fee is 90 pounds.", "The fee is over 50 dollars.", "unknown"),
        ("The fee is over 50 pounds.", "The fee is over 90 pounds.", "unknown"),
        ("The fee is not under 50 pounds.", "The fee is at least 50 pounds.", "entailed"),
        ("The fee is at least 50 pounds. The fee is at most 50 pounds.", "The fee is 50 pounds.", "entailed"),
        ("Nora paid 5 pounds.", "Nora paid 9 pounds.", "unknown"),
        ("Nora may carry 2 bags.", "Nora may carry up to 5 bags.", "unknown"),
    ],
)
def test_background_links_go_one_way(text, claim, verdict):
    assert check(text, claim).verdict == verdict


def test_answers_do_not_depend_on_order_or_thread():
    claims = ["Nora pays the levy.", "Omar is not a member.", "Petra pays the levy."] * 3
    with ThreadPoolExecutor(3) as pool:
        answers = list(pool.map(KnowledgeBase(MEMBERS).ask, claims))
    assert answers == [check(MEMBERS, claim) for claim in claims]


def test_a_long_text_answers_each_claim_as_if_it_were_the_first():
    text = " ".join(f"Lamp {at} is lit." for at in range(120)) + f" {MEMBERS} Lamp 7 is not lit."
    claims = ["Nora pays the levy.", "Lamp 7 is lit.", "Lamp 8 is lit."]
    answers = list(map(KnowledgeBase(text).ask, claims))
    assert [answer.local_verdict for answer in answers] == ["entailed", "inconsistent", "entailed"]
    assert answers[-1] == check(text, claims[-1])


def test_a_result_is_immutable_data():
    result = check(MEMBERS, "Nora pays the levy.")
    assert json.loads(result.to_json()) == result.to_dict()
    assert pickle.loads(pickle.dumps(result)).to_dimacs() == result.to_dimacs()
    with pytest.raises(FrozenInstanceError):
        result.verdict = Verdict.UNKNOWN
