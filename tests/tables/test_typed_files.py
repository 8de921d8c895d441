"""Workbooks and Parquet files, whose cells have types."""

from datetime import date
from io import BytesIO
from zipfile import ZipFile

import openpyxl
import pandas as pd
import pytest
import xlwt

from conformal_shift._tables.dates import as_text, days
from conformal_shift._tables.numbers import numbers

ROWS = [["town", "area", "sold"], *(["Ely", i + 0.125, date(2024, 1, i)] for i in (1, 2, 3))]
STRICT = {
    "schemas.openxmlformats.org/spreadsheetml/2006/": "purl.oclc.org/ooxml/spreadsheetml/",
    "schemas.openxmlformats.org/officeDocument/2006/": "purl.oclc.org/ooxml/officeDocument/",
}


def workbook(merged=(), swaps=None, zeros=(), **changes):
    """The rows as an .xlsx file, with some cells changed, and then some of its XML."""
    book = openpyxl.Workbook(iso_dates=swaps is STRICT)
    for row in ROWS:
        book.active.append(row)
    for place, value in changes.items():
        book.active[place] = value
    for place in zeros:
        book.active[place].number_format = "00000"
    for places in merged:
        book.active.merge_cells(places)
    book.save(saved := BytesIO())
    with ZipFile(saved) as archive, ZipFile(changed := BytesIO(), "w") as out:
        for name in archive.namelist():
            xml = archive.read(name).decode()
            for old, new in (swaps or {}).items():
                xml = xml.replace(old, new)
            out.writestr(name, xml)
    return changed.getvalue()


def old_workbook():
    sheet = (book := xlwt.Workbook()).add_sheet("homes")
    sheet.write(0, 0, "town")
    sheet.write_merge(1, 3, 0, 0, "Ely")
    for r, (_, area, sold) in enumerate(ROWS):
        sheet.write(r, 1, area)
        sheet.write(r, 2, sold, xlwt.easyxf(num_format_str="DD/MM/YY"))
    book.save(saved := BytesIO())
    return saved.getvalue()


BOOKS = {
    "old.xls": old_workbook,
    "strict.xlsx": lambda: workbook(swaps=STRICT),
    "merged.xlsx": lambda: workbook(merged=["A2:A4"]),
    "merged_over_a_spare_column.xlsx": lambda: workbook(merged=["C1:D1", "C2:D2"]),
    "formula.xlsx": lambda: workbook(
        B2="=9/8", swaps={"</f><v></v>": "</f><v>1.125</v>", "</f><v />": "</f><v>1.125</v>"}
    ),
}


@pytest.mark.parametrize("name", BOOKS)
def test_a_workbook_gives_its_cells(read, name):
    table = read(BOOKS[name](), name)
    assert list(table.columns) == ROWS[0]
    assert table.columns["town"].to_pylist() == ["Ely"] * 3
    assert numbers(table, "area").tolist() == [1.125, 2.125, 3.125]
    assert days(table, "sold").tolist() == [19723, 19724, 19725]


@pytest.mark.parametrize("saved", ["", "<v/>", "<v></v>", "<v>0</v>"])
def test_a_formula_without_a_value_is_refused(read, saved):
    swaps = {f"</f>{empty}": f"</f>{saved}" for empty in ("<v></v>", "<v />")}
    with pytest.raises(ValueError, match=r"row 2 \(and 1 more: 4\) has a formula with no value"):
        read(workbook(B2="=9/8", A4="=A3", swaps=swaps), "t.xlsx")


def test_errors_and_leading_zeros_are_kept(read):
    table = read(workbook(A2=123, A3=123456, zeros=["A2", "A3", "A4"], B3="#DIV/0!"), "t.xlsx")
    assert table.columns["town"].to_pylist() == ["00123", "123456", "Ely"]
    with pytest.raises(ValueError, match="row 3: '#DIV/0!' is not a number"):
        numbers(table, "area")


@pytest.mark.parametrize("swaps", [{"</sheetData>": ""}, {"</styleSheet>": ""}, {"r:id=": "x="}])
def test_a_damaged_workbook_gets_a_message(read, swaps):
    with pytest.raises(ValueError, match=r"t\.xlsx: it is damaged"):
        read(workbook(swaps=swaps), "t.xlsx")


def test_a_stray_cell_far_away_is_refused_before_the_sheet_is_filled(read):
    with pytest.raises(ValueError, match="over the limit"):
        read(workbook(XFD1048576=1), "t.xlsx")


def test_text_never_changes_a_stored_number(read):
    frame = pd.DataFrame({"area": [1.125, 2.125], "rate": ["1,2", "3,4"]})
    mixed = workbook(A2="1,2", A3="3,4", B4="3,5")
    assert numbers(read(mixed, "t.xlsx"), "area").tolist() == [1.125, 2.125, 3.5]
    for layout in ({}, {"decimal": ","}):
        table = read(frame.to_parquet(), "t.parquet", **layout)
        assert [numbers(table, name)[0] for name in frame] == [1.125, 1.2]


def test_parquet_periods_and_durations(read):
    quarters, spans = pd.period_range("2024Q1", periods=2, freq="Q"), pd.to_timedelta(["36h", None])
    table = read(pd.DataFrame({"when": quarters, "span": spans}).to_parquet(), "t.parquet")
    assert list(map(as_text, days(table, "when"))) == ["2024-01-01", "2024-04-01"]
    assert table.columns["span"].to_pylist() == ["1.5", ""]
