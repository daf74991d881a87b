"""Matches that a model finds. The engine proposes pairs, and keeps the say on polarity, names and numbers."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations
from typing import NamedTuple, Protocol

from logicqa.logic.english.realization import realize_sentence
from logicqa.logic.formula import Proposition
from logicqa.logic.proof import limits
from logicqa.logic.proof.assumptions.mentions import GOAL, Match, Mention, unify_mentions
from logicqa.logic.proof.assumptions.near_matches import (
    are_comparable,
    changes_noun,
    drops_hedge,
    have_same_tense,
    may_abbreviate,
)
from logicqa.logic.proof.predication import negate_clause

IMPLIES = "the model finds that one implies the other"
EXCLUDES = "the model finds that they exclude each other"
REPHRASES = "the model finds the converse, and no other wording fits"

type _Pair = tuple[Mention, Mention]


class Alignment(NamedTuple):
    """The first sentence of a pair implies the second or, with `excludes`, rules it out."""

    score: float
    excludes: bool = False


class Aligner(Protocol):
    def align(self, pairs: Sequence[tuple[str, str]]) -> Sequence[Alignment | None]:
        """For each pair of sentences, the link to admit, if any."""


def find_aligned_matches(mentions: Sequence[Mention], known: Iterable[Match], aligner: Aligner) -> list[Match]:
    """The admitted matches, best first. Pairs that the `known` matches link are not scored again."""

    def score_pairs(pairs: Sequence[_Pair]) -> Iterator[tuple[_Pair, Alignment | None]]:
        sentences = [
            (f"{realize_sentence(left.proposition)}.", f"{realize_sentence(right.proposition)}.")
            for left, right in pairs
        ]
        return zip(pairs, aligner.align(sentences) if pairs else (), strict=True)

    first = dict(score_pairs(_select_candidates(mentions, known)))
    implied = [
        Match(*pair, IMPLIES, alignment.score)
        for pair, alignment in first.items()
        if alignment and not alignment.excludes
    ]
    matches = [
        match
        for match in implied
        if not (drops_hedge(match.source, match.target) or changes_noun(match.source, match.target))
    ]
    matched_targets = {match.target.proposition for match in matches}
    pending: dict[_Pair, tuple[Mention, Mention, Alignment | None]] = {}  # by the pair that would settle each
    for (source, target), alignment in first.items():
        if alignment and alignment.excludes:
            # A model also calls "walks" and "cycles" contradictory. True opposites leave no third way.
            is_similar = (
                not source.content_words.isdisjoint(target.content_words)
                or len(source.content_words | target.content_words) <= 2
            )
            if is_similar and have_same_tense(source, target):
                pending[source.as_clause(negate_clause(source.proposition)), target] = source, target, alignment
        elif not alignment and target.proposition not in matched_targets and _may_rephrase(source, target):
            pending[target, source] = source, target, None
    rephrased: dict[Proposition, Match] = {}
    for pair, second in score_pairs(list(pending)[: limits.MAX_ALIGNED_PAIRS // 2]):
        source, target, alignment = pending[pair]
        if second and not second.excludes:
            if alignment:
                matches.append(Match(source, target, EXCLUDES, alignment.score, excludes=True))
            else:
                rephrased.setdefault(target.proposition, Match(source, target, REPHRASES, second.score))
    return [*sorted(matches, key=lambda match: -(match.score or 0)), *rephrased.values()]


def _may_rephrase(short: Mention, full: Mention) -> bool:
    related = not short.content_words.isdisjoint(full.content_words)
    return related and may_abbreviate(short, full) and not (drops_hedge(short, full) or drops_hedge(full, short))


def _select_candidates(mentions: Sequence[Mention], known: Iterable[Match]) -> list[_Pair]:
    """The likeliest pairs that could take part in a proof."""
    linked = {(match.source.proposition, match.target.proposition) for match in known}
    ranked: list[tuple[float, _Pair]] = []
    for first, second in combinations([each for each in mentions if each.is_plain], 2):
        if not first.sentences.isdisjoint(second.sentences):
            continue
        if not (_can_support(first, second) or _can_support(second, first)):
            continue
        left, right = unify_mentions(first, second)
        if left.words.isdisjoint(right.words) or not are_comparable(left, right, any_subject=True):
            continue
        for source, target in ((left, right), (right, left)):
            is_new = (source.proposition, target.proposition) not in linked
            if is_new and _can_support(source, target) and target.names <= source.words:
                ranked.append((_score_candidate(source, target), (source, target)))
    ranked.sort(key=lambda entry: -entry[0])
    return [pair for _, pair in ranked[: limits.MAX_ALIGNED_PAIRS]]


def _can_support(source: Mention, target: Mention) -> bool:
    """Whether the source could be shown true, and a proof could use the target."""
    return True in source.signs and False in target.signs


def _score_candidate(source: Mention, target: Mention) -> float:
    """Shared words promise a link. So does a clause that nothing else meets, which the writer must have reworded."""
    left, right = ({word[:4] for word in each.content_words} for each in (source, target))
    shared = len(left & right) / max(min(len(left), len(right)), 1)
    unmatched_count = sum(len(each.sentences) == 1 for each in (source, target))
    claimed = GOAL in source.sentences | target.sentences
    return shared + 0.3 * unmatched_count + 0.1 * claimed + 0.2 * (source.subject == target.subject)
