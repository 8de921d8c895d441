"""Excel workbooks."""

import re
from datetime import timedelta
from io import BytesIO
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import fromstring
from zipfile import ZipFile, is_zipfile

import numpy as np
import pyarrow as pa
from python_calamine import SheetVisibleEnum, load_workbook

from conformal_shift._tables.header import ROWS_SEARCHED, header_index, named
from conformal_shift._tables.limits import check_bytes, check_shape
from conformal_shift._tables.table import Layout, Table, key, listing, quoted, which

CELL, TEXT = r'<c(?=(?:[^>]*( r="\w+"))?)', r'<c\1 t="str"><v>{}</v></c>'
UNSAVED = "=?"


def read(path: Path, layout: Layout) -> Table:
    try:
        with load_workbook(_spelt_out(path) if is_zipfile(path) else path) as book:
            sheet, *others = _sheets(book, layout.sheet)
    except BaseException as error:  # damage raises many kinds, and Rust's panics are no Exception
        if type(error) in (ValueError, KeyboardInterrupt):
            raise
        raise ValueError("it is damaged, has a password, or is not a workbook") from None
    check_shape(sheet.height, sheet.width)
    cells = np.array(sheet.to_python(skip_empty_area=False), object)
    top = [list(map(_text, row)) for row in cells[: ROWS_SEARCHED + (layout.header_row or 0)]]
    start = header_index(top, layout.header_row) + 1
    for (row, left), (last, right) in sheet.merged_cell_ranges or ():
        across = [i for i, name in enumerate(top[start - 1]) if name and left < i <= right]
        for i in [left, *across] if row >= start else [left]:
            cells[row : last + 1, i : i + 1] = cells[row : row + 1, left : left + 1]
    header, body = list(map(_text, cells[start - 1])), cells[start:].T
    rows = 1 + np.arange(start, len(cells))
    table = named(path, header, [pa.chunked_array([map(_text, x)], "string") for x in body], rows)
    for name, column in zip(map(str.strip, header), body, strict=True):
        table.stored[name] = rows[[not isinstance(value, str) for value in column]]
    if len(unsaved := rows[(body == UNSAVED).any(axis=0)]):
        raise ValueError(f"{which(unsaved)} has a formula with no value: save it again in Excel")
    if others:
        rest = listing(other.name for other in others)
        table.note(f"read the sheet {quoted(sheet.name)}, not {rest} (see --sheet)")
    return table


def _sheets(book: Any, wanted: str | None) -> list[Any]:
    """The sheet named, or else those that hold a table."""
    if wanted is None:
        shown = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
        sheets = list(map(book.get_sheet_by_name, shown))
        return list(filter(_has_table, sheets)) or sheets
    if names := [name for name in book.sheet_names if key(name) == key(wanted)]:
        return [book.get_sheet_by_name(names[0])]
    raise ValueError(f"it has no sheet {quoted(wanted)}: --sheet takes {listing(book.sheet_names)}")


def _has_table(sheet: Any) -> bool:
    return sum(len(row) - row.count("") > 1 for row in sheet.to_python(nrows=ROWS_SEARCHED)) > 1


def _spelt_out(path: Path) -> BytesIO:
    """A copy with text for what calamine drops: errors, unsaved formulas, and a code's zeros."""
    with ZipFile(path) as archive, ZipFile(copy := BytesIO(), "w") as out:
        check_bytes(sum(member.file_size for member in archive.infolist()))
        parts = {name: archive.read(name) for name in archive.namelist()}
        # A program that leaves the sums to Excel saves no value, or 0.
        zero = "0?" if b'fullCalcOnLoad="1"' in parts["xl/workbook.xml"] else ""
        unsaved = rf'{CELL}(?![^>]* t="str")[^>]*><f[^<]*(?:</f>)?(?:<v ?/>|<v>{zero}</v>)?</c>'
        swaps = {r"(</?)\w+:": r"\1", unsaved: TEXT.format(UNSAVED), ' t="e"': ' t="str"'}
        styles = fromstring(parts.get("xl/styles.xml", "<none/>"))
        codes = {f.get("numFmtId"): f.get("formatCode") for f in styles.iterfind("*/{*}numFmt")}
        for i, style in enumerate(styles.iterfind("{*}cellXfs/*")):
            if re.fullmatch("00+", zeros := codes.get(style.get("numFmtId")) or ""):
                for n in range(1, len(zeros)):
                    short = rf'{CELL}(?![^>]* t="[^n])[^>]* s="{i}"[^>]*><v>(\d{{{n}}})</v></c>'
                    swaps[short] = TEXT.format(zeros[n:] + r"\2")
        for name, xml in parts.items():
            for old, new in swaps.items() if "worksheets/" in name else ():
                xml = re.sub(old.encode(), new.encode(), xml)
            # Calamine fills the whole rectangle, so one cell far away could take all the memory.
            if places := re.findall(rb'<c r="([A-Z]+)(\d+)"[^>]*(?<!/)>', xml):
                letters = max({column for column, _ in places}, key=lambda x: (len(x), x))
                width = sum((letter - 64) * 26**i for i, letter in enumerate(letters[::-1]))
                check_shape(int(places[-1][1]) * width, 1)
            out.writestr(name, xml)
    return BytesIO(copy.getvalue())


def _text(value: Any) -> str:
    if isinstance(value, str | bool):
        return value if isinstance(value, str) else str(value).upper()
    plain = value / timedelta(days=1) if isinstance(value, timedelta) else value
    return str(plain).removesuffix(".0").removesuffix(" 00:00:00")
