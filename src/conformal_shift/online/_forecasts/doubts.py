"""What looks wrong in a table, though it can be counted."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from conformal_shift._core.checks import Floats
from conformal_shift._tables.dates import as_text
from conformal_shift._tables.table import Mask
from conformal_shift.online._forecasts.correcting import least_leap
from conformal_shift.online._forecasts.ledger import Ledger, Records, errors
from conformal_shift.online._forecasts.reading import Source
from conformal_shift.online._forecasts.settings import renamings

ENOUGH = 20  # outcomes, to know what is usual for a stream
MANY = 30


def rows_named(source: Source, chosen: Mask) -> str:
    rows = source.row_numbers[chosen]
    return f"Row {rows[0]}" + (f" (and {len(rows) - 1:,} more)" if len(rows) > 1 else "")


def shown(time: float, ledger: Ledger) -> str:
    return as_text(time) if ledger.calendar and ledger.calendar.dated else f"{time:.15g}"


def other_series(saved: Ledger, ledger: Ledger, new: Records, state: str) -> Iterator[str]:
    """Either sign may be innocent. Both together are an error."""
    renamed, unlike = renamings(saved.columns, ledger.columns), _unlike(saved, new)
    columns = ", ".join(f"{old!r} where this has {now!r}" for old, now in renamed)
    sizes = f"The new rows are far from all those in the state, {state}"
    if renamed and unlike:
        raise ValueError(f"{sizes}, whose table had {columns}: give each table its own state file")
    advice = "If this is another series, take its rows back with `forget`, and start a new state."
    if renamed:
        yield f"The table of the state, {state}, had {columns}. {advice}"
    if unlike:
        yield f"{sizes}. {advice}"
    known = len(saved.names[0]) if saved.columns.series else 0
    if known and len(new) and (ledger.keys[new["stream"], 0] >= known).all():
        yield f"None of the table's new rows is of a series that the state, {state}, has seen."


def _unlike(saved: Ledger, new: Records) -> bool:
    """Whether most streams start far outside their range, or err far more than they ever did."""
    new = new[np.isin(new["stream"], np.flatnonzero(saved.streams["count"] >= ENOUGH))]
    new = new.take(np.argsort(new["time"], kind="stable"))
    frame = pd.DataFrame({"forecast": new["forecast"], "size": np.abs(errors(new))})
    found = frame.groupby(new["stream"]).agg({"forecast": "first", "size": "median"})
    old, forecast = saved.streams[found.index], found["forecast"].to_numpy()
    span = old["high"] - old["low"]
    outside = (span > 0) & (np.maximum(old["low"] - forecast, forecast - old["high"]) > span)
    larger = (old["largest"] > 0) & (found["size"].to_numpy() > 10 * old["largest"])
    return 2 * np.sum(outside | larger) > len(old)


def odd_times(source: Source, ledger: Ledger, past: Records, rows: Records) -> Iterator[str]:
    """A new time that lies far from the others, or leads that hardly recur."""
    assert ledger.calendar is not None
    old = pd.unique(past["time"])
    times = np.union1d(old, pd.unique(rows["time"]))
    far = _outlying(times, ledger.calendar.dated)
    if (odd := np.isin(rows["time"], far)).any() and not np.isin(far, old).any():
        yield (
            f"{rows_named(source, odd)} has a time, {shown(rows['time'][odd][0], ledger)}, far "
            "from all the others. If it is mistyped, correct it; `forget` takes it out of a state."
        )
    leads, issues = len(np.unique(ledger.keys[:, -1])), len(pd.unique(rows["cutoff"]))
    sparse = ledger.streams["count"].sum() + len(rows) < 5 * len(ledger.streams)
    if sparse and min(leads, issues, len(times)) >= MANY and not ledger.columns.lead:
        yield (
            f"There are {leads:,} different leads, so each has few outcomes to learn from. "
            "Name a column of steps ahead with `lead`."
        )


def _outlying(times: Floats, dated: bool) -> Floats:
    """The few that a leap parts from the rest, if no other gap comes near it."""
    if len(gaps := np.diff(times)) < ENOUGH:
        return times[:0]
    few = min(np.split(times, [gaps.argmax() + 1]), key=len)
    leap = gaps.max() > max(least_leap(times, dated), 2 * np.sort(gaps)[-2])
    return few if leap and 10 * len(few) < len(times) else times[:0]


def odd_outcomes(
    source: Source, ledger: Ledger, rows: Records, revised: Mask, astray: Records
) -> Iterator[str]:
    if revised.any():
        yield (
            f"{rows_named(source, revised)} was counted earlier with another forecast or outcome, "
            "and the earlier one stands. To count the new values, give `revise`."
        )
    if len(astray):
        yield (
            f"The state has an outcome at {shown(astray['time'].min(), ledger)}, far ahead of the "
            "new rows, which now count before it. If that is mistyped, take it back with `forget`."
        )
    low, high = ledger.settings.limits
    if (outside := (rows["outcome"] < low) | (rows["outcome"] > high)).any():
        yield (
            f"{rows_named(source, outside)} has an outcome beyond `at_least` or `at_most`, which "
            "no interval can hold. Coverage may then fall short of the guarantee."
        )
