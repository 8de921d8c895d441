"""Take wrong rows back. Their streams then learn again from all their other rows."""

from collections.abc import Sequence
from math import inf
from typing import Any

import numpy as np
import pandas as pd

from conformal_shift._core.checks import Floats
from conformal_shift._tables.table import Mask
from conformal_shift.online._forecasts.counting import count
from conformal_shift.online._forecasts.ledger import (
    Ledger,
    Places,
    Records,
    as_rows,
    errors,
    find,
    joined,
)
from conformal_shift.online._forecasts.reading import read_span

LEAP, LEAST_DAYS = 10, 30  # a gap is a leap if it is over this many usual gaps, and days


def changed(rows: Records, past: Records, places: Places) -> Mask:
    """The rows that were counted, at these places, with another error. None at all is another."""
    seen, differs = places >= 0, np.zeros(len(rows), bool)
    old, new = past.take(places[seen]), errors(rows)[seen]
    differs[seen] = ~np.isclose(np.where(old["bare"], abs(new), new), errors(old), 1e-6, 0)
    return differs


def least_leap(times: Floats, dated: bool) -> float:
    gaps = np.diff(np.unique(times))
    return max(LEAP * np.median(gaps), LEAST_DAYS * dated) if len(gaps) else inf


def strays(ledger: Ledger, past: Records, unseen: Records, dropped: Records) -> Records:
    """Counted rows that lie a leap ahead of their stream's new ones, as a mistyped year does.

    Left where they are, they would make every later outcome a late one, which changes no interval.
    """
    assert ledger.calendar is not None
    new, newest = unseen[~np.isnan(unseen["outcome"])], np.full(len(ledger.streams), -inf)
    np.maximum.at(newest, new["stream"], new["time"])
    overtaken = (newest > -inf) & (newest < ledger.streams["latest"])
    if not overtaken.any():
        return past[:0]
    leap = least_leap(np.append(past["time"], new["time"]), ledger.calendar.dated)
    ahead = past[overtaken[past["stream"]] & (past["time"] > newest[past["stream"]])]
    ahead = ahead[find(ahead, dropped) < 0]
    by_stream = pd.Series(ahead["time"]).groupby(ahead["stream"])
    far = by_stream.transform("min") - newest[ahead["stream"]] > leap
    few = 2 * by_stream.transform("size") < ledger.streams["count"][ahead["stream"]]
    return ahead[(far & few).to_numpy()]


def forgotten(ledger: Ledger, past: Records, forget: Sequence[Any], state: str) -> Records:
    assert ledger.calendar is not None
    held = joined(past, ledger.waiting) if forget else past[:0]
    chosen = np.zeros(len(held), bool)
    for span in forget:
        first, last = read_span(span, ledger.calendar)
        if not (inside := (first <= held["time"]) & (held["time"] <= last)).any():
            raise ValueError(f"{state} has no row at {span}, so there is nothing to `forget`")
        chosen |= inside
    return as_rows(held[chosen])


def recount(ledger: Ledger, streams: Places, dropped: Records, rows: Records) -> Ledger:
    """The ledger with `rows`, in which these streams had theirs in order and none of `dropped`."""
    ledger, theirs = ledger.reopening(streams)
    theirs = theirs[find(theirs, dropped) < 0]
    known = ~np.isnan(theirs["outcome"])
    counted, waiting = theirs[known], theirs[~known]
    merged = joined(counted, rows[find(rows, counted) < 0], waiting[find(waiting, rows) < 0])
    return count(ledger, ledger.since(-inf), merged)[0]
