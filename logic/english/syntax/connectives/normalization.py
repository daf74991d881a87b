"""Puts a sentence's words into plain order before it is cut into clauses."""

from dataclasses import dataclass, replace

from logicqa.logic.english.morphology import is_adverb, is_capitalised, is_indefinite, make_implicit_word
from logicqa.logic.english.syntax.noun_groups import EXCEPTIONS
from logicqa.logic.english.syntax.verbs import (
    add_subject_placeholder,
    find_main_verb,
    has_finite,
    is_auxiliary,
    is_fragment,
)
from logicqa.logic.english.vocabulary import (
    CONJUNCTIONS,
    CUES,
    FINITE_TAGS,
    PREPOSITIONS,
    WORDS,
    Phrases,
    Words,
    find_word,
    get_lower,
    get_span,
    get_tag,
    get_word_class,
    has_any,
    strip_punctuation,
)
from logicqa.logic.formula import Span

MARKERS = Phrases(CUES["markers"])
STRONG_CUES = Phrases(CUES["strong"])
_SAME_WORDS = Phrases(WORDS["same_words"])
_FACT_OPENERS = Phrases(CUES["implication"]["openers"])
_IMPLYING = Phrases(CUES["implication"]["verbs"])
_CONVERSE = Phrases(CUES["implication"]["converse"])
_INSIDE = Phrases(CUES["marker_places"]["inside"])
_MEDIAL = Phrases(CUES["strong"] | {"WHEN": "when, since, though, while, provided"})
_EXAMPLES = Phrases("e.g., i.e., see, such as, including, for example, for instance, like")
_LOGICAL = CONJUNCTIONS | {"not", "except", "unless", "only", "if", "when", "provided", "other"}
_DASHES = ("—", "--", "---", "-")


@dataclass(frozen=True, slots=True)
class Marker:
    phrase: str
    kind: str
    span: Span


def make_marker(words: Words) -> Marker:
    matched = MARKERS.match(words)
    return Marker(" ".join(word.lower for word in words), matched[1] if matched else "neutral", get_span(words))


def normalize_sentence(words: Words) -> tuple[Words, list[Marker]]:
    """The words without quotes, brackets, a speaker's label and the markers inside clauses, which are returned."""
    triples = zip(words, words[1:], words[2:], strict=False)
    hyphens = [word for left, word, right in triples if word.text == "-" and left.end + 1 == right.start]
    kept = [
        replace(word, text=",", lower=",", tag=",") if word.text in _DASHES and word not in hyphens else word
        for word in _remove_comment_clause(_remove_brackets(words))
        if not (word.text.isdigit() and not word.text.isascii())  # a footnote mark
        if word.text not in '"*_|' and not word.text.startswith("..") and (word.text != "'" or word.tag == "POS")
    ]
    kept = [replace(word, lower="'s") if word.text == "'" else word for word in kept]
    kept, markers = _extract_markers(_remove_label(strip_punctuation(kept)))
    kept = strip_punctuation(kept)
    for step in (
        _merge_word_pairs,
        _rewrite_exceptive_but,
        _rewrite_comma_not,
        _remove_but_before_only,
        _postpose_medial_clause,
        _postpose_exception,
        _rewrite_implication,
        _rewrite_truth_predicate,
        _rewrite_converse,
    ):
        kept = step(kept) if kept else kept
    return kept, markers


def _remove_comment_clause(words: Words) -> Words:
    """Remove an "as they often do" between two dashes, which changes no truth condition."""
    start = find_word(words, _DASHES)
    end = find_word(words, _DASHES, start + 1) if start else None
    if not start or not end or words[start + 1].lower != "as" or not is_auxiliary(words[end - 1]):
        return words
    return words[:start] + words[end + 1 - has_finite(words[:start]) :]


def _merge_word_pairs(words: Words) -> Words:
    """ "He or she" as "he"."""
    start = -1
    while matched := _SAME_WORDS.search(words, start + 1):
        start, end, one = matched
        compares = get_tag(words, start - 1)[:2] not in ("NN", ",", "JJ") or any(w.lemma == "do" for w in words[end:])
        if one == "and" and compares:
            continue  # "sings as well as Ann"
        written = " ".join(word.text for word in words[start:end]).replace(" / ", "/")
        tag = "CC" if one in CONJUNCTIONS else words[end - 1].tag
        merged = replace(words[start], text=written, lower=one, lemma=one, tag=tag, end=words[end - 1].end)
        words = [*words[:start], merged, *words[end:]]
    return words


def _rewrite_exceptive_but(words: Words) -> Words:
    """ "Everyone but Ann" as "everyone except Ann"."""
    return [
        replace(word, lower="except", tag="IN")
        if word.lower == "but" and _is_universal(get_lower(words, at - 1)) and (at == 1 or not has_finite(words[at:]))
        else word
        for at, word in enumerate(words)
    ]


def _rewrite_comma_not(words: Words) -> Words:
    """ "It is tea, not coffee" as "It is tea, but not coffee"."""
    at = max((index for index, word in enumerate(words) if word.lower == ","), default=0)
    tail = words[at + 1 :]
    if not at or get_lower(tail, 0) != "not" or has_finite(tail) or has_any(tail, get_word_class("no_contrast")):
        return words
    return [*words[: at + 1], make_implicit_word("but", "CC", tail[0]), *tail]


def _remove_but_before_only(words: Words) -> Words:
    """Rewrite "it stops, but only in a fire" as "it stops only in a fire"."""
    for index in range(1, len(words) - 2):
        if words[index].lower == "but" and words[index + 1].lower == "only" and words[index + 2].lower in PREPOSITIONS:
            return strip_punctuation(words[:index]) + words[index + 1 :]
    return words


def _is_universal(lower: str) -> bool:
    return is_indefinite(lower) and lower.startswith(("any", "every"))


def _postpose_exception(words: Words) -> Words:
    """ "Except for Ann, all must sign" as "All must sign, except for Ann"."""
    comma = find_word(words, (",",))
    needs = words[0].lower == "without" and any(word.lower in ("not", "no", "nobody") for word in words[comma:])
    if not comma or not (needs or EXCEPTIONS.match(words)) or STRONG_CUES.match(words) or has_finite(words[:comma]):
        return words
    return [*words[comma + 1 :], *([] if needs else [words[comma]]), *words[:comma]]


def _rewrite_truth_predicate(words: Words) -> Words:
    """ "The claim that it rained is false" as "It is false that it rained"."""
    lowers = [word.lower for word in words]
    if len(words) < 7 or lowers[0] != "the" or lowers[1] not in get_word_class("content_nouns") or lowers[2] != "that":
        return words
    verb = -3 if lowers[-2] == "not" else -2
    if lowers[verb] != "is" or lowers[-1] not in ("true", "false", "untrue") or not has_finite(words[3:verb]):
        return words
    return [make_implicit_word("it", "PRP", words[0]), *words[verb:], *words[2:verb]]


def _rewrite_converse(words: Words) -> Words:
    """ "If A, B, and vice versa" as "Iff A, B"."""
    matched = _CONVERSE.search(words, max(len(words) - 3, 0))
    cues = [index for index, word in enumerate(words) if word.lower == "if"]
    if not matched or matched[1] < len(words) or len(cues) != 1:
        return words
    return strip_punctuation(
        [
            replace(word, lower="iff") if index in cues else word
            for index, word in enumerate(words[: matched[0]])
            if not (word.lower == "only" and index + 1 in cues)
        ]
    )


def _rewrite_implication(words: Words) -> Words:
    """ "That it rains means that we stay" as "If it rains, we stay"."""
    opener = _FACT_OPENERS.match(words)
    verb = opener and _IMPLYING.search(words, opener[0] + 2)
    if not opener or not verb or not has_finite(words[opener[0] : verb[0]]):
        return words
    if words[verb[0] - 1].lower in ("not", "never", ",", "which") or words[opener[0]].tag in FINITE_TAGS:
        return words
    return [
        make_implicit_word("if", "IN", words[0]),
        *words[opener[0] : verb[0]],
        make_implicit_word(",", ",", words[verb[0]]),
        *words[verb[1] :],
    ]


def _remove_brackets(words: Words) -> Words:
    kept: Words = []
    index = 0
    while index < len(words):
        word = words[index]
        index += 1
        if word.text not in "([" or (end := find_word(words, (")", "]"), index)) is None:
            kept += [word] if word.text not in "()[]" else []
            continue
        inner, comma = [w for w in words[index:end] if w.text not in "(["], replace(word, text=",", lower=",", tag=",")
        is_abbreviation = (
            len(inner) == 1 and len(inner[0].text) > 1 and inner[0].text.isupper() and inner[0].lower != "not"
        )
        is_apposition = bool(kept and inner) and is_capitalised(kept[-1]) and inner[0].lower in ("a", "an", "the")
        is_remark = has_finite(inner) and not has_any(inner, _LOGICAL)
        if _EXAMPLES.match(inner) or is_abbreviation or is_remark:
            inner = []
        elif inner and (inner[0].lower in _LOGICAL or is_apposition):
            inner = [comma, *inner, comma] if end + 1 < len(words) and words[end + 1].text != "," else [comma, *inner]
        kept += inner
        index = end + 1
    return kept


def _remove_label(words: Words) -> Words:
    """Drop "Editorial:" and "Rule 3:"."""
    colon = find_word(words[:5], (":",))
    if not colon or has_finite(words[:colon]) or STRONG_CUES.search(words[:colon]) or MARKERS.match(words):
        return words
    doubted = any(word.lower in get_word_class("doubting") for word in words[:colon])
    return words if doubted or not has_finite(words[colon:]) else words[colon + 1 :]


def _extract_markers(words: Words) -> tuple[Words, list[Marker]]:
    kept, index = words[:1], 1
    markers: list[Marker] = []
    while index < len(words):
        after_comma = kept[-1].text == ","
        end, kind = (MARKERS if after_comma else _INSIDE).match(words, index) or (0, "")
        if not end or not (_is_set_off(words, end, kind) if after_comma else _is_inside(words, index, end)):
            kept.append(words[index])
            index += 1
            continue
        markers.append(make_marker(words[index:end]))
        if markers[-1].kind == "conclusion" and kept[-1].lower == "and" and not find_main_verb(words[end:]):
            clause = _expand_concluded_predicate(kept, strip_punctuation(words[end:]))
            words = words[:end] + (clause or words[end:])
            markers[-1] = markers[-1] if clause else replace(markers[-1], kind="neutral")
        if after_comma and len(kept) > 1:
            clause_follows = find_main_verb(words[end + 1 :])
            if not has_finite(kept) or (end + 1 < len(words) and clause_follows is None):
                kept.pop()
            elif kind == "contrast" and clause_follows and not STRONG_CUES.search(kept):  # "A, however, B"
                kept.append(make_implicit_word("but", "CC", words[index]))
        index = end + (after_comma or (get_lower(words, end) == "," and kept[-1].lower in CONJUNCTIONS))
    return kept, markers


def _is_set_off(words: Words, end: int, kind: str) -> bool:
    return get_lower(words, end) in (",", "") and kind not in ("otherwise", "then", "override")


def _is_inside(words: Words, start: int, end: int) -> bool:
    """Whether the words are a marker within a clause, unlike in "there is no doubt" and "after all the rain"."""
    ordinary = words[0].lower == "there" and words[start].lower == "no"
    ordinary |= words[start].lower == "after" and get_lower(words, end) not in (",", "")
    return not ordinary and words[start - 1].text not in ";:"


def _postpose_medial_clause(words: Words) -> Words:
    """ "The plan, if approved, will work" as "The plan will work if approved"."""
    first = find_word(words, (",",))
    if not first or not _MEDIAL.match(words, first + 1) or (last := find_word(words, (",",), first + 2)) is None:
        return words
    subject, rest = words[:first], words[last + 1 :]
    if (
        words[0].lower in PREPOSITIONS
        or is_adverb(words[0])
        or MARKERS.match(words)
        or STRONG_CUES.match(words)
        or not rest
    ):
        return words
    waits_for_verb = (
        find_main_verb(subject) is None and find_main_verb(rest) in (0, 1) and not rest[0].tag.startswith(("N", "PR"))
    )
    return subject + rest + words[first + 1 : last] if waits_for_verb or subject[-1].tag == "MD" else words


def _expand_concluded_predicate(before: Words, words: Words) -> Words | None:
    """The "cannot sell" of "is shut and therefore cannot sell", as a clause."""
    if not words or not (verb := find_main_verb(before)):
        return None
    describes = before[verb].lemma == "be" and (is_fragment(words) or words[0].lower in ("a", "an"))
    return add_subject_placeholder(words) if describes or words[0].tag in FINITE_TAGS else None
