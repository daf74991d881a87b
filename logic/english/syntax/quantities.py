"""Numbers with their comparators, and measures: numbers with a unit, dates and times of day."""

import re
from dataclasses import replace
from functools import lru_cache
from math import inf

from logicqa.grammars import load_lexicon
from logicqa.logic.english.morphology import get_noun_lemma
from logicqa.logic.english.syntax.dates import make_year, read_time
from logicqa.logic.english.vocabulary import WORDS, Phrases, Words, get_lower, join_words
from logicqa.logic.formula import Quantity

_LEXICON = load_lexicon("measures")
_BEFORE = Phrases(WORDS["comparators"])
_AFTER = Phrases(WORDS["trailing_comparators"])
_QUALIFIERS = Phrases(_LEXICON["qualifiers"])
_AGE_PREFIXES = Phrases("age, aged, the age of")
_UNITS = {
    spelling.strip(): unit
    for units in _LEXICON["units"].values()
    for unit, spellings in units.items()
    for spelling in spellings.split(",")
}
_MAX_UNIT_LENGTH = max(len(spelling.split()) for spelling in _UNITS)
_SUBUNITS = {("foot", "inch"): 12, ("hour", "minute"): 60, ("year", "month"): 12, ("lb", "ounce"): 16}
_PER_YEAR = {"year": 1, "month": 12, "week": 365.25 / 7, "day": 365.25}
_DIGITS = re.compile(r"-?\d{1,15}(?:,\d{3}){0,5}(?:\.\d+)?")
_FRACTION = re.compile(r"([1-9])/([2-9])")
_JOINED = re.compile(r"(\d{1,15}|[a-z]+(?=-))-?([a-z]+)(?:-([a-z]+))?")  # "5kg", "30-day", "45-year-old"
_YEAR = re.compile(r"1\d{3}|2[01]\d\d")


def read_number(words: Words, start: int) -> tuple[int, Quantity] | None:
    """The end and interval of a number with its comparator and any currency sign."""
    if get_lower(words, start) == "between":
        low = _read_value(words, start + 1)
        high = _read_value(words, low[0] + 1) if low and get_lower(words, low[0]) == "and" else None
        return (high[0], Quantity(low[1], high[1], low[2])) if low and high else None
    index, comparator = _BEFORE.match(words, start) or (start, "")
    if not (number := _read_value(words, index)):
        return None
    end, value, unit = number
    if not comparator:
        end, comparator = _AFTER.match(words, end) or (end, "=")
    return end, _make_interval(comparator, value, unit)


def find_measure_end(words: Words, start: int) -> int | None:
    """The end of the measure or date at `start`. A bare number, or one that counts a noun, is no measure."""
    measure = read_time(words, start) or _read_measure(words, start, "")
    number = measure and read_number(words, start)
    is_bare = measure and number and number[0] == measure[0] and not number[1].unit
    return measure[0] if measure and not is_bare else None


def parse_measure(words: Words, dimension: str = "") -> Quantity | None:
    """The measure, date or bare number that is all of `words`. `dimension` is the lemma that governs it."""
    if len(words) == 1 and dimension in _LEXICON["year_cues"] and _YEAR.fullmatch(words[0].lower):
        return replace(make_year(int(words[0].lower)), text=words[0].text)
    end, measure = read_time(words, 0) or _read_measure(words, 0, dimension) or (0, None)
    return replace(measure, text=_render_words(words)) if measure and end == len(words) else None


def trailing_comparator(words: Words, start: int) -> int | None:
    """The end of "or more", whose "or" is no conjunction."""
    match = _AFTER.match(words, start)
    if not match or read_number(words, start + 1):  # "under 5 or over 60"
        return None
    return match[0] if any(_read_value(words, index) for index in range(max(0, start - 5), start)) else None


def _render_words(words: Words) -> str:
    return re.sub(r"(?<=[$£€¥₹]) | (?=[%,])", "", " ".join(word.text for word in words))


def _read_measure(words: Words, start: int, dimension: str) -> tuple[int, Quantity] | None:
    index = (_AGE_PREFIXES.match(words, start) or (start,))[0]
    if not (measure := _read_number_with_unit(words, index)):
        return None
    end, amount, qualifier = measure
    cues = {dimension, *(word.lower for word in words[start:end])}
    if amount.unit:
        end, amount = _add_subunit(words, end, amount)
        end, amount = _apply_trailing_comparator(words, end, amount)
        end, qualifier = _QUALIFIERS.match(words, end) or (end, qualifier)
        end, period = _read_period(words, end)
        end, amount = _apply_trailing_comparator(words, end, amount)
    else:
        period = ""
    cues |= {get_lower(words, end - 1)}
    if amount.unit in _PER_YEAR and (qualifier == "old" or not cues.isdisjoint(_LEXICON["age_cues"])):
        return end, replace(
            amount, low=amount.low / _PER_YEAR[amount.unit], high=amount.high / _PER_YEAR[amount.unit], unit=""
        )
    unit = "lb" if amount.unit == "pound" and _is_weight(cues) else amount.unit
    implied = (name for cue, name in _LEXICON["comparative_qualifiers"].items() if not cues.isdisjoint((cue, name)))
    qualifier = qualifier or next(implied, "")
    if qualifier == "long" and unit not in _LEXICON["units"]["length"]:
        qualifier = ""
    return end, replace(amount, unit=" ".join(filter(None, (unit, qualifier, period))))


def _is_weight(cues: set[str]) -> bool:
    return "£" not in cues and not cues.isdisjoint(_LEXICON["weight_cues"])


def _read_number_with_unit(words: Words, start: int) -> tuple[int, Quantity, str] | None:
    """The end of a number with its comparator and any unit, its interval, and a qualifier that is joined to it."""
    if number := read_number(words, start):
        end, amount = number
        if get_lower(words, end) == "to" and amount.low == amount.high and (high := _read_value(words, end + 1)):
            is_range = high[1] > amount.low and (
                high[2] or _read_unit(words, high[0]) or get_lower(words, start - 1) == "aged"
            )
            end, amount = (high[0], replace(amount, high=high[1])) if is_range else number
        end, unit = (None if amount.unit else _read_unit(words, end)) or (end, amount.unit)
        return end, replace(amount, unit=unit), ""
    index, comparator = _BEFORE.match(words, start) or (start, "=")
    if (joined := _JOINED.fullmatch(get_lower(words, index))) and (value := _parse_number(joined[1])) is not None:
        unit, qualifier = _UNITS.get(joined[2], ""), joined[3] or ""
        is_known = unit and qualifier in _LEXICON["qualifiers"]
        return (index + 1, _make_interval(comparator, value, unit), qualifier) if is_known else None
    is_half = get_lower(words, index) == "half"
    if (
        get_lower(words, index + is_half) in ("a", "an")
        and get_lower(words, index + is_half + 1) in _LEXICON["indefinite_units"]
    ):
        end = index + is_half + 2
        return end, _make_interval(comparator, 0.5 if is_half else 1, words[end - 1].lower), ""
    return None


def _read_unit(words: Words, start: int) -> tuple[int, str] | None:
    lowers = [word.lower for word in words[start : start + _MAX_UNIT_LENGTH]]
    lemmas = [lower if lower in _UNITS or lower == "celsius" else get_noun_lemma(lower) for lower in lowers]
    for length in range(len(lemmas), 0, -1):
        if unit := _UNITS.get(" ".join(lemmas[:length])):
            return start + length, unit
    return None


def _add_subunit(words: Words, start: int, amount: Quantity) -> tuple[int, Quantity]:
    """Adds the "and ten inches" of "five feet and ten inches"."""
    part = _read_value(words, start + (get_lower(words, start) == "and"))
    subunit = part and _read_unit(words, part[0])
    if not (part and subunit and (factor := _SUBUNITS.get((amount.unit, subunit[1])))):
        return start, amount
    low, high = (factor * each + part[1] for each in (amount.low, amount.high))
    return subunit[0], replace(amount, low=low, high=high, unit=subunit[1])


def _apply_trailing_comparator(words: Words, start: int, amount: Quantity) -> tuple[int, Quantity]:
    match = _AFTER.match(words, start)
    if not match or amount.low != amount.high or read_number(words, start + 1):
        return start, amount
    return match[0], _make_interval(match[1], amount.low, amount.unit)


def _read_period(words: Words, start: int) -> tuple[int, str]:
    """The end and the period of a rate, such as "per month" for "a month" and "monthly"."""
    if period := _LEXICON["rate_adverbs"].get(get_lower(words, start)):
        return start + 1, f"per {period}"
    unit = _read_unit(words, start + 1) if get_lower(words, start) in _LEXICON["rate_markers"] else None
    return (unit[0], f"per {unit[1]}") if unit and unit[1] in _LEXICON["units"]["duration"] else (start, "")


def _make_interval(comparator: str, value: float, unit: str) -> Quantity:
    low = -inf if comparator.startswith("<") else value
    high = inf if comparator.startswith(">") else value
    return Quantity(low, high, unit, low_open=comparator == ">", high_open=comparator == "<")


def _read_value(words: Words, index: int) -> tuple[int, float, str] | None:
    """The end and value of a number, and the currency of its sign."""
    currency: str = _LEXICON["currency_signs"].get(get_lower(words, index), "")
    index += bool(currency)
    joined = _JOINED.fullmatch(get_lower(words, index)) if currency else None
    if joined and joined[1].isdigit() and joined[2] in _LEXICON["money_suffixes"]:
        return index + 1, int(joined[1]) * _LEXICON["money_suffixes"][joined[2]], currency
    if not (number := _read_cardinal(words, index)):
        return None
    end, value = number
    if currency and (factor := _LEXICON["money_suffixes"].get(get_lower(words, end))):
        end, value = end + 1, value * factor
    elif (
        get_lower(words, end) == "("
        and get_lower(words, end + 2) == ")"
        and _parse_number(words[end + 1].lower) == value
    ):
        end += 3  # "thirty (30) days"
    return end, value, currency


def _read_cardinal(words: Words, index: int, limit: float = inf) -> tuple[int, float] | None:
    """The end and value of a number below `limit`: "2 1/2", "a dozen", "one thousand and five hundred"."""
    lower, following = get_lower(words, index), get_lower(words, index + 1)
    value = 1 if lower == "a" and following in WORDS["multipliers"] else _parse_number(lower)
    if value is None or (lower, following) == ("one", "'s"):
        return None
    end, remainder_limit = index + 1, 0.0
    if lower.isalpha() and value >= 20 and 0 < WORDS["numbers"].get(following, 0) < 10:
        end, value = end + 1, value + WORDS["numbers"][following]
    elif lower.isdigit() and _FRACTION.fullmatch(following):
        end, value = end + 1, value + (_parse_number(following) or 0)
    elif join_words(words[end : end + 3]) == "and a half":
        end, value = end + 3, value + 0.5
    while multiplier := WORDS["multipliers"].get(get_lower(words, end)):
        end, value, remainder_limit = end + 1, value * multiplier, multiplier
    if remainder_limit >= 100 and get_lower(words, index - 1) != "between":
        rest = end + (get_lower(words, end) == "and")
        if get_lower(words, rest)[:1].isalpha() and (remainder := _read_cardinal(words, rest, remainder_limit)):
            end, value = remainder[0], value + remainder[1]
    return (end, value) if value < limit else None


@lru_cache(maxsize=1 << 14)
def _parse_number(lower: str) -> float | None:
    if _DIGITS.fullmatch(lower):
        return float(lower.replace(",", ""))
    if fraction := _FRACTION.fullmatch(lower):
        return int(fraction[1]) / int(fraction[2]) if fraction[1] < fraction[2] else None
    parts = [WORDS["numbers"].get(part) for part in lower.split("-")]
    return None if None in parts else sum(parts)
