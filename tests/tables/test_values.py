"""Numbers and times as people spell them."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

from conformal_shift._tables.dates import as_text, days
from conformal_shift._tables.kinds import kind_of
from conformal_shift._tables.numbers import numbers

UNITS = ["{} m2", "{}m²", "CHF {}", "{} €", "R$ {}", "{} sq ft", "{}%", "{} km/h", "{} °C", "₹{}"]
UNITS += ["{} zł", "{} kr.", "EUR{}", "{} µg/m3", "{} years", "US$ {}", "{}円", "{} mg/100ml"]
UNITS += ["{} m^2", "{} m3/s", "{} N·m", "{}‰", '{}"', "{}'", "TRY {}", "Rp {}"]


@pytest.mark.parametrize("values", [[3, 4, 12.5], np.arange(30) / 4])
@pytest.mark.parametrize("spelling", UNITS)
def test_numbers_with_a_unit_are_read_with_a_warning(column, spelling, values):
    table = column(map(spelling.format, values))
    assert kind_of(table, "x") == "number"
    assert_array_equal(numbers(table, "x"), values)
    assert "'x' is read as numbers" in table.notes[0]


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["(4)", "5", "6-", "NA"], [-4, 5, -6, np.nan]),
        (["($1,200.50)", "-$3", "$-4", "$(5)", "$6"], [-1200.5, -3, -4, -5, 6]),
        (["1.250,50 €", "2.500 €", "3 €"], [1250.5, 2500, 3]),
        (["1 day", "2 days", "3 days"], [1, 2, 3]),
        (["1.250", "2.000.000", "950"], [1250, 2e6, 950]),
        (["1.250", "0.375", "950"], [1.25, 0.375, 950]),
    ],
)
def test_signs_and_marks(column, cells, values):
    table = column(cells)
    assert kind_of(table, "x") == "number"
    assert_array_equal(numbers(table, "x"), values)


@pytest.mark.parametrize(
    "cells",
    [
        ["36 months", "60 months"],
        ["1 year", "2 years", "3 years", "10+ years"],
        [f"{row}{seat}" for row in range(1, 9) for seat in "ABCDEF"],
        [f"A{i}" for i in range(30)],
        [f"{i} {'High Street' if i % 3 else 'Low Road'}" for i in range(30)],
        ["Marketing-01", "Marketing-02", "Decor-12"],
        [f"{i}{'th' if i > 3 else ['st', 'nd', 'rd'][i - 1]}" for i in range(1, 9)],
    ],
)
def test_codes_stay_categories(column, cells):
    assert kind_of(column(cells * 2), "x") == "category"


@pytest.mark.parametrize("spelling", ["R {}", "~{}", "< {} mg", "{} s-1"])
def test_many_numbers_among_unknown_signs_get_a_warning(column, spelling):
    table = column(map(spelling.format, range(30)))
    assert kind_of(table, "x") == "category"
    assert "if it holds amounts" in table.notes[0]


def test_only_a_leading_zero_makes_months_of_numbers(column):
    assert kind_of(column(["10.2019", "11.2019", "12.2019"]), "x") == "number"
    assert kind_of(months := column(["11.2019", "12.2019", "01.2020"]), "x") == "date"
    assert list(map(as_text, days(months, "x"))) == ["2019-11-01", "2019-12-01", "2020-01-01"]


@pytest.mark.parametrize("odd", ["5 lb", "5", "ask"])
def test_a_cell_in_another_unit_is_refused(column, odd):
    table = column([odd, *(f"{i} kg" for i in range(30))])
    assert kind_of(table, "x") == "number"
    with pytest.raises(ValueError, match=f"row 2: '{odd}' is not a number"):
        numbers(table, "x")


@pytest.mark.parametrize("cells", [["1.250", "950", "12.345"], ["1.250 €", "950 €"]])
def test_a_point_that_may_part_thousands_is_not_guessed(column, cells):
    with pytest.raises(ValueError, match="say which with --decimal"):
        numbers(column(cells), "x")
    assert numbers(column(cells, decimal=","), "x")[0] == 1250


def test_one_repeated_text_does_not_choose_the_mark(read):
    table = read('x,tags\n1.125,"1,2"\n2.5,"1,2"\n3.25,"1,2"\n4.375,"1,2"\n')
    assert numbers(table, "x").tolist() == [1.125, 2.5, 3.25, 4.375]


def test_a_point_that_nothing_settles_gets_a_warning(column):
    table = column(["1.250", "12.345"])
    assert numbers(table, "x")[0] == 1.25
    assert "--decimal" in table.notes[0]


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        ("2024Q2|2024-Q2|2024 q2|Q2 2024|Q2/2024|2024/Q2|2Q2024", "2024-04-01"),
        ("04.2024|Apr/2024|April, 2024|W14 2024|2024-04-01/2024-04-07", "2024-04-01"),
        ("2024-04|2024/04|2024M04|04/2024|2024 Apr|April 2024|Apr-24", "2024-04-01"),
        ("2024-W14|2024W14|2024-W14-1|01APR2024|Monday, April 1, 2024", "2024-04-01"),
        ("2020-W53", "2020-12-28"),
        ("9999-12-31|31.12.9999", "9999-12-31"),
        ("9999-12-31 23:59:59.0000001", "9999-12-31 23:59:59"),
        ("2024-04-01 01:00 GMT+0100|2024-04-01T02:00+02:00|2024-03-31 7:00 PM UTC-5", "2024-04-01"),
        ("Mon Apr 01 2024 02:00:00 GMT+0200 (Central European Summer Time)", "2024-04-01"),
        ("2024-04-01 00:30 GMT+01:00|2024-03-31T23:30:00Z", "2024-03-31 23:30:00"),
    ],
)
def test_a_time_is_the_same_however_it_is_spelt(column, cells, expected):
    table = column(cells.split("|"))
    assert kind_of(table, "x") == "date"
    assert set(map(as_text, days(table, "x"))) == {expected}


@pytest.mark.parametrize("form", ["%d/%m/%y", "%m-%d-%y", "%d-%b-%y"])
@pytest.mark.parametrize("start", ["1931-01-15", "1962-01-15", "1995-01-15", "2020-01-15"])
def test_two_digit_years_keep_their_order(column, start, form):
    dates = pd.date_range(start, periods=120, freq="161D")
    table = column(dates.strftime(form))
    assert list(map(as_text, days(table, "x"))) == list(dates.strftime("%Y-%m-%d"))
    assert f"{dates[0].year} to {dates[-1].year}" in table.notes[0]


def test_shuffled_month_ends_are_not_taken_for_years(column):
    ends = pd.Series(pd.date_range("2005", periods=200, freq="ME")).sample(frac=1, random_state=0)
    assert as_text(days(column(ends.dt.strftime("%d/%m/%y")), "x").max()) == "2021-08-31"


@pytest.mark.parametrize("step", ["D", "9D", "MS"])
@pytest.mark.parametrize("start", ["1998-01-01", "2009-01-01", "2019-01-01"])
def test_a_short_year_that_may_come_first_is_not_guessed(column, start, step):
    table = column(pd.date_range(start, periods=60, freq=step).strftime("%y-%m-%d"))
    with pytest.raises(ValueError, match="write the dates as year-month-day"):
        days(table, "x")


@pytest.mark.parametrize(
    ("cell", "message"),
    [("2023-02-29", "not a date"), ("2023-W53", "not a date"), ("2024-04-01 10:00 XYZ", "zone")],
)
def test_an_impossible_time_is_refused(column, cell, message):
    with pytest.raises(ValueError, match=f"row 3: '{cell}' .*{message}"):
        days(column(["2024-01-01", cell]), "x")
