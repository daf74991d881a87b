"""Tags a word as the rest of the text shows it to be used: "Piers" is a name, and "the battery swells" a clause."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise

from logicqa.logic.english.morphology import get_verb_lemma, is_adverb, is_capitalised, is_nominal
from logicqa.logic.english.syntax.tagging import get_finite_tag, retag
from logicqa.logic.english.syntax.verbs import is_auxiliary
from logicqa.logic.english.vocabulary import DETERMINERS, FINITE_TAGS, Words, is_function_word


@dataclass(frozen=True, slots=True)
class Usage:
    names: frozenset[str] = frozenset()
    actions: frozenset[tuple[str, str]] = frozenset()  # the last word of a subject, with its verb


def collect_usage(sentences: Iterable[Words]) -> Usage:
    names, actions = set[str](), set[tuple[str, str]]()
    for words in sentences:
        names.update(_iter_names(words))
        actions.update(_iter_actions(words))
    return Usage(frozenset(names), frozenset(actions))


def apply_usage(usage: Usage, sentences: Iterable[Words]) -> None:
    for words in sentences:
        first = words[0]
        if first.lower in usage.names and len(words) > 1 and words[1].tag[:2] != "NN" and words[-1].text != "?":
            first.text, first.tag, first.lemma = first.text[0].upper() + first.text[1:], "NNP", first.lower
        for index, (before, word) in enumerate(pairwise(words), 1):
            attested = word.tag in ("NNS", "VBN", "JJ") and (before.lower, get_verb_lemma(word.lower)) in usage.actions
            if attested and (tag := get_finite_tag(word)) in ("VBZ", "VBD") and _stands_as_clause(words, index):
                retag(word, tag)


def _iter_names(words: Words) -> Iterator[str]:
    """The words that have a capital in mid-sentence, and no part in a longer name."""
    for before, word, after in zip(words, words[1:], words[2:], strict=False):
        if not word.tag.startswith("NNP") or not word.text[1:].islower() or is_function_word(word.lower):
            continue
        plain_before = before.text.islower() or before.text == "," or (before.index == 0 and not is_nominal(before))
        if is_capitalised(word) and plain_before and before.lower not in DETERMINERS and not is_capitalised(after):
            yield word.lower


def _iter_actions(words: Words) -> Iterator[tuple[str, str]]:
    for index, word in enumerate(words):
        if index and word.tag in FINITE_TAGS and is_nominal(words[index - 1]):
            verb = index
            while verb + 1 < len(words) and (is_auxiliary(words[verb]) or is_adverb(words[verb])):
                verb += 1
            if words[verb].tag in ("VB", "VBZ", "VBD", "VBG"):
                yield words[index - 1].lower, words[verb].lemma


def _stands_as_clause(words: Words, verb: int) -> bool:
    """Whether the words at `verb` are neither the object nor the subject of another verb."""
    start = verb - 1
    while start and words[start - 1].tag[:2] in ("NN", "JJ", "DT", "PRP$"):
        start -= 1
    opens = start == 0 or words[start - 1].tag in (",", "CC", "WRB", "RB", ":") or words[start - 1].dep == "mark"
    for word in words[verb + 1 :]:
        if word.tag in FINITE_TAGS:
            return False
        if word.tag in (",", "CC", ".", "WRB", ":") or word.lower in ("if", "unless", "then", "because"):
            break
    return opens or words[start - 1].lower in ("if", "unless", "that", "since", "because")
