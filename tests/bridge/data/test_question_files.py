import csv
import io
import json
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from logicqa.bridge import read_questions
from logicqa.bridge.data.questions import Question
from logicqa.logic.errors import InputError

EXPECTED = (
    Question(
        "If the café is open, Zoë works; it's open.", "What follows?", ("Zoë works.", 'She "rests".', "No.", "4"), 0
    ),
    Question("No owl swims. Pip swims.", "Which is true?", ("Pip flies.", "Owls swim.", "Both.", "Pip is no owl."), 3),
)
ROWS = [{"context": q.context, "question": q.question, "answers": q.options, "label": q.label} for q in EXPECTED]
HEADER = "context,question,A,B,label\n"


def lines(rows):
    return "\n".join(json.dumps(row, ensure_ascii=False) for row in rows)


def table(header, label=lambda question: question.label, delimiter=","):
    text = io.StringIO()
    rows = [[q.context, q.question, *q.options, label(q)] for q in EXPECTED]
    csv.writer(text, delimiter=delimiter).writerows([header.split(","), *rows])
    return text.getvalue()


def typed(*styles, separator="\n"):
    return "\n".join(
        f"{q.context}\n{q.question}{separator}"
        + separator.join(f"{style.format(letter)} {option}" for letter, option in zip("ABCD", q.options, strict=True))
        + f"\nAnswer: {'ABCD'[q.label]}\n"
        for q, style in zip(EXPECTED, styles, strict=True)
    )


def lettered(q):
    return {"passage": q.context, "question": q.question, "label": "ABCD"[q.label]} | {
        "options": [f"({letter}){option}" for letter, option in zip("ABCD", q.options, strict=True)]
    }


CSV = table("context,question,option_a,option_b,option_c,option_d,label")
LOGIQA = "".join(
    f"\n{'abcd'[q.label]}\n{q.context}\n{q.question}\n" + "".join(map("{}.{}\n".format, "ABCD", q.options))
    for q in EXPECTED
)
FORMS = {
    "ReClor": json.dumps(ROWS),
    "JSON Lines without a final newline": lines(ROWS),
    "a list inside an object": json.dumps({"version": 1, "data": ROWS}),
    "LogiQA 2.0": lines(
        {"text": q.context, "question": q.question, "options": q.options, "answer": q.label} for q in EXPECTED
    ),
    "AGIEval": lines(map(lettered, EXPECTED)),
    "upper-case keys": lines({name.upper(): value for name, value in row.items()} for row in ROWS),
    "LogiQA": LOGIQA,
    "LogiQA out of order": LOGIQA.replace("C.Both.\nD.Pip is no owl.", "D.Pip is no owl.\nC.Both."),
    "CSV": CSV,
    "CSV with a BOM": CSV.encode("utf-8-sig"),
    "UTF-16": CSV.encode("utf-16"),
    "Windows-1252": CSV.encode("cp1252"),
    "a title and blank rows": f"My questions,,\r\n\r\n{CSV},,,,,,\r\n",
    "semicolons and letters": table("Passage,Question,A,B,C,D,Correct Answer", lambda q: "abcd"[q.label], ";"),
    "tabs and the answer's text": table(
        "text,question,choice1,choice2,choice3,choice4,answer", lambda q: q.options[q.label], "\t"
    ),
    "typed": typed("{}.", "{}."),
    "typed in two styles": typed("{}.", "({})"),
    "typed with dashes": typed("{} -", "{} -"),
    "typed on one line with full stops": typed("{}.", "{}.", separator=" "),
    "typed with explanations": typed("{}.", "{}.").replace("Answer: A\n", "Answer: A\nExplanation: It is so.\n"),
    "typed on one line": typed("({})", "({})", separator=" "),
    "typed in a word processor": typed("{})", "{})")
    .replace("'", "’")
    .replace('"rests"', "“rests”")
    .replace("No owl", "No\xa0owl"),
}


def without_ids(questions):
    return tuple(replace(question, id=None) for question in questions.questions)


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_questions(write, form):
    assert without_ids(read_questions(write("questions", FORMS[form]))) == EXPECTED


def test_parquet_gives_the_same_questions(tmp_path):
    import pyarrow.parquet

    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(ROWS), tmp_path / "questions.parquet")
    assert without_ids(read_questions(tmp_path / "questions.parquet")) == EXPECTED


@pytest.mark.parametrize("passage", ["Two rules:\n(a) No dogs swim.\n(b) No cats swim.", "No dogs swim.\n\nOwls do."])
def test_a_typed_passage_keeps_its_lists_and_paragraphs(write, passage):
    [question] = read_questions(write("q.txt", f"{passage}\nWho may swim?\nA. Dogs\nB. Owls")).questions
    assert question == Question(passage, "Who may swim?", ("Dogs", "Owls"), id=0)


def test_numbered_types_take_their_names_from_reclors_file(write):
    write("question_type_names.json", '["Flaw", "Weaken"]')
    assert read_questions(write("test.json", lines([ROWS[0] | {"question_type": 1}]))).questions[0].types == ("Weaken",)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        (b"%PDF-1.7", "is a PDF file"),
        (b"PAR1 and no more", "damaged Parquet"),
        ("Just a sentence.", "holds no questions: expected"),
        (HEADER, "holds no questions$"),
        (lines(ROWS)[:-9], "line 2, column .*: bad JSON"),
        (lines([ROWS[0], {"question": "Why?"}]), "line 2: there is no context"),
        (lines([ROWS[0], ROWS[1] | {"label": 7}]), "line 2: the label '7' names none of the 4 options"),
        (lines(row | {"label": row["label"] + 1} for row in ROWS), "may count from 1"),
        (lines([ROWS[0] | {"answers": ["One."]}]), "at least 2 options"),
        (lines([ROWS[0] | {"context": "It is so. " * 3000}]), "the limit is 20,000"),
        (
            lines([ROWS[0] | {"context": "Wenn es regnet, wird die Straße nass, und niemand fährt heute nach Hause."}]),
            "English",
        ),
        (f"{HEADER}It is so.,How many?,1,0,0\n", "line 2: the label '0' may be the text of an option or its index"),
        (f"{HEADER}It is, or not.,Why?,Yes,No,0\n", "line 2: the row has more cells than the header"),
        (f'{HEADER}It is.,Why?,"Yes,No,0\nIt is.,How?,"Yes",No,1\n', "line 2: .* is a quote missing"),
        ("It is so.\nWhy?\nA. This\nB. That\nD. Other", "line 3: the options' letters skip"),
        (LOGIQA.replace("B.Owls swim.\n", ""), "line 10: a LogiQA record is"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_an_unusable_file_is_refused_with_its_cause(write, content, message):
    with pytest.raises(InputError, match=message):
        read_questions(write("questions", content))


def test_a_row_without_a_label_is_not_dropped(write):
    questions = read_questions(write("q.jsonl", lines([ROWS[0], ROWS[1] | {"label": None, "id": "second"}])))
    assert [question.label for question in questions.questions] == [0, None]
    with pytest.raises(InputError, match="question second has no label"):
        questions.require_labels()


def test_a_prepared_file_must_be_whole_and_of_a_known_version(version_1, write):
    text = (version_1 / "prepared.jsonl").read_text(encoding="utf-8")
    for content, message in [
        (text[:-50], "damaged"),
        (text.rstrip().rpartition("\n")[0], "holds 2 of its 3 questions"),
        (text.replace('"version":1', '"version":3'), "a later release"),
        (text.replace('"edges":[[', '"edges":[[99,0,0],[', 1), "damaged"),
    ]:
        with pytest.raises(InputError, match=message):
            read_questions(write("prepared.jsonl", content))


@settings(max_examples=200, derandomize=True, deadline=None, database=None)
@given(
    st.sampled_from([form for form in FORMS.values() if isinstance(form, str)]),
    st.integers(0, 400),
    st.integers(0, 30),
    st.text('",;\n{}[]:.()-Aab01 \\', max_size=4),
)
def test_a_damaged_file_is_read_or_refused_and_never_crashes(tmp_path_factory, text, start, length, inserted):
    path = tmp_path_factory.getbasetemp() / "damaged"
    path.write_text(text[:start] + inserted + text[start + length :], encoding="utf-8")
    try:
        questions = read_questions(path).questions
    except InputError:
        return
    assert all(len(q.options) > 1 and q.label in (None, *range(len(q.options))) for q in questions)


@pytest.mark.parametrize(
    ("name", "count", "options"),
    [
        ("reclor/val.json", 500, 4),
        ("reclor/test.json", 1000, 4),
        ("logiqa/Eval.txt", 651, 4),
        ("logiqa/Test.txt", 651, 4),
        ("logiqa/train.json", 7376, 4),
        ("other/logiqa2-dev.txt", 1569, 4),
        ("other/lsat-lr-val.json", 506, 5),
        ("other/agieval-sample.jsonl", 40, 4),
    ],
)
def test_the_public_data_sets_load_whole(shared_data, name, count, options):
    assert [len(question.options) for question in read_questions(shared_data / "qa" / name).questions] == [
        options
    ] * count


def test_a_leaked_passage_is_known_in_another_spelling():
    texts = ["It is 10, therefore it's late.", "It is 10 , Ttherefore it' s late", "It is 100, therefore it's late."]
    clean, reclors, other = (Question(text, "", ()).passage_key for text in texts)
    assert clean == reclors != other
