"""The content words of a predication by their role, which is how a question is compared with a rule."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto
from itertools import product

from logicqa.logic.english.morphology import get_noun_lemma, is_base_verb
from logicqa.logic.question.lexicon import (
    COORDINATORS,
    EXAMPLES,
    OPPOSITE_PREPOSITIONS,
    PREPOSITIONS,
    RELATIVIZERS,
    UNRESTRICTIVE,
    get_class,
)
from logicqa.logic.question.phrases import (
    Phrase,
    Terms,
    find_head,
    find_index,
    get_lower,
    get_specific_terms,
    get_terms,
    is_adverb,
    names_party,
    remove_parentheses,
    remove_phrases,
    split_conjuncts,
    split_phrase,
    trim_phrase,
)
from logicqa.logic.question.predications import Predication
from logicqa.logic.question.results import Modality
from logicqa.logic.reading import Word


class Agent(Enum):
    ADDRESSEE = auto()  # "you"
    SPEAKER = auto()  # "I", "we"
    CLASS = auto()  # "employees", "my landlord"
    NAME = auto()
    UNNAMED = auto()  # someone who acts on the subject, which is a party: "you will be told"
    NONE = auto()  # the subject is a thing, or the clause is passive


@dataclass(frozen=True, slots=True)
class Slot:
    """A subject, an object or a prepositional phrase. A question fills it by naming one of its `alternatives`."""

    words: Phrase
    alternatives: tuple[Terms, ...]
    heads: Terms
    is_theme: bool  # the object, or the subject of a passive

    def is_filled_by(self, terms: Terms) -> bool:
        return not self.alternatives or any(each <= terms for each in self.alternatives)


@dataclass(frozen=True, slots=True)
class Frame:
    agent: Agent
    agent_terms: Terms
    verbs: Terms  # empty if the verb is "be"
    slots: tuple[Slot, ...]
    terms: Terms  # of the verbs and the slots, without verbs of giving or getting and without generic nouns
    is_activity: bool  # it has no action, as in "Smoking is prohibited"
    is_deictic: bool  # it has "this" or "it" for something that it does not name


def build_frame(predication: Predication) -> Frame:
    subject, action = predication.subject, remove_phrases(predication.action, UNRESTRICTIVE)
    all_terms = get_specific_terms(action)
    verbs, complements, is_passive = _split_verbs(remove_parentheses(action))
    agent = _classify_agent(subject)
    is_adjectival = not any(word.tag in ("VBN", "VBD") for word in action[1:3])
    slots = list(_iter_slots(complements, not is_passive))
    is_possession = (
        get_lower(subject, 0) == "your" and predication.modality is Modality.MAY
    )  # "your card may be blocked"
    if is_passive and agent in (Agent.ADDRESSEE, Agent.SPEAKER) and action[0].lemma == "be" and not is_adjectival:
        agent = Agent.UNNAMED
    elif agent is Agent.NONE or (is_passive and agent is Agent.NAME):
        agent = Agent.UNNAMED if is_passive and is_possession else Agent.NONE
        slots = [*_iter_slots(remove_parentheses(subject), is_passive or not verbs), *slots]
        all_terms |= get_specific_terms(subject)
    aspectual = get_terms(
        word for word in action[:1] if word.lemma in get_class("aspectual_verbs") and not get_terms([word]) <= verbs
    )
    words = (*subject, *action)
    is_deictic = any(
        word.lower in get_class("demonstratives")
        and get_noun_lemma(get_lower(words, index + 1)) not in get_class("document_nouns")
        for index, word in enumerate(words)
    )
    return Frame(agent, get_terms(subject), verbs, tuple(slots), all_terms - aspectual, not action, is_deictic)


def _classify_agent(subject: Phrase) -> Agent:
    head = find_head(subject)
    if head is None:
        return Agent.NONE
    is_own = subject[0].lower in ("my", "our") and get_noun_lemma(head.lower) in get_class("own_parties")
    if head.lower in ("you", "i", "we") or is_own:
        return Agent.ADDRESSEE if head.lower == "you" else Agent.SPEAKER
    if names_party(subject):
        return Agent.CLASS
    return Agent.NAME if head.text[0].isupper() and subject[0].tag not in ("DT", "PRP$") else Agent.NONE


def _split_verbs(action: Phrase) -> tuple[Terms, Phrase, bool]:
    """The main verbs, the other words, and whether the first verb is passive."""
    start = 0
    while start + 1 < len(action) and action[start].lemma in get_class("aspectual_verbs") | {"be", "have"}:
        following = start + 1 + (action[start + 1].lower in ("to", "on") or is_adverb(action[start + 1]))
        tag = action[following].tag if following < len(action) else ""
        is_predicative = (
            action[start].lemma == "be" and tag == "JJ" and get_lower(action, following + 1) in PREPOSITIONS | {""}
        )
        if not (tag.startswith("VB") or is_predicative):
            break
        start = following
    is_passive = start > 0 and action[0].lemma in ("be", "have") and action[start].tag in ("VBN", "VBD", "JJ")
    is_passive = is_passive and action[start].lemma not in get_class("receiving_verbs")
    verb_indices = {start} if action else set()
    for index in range(start + 1, len(action)):
        is_conjunct = action[index - 1].lower in COORDINATORS | {","} and action[index].lower not in PREPOSITIONS
        continues_series = index - 2 in verb_indices or (
            index - 3 in verb_indices and action[index - 2].lower in (",", "to")
        )
        has_verb_form = (
            action[index].tag == action[start].tag != "JJ"
            and action[index].dep not in ("amod", "compound")
            and action[index].tag.startswith("VB")
        ) or (continues_series and is_base_verb(action[index].lower) and action[index].tag != "NNS")
        if is_conjunct and has_verb_form:
            verb_indices.add(index)
    rest = tuple(word for index, word in enumerate(action) if index > start and index not in verb_indices)
    return get_terms(action[index] for index in verb_indices), rest, is_passive


def _iter_slots(words: Phrase, starts_with_theme: bool) -> Iterator[Slot]:
    examples = EXAMPLES.search(words)
    words, example_words = (words[: examples[0]], words[examples[1] :]) if examples else (words, ())
    words = trim_phrase(words)
    is_theme = starts_with_theme
    while words:
        end = 1
        while (end := find_index(words, _starts_slot, end)) < len(words) and words[end - 1].lower in COORDINATORS | {
            ","
        }:
            end += 1
        conjuncts = split_conjuncts(words[:end]) + (split_conjuncts(example_words) if end == len(words) else [])
        nominals = [each[: find_index(each, lambda word: word.lower == "of", 1)] for each in conjuncts]
        nominals += [
            each[len(nominal) :]
            for each, nominal in zip(conjuncts, nominals, strict=True)
            if not get_specific_terms(nominal)
        ]
        alternatives = tuple(terms for each in nominals if (terms := get_specific_terms(each)))
        heads = get_terms(head for each in nominals if (head := find_head(each)))
        if alternatives or heads:
            yield Slot(words[:end], alternatives, heads, is_theme)
            is_theme = False
        words = words[end:]


def split_enumeration(action: Phrase) -> tuple[Phrase, list[Phrase]]:
    """The preposition "for", if it governs the enumeration "A, B and C" that ends `action`, and the members."""
    comma = find_index(action, lambda word: word.lower == ",")
    parts = split_phrase(action[comma:], lambda word: word.lower == ",")
    if (
        not parts
        or not any(word.lower in ("and", "or") for word in parts[-1])
        or (len(parts) == 1 and parts[0][0].lower in COORDINATORS)
    ):
        return (), []
    if parts[-1][0].lower not in COORDINATORS:
        parts[-1:] = split_conjuncts(parts[-1])
    starts = (
        index for index in range(comma) if not index or _starts_slot(action[index]) or EXAMPLES.match(action, index)
    )
    start = max(starts) + 1
    members = [trim_phrase(member) for member in (action[start:comma], *parts)]
    return action[start - 1 : start] if action[start - 1].lower == "for" else (), [each for each in members if each]


def have_opposite_prepositions(first: Phrase, second: Phrase) -> bool:
    """Whether one word follows opposite prepositions in the two: "before 6 pm" and "after 6 pm"."""
    governors, other_governors = _find_prepositions(first), _find_prepositions(second)
    return any(
        governors[term].isdisjoint(other_governors[term])
        and any(frozenset(pair) in OPPOSITE_PREPOSITIONS for pair in product(governors[term], other_governors[term]))
        for term in governors.keys() & other_governors.keys()
    )


def _find_prepositions(words: Phrase) -> dict[str, set[str]]:
    """For each term, the nearest preposition before each of its occurrences."""
    governors: dict[str, set[str]] = {}
    preposition = ""
    for word in words:
        preposition = word.lower if word.lower in PREPOSITIONS - {"of"} else preposition
        for term in get_terms([word]):
            governors.setdefault(term, set()).add(preposition)
    return governors


def _starts_slot(word: Word) -> bool:
    return word.lower in PREPOSITIONS - {"of"} or word.lower in RELATIVIZERS
