"""Dates and times of day, as half-open intervals of days or minutes."""

import re
from calendar import monthrange
from datetime import date

from logicqa.grammars import load_lexicon
from logicqa.logic.english.vocabulary import Words, get_lower
from logicqa.logic.formula import Quantity

_LEXICON = load_lexicon("measures")
_MONTHS = {form: number for number, name in enumerate(_LEXICON["months"].split(), 1) for form in (name, name[:3])}
_YEAR = r"(?P<year>[12]\d{3})"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th)?"
_MONTH = rf"(?P<month>{'|'.join(_MONTHS)})"
# Matched against tokens joined by spaces. "03/04/2020" is left out, since its order depends on the country.
_DATES = [
    re.compile(rf"{pattern}(?!\S)")
    for pattern in (
        rf"(?:the )?{_DAY} (?:of )?{_MONTH}(?:(?: ,)? {_YEAR})?",
        rf"{_MONTH} {_DAY}(?:(?: ,)? {_YEAR})?",
        rf"{_MONTH} (?:of )?{_YEAR}",
        rf"{_YEAR}-(?P<month>\d\d)-(?P<day>\d\d)",
    )
]
_CLOCK = re.compile(r"(?P<hour>\d\d?)(?:[:.](?P<minute>[0-5]\d))? ?(?P<half>[ap])\.?m\.?(?!\S)|(\d\d):([0-5]\d)(?!\S)")
_MAX_TOKENS = 6
_LEAP_YEAR = 2000


def read_time(words: Words, start: int) -> tuple[int, Quantity] | None:
    """The end and interval of the date or time of day at `start`."""
    first = get_lower(words, start)
    if first in _LEXICON["clock_words"]:
        return start + 1, Quantity(_LEXICON["clock_words"][first], _LEXICON["clock_words"][first], "time of day")
    if not (first[:1].isdigit() or first in _MONTHS or (first == "the" and get_lower(words, start + 1)[:1].isdigit())):
        return None
    window = words[start : start + _MAX_TOKENS]
    text = " ".join(word.lower for word in window)
    for pattern in (*_DATES, _CLOCK):
        if not (match := pattern.match(text)):
            continue
        length = match[0].count(" ") + 1
        is_modal = any(word.text == "may" for word in window[:length])
        if not is_modal and (period := _make_clock_time(match) if pattern is _CLOCK else _make_date(match)):
            return start + length, period
    return None


def make_year(year: int) -> Quantity:
    return Quantity(date(year, 1, 1).toordinal(), date(year + 1, 1, 1).toordinal(), "date", high_open=True)


def _make_date(match: re.Match[str]) -> Quantity | None:
    fields = match.groupdict()
    year, month = int(fields["year"] or _LEAP_YEAR), _MONTHS.get(fields["month"]) or int(fields["month"])
    try:
        first = date(year, month, int(fields.get("day", 1))).toordinal()
    except ValueError:
        return None
    day_count = 1 if "day" in fields else monthrange(year, month)[1]
    return Quantity(first, first + day_count, "date" if fields["year"] else "day of year", high_open=True)


def _make_clock_time(match: re.Match[str]) -> Quantity | None:
    if match["half"]:
        hour, minute = int(match["hour"]) % 12 + 12 * (match["half"] == "p"), int(match["minute"] or 0)
    else:
        hour, minute = int(match[4]), int(match[5])
    return Quantity(60 * hour + minute, 60 * hour + minute, "time of day") if hour < 24 else None
