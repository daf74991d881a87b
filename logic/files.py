"""Reading the user's files as text, and writing results without ever leaving half a file."""

import codecs
import io
import os
import re
import secrets
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TextIO

from charset_normalizer import from_bytes
from platformdirs import user_cache_path

from logicqa.logic.errors import InputError, LimitError, LogicQAError

type FilePath = str | os.PathLike[str]

STDIN = "-"
MAX_TEXT_BYTES = 16_000_000
ENCODINGS = ["utf_8", "utf_16", "cp1252"]
DOCUMENT_SIGNATURES = {
    b"%PDF-": "a PDF file",
    b"PK\x03\x04": "a Word file or another zip archive",
    b"\xd0\xcf\x11\xe0": "a Word or Excel file",
    b"{\\rtf": "a rich text (RTF) file",
}
UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


def get_display_name(path: FilePath) -> str:
    return "standard input" if path == STDIN else os.fspath(path)


def read_bytes(path: FilePath, max_bytes: int | None = None) -> bytes:
    """The content of a file, or of standard input for "-"."""
    with _open_input(path) as file:
        data = file.read(-1 if max_bytes is None else max_bytes + 1)
    if max_bytes is not None and len(data) > max_bytes:
        raise LimitError(f"{get_display_name(path)} is larger than the limit of {max_bytes:,} bytes")
    return data


def read_text(path: FilePath, max_bytes: int | None = None) -> str:
    return decode_file(read_bytes(path, max_bytes), get_display_name(path))


def decode_file(data: bytes, name: str) -> str:
    """The content of a text file, with "\\n" for every line end. `name` is for errors."""
    _refuse_binary_document(data, name)
    text = decode(data, name).replace("\r\n", "\n").replace("\r", "\n")
    if not text.strip():
        raise InputError(f"{name} is empty")
    return text


def read_lines(path: FilePath, max_length: int) -> Iterator[bytes]:
    """The lines of a file of any size, each ready for `decode`. A longer line is cut to `max_length` + 1."""
    with _open_input(path) as file:
        _refuse_binary_document(file.peek(), get_display_name(path))
        is_utf16 = file.peek(2).startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
        # Latin-1 passes bytes through unchanged; UTF-16 cannot be split into lines as bytes.
        lines = io.TextIOWrapper(file, encoding="utf_16" if is_utf16 else "latin_1")
        try:
            while line := lines.readline(max_length + 1):
                yield line.encode("utf_8" if is_utf16 else "latin_1")
                while line and not line.endswith("\n"):
                    line = lines.readline(max_length)
        except UnicodeError:
            raise InputError(f"{get_display_name(path)} is damaged UTF-16 text") from None


def decode(data: bytes, name: str) -> str:
    """Bytes as text, in the first of ENCODINGS that fits. `name` is for the error if none does."""
    matches = from_bytes(data, cp_isolation=ENCODINGS, threshold=float("inf"), preemptive_behaviour=False)
    best = min(matches, key=lambda match: ENCODINGS.index(match.encoding), default=None)
    if best is None or "\0" in str(best):
        raise InputError(f"{name} is not text in UTF-8, UTF-16 or Windows-1252")
    return str(best)


def _refuse_binary_document(data: bytes, name: str) -> None:
    for signature, kind in DOCUMENT_SIGNATURES.items():
        if data.startswith(signature):
            raise InputError(f"{name} is {kind}: save it as plain text first")


@contextmanager
def _open_input(path: FilePath) -> Iterator[io.BufferedReader]:
    name = get_display_name(path)
    try:
        with open(0 if path == STDIN else path, "rb", closefd=path != STDIN) as file:
            yield file
    except FileNotFoundError:
        raise InputError(f"{name} does not exist") from None
    except IsADirectoryError:
        raise InputError(f"{name} is a directory, not a file") from None
    except OSError as error:
        raise InputError(f"cannot read {name}: {error.strerror}") from None


def check_output(path: FilePath | None, inputs: Iterable[FilePath | None] = ()) -> None:
    """Refuse an output that cannot be written or is one of the inputs. Call this before the long work."""
    if path is None or path == STDIN:
        return
    target = Path(path)
    try:
        with suppress(FileNotFoundError):
            target.stat()  # raises the errors that `is_dir` and `exists` hide, such as ENAMETOOLONG
        if target.is_dir():
            raise InputError(f"cannot write {target}: it is a directory")
        if target.is_file() and any(_is_same_file(source, target) for source in inputs if source):
            raise InputError(f"cannot write {target}: it is the input")
        if target.exists() and not os.access(target, os.W_OK):
            raise InputError(f"cannot write {target}: it is read-only")
        if not _is_stream(target):
            probe = _make_temporary_path(target.resolve())
            probe.touch()
            probe.unlink()
    except FileNotFoundError:
        raise InputError(f"cannot write {target}: the directory {target.parent} does not exist") from None
    except OSError as error:
        raise InputError(f"cannot write {target}: {error.strerror}") from None


@contextmanager
def atomic_path(path: FilePath) -> Iterator[Path]:
    """A temporary path to write to. It takes the place of `path` only if the block ends without an error."""
    if _is_stream(Path(path)):
        yield Path(path)
        return
    target = Path(path).resolve()  # a link stays a link
    temporary = _make_temporary_path(target)
    try:
        temporary.touch()
        if target.exists():
            temporary.chmod(target.stat().st_mode)
        yield temporary
        temporary.replace(target)
    except OSError as error:
        raise LogicQAError(f"cannot write {path}: {error.strerror or error}") from error
    finally:
        temporary.unlink(missing_ok=True)


@contextmanager
def open_output(path: FilePath | None) -> Iterator[TextIO]:
    """Standard output for None or "-", else a file that appears only when it is complete."""
    if path is None or path == STDIN:
        yield sys.stdout
        sys.stdout.flush()
        return
    with atomic_path(path) as temporary, temporary.open("w", encoding="utf-8", newline="\n") as file:
        yield file


def write_text(path: FilePath | None, text: str) -> None:
    with open_output(path) as file:
        file.write(text)


def make_printable(text: str) -> str:
    """The text with U+FFFD for each character that would steer a terminal or break XML."""
    return UNPRINTABLE.sub("\ufffd", text)


def get_cache_directory() -> Path:
    """LOGICQA_CACHE, else the user's cache directory. It may not exist yet."""
    return Path(os.environ.get("LOGICQA_CACHE") or user_cache_path("logicqa", appauthor=False))


def _make_temporary_path(target: Path) -> Path:
    # The suffix is kept for libraries that choose a format by it.
    return target.with_name(f".logicqa-{secrets.token_hex(6)}{target.suffix}")


def _is_stream(target: Path) -> bool:
    """Devices and named pipes, such as /dev/null, are written to and never replaced."""
    return target.is_char_device() or target.is_fifo()


def _is_same_file(source: FilePath, target: Path) -> bool:
    if source == STDIN:
        return os.path.samestat(os.fstat(0), target.stat())
    return os.path.exists(source) and target.samefile(source)
