"""Matches the phrase lists of argument.toml and schemes.toml against words."""

import re
from collections.abc import Sequence
from functools import cache

from logicqa.grammars import load_lexicon
from logicqa.logic.reading import Word

_CLASS_REFERENCE = re.compile(r"\{([a-z_]+)\}")


def join_words(words: Sequence[Word]) -> str:
    """The form that patterns match: lower-case tokens with one space between them."""
    return " ".join(word.lower for word in words)


def expand_phrases(phrases: str, lexicon: str) -> str:
    """A regular expression for a comma-separated list, in which `{name}` is a list of the lexicon's [classes]."""
    classes = load_lexicon(lexicon)["classes"]
    choices = "|".join(" ".join(phrase.split()) for phrase in re.split(r",\s", phrases.strip()))
    return "(?:" + _CLASS_REFERENCE.sub(lambda match: expand_phrases(classes[match[1]], lexicon), choices) + ")"


@cache
def compile_phrases(phrases: str, lexicon: str = "argument") -> re.Pattern[str]:
    """A pattern that matches whole tokens only."""
    return re.compile(rf"(?<!\S){expand_phrases(phrases, lexicon)}(?!\S)")


@cache
def get_pattern(table: str, name: str) -> re.Pattern[str]:
    return compile_phrases(load_lexicon("argument")[table][name])


def has_phrase(table: str, name: str, text: str) -> bool:
    """Whether `text`, as `join_words` returns it, holds a phrase of a list in argument.toml."""
    return get_pattern(table, name).search(text) is not None


def find_lists(table: str, text: str) -> set[str]:
    """The names of the lists of `table` that have a phrase in `text`."""
    return {name for name in load_lexicon("argument")[table] if has_phrase(table, name, text)}


def match_prefix(table: str, text: str) -> tuple[str, int]:
    """The list of `table` with the longest match at the start of `text`, and its token count; ("", 0) if none."""
    matches = ((name, get_pattern(table, name).match(text)) for name in load_lexicon("argument")[table])
    lengths = ((name, match[0].count(" ") + 1) for name, match in matches if match)
    return max(lengths, key=lambda item: item[1], default=("", 0))


def select_words(words: Sequence[Word], match: re.Match[str], group: str | int = 0) -> Sequence[Word]:
    """The words that a group covers, for a match against `join_words(words)`."""
    start = match.string.count(" ", 0, match.start(group))
    return words[start : start + len(match[group].split())]
