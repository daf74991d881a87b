"""The licences under which a coordination inside a clause becomes a connective between clauses."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from logicqa.logic.english.morphology import get_noun_lemma, is_agent_noun, is_capitalised, is_plural
from logicqa.logic.english.semantics.scope import Scope
from logicqa.logic.english.syntax.clauses import (
    EXCEPT,
    Coordination,
    Measure,
    NounPhrase,
    Phrase,
    PrepositionalPhrase,
    Subordinate,
    Tokens,
    VerbPhrase,
)
from logicqa.logic.english.syntax.counting import EVERY
from logicqa.logic.english.syntax.noun_groups import UNIVERSAL_QUANTIFIERS, is_superlative
from logicqa.logic.english.vocabulary import GIVEN_NAMES, UnreadableError, get_word_class, has_any, join_words


class Site(NamedTuple):
    """A coordination among the complements of a verb."""

    coordination: Coordination
    is_negated: bool  # by an earlier "no"
    is_embedded: bool  # under a control verb or a universal, over which "or" does not distribute


def is_control_complement(phrase: Phrase, verb: str, has_object: bool) -> bool:
    """Whether `phrase` is a non-finite clause in which the verb is upward monotone: "wants to buy"."""
    if not isinstance(phrase, Subordinate) or phrase.marker not in ("to", "-ing") or has_object:
        return False
    return verb in get_word_class("control") and phrase.words[0].lower not in (",", "in")


def split_adjuncts(phrase: NounPhrase) -> tuple[tuple[Phrase, ...], tuple[Phrase, ...]]:
    """The postmodifiers that stay with an object, and those that move to its verb.

    The parser attaches "saw a man in the park" either way, so both get one formula. That needs an object that the
    phrase does not restrict.
    """
    if phrase.quantifier in ("all", "not_all", "most", "few") or phrase.exclusive or is_superlative(phrase.core):
        return phrase.postmodifiers, ()
    moved = tuple(each for each in phrase.postmodifiers if _is_movable(each))
    return tuple(each for each in phrase.postmodifiers if each not in moved), moved


def _is_movable(phrase: Phrase) -> bool:
    if isinstance(phrase, Coordination):
        return all(map(_is_movable, phrase.items))
    is_infinitive = isinstance(phrase, Subordinate) and phrase.marker == "to"
    return is_infinitive or (
        isinstance(phrase, PrepositionalPhrase) and phrase.preposition not in ("of", "among", EXCEPT)
    )


def iter_flattened(complements: Sequence[Phrase], scope: Scope, hoists: bool = True) -> Iterator[Phrase]:
    """The chosen complements, each followed by the adjuncts that move from its noun to the verb."""
    for complement in map(scope.select, complements):
        yield complement
        inner = complement.complement if isinstance(complement, PrepositionalPhrase) else complement
        if hoists and inner is not None and isinstance(inner := scope.select(inner), NounPhrase):
            yield from iter_flattened(split_adjuncts(inner)[1], scope)
        elif isinstance(inner, Measure) and inner.content:
            yield inner.content


def find_site(complements: Sequence[Phrase], verb: str, scope: Scope, is_embedded: bool = False) -> Site | None:
    """The first coordination among `complements` that distributes."""
    is_negated = has_object = False
    is_nominal = verb == "be" and bool(complements) and isinstance(scope.select(complements[0]), NounPhrase)
    for phrase in iter_flattened(complements, scope, hoists=not is_nominal):
        preposition = phrase.preposition if isinstance(phrase, PrepositionalPhrase) else ""
        inner = phrase.complement if isinstance(phrase, PrepositionalPhrase) else phrase
        if is_control_complement(phrase, verb, has_object):
            assert isinstance(phrase, Subordinate)
            body = scope.select(phrase.body)
            if isinstance(body, Coordination):
                return Site(body, is_negated, True)
            return find_site(body.complements, body.group.verb, scope, True) if isinstance(body, VerbPhrase) else None
        inner = inner and scope.select(inner)
        if isinstance(inner, Coordination) and _object_distributes(inner, verb, preposition):
            return Site(inner, is_negated, is_embedded)
        if isinstance(inner, NounPhrase):
            has_object |= not preposition
            is_negated ^= inner.quantifier == "no"
            is_embedded |= inner.quantifier in ("all", "most", "many", "number")
    return None


def _object_distributes(coordination: Coordination, verb: str, preposition: str) -> bool:
    if preposition in get_word_class("non_monotone_prepositions") or preposition == EXCEPT:
        return False
    if verb in get_word_class("non_monotone") and not preposition and coordination.conjunction == "or":
        return False
    if coordination.conjunction != "and" or coordination.correlated:
        return True
    if verb in get_word_class("combining"):
        return False
    if all(isinstance(item, Measure) for item in coordination.items):  # only as bounds: "over 3 and under 14"
        return all(item.words[0].tag != "CD" and item.words[0].text.isalpha() for item in coordination.items)
    is_firm = all(
        len(item.words) == 1 and is_capitalised(item.words[0]) and item.words[0].lower not in GIVEN_NAMES
        for item in coordination.items
    )
    return not (is_firm and len(coordination.items) == 2 and preposition in ("at", "for"))


def subject_distributes(subject: Coordination, predicate: Phrase) -> bool:
    """Whether `predicate` holds of each conjunct by itself."""
    if has_any(predicate.words, ("respectively",)):
        raise UnreadableError('"respectively" pairs the items of two lists')
    first = get_first_verb_phrase(predicate)
    if subject.correlated or subject.bounds != EVERY or has_any(first.group.words, ("both", "each")):
        return True
    if any(word.tag == "VBZ" for word in first.group.words[:1]) or is_collective(predicate):
        return False
    objects = [each for each in first.complements if isinstance(each, NounPhrase)]
    if first.group.is_copular:
        return not objects or is_plural(objects[0].head)
    is_distributive = first.group.verb in get_word_class("distributive") and all(map(_is_agent, subject.items))
    return not objects or first.group.passive or bool(first.group.modality) or is_distributive


def _is_agent(phrase: Phrase) -> bool:
    if not isinstance(phrase, NounPhrase):
        return False
    head = phrase.head
    is_countable = bool(phrase.quantifier) or is_plural(head)
    return is_countable or head.tag == "NNP" or head.lower in GIVEN_NAMES or is_agent_noun(get_noun_lemma(head.lower))


def is_collective(predicate: Phrase) -> bool:
    """Whether a plural subject satisfies `predicate` only as a whole: "meet", "raised $500"."""
    first, words = get_first_verb_phrase(predicate), predicate.words
    if "each other" in join_words(words) or "one another" in join_words(words) or has_any(words, ("together",)):
        return True
    if any({get_noun_lemma(word.lower), word.lemma} & get_word_class("collective") for word in words[:5]):
        return True
    return is_cumulative(first)


def is_cumulative(predicate: VerbPhrase) -> bool:
    """Whether an amount in `predicate` may be the total over a plural subject."""
    group = predicate.group
    if group.modality or group.is_copular or group.passive or group.verb in get_word_class("undergoing"):
        return False
    return any(
        isinstance(each, Measure)
        or (isinstance(each, NounPhrase) and each.quantity is not None and each.quantity.low > 1)
        for each in predicate.complements[:1]
    )


def get_first_verb_phrase(predicate: Phrase) -> VerbPhrase:
    while isinstance(predicate, Coordination):
        predicate = predicate.items[0]
    if not isinstance(predicate, VerbPhrase):
        raise UnreadableError("a predicate has no verb")
    return predicate


def is_universal_list(coordination: Coordination) -> bool:
    """Whether one determiner ranges over all conjuncts, so that "no A or B" is "no A and no B"."""
    first = coordination.items[0]
    return isinstance(first, NounPhrase) and first.quantifier in UNIVERSAL_QUANTIFIERS and not coordination.correlated


def get_visible_words(words: Tokens, scope: Scope) -> Tokens:
    """`words` without the conjuncts that `scope` does not select."""
    for coordination, item in scope.choices:
        kept = (*item.words, *(item.determiner if isinstance(item, NounPhrase) else ()))
        words = tuple(word for word in words if word in kept or word not in coordination.words)
    return words
