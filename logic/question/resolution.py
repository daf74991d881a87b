"""Combines the provisions that match a goal into one condition tree for the answer yes."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from logicqa.logic.proof import Assumption
from logicqa.logic.question.conditions import Tree, describe_tree, negate, require_all, require_any
from logicqa.logic.question.matching import Effect, Match
from logicqa.logic.question.phrases import names_party
from logicqa.logic.question.provisions import Provision

_COMPLETENESS = "the text is taken as complete"
_NOTHING_ELSE_EXCLUDES = Assumption("", "nothing is required or excluded beyond what the text lists", _COMPLETENESS)
_NOTHING_ELSE_GRANTS = Assumption("", "the listed cases are the only ones", _COMPLETENESS)


@dataclass(frozen=True, slots=True)
class Resolution:
    """The answer is yes if `tree` holds. `defaults` holds what its being true or false assumes about the text."""

    tree: Tree
    provisions: tuple[Provision, ...]
    defaults: dict[bool, Assumption]
    is_approximate: bool
    is_about_class: bool  # a provision has a class of people as its subject
    is_prohibition: bool  # no provision allows anything, not even by an exception


def resolve_matches(matches: Iterable[Match]) -> Resolution | None:
    """None if no match is usable, or if one grants and another bars the goal, both without conditions."""
    usable = sorted(filter(_is_usable, matches), key=lambda match: -match.score)
    if any(not match.is_narrower for match in usable):
        usable = [match for match in usable if not match.is_narrower or match.provision.item is not None]
    grants, bars, requirements = ([match for match in usable if match.effect is effect] for effect in Effect)
    conditional_grants = [match for match in grants if not match.is_absolute]
    if conditional_grants or requirements:  # a description does not lift the conditions of a rule
        grants = [each for each in grants if not (each.is_absolute and each.is_description)]
    if any(not match.is_narrower for match in conditional_grants):  # they are the exceptions to a general bar
        bars = [match for match in bars if not match.is_absolute]
    absolute_grant, absolute_bar = (
        next((each for each in found if each.condition is True), None) for found in (grants, bars)
    )
    if absolute_grant and absolute_bar:
        return None
    if absolute_bar:
        grants, bars, requirements = [], [absolute_bar], []
    necessary = [each for each in grants if each.provision.predication.is_exclusive and each.condition is not True]
    sufficient = (
        [absolute_grant]
        if absolute_grant
        else [each for each in grants if not any(each is other for other in necessary)]
    )
    if not (used := [*sufficient, *necessary, *requirements, *bars]):
        return None
    alternatives = (require_any(_list_distinct(found)) for found in (sufficient, necessary) if found)
    tree = require_all([*alternatives, *_list_distinct(requirements), *map(negate, _list_distinct(bars))])
    defaults = {} if absolute_grant else {False: _NOTHING_ELSE_GRANTS} if sufficient else {True: _NOTHING_ELSE_EXCLUDES}
    is_prohibition = len(used) == len(bars) and all(match.provision.exception is False for match in bars)
    provisions = tuple(match.provision for match in used)
    return Resolution(
        tree,
        provisions,
        defaults,
        any(match.is_approximate for match in used),
        any(names_party(each.predication.subject) for each in provisions),
        is_prohibition,
    )


def _is_usable(match: Match) -> bool:
    """ "You may be eligible" says nothing by itself, and neither does "Some people are not eligible"."""
    provision = match.provision
    return not provision.predication.is_hedged or (match.effect is not Effect.BAR and not match.is_absolute)


def _list_distinct(matches: Sequence[Match]) -> list[Tree]:
    return list({describe_tree(match.condition) or match.condition: match.condition for match in matches}.values())
