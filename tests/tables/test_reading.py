"""Files as users save them."""

import csv

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given, settings, strategies as st
from numpy.testing import assert_array_equal

from conformal_shift._tables import limits
from conformal_shift._tables.dates import day_first, days
from conformal_shift._tables.labels import categories
from conformal_shift._tables.numbers import numbers
from conformal_shift._tables.reading import read_table
from conformal_shift._tables.table import Layout
from conformal_shift._tables.writing import write_table

CLEAN = "day,city,size\n2024-01-13,Köln,1200.5\n2024-02-01,Bern,\n2024-02-02,Köln,-3\n"
FRAME = pd.DataFrame(
    {
        "day": pd.to_datetime(["2024-01-13", "2024-02-01", "2024-02-02"]),
        "city": ["Köln", "Bern", "Köln"],
        "size": [1200.5, np.nan, -3],
    }
)
SPELLINGS = {
    "clean": CLEAN,
    "byte-order mark": "\ufeff" + CLEAN,
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "tabs": CLEAN.replace(",", "\t"),
    "decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "thousands": CLEAN.replace("1200.5", '"1,200.5"'),
    "spaces": CLEAN.replace(",", " , "),
    "blank rows": "\n" + CLEAN.replace("\n", "\n\n,,\n"),
    "title": "Sales, by city\n\n" + CLEAN,
    "padded title": "Sales,,\n" + CLEAN,
    "letter case": CLEAN.upper(),
    "last separator": CLEAN.replace("\n", ",\n"),
    "NA": CLEAN.replace("Bern,", "Bern,N/A"),
    "day first": "day,city,size\n13.1.2024,Köln,1200.5\n1.2.2024,Bern,\n2.2.2024,Köln,-3",
    "month first": "day,city,size\n01/13/24,Köln,1200.5\n02/01/24,Bern,\n02/02/24,köln,-3",
    "other order": "size,day,city\n1200.5,13 Jan 2024,Köln\n,1-Feb-24,Bern\n-3,2024/2/2,Köln",
}


def read(folder, content, **layout):
    path = folder / "table.csv"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_table(path, Layout(**layout))


def assert_is_the_table(table):
    assert_array_equal(days(table, table.find("day")), [19735, 19754, 19755])
    assert_array_equal(numbers(table, table.find("size")), [1200.5, np.nan, -3])
    assert_array_equal(categories(table.columns[table.find("city")])[0], [1, 0, 1])


@pytest.mark.parametrize("name", SPELLINGS)
def test_a_csv_file_reads_the_same_however_it_is_saved(tmp_path, name):
    assert_is_the_table(read(tmp_path, SPELLINGS[name]))


def test_options_settle_the_layout(tmp_path):
    content = ("a:b:c\n" + CLEAN.replace(",", ":")).encode("cp1252")
    assert_is_the_table(read(tmp_path, content, separator=":", encoding="cp1252", header_row=2))
    unclear = "a;b\n1,200;x\n"
    assert numbers(read(tmp_path, unclear, decimal=","), "a") == [1.2]
    assert numbers(read(tmp_path, unclear, decimal="."), "a") == [1200]


def test_excel_and_parquet_read_as_csv_does(tmp_path):
    FRAME.set_axis([7, 3, 5]).to_parquet(tmp_path / "t.parquet")
    FRAME.to_excel(tmp_path / "t.xlsx", index=False, startrow=2, startcol=1)
    book = openpyxl.load_workbook(tmp_path / "t.xlsx")
    book.active["A1"] = "Sales"
    book.create_sheet("Notes", 0)["A1"] = "Read me"
    book.save(tmp_path / "t.xlsx")
    for name in ("t.parquet", "t.xlsx"):
        table = read_table(tmp_path / name, Layout())
        assert list(table.columns) == list(FRAME)
        assert_is_the_table(table)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "it is empty"),
        ("a,b\n", "no rows below the header"),
        ("a,b,a\n1,2,3\n", "two columns are called 'a'"),
        ("a,,b\n1,2,3\n", "column 2 has no name"),
        ("1,2\n3,4\n", "row 1 holds numbers"),
        ("a,b\n1,2\n\n3,4,5\n6,7\n", "row 4 does not have the table's 2 fields"),
        ('a,b\n1,2\n3,"x\n5,6\n', "row 3 opens a quote"),
        ("a,b\n1,\0\n", "not plain text: give the right --encoding"),
        ("Title\n\na,b\n1,2\n\noops,3\n4,5\n", "column 'a', row 6: 'oops' is not a number"),
        ("a;b\n1,200;1\n", "say which with --decimal"),
        ("a,b\ninf,1\n", "is infinite"),
    ],
)
def test_a_faulty_file_is_refused_with_its_cause(tmp_path, content, message):
    with pytest.raises(ValueError, match=message):
        numbers(read(tmp_path, content), "a")


def test_spacing_and_a_trailing_zero_make_no_new_category(tmp_path):
    table = read(tmp_path, "a,b\nNew York,1\nnew\N{NO-BREAK SPACE} york,1.0\nYork,10\n")
    assert [categories(cells)[0].tolist() for cells in table.columns.values()] == [[0, 0, 1]] * 2


def test_an_ambiguous_date_is_not_guessed(tmp_path):
    with pytest.raises(ValueError, match=r"row 2: .* could have the day or the month first"):
        days(read(tmp_path, "a,b\n01/02/2024,1\n"), "a")


def test_a_known_order_serves_only_where_the_dates_show_none(tmp_path):
    table = read(tmp_path, "a,b,c\n01/02/1970,13/01/1970,01/13/1970\n")
    assert [day_first(table, name) for name in "abc"] == [None, True, False]
    assert [days(table, name, day_first=True)[0] for name in "abc"] == [31, 12, 12]
    assert [days(table, name, day_first=False)[0] for name in "abc"] == [1, 12, 12]


@pytest.mark.parametrize("name", ["t.xlsx", "t.parquet"])
def test_a_damaged_file_is_refused(tmp_path, name):
    (tmp_path / name).write_text(CLEAN)
    with pytest.raises(ValueError, match="it is damaged"):
        read_table(tmp_path / name, Layout())


@pytest.mark.parametrize("limit", ["MOST_BYTES", "MOST_CELLS", "MOST_COLUMNS"])
def test_a_table_past_a_limit_is_refused(tmp_path, monkeypatch, limit):
    monkeypatch.setattr(limits, limit, 2)
    with pytest.raises(ValueError, match="over the limit"):
        read(tmp_path, CLEAN)


def rewritten(folder, header, cells, added):
    with (folder / "in.csv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([header, *(["row", cell] for cell in cells)])
    table = read_table(folder / "in.csv", Layout(separator=","))
    write_table(folder / "out.csv", table, {added: np.full(len(cells), -0.1)})
    with (folder / "out.csv").open(newline="", encoding="utf-8") as file:
        return list(csv.reader(file))


@settings(max_examples=60)
@given(st.lists(st.text('a ,;."\né', max_size=6), min_size=1, max_size=5))
def test_cells_are_written_back_unchanged(tmp_path_factory, cells):
    written = rewritten(tmp_path_factory.getbasetemp(), ["id", "text"], cells, "lower")
    assert written[1:] == [["row", cell, "-0.1"] for cell in cells]


def test_only_formulas_get_an_apostrophe(tmp_path):
    formulas, others = ["=1+1", "@SUM(A1)", "-2+3", "+a", "\t=1"], ["-2", "+1e3", "-", "007", "a=b"]
    header, *written = rewritten(tmp_path, ["=id", "lower"], formulas + others, "lower")
    assert header == ["'=id", "lower_input", "lower"]
    assert [row[1] for row in written] == [f"'{cell}" for cell in formulas] + others
