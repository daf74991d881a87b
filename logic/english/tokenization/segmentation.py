"""Segments a document or a claim, and refuses one that is empty, too long or not English."""

import re
from functools import lru_cache
from itertools import islice

from logicqa.logic.document import Document, ScopeKind, to_document
from logicqa.logic.document.lexicon import get_words
from logicqa.logic.document.sentences import split_sentences
from logicqa.logic.english.morphology import is_in_dictionary
from logicqa.logic.english.tokenization.composition import compose_segments
from logicqa.logic.english.tokenization.scopes import get_scope_key
from logicqa.logic.english.tokenization.segment import Segment
from logicqa.logic.english.tokenization.tokens import tokenize
from logicqa.logic.english.vocabulary import Words, get_word_class, join_words, strip_punctuation
from logicqa.logic.errors import InputError, LimitError

MAX_SENTENCE_WORDS = 2_000
_SAMPLE_WORDS = 2_000
_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")


def segment_document(document: Document, name: str = "text") -> list[Segment]:
    """The segments of `document`. `name` is the parameter that an error names."""
    return _validate_segments(document, compose_segments(document), name)


def segment_claim(claim: str, document: Document | None = None, name: str = "claim") -> list[Segment]:
    """The sentences of `claim`. A phrase that names a scope of `document` moves to `Segment.scope_key`."""
    if not isinstance(claim, str):
        raise InputError(f"the {name} must be a str, not {type(claim).__name__}")
    parsed = to_document(claim, name)
    if any(block.connective for block in parsed.blocks):
        return segment_document(parsed, name)
    spans = [span for block in parsed.blocks for span in split_sentences(parsed.content, block.span)]
    segments = [Segment(tokenize(parsed, span), span) for span in spans]
    keys = _get_scope_keys(document) if document else set()
    for segment in segments if keys else ():
        segment.words, segment.scope_key = _split_scope_phrase(segment.words, keys)
    return _validate_segments(parsed, segments, name)


def require_english(text: str | Document, name: str) -> None:
    """Raise an `InputError` about "the `name`" if `text` is in another language. This loads no pipeline."""
    _require_english(to_document(text, name), name)


@lru_cache(maxsize=1)  # a knowledge base checks many claims against one document
def _get_scope_keys(document: Document) -> set[str]:
    scopes = {scope for sentence in document.sentences for scope in sentence.scopes}
    return {get_scope_key(document.get_content(each.span)) for each in scopes if each.kind is not ScopeKind.CONDITION}


def _split_scope_phrase(words: Words, keys: set[str]) -> tuple[Words, str]:
    """ "Delivery is free on the Gold plan" as "Delivery is free" and the key of "Gold plan"."""
    body = strip_punctuation(words)
    if body and body[0].lower in get_words("scope_prepositions"):
        comma = next((index for index, word in enumerate(body) if word.text == ","), 0)
        if (key := get_scope_key(join_words(body[1:comma]))) in keys:
            return words[comma + 1 :], key
    for index in range(2, len(body) - 1):
        is_adjunct = body[index].lower in get_words("scope_prepositions") and body[index - 1].lower not in get_words(
            "auxiliaries"
        ) | {"not"}
        if is_adjunct and (key := get_scope_key(join_words(body[index + 1 :]))) in keys:
            return body[:index] + words[len(body) :], key
    return words, ""


def _validate_segments(document: Document, segments: list[Segment], name: str) -> list[Segment]:
    if not segments:
        raise InputError(f"the {name} holds no words" if document.text.strip() else f"the {name} is empty")
    for segment in segments:
        if len(segment.words) > MAX_SENTENCE_WORDS:
            location = document.quote(segment.span).location
            raise LimitError(
                f"the sentence at {location} of the {name} is longer than the limit of {MAX_SENTENCE_WORDS:,} words"
            )
    _require_english(document, name)
    return segments


def _require_english(document: Document, name: str) -> None:
    texts = (document.get_content(sentence.span) for sentence in document.sentences)
    words = list(islice((word for text in texts for word in _WORD.findall(text)), _SAMPLE_WORDS))
    letters = "".join(words)
    is_foreign_script = sum(letter > "\u024f" for letter in letters) > len(letters) / 2
    lower_words = [word for word in words if word.islower()]
    common_count = sum(word in get_word_class("common") for word in lower_words)
    known_count = sum(word in get_words("function") or is_in_dictionary(word) for word in lower_words)
    word_count = len(lower_words)
    if is_foreign_script or (word_count >= 6 and known_count < 0.4 * word_count and common_count < 0.2 * word_count):
        raise InputError(f"the {name} does not look like English, the only language that logicqa reads")
