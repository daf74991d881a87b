"""A multiple-choice question."""

import hashlib
import re
import string
from collections.abc import Sequence
from dataclasses import dataclass

from logicqa.logic.errors import InputError, LimitError

LETTERS = string.ascii_uppercase
MAX_CHARACTERS = 20_000  # an encoder reads about a tenth of this
OTHER_WHITESPACE = re.compile(r"[^\S\n ]")
SURROGATES = re.compile("[\ud800-\udfff]")
STRAIGHT_QUOTES = str.maketrans("‘’“”", "''\"\"")


@dataclass(frozen=True, slots=True)
class Question:
    context: str
    question: str
    options: tuple[str, ...]
    label: int | None = None  # from 0
    id: str | int | None = None
    types: tuple[str, ...] = ()

    @property
    def name(self) -> str:
        return "the question" if self.id is None else f"question {self.id}"

    @property
    def passage_key(self) -> str:
        """Ignores case, spacing, punctuation and doubled letters, such as those of ReClor's "Ttherefore"."""
        letters = re.sub(r"([a-z])\1+", r"\1", re.sub(r"[\W_]+", "", self.context.lower()))
        return hashlib.sha256(letters.encode()).hexdigest()[:16]


def create_question(context: str, question: str, options: Sequence[str], min_options: int = 2) -> Question:
    """Validates and normalises the texts of a question."""
    if isinstance(options, str) or not all(isinstance(text, str) for text in (context, question, *options)):
        raise InputError("the context and the question must be strings, and the options a list of strings")
    if not context.strip():
        raise InputError("the context is empty")
    if len(options) < min_options:
        raise InputError(f"a question needs at least {min_options} options, and this has {len(options)}")
    if len(options) > len(LETTERS):
        raise LimitError(f"a question can have at most {len(LETTERS)} options, and this has {len(options)}")
    if not any(option.strip() for option in options):
        raise InputError("the options are empty")
    if (size := sum(map(len, (context, question, *options)))) > MAX_CHARACTERS:
        raise LimitError(f"the question has {size:,} characters, and the limit is {MAX_CHARACTERS:,}")
    return Question(
        normalize_characters(context), normalize_characters(question), tuple(map(normalize_characters, options))
    )


def normalize_characters(text: str) -> str:
    """Replaces whitespace and quotes with their ASCII forms, so that they change no score. Offsets are preserved."""
    return SURROGATES.sub("\ufffd", OTHER_WHITESPACE.sub(" ", text)).translate(STRAIGHT_QUOTES)
