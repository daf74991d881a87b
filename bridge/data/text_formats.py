"""Questions in plain text: LogiQA's records, and questions typed with lettered options."""

import re
from collections.abc import Iterator

from logicqa.bridge.data.questions import LETTERS
from logicqa.bridge.data.records import Record
from logicqa.bridge.progress import format_count, log_notice
from logicqa.logic.errors import InputError

LOGIQA_LINES = 7  # the answer's letter, the context, the question and four options
LOGIQA_LETTER = re.compile(r"([A-Da-d])\.\s*")
# "A.", "b)", "(C)" or "D -" at the start of a line, and "(A)" or "A)" within one.
OPTION_MARKER = re.compile(r"^[^\S\n]*(?:[-*] )?[(\[]?([A-Za-z])(?:[.):\]]| [-–] )|(?<=\s)\(?([A-Za-z])\)(?=\s)", re.M)
# "A." within a line may also end a sentence, so it counts only in a text without other options.
LOOSE_OPTION_MARKER = re.compile(r"^([A-Z])\.(?=\s)|(?<=\s)([A-Z])\.(?=\s)", re.M)
ANSWER_LINE = re.compile(r"\s*^\s*(?:correct )?answer\s*[:=]\s*\(?([a-z])\b.*(?:\s*^explanation:.*)?", re.I | re.M)
HEADING = re.compile(r"\A(?:context|passage|question|q)\s*:\s*|\s*^(?:options|choices|answers)\s*:\s*\Z", re.I | re.M)
# Where a passage may end and its question begin, from the strongest cue to the weakest.
QUESTION_STARTS = (r"\s+(?=(?:Question|Q)\s*:)", r"\n\s*\n|(?<=[.!?\"'”’)])\s*\n", r"(?<=[.!?\"”])\s+(?=[A-Z])")


def is_logiqa(text: str) -> bool:
    return re.match(r"\s*[a-dA-D][^\S\n]*\n", text) is not None


def parse_logiqa(text: str, source: str) -> Iterator[Record]:
    lines = [(number, line.strip()) for number, line in enumerate(text.split("\n"), 1) if line.strip()]
    reordered_count = 0
    for start in range(0, len(lines), LOGIQA_LINES):
        location, record = f"line {lines[start][0]}", [line for _, line in lines[start : start + LOGIQA_LINES]]
        if len(record) < LOGIQA_LINES or len(record[0]) > 1:
            raise InputError(
                f"{source}, {location}: a LogiQA record is an answer letter, a context, a question and four options, "
                "each on one line"
            )
        label, context, question, *options = record
        letters = [match[1].upper() if (match := LOGIQA_LETTER.match(option)) else "" for option in options]
        if sorted(letters) == list("ABCD") != letters:  # the answer names the letter, not the position
            options.sort(key=str.upper)
            reordered_count += 1
        options = [_strip_letter(option, letter) for option, letter in zip(options, LETTERS, strict=False)]
        yield Record(location, {"context": context, "question": question, "options": options, "label": label})
    if reordered_count:
        log_notice(f"The options of {format_count(reordered_count, 'question')} in {source} were sorted by letter.")


def _strip_letter(option: str, letter: str) -> str:
    """Translation moved some letters into the option ("Researcher C.Wang"), and dropped the full stop of others."""
    stripped, count = re.subn(rf"\A(?i:{letter})(?:[.?]\s*|\s+)", "", option)
    return stripped if count else re.sub(rf"\b{letter}\.", "", option, count=1)


def parse_typed_text(text: str, source: str) -> Iterator[Record]:
    """Each question is a passage, a question, lettered options and perhaps a line "Answer: B"."""
    runs = _find_marker_runs(text, OPTION_MARKER) or _find_marker_runs(text, LOOSE_OPTION_MARKER)
    # A list inside a passage follows no question, and its letters are in another style than the last options'.
    runs = [run for run in runs if run[0][0].strip() == runs[-1][0][0].strip() or _follows_question(text, run[0])]
    start = 0
    for run in runs:
        ends = [marker.start() for marker in run[1:]]
        last = re.compile(r"\n\s*\n|\n(?=\s*(?i:(?:correct )?answer\s*[:=]))|\Z").search(text, run[-1].end())
        assert last is not None
        location = f"line {text.count(chr(10), 0, run[0].start()) + 1}"
        unmatched = (
            marker for marker in OPTION_MARKER.finditer(text, run[0].end(), last.start()) if marker.start() not in ends
        )
        if any(marker[1] and text[marker.end() : marker.end() + 1].isspace() for marker in unmatched):
            raise InputError(f"{source}, {location}: the options' letters skip or repeat one")
        options = [text[marker.end() : end] for marker, end in zip(run, [*ends, last.start()], strict=True)]
        context, question = split_off_question(text[start : run[0].start()].strip())
        answer = ANSWER_LINE.match(text, last.start())
        fields = {"context": context, "question": question, "options": [" ".join(option.split()) for option in options]}
        yield Record(location, fields | {"label": answer and answer[1]})
        start = answer.end() if answer else last.start()
    if runs and (rest := text[start:].strip()):
        log_notice(f"The text after the last option was not read: {rest[:40]!r}")


def _follows_question(text: str, marker: re.Match[str]) -> bool:
    return text[max(0, marker.start() - 80) : marker.start()].rstrip().endswith("?")


def _find_marker_runs(text: str, pattern: re.Pattern[str]) -> list[list[re.Match[str]]]:
    runs: list[list[re.Match[str]]] = []
    for marker in pattern.finditer(text):
        index = LETTERS.index((marker[1] or marker[2]).upper())
        if index == 0 and (marker[1] or not runs or len(runs[-1]) < 2 or not runs[-1][0][1]):
            runs.append([marker])
        elif runs and index == len(runs[-1]) and (marker[1] or "\n" not in text[runs[-1][-1].end() : marker.start()]):
            runs[-1].append(marker)
    return [run for run in runs if len(run) > 1]


def split_off_question(text: str) -> tuple[str, str]:
    text = HEADING.sub("", text)
    for pattern in QUESTION_STARTS:
        if breaks := list(re.finditer(pattern, text)):
            return text[: breaks[-1].start()], " ".join(HEADING.sub("", text[breaks[-1].end() :]).split())
    return text, ""
