"""Starts the event of a verb or predicate adjective, and adds the parts that need no recursion."""

from logicqa.logic.english.morphology import (
    get_verb_lemma,
    is_passive_participle,
    make_implicit_word,
)
from logicqa.logic.english.semantics.adjectives import parse_degree
from logicqa.logic.english.semantics.events import Event
from logicqa.logic.english.semantics.properties import (
    get_positive_base,
)
from logicqa.logic.english.semantics.wording import (
    render_words,
)
from logicqa.logic.english.syntax.clauses import (
    Adjective,
    Adverb,
    Measure,
    NounPhrase,
    Phrase,
    PrepositionalPhrase,
)
from logicqa.logic.english.syntax.quantities import parse_measure
from logicqa.logic.english.syntax.verb_groups import VerbGroup
from logicqa.logic.english.vocabulary import (
    WORDS,
    Phrases,
    UnreadableError,
    get_word_class,
    join_words,
)
from logicqa.logic.formula import (
    Quantity,
    Term,
)

_STATUSES = Phrases(WORDS["statuses"])


def start_event(group: VerbGroup, complements: list[Phrase], subject: Term) -> tuple[Event, list[Phrase]]:
    """The event of a verb or a predicate adjective, and the complements that remain to be added."""
    first = complements[0] if complements else None
    if (
        group.passive
        and group.verb in get_word_class("locating")
        and isinstance(first, PrepositionalPhrase)
        and first.preposition != "by"
    ):
        group = group._replace(verb="be", passive=False)
    if isinstance(first, Measure) and group.verb in WORDS["amounting"]:
        comparator = WORDS["amounting"][group.verb]
        words = (
            [make_implicit_word(comparator, "IN", first.words[0]), *first.amount] if comparator else list(first.amount)
        )
        event = Event(["be"], {"subject": subject}, group._replace(verb="be", passive=False))
        event.add_role("amount", interpret_measure(Measure(tuple(words)), event, group.verb))
        return event, [*filter(None, [first.content]), *complements[1:]]
    if group.is_copular and not complements:
        raise UnreadableError('"be" has no complement')
    index = int(isinstance(first, Measure) and len(complements) > 1)  # "20 days late"
    adjective = complements[index] if group.is_copular else None
    word = adjective.words[-1] if isinstance(adjective, Adjective) else group.words[-1] if group.passive else None
    rest = [each for each in complements if each is not adjective] if isinstance(adjective, Adjective) else complements
    status = _STATUSES.match([word]) if word else None
    if status and not (rest and (isinstance(rest[0], NounPhrase) or rest[0].words[0].lower in ("by", "from"))):
        group = group.negate() if status[1].startswith("not") else group
        verb = status[1].removeprefix("not ")
        return Event([verb], {"object": subject}, group._replace(verb=verb, passive=True)), rest
    if not isinstance(adjective, Adjective):
        return Event([group.verb], {"object" if group.passive else "subject": subject}, group), complements
    lower, degree = parse_degree(adjective)
    is_measured = any(isinstance(getattr(each, "complement", each), Measure) for each in rest)  # "absent for five days"
    if (base := get_positive_base(lower)) and not (group.modifiers or degree or is_measured):
        lower, group = base, group.negate(inner=bool(group.modality))
    if is_passive_participle(lower):
        verb = get_verb_lemma(lower)
        return Event([verb], {"object": subject}, group._replace(verb=verb, passive=True), degree), rest
    return Event([lower], {"subject": subject}, group, degree), rest


def add_adverb(event: Event, phrase: Adverb | Adjective) -> None:
    text = join_words(phrase.words)
    is_time_adverb = isinstance(phrase, Adverb) and phrase.kind == "time"
    event.is_dated |= is_time_adverb and phrase.words[-1].lower == "year"
    if (
        len(phrase.words) > 1
        and phrase.words[0].lower in get_word_class("intensifiers")
        and phrase.words[-1].lower in get_word_class("manner_adverbs")
    ):
        event.adjuncts[text] = "manner"
        event.add_adverb(phrase.words[-1].lower)
    event.add_adverb(text, is_time_adverb and phrase.words[0].lower not in ("every", "each"))


def chain_verb(event: Event, group: VerbGroup) -> None:
    """Make "wants to sell" the one predicate "want sell". The roles and modifiers so far stay with the first verb."""
    suffix = f" {len(event.predicate)}"
    controller = "object" if event.group.passive else "subject"
    event.roles = {role if role == "subject" else role + suffix: term for role, term in event.roles.items()}
    event.adjuncts = {name + suffix * (name + suffix in event.roles): kind for name, kind in event.adjuncts.items()}
    event.predicate += ["be"] * group.passive + [group.verb]
    event.modifiers += [modifier + suffix for modifier in group.modifiers]
    event.is_monotone &= controller == "subject" and not group.modifiers
    event.group = event.group._replace(verb=group.verb if not group.is_copular else "become", progressive=False)


def interpret_measure(phrase: Measure, event: Event, dimension: str = "") -> Quantity:
    quantity = parse_measure(list(phrase.amount), event.group.verb if dimension in ("", "object") else dimension)
    if quantity is None:
        raise UnreadableError(f'the amount "{render_words(phrase.words)}" could not be read')
    return quantity
