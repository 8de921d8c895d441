"""Cells as dates and times, in days since 1970."""

import re
from datetime import date

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from conformal_shift._core.checks import Floats
from conformal_shift._tables.numbers import is_missing
from conformal_shift._tables.table import Table, quoted

MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
Y, YY, M, D = r"(?P<y>\d{4})", r"(?P<y>\d{4}|\d\d)", r"(?P<m>\d\d?)", r"(?P<d>\d\d?)"
MM, Q, W, SEP = "(?P<m>0[1-9]|1[0-2])", "(?P<q>[1-4])", r"(?P<w>\d\d?)", "[-/. ]?"
NAME = rf"(?P<m>{'|'.join(MONTHS)})(?:r?uary|ch|il|e|y|ust|t|t?ember|ober)?\.?"
FORMS = [
    *(f"{Y}[-/.]{M}[-/.]{D}", r"(?P<a>\d\d?)[-/.](?P<b>\d\d?)[-/.]" + YY),
    *(f"{D}[-/ ]?{NAME}[-/ ]?{YY}", f"{NAME} {D},? {Y}", f"{Y}[- ]{NAME}(?:[- ]{D})?"),
    *(f"{NAME},?[/ ]{Y}", f"{NAME}-{YY}", f"{Y}[-/m]{MM}", f"{MM}[-/.]{Y}"),
    *(f"{Y}{SEP}q{Q}", f"q{Q}{SEP}{Y}", f"{Q}q{SEP}{Y}", f"{Y}{SEP}w{W}(?:-{D})?", f"w{W}[-/ ]{Y}"),
    rf"{Y}-{M}-{D}/\d{{4}}-\d\d-\d\d",  # a span, as pandas writes a week
]
WEEKDAY, TIME = "(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?", r"(?:,?[T ](?P<t>\d\d?:\d\d.*))?"
DATE = f"(?i:{WEEKDAY}(?:{'|'.join(FORMS)}){TIME})"
EPOCH = pd.Timestamp(0, unit="s", tz="UTC")
ISO = "write the dates as year-month-day, such as 2024-01-31"


def days(table: Table, name: str, advice: str = "", day_first: bool | None = None) -> Floats:
    """NaN where missing. A time without a zone is in UTC. The cells overrule `day_first`."""
    cells = pc.utf8_trim_whitespace(table.columns[name])
    coded = cells.combine_chunks().dictionary_encode()
    parts = pc.extract_regex(coded.dictionary, f"(?is)^{WEEKDAY}(?P<d>.*?){TIME}$")
    dates, times = parts.take(coded.indices).flatten()
    codes, distinct = pd.factorize(dates.to_pandas())
    fields = pd.DataFrame(list(map(_fields, distinct)), columns=[*"ymdabqw"], dtype=float)
    a, b, y = fields["a"], fields["b"], fields["y"]
    if _year_may_lead(a, b, y):
        table.refuse(name, (y < 100)[codes], f"is ambiguous, since the year may come first: {ISO}")
    if a.max() > 12:
        table.refuse(name, (b > 12)[codes], f"has the month first, unlike other rows: {ISO}")
    if (first := a.max() > 12 if max(a.max(), b.max()) > 12 else day_first) is None:
        table.refuse(name, (abs(a - b) > 0)[codes], f"could have the day or the month first: {ISO}")
    if (y < 100).any():
        fields["y"] = y = y.mask(y < 100, _full_years(y[y < 100]))
        table.note(f"the years of {quoted(name)} are read as {y.min():.0f} to {y.max():.0f}")
    fields = fields.fillna({"d": a if first else b, "m": b if first else a})
    whole = fields.fillna({"m": 3 * fields["q"] - 2, "d": 1}).fillna(-1).astype(int)
    values = np.array([_day(*row) for row in whole[[*"ymdw"]].to_numpy()])[codes]
    table.refuse(name, ~is_missing(cells) & np.isnan(values), f"is not a date{advice}")
    moments = _microseconds(times.to_pandas())
    table.refuse(name, np.isnan(moments), "has an unknown time or zone: write it as 14:30+01:00")
    return (values * 86_400e6 + moments) / 86_400e6


def day_first(table: Table, name: str) -> bool | None:
    """A number above 12 shows the order. Without one, 01/02/2024 is ambiguous."""
    parts = pc.extract_regex(table.columns[name], r"^\s*(?P<a>\d\d?)[-/.](?P<b>\d\d?)[-/.]")
    a, b = (part.cast("int8").fill_null(0).to_numpy().max() for part in parts.flatten())
    return bool(a > 12) if max(a, b) > 12 else None


def as_text(day: float) -> str:
    return str(np.datetime64(round(day * 86_400), "s")).replace("T", " ").removesuffix(" 00:00:00")


def _fields(text: str) -> dict[str, int]:
    found = next((m.groupdict() for form in FORMS if (m := re.fullmatch(form, text.lower()))), {})
    return {k: MONTHS.index(v) + 1 if v in MONTHS else int(v) for k, v in found.items() if v}


def _year_may_lead(a: pd.Series, b: pd.Series, c: pd.Series) -> bool:
    """Whether dates a-b-c could be year-month-day, and would then be in far better order."""
    steps = [(1e4 * year + 100 * b + day).dropna().diff() for year, day in ((a, c), (c, a))]
    leading, last = (min(sum(step < 0), sum(step > 0)) for step in steps)
    fewer_years = last > 0 and c.max() >= 28 and c.nunique() > max(12, a.nunique())
    likely = a.max() > 31 or fewer_years or (len(a) > 8 and 2 * leading < last)
    return likely and b.max() <= 12 and 1 <= c.min() <= c.max() <= 31


def _full_years(years: pd.Series) -> pd.Series:
    """As close together as they can be, with their middle between 1950 and 2049."""
    seen = np.unique(years)
    first = seen[np.diff(seen, prepend=seen[-1] - 100).argmax()]
    since = (years - first) % 100
    return first + since + (1900 if first + since.max() / 2 >= 50 else 2000)


def _day(year: int, month: int, day: int, week: int) -> float:
    try:
        found = date(year, month, day) if week < 0 else date.fromisocalendar(year, week, day)
    except ValueError:
        return np.nan
    return (found - EPOCH.date()).days


def _microseconds(times: pd.Series) -> Floats:
    codes, distinct = pd.factorize(times)
    # dateutil takes GMT+1 to be west of Greenwich, as POSIX does and no one else.
    plain = distinct.str.replace(r"(?i)(?:GMT|UTC) ?([-+])| \(.*\)$", r"\1", regex=True)
    # pandas 2 would drop a zone's name.
    plain = plain.where(plain.str.fullmatch(r"(?i)(?:[^a-z]|utc|gmt|[ap]\.?m|z)*"), "unknown")
    moments = pd.to_datetime("1970-01-01 " + plain, format="mixed", utc=True, errors="coerce")
    return np.asarray((moments - EPOCH) / pd.Timedelta(microseconds=1), dtype=float)[codes]
