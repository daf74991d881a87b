import csv
import io
import json

import pytest

from logicqa.logic import RuleList, analyze, list_rules


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Staff may leave early if they ask.", [("staff", "may", "leave early", ("they ask",), ())]),
        ("You are not required to sign.", [("you", "need not", "sign", (), ())]),
        ("No guest may smoke unless we agree.", [("any guest", "must not", "smoke", (), ("we agree",))]),
        ("We reserve the right to refuse entry.", [("we", "may", "refuse entry", (), ())]),
        (
            "You must not:\n\n- sell the key\n- copy the key",
            [("you", "must not", f"{verb} the key", (), ()) for verb in ("sell", "copy")],
        ),
        ("You must either:\n\n- pay the fine\n- go to court", [("you", "must", "pay the fine or go to court", (), ())]),
        ("# If you drive\n\nYou must pay.", [("you", "must", "pay", ("you drive",), ())]),
        ("| Grade | Limit |\n|---|---|\n| Junior | £30 |", [("Junior", "does", "have Limit: £30", (), ())]),
        ('The sky is blue. "Day" means a weekday.', []),
    ],
)
def test_rules_are_listed(text, expected):
    actual = [
        (each.subject, each.modality, each.action, each.conditions, each.exceptions) for each in list_rules(text).rules
    ]
    assert [(subject.lower(), *rest) for subject, *rest in actual] == [
        (subject.lower(), *rest) for subject, *rest in expected
    ]


def test_an_exception_in_another_sentence_is_listed_with_its_rule(benefits):
    result = benefits.rules()
    [rule] = [each for each in result.rules if each.section == "5. Changes you must report"]
    assert rule.exceptions == ("we have already paid your grant",)
    assert result.text[slice(*rule.span)].startswith("You must tell us")
    assert "    unless  we have already paid your grant\n" in result.to_text()
    assert RuleList.from_dict(json.loads(result.to_json())) == result


def test_a_rule_that_is_not_read_is_listed_with_the_reason():
    result = list_rules("You must pay.\n\nThe old sign said:\n\n> Guests must not swim.")
    assert [(each.text, each.reason) for each in result.unread] == [("Guests must not swim.", "it is a quotation")]


def test_csv_cells_stay_text():
    text = "# =SUM(A1:A9)\n\nYou must pay £5, in cash.\n\n# 1-2\n\nYou may leave."
    header, *rows = csv.reader(io.StringIO(list_rules(text).export("csv").removeprefix("\ufeff")))
    assert [row[header.index("section")] for row in rows] == ["'=SUM(A1:A9)", "'1-2"]
    assert rows[0][header.index("action")] == "pay £5, in cash"


@pytest.mark.parametrize(
    ("first", "second", "case"),
    [
        ("Employees may work remotely on Fridays.", "Employees on probation must not work remotely.", "on probation"),
        (
            "You may book a hotel if the trip is long.",
            "You must not book a hotel if you drive.",
            "is long and you drive",
        ),
        ("You must submit receipts within 30 days.", "You must submit receipts within 60 days.", "submit receipts"),
        ("Staff are prohibited from using phones.", "Staff may use phones if they are on call.", "on call"),
        ("You may take a taxi if you are over 60.", "You must not take a taxi if you are under 18.", None),
        ("You must not share keys unless we agree.", "You may share keys if we agree.", None),
        ("Visitors may park in the yard.", "Contractors must not park in the yard.", None),
        ("You may copy the manual.", "You must not copy the software.", None),
    ],
)
def test_analyze_finds_the_case_in_which_two_rules_conflict(first, second, case):
    clashes = analyze(f"# Travel\n\n{first}\n\n# Finance\n\n{second}").clashes
    assert [[quote.text for quote in clash.statements] for clash in clashes] == [[first, second]] * (case is not None)
    assert all(case in clash.case for clash in clashes)
