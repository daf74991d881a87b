"""Restricts a segment by the footnotes and the scopes of its sentence."""

from dataclasses import replace

from logicqa.logic.document import Block, Document, Scope, ScopeKind
from logicqa.logic.document.lexicon import get_pattern, get_singular, get_words, has_finite_verb, split_words
from logicqa.logic.english.morphology import is_in_dictionary
from logicqa.logic.english.tokenization.segment import Restriction, Segment
from logicqa.logic.english.tokenization.tokens import create_tokens, decapitalize, imply_tokens, tokenize
from logicqa.logic.english.vocabulary import GIVEN_NAMES, Words, join_words, strip_punctuation
from logicqa.logic.formula import Span
from logicqa.logic.reading import Force


def get_scope_key(text: str) -> str:
    """The words of a scope in the singular, without articles or "only"."""
    return " ".join(get_singular(word) for word in split_words(text) if word not in ("the", "a", "an", "all", "only"))


def attach_footnote(document: Document, segment: Segment, footnote: Block) -> Span | None:
    """Append a footnote that is a condition to `segment`, and return its span. Any other limit hedges `segment`."""
    text, sentences = document.get_content(footnote.span), document.get_sentences(footnote)
    if len(sentences) == 1 and get_pattern("footnote_condition").match(text):
        segment.words = strip_punctuation(segment.words) + decapitalize(tokenize(document, sentences[0].span))
        segment.anchors += (sentences[0].span,)
        return sentences[0].span
    may_limit = get_pattern("limitation").search(text) or not has_finite_verb(text)
    if may_limit and not get_pattern("citation").search(text):
        segment.force = Force.HEDGED
    return None


def prepend_condition(document: Document, segment: Segment, scope: Scope) -> None:
    segment.words = tokenize(document, scope.span) + create_tokens(",", scope.span[1]) + decapitalize(segment.words)
    segment.anchors += (scope.span,)


def build_restriction(document: Document, scope: Scope) -> Restriction:
    words, text = tokenize(document, scope.span), document.get_content(scope.span)
    phrase = [word for word in words if word.lower != "only"] or words
    if scope.kind is ScopeKind.GROUP:
        opening, phrase = "you are", [replace(word, text=word.lower) for word in phrase]
        if len(phrase) == 3 and phrase[1].lower == "and":  # "Interns and trainees" covers each
            phrase[1:2] = imply_tokens("or", phrase[2:])
    else:
        line_before = document.content[max(0, scope.span[0] - 12) : scope.span[0]].rpartition("\n")[2]
        preposition = next((word for word in split_words(line_before)[-1:] if word in get_words("prepositions")), "on")
        needs_article = get_singular(phrase[-1].lower) in get_words("variants") and phrase[0].lower != "the"
        opening = f"you are {preposition} the" if needs_article else f"you are {preposition}"
    membership = Segment(imply_tokens(opening, phrase) + phrase, scope.span, Force.SUPPOSED)
    return Restriction(scope.kind, text, get_scope_key(text), membership)


def is_unrestricted(words: Words, key: str) -> bool:
    """Whether a sentence holds outside the scope with `key`: it names that scope itself, or classifies a person."""
    text = join_words(words)
    is_name = words[0].lower in GIVEN_NAMES or words[0].lower == "you" or not is_in_dictionary(words[0].lower)
    if is_name and get_pattern("classification").match(text):
        return True
    before, separator, _ = f" {get_scope_key(text)} ".partition(f" {key} ")
    previous_words = before.split()
    if not separator:
        return False
    if previous_words and previous_words[-1] in get_words("scope_prepositions"):
        return True
    return set(previous_words) <= get_words("determiners")  # it is the subject
