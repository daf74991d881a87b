"""cases.txt holds passages, separated by "====", and under each its claims with their verdicts."""

import pickle
import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from logicqa.logic import InputError, check, infer_graph
from logicqa.logic.document import BlockKind, Connective, Document, ScopeKind, Status, to_document
from logicqa.logic.english.tokenization.composition import compose_segments
from logicqa.logic.export.document_view import render_document

CLAIM = re.compile(r"^  (entailed|contradicted|unknown): (.*)$", re.MULTILINE)
FRAGMENTS = [
    *(
        "\n",
        "\n\n",
        "\r\n",
        "\f",
        "\t",
        "    ",
        " ",
        " ",
        ".",
        ":",
        ",",
        ";",
        "?",
        '"',
        "- ",
        "1. ",
        "(a) ",
        "# ",
        "> ",
    ),
    *(
        "*",
        "**",
        "~~",
        "`",
        "```",
        "|",
        "|---|",
        "[^1]",
        "[^1]: ",
        "[x](y)",
        "<b>",
        "<!--",
        "&amp;",
        "\\",
        "\u00ad",
        "¹",
    ),
    *(
        "if",
        "If",
        "or",
        "and",
        "No",
        "Yes",
        "not",
        "you",
        "must",
        "any of",
        "the following",
        "Tom is here",
        "For staff",
    ),
]


def iter_cases():
    for passage in (Path(__file__).parent / "cases.txt").read_text(encoding="utf-8").split("\n====\n")[1:]:
        text = CLAIM.sub("", passage).strip()
        for verdict, claim in CLAIM.findall(passage):
            yield pytest.param(text, claim, verdict, id=f"{text[:40]} / {claim}")


@pytest.mark.parametrize(("text", "claim", "expected"), list(iter_cases()))
def test_verdict(text, claim, expected):
    assert check(text, claim).verdict == expected


def test_blocks_nest_under_headings_and_lead_ins():
    document = Document.from_text(
        "   4. Redistribution. You may share the work if:\n\n"
        "      (a) you keep the notice, which names the author and the licence of the\n"
        "          Original Work; and\n\n"
        "      (b) either:\n"
        "          (i) you give the source; or\n"
        "          (ii) you offer it.\n"
    )
    assert [(block.marker, block.parent, block.connective) for block in document.blocks] == [
        ("4.", None, Connective.ALL),
        ("(a)", 0, None),
        ("(b)", 0, Connective.ANY),
        ("(i)", 2, None),
        ("(ii)", 2, None),
    ]
    assert document.quote(document.blocks[4].span).location == "line 8, 4. Redistribution"


def test_sentences_have_a_status_and_scopes():
    document = Document.from_text("# For **tenants**\n\nRent is due.\n\n> Rent is theft.\n\n```\nRent is 0.\n```")
    title, rule, quotation = document.sentences
    assert (title.status, rule.status, quotation.status) == (Status.TITLE, Status.ASSERTED, Status.QUOTED)
    assert [(scope.kind, document.get_content(scope.span)) for scope in rule.scopes] == [(ScopeKind.GROUP, "tenants")]
    assert document.blocks[-1].kind is BlockKind.CODE


def test_proof_quotes_exact_characters():
    text = "# Fees\r\n\r\nIf Ann writes to desk@club.example, she pays *$5-$6*. Ann writes to desk@club.example."
    result = check(text, "Ann pays $5-$6.")
    assert result.verdict == "entailed"
    assert all(step.text == text[slice(*step.span)] and step.line == 3 for step in result.proof if step.span)


def test_nodes_keep_addresses():
    graph = infer_graph("If Ann writes to desk@club.example, Ann pays.")
    assert "Ann writes to desk@club.example" in {node.text for node in graph.nodes}


def test_a_long_table_is_read():
    rows = "".join(f"| Item{index} | ${index} |\n" for index in range(700))
    assert len(compose_segments(Document.from_text(f"| Product | Price |\n|---|---|\n{rows}"))) == 701


def test_a_lone_surrogate_is_read():
    assert check("The lamp \ud800 is on. Ann left.", "Ann left.").verdict == "entailed"


@pytest.mark.parametrize(("value", "message"), [(Path("a.md"), "read_document"), (b"x", "bytes"), (None, "NoneType")])
def test_other_types_are_refused(value, message):
    with pytest.raises(InputError, match=message):
        to_document(value)


def test_document_survives_pickling():
    document = Document.from_text("# Rules\n\nAnn left.")
    assert pickle.loads(pickle.dumps(document)).sentences == document.sentences


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(FRAGMENTS), max_size=25).map("".join))
def test_any_layout_has_valid_spans(text):
    document = Document.from_text(text)
    assert document.text is text
    assert len(document.content) == len(text)
    for segment in compose_segments(document):
        assert segment.words
        assert all(0 <= word.start <= word.end <= len(text) for word in segment.words)
    spans = [sentence.span for sentence in document.sentences]
    starts = [int(start) for start in re.findall(r'data-start="(\d+)"', render_document(document, spans))]
    assert starts == sorted(set(starts))
    assert {offset for span in spans for offset in span} <= set(starts)
