"""Whether "dogs" or "a dog" speaks of the whole kind, or only of some."""

from logicqa.logic.english.morphology import is_agent_noun
from logicqa.logic.english.semantics.distribution import get_first_verb_phrase, is_cumulative
from logicqa.logic.english.semantics.scope import Argument, Scope
from logicqa.logic.english.syntax.clauses import Phrase, VerbPhrase
from logicqa.logic.english.syntax.noun_groups import LIGHT_NOUNS
from logicqa.logic.english.syntax.quantities import read_number
from logicqa.logic.english.syntax.verb_groups import VerbGroup
from logicqa.logic.english.syntax.verbs import has_finite
from logicqa.logic.english.vocabulary import (
    PREPOSITIONS,
    TIMES,
    UnreadableError,
    Words,
    get_lower,
    get_word_class,
    has_any,
    join_words,
)
from logicqa.logic.reading import Force

_RULE_MODALITIES = ("must", "may", "should", "can")


def resolve_quantifier(
    argument: Argument, subject: Phrase, predicate: Phrase, group: VerbGroup, is_particular: bool, scope: Scope
) -> str:
    """The quantifier of a subject, once its predicate has settled what "any", "a" or a bare plural means.

    "all_not" is the weaker reading of "all ... not", which both readings entail where there are members.
    """
    first, quantifier = get_first_verb_phrase(predicate), argument.quantifier
    if quantifier == "any":
        return "some" if scope.in_condition else "all"
    is_definite = quantifier == "all" and join_words(subject.words[:2]) in ("all the", "all of")
    if is_definite and group.tense == "past" and is_cumulative(first):
        raise UnreadableError("the amount may be a total or hold of each")
    is_plainly_negated = group.negated and not group.modality and has_any(first.group.words, ("not",))
    is_idiomatic = join_words(subject.words[:2]) in ("all that", "all the") or group.tense == "past"
    is_universal = quantifier == "all" and subject.words[0].lower.startswith(("all", "every"))
    is_ambiguous = (is_plainly_negated and is_idiomatic) or (
        group.negated and group.modality == "can" and not argument.restrictor
    )
    if is_universal and is_ambiguous and not scope.in_rule:
        return "all_not"
    is_goal = scope.is_claim or scope.force is Force.CONCLUDED
    if quantifier not in ("bare", "indefinite") or (is_goal and is_particular):
        return quantifier
    return "generic" if _is_generic(argument, first, group, list(predicate.words), scope) else quantifier


def _is_generic(argument: Argument, first: VerbPhrase, group: VerbGroup, predicate: Words, scope: Scope) -> bool:
    rest = list(first.words[len(group.words) :])
    is_rule = group.modality in _RULE_MODALITIES or group.deemed
    if scope.in_condition or (scope.in_rule and not (is_rule or argument.is_qualified)):
        return False
    reports = group.verb in get_word_class("reporting") and has_finite(rest) and not argument.has_relative
    is_momentary = has_any(predicate, get_word_class("present_moment")) and not has_any(predicate, ("either",))
    if reports or is_momentary or group.progressive or group.modality == "might":
        return False
    if group.tense in ("past", "perfect") and not is_rule:
        return argument.quantifier == "bare" and argument.has_relative
    is_light, is_temporary = argument.noun in LIGHT_NOUNS, _is_temporary_state(group, rest)
    if argument.quantifier == "bare":
        is_total = is_cumulative(first) and not argument.is_qualified and group.verb in get_word_class("cumulative")
        if is_total or {group.verb, get_lower(rest, 0)} & get_word_class("kind_level"):
            return False
        is_planned = group.tense == "future" and not (is_rule or argument.has_relative or group.negated)
        is_sought = group.passive and group.verb in get_word_class("wanting") and not group.modality
        is_priced = get_lower(rest, 0) in get_word_class("prices")
        is_stable = argument.is_qualified or is_light or is_priced or not (is_temporary or is_sought)
        return is_stable and not (is_planned and _is_single_event(group, rest))
    if is_light or argument.has_relative:
        return True
    defines = group.is_copular or group.negated or group.verb == "have"
    defines |= argument.is_qualified and not scope.is_claim
    is_predicted = group.tense == "future" or group.modality == "would"
    return not is_predicted and (is_rule or has_any(predicate, ("or", "nor")) or (defines and not is_temporary))


def is_provision_for_all(argument: Argument, group: VerbGroup, scope: Scope) -> bool:
    """Whether a bare plural in a rule's consequence covers its whole kind: "passengers get a voucher unless"."""
    in_consequence = scope.in_rule and not scope.in_condition and not scope.is_claim and scope.force is Force.ASSERTED
    receives = is_agent_noun(argument.noun) and group.verb in get_word_class("undergoing")
    is_treated = group.passive and group.verb in get_word_class("sanctioning")
    return in_consequence and group.tense in ("present", "future") and not group.negated and (receives or is_treated)


def _is_temporary_state(group: VerbGroup, rest: Words) -> bool:
    """Whether the predicate says how things happen to be: "are free", "are on the porch"."""
    first = get_lower(rest, 0)
    is_place = first in PREPOSITIONS - get_word_class("lasting_prepositions") and not read_number(rest, 0)
    is_state = first in get_word_class("passing_states") and get_lower(rest, 1) not in ("to", "for")
    return group.is_copular and (is_place or is_state)


def _is_single_event(group: VerbGroup, rest: Words) -> bool:
    """Whether a future predicate is one event: "will test the dam", "will arrive on Friday"."""
    is_action = not (group.passive or group.is_copular) and group.verb not in get_word_class("undergoing")
    return has_any(rest, TIMES) or (is_action and get_lower(rest, 0) == "the")
