"""Writes table rows and "label: value" lines as sentences."""

from dataclasses import replace

from logicqa.logic.dictionary import get_lemmas
from logicqa.logic.document.lexicon import get_pattern, get_singular, get_words, has_finite_verb, is_person_noun
from logicqa.logic.english.morphology import can_be, get_verb_lemma, is_participle
from logicqa.logic.english.tokenization.tokens import create_tokens, decapitalize, imply_tokens
from logicqa.logic.english.vocabulary import GIVEN_NAMES, Words, join_words, strip_punctuation

_MAX_NAME_WORDS = 6


def read_answer(words: Words) -> bool | None:
    """True for "Yes", False for "No", and None for anything else."""
    text = join_words(strip_punctuation(words)).rstrip(" \ufe0f")
    if get_pattern("affirmation").fullmatch(text):
        return True
    return False if get_pattern("denial").fullmatch(text) else None


def is_answer(words: Words) -> bool:
    """Whether `words` are "Yes", "No" or a reply that decides nothing, such as "Unknown"."""
    return get_pattern("answer").fullmatch(join_words(words)) is not None


def compose_row(headers: list[Words], cells: list[Words]) -> list[Words]:
    """The sentences that a row states. The first cell names its subject, or is the condition of a rule."""
    if len(cells) < 2 or not strip_punctuation(cells[0]):
        return []
    key_header, key = join_words(headers[0]), strip_punctuation(cells[0])
    columns = [
        (strip_punctuation(header), strip_punctuation(cell))
        for header, cell in zip(headers[1:], cells[1:], strict=False)
    ]
    columns = [(header, cell) for header, cell in columns if header and cell]
    if get_pattern("condition_header").fullmatch(key_header) and is_clause(key):
        condition = imply_tokens("If", key) + decapitalize(key[key[0].lower in ("if", "when") :])
        return [
            condition + imply_tokens(",", cell) + decapitalize(cell)
            for header, cell in columns
            if get_pattern("consequence_header").fullmatch(join_words(header)) and is_clause(cell)
        ]
    if is_clause(key) or len(key) > _MAX_NAME_WORDS:
        return []
    if get_pattern("feature_header").fullmatch(key_header):  # the columns are the subjects
        fields = [compose_field(header, False, key, cell) for header, cell in columns]
    else:
        is_class = key[0].lower not in GIVEN_NAMES and is_person_noun(key[-1].lower) and key_header != "name"
        is_class &= bool(get_lemmas(key[-1].lower)) or key_header in get_words("class_headers")
        fields = [compose_field(key, is_class, header, cell) for header, cell in columns]
    return [field for field in fields if field]


def compose_field(subject: Words, is_class: bool, label: Words, value: Words) -> Words:
    """The sentence that gives `subject` the `value` for `label`, or no words if that is not a plain fact."""
    answer = read_answer(value)
    label = [word for word in decapitalize(label) if word.text != "?"]
    if not label:
        return []
    if is_class:
        subject = decapitalize(subject)
        subject = (
            imply_tokens("No" if answer is False else "Every", subject) + subject[:-1] + _singularize(subject[-1:])
        )
    if answer is not None:
        predicate = _compose_predicate(label, is_negated=answer is False and not is_class)
        return subject + predicate + create_tokens(".", value[-1].end) if subject and predicate else []
    if is_answer(value) or not any(word.text[0].isalnum() for word in value):
        return []
    if subject and value[0].lower in get_words("auxiliaries") and value[0].text.islower():
        return subject + value
    if is_clause(value) or _starts_with_verb(label) or any(word.text in ",;" for word in value):
        return []
    if subject and join_words(label) in get_words("class_headers") and is_person_noun(value[-1].lower):
        return subject + imply_tokens(f"is {_get_article(value)}", value) + decapitalize(value)
    owner = imply_tokens("of", label) + decapitalize(subject) if is_class else imply_tokens("of", label) + subject
    return imply_tokens("The", label) + label + (owner if subject else []) + imply_tokens("is", value) + value


def _compose_predicate(label: Words, is_negated: bool) -> Words:
    """A yes/no label as a verb phrase: "May sign contracts", "Needs approval", "Eligible", "Manager", "Parking"."""
    first, negator = label[0].lower, " not" if is_negated else ""
    if first in get_words("auxiliaries") - {"has", "have"}:
        return label[:1] + imply_tokens(negator, label) + label[1:]
    if first == "has" or _starts_with_verb(label):
        return imply_tokens(f"does not {get_verb_lemma(first)}", label) + label[1:] if is_negated else label
    if is_person_noun(label[-1].lower) and len(label) < 3:
        return imply_tokens(f"is{negator} {_get_article(label)}", label) + label
    is_state = (can_be(first, "ADJ") or is_participle(first)) and (
        len(label) == 1 or label[1].lower in get_words("prepositions")
    )
    if is_state or first in get_words("prepositions"):
        return imply_tokens(f"is{negator}", label) + label
    if is_participle(label[-1].lower):  # "Approval required"
        return []
    return imply_tokens("does not have" if is_negated else "has", label) + label


def _starts_with_verb(label: Words) -> bool:
    first = label[0].lower if label else ""
    if first in get_words("auxiliaries"):
        return True
    is_inflected = first.endswith("s") and can_be(first, "VERB") and get_verb_lemma(first) != first
    return is_inflected and (len(label) > 1 or not can_be(first, "NOUN")) and not is_participle(label[-1].lower)


def _singularize(words: Words) -> Words:
    if words[0].lower in get_words("collectives"):
        return imply_tokens("person", words) if words[0].lower == "people" else words + imply_tokens("member", words)
    singular = get_singular(words[0].lower)
    return [replace(words[0], text=singular, lower=singular, lemma=singular)]


def _get_article(words: Words) -> str:
    return "an" if words[0].lower[0] in "aeiou" else "a"


def is_clause(words: Words) -> bool:
    return has_finite_verb(" ".join(word.text for word in words))
