"""Short names: "Okafor" for "Ada Okafor", "the fund" for "the firm's fund", and "she" for the only person."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import permutations
from math import inf

from logicqa.logic.formula import ForAll, Implies, Individual, Proposition, iter_individuals, render_wording, substitute
from logicqa.logic.proof.assumptions.mentions import Mention
from logicqa.logic.proof.lexicon import get_sense_list, get_senses, get_word_list
from logicqa.logic.proof.predication import ANYONE, get_subject, replace_subject, substitute_in_clause
from logicqa.logic.proof.premises import Origin, Premise, make_link
from logicqa.logic.proof.theories.equality import make_equality

UNIQUE = "a description is taken to fit one thing"
SHORT_NAME = "a short name for a full one"


def expand_short_names(mentions: Sequence[Mention]) -> Iterator[tuple[Mention, Mention, tuple[str, str, str]]]:
    """Each clause that has a short name, with the same clause under the one full name that it can stand for.

    The third item has the two names and the kind of the assumption.
    """
    first_used: dict[Individual, float] = {}
    for mention in mentions:
        for name in iter_individuals(mention.proposition):
            first_used[name] = min(first_used.get(name, inf), mention.start)
    people = {each.subject for each in mentions if isinstance(each.subject, Individual) and _is_person(each.subject)}
    expansions: dict[Individual, list[Individual]] = defaultdict(list)
    for short, full in permutations(first_used, 2):
        # A writer gives the full name first: "the assistant manager" after "the manager" is somebody else.
        shortened = first_used[full] < first_used[short] and _is_short_for(short, full)
        if full in people if short.key in get_word_list("pronouns") else shortened:
            expansions[short].append(full)
    for mention in mentions:
        for short in dict.fromkeys(iter_individuals(mention.proposition)):
            if len(expansions[short]) == 1:
                [full] = expansions[short]
                clause = mention.proposition
                clause = (
                    replace_subject(clause, full)
                    if mention.subject == short
                    else substitute_in_clause(clause, {short: full})
                )
                yield (
                    mention,
                    mention.as_clause(clause),
                    (render_wording((short,)), render_wording((full,)), SHORT_NAME),
                )


def identify_descriptions(support: Sequence[Premise]) -> Iterator[Premise]:
    """ "The animal" of the claim, which the text lacks, as whatever the text calls an animal."""
    for fact in (each.formula for each in support if each.origin is Origin.NAME_IN_CLAIM):
        subject = get_subject(fact) if isinstance(fact, Proposition) else None
        if isinstance(subject, Individual) and _is_definite(subject):
            rule = ForAll(ANYONE, Implies(substitute(fact, {subject: ANYONE}), make_equality(subject, ANYONE)))
            yield make_link(rule, "", f'"{render_wording((subject,))}" is the only one', UNIQUE)


def _is_definite(individual: Individual) -> bool:
    return individual.text.lower().startswith("the ")


def _is_person(name: Individual) -> bool:
    return name.text[:1].isupper() and not (name.inanimate or name.owner or name.key in get_word_list("pronouns"))


def _is_short_for(short: Individual, full: Individual) -> bool:
    if not (_is_definite(short) or full.text.istitle()):
        return False
    short_senses, full_senses = get_senses(short.key), get_senses(full.key)
    if not short_senses or short.owner not in (None, full.owner) or not set(short_senses) <= set(full_senses):
        return False
    if not get_sense_list("undroppable").isdisjoint(set(full_senses) - set(short_senses)):
        return False
    return short_senses[-1] == full_senses[-1] or (short_senses[0] == full_senses[0] and full.text.istitle())
