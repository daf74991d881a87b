"""Finds the provisions that govern a goal, and the condition under which each does.

A grant answers a question that is no more specific than it is: "may cancel online" answers "Can I cancel?". A bar
answers one that is at least as specific: "must not park overnight" leaves "Can I park?" depending on "overnight".
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from itertools import groupby

from logicqa.logic.question.clauses import BE, HAVE, IT, YOU, Clause, make_clause
from logicqa.logic.question.conditions import (
    Group,
    Leaf,
    Tree,
    get_leaves,
    map_leaves,
    negate,
    require_all,
    require_any,
)
from logicqa.logic.question.extraction import Extraction
from logicqa.logic.question.frames import Agent, Frame, Slot, build_frame, have_opposite_prepositions, split_enumeration
from logicqa.logic.question.goal import Goal
from logicqa.logic.question.lexicon import get_class
from logicqa.logic.question.phrases import (
    Phrase,
    Terms,
    get_class_terms,
    get_lower,
    get_specific_terms,
    get_terms,
    iter_top_level,
)
from logicqa.logic.question.predications import Predication
from logicqa.logic.question.provisions import Provision
from logicqa.logic.question.results import Modality


class Effect(Enum):
    GRANT = auto()  # suffices for yes
    BAR = auto()  # suffices for no
    REQUIREMENT = auto()  # is needed for yes


_DUTIES = (Modality.MUST, Modality.SHOULD)
_STATEMENTS = dict.fromkeys((Modality.MUST, Modality.WILL, Modality.DOES), Effect.GRANT) | dict.fromkeys(
    (Modality.MUST_NOT, Modality.WILL_NOT, Modality.DOES_NOT), Effect.BAR
)
_ADVICE = {Modality.SHOULD: Effect.GRANT, Modality.SHOULD_NOT: Effect.BAR}
_EXEMPTION = {Modality.NEED_NOT: Effect.BAR}
_EFFECTS = {  # by the modality of the question, then by that of the rule
    Modality.MAY: _STATEMENTS | _ADVICE | {Modality.MAY: Effect.GRANT},
    Modality.MUST: _STATEMENTS | _EXEMPTION,
    Modality.SHOULD: _STATEMENTS | _ADVICE | _EXEMPTION,
    Modality.WILL: _STATEMENTS | _EXEMPTION,
    Modality.DOES: _STATEMENTS | _EXEMPTION,
}


@dataclass(frozen=True, slots=True)
class Match:
    """`provision` has its `effect` on the goal if `condition` holds. A requirement is `condition` itself."""

    provision: Provision
    effect: Effect
    condition: Tree
    score: float = 0
    is_narrower: bool = False  # it is about a special case that the question does not name
    is_literal: bool = False  # it has the verb and the object of the question
    is_approximate: bool = False  # its wording differs from that of the question

    @property
    def is_absolute(self) -> bool:
        """Whether it has no condition, or only presumed ones."""
        return self.condition is not False and all(leaf.is_presumed for leaf in get_leaves(self.condition))

    @property
    def is_description(self) -> bool:
        """Whether it only describes what is granted, as "We pay the grant in May" does."""
        is_rule = self.provision.predication.modality in (Modality.MAY, Modality.MUST) and self.is_literal
        return self.effect is Effect.GRANT and not is_rule


@dataclass(frozen=True, slots=True)
class _Entry:
    """A provision under one of its readings: a duty with a purpose is also a requirement for that purpose."""

    provision: Provision
    frame: Frame
    is_purpose: bool = False


@dataclass(frozen=True, slots=True)
class _Query:
    modality: Modality
    frame: Frame
    terms: Terms  # what a rule must mention
    known_terms: Terms  # also those of its subject and its own conditions, and the topic of the document
    mentions_asker: bool
    words: Phrase  # of its action and its adjuncts

    @property
    def is_about_asker(self) -> bool:
        return self.mentions_asker or self.frame.agent is Agent.NONE


class ProvisionIndex:
    """`author_terms` name the document's "we". `topic_terms` are so frequent in it that a question may omit them."""

    def __init__(self, extraction: Extraction, author_terms: Terms, topic_terms: Terms) -> None:
        self._extraction, self._author_terms = extraction, author_terms
        self._topic_terms = topic_terms | author_terms | extraction.title
        self._entries = [_Entry(each, _build_provision_frame(each)) for each in extraction.provisions]
        self._entries += [
            _Entry(each, build_frame(Predication(YOU, Modality.MAY, each.purpose)), True)
            for each in extraction.provisions
            if each.purpose and each.requirement is not True and not each.predication.modality.is_negative
        ]
        self._vocabulary = frozenset().union(*(entry.frame.terms | entry.provision.context for entry in self._entries))

    def find_matches(self, goal: Goal) -> list[Match]:
        query = self._build_query(goal)
        matches = [match for entry in self._entries if (match := self._match_exactly(query, entry))]
        if self._extraction.is_excerpt and not any(map(_is_decisive, matches)):
            nearest = [match for entry in self._entries if (match := self._match_approximately(query, entry))]
            if not nearest and self._asks_about_topic(query):
                nearest = self._find_requirements(query, [], is_only_source=True)
            matches = [replace(match, is_approximate=True) for match in nearest] or matches
        matches = [
            each for each in matches if not have_opposite_prepositions(query.words, each.provision.predication.action)
        ]
        return matches + self._find_requirements(query, matches)

    def find_definitions(self, leaf: Leaf) -> list[Provision]:
        """The provisions that say when `leaf` holds, if it is a status: "you are a carer", "you qualify for A"."""
        if leaf.clause is None or get_lower(leaf.clause.subject, 0) != "you" or not _is_status(leaf.clause.verb.lemma):
            return []
        terms = get_specific_terms(leaf.words)
        return [
            entry.provision
            for entry in self._entries
            if terms and entry.frame.terms - get_class_terms("status_verbs") == terms and not entry.is_purpose
            if entry.provision.is_conditional and entry.frame.agent in (Agent.ADDRESSEE, Agent.CLASS)
            if entry.provision.predication.modality in (Modality.DOES, Modality.WILL, Modality.MAY)
            if entry.frame.verbs <= get_class_terms("status_verbs", "receiving_verbs")
            if _is_status(entry.provision.predication.action[0].lemma)
            or not leaf.terms.isdisjoint(get_class_terms("receiving_verbs"))
        ]

    def _build_query(self, goal: Goal) -> _Query:
        frame = build_frame(goal.predication)
        if frame.agent is Agent.NAME and frame.agent_terms <= self._author_terms:
            frame = replace(frame, agent=Agent.ADDRESSEE)
        limits = (word for each in goal.adjuncts if each.kind in ("WITHOUT", "EXCEPT") for word in each.words)
        terms = (frame.terms | get_terms(limits)) - self._author_terms
        if not terms and not self._extraction.is_excerpt:  # "Am I eligible?"
            terms = self._extraction.title
        known_terms = terms | frame.agent_terms | get_terms(word for each in goal.adjuncts for word in each.words)
        mentions_asker = frame.agent in (Agent.SPEAKER, Agent.UNNAMED) or any(
            word.lower in get_class("speaker_objects") for word in goal.predication.action
        )
        return _Query(
            goal.predication.modality,
            frame,
            terms,
            known_terms | self._topic_terms,
            mentions_asker,
            goal.predication.action + tuple(word for each in goal.adjuncts for word in each.cue + each.words),
        )

    def _match_exactly(self, query: _Query, entry: _Entry) -> Match | None:
        provision, frame = entry.provision, entry.frame
        shared = query.terms & frame.terms
        if not query.terms or (frame.terms and not shared) or (effect := _get_effect(query, entry)) is None:
            return None
        if not frame.terms and not (frame.verbs or frame.is_deictic):
            return None
        missing = query.terms - frame.terms - provision.context - self._extraction.title
        unfilled = [slot for slot in frame.slots if not slot.is_filled_by(query.known_terms)]
        is_special_case = (
            effect is Effect.BAR and shared and (not unfilled or (query.frame.verbs & frame.verbs and len(shared) > 1))
        )
        if (missing and not is_special_case) or not self._has_same_event(query, frame):
            return None
        if _has_other_theme(query, frame, unfilled) and not (query.frame.is_deictic or provision.item):
            return None
        is_same_verb = not query.frame.verbs.isdisjoint(frame.verbs)
        is_procedure = provision.predication.modality in _DUTIES or not frame.verbs.isdisjoint(
            get_class_terms("requesting_verbs")
        )
        if (
            is_procedure
            and not (is_same_verb or entry.is_purpose or query.modality in _DUTIES or effect is Effect.BAR)
            and not (provision.is_conditional and frame.terms and provision.predication.modality is Modality.MAY)
        ):
            return None  # "You can apply online" does not say that you get anything
        score = len(shared) / len(query.terms) - 0.1 * len(unfilled) - 0.001 * len(frame.terms)
        match = self._build_match(query, entry, effect, unfilled, score)
        return replace(match, is_literal=is_same_verb and not any(slot.is_theme for slot in unfilled))

    def _match_approximately(self, query: _Query, entry: _Entry) -> Match | None:
        """For an excerpt: a rule with conditions that is worded unlike the question, and yet compatible with it."""
        provision, frame = entry.provision, entry.frame
        modality = provision.predication.modality
        is_offer = modality is Modality.MAY and query.modality is not Modality.MUST
        effect = Effect.GRANT if is_offer else _get_effect(query, entry)
        if effect is None or (modality in _DUTIES and not entry.is_purpose and query.modality not in _DUTIES):
            return None
        if not self._is_compatible(query, entry):
            return None
        if provision.predication.is_hedged and effect is Effect.BAR:
            return None
        match = self._build_match(query, entry, effect, [], len(query.terms & frame.terms))
        return None if match.is_absolute else match

    def _is_compatible(self, query: _Query, entry: _Entry) -> bool:
        """Whether the rule leaves its benefit unnamed, or else the question adds no verb, object or detail to it."""
        provision, frame = entry.provision, entry.frame
        if not frame.terms:
            return self._asks_about_topic(query)
        named = frame.terms | frame.agent_terms | provision.heading_terms | self._extraction.title
        named |= provision.context if frame.is_deictic else frozenset()
        pointers = (
            slot
            for slot in query.frame.slots
            if not get_class("demonstratives").isdisjoint(word.lower for word in slot.words)
        )
        unnamed = query.terms - named - get_terms(word for slot in pointers for word in slot.words)
        if query.frame.is_deictic and not frame.verbs and provision.predication.modality is Modality.MUST_NOT:
            unnamed -= query.frame.verbs  # "The banned goods are ..." does not say what is done with them
        has_same_verb = _is_light(query.frame) or not frame.verbs or not query.frame.verbs.isdisjoint(named)
        return not unnamed and has_same_verb

    def _asks_about_topic(self, query: _Query) -> bool:
        """Whether conditions that name no benefit can be those of what the question asks for."""
        names_benefit = any(
            entry.frame.terms and entry.provision.predication.modality is Modality.MAY for entry in self._entries
        )
        asks_to_get = query.frame.verbs <= get_class_terms("receiving_verbs") and query.modality is not Modality.WILL
        return query.terms <= self._vocabulary or (asks_to_get and not names_benefit)

    def _build_match(self, query: _Query, entry: _Entry, effect: Effect, unfilled: list[Slot], score: float) -> Match:
        provision = entry.provision

        def apply_question(leaf: Leaf) -> Tree:
            """A case such as "in the US" or "a speaker" holds if the question is about it."""
            is_about_case = leaf.clause is None or (leaf.clause.verb.lemma == "be" and get_lower(leaf.words, 0) == "it")
            is_about_party = query.frame.agent is not Agent.SPEAKER and leaf in roles
            return leaf.is_positive if (is_about_case or is_about_party) and _names_item(query, leaf) else leaf

        roles = get_leaves(require_all([provision.scope, provision.party]))
        is_impersonal = query.frame.agent is Agent.NONE and entry.frame.agent is Agent.NONE and not query.mentions_asker
        scope = map_leaves(
            provision.scope, lambda leaf: True if is_impersonal and get_lower(leaf.words, 0) == "you" else leaf
        )
        party, trigger = (
            map_leaves(tree, apply_question) for tree in (require_all([scope, provision.party]), provision.trigger)
        )
        if entry.is_purpose:
            return Match(
                provision, effect, require_all([party, require_any([negate(trigger), provision.requirement])]), score
            )
        narrowing: Tree = True
        has_other_agent = entry.frame.agent is Agent.NONE and any(map(_names_agent, unfilled))
        is_restricted = has_other_agent or (provision.predication.is_exclusive and not provision.is_conditional)
        if provision.item is not None:
            narrowing = _names_item(query, provision.item) or provision.item
        elif query.frame.is_deictic and (options := _list_options(query, provision)):
            return Match(provision, effect, require_all([party, trigger, require_any(options)]), score)
        elif (
            (effect is Effect.BAR or query.frame.is_deictic or is_restricted)
            and unfilled
            and not (self._extraction.is_excerpt and provision.is_conditional)
        ):
            predication = provision.predication
            parsed = make_clause(predication.subject, predication.action) if predication.action else None
            narrowing = Leaf(tuple(word for slot in unfilled for word in slot.words), parsed[0] if parsed else None)
        limits = map(_parse_limit, unfilled) if provision.predication.modality is Modality.MAY else ()
        return Match(provision, effect, require_all([party, trigger, narrowing, *limits]), score, narrowing is not True)

    def _has_same_event(self, query: _Query, frame: Frame) -> bool:
        """Whether the verbs and their subjects agree. To get something and to be given it are one event."""
        asked = query.frame
        receiving, giving = get_class_terms("receiving_verbs"), get_class_terms("giving_verbs")
        has_same_agent = self._has_same_agent(asked, frame)
        if asked.verbs & frame.verbs:
            return has_same_agent
        if not frame.verbs:
            return has_same_agent and (
                _is_light(asked)
                or frame.is_activity
                or any(slot.is_theme and slot.heads & asked.verbs for slot in frame.slots)
            )
        if not asked.verbs:
            return has_same_agent and (_is_light(frame) or bool(frame.verbs & query.terms))
        if asked.verbs <= receiving:
            is_given = frame.verbs & (giving | query.terms) and frame.agent is not Agent.ADDRESSEE
            return bool(is_given or (frame.verbs & (receiving | query.terms) and has_same_agent))
        is_same_transfer = has_same_agent or (asked.agent is not Agent.SPEAKER and frame.verbs <= receiving)
        if asked.verbs <= giving:
            return (
                _is_light(frame)
                and is_same_transfer
                and not (asked.agent is Agent.SPEAKER and frame.verbs <= receiving)
            )
        is_nominalized = any(slot.is_theme and slot.heads & asked.verbs for slot in frame.slots)  # "make a payment"
        return _is_light(frame) and is_nominalized and is_same_transfer

    def _has_same_agent(self, asked: Frame, frame: Frame) -> bool:
        if Agent.NONE in (asked.agent, frame.agent):
            return True
        if Agent.UNNAMED in (asked.agent, frame.agent):
            return asked.agent is not Agent.SPEAKER and frame.agent is not Agent.ADDRESSEE
        if asked.agent is Agent.SPEAKER:
            return frame.agent in (Agent.ADDRESSEE, Agent.CLASS)
        if asked.agent is Agent.ADDRESSEE:
            is_author = frame.agent is Agent.NAME and bool(frame.agent_terms & self._author_terms)
            return frame.agent is Agent.SPEAKER or is_author
        if asked.agent is Agent.NAME and frame.agent is Agent.CLASS:
            return True
        return bool(asked.agent_terms) and asked.agent_terms - self._author_terms <= frame.agent_terms

    def _find_requirements(self, query: _Query, matches: Sequence[Match], is_only_source: bool = False) -> list[Match]:
        """The duties that say who qualifies, under a heading such as "Eligibility" or in an excerpt.

        With `is_only_source`, no other rule matches, so the duties need not stand near one.
        """
        if query.modality in _DUTIES or not query.is_about_asker:
            return []
        is_excerpt = self._extraction.is_excerpt
        sections = {
            each.provision.section
            for each in matches
            if each.effect is not Effect.BAR or (is_excerpt and each.is_approximate)
        }
        used = {id(each.provision.requirement) for each in matches}
        requirements = []
        for provision in self._extraction.provisions:
            is_advice = provision.predication.modality is Modality.SHOULD and provision.predication.subject is YOU
            if (
                provision.requirement is True
                or id(provision.requirement) in used
                or provision.purpose
                or is_advice
                or provision.predication.is_hedged
            ):
                continue

            is_on_topic = (
                _is_light(query.frame)
                and bool(query.terms)
                and query.terms <= provision.context | self._extraction.title
            )
            is_listed = not provision.heading_terms.isdisjoint(get_class_terms("requirement_headings"))
            is_near = provision.section in sections and (is_listed or is_excerpt)
            is_enumerated = is_only_source and isinstance(provision.requirement, Group)
            if is_enumerated or (_is_stative(provision) and (is_only_source or is_near or (is_listed and is_on_topic))):
                used.add(id(provision.requirement))
                scope = provision.trigger if is_excerpt else provision.applicability
                requirements.append(
                    Match(provision, Effect.REQUIREMENT, require_any([negate(scope), provision.requirement]))
                )
        return requirements


def _build_provision_frame(provision: Provision) -> Frame:
    if provision.lead_in is None:
        return build_frame(provision.predication)
    return replace(build_frame(provision.lead_in), terms=build_frame(provision.predication).terms)


def _get_effect(query: _Query, entry: _Entry) -> Effect | None:
    modality = entry.provision.predication.modality
    if entry.is_purpose:
        return None if query.modality is Modality.MUST else Effect.REQUIREMENT
    if (
        modality in _DUTIES
        and query.modality is Modality.MAY
        and entry.provision.predication.action
        and entry.provision.predication.action[0].lemma == "be"
    ):
        return None  # "must be 18" does not allow anything
    if modality is Modality.MAY and query.modality in (Modality.WILL, Modality.DOES):
        is_entitlement = entry.frame.agent in (Agent.ADDRESSEE, Agent.CLASS) and _is_light(entry.frame)
        return Effect.GRANT if is_entitlement and query.is_about_asker else None
    is_rule = entry.provision.is_conditional or entry.provision.item is not None
    if modality is Modality.DOES and query.modality in _DUTIES and not is_rule:
        return None  # what people do is not what they must do
    if modality is Modality.MUST_NOT and query.modality in _DUTIES and is_rule:
        return None  # where a prohibition ends, no duty starts
    return _EFFECTS[query.modality].get(modality)


def _is_decisive(match: Match) -> bool:
    """False for a description or a hedge without conditions, which a rule with conditions may qualify."""
    provision = match.provision
    if provision.predication.is_hedged and match.effect is Effect.BAR:
        return False
    if not match.is_absolute and (provision.is_conditional or provision.item is not None):
        return True
    is_description = match.is_description and match.is_absolute
    return not (is_description or provision.predication.is_hedged or match.is_narrower)


def _is_stative(provision: Provision) -> bool:
    """Whether a duty describes who qualifies, and not what to do."""
    action = provision.predication.action
    return bool(action) and (action[0].lemma in get_class("stative_verbs"))


def _is_status(verb: str) -> bool:
    return verb == "be" or verb in get_class("status_verbs") | get_class("qualifying_words")


def _is_light(frame: Frame) -> bool:
    return frame.verbs <= get_class_terms("receiving_verbs", "giving_verbs")


def _has_other_theme(query: _Query, frame: Frame, unfilled: Sequence[Slot]) -> bool:
    """Whether the question and the rule are about different objects. "We refund the fee" is about "a refund"."""
    is_other = any(
        slot.is_theme and slot.heads.isdisjoint(query.known_terms | get_class_terms("generic_nouns", "generic_people"))
        for slot in unfilled
    )
    names_theme = any(slot.alternatives or (slot.is_theme and not _is_light(query.frame)) for slot in query.frame.slots)
    return is_other and names_theme and frame.verbs.isdisjoint(query.terms - query.frame.verbs)


def _names_item(query: _Query, item: Leaf) -> bool:
    """Whether the question names `item`, or one member of it if it is an enumeration."""
    if any(item.source[index].tag in ("WP", "WDT", "PRP") for index in iter_top_level(item.source)):
        return False
    groups = groupby(item.source, lambda word: word.lower in (",", "or", "and", "(", ")"))
    members = (get_specific_terms(words) for is_separator, words in groups if not is_separator)
    return any(terms & (query.terms | query.frame.agent_terms) and terms <= query.known_terms for terms in members)


def _list_options(query: _Query, provision: Provision) -> list[Leaf]:
    """For a question about "this", a leaf for each member of the enumeration that ends the action."""
    preposition, members = split_enumeration(provision.predication.action)
    leaves = [Leaf(member, Clause(IT, BE, preposition + member).with_subject(IT)) for member in members]
    return [] if any(_names_item(query, leaf) for leaf in leaves) else leaves


def _names_agent(slot: Slot) -> bool:
    """ "By the manager", and not "by 1 May" or "by writing to us"."""
    return slot.words[0].lower == "by" and not any(word.tag in ("CD", "VBG") for word in slot.words[1:3])


def _parse_limit(slot: Slot) -> Tree:
    """The condition that a time limit or "with our consent" puts on a permission."""
    first = slot.words[0].lower
    if first == "with" and slot.heads & get_class_terms("consents"):
        return Leaf(slot.words, Clause(YOU, HAVE, slot.words[1:]).with_subject(YOU))
    is_time_limit = first in get_class("time_limits") | {"by"} and any(word.tag == "CD" for word in slot.words)
    return Leaf(slot.words, Clause(IT, BE, slot.words).with_subject(IT)) if is_time_limit else True
