"""Cells as numbers, with a decimal point or a decimal comma, and perhaps a unit."""

from contextlib import suppress

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from conformal_shift._core.checks import Floats
from conformal_shift._tables.table import Cells, Mask, Rows, Table, quoted

MISSING = ["", "na", "n/a", "#n/a", "nan", "null", "none", "nat", "?", "-", "."]
SAMPLE = 5_000
LARGEST = 1e100  # squares and sums of larger numbers overflow
MINUS = "\N{MINUS SIGN}"
GROUPING = " '\N{RIGHT SINGLE QUOTATION MARK}\N{NO-BREAK SPACE}\N{NARROW NO-BREAK SPACE}"


def _pattern(decimal: str, thousands: str) -> str:
    whole = rf"(?:[1-9]\d{{0,2}}(?:[{thousands}{GROUPING}]\d{{3}})+|\d+)"
    return rf"[-+{MINUS}]?(?:{whole}(?:[{decimal}]\d*)?|[{decimal}]\d+)(?:[eE][-+]?\d+)?"


NUMBER = {".": _pattern(".", ","), ",": _pattern(",", ".")}
ANY_NUMBER = f"(?:{NUMBER['.']}|{NUMBER[',']})"
EITHER_WAY = r"[-+]?[1-9]\d{0,2}[.,]\d{3}"
# Only a currency may come first, since A12 and Zone 3 are codes.
CODES = "USD|EUR|GBP|CHF|JPY|CNY|RMB|INR|CAD|AUD|NZD|[SND][EOK]K|PLN|CZK|HUF|BRL|MXN|ZAR|SGD|HKD"
CODES += r"|TRY|KRW|RUB|UAH|RON|ILS|AED|SAR|EGP|NGN|KES|THB|IDR|MYR|PHP|TWD|(?:kr|Rs|Rp|Fr)\.?"
BEFORE = rf"(?P<before>[-({MINUS}]?(?:(?:[A-Z]{{0,3}}\p{{Sc}}|{CODES})\pZ*\(?)?)"
UNIT = r"[\pL\p{Sc}°%‰'\x22](?:[\pL\p{Sc}°/²³.·]|/10+|\^?[23])*"
AFTER = rf"(?P<after>\)?(?:\pZ*{UNIT}){{0,2}}[-)]?)"
WITH_UNIT = f"{BEFORE}(?P<number>{ANY_NUMBER}){AFTER}"


def matches(cells: Cells, pattern: str) -> Mask:
    return pc.match_substring_regex(cells, f"^(?:{pattern})$").to_numpy()


def is_missing(trimmed: Cells) -> Mask:
    return pc.is_in(pc.ascii_lower(trimmed), pa.array(MISSING)).to_numpy()


def sample(cells: Cells) -> Cells:
    """Trimmed cells, none missing, from all along the column."""
    for some in (cells.take(spread(len(cells))), cells):  # all of them, if most are missing
        trimmed = pc.utf8_trim_whitespace(some)
        if len(present := trimmed.filter(~is_missing(trimmed))) > 100:
            break
    return present.take(spread(len(present)))


def spread(rows: int, most: int = SAMPLE) -> Rows:
    return np.linspace(0, rows - 1, min(rows, most)).astype(int)


def decimal_mark(table: Table) -> str | None:
    """The mark of most of the distinct numbers that can be read in only one way."""
    some = table.only(spread(len(table)))
    texts = [cells.filter(some.is_text(name)) for name, cells in some.columns.items()]
    texts = [pa.chunked_array([pc.utf8_trim_whitespace(x).unique()]) for x in texts if _marked(x)]

    def count(pattern: str) -> Rows:
        return np.array([matches(cells, pattern).sum() for cells in texts])

    if (lead := sum(count(NUMBER["."]) - count(NUMBER[","]))) > 0:
        return "."
    texts = texts if lead else [without_units(cells)[0] for cells in texts]
    lead = lead or sum(count(NUMBER["."]) - count(NUMBER[","]))
    # Whoever wrote 1.250 for a fraction would have written 950 as 950.000.
    unclear = count(r"-?[1-9]\d*,\d{3}") + count(r"-?[1-9]\d*\.\d\d0") * count(r"-?[1-9]\d?\d?")
    mark = "." if lead > 0 else "," if lead < 0 else None if unclear.any() else table.decimal
    if mark and table.decimal and lead <= 0 and count(r"-?[1-9]\d{0,2}\.\d{3}").any():
        table.note(f"a number like 1.250 is read as {1250 if lead else 1.25} (see --decimal)")
    return mark


def without_units(cells: Cells) -> tuple[Cells, pd.Series]:
    """Each cell's number and its unit. Accountants write -4 as (4) or 4-."""
    parts = pc.extract_regex(cells, f"^{WITH_UNIT}$")
    before, number, after = (pc.struct_field(parts, i).fill_null("") for i in range(3))
    signs = np.where(matches(before, f".*[-({MINUS}].*") | matches(cells, r".*\d-"), "-", "")
    unit = pc.binary_join_element_wise(before, after, "")
    unit = pc.replace_substring_regex(unit, rf"[-(){MINUS}\pZ]|(\pL\pL)s$", r"\1")  # 1 day, 2 days
    return pc.binary_join_element_wise(signs, number, ""), unit.to_pandas()


def numbers(table: Table, name: str, advice: str = "") -> Floats:
    """The column's values, NaN where missing. Any other cell is an error."""
    cells = pc.utf8_trim_whitespace(table.columns[name])
    missing, values = is_missing(cells), None
    text = ~missing & table.is_text(name)
    if table.decimal == "." or not (text.any() and _marked(cells)):
        with suppress(pa.ArrowInvalid):  # the fast way, which serves most columns
            values = _cast(cells, missing)
    if values is None:
        plain = _respelled(table, name, cells, text, advice)
        values = _cast(pc.if_else(text, plain, cells), missing)
    table.refuse(name, np.abs(values) > LARGEST, "is infinite, or too large to work with")
    return values


def complete_numbers(table: Table, name: str, need: str) -> Floats:
    values = numbers(table, name)
    table.refuse(name, np.isnan(values), f"is a missing value, but every row needs {need}")
    return values


def _respelled(table: Table, name: str, cells: Cells, text: Mask, advice: str) -> Cells:
    mark = table.decimal or "."
    if (wrong := text & ~matches(cells, NUMBER[mark])).any():
        cells, units = without_units(pc.utf8_normalize(cells, "NFKC"))
        table.refuse(name, text & ~matches(cells, ANY_NUMBER), f"is not a number{advice}")
        odd = text & (units != units[text | ~is_missing(cells)].mode()[0])
        table.refuse(name, odd, f"is not a number in the other rows' unit{advice}")
        other = f"does not have the file's decimal mark, '{mark}': correct it, or give --decimal"
        table.refuse(name, text & ~matches(cells, NUMBER[mark]), other)
        old, new = (column[int(wrong.argmax())].as_py() for column in (table.columns[name], cells))
        table.note(f"{quoted(name)} is read as numbers, so that {quoted(old)} is {new}")
    if table.decimal is None:
        unclear = "has a decimal mark or a thousands mark: say which with --decimal"
        table.refuse(name, text & matches(cells, EITHER_WAY), unclear)
    bare = pc.replace_substring_regex(cells, f"[^-+{MINUS}eE0-9{mark}]", "")
    return pc.replace_substring(pc.replace_substring(bare, MINUS, "-"), mark, ".")


def _marked(cells: Cells) -> bool:
    return any(pc.any(pc.match_substring(cells, mark)).as_py() for mark in ",.")


def _cast(cells: Cells, missing: Mask) -> Floats:
    present = pc.if_else(missing, "nan", cells) if missing.any() else cells
    return present.cast(pa.float64()).to_numpy()
