"""Classifies noun phrases: names, definite descriptions, quantified phrases, times and the expletive "it"."""

from logicqa.logic.english.morphology import get_noun_lemma, is_agent_noun, is_capitalised, is_in_dictionary, is_plural
from logicqa.logic.english.semantics.scope import Referents, Role
from logicqa.logic.english.semantics.wording import render_words
from logicqa.logic.english.syntax.clauses import Adverb, Aside, Measure, NounPhrase, Phrase, Subordinate, VerbPhrase
from logicqa.logic.english.syntax.noun_groups import LIGHT_NOUNS, is_label
from logicqa.logic.english.vocabulary import ARTICLES, TIMES, get_word_class, has_any, join_words
from logicqa.logic.formula import Individual, Term, Variable


def is_name(phrase: NounPhrase) -> bool:
    is_unquantified = phrase.quantifier in ("", "definite") and phrase.possessor is None
    return is_unquantified and bool(phrase.core) and is_capitalised(phrase.head) and not is_label(phrase.core)


def is_definite(phrase: NounPhrase) -> bool:
    return phrase.quantifier == "definite"


def is_time(phrase: Phrase) -> bool:
    if isinstance(phrase, Adverb):
        return phrase.kind == "time"
    if isinstance(phrase, Measure):
        is_year = len(phrase.words) == 1 and len(phrase.words[0].text) == 4 and phrase.words[0].text.isdigit()
        return is_year or any(_is_time_word(word.lower) or ":" in word.text for word in phrase.amount)
    return isinstance(phrase, NounPhrase) and _is_time_word(phrase.head.lower)


def _is_time_word(lower: str) -> bool:
    return lower in TIMES or get_noun_lemma(lower) in TIMES or get_noun_lemma(lower) in get_word_class("clock_words")


def get_light_noun(phrase: NounPhrase) -> str:
    """The noun or determiner of `phrase` if it only says "thing" or "person", else ""."""
    noun = get_noun_lemma(phrase.head.lower)
    if not phrase.core:
        return noun if noun in LIGHT_NOUNS else "those" if phrase.postmodifiers else ""
    return noun if noun in LIGHT_NOUNS and (len(phrase.core) == 1 or not is_capitalised(phrase.head)) else ""


def get_quantifier(phrase: NounPhrase, role: Role, referents: Referents) -> str:
    """The quantifier of `phrase`: "bare" for a common noun without a determiner, and "" for one fixed thing."""
    quantifier = phrase.quantifier
    if phrase.exclusive and quantifier != "pronoun":
        is_class = is_plural(phrase.head) or quantifier not in ("", "definite")
        return "only" if is_class else ""
    if quantifier in ("pronoun", "definite"):
        return ""
    return quantifier or ("bare" if _is_bare(phrase, role, referents) else "")


def _is_bare(phrase: NounPhrase, role: Role, referents: Referents) -> bool:
    head = phrase.head
    if is_label(phrase.core):
        return False
    if not role.is_subject:
        return not is_capitalised(head)
    if role.is_plural is False or not (is_plural(head) or (role.is_plural and head.tag.startswith("NN"))):
        return False
    is_merely_initial = head.index == 0 and head.tag != "NNP" and is_in_dictionary(head.lower) and is_plural(head)
    if not is_capitalised(head) or is_merely_initial:
        return True
    if referents.is_name(Individual(join_words(phrase.core))):
        return False
    if get_noun_lemma(head.lower).endswith(tuple(get_word_class("people_endings"))):  # "Norwegians"
        return bool(role.is_plural) or len(phrase.core) == 1
    is_title = len(phrase.core) > 1 and all(map(is_capitalised, phrase.core)) and is_in_dictionary(head.lower)
    return bool(role.is_plural) and is_plural(head) and not is_title


def make_individual(phrase: NounPhrase, owner: Term | None, role: Role) -> Individual:
    """The constant or function term that the words of `phrase` name."""
    core = [word for word in phrase.core if word.lower != "own" or owner is None] or list(phrase.core)
    words = [*core, *(word for each in phrase.postmodifiers if not isinstance(each, Aside) for word in each.words)]
    noun = get_noun_lemma(core[0 if is_label(phrase.core) else -1].lower)
    key = [word.lower for word in words if word.lower not in ARTICLES] or [words[0].lower]
    if isinstance(owner, Variable) and phrase.words[0].lower == "their" and len(words) == len(core):
        key[-1] = noun  # each has one
    may_be_name = len(phrase.words) == 1 and (role.is_subject or phrase.head.index == 0)
    inanimate = not (is_name(phrase) or may_be_name or is_agent_noun(noun))
    text = render_words(words if owner is not None else [*phrase.determiner, *words])
    return Individual(" ".join(key), text, owner, inanimate)


def is_expletive_it(predicate: VerbPhrase) -> bool:
    """Whether "it" before `predicate` refers to nothing: "it rains", "it is unclear whether", "it is essential to"."""
    first = predicate.complements[0].words[-1].lower if predicate.complements else ""
    weather = get_word_class("weather")
    if predicate.group.verb in weather or (predicate.group.is_copular and first in weather):
        return True
    clauses = [each for each in predicate.complements if isinstance(each, Subordinate)]
    if any(each.marker in ("that", "whether", "why", "how", "what", "who") for each in clauses):
        return predicate.group.is_copular or predicate.group.passive or predicate.group.verb in ("seem", "appear")
    return first in get_word_class("impersonal") and has_any(predicate.words, ("to",))
