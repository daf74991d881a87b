"""Finds the pairs of provisions that cannot both be followed in some case."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, islice, product

from logicqa.logic.english.syntax.quantities import read_number
from logicqa.logic.formula import Quantity, Span
from logicqa.logic.question.conditions import Leaf, Tree, get_leaves, require_all
from logicqa.logic.question.extraction import extract_provisions
from logicqa.logic.question.frames import Agent, Frame, Slot, build_frame
from logicqa.logic.question.lexicon import MODALS, get_class
from logicqa.logic.question.phrases import (
    Phrase,
    Terms,
    find_head,
    find_modifier_start,
    get_specific_terms,
    get_terms,
    join_phrase,
)
from logicqa.logic.question.provisions import Provision
from logicqa.logic.question.references import attach_exceptions
from logicqa.logic.question.results import Modality
from logicqa.logic.question.words import WordIndex
from logicqa.logic.reading import Reading

MAX_PAIRS = 50_000
_MAX_CASES = 16  # of one provision
_MAX_EXCEPTION_DISTANCE = 250  # characters between the starts of a rule and of an exception to it
_OPPOSED = {
    (Modality.MAY, Modality.MUST_NOT),
    (Modality.MUST, Modality.MUST_NOT),
    (Modality.MUST, Modality.NEED_NOT),
}
_LIMITED = {(Modality.MUST, Modality.MUST), (Modality.MUST, Modality.MAY), (Modality.MAY, Modality.MAY)}


@dataclass(frozen=True, slots=True)
class RuleConflict:
    """`case` completes "once there is ..."."""

    case: str
    spans: tuple[Span, Span]


@dataclass(frozen=True, slots=True)
class _Rule:
    provision: Provision
    frame: Frame


def find_rule_conflicts(reading: Reading) -> tuple[list[RuleConflict], bool]:
    """The conflicts in the order of the text, and whether `MAX_PAIRS` cut the search short."""
    if sum(MODALS.search(sentence.words) is not None for sentence in reading.sentences) < 2:
        return [], False
    extraction = extract_provisions(reading.document, WordIndex(reading))
    by_verb: dict[str, list[_Rule]] = defaultdict(list)
    for provision in attach_exceptions(extraction.provisions, reading.document, extraction.parser):
        if any(provision.predication.modality in pair for pair in _OPPOSED) and not (
            provision.predication.is_hedged or provision.is_definition
        ):
            rule = _Rule(provision, build_frame(provision.predication))
            for verb in sorted(rule.frame.verbs):
                by_verb[verb].append(rule)
    pairs = (pair for rules in by_verb.values() for pair in combinations(rules, 2))
    conflicts: dict[tuple[int, int], RuleConflict] = {}
    for first, second in islice(pairs, MAX_PAIRS):
        spans = (first.provision.span, second.provision.span)
        if spans[0][0] != spans[1][0] and (case := _find_case(first, second) or _find_case(second, first)):
            conflicts.setdefault((spans[0][0], spans[1][0]), RuleConflict(case, spans))
    return [conflicts[key] for key in sorted(conflicts)], next(pairs, None) is not None


def _find_case(first: _Rule, second: _Rule) -> str | None:
    """A case that falls under both rules, if `second` forbids or waives there what `first` allows or requires."""
    modalities = (first.provision.predication.modality, second.provision.predication.modality)
    defers = any(
        word.lower in get_class("deferring_words")
        for leaf in get_leaves(second.provision.exception)
        for word in leaf.words
    )
    if defers or _have_contrasting_headings(first.provision, second.provision) or not _can_share_subject(first, second):
        return None
    unmatched = [
        [slot for slot in one.frame.slots if not _is_matched(slot, other.frame)]
        for one, other in ((first, second), (second, first))
    ]
    if modalities in _OPPOSED:
        is_same_action = not any(slot.is_theme for slots in unmatched for slot in slots) and not all(unmatched)
    else:  # two limits for one action: "within 30 days" and "within 60 days"
        is_same_action = (
            modalities in _LIMITED and _differ_only_in_number(*unmatched) and _get_keys(first) == _get_keys(second)
        )
    if not is_same_action or (modalities in _OPPOSED and _is_exception(first, second, unmatched)):
        return None
    cases = (
        islice(_iter_cases(require_all([rule.provision.party, rule.provision.trigger])), _MAX_CASES)
        for rule in (first, second)
    )
    leaves = next((one + other for one, other in product(*cases) if _is_consistent(one + other)), None)
    if leaves is None:
        return None
    return _describe_case(second if unmatched[1] else first, [first, second], leaves)


def _have_contrasting_headings(first: Provision, second: Provision) -> bool:
    """Whether their headings name different cases: "In France" and "In Spain", or "Gold plan" and "Basic plan"."""
    pairs = product(get_leaves(first.scope), get_leaves(second.scope))
    return any(
        one.key != other.key and ((one.clause and other.clause) or one.terms & other.terms) for one, other in pairs
    )


def _describe_case(specific: _Rule, rules: Sequence[_Rule], leaves: Sequence[Leaf]) -> str:
    subject = max(
        (rule.provision.predication.subject for rule in rules if rule.frame.agent is Agent.CLASS), key=len, default=()
    )
    activity = specific.provision.describe_action()
    if specific.frame.agent is Agent.NONE:
        activity = f"{join_phrase(specific.provision.predication.subject)}: {activity}"
    roles = [leaf for rule in rules for leaf in get_leaves(rule.provision.party)]
    circumstances = " and ".join(dict.fromkeys(leaf.text for leaf in leaves if leaf not in roles))
    parts = (
        f'a case of "{activity}"',
        subject and f"for {join_phrase(subject)}",
        circumstances and f"where {circumstances}",
    )
    return " ".join(part for part in parts if isinstance(part, str) and part)


def _get_subject_terms(rule: _Rule) -> tuple[Terms, Terms]:
    """The terms of the head of the subject, and of the modifiers before it."""
    subject = rule.provision.predication.subject
    head = find_head(subject)
    heads = get_specific_terms([head] if head else [])
    return heads, get_terms(subject[: find_modifier_start(subject)]) - get_terms([head] if head else [])


def _can_share_subject(first: _Rule, second: _Rule) -> bool:
    """ "Staff" includes "new staff", which "part-time staff" is not known to overlap."""
    agents = {first.frame.agent, second.frame.agent}
    if agents == {Agent.SPEAKER} or Agent.NONE in agents:
        return True
    if Agent.SPEAKER in agents:
        return False
    (heads, modifiers), (other_heads, other_modifiers) = _get_subject_terms(first), _get_subject_terms(second)
    is_general = agents <= {Agent.ADDRESSEE, Agent.CLASS} and not (heads and other_heads)
    return (is_general or heads == other_heads) and (modifiers <= other_modifiers or other_modifiers <= modifiers)


def _is_matched(slot: Slot, frame: Frame) -> bool:
    """Whether `frame` names the same thing as `slot` or, for an object, a wider or a narrower class of it."""
    if slot.is_filled_by(frame.terms):
        return True
    others = (other for other in frame.slots if other.is_theme and slot.is_theme and other.heads & slot.heads)
    return any(other.is_filled_by(get_terms(slot.words)) for other in others)


def _differ_only_in_number(first: Sequence[Slot], second: Sequence[Slot]) -> bool:
    if len(first) != 1 or len(second) != 1:
        return False
    (number, words), (other_number, other_words) = (_split_number(slots[0].words) for slots in (first, second))
    is_same_preposition = first[0].words[0].lower == second[0].words[0].lower or (
        first[0].is_theme and second[0].is_theme
    )
    return (
        None not in (number, other_number) and number != other_number and words == other_words and is_same_preposition
    )


def _get_keys(rule: _Rule) -> set[tuple[str, bool]]:
    return {
        (leaf.key, leaf.is_positive)
        for case in islice(_iter_cases(require_all([rule.provision.party, rule.provision.trigger])), _MAX_CASES)
        for leaf in case
    }


def _is_exception(first: _Rule, second: _Rule, unmatched: Sequence[Sequence[Slot]]) -> bool:
    """Whether one rule narrows another close by, which reads as an exception unless the wider says "all"."""
    if first.provision.section != second.provision.section:
        return False
    keys = [
        _get_keys(rule) | {(join_phrase(slot.words), True) for slot in slots}
        for rule, slots in zip((first, second), unmatched, strict=True)
    ]
    modifiers = [_get_subject_terms(rule)[1] for rule in (first, second)]
    for wide, narrow, rule in ((0, 1, first), (1, 0, second)):
        is_narrower = keys[wide] < keys[narrow] or modifiers[wide] < modifiers[narrow]
        is_absolute = rule.provision.predication.subject[0].lower in get_class("universal_determiners")
        if (
            is_narrower
            and not is_absolute
            and abs(first.provision.span[0] - second.provision.span[0]) < _MAX_EXCEPTION_DISTANCE
        ):
            return True
    return False


def _iter_cases(tree: Tree) -> Iterator[tuple[Leaf, ...]]:
    """The conjunctions of the disjunctive normal form of `tree`."""
    if isinstance(tree, bool):
        yield from [()] * tree
    elif isinstance(tree, Leaf):
        yield (tree,)
    else:
        for items in combinations(tree.items, tree.minimum):
            for parts in product(*(islice(_iter_cases(item), _MAX_CASES) for item in items)):
                yield tuple(leaf for part in parts for leaf in part)


def _split_number(words: Phrase) -> tuple[Quantity | None, Terms]:
    """The first number of `words` with its comparator, and the terms of the other words."""
    for start in range(len(words)):
        if number := read_number(list(words), start):
            return number[1], get_terms(words[:start] + words[number[0] :])
    return None, get_terms(words)


def _is_consistent(leaves: Sequence[Leaf]) -> bool:
    return not any(_are_exclusive(first, second) for first, second in combinations(leaves, 2))


def _are_exclusive(first: Leaf, second: Leaf) -> bool:
    """Whether they are a condition and its denial, or two disjoint ranges of one measure."""
    (number, terms), (other_number, other_terms) = _split_number(first.words), _split_number(second.words)
    if number is None or other_number is None:
        return first.terms == second.terms and first.is_positive != second.is_positive
    if not (terms <= other_terms or other_terms <= terms):
        return False
    if first.is_positive != second.is_positive:
        inner, outer = (number, other_number) if first.is_positive else (other_number, number)
        return outer.low <= inner.low and inner.high <= outer.high
    low, high = sorted((number, other_number), key=lambda each: each.low)
    return first.is_positive and (low.high < high.low or (low.high == high.low and (low.high_open or high.low_open)))
