import random

import pytest

from logicqa.logic.english import read, read_many
from logicqa.logic.errors import InputError, LimitError
from logicqa.logic.formula import Proposition, get_free_variables, negate, walk


def statements(text):
    return [(text[slice(*each.span)], each.force) for each in read(text).statements]


@pytest.mark.parametrize(
    ("clause", "opposite"),
    [
        ("The pump leaks", "the pump does not leak"),
        ("Ann went home", "Ann did not go home"),
        ("Ann doesn't carry a torch", "Ann carries a torch"),
        ("The gate has been locked", "the gate has not been locked"),
        ("Ann can swim", "Ann cannot swim"),
        ("Ann must pay", "Ann need not pay"),
        ("Ann must not smoke", "Ann may smoke"),
        ("Ann has no car", "Ann has some car"),
        ("Some doors are open", "no doors are open"),
        ("There is a fault", "there is no fault"),
        ("Ann no longer works here", "Ann works here"),
    ],
)
def test_opposite_is_grammatical(clause, opposite):
    (statement,) = read(clause + ".").statements
    assert negate(statement.formula).text == opposite


def test_pronoun_is_worded_as_its_referent():
    reading = read("Ann left. She took her bag.")
    assert reading.statements[1].formula.text == "Ann took her bag"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("It rained. Therefore the road is wet.", [("It rained", "asserted"), ("the road is wet", "concluded")]),
        ("Perhaps it rained.", [("it rained", "hedged")]),
        ("Ann stayed because it rained.", [("Ann stayed", "asserted"), ("it rained", "asserted")]),
        ("Ann says that it rained.", [("Ann says that it rained", "asserted"), ("it rained", "reported")]),
        ("Remote work\n\nAnn left.", [("Remote work", "supposed"), ("Ann left", "asserted")]),
        ('Ann said, "Bob left. " Cy stayed.', [("Cy stayed", "asserted")]),
    ],
)
def test_force(text, expected):
    assert statements(text)[-len(expected) :] == expected


@pytest.mark.parametrize(
    ("text", "relation"),
    [
        ("Ann stayed because it rained.", "CAUSE"),
        ("It rained, so Ann stayed.", "RESULT"),
        ("It rained. However, Ann left.", "CONTRAST"),
        ("Ann ran so that she would be on time.", "PURPOSE"),
        ("Ann left when the bell rang.", "BACKGROUND"),
    ],
)
def test_link(text, relation):
    assert [link.relation for link in read(text).links] == [relation]


def test_what_cannot_be_read_is_marked():
    reading = read("The more it rains, the worse. Ann left.")
    assert [statement.unread for statement in reading.statements][-2:] == [True, False]


@pytest.mark.parametrize(
    ("text", "error", "message"),
    [
        (" \n", InputError, "is empty"),
        ("?! ...", InputError, "holds no words"),
        ("Si le fleuve déborde, le pont ferme et nous restons chez nous.", InputError, "does not look like English"),
        ("Ann left.\n" + "very " * 2001, LimitError, "line 2"),
        ("a " * 1_500_001, LimitError, "3,000,000"),
    ],
    ids=["blank", "punctuation", "French", "long sentence", "long text"],
)
def test_unusable_text_is_refused(text, error, message):
    with pytest.raises(error, match=message):
        read(text)


def test_word_salad_gives_closed_formulas_and_valid_spans():
    words = """if then unless only or and but not no neither nor either both who that which to be is are was has must
    may all every some any the a Ann she it they door rules open paid signs because so when without except than 3 5%
    , , ; : . ? ( ) " 's \n- (a) following there said"""
    generator = random.Random(0)
    vocabulary = words.split(" ")
    texts = ["Ann " + " ".join(generator.choices(vocabulary, k=generator.randint(2, 16))) for _ in range(1200)]
    for text, reading in zip(texts, read_many(texts), strict=True):
        for statement in reading.statements:
            assert not get_free_variables(statement.formula), text
            spans = [statement.span, *(part.span for part in walk(statement.formula) if isinstance(part, Proposition))]
            assert all(0 <= start <= end <= len(text) for start, end in spans), text


def test_subjunctive_is_worded_to_stand_alone():
    (statement,) = read("If the bill were passed, rents would rise.").statements
    assert negate(statement.formula.condition).text == "the bill was not passed"
