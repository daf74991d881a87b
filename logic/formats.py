"""The output formats, and the file suffixes that pick them."""

from collections.abc import Sequence
from pathlib import Path

from logicqa.logic.errors import InputError
from logicqa.logic.files import FilePath

SUFFIXES = {
    "text": (".txt", ".text", ".log"),
    "json": (".json", ".jsonl", ".ndjson"),
    "html": (".html", ".htm"),
    "svg": (".svg",),
    "dot": (".dot", ".gv"),
    "mermaid": (".mmd", ".mermaid"),
    "graphml": (".graphml",),
    "dimacs": (".cnf", ".dimacs"),
    "argdown": (".argdown", ".ad"),
    "xaif": (".xaif",),
    "csv": (".csv",),
    "npy": (".npy",),
}
BATCH_FORMATS = ("text", "json")
COMMON_FORMATS = (*BATCH_FORMATS, "html", "svg", "dot", "mermaid")
GRAPH_FORMATS = (*COMMON_FORMATS, "graphml")
CHECK_FORMATS = (*COMMON_FORMATS, "dimacs")
ARGUMENT_FORMATS = (*COMMON_FORMATS, "argdown", "xaif")
ASK_FORMATS = (*BATCH_FORMATS, "html")
RULES_FORMATS = (*ASK_FORMATS, "csv")


def choose_format(name: str | None, output: FilePath | None, allowed: Sequence[str], subject: str) -> str:
    """The format that `name` asks for, else the one that the output's suffix picks, else the first allowed."""
    if name is not None:
        if name.lower() not in allowed:
            raise InputError(f"{subject} has no format {name!r}: choose from {', '.join(allowed)}")
        return name.lower()
    suffix = Path(output or "").suffix.lower()
    for candidate in allowed:
        if not suffix or suffix in SUFFIXES[candidate]:
            return candidate
    suffixes = ", ".join(SUFFIXES[candidate][0] for candidate in allowed)
    raise InputError(f"{subject} cannot be written as {suffix}: end the name in one of {suffixes}, or name a format")
