from dataclasses import replace

import pytest

from logicqa.logic import Policy, ask

MARKUP = '</script><img src=x onerror="document.title=1"> $title'


@pytest.fixture(scope="module")
def benefits(root):
    return Policy((root / "examples" / "benefits.md").read_text(encoding="utf-8"))


def tick_condition(page, text, value):
    page.get_by_role("group", name=text, exact=True).get_by_label(value).click()


def test_ticking_a_condition_updates_the_answer_and_highlights_its_clause(open_page, benefits):
    page = open_page(benefits.ask("Can I get the heating grant?", "I am 70 and rent my flat.").to_html())
    assert page.text_content("#answer") == "depends"
    tick_condition(page, "you do not live in a care home", "true")
    assert (page.text_content("#answer"), page.text_content("#follow-up")) == ("yes", "")
    assert "".join(page.locator("aside .highlight").all_text_contents()) == "you do not live in a care home"
    tick_condition(page, "you are over 65", "false")
    assert page.text_content("#answer") == "no"
    tick_condition(page, "you are over 65", "false")
    assert (page.text_content("#answer"), page.text_content("#follow-up")) == ("depends", "Are you over 65?")


def test_the_page_asks_only_what_can_change_the_answer(open_page):
    rules = "You can join if you swim and you ride. You can join if you swim."
    page = open_page(ask(rules, "Can I join?").to_html())
    assert page.locator(".condition.irrelevant").get_attribute("aria-label") == "you ride"


def test_a_lapsed_prohibition_is_not_shown_as_a_permission(open_page):
    text = "# Cars\n\nYou must not park if you are drunk.\n\n# Food\n\nLunch is free."
    page = open_page(ask(text, "Can I park?").to_html())
    tick_condition(page, "you are not drunk", "true")
    assert page.text_content("#answer") == "unknown"


def test_markup_stays_text(open_page, benefits):
    result = benefits.ask("Can I get the heating grant?")
    conditions = tuple(replace(each, text=MARKUP, question=MARKUP, because=MARKUP) for each in result.conditions)
    page = open_page(replace(result, question=MARKUP, conditions=conditions).to_html())
    assert page.title() == page.text_content("h1") == MARKUP
    assert page.locator("img").count() == 0


def test_a_rule_can_be_filtered_and_traced_to_its_sentence(open_page, benefits):
    page = open_page(benefits.rules().to_html())
    page.fill("#filter", "proof of address")
    page.locator("main tbody tr:visible").click()
    assert "".join(page.locator("aside .highlight").all_text_contents()).startswith("You must send proof of address")
