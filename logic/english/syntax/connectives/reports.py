"""Finds the clauses that someone only says or thinks."""

from logicqa.logic.english.morphology import get_noun_lemma, is_adverb
from logicqa.logic.english.syntax.connectives.boundaries import has_boundary, match_boundary
from logicqa.logic.english.syntax.connectives.normalization import STRONG_CUES
from logicqa.logic.english.syntax.connectives.symbols import OPENERS, SymbolBuffer
from logicqa.logic.english.syntax.counting import match_counting_phrase
from logicqa.logic.english.syntax.verbs import find_main_verb, has_finite, is_auxiliary, skip_adverbs
from logicqa.logic.english.vocabulary import (
    CONJUNCTIONS,
    FINITE_TAGS,
    Words,
    find_word,
    get_lower,
    get_word_class,
    has_any,
    join_words,
)
from logicqa.logic.reading import Word

_LONGEST_SOURCE = 8


def find_trailing_source(words: Words) -> int | None:
    """The comma before a closing "she said" or "according to Ann"."""
    comma = next((index for index in range(len(words) - 1, 0, -1) if words[index].lower == ","), None)
    tail = words[comma + 1 :] if comma else []
    if not 0 < len(tail) <= _LONGEST_SOURCE or STRONG_CUES.search(tail):
        return None
    if tail[0].lower in CONJUNCTIONS and join_words(tail[:2]) != "or so":
        return None
    says = any(word.lemma in get_word_class("reporting") and word.tag in FINITE_TAGS for word in (tail[0], tail[-1]))
    says = says and has_finite(words[:comma]) and not STRONG_CUES.match(words)
    return comma if says or _get_opener_kind(tail) == "source" else None


def find_reporting_colon(words: Words) -> int | None:
    """The colon before what is only said or entertained: "The sign reads:", "Myth:"."""
    colon = find_word(words[:-2], (":",))
    if not colon or not has_finite(words[colon:]) or get_lower(words, colon + 1) == "either":
        return None
    intro = words[:colon]
    if STRONG_CUES.search(intro) or any(match_counting_phrase(intro, index) for index in range(colon)):
        return None
    says = has_finite(intro) and intro[-1].lemma in get_word_class("reporting") - get_word_class("factive") | {"read"}
    return colon if says or any(word.lemma in get_word_class("entertained") for word in intro) else None


def find_reported_content(words: Words, verb: int, next_verb: int | None, buffer: SymbolBuffer) -> int | None:
    """Where the content starts, if the clause of `verb` says or thinks something."""
    goal = buffer.symbols[-1].words if buffer.last == "ADJUNCT" else []
    if words[0].lower == "it" and _get_opener_kind(goal) == "goal" and has_any(goal, ("to",)):
        return None  # "for the dig to go on, it is necessary that" is a conditional
    for index in range(verb + 1, next_verb or len(words)):
        if words[index].tag in FINITE_TAGS or (words[index].lower == "," and buffer.awaited):
            break
        if _introduces_content(words, verb, index, buffer.rest):
            return index + 1
    return _find_bare_content(words, verb, next_verb, buffer)


def is_factive(frame: Words) -> bool:
    """Whether the frame is true only if its content is: "Ann knew that", "it was so cold that"."""
    verb = find_main_verb(frame)
    doubted = has_any(frame, get_word_class("unsure")) or any(word.tag == "MD" for word in frame)
    if verb is None or doubted or frame[-1].lower == "whether":
        return False
    said = [word.lemma for word in frame[verb:] if not (is_adverb(word) or is_auxiliary(word) or word.lower == "that")]
    attitudes = get_word_class("reporting") | get_word_class("questioning") | get_word_class("attitudes")
    result = has_any(frame[verb:], ("so", "such")) and attitudes.isdisjoint(said)
    return result or (len(said) == 1 and said[0] in get_word_class("factive"))


def cites_a_rule(frame: Words, content: Words) -> bool:
    """Whether a law or a policy is cited for what it lays down, which holds because it says so."""
    source = frame[: find_main_verb(frame)]
    said = frame[len(source) :]
    says = all(word.lemma in get_word_class("laying_down") or word.lower == "that" or is_adverb(word) for word in said)
    is_norm = bool(source) and get_noun_lemma(source[-1].lower) in get_word_class("norms")
    rules = has_any(content, get_word_class("ruling")) and not has_any(
        frame, get_word_class("unsure") | get_word_class("not_in_force")
    )
    return is_norm and says and rules


def takes_relative(word: Word) -> bool:
    """Whether a "that" after the word starts a relative clause, as it does not after "claim"."""
    return word.tag in ("NN", "NNS") and word.lemma not in get_word_class("content_nouns")


def _get_opener_kind(words: Words) -> str:
    return (OPENERS.match(words) or (0, ""))[1]


def _introduces_content(words: Words, verb: int, index: int, rest: Words) -> bool:
    word, before = words[index], words[index - 1]
    if word.lower == "whether":
        return has_finite(words[index:]) and before.lower not in CONJUNCTIONS
    if word.lower != "that" or word.tag == "DT":
        return False
    after = skip_adverbs(words, index + 1)
    if after == len(words):
        return bool(rest)
    relative = before.lower == "," or (takes_relative(before) and not has_any(words[verb:index], ("so", "such")))
    return not relative and words[after].tag not in FINITE_TAGS and has_finite(words[after:] + rest)


def _find_bare_content(words: Words, verb: int, next_verb: int | None, buffer: SymbolBuffer) -> int | None:
    limit = next_verb or len(words)
    while verb + 1 < limit and is_auxiliary(words[verb]):
        verb = skip_adverbs(words, verb + 1)
    if verb == len(words) or words[verb].lemma not in get_word_class("reporting") | get_word_class("attitudes"):
        return None
    if verb + 1 == len(words):
        return verb + 1 if get_lower(buffer.rest, 0) == ":" or buffer.precedes_two_clauses([]) else None
    quotes = words[verb + 1].lower == "," and not buffer.awaited and not match_boundary(words, verb + 2)
    return verb + 1 if next_verb and (quotes or not has_boundary(words, verb, limit)) else None
