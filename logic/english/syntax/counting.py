"""How many of several items hold: "all of", "at least two of", "neither"."""

from math import ceil, floor

from logicqa.logic.english.syntax.quantities import read_number
from logicqa.logic.english.vocabulary import CUES, Phrases, Words
from logicqa.logic.formula import And, Count, Formula, Or, conjoin, negate

ALL = 10**6


Bounds = tuple[int, int]


EVERY: Bounds = (ALL, ALL)


SOME: Bounds = (1, ALL)


NONE: Bounds = (0, 0)


ONE: Bounds = (1, 1)


_COUNTS = Phrases(CUES["counts"])


_NAMED_BOUNDS = {"every": EVERY, "some": SOME, "none": NONE}


def combine_items(items: list[Formula], bounds: Bounds) -> Formula:
    """The formula that says that the number of true items is within the bounds."""
    least, most = len(items) if bounds[0] == ALL else bounds[0], min(bounds[1], len(items))
    if least == len(items):
        return conjoin(items)
    if most == 0:
        return conjoin(map(negate, items))
    return Or(tuple(items)) if (least, most) == (1, len(items)) else Count(tuple(items), least, most)


def combine_negated_items(items: list[Formula], bounds: Bounds) -> Formula:
    """The denial of a combination, given the denials of its items."""
    if bounds in (SOME, NONE):
        return And(tuple(items))
    return Or(tuple(items)) if bounds == EVERY else negate(combine_items([negate(item) for item in items], bounds))


def match_counting_phrase(words: Words, start: int) -> tuple[int, Bounds] | None:
    """The end and bounds of "at most one of" or "all of"."""
    if named := _COUNTS.match(words, start):
        return named[0], _NAMED_BOUNDS[named[1]]
    matched = read_number(words, start)
    if not matched or matched[0] >= len(words) or words[matched[0]].lower != "of" or matched[1].unit:
        return None
    end, amount = matched
    least = 0 if amount.low < 0 else floor(amount.low) + 1 if amount.low_open else ceil(amount.low)
    exact = words[start].lower in ("exactly", "precisely", "only", "just")
    if amount.high > ALL or (amount.low == amount.high and not exact):  # "two of" does not rule out three
        return end + 1, (least, ALL)
    return end + 1, (least, ceil(amount.high) - 1 if amount.high_open else floor(amount.high))
