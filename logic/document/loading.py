"""Reads a file in any supported format, which its first bytes or its suffix identify."""

import re

from logicqa.logic.document.document import Document
from logicqa.logic.document.formats.markdown import read_markdown
from logicqa.logic.document.source import Source, check_length
from logicqa.logic.errors import InputError, LimitError
from logicqa.logic.files import MAX_TEXT_BYTES, FilePath, decode_file, get_display_name, read_bytes
lazy from logicqa.logic.document.formats.html import read_html
lazy from logicqa.logic.document.formats.pdf import read_pdf
lazy from logicqa.logic.document.formats.word import read_word

MAX_FILE_BYTES = 100_000_000

_HTML_START = re.compile(r"\s*(?:<\?xml[^>]*>\s*)?(?:<!--.*?-->\s*)*+<(?:!doctype html|html|head|body)\b", re.I | re.S)
_OLE_SIGNATURE = b"\xd0\xcf\x11\xe0"


def read_document(path: FilePath) -> Document:
    """Read a text, Markdown, HTML, Word (.docx) or PDF file, or standard input for "-"."""
    name = get_display_name(path)
    source = _read_source(read_bytes(path, MAX_FILE_BYTES), name)
    if not source.text.strip():
        raise InputError(f"{name} is empty")
    return Document.from_source(source)


def _read_source(data: bytes, name: str) -> Source:
    if data[:1024].lstrip().startswith(b"%PDF-"):
        return read_pdf(data, name)
    if data.startswith(b"PK\x03\x04"):
        return read_word(data, name)
    if data.startswith(_OLE_SIGNATURE):
        raise InputError(f"{name} is an encrypted or old (.doc) Office file: save it as .docx without a password")
    if len(data) > MAX_TEXT_BYTES:
        raise LimitError(f"{name} is larger than the limit of {MAX_TEXT_BYTES:,} bytes")
    text = decode_file(data, name)
    if name.lower().endswith((".html", ".htm", ".xhtml")) or _HTML_START.match(text):
        return read_html(text, name)
    check_length(len(text), name)
    return read_markdown(text)
