"""Reads the subject, the modality and the action of a main clause."""

from dataclasses import dataclass

from logicqa.logic.english.morphology import is_base_verb
from logicqa.logic.question.clauses import HAVE, YOU, Clause, make_clause, parse_clause, skip_adverbs, starts_with_verb
from logicqa.logic.question.lexicon import MODALS, PREPOSITIONS, get_class
from logicqa.logic.question.phrases import LIST_MARKER, Phrase, find_index, get_lower, get_terms, make_word
from logicqa.logic.question.results import Modality

_MODALITIES = {  # by the key of the `modals` table: when affirmed, and when denied
    "MAY": (Modality.MAY, Modality.MUST_NOT),
    "MIGHT": (Modality.MAY, Modality.MAY),
    "MUST": (Modality.MUST, Modality.MUST_NOT),
    "NEED": (Modality.MUST, Modality.NEED_NOT),
    "SHOULD": (Modality.SHOULD, Modality.SHOULD_NOT),
    "WILL": (Modality.WILL, Modality.WILL_NOT),
    "FORBIDDEN": (Modality.MUST_NOT, Modality.MAY),
    "EXEMPT": (Modality.NEED_NOT, Modality.MUST),
    "": (Modality.DOES, Modality.DOES_NOT),
}


@dataclass(frozen=True, slots=True)
class Predication:
    """`action` starts with its verb. It is empty in "Smoking is prohibited", where the subject is the activity."""

    subject: Phrase
    modality: Modality
    action: Phrase
    is_hedged: bool = False  # "may be able to", "might", "some people"
    is_exclusive: bool = False  # "only", which makes the conditions necessary


@dataclass(slots=True)
class _VerbGroup:
    """The words of a clause, as its modals are taken from the front of `action`."""

    subject: Phrase
    action: Phrase
    adverbs: Phrase
    is_positive: bool
    kinds: list[str]


def parse_predication(words: Phrase) -> Predication | None:
    """None if `words` are neither a clause nor a command."""
    is_polite = words[0].lower == "please"
    lacks_subject = is_polite or starts_with_verb(words)
    if (parsed := make_clause(YOU, words[is_polite:]) if lacks_subject else parse_clause(words)) is None:
        return None
    clause, is_positive = parsed
    group = _VerbGroup(clause.subject, (clause.verb, *clause.rest), clause.adverbs, is_positive, [])
    if lacks_subject and clause.verb.tag != "MD":
        group.kinds.append("SHOULD" if is_positive else "MUST")
    else:
        _take_modals(group)
        _take_modal_verb(group)
    subject, action, kinds = group.subject, group.action, group.kinds
    if kinds and get_lower(action, 1) == "no" and get_lower(action, 3) != "than":
        group.is_positive, action = not group.is_positive, (action[0], *action[2:])
    elif kinds and get_lower(action, 1) == "no":  # "may hold no more than one"
        group.is_positive, kinds, action = False, ["MUST"], (action[0], *action[2:])
    if len(action) == 2 and action[0].lemma == "be" and action[1].lower.startswith("non-"):
        base = make_word(action[1].lower.removeprefix("non-"), "JJ")
        group.is_positive, action = not group.is_positive, (action[0], base)
    kind = next((kind for kind in reversed(kinds) if kind != "WILL"), "WILL" if kinds else "")
    is_exclusive = "only" in (get_lower(subject, 0), get_lower(action, 1), *(word.lower for word in group.adverbs))
    action += tuple(word for word in group.adverbs if action and get_terms([word]))
    modality = _MODALITIES[kind][not group.is_positive]
    return Predication(subject, modality, action, _is_hedged(clause, group), is_exclusive) if subject else None


def _take_modals(group: _VerbGroup) -> None:
    while group.action:
        action = group.action
        adverb_end = skip_adverbs(action, 1)
        compact = action[:1] + action[adverb_end:]  # "are also entitled to"
        if (match := MODALS.match(action)) and match[0] > 1:
            end = match[0]
        elif match := MODALS.match(compact):
            end = adverb_end + match[0] - 1
        else:
            return
        end = skip_adverbs(action, end)
        adverbs = tuple(word for word in action[:end] if word.tag.startswith("RB") or word.lower == "not")
        if not any(word.lower == "not" for word in action[1 : match[0] - 1]):  # as in "agree not to"
            group.is_positive ^= any(word.lower in ("not", "never") for word in adverbs)
        group.adverbs += adverbs
        group.kinds.append(match[1])
        last, rest = compact[match[0] - 1] if match[0] <= len(compact) else action[-1], action[end:]
        if last.tag == "MD" or last.lower == "to":
            rest = _skip_insertion(rest)
            takes_noun = last.lower == "to" and rest and rest[0].tag != "VB" and rest[0].lower != LIST_MARKER
            takes_noun = takes_noun and (action[0].lemma == "be" or not is_base_verb(rest[0].lower))
            group.action = (HAVE, *rest) if takes_noun and rest[0].tag != "VBP" else rest  # "is entitled to a refund"
        elif last.lower == "from":
            group.action = rest if rest and rest[0].tag == "VBG" else (HAVE, *rest)
        else:  # "Smoking is prohibited on site"
            is_restrictive = get_lower(rest, 0) in PREPOSITIONS - {"by", "under"}
            group.subject, group.action = group.subject + (rest if is_restrictive else ()), ()


def _take_modal_verb(group: _VerbGroup) -> None:
    """Reads the modality of "need a permit", "we do not allow dogs" and "the banned goods are"."""
    action = group.action
    verb = action[0].lemma if action else ""
    if verb == "need" or (verb == "require" and action[0].tag == "VBZ"):
        group.kinds.append("NEED")
        group.action = (HAVE, *action[1:])
    elif verb in get_class("allowing_verbs") | get_class("forbidding_verbs") and get_lower(group.subject, 0) == "we":
        group.kinds.append("MAY" if verb in get_class("allowing_verbs") else "FORBIDDEN")
        group.subject, group.action = (YOU, action[3:]) if get_lower(action, 1) == "you" else (action[1:], ())
    elif verb in ("be", "include") and any(word.lower in get_class("prohibiting_adjectives") for word in group.subject):
        group.kinds.append("FORBIDDEN")
        group.subject = tuple(word for word in group.subject if word.lower not in get_class("prohibiting_adjectives"))


def _skip_insertion(action: Phrase) -> Phrase:
    """Removes what stands between a modal and its verb: "must at all times obey", "cannot and will not pay"."""
    if get_lower(action, 0) == "and" and get_lower(action, 2) == "not":
        return action[3:]
    if get_lower(action, 0) not in {",", ":", "(", *PREPOSITIONS}:
        return action
    index = find_index(action, lambda word: word.tag in ("VB", "VBP") or word.lower == LIST_MARKER)
    if index == len(action):
        index = find_index(action, lambda word: is_base_verb(word.lower) and word.tag != "NNS", 1)
    return action[index:] if index < len(action) else action


def _is_hedged(clause: Clause, group: _VerbGroup) -> bool:
    is_entitlement = len(group.kinds) > 1 or any(
        word.lemma in get_class("qualifying_words") for word in group.action[:3]
    )
    has_hedge = any(
        word.lower in get_class("hedges") for word in (*clause.subject[:1], *group.adverbs, *clause.rest[:1])
    )
    return has_hedge or group.kinds[:1] == ["MIGHT"] or (clause.verb.lower == "may" and is_entitlement)
