"""What a heading, a label or a lead-in does to the sentences under it."""

from dataclasses import dataclass

from logicqa.logic.document.lexicon import (
    get_given_names,
    get_pattern,
    get_singular,
    get_words,
    has_finite_verb,
    is_known_word,
    is_person_noun,
    split_words,
)
from logicqa.logic.document.source import IGNORED, get_content, trim_span
from logicqa.logic.document.types import Scope, ScopeKind, Status
from logicqa.logic.formula import Span

_MAX_GROUP_WORDS = 4
_MAX_LABEL_WORDS = 8


@dataclass(frozen=True, slots=True)
class Effect:
    """The status and the scopes that a block passes down. The default passes sentences through unchanged."""

    status: Status = Status.ASSERTED
    scopes: tuple[Scope, ...] = ()

    def combine(self, inner: Effect) -> Effect:
        status = inner.status if self.status is Status.ASSERTED else self.status
        return Effect(status, self.scopes + inner.scopes)


def classify_title(content: str, span: Span) -> Effect | None:
    """The effect of a heading or a label, or None if its words say nothing about that."""
    text = get_content(content, span).rstrip(":. ")
    words = split_words(text)
    if not words or text.endswith("?"):
        return Effect(Status.SUPPOSED) if get_pattern("supposed_title").search(text) else Effect()
    if get_pattern("subordinator").match(text) and len(words) > 1 and not get_pattern("question").match(text):
        return restrict(content, ScopeKind.CONDITION, span)
    for status in (Status.DENIED, Status.SUPPOSED, Status.QUOTED):
        if get_pattern(f"{status}_title").search(text):
            return Effect(status)
    if get_pattern("neutral_title").fullmatch(text):
        return Effect()
    start = get_pattern("restriction").search(content[span[0] : span[1]].replace(IGNORED, " "))
    phrase_span = (span[0] + start.end(), span[1]) if start else span
    phrase = [word for word in split_words(get_content(content, phrase_span)) if word != "only"]
    if phrase and _is_group(phrase, allows_singular=start is not None):
        return restrict(content, ScopeKind.GROUP, phrase_span)
    if start or "only" in (words[0], words[-1]) or _is_variant(words):
        return restrict(content, ScopeKind.CONTEXT, phrase_span)
    return Effect() if get_singular(words[-1]) in get_words("topics") else None


def classify_label(content: str, span: Span, governs_rules: bool = False) -> Effect:
    """The effect of a verbless label before a colon. An unknown one is the topic of rules, and restricts a fact."""
    words = split_words(get_content(content, span))
    effect = classify_title(content, span)
    if words and words[0] in get_given_names() | get_words("honorifics") and not (effect and effect.scopes):
        return Effect(Status.QUOTED)
    if effect or governs_rules:
        return effect or Effect()
    is_speaker = is_proper_name(get_content(content, span).rstrip(":")) or names_speaker_role(words)
    return Effect(Status.QUOTED) if is_speaker else restrict(content, ScopeKind.CONTEXT, span)


def names_speaker_role(words: list[str]) -> bool:
    """Whether a label names who speaks by a role: "Economist", "Art critic", "Editorial"."""
    return any(word in get_words("authors") or is_person_noun(word) for word in words[-1:] + words[:1])


def classify_lead_in(content: str, span: Span, governs_rules: bool = False) -> Effect:
    """The effect of a sentence that points to the text after it. `governs_rules` says that all of that is rules."""
    text = get_content(content, span)
    if text.endswith("?"):
        return Effect(Status.SUPPOSED)
    is_label = len(split_words(text)) <= _MAX_LABEL_WORDS and not has_finite_verb(text)
    if is_label and not get_pattern("reporting_lead_in").search(text):
        return classify_label(content, span, governs_rules)
    if get_pattern("reporting_lead_in").search(text):
        return Effect() if get_pattern("authority").search(text) else Effect(Status.QUOTED)
    if get_pattern("agreement_lead_in").search(text) and not get_pattern("subordinator").match(text):
        return Effect()
    raw = content[span[0] : span[1]].replace(IGNORED, " ")
    if get_pattern("application").search(raw):
        return classify_scope_statement(content, span)
    if get_pattern("subordinator").match(text) and raw.count(",") <= 1:
        condition, _, remainder = raw.partition(",")
        if not remainder or get_pattern("consequence_pointer").fullmatch(remainder.strip()):
            return restrict(content, ScopeKind.CONDITION, (span[0], span[0] + len(condition)))
    if get_pattern("nonassertive_lead_in").search(text):
        return Effect(Status.SUPPOSED)
    if start := get_pattern("restriction").match(raw):
        return classify_label(content, (span[0], span[0] + max(raw.find(","), start.end())))
    if text.endswith(".") and not get_pattern("list_pointer").search(text[-30:]):
        is_assertive = True
    elif get_pattern("duty_lead_in").search(text):
        is_assertive = governs_rules and not get_pattern("fronted").match(text)
    else:
        has_topic = any(get_singular(word) in get_words("topics") for word in split_words(text))
        is_assertive = governs_rules or has_topic or get_pattern("assertive_lead_in").search(text) is not None
    return Effect() if is_assertive else Effect(Status.SUPPOSED)


def classify_scope_statement(content: str, span: Span) -> Effect:
    """The effect of "This section applies only to managers", or of "... is no longer in force"."""
    application = get_pattern("application").search(content[span[0] : span[1]].replace(IGNORED, " "))
    if application is None or get_pattern("negation").search(application.string, 0, application.start()):
        return Effect(Status.SUPPOSED)
    phrase_span = (span[0] + application.end(), span[1])
    text = get_content(content, phrase_span)
    words = split_words(text)
    if get_pattern("subordinator").match(text):
        return restrict(content, ScopeKind.CONDITION, phrase_span)
    return restrict(content, ScopeKind.GROUP if words and _is_group(words) else ScopeKind.CONTEXT, phrase_span)


def is_proper_name(title: str) -> bool:
    """Whether `title` is only a name, such as "Kenya", and so restricts its section to what it names."""
    words = split_words(title)
    parts = [part for word in words for part in word.split("-")]
    is_abstract = title.lower().removesuffix("s").endswith(tuple(get_words("abstract_suffixes")))
    return (
        0 < len(words) <= 2
        and title.istitle()
        and not is_abstract
        and all(part.isalpha() and not is_known_word(part) for part in parts)
    )


def is_run_in_heading(sentence: str) -> bool:
    """Whether the first sentence of a paragraph is only its title: "Grant of License."."""
    words = sentence.split()
    if len(words) > _MAX_LABEL_WORDS or not sentence.endswith(".") or sentence.isupper():
        return False
    is_capitalised = all(word[0].isupper() or word in get_words("function") for word in words)
    return is_capitalised and not get_pattern("answer").match(sentence) and not has_finite_verb(sentence)


def is_labelled_sentence(label: str, body: str) -> bool:
    """Whether "`label`: `body`" is a sentence under a label, and not a field with its value or a list."""
    if not body or get_pattern("answer").fullmatch(body) or get_pattern("list_pointer").search(label):
        return False
    if has_finite_verb(label) and not get_pattern("subordinator").match(label):
        return False
    is_short_value = (body[0].islower() or len(body.split()) < 3) and not body.endswith(".")
    return has_finite_verb(body) or not (is_short_value or body[0].islower())


def restrict(content: str, kind: ScopeKind, span: Span) -> Effect:
    start, end = trim_span(content, *span)
    while end > start and content[end - 1] in f":.,{IGNORED}":
        end -= 1
    has_words = bool(split_words(content[start:end]))
    return Effect(scopes=(Scope(kind, (start, end)),)) if has_words else Effect(Status.SUPPOSED)


def _is_group(words: list[str], allows_singular: bool = False) -> bool:
    """Whether `words` are a plural noun phrase for people: "part-time staff", "members who live abroad"."""
    modifier_count = next((i for i, word in enumerate(words) if i and word in get_words("function")), len(words))
    head = words[modifier_count - 1]
    is_plural = get_singular(head) != head or head in get_words("collectives")
    return modifier_count <= _MAX_GROUP_WORDS and (is_plural or allows_singular) and is_person_noun(head)


def _is_variant(words: list[str]) -> bool:
    """Whether `words` name one of several plans, places, platforms or periods."""
    has_modifier = len(words) > 1 and not set(words) & (get_words("function") | get_words("topics"))
    is_kind = has_modifier and bool({get_singular(words[0]), get_singular(words[-1])} & get_words("variants"))
    return is_kind or get_pattern("context_name").search(" ".join(words)) is not None
