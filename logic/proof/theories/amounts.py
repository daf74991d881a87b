"""Amounts, counts and times as intervals on a number line.

Atoms that differ only in their figures form a scale. Each end of an interval is a cut just before or just after a
number, so that open and closed ends sort together.
"""

from bisect import bisect_right
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from itertools import chain, pairwise, permutations, product
from math import ceil, floor, inf
from typing import NamedTuple

from logicqa.grammars import load_lexicon
from logicqa.logic.formula import CARDINALITY, Atom, Quantity
from logicqa.logic.proof.cnf import Clause
from logicqa.logic.proof.theories.units import TIME_UNITS, convert_amounts, get_dimension

AMOUNTS = "comparing amounts"
TIME = "at time"  # the role of a date, whichever preposition introduced it

type Cut = tuple[float, int]  # a number, then 0 for just before it or 1 for just after it
type Scale = dict[int, dict[str, Quantity]]  # the amounts of each atom by role, by the atom's variable

_PERMISSIONS = ("may", "can")


class _Interval(NamedTuple):
    lower: Cut
    upper: Cut

    def is_within(self, other: _Interval) -> bool:
        return other.lower <= self.lower and self.upper <= other.upper


type _Intervals = dict[int, tuple[_Interval, ...]]


def normalize_amounts(atom: Atom) -> Atom:
    """Moves the bound that a preposition sets into its amount: "before 2020" is a time in (-inf, 2020)."""
    if not has_amount(atom):
        return atom
    roles, detachable = dict(atom.roles), set(atom.detachable)
    for role, term in atom.roles:
        if not isinstance(term, Quantity):
            continue
        relation = load_lexicon("proof")["background"]["time_roles"].get(role)
        if relation and term.unit in TIME_UNITS and f"{TIME} {term.unit}" not in roles:
            roles[f"{TIME} {term.unit}"] = _apply_relation(relation, term)
            del roles[role]
            detachable |= {f"{TIME} {term.unit}"} if role in detachable else set()
        elif role == "within":
            roles[role] = _apply_relation("<=", term)
        elif atom.predicate == CARDINALITY and not term.unit:
            roles[role] = _round_inward(term)
    return replace(atom, roles=tuple(sorted(roles.items())), detachable=frozenset(detachable))


def _apply_relation(relation: str, period: Quantity) -> Quantity:
    match relation:
        case "<":
            return Quantity(-inf, period.low, period.unit, high_open=not period.low_open, text=period.text)
        case "<=":
            return replace(period, low=-inf, low_open=False)
        case ">":
            return Quantity(period.high, inf, period.unit, low_open=not period.high_open, text=period.text)
        case ">=":
            return replace(period, high=inf, high_open=False)
    return period


def _round_inward(count: Quantity) -> Quantity:
    """The integers of `count` as a half-open interval, so that "more than 3" and "at least 4" are equal."""
    low = count.low if count.low == -inf else floor(count.low) + 1 if count.low_open else ceil(count.low)
    high = count.high if count.high == inf else ceil(count.high) if count.high_open else floor(count.high) + 1
    return Quantity(low, high, high_open=high < inf, text=count.text)


def has_amount(atom: Atom) -> bool:
    return any(isinstance(term, Quantity) for _, term in atom.roles)


def split_amounts(atom: Atom) -> tuple[Atom, dict[str, Quantity]]:
    """The atom with a dimension in place of each amount, and those amounts by role.

    A date is comparable only as the time of an event: "throughout March" does not entail "throughout the year".
    """
    amounts = {
        role: term
        for role, term in atom.roles
        if isinstance(term, Quantity) and (term.unit not in TIME_UNITS or role.startswith((TIME, "amount")))
    }
    if not amounts:
        return atom, amounts
    dimensions = {role: Quantity(unit=get_dimension(amount.unit)) for role, amount in amounts.items()}
    return replace(atom, roles=tuple((role, dimensions.get(role, term)) for role, term in atom.roles)), amounts


def has_one_value(atom: Atom) -> bool:
    """Whether two disjoint amounts exclude each other in this atom, as two weights or two dates of birth do."""
    amounts = [role for role, term in atom.roles if isinstance(term, Quantity)]
    if len(amounts) != 1 or atom.modality not in ("", "must"):
        return False
    lexicon, roles = load_lexicon("proof")["background"], dict(atom.roles)
    if amounts[0].startswith(TIME):
        return atom.predicate in lexicon["once_only"] and len(roles) == 2 and not atom.modality
    is_measured = "amount" in roles or atom.predicate in lexicon["measuring"]
    return is_measured and "subject" in roles and amounts != ["subject"] and amounts != ["within"]


def encode_scale(scale: Atom, members: Scale, new_variable: Callable[[], int] | None) -> Iterator[Clause]:
    """The clauses among the atoms of one scale. With `new_variable` their number is linear, and else quadratic."""
    for intervals in _get_intervals(members):
        if has_one_value(scale) and new_variable:
            yield from _encode_order(intervals, new_variable)
            continue
        if has_one_value(scale):
            yield from _encode_exclusions(intervals)
        is_chain = new_variable and scale.modality not in _PERMISSIONS and len(next(iter(intervals.values()))) == 1
        yield from _encode_chains(intervals) if is_chain else _encode_pairs(intervals, intervals, scale.modality)


def encode_inclusions(strong: Scale, weak: Scale, weak_scale: Atom, omits_detail: bool) -> Iterator[Clause]:
    """The clauses from the atoms of one scale to those of a weaker scale."""
    roles = next(iter(weak.values()))
    if not roles:
        yield from ((-left, right) for left, right in product(strong, weak))
        return
    is_exclusive = has_one_value(weak_scale)
    # What is earned in June is only a lower bound on what is earned.
    is_lower_bound = omits_detail and is_exclusive and not any(role.startswith(TIME) for role in roles)
    shared = {variable: {role: amounts[role] for role in roles} for variable, amounts in strong.items()}
    for intervals in _get_intervals(shared | weak):
        inner, outer = ({each: intervals[each] for each in side if each in intervals} for side in (strong, weak))
        if is_lower_bound:
            inner = {variable: (_Interval(each.lower, (inf, 1)),) for variable, [each] in inner.items()}
        yield from _encode_pairs(inner, outer, weak_scale.modality)
        for (left, [first]), (right, [second]) in product(inner.items(), outer.items()) if is_exclusive else ():
            if first.upper <= second.lower or second.upper <= first.lower:
                yield -left, -right


def _get_intervals(members: Scale) -> Iterator[_Intervals]:
    """The members in groups whose amounts are comparable, in one unit for each role."""
    columns = [convert_amounts([each[role] for each in members.values()]) for role in next(iter(members.values()))]
    groups: dict[tuple[str, ...], _Intervals] = {}
    for variable, amounts in zip(members, zip(*columns, strict=True), strict=True):
        groups.setdefault(tuple(each.unit for each in amounts), {})[variable] = tuple(map(_make_interval, amounts))
    return iter(groups.values())


def _make_interval(amount: Quantity) -> _Interval:
    return _Interval(
        (amount.low, int(amount.low_open and amount.low > -inf)),
        (amount.high, int(not amount.high_open or amount.high == inf)),
    )


def _encode_pairs(inner: _Intervals, outer: _Intervals, modality: str) -> Iterator[Clause]:
    entails = _is_permitted_by if modality in _PERMISSIONS else _Interval.is_within
    for (left, amounts), (right, bounds) in product(inner.items(), outer.items()):
        if left != right and all(map(entails, amounts, bounds, strict=True)):
            yield -left, right


def _is_permitted_by(permitted: _Interval, other: _Interval) -> bool:
    """ "May take up to 5" permits 2, and "may take 2" entails "may take more than 1", but not "may take up to 5"."""
    if permitted.lower[0] == -inf:
        return other.is_within(permitted)
    is_threshold = permitted.upper[0] == inf
    return permitted == other or (permitted.is_within(other) and other.upper[0] == inf and not is_threshold)


def _encode_chains(members: Mapping[int, tuple[_Interval, ...]]) -> Iterator[Clause]:
    """Orders the thresholds of each direction in a chain, and links every other interval to the nearest of each."""
    intervals = {variable: interval for variable, [interval] in members.items()}
    mirrored = {
        variable: _Interval((-upper[0], 1 - upper[1]), (-lower[0], 1 - lower[1]))
        for variable, (lower, upper) in intervals.items()
    }
    for direction in (intervals, mirrored):
        thresholds = sorted((each.lower, variable) for variable, each in direction.items() if each.upper[0] == inf)
        for (low, weaker), (high, stronger) in pairwise(thresholds):
            yield from [(-stronger, weaker), (-weaker, stronger)] if low == high else [(-stronger, weaker)]
        for variable, interval in direction.items():
            if interval.upper[0] < inf and (count := bisect_right(thresholds, (interval.lower, inf))):
                yield -variable, thresholds[count - 1][1]
    bounded = {variable: members[variable] for variable, each in intervals.items() if _is_bounded(each)}
    points: dict[float, _Intervals] = {}
    for variable, [interval] in bounded.items():
        points.setdefault(interval.lower[0] if interval.lower[0] == interval.upper[0] else inf, {})[variable] = (
            interval,
        )
    yield from _encode_pairs(bounded, points.pop(inf, {}), "")
    yield from chain.from_iterable(_encode_pairs(equal, equal, "") for equal in points.values())


def _is_bounded(interval: _Interval) -> bool:
    return interval.lower[0] > -inf and interval.upper[0] < inf


def _encode_exclusions(members: _Intervals) -> Iterator[Clause]:
    for (left, [first]), (right, [second]) in permutations(members.items(), 2):
        if first.upper <= second.lower:
            yield -left, -right
        if first.lower[0] == -inf and second.upper[0] == inf and second.lower <= first.upper:
            yield left, right


def _encode_order(members: _Intervals, new_variable: Callable[[], int]) -> Iterator[Clause]:
    """The order encoding: a variable for each cut is true if the value lies above the cut."""
    cuts = {cut for [interval] in members.values() for cut in interval}
    above = {cut: new_variable() for cut in sorted(cuts) if abs(cut[0]) < inf}
    yield from ((-higher, lower) for lower, higher in pairwise(above.values()))
    for variable, [interval] in members.items():
        bounds = [sign * above[cut] for cut, sign in zip(interval, (1, -1), strict=True) if cut in above]
        yield from ((-variable, bound) for bound in bounds)
        yield variable, *(-bound for bound in bounds)
