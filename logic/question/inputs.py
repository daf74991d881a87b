"""Validates the question and the earlier answers that a caller passes."""

from collections.abc import Iterable, Mapping

from logicqa.logic import english
from logicqa.logic.errors import InputError, LimitError

type Answers = Mapping[str, str | bool] | Iterable[Mapping[str, str | bool]] | None

MAX_QUESTION_CHARACTERS = 2_000
_VALUES = {"yes": True, "true": True, "no": False, "false": False}


def validate_question(question: object, name: str = "question") -> str:
    if not isinstance(question, str):
        raise InputError(f"the {name} must be a str, not {type(question).__name__}")
    if not any(map(str.isalnum, question)):
        raise InputError(f"the {name} is empty")
    if len(question) > MAX_QUESTION_CHARACTERS:
        raise LimitError(f"the {name} has {len(question):,} characters; the limit is {MAX_QUESTION_CHARACTERS:,}")
    english.require_english(question, name)
    return question


def list_answers(answers: Answers) -> list[tuple[str, bool]]:
    """Each follow-up question, with whether it was answered yes."""
    if isinstance(answers, str) or not isinstance(answers, Iterable | None):
        raise InputError(f"answers must be a list or a mapping, not {type(answers).__name__}")
    if isinstance(answers, Mapping) and not {"question", "answer"} <= answers.keys():
        answers = [{"question": question, "answer": answer} for question, answer in answers.items()]
    pairs = []
    for number, row in enumerate([answers] if isinstance(answers, Mapping) else answers or (), 1):
        if not isinstance(row, Mapping) or not {"question", "answer"} <= row.keys():
            raise InputError(f'item {number} of answers needs the keys "question" and "answer"')
        if (value := _VALUES.get(str(row["answer"]).strip().lower())) is None:
            raise InputError(f'item {number} of answers has the answer {row["answer"]!r}; expected "yes" or "no"')
        pairs.append((validate_question(row["question"], f"question in item {number} of answers"), value))
    return pairs
