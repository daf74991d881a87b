"""Reads a main clause as a provision: who may, must or must not do what, and when."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import chain

from logicqa.logic.english.morphology import get_noun_lemma, inflect
from logicqa.logic.formula import Span
from logicqa.logic.question.clauses import BE, HAVE, IT, WE, YOU, Clause, make_clause, parse_clause, starts_with_verb
from logicqa.logic.question.condition_parser import ConditionParser, remove_comment
from logicqa.logic.question.conditions import Leaf, Tree, get_leaves, negate, require_all, require_any
from logicqa.logic.question.lexicon import DEFINITIONS, get_class
from logicqa.logic.question.phrases import (
    Phrase,
    Terms,
    find_head,
    get_class_terms,
    get_lower,
    get_terms,
    has_list,
    is_party,
    iter_top_level,
    join_phrase,
    make_word,
    names_party,
    respell,
    trim_phrase,
)
from logicqa.logic.question.predications import Predication, parse_predication
from logicqa.logic.question.results import Modality
from logicqa.logic.question.sentences import Adjunct, MainClause

_THIRD_PERSON = {"their": "your", "his": "your", "her": "your", "they": "you", "he": "you", "she": "you"}
_DUTIES = (Modality.MUST, Modality.MUST_NOT, Modality.SHOULD, Modality.SHOULD_NOT)


@dataclass(frozen=True)
class Provision:
    """The predication holds if `scope`, `party` and `condition` hold and `exception` does not."""

    predication: Predication
    party: Tree = True  # that the asker belongs to the class that the provision names
    condition: Tree = True
    exception: Tree = False
    requirement: Tree = True  # of a duty: that it is fulfilled
    scope: Tree = True  # that the case falls under its headings: "For contractors", "In Germany"
    purpose: Phrase = ()  # of a duty: what it is needed for
    item: Leaf | None = None  # if one item of a list completes the predication: that this item is meant
    lead_in: Predication | None = None  # the predication without that item
    span: Span = (0, 0)  # its sentence, with its list up to its item
    context: Terms = field(default=frozenset(), repr=False)  # of its sentence, its lead-in and its headings
    heading_terms: Terms = field(default=frozenset(), repr=False)  # of its lead-in and its headings
    section: int | None = None  # the index of its heading among the blocks
    original: tuple[Tree, Tree] | None = None  # `condition` and `exception`, before "they" became "you"
    references: tuple[Span, ...] = ()  # of the exceptions that other sentences add

    @property
    def trigger(self) -> Tree:
        return require_all([self.condition, negate(self.exception)])

    @property
    def applicability(self) -> Tree:
        return require_all([self.scope, self.party, self.trigger])

    @property
    def is_conditional(self) -> bool:
        return self.condition is not True or self.exception is not False

    @property
    def is_definition(self) -> bool:
        action = self.predication.action
        return DEFINITIONS.match(action) is not None and action[0].lemma != "include"

    def with_exception(self, exception: Tree, source: Span) -> Provision:
        original = self.original and (self.original[0], require_any([self.original[1], exception]))
        exceptions = require_any([self.exception, exception])
        return replace(self, exception=exceptions, original=original, references=(*self.references, source))

    def describe_action(self) -> str:
        """The action in the infinitive, with its purpose."""
        action = self.predication.action
        text = join_phrase((respell(action[0], action[0].lemma), *action[1:])) if action else "occur"
        purpose = join_phrase(self.purpose)
        return text if purpose in text else f"{text} in order to {purpose}"


def read_provisions(main: MainClause, parser: ConditionParser, inherited: Tree = True) -> Iterator[Provision]:
    """The provision that `main` states, or one for each item of a list in it. `inherited` is a further condition."""
    predication = parse_predication(main.words)
    kinds = {adjunct.kind for adjunct in main.adjuncts}
    if predication is None and "IF" in kinds and main.words[0].lower in ("a", "an"):  # "A payment if you are ill."
        predication = Predication(YOU, Modality.MAY, (HAVE, *main.words))
    if predication is None:
        return
    is_negative, subject = predication.modality.is_negative, predication.subject
    has_addressee = any(
        word.lower in get_class("asker") for word in chain(main.words, *(each.words for each in main.adjuncts))
    )
    adjuncts = [
        each if has_addressee else replace(each, words=_address_asker(each.words, subject)) for each in main.adjuncts
    ]
    limits = tuple(word for each in adjuncts if each.kind in ("WITHOUT", "UNTIL") for word in (*each.cue, *each.words))
    predication = replace(
        predication,
        action=predication.action + (() if is_negative or not predication.action else limits),
        is_exclusive=predication.is_exclusive or "ONLY_IF" in kinds,
    )
    condition, exception = parse_adjuncts(adjuncts, is_negative, subject, parser)
    purpose = next((each.words for each in adjuncts if each.kind == "PURPOSE"), ())
    provision = Provision(predication, True, require_all([inherited, condition]), exception, purpose=purpose)
    if adjuncts != list(main.adjuncts):
        condition, exception = parse_adjuncts(main.adjuncts, is_negative, subject, parser)
        provision = replace(provision, original=(require_all([inherited, condition]), exception))
    if not provision.is_definition:
        provision = replace(provision, party=_parse_party(predication, parser))
    if predication.modality in _DUTIES and not provision.is_definition:
        action, purpose = (predication.action, purpose) if purpose else _split_purpose(predication.action)
        provision = replace(provision, requirement=_parse_requirement(predication, action, parser), purpose=purpose)
    yield from _expand_list(provision, parser) if has_list(predication.action + subject) else [provision]


def _address_asker(words: Phrase, subject: Phrase, replaces_nouns: bool = True) -> Phrase:
    """Replaces the pronouns and descriptions that refer to the party `subject` with "you"."""
    if not names_party(subject) or subject[0].tag == "PRP$" or (head := find_head(subject)) is None:
        return words
    converted: Phrase = ()
    for word in words:
        previous = get_lower(converted, len(converted) - 1)
        if word.lower in _THIRD_PERSON and word.tag.startswith("PRP"):
            converted += (respell(word, _THIRD_PERSON[word.lower]),)
        elif (
            replaces_nouns
            and word.lower == get_noun_lemma(head.lower)
            and (previous in ("the", "that") or word.text == subject[0].text)
        ):
            converted = (*converted[: len(converted) - (previous in ("the", "that"))], respell(word, "you", "PRP"))
        elif word.lower == "'s" and previous == "you":
            converted = (*converted[:-1], respell(converted[-1], "your", "PRP$"))
        else:
            converted += (word,)
    return converted


def _parse_party(predication: Predication, parser: ConditionParser) -> Tree:
    """The condition for the asker to be the subject or, if that is no party, the recipient of something."""
    subject, action = predication.subject, predication.action
    if names_party(subject):
        return True if subject[0].tag == "PRP$" else parser.parse_class(_address_asker(subject, subject, False))
    if get_lower(subject, 0) in get_class("asker") or not any(
        word.lemma in get_class("benefit_verbs") for word in action[:4]
    ):
        return True
    for index in iter_top_level(action[:-1]):
        if action[index].lower in ("to", "for") or action[index].lemma in get_class("helping_verbs"):
            recipient = action[index + 1 :]
            head = find_head(recipient)
            is_class = (
                head is not None and is_party(head) and (head.lower != get_noun_lemma(head.lower) or head.tag == "DT")
            )
            if is_class and recipient[0].lower not in ("the", "your", "our", "their") and recipient[0].tag != "VB":
                return parser.parse_class(_address_asker(recipient, recipient, False))
    return True


def parse_adjuncts(
    adjuncts: Iterable[Adjunct], is_negative: bool, subject: Phrase, parser: ConditionParser
) -> tuple[Tree, Tree]:
    """The condition and the exception of a main clause that has `subject` and, with `is_negative`, is denied."""
    conditions: list[Tree] = []
    exceptions: list[Tree] = []
    for adjunct in adjuncts:
        words = adjunct.words
        if adjunct.kind in ("IF", "ONLY_IF"):
            is_temporal = adjunct.cue and adjunct.cue[-1].lower == "after" and words[0].tag == "VBG"
            tree = (
                _parse_prerequisite(words, subject, parser)
                if is_temporal
                else parser.parse_condition(words, YOU, is_negative or None)
            )
            conditions.append(require_any([conditions.pop(), tree]) if adjunct.is_alternative and conditions else tree)
        elif adjunct.kind == "UNLESS" or (adjunct.kind == "UNTIL" and is_negative):
            exceptions.append(parser.parse_condition(words, YOU, True))
        elif adjunct.kind == "SUBJECT_TO" and get_terms(words[:3]) & get_class_terms("consents"):
            conditions.append(_parse_prerequisite(words, subject, parser))
        elif adjunct.kind == "EXCEPT":
            exceptions.append(parse_case(words, parser))
        elif adjunct.kind == "WITHOUT" and is_negative:
            exceptions.append(_parse_prerequisite(words, subject, parser))
        elif (
            adjunct.kind == "FRAME"
            and words[0].lower == "for"
            and not get_terms(words) & get_class_terms("framing_nouns")
        ):
            conditions.append(parse_case(words, parser))
    return require_all(conditions), require_any(exceptions)


def parse_case(words: Phrase, parser: ConditionParser) -> Tree:
    """The condition that the asker's case is the one that a noun phrase or a prepositional phrase names."""
    nominal = trim_phrase(words[get_lower(words, 0) in ("for", "to") :])
    if names_party(nominal):
        return parser.parse_class(nominal)
    return parser.parse_condition(words if get_lower(words, 0) == "for" and not has_list(words) else nominal, IT, True)


def _parse_prerequisite(words: Phrase, subject: Phrase, parser: ConditionParser) -> Tree:
    """The condition that follows "without" or "after": "a permit", or "asking us"."""
    start = int(get_lower(words, 0) == "first")
    if start < len(words) and words[start].tag == "VBG":
        participle = make_word(inflect(words[start].lemma, "VBN"), "VBN", words[start].lemma)
        agent = WE if get_lower(subject, 0) == "we" else YOU
        return Leaf(words, Clause(agent, HAVE, (participle, *words[start + 1 :])).with_subject(agent))
    holder = WE if get_lower(words, 0) == "your" else YOU
    return parser.parse_predicate(Clause(holder, HAVE, words).with_subject(holder), True, words, True)


def _split_purpose(action: Phrase) -> tuple[Phrase, Phrase]:
    """Splits "be 16 to qualify" at its last infinitive, unless a verb or an adjective governs that."""
    governors = get_class("infinitive_takers")
    for index in reversed(list(iter_top_level(action[:-1], 2))):
        previous, word = action[index - 1], action[index]
        if word.lower == ",":
            break
        if (
            word.lower == "to"
            and action[index + 1].tag == "VB"
            and governors.isdisjoint((previous.lower, previous.lemma))
        ):
            return action[:index], action[index + 1 :]
    return action, ()


def _parse_requirement(predication: Predication, action: Phrase, parser: ConditionParser) -> Tree:
    subject, is_negative = predication.subject, predication.modality.is_negative
    if names_party(subject) and subject[0].lower not in ("your", "this", "the"):
        subject, action = YOU, _address_asker(action, subject)
    elif subject[0].lower in ("each", "every", "all", "any"):
        subject = (respell(subject[0], "the"), *subject[1:])
    if has_list(action[:1]):
        tree = parser.parse_condition(action, subject, is_negative)
    elif parsed := make_clause(subject, action):
        tree = parser.parse_predicate(*parsed, action, is_negative)
    else:
        return True
    return negate(tree) if is_negative else tree


def _expand_list(provision: Provision, parser: ConditionParser) -> Iterator[Provision]:
    predication = provision.predication
    is_in_action = has_list(predication.action)
    words = predication.action if is_in_action else predication.subject
    index, item_list = parser.get_list(words)

    def complete(item: Phrase) -> Predication:
        completed = (*words[:index], *item, *words[index + 1 :])
        return replace(predication, action=completed) if is_in_action else replace(predication, subject=completed)

    is_choice = item_list.minimum == 1 and predication.modality in (Modality.MUST, Modality.SHOULD)
    lists_parties = any(leaf.span[0] >= words[index].start for leaf in get_leaves(provision.party))
    if is_choice or lists_parties:  # no single item is required, or the items say who benefits
        alternatives = tuple(word for item in item_list.items for word in (make_word("or", "CC"), *item))
        yield replace(provision, predication=complete(alternatives[1:] if is_choice else ()))
        return
    for item in item_list.items:
        completed = replace(provision, predication=complete(item), span=(0, item[-1].end))
        if item_list.is_negated and not predication.modality.is_negative:
            completed = replace(completed, predication=replace(completed.predication, modality=Modality.MUST_NOT))
        if has_list(item):
            yield from _expand_list(replace(completed, lead_in=provision.lead_in or complete(())), parser)
        elif index == 0 and is_in_action:
            yield completed
        else:
            leaf = _make_item_leaf(remove_comment(item), words[index - 1 : index])
            yield replace(completed, item=leaf, lead_in=provision.lead_in or complete(()))


def _make_item_leaf(item: Phrase, before: Phrase) -> Leaf:
    """The condition that the question is about `item`. `before` holds the last word of the lead-in."""
    parsed = parse_clause(item) if item[0].tag == "PRP" else make_clause(IT, item) if starts_with_verb(item) else None
    is_location = get_lower(before, 0) in ("in", "at", "from") and item[0].tag.startswith("NNP")
    parsed = parsed or make_clause(YOU if is_location else IT, (BE, *(before if is_location else ()), *item))
    return Leaf(item, *parsed) if parsed else Leaf(item, None)
