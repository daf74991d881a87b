"""Near matches between wordings. Each is usually true of English, and none is certain."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import combinations

from logicqa.logic.dictionary import get_lemmas
from logicqa.logic.english.vocabulary import PREPOSITIONS
from logicqa.logic.formula import Atom
from logicqa.logic.proof.assumptions.mentions import Match, Mention, Phrase, unify_mentions
from logicqa.logic.proof.lexicon import get_antonym_pairs, get_sense_list, get_senses, get_word_list
from logicqa.logic.proof.predication import get_class_name, is_clause_term

SAME_WORDS = "nearly the same words"
MODAL = '"can" taken loosely'
DROPPED = "a detail dropped"
OPPOSITES = "opposites"
UNDERSTOOD = "a detail understood"
_SAFEST_FIRST = (SAME_WORDS, MODAL, DROPPED, OPPOSITES, UNDERSTOOD)


def find_near_matches(mentions: Sequence[Mention]) -> list[Match]:
    """The matches, safest kind first."""
    matches = []
    expansions: dict[Mention, list[Match]] = defaultdict(list)
    for first, second in combinations(mentions, 2):
        if not _may_match(first, second):
            continue
        left, right = unify_mentions(first, second)
        if not are_comparable(left, right):
            continue
        if _are_opposites(left, right) and have_same_tense(left, right):
            matches.append(Match(left, right, OPPOSITES, excludes=True))
        for (source, target), short in (((left, right), second), ((right, left), first)):
            if (kind := _classify_match(source, target)) is not None:
                matches.append(Match(source, target, kind))
                if kind == DROPPED and first.sentences.isdisjoint(second.sentences):
                    expansions[short].append(Match(target, source, UNDERSTOOD))
            elif _denies(source, target):
                matches.append(Match(source, target, OPPOSITES, excludes=True))
    matches += [match for options in expansions.values() for match in options if _is_understood(match, options)]
    return sorted(matches, key=lambda match: _SAFEST_FIRST.index(match.kind))


def _may_match(first: Mention, second: Mention) -> bool:
    """A quick necessary condition for any kind of match."""
    if first.predicate_words ^ second.predicate_words in get_antonym_pairs():
        return True
    is_included = first.predicate_words <= second.words or second.predicate_words <= first.words
    return is_included and not first.content_words.isdisjoint(second.content_words)


def are_comparable(left: Mention, right: Mention, any_subject: bool = False) -> bool:
    """Whether two clauses could be about the same thing: roles, time and obligation agree."""
    modalities = {left.main.modality, right.main.modality}
    shared_subject = not left.subject_words.isdisjoint(right.subject_words)
    return (
        left.proposition != right.proposition
        and left.main.tense == right.main.tense
        and (len(modalities) == 1 or modalities in ({"", "can"}, {"can", "may"}))
        and (any_subject or shared_subject or _is_passive_of(left, right) or _is_passive_of(right, left))
        and not left.swaps_roles_with(right)
    )


def drops_hedge(source: Mention, target: Mention) -> bool:
    """Whether the target lacks a word of the source such as "almost", or a verb that embeds a clause."""
    dropped = {part for word in source.words - target.words for part in word.split(":")}
    if _asserts_allegation(source, target):
        return True
    embedding = {sense for atom in source.atoms if _embeds_clause(atom) for sense in get_senses(atom.predicate)[:1]}
    if not source.words.isdisjoint(get_sense_list("denying_verbs")) and not target.words.isdisjoint(embedding):
        return bool(dropped)  # to refuse river fish is not to refuse fish
    return not dropped.isdisjoint(get_sense_list("undroppable") | embedding)


def _asserts_allegation(source: Mention, target: Mention) -> bool:
    """Whether another verb makes a deed of what follows "for" or "with", as in "is prosecuted for fraud"."""
    alleged = [each.heads for each in source.arguments if each.role in get_word_list("allegation_prepositions")]
    objects = [each.heads for each in target.arguments if each.role == "object"]
    return source.main.predicate != target.main.predicate and any(heads in objects for heads in alleged)


def _embeds_clause(atom: Atom) -> bool:
    """Whether the atom has a clause for a term, or a predicate of two verbs such as "want buy"."""
    first, *rest = atom.predicate.split() or [""]
    is_chain = (
        bool(rest) and rest[-1] not in PREPOSITIONS and all("VERB" in get_lemmas(each) for each in (first, rest[-1]))
    )
    return is_chain or any(is_clause_term(term) for _, term in atom.roles)


def changes_noun(source: Mention, target: Mention) -> bool:
    """Whether the target only turns "has a dog bowl" into "has a dog", or "has a dog" into "is a dog"."""
    dropped = source.words - target.words
    drops_head = any(
        each.heads & source.words
        and each.heads & source.words <= dropped
        and not _is_optional_argument(each, source, dropped)
        for each in source.arguments
    )
    changes_verb = _confuses_be_and_have(source, target) or _confuses_be_and_have(target, source)
    return target.words <= source.words and (drops_head or changes_verb)


def _is_optional_argument(argument: Phrase, source: Mention, dropped: frozenset[str]) -> bool:
    """An argument other than the subject may be left out whole."""
    return argument.words != source.subject_words and (argument.words & source.words) - source.subject_words <= dropped


def have_same_tense(left: Mention, right: Mention) -> bool:
    """ "Was rich" does not rule out "is poor"."""
    return len({get_word_list("past_markers").isdisjoint(each.proposition.text.split()) for each in (left, right)}) == 1


def _is_passive_of(left: Mention, right: Mention) -> bool:
    """Whether the subject of a passive is the object of the other clause."""
    objects = [
        word for each in (left, right) for phrase in each.arguments if phrase.role == "object" for word in phrase.words
    ]
    return any(objects.count(word) > 1 for word in left.subject_words)


def _classify_match(source: Mention, target: Mention) -> str | None:
    if not target.words <= source.words or changes_noun(source, target):
        return None
    if not (source.is_plain and target.is_plain):
        return None
    if source.words == target.words:
        return SAME_WORDS if source.main.modality == target.main.modality else MODAL
    return DROPPED if not drops_hedge(source, target) and _can_drop(source, target) else None


def _confuses_be_and_have(left: Mention, right: Mention) -> bool:
    """ "Is a dog" is not "has a dog"."""
    noun = frozenset(get_senses(left.main.predicate)[-1:])
    return get_class_name(left.proposition) is not None and any(noun == phrase.heads for phrase in right.arguments)


def _can_drop(source: Mention, target: Mention) -> bool:
    """The verb may not go. The noun of "is a nurse from Leeds" may, if what stays is said just as it was."""
    predicate, dropped = get_senses(source.main.predicate), source.words - target.words
    if get_class_name(source.proposition) is None:
        return dropped.isdisjoint(predicate)
    return dropped.isdisjoint(predicate[-1:]) or (
        len(target.arguments) > 1 and set(target.arguments) <= set(source.arguments)
    )


def _are_opposites(left: Mention, right: Mention) -> bool:
    differing = left.words ^ right.words
    predicates = {*get_senses(left.main.predicate), *get_senses(right.main.predicate)}
    return differing in get_antonym_pairs() and differing <= predicates and left.is_plain and right.is_plain


def _denies(source: Mention, target: Mention) -> bool:
    """Whether the source is the target under a verb such as "avoid"."""
    verbs = get_sense_list("denying_verbs").intersection(get_senses(source.main.predicate))
    return bool(verbs) and source.words - verbs == target.words and source.is_plain and target.is_plain


def _is_understood(match: Match, alternatives: Sequence[Match]) -> bool:
    """A short wording may stand for a fuller one, if there is just one, and it adds no name, number or quality."""
    short, full = match.source, match.target
    added = [phrase for phrase in full.phrases if not phrase.words & full.words <= short.words]
    circumstances = all(
        not each.named and each in full.arguments and each.words.isdisjoint(short.words) for each in added
    )
    only = all(alternative.target.words == full.words for alternative in alternatives)
    return circumstances and only and any(may_abbreviate(short, alternative.target) for alternative in alternatives)


def may_abbreviate(short: Mention, full: Mention) -> bool:
    """Writers shorten a condition to link two rules, but that Ann drives does not meet "if Ann drives at night"."""
    in_rule = short.stated and False in short.signs
    return full.stated and get_class_name(full.proposition) is None and (in_rule or (full.affirmed and short.stated))
