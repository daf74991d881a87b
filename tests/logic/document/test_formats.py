"""The files in handbook/ have the same content: pandoc made the HTML and Word files, and Chromium the PDF file."""

import io
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import docx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from logicqa.logic import InputError, KnowledgeBase, LimitError, check, read_document

DIRECTORY = Path(__file__).parent
HANDBOOK_VERDICTS = {
    "The club is open.": "entailed",
    "Ines must sign the register.": "unknown",
    "The loan is approved.": "entailed",
    "Ola must pay the fine.": "unknown",
    "The bar is closed.": "entailed",
    "Delivery is free.": "unknown",
    "The mast is cracked.": "unknown",
    "The disk is full.": "unknown",
    "Uma may approve refunds.": "entailed",
    "Vic may approve refunds.": "contradicted",
    "The vent is blocked.": "unknown",
    "Sailors fear cats.": "unknown",
}


def get_asserted(path):
    document = read_document(path)
    return [document.get_content(sentence.span) for sentence in document.sentences if sentence.is_asserted]


@pytest.mark.parametrize("suffix", ["md", "html", "docx", "pdf"])
def test_each_format_gives_the_same_verdicts(suffix):
    document = read_document(DIRECTORY / "handbook" / f"handbook.{suffix}")
    handbook = KnowledgeBase(document)
    assert {claim: handbook.ask(claim).verdict for claim in HANDBOOK_VERDICTS} == HANDBOOK_VERDICTS
    start = document.text.index("Workers must")
    quote = document.quote((start, start + 12))
    assert (quote.text, quote.section, quote.page) == (
        "Workers must",
        "For contractors",
        1 if suffix == "pdf" else None,
    )
    assert "$5-$6" in document.text


def test_html_asserts_only_visible_text(write):
    html = """<!DOCTYPE html><title>The tab is open.</title><style>.old { text-decoration: line-through }</style>
    <nav>The menu is open.</nav><!-- The note is old. --><script>alert("The script ran.")</script>
    <p hidden>The door is hidden.<p style="display: none">The door is gone.<p class="old">The fee is low.
    <p>Ann &amp; Bob are <b>not</b> here. <q>The sea is red.</q>
    <ul><li><input type="checkbox"> The gate is shut.<li><input type="checkbox" checked> The lamp is on.</ul>"""
    assert get_asserted(write("page.txt", html)) == ["Ann & Bob are not here.", "The lamp is on."]


def test_html_fetches_nothing(write):
    requests = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            requests.append(self.path)

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        url = f"http://127.0.0.1:{server.server_port}"
        html = f'<!DOCTYPE html SYSTEM "{url}/a"><link rel="stylesheet" href="{url}/b"><img src="{url}/c">Ann left.'
        try:
            assert get_asserted(write("page.html", html)) == ["Ann left."]
        finally:
            server.shutdown()
    assert requests == []


def test_word_accepts_tracked_changes_and_numbers_lists(tmp_path):
    file = docx.Document()
    paragraph = file.add_paragraph("The shop is ")
    paragraph._p.append(parse_xml(f"<w:del {nsdecls('w')}><w:r><w:delText>not </w:delText></w:r></w:del>"))
    paragraph._p.append(parse_xml(f"<w:ins {nsdecls('w')}><w:r><w:t>open.</w:t></w:r></w:ins>"))
    file.add_comment(paragraph.runs[0], "The shop is closed.")
    file.add_paragraph().add_run("The bank is open.").font.hidden = True
    file.sections[0].header.add_paragraph("The draft is old.")
    file.add_paragraph("Tom must either:")
    for item in ("pay the fine", "go to court"):
        file.add_paragraph(item, "List Number")
    file.save(tmp_path / "policy.docx")
    assert get_asserted(tmp_path / "policy.docx") == ["The shop is open.", "Tom must either:"]
    assert [block.marker for block in read_document(tmp_path / "policy.docx").blocks[-2:]] == ["1.", "2."]


def test_pdf_page_break_does_not_split_a_sentence(write_pdf):
    header, first_line = (72, 760, "Acme security policy", 9), "Kai is a client. Every cli-"
    path = write_pdf(
        [header, (72, 700, "Passwords", 16, True), (72, 100, first_line), (72, 86, "ent MUST"), (300, 40, "1")],
        [header, (72, 700, "NOT send a password. The vault is locked."), (300, 40, "2")],
    )
    document = read_document(path)
    assert check(document, "Kai must send a password.").verdict == "contradicted"
    assert document.quote(document.sentences[-1].span).location == "page 2, Passwords"


def test_pdf_footnote_limits_its_sentence(write_pdf):
    body = [(72, 700, "The shop is open on every day of the year."), (72, 670, "Delivery is free."), (148, 674, "1", 7)]
    document = read_document(write_pdf([*body, (72, 63, "1", 6), (78, 60, "Only if the order is large.", 9)]))
    assert check(document, "Delivery is free.").verdict == "unknown"
    assert check(document, "If delivery is free, the order is large.").verdict == "entailed"


def test_text_page_break_does_not_split_a_sentence(write):
    pages = ["Kai is a client. Clients MUST", "NOT send a password.", "The vault is locked."]
    text = "\f".join(f"RFC 9999   Passwords\n\n{body}\n\nSmith  [Page {n}]\n" for n, body in enumerate(pages, 1))
    assert check(read_document(write("rfc.txt", text)), "Kai must send a password.").verdict == "contradicted"


def test_scan_is_refused(write_pdf):
    with pytest.raises(InputError, match="OCR"):
        read_document(write_pdf([], []))


def build_archive(name, size):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr(name, b" " * size)
    return buffer.getvalue()


def test_archive_past_the_limit_is_refused(write):
    with pytest.raises(LimitError, match="expands to 50,000,001 bytes"):
        read_document(write("large.docx", build_archive("word/document.xml", 50_000_001)))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ((DIRECTORY / "encrypted.pdf").read_bytes(), "encrypted PDF"),
        (b"%PDF-1.7\n1 0 obj", "damaged PDF"),
        ((DIRECTORY / "handbook" / "handbook.docx").read_bytes()[:3000], "damaged Word"),
        (build_archive("word/document.xml", 1), "damaged Word"),
        (build_archive("xl/workbook.xml", 1), "not a Word"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "encrypted or old"),
        (b"<html><body><script>x</script></body></html>", "is empty"),
        (b"<html>" + b"<div>" * 5000 + b"Ann left.", "cannot read the HTML"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_unreadable_file_is_refused(write, content, message):
    with pytest.raises(InputError, match=message):
        read_document(write("input", content))
