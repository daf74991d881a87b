"""Notices and progress bars. They go to standard error, from one process of a distributed run."""

import os
import sys
from collections.abc import Iterable
from typing import Any

from tqdm import tqdm

from logicqa.logic.files import make_printable


def is_main_process() -> bool:
    return os.environ.get("RANK", "0") == "0"


def log_notice(message: str) -> None:
    if is_main_process():
        tqdm.write(make_printable(message), file=sys.stderr)


def track_progress(
    items: Iterable[Any] | None, total: int, title: str, unit: str = "question", initial: int = 0, delay: float = 2
) -> "tqdm[Any]":
    """A bar that appears after `delay` seconds, and is redrawn seldom when standard error is not a terminal."""
    interval = 0.1 if sys.stderr.isatty() else 15
    return tqdm(
        items,
        title,
        total,
        unit=unit,
        initial=initial,
        delay=delay,
        mininterval=interval,
        disable=not is_main_process(),
    )


def format_count(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
