import os
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from logicqa.logic import InputError, LimitError
from logicqa.logic.files import check_output, decode, open_output, read_lines, read_text, write_text

TEXT = "If Zoë pays €5, the café opens – “soon”.\nIt doesn’t.\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_a_file_reads_the_same_however_it_was_saved(write, encoding, line_end):
    path = write("text.txt", TEXT.replace("\n", line_end).encode(encoding))
    assert read_text(path) == TEXT
    assert "".join(decode(line, "line") for line in read_lines(path, 1000)) == TEXT


def test_one_late_accent_decides_the_encoding(write):
    text = "It rains. " * 20_000 + "The café is shut."
    assert read_text(write("long.txt", text.encode("cp1252"))) == text


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.text(st.characters(codec="utf-8", exclude_characters="\0\ufeff"), max_size=30))
def test_utf8_is_never_taken_for_another_encoding(text):
    assert decode(text.encode(), "text") == text


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.sampled_from([b"", b"\xff\xfe", b"\xfe\xff", b"\xef\xbb\xbf"]), st.binary(max_size=40))
def test_any_bytes_are_read_or_refused_by_name(mark, data):
    try:
        assert "\0" not in decode(mark + data, "odd.txt")
    except InputError as error:
        assert "odd.txt" in str(error)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "is empty"),
        (b"\xef\xbb\xbf \r\n", "is empty"),
        (b"%PDF-1.7\n", "is a PDF file"),
        (b"PK\x03\x04word/", "is a Word file"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1", "is a Word or Excel file"),
        (b"{\\rtf1 It rains.}", "is a rich text"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "is not text"),
    ],
)
def test_what_is_not_text_is_refused(write, content, cause):
    with pytest.raises(InputError, match=re.escape(f"input.txt {cause}")):
        read_text(write("input.txt", content))


def test_a_directory_and_a_missing_file_are_told_apart(tmp_path):
    with pytest.raises(InputError, match="is a directory"):
        read_text(tmp_path)
    with pytest.raises(InputError, match="does not exist"):
        read_text(tmp_path / "missing.txt")


def test_size_limits(write):
    path = write("text.txt", "x" * 50 + "\nshort\n")
    with pytest.raises(LimitError, match="20 bytes"):
        read_text(path, max_bytes=20)
    assert list(read_lines(path, 10)) == [b"x" * 11, b"short\n"]


def test_the_input_is_no_output_under_any_name(write, tmp_path):
    source = write("text.txt", TEXT)
    (tmp_path / "soft.txt").symlink_to(source)
    (tmp_path / "hard.txt").hardlink_to(source)
    for name in ("text.txt", "soft.txt", "hard.txt"):
        with pytest.raises(InputError, match="it is the input"):
            check_output(tmp_path / name, [source])


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        (".", "is a directory"),
        ("no/out.txt", "does not exist"),
        ("text.txt/out", "Not a directory"),
        ("x" * 300, "long"),
    ],
)
def test_an_unwritable_output_is_refused(write, tmp_path, name, cause):
    write("text.txt", TEXT)
    with pytest.raises(InputError, match=cause):
        check_output(tmp_path / name)


def test_an_interrupted_write_leaves_the_old_file(write, tmp_path):
    path = write("out.txt", "old")
    with pytest.raises(KeyboardInterrupt), open_output(path) as file:
        file.write("half")
        raise KeyboardInterrupt
    assert path.read_text() == "old"
    assert list(tmp_path.iterdir()) == [path]


def test_a_rewritten_file_keeps_its_link_and_permissions(write, tmp_path):
    target = write("private.txt", "old")
    target.chmod(0o600)
    (link := tmp_path / "link.txt").symlink_to(target)
    write_text(link, "new")
    assert link.is_symlink()
    assert (target.read_text(), target.stat().st_mode & 0o777) == ("new", 0o600)


def test_a_named_pipe_is_written_to_not_replaced(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    with open(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK)) as reader:
        check_output(pipe)
        write_text(pipe, "result")
        assert reader.read() == "result"
