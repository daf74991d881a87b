from dataclasses import replace
from datetime import date
from math import inf

import pytest

from logicqa.logic.document import Document
from logicqa.logic.english.syntax.quantities import find_measure_end, parse_measure
from logicqa.logic.english.tokenization.tokens import tokenize
from logicqa.logic.formula import Quantity


def split_words(text):
    return tokenize(Document.from_text(text), (0, len(text)))


def make_point(value, unit=""):
    return Quantity(value, value, unit)


def make_days(first, day_count=1):
    return Quantity(first.toordinal(), first.toordinal() + day_count, "date", high_open=True)


@pytest.mark.parametrize(
    ("text", "dimension", "expected"),
    [
        ("2 1/2", "", make_point(2.5)),
        ("one thousand and five hundred", "", make_point(1500)),
        ("two hundred and fifty", "", make_point(250)),
        ("twenty five miles", "", make_point(25, "mile")),
        ("two and a half hours", "", make_point(2.5, "hour")),
        ("half an hour", "", make_point(0.5, "hour")),
        ("£3bn", "", make_point(3e9, "pound")),
        ("$2.5m", "", make_point(2.5e6, "dollar")),
        ("5m", "", make_point(5, "meter")),
        ("more than 5kg", "", Quantity(5, inf, "kilogram", low_open=True)),
        ("thirty (30) calendar days", "", make_point(30, "day")),
        ("10 business days", "", make_point(10, "business_day")),
        ("five feet and ten inches tall", "", make_point(70, "inch")),
        ("2 metres wide", "", make_point(2, "meter wide")),
        ("3 days long", "", make_point(3, "day")),
        ("$5,000 a month", "", make_point(5000, "dollar per month")),
        ("20 degrees Celsius", "", make_point(20, "degC")),
        ("80% or more", "", Quantity(80, inf, "percent")),
        ("5 to 10 days", "", Quantity(5, 10, "day")),
        ("between one hundred and two hundred euros", "", Quantity(100, 200, "euro")),
        ("18 years of age or older", "", Quantity(18, inf)),
        ("18 years or older", "", Quantity(18, inf)),
        ("aged 60 or over", "", Quantity(60, inf)),
        ("45-year-old", "", make_point(45)),
        ("6 months old", "", make_point(0.5)),
        ("9 pounds", "cost", make_point(9, "pound")),
        ("9 pounds", "weigh", make_point(9, "lb")),
        ("1965", "in", make_days(date(1965, 1, 1), 365)),
        ("1965", "be", make_point(1965)),
        ("6 April 1951", "", make_days(date(1951, 4, 6))),
        ("July 4th, 1994", "", make_days(date(1994, 7, 4))),
        ("2020-03-01", "", make_days(date(2020, 3, 1))),
        ("February 2020", "", make_days(date(2020, 2, 1), 29)),
        ("4 March", "", replace(make_days(date(2000, 3, 4)), unit="day of year")),
        ("5:30 p.m.", "", make_point(17 * 60 + 30, "time of day")),
        ("30 February 2020", "", None),
        ("03/04/2020", "", None),
        ("3 dogs", "", None),
    ],
)
def test_a_measure_is_an_interval_in_a_unit(text, dimension, expected):
    assert parse_measure(split_words(text), dimension) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("30 days of delivery", "30 days"),
        ("$5 a month or less for water", "$ 5 a month or less"),
        ("5 kg or over 60 kg", "5 kg"),
        ("45 year old man", "45 year old"),
        ("1 March 2020 in Leeds", "1 March 2020"),
        ("3 dogs", None),
        ("over 70", None),
        ("3 may enter", None),
        ("a second chance", None),
    ],
)
def test_a_measure_ends_before_the_next_phrase(text, expected):
    words = split_words(text)
    end = find_measure_end(words, 0)
    assert (end and " ".join(word.text for word in words[:end])) == expected
