from logicqa.logic import Document, check
from logicqa.logic.export.document_view import render_document

POLICY = """# Rules

The **gate** opens if:
- the light is green; or
- the guard ~~sleeps~~ waves

| Name | Insured |
|---|---|
| Ann | Yes |

The light is
green.
"""


def test_report_renders_structure_and_searches_across_markup(open_page):
    page = open_page(check(POLICY, "The gate opens.").to_html())
    assert page.locator(".document h2").all_inner_texts() == ["Rules"]
    assert page.locator(".document li").count() == 2
    assert page.locator(".document td").all_inner_texts() == ["Ann", "Yes"]
    assert page.inner_text(".document del") == "sleeps"
    assert not set("#*|~") & set(page.inner_text(".document"))
    for query, expected in [("the GATE opens", "1 of 1"), ("(", "No match"), ("light is green", "1 of 2")]:
        page.fill("input[type=search]", query)
        assert page.inner_text(".search output") == expected
    page.press("input[type=search]", "Enter")
    assert page.inner_text(".search output") == "2 of 2"


def test_user_text_is_escaped():
    html = render_document(Document.from_text("# &lt;img src=x&gt;\n\n`<script>` and <iframe onload=f()>"), [])
    assert "&lt;img src=x&gt;" in html
    assert not any(tag in html for tag in ("<img", "<script", "<iframe"))
