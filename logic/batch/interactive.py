"""Follow-up questions on the terminal, for `ask --interactive`."""

import sys

from logicqa.logic.files import make_printable

REPLIES = {"y": True, "yes": True, "n": False, "no": False, "": None}


def prompt_yes_or_no(question: str) -> bool | None:
    """The reply from standard input, or None for an empty line or end of file. The prompt goes to standard error."""
    while True:
        print(f"{make_printable(question)} [yes/no, or Enter to stop] ", end="", file=sys.stderr, flush=True)
        if (reply := sys.stdin.readline().strip().rstrip(".!").lower()) in REPLIES:
            return REPLIES[reply]
