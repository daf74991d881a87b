import json
from itertools import permutations

import pytest

from logicqa.logic import AskResult, InputError, LimitError, Policy, ask
from logicqa.logic.proof import Alignment

GRANT = "Can I get the heating grant?"
FACTS = "I am 70 and rent my flat."
SECTIONS = "\n\n# Library\n\nThe library opens at nine.\n\n# Canteen\n\nThe canteen closes at two.\n"


def get_statuses(result):
    return {condition.text: condition.status for condition in result.conditions}


def test_the_open_condition_is_asked(benefits):
    result = benefits.ask(GRANT, FACTS)
    assert (result.answer, result.follow_up) == ("depends", "Do you live in a care home?")
    assert [(each.text, each.status, each.because) for each in result.conditions] == [
        ("you are over 65", "met", "I am 70"),
        ("you own or rent your home", "met", "rent my flat"),
        ("you do not live in a care home", "open", None),
    ]
    assert all(result.text[slice(*each.span)] == each.text for each in result.conditions)
    assert result.evidence[0].section == "2. Eligibility"
    assert result.to_text().startswith("depends: you meet 2 of 3 conditions (2. Eligibility, lines 14-18)\n")


@pytest.mark.parametrize(("reply", "expected"), [("no", "yes"), ("Yes", "no")])
def test_an_answer_decides_the_condition_that_was_asked(benefits, reply, expected):
    result = benefits.ask(GRANT, FACTS, [{"question": "Do you live in a care home?", "answer": reply}])
    assert (result.answer, result.follow_up) == (expected, None)
    assert result.proof[0].span == result.clauses[0].span
    assert result.proof[-1].text == f"The answer is {expected}."


def test_a_failed_condition_gives_no_on_a_listed_assumption(benefits):
    result = benefits.ask("I am 60. Am I eligible?")
    assert (result.answer, result.explanation) == ("no", "you are not over 65 (2. Eligibility, lines 14-18)")
    assert [each.target for each in result.assumptions] == ["the listed cases are the only ones"]


def test_cross_references_definitions_and_exceptions_are_followed(benefits):
    given = ["I am 70.", "I own my house.", "I do not live in a care home.", "My savings are £4,000."]
    result = benefits.ask("Can I get the top-up payment?", given)
    assert get_statuses(result)["you are over 65"] == "met"
    assert result.follow_up == "Do you look after someone for at least 35 hours a week?"
    assert benefits.ask("Can I get the top-up payment?", [*given, "I am a carer."]).answer == "yes"
    assert benefits.ask("Can I get the top-up payment?", "My savings are £20,000.").answer == "no"
    duty = "Do I have to tell you if I move house?"
    assert benefits.ask(duty).follow_up == "Have we already paid your grant?"
    assert benefits.ask(duty, answers={"Have we already paid your grant?": True}).answer == "no"


def test_interactive_asking_stops_once_the_answer_is_decided(benefits):
    questions = []

    def reply(question):
        questions.append(question)
        return question == "Are you over 65?"

    assert benefits.ask_interactively(GRANT, reply).answer == "no"
    assert questions == ["Are you over 65?", "Do you own or rent your home?"]
    assert benefits.ask_interactively(GRANT, lambda question: None).answer == "depends"


def test_conflicting_facts_are_reported_and_decide_nothing(benefits):
    result = benefits.ask(GRANT, ["I am 70.", "I am 50."])
    assert result.conflicts == (("I am 70", "I am 50"),)
    assert get_statuses(result)["you are over 65"] == "open"


@pytest.mark.parametrize("fact", ["I want to sell lifeboats.", "My brother sells lifeboats.", "I sell toy lifeboats."])
def test_a_fact_that_only_resembles_a_condition_is_put_as_a_question(fact):
    result = ask("You get the relief if you repair nets or you sell lifeboats.", "Do I get the relief?", given=fact)
    assert (result.answer, result.follow_up) == ("depends", "Do you sell lifeboats?")
    assert result.conditions[1].resembles == fact.removesuffix(".")


def test_a_link_from_the_aligner_is_a_listed_assumption():
    class FixedAligner:
        def align(self, pairs):
            return [Alignment(0.95) for _ in pairs]

    text, question = "You get the relief if you sell boats.", "Do I get the relief?"
    result = ask(text, question, given="I trade in boats.", aligner=FixedAligner())
    assert result.answer == "yes"
    assert [(each.source, each.score) for each in result.assumptions] == [("I trade in boats", 0.95)]


def test_answers_in_other_words_are_matched_in_any_order():
    policy = Policy("You can claim the refund if you're:\n\n* a student\n* a nurse or a midwife\n* living on a boat")
    answers = [("Are you a full student?", "no"), ("Are you a nurse?", "no"), ("Do you live on a boat?", "no")]
    for ordered in permutations(answers):
        result = policy.ask("Can I claim the refund?", answers=dict(ordered))
        assert (result.answer, result.follow_up) == ("depends", "Are you a midwife?")
    assert policy.ask("Can I claim the refund?", answers={"Is the sky blue?": "yes"}).answer == "depends"


@pytest.mark.parametrize(
    ("rule", "expected"),
    [
        ("You can join if you have paid the fee.", ["Have you paid the fee?"]),
        ("You can join if you have a licence.", ["Do you have a licence?"]),
        ("You can join if your partner works here.", ["Does your partner work here?"]),
        ("You can join if you don't smoke and can swim.", ["Do you smoke?", "Can you swim?"]),
        ("You can join unless you were banned.", ["Were you banned?"]),
        (
            "You cannot join if you:\n\n- sold your shares\n- owe us money",
            ["Did you sell your shares?", "Do you owe us money?"],
        ),
        ("To join, you must be 18 and live in Leeds.", ["Are you 18?", "Do you live in Leeds?"]),
        ("You may not join without a sponsor.", ["Do you have a sponsor?"]),
        ("You may not join (unless you are invited).", ["Are you invited?"]),
        ("You may join within 30 days of moving.", ["Is it within 30 days of moving?"]),
        ("Students who have a card may join. Guests must pay.", ["Are you a student?", "Do you have a card?"]),
        ("A member may join if they pass their test.", ["Do you pass your test?"]),
    ],
)
def test_each_condition_is_a_grammatical_question(rule, expected):
    assert [condition.question for condition in ask(rule, "Can I join?").conditions] == expected


@pytest.mark.parametrize(
    ("rule", "question", "given", "expected"),
    [
        ("You may cancel your order at any time.", "Can I cancel my order?", "", "yes"),
        ("You must not sell or copy the software.", "Am I allowed to copy the software?", "", "no"),
        ("You must not sell or copy the software.", "Am I prohibited from selling the software?", "", "yes"),
        ("You do not have to wear a badge.", "Do I have to wear a badge?", "", "no"),
        ("We will not refund delivery fees.", "Will you refund delivery fees?", "", "no"),
        ("Smoking is prohibited.", "Can I smoke?", "", "no"),
        ("The Licensee may copy the manual.", "Can I copy the manual?", "I am the licensee.", "yes"),
        ("The Licensee may copy it. The Licensor may audit the books.", "Can I audit the books?", "", "depends"),
        (
            "You may park if two of the following apply:\n\n- you are ill\n- you are old\n- you work here",
            "Can I park?",
            "I am ill. I work here.",
            "yes",
        ),
        ("You may park. This does not apply to visitors.", "Can I park?", "I am a visitor.", "no"),
        ("Any clerk may sign if the clerk is insured. Ann is a clerk.", "Can Ann sign?", "Ann is insured.", "yes"),
        # A rule about something else, or about a narrower or a wider case, is no answer.
        ("You must not park overnight in the yard.", "Can I park?", "", "depends"),
        ("You must not park if you are drunk.", "Can I park?", "I am not drunk.", "unknown"),
        ("You may cancel your order.", "Can I cancel my order by phone?", "", "unknown"),
        ("You may cancel your order.", "Can I cancel my order without paying?", "", "unknown"),
        ("You may cancel your order.", "Do I have to cancel my order?", "", "unknown"),
        ("We may close your account.", "Can I close my account?", "", "unknown"),
        ("We may close your account.", "Will you close my account?", "", "unknown"),
        ("You can apply for the grant online.", "Can I get the grant?", "", "unknown"),
        ("You can get a grant application form from us.", "Can I get the grant?", "", "unknown"),
        ("You may be eligible for the grant.", "Am I eligible for the grant?", "", "unknown"),
        ("The account may be closed by the manager.", "Can I close the account?", "", "depends"),
        ("You may join, provided that Ann, our chair, agrees.", "Can I join?", "", "depends"),
        ("You may return goods within 30 days.", "Can I return goods after 30 days?", "", "unknown"),
        ("You may take photos with permission.", "Can I take photos without permission?", "", "unknown"),
        ("You may print it for non-commercial use.", "Can I print it for commercial use?", "", "unknown"),
        ("Tickets are non-refundable.", "Are tickets refundable?", "", "no"),
        ("Nobody may enter the lab.", "Can I enter the lab?", "", "no"),
        ("Under no circumstances may you share your key.", "Can I share my key?", "", "no"),
        ("You may park here, but not overnight.", "Can I park overnight?", "", "unknown"),
        ("At no cost, you may upgrade your plan.", "Can I upgrade my plan?", "", "yes"),
        ("You may use the hall, subject to approval by the board.", "Can I use the hall?", "", "depends"),
        ("It is false that you may park.", "Can I park?", "", "unknown"),
        ("You must not park unless you have a permit.", "Do I have to park?", "I have a permit.", "unknown"),
        ("Your card may be blocked.", "Can I block my card?", "", "unknown"),
        ("You will be notified of changes.", "Do I have to notify changes?", "", "unknown"),
        ("You may only use the room for teaching.", "Can I use the room?", "", "depends"),
        ("Customers use the app.", "Do I have to use the app?", "", "unknown"),
        ("You may park. You must not park.", "Can I park?", "", "unknown"),
    ],
)
def test_answers_in_a_document_with_several_sections(rule, question, given, expected):
    result = ask(f"# Rules\n\n{rule}{SECTIONS}", question, given=given)
    assert result.answer == expected
    assert result.evidence[0].section == "Rules"


@pytest.mark.parametrize(
    ("text", "question"),
    [
        ("You can get a parking permit if you have a receipt.", "Can I get a fishing permit?"),
        ("You can get a parking permit if you have a receipt.", "Can I bring my dog?"),
        ("Members may use the gym. Members may use the pool if they are over 16.", "Can I use the sauna?"),
        ("You can get a refund if you have a receipt.", "Can I get a full refund in cash?"),
        ("You can get a refund if you have a receipt.", "Can I refuse a refund?"),
        ("You can get a refund if you have a receipt.", "Can I get a receipt?"),
        ("You may not sell the software. You may copy the software.", "Can I sell my laptop?"),
        ("You must pay a fee if you cancel late.", "Will I get my money back?"),
        ("You must be over 16. You may use the pool.", "Can I get a refund?"),
    ],
)
def test_a_short_text_does_not_answer_a_question_about_something_else(text, question):
    assert ask(text, question, given="I am a member. I am 20. I have a receipt.").answer == "unknown"


def test_conditions_that_name_no_benefit_are_taken_for_the_one_in_question():
    result = ask("Your age\n\nYou must be over 16.", "Am I eligible for the bursary?", given="I am 20.")
    assert (result.answer, result.assumptions[0].kind) == ("yes", "the nearest rule")


def test_a_question_that_is_not_yes_or_no_gets_evidence(benefits):
    result = benefits.ask("When must I apply?")
    assert result.answer == "unknown"
    assert "You must apply by 31 January" in result.evidence[0].text


def test_a_result_survives_json(benefits):
    result = benefits.ask("Can I get the top-up payment?", FACTS)
    loaded = AskResult.from_dict(json.loads(result.to_json()))
    assert loaded == result
    assert loaded.to_html() == result.to_html()
    with pytest.raises(TypeError, match="no truth value"):
        bool(result)


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        (("  ",), InputError, "the question is empty"),
        ((None,), InputError, "must be a str"),
        (("Can I? " * 400,), LimitError, "the limit is 2,000"),
        ((GRANT, [70]), InputError, "given must be a str"),
        ((GRANT, None, "yes"), InputError, "answers must be a list"),
        ((GRANT, None, [{"question": "Are you over 65?"}]), InputError, "item 1 of answers needs"),
        ((GRANT, None, {"Are you over 65?": "maybe"}), InputError, "has the answer 'maybe'"),
    ],
)
def test_bad_arguments_are_refused(benefits, arguments, error, message):
    with pytest.raises(error, match=message):
        benefits.ask(*arguments)
