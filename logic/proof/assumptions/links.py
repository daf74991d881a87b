"""Assumed links between the wordings near a goal, as premises."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import filterfalse, islice

from logicqa.logic.english.realization import realize_clause
from logicqa.logic.formula import (
    And,
    Formula,
    Iff,
    Implies,
    Individual,
    Proposition,
    get_parts,
    iter_individuals,
    iter_occurrences,
    negate,
)
from logicqa.logic.proof import limits
from logicqa.logic.proof.assumptions import implicit_premises
from logicqa.logic.proof.assumptions.alignment import Aligner, find_aligned_matches
from logicqa.logic.proof.assumptions.lexical import collect_parts_of_speech, find_lexical_links
from logicqa.logic.proof.assumptions.mentions import Match, collect_mentions
from logicqa.logic.proof.assumptions.names import expand_short_names, identify_descriptions
from logicqa.logic.proof.assumptions.near_matches import find_near_matches
from logicqa.logic.proof.lexicon import get_senses
from logicqa.logic.proof.predication import close_universally
from logicqa.logic.proof.premises import Origin, Premise, make_link
from logicqa.logic.reading import LikelyReading, Reading

_MAX_SCORE = 1_000_000  # of a word that only one premise has


class LinkFinder:
    """Proposes links for any goal against one set of premises."""

    def __init__(self, reading: Reading, premises: Sequence[Premise]) -> None:
        self._reading, self._premises = reading, premises

    def iter_link_sets(
        self, goal: Formula, support: Sequence[Premise], likely: Sequence[LikelyReading], aligner: Aligner | None
    ) -> Iterator[list[Premise]]:
        """Ever larger sets of links, safest first: the loose ones, and then the aligner's as well."""
        given = [each for each in support if each.origin is Origin.GIVEN]
        nearest = [*given, *self._select_nearest([goal, *(each.formula for each in given)])]
        mentions = collect_mentions(nearest, goal, limits.MAX_LINKED_CLAUSES)
        safest = [*map(_convert_likely, likely), *(each for each in nearest if each.origin is Origin.LINK)]
        for short, full, names in list(expand_short_names(mentions)):
            safest.append(make_link(close_universally(Iff(short.proposition, full.proposition)), *names))
            mentions = [full if each is short else each for each in mentions]
        matches = find_near_matches(mentions)
        identities = list(identify_descriptions(support))
        loose = [
            *safest,
            *self._find_lexical_links(goal, [*support, *nearest, *safest, *identities]),
            *map(_convert_match, filterfalse(_is_simplification, matches)),
            *identities,
            *implicit_premises.assume_location_inclusion(mentions),
            *implicit_premises.assume_nonempty_classes(nearest, goal),
        ]
        if len(self._candidates) > 2 * limits.MAX_LINKED_PREMISES:
            loose = _select_for_goal(loose, goal)
        if loose:
            yield loose
        if aligner is not None and (aligned := find_aligned_matches(mentions, matches, aligner)):
            yield [*loose, *map(_convert_match, aligned)]

    @cached_property
    def _candidates(self) -> list[Premise]:
        reports = {link.target for link in self._reading.links if link.relation == "ATTRIBUTION"}
        return [
            *(each for each in self._premises if each.origin is Origin.TEXT and each.statement not in reports),
            *map(_convert_likely, self._reading.likely),
            *implicit_premises.assume_cited_rules(self._reading),
            *implicit_premises.assume_exclusive_choices(self._reading),
            *implicit_premises.generalize_rules(self._premises),
            *implicit_premises.generalize_choices(self._premises),
        ]

    @cached_property
    def _candidates_by_sense(self) -> dict[str, list[int]]:
        indices = defaultdict(list)
        for index, premise in enumerate(self._candidates):
            for sense in _get_senses([premise.formula]):
                indices[sense].append(index)
        return dict(indices)

    @cached_property
    def _presuppositions(self) -> dict[Individual, list[Premise]]:
        premises = defaultdict(list)
        for premise in (each for each in self._premises if each.origin is Origin.NAME_IN_TEXT):
            for individual in iter_individuals(premise.formula):
                premises[individual].append(premise)
        return dict(premises)

    @cached_property
    def _parts_of_speech(self) -> dict[str, set[str]]:
        return collect_parts_of_speech(self._reading)

    def _select_nearest(self, formulas: list[Formula]) -> list[Premise]:
        """The candidates that share the rarest words with `formulas`, then with those candidates, then any others."""
        selected: dict[int, None] = {}
        for count in (limits.MAX_LINKED_PREMISES // 2, limits.MAX_LINKED_PREMISES):
            scores = Counter[int]()
            for sense in _get_senses([*formulas, *(self._candidates[index].formula for index in selected)]):
                indices = self._candidates_by_sense.get(sense, [])
                scores.update({index: _MAX_SCORE // len(indices) for index in indices if index not in selected})
            selected |= {index: None for index, _ in scores.most_common(count - len(selected))}
        if len(self._candidates) <= 2 * limits.MAX_LINKED_PREMISES:
            selected |= dict.fromkeys(range(len(self._candidates)))
        return [self._candidates[index] for index in selected]

    def _find_lexical_links(self, goal: Formula, premises: list[Premise]) -> Iterator[Premise]:
        formulas = [goal, *(premise.formula for premise in premises)]
        individuals = dict.fromkeys(each for formula in formulas for each in iter_individuals(formula))
        presupposed = (premise for each in individuals for premise in self._presuppositions.get(each, ()))
        occurrences = [*iter_occurrences(goal), *iter_occurrences(goal, False)]
        occurrences += (occurrence for premise in (*premises, *presupposed) for occurrence in premise.occurrences)
        return islice(find_lexical_links(occurrences, self._parts_of_speech), limits.MAX_LINKED_CLAUSES)


def _select_for_goal(links: list[Premise], goal: Formula) -> list[Premise]:
    """The first few links, with those that share a predicate with `goal` before the others. Each widens the search."""
    predicates = {atom.predicate for atom, _ in iter_occurrences(goal)}
    ranked = sorted(links, key=lambda link: predicates.isdisjoint(atom.predicate for atom, _ in link.occurrences))
    return sorted(ranked[: limits.MAX_LINKED_PREMISES], key=links.index)


def _get_senses(formulas: Iterable[Formula]) -> dict[str, None]:
    """Those of the predicates and of the individuals."""
    atoms = [atom for formula in formulas for atom, _ in iter_occurrences(formula)]
    keys = (term.key for atom in atoms for _, term in atom.roles if isinstance(term, Individual))
    return dict.fromkeys(sense for text in (*(atom.predicate for atom in atoms), *keys) for sense in get_senses(text))


def _convert_likely(likely: LikelyReading) -> Premise:
    return make_link(close_universally(likely.formula), likely.source, likely.target, likely.kind)


def _is_simplification(match: Match) -> bool:
    """Whether the target is a conjunct of the source, and so follows without a link."""
    source, target = (set(_iter_conjuncts(each.proposition)) for each in (match.source, match.target))
    return not match.excludes and target <= source


def _iter_conjuncts(formula: Formula) -> Iterator[Formula]:
    if isinstance(formula, And | Proposition):
        yield from (conjunct for part in get_parts(formula) for conjunct in _iter_conjuncts(part))
    else:
        yield formula


def _convert_match(match: Match) -> Premise:
    source = match.source.proposition
    target = negate(match.target.proposition) if match.excludes else match.target.proposition
    rule = close_universally(Implies(source, target))
    return make_link(rule, realize_clause(source), realize_clause(target), match.kind, match.score)
