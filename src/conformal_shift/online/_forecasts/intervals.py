"""The one call on a table of forecasts."""

import os
from collections.abc import Sequence
from dataclasses import replace
from math import inf
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from conformal_shift._core.checks import Floats
from conformal_shift._core.intervals import level_suffix
from conformal_shift.online._forecasts import correcting, doubts, storage
from conformal_shift.online._forecasts.counting import count, ends_of
from conformal_shift.online._forecasts.ledger import Ledger, Records, find, joined
from conformal_shift.online._forecasts.reading import Source, read_rows
from conformal_shift.online._forecasts.result import ForecastIntervals
from conformal_shift.online._forecasts.settings import Columns, Settings, agreed, aligned, checked


def forecast_intervals(
    table: pd.DataFrame,
    *,
    forecast: str,
    outcome: str,
    time: str | None = None,
    series: str | Sequence[str] = (),
    issued: str | None = None,
    lead: str | None = None,
    within: str | Sequence[str] = (),
    method: str | None = None,
    alpha: float | Sequence[float] | None = None,
    gamma: float | None = None,
    window: int | None = None,
    seed: int | None = None,
    at_least: float | None = None,
    at_most: float | None = None,
    state: str | os.PathLike[str] | ForecastIntervals | None = None,
    revise: bool = False,
    forget: Any = (),
) -> ForecastIntervals:
    """Intervals around a long table of forecasts, for each series and lead.

    Each combination of series, lead and `within` value learns its own thresholds. An interval uses
    only outcomes whose time is before its own, and no later than its issue. Feeding the table in
    parts through `state` gives the same intervals as one call.

    Guarantee: with "aci", each combination's miss rate after T outcomes exceeds alpha by at most
    (max(alpha, 1 - alpha) / gamma + h) / T, where h is the most of its forecasts ever open at
    once. With "pid" that is pi / ln T + 2 (h + 1) / T. The other two have no such bound.

    Assumptions: an outcome is known at its time, and lies within the limits.

    Args:
        table: A row for each forecast.
        forecast: The column of forecasts.
        outcome: What happened; missing if not yet known.
        time: The date or number that a row forecasts. None takes the rows' order.
        series: The columns that name a series.
        issued: When the forecast was made, as Nixtla's `cutoff`.
        lead: Steps ahead, where time - issued will not do, as with business days.
        within: Columns, such as the hour, within whose values coverage must hold.
        method: "aci", "pid", "dtaci" or "mvp". For this and the next six, None means the
            state's, or else the default, which is "aci".
        alpha: The miss rate, or several; 0.1.
        gamma: ACI's step size; 0.005.
        window: How many errors ACI and DtACI keep; 1250.
        seed: Of MVP's coin; 0.
        at_least: No end is below this.
        at_most: No end is above this.
        state: An earlier result, or the file of its `save`, which need not exist yet. It is not
            changed.
        revise: Let the table's rows replace those counted with another error. One with no outcome
            is taken back.
        forget: Times, or texts "FIRST..LAST", whose rows the state first takes back.

    Returns:
        A result with `intervals`, a DataFrame with the table's index and `lower` and `upper`, or
            `lower_80` and so on for several levels; `coverage(by)`, a DataFrame by any of "series",
            "within" and "lead"; `warnings`; `guarantee`; `new_outcomes`; and `save(path)`.

    Examples:
        >>> table = pd.DataFrame({"ds": range(1, 6), "cutoff": range(-1, 4), "model": 10})
        >>> table["y"] = [11, 8, 13, None, None]
        >>> found = forecast_intervals(
        ...     table, forecast="model", outcome="y", time="ds", issued="cutoff", alpha=0.5
        ... )
        >>> found.intervals["upper"].tolist()
        [inf, inf, 11.0, 12.0, 12.0]
        >>> found.coverage()[["outcomes", "coverage"]].round(2).to_numpy().tolist()
        [[3.0, 0.67]]
    """
    given = {"method": method, "alpha": alpha, "gamma": gamma, "window": window, "seed": seed}
    given = checked(given | {"at_least": at_least, "at_most": at_most})
    single = (None if x is None else str(x) for x in (time, issued, lead))
    several = (tuple(map(str, _listed(x))) for x in (series, within))
    columns = Columns(str(forecast), str(outcome), *single, *several)  # type: ignore[arg-type]
    _check_needs(columns, state is not None, revise, forget := _listed(forget))
    saved, name = _saved(state)
    settings = agreed(saved.settings if saved else None, given, name)
    if saved:
        columns = aligned(saved.columns, columns, name)
    ledger = replace(saved, settings=settings, columns=columns) if saved else None
    source = Source(table, columns.named)
    ledger, rows = read_rows(source, ledger or Ledger.empty(settings, columns), name)

    past = ledger.since(-inf if forget else rows["cutoff"].min())
    before = find(rows, past)
    unseen, known = rows[before < 0], ~np.isnan(rows["outcome"])
    dropped = correcting.forgotten(ledger, past, forget, name)
    revised = correcting.changed(rows, past, before) & (find(rows, dropped) < 0)
    dropped = joined(dropped, rows[revised & revise])
    astray = correcting.strays(ledger, past, unseen, dropped)
    warnings = [
        *dict.fromkeys(source.notes),
        *(doubts.other_series(saved, ledger, unseen, name) if saved else ()),
        *doubts.odd_times(source, ledger, past, rows),
        *doubts.odd_outcomes(source, ledger, rows, revised & known & (not revise), astray),
    ]
    new = known & ((before < 0) | (find(rows, dropped) >= 0))
    del unseen  # as large as the table
    if len(streams := np.union1d(dropped["stream"], astray["stream"])):
        ledger = correcting.recount(ledger, streams, dropped, rows)
        past = ledger.since(rows["cutoff"].min())
    ledger, q = count(ledger, past, rows)
    intervals = _intervals(rows, q, settings).set_axis(source.frame.index)
    return ForecastIntervals(intervals, warnings, int(new.sum()), ledger)


def _intervals(rows: Records, q: Floats, settings: Settings) -> pd.DataFrame:
    suffixes = map(level_suffix, settings.alpha) if settings.alpha[1:] else [""]
    names = [f"{end}{suffix}" for suffix in suffixes for end in ("lower", "upper")]
    return pd.DataFrame(np.hstack(ends_of(rows, q, settings)), columns=names)


def _listed(value: Any) -> list[Any]:
    return [] if value is None else list(value) if pd.api.types.is_list_like(value) else [value]


def _check_needs(columns: Columns, stateful: bool, revise: bool, forget: list[Any]) -> None:
    if stateful and columns.time is None:
        raise ValueError("`state` needs `time`, to tell new rows from those already counted")
    if columns.issued and columns.time is None:
        raise ValueError("`issued` needs `time`, to tell which outcomes were known at the issue")
    if columns.lead and columns.issued is None:
        raise ValueError("`lead` needs `issued`, to tell which outcomes were known at the issue")
    if (revise or forget) and not stateful:
        raise ValueError(f"`{'revise' if revise else 'forget'}` needs `state`")


def _saved(state: str | os.PathLike[str] | ForecastIntervals | None) -> tuple[Ledger | None, str]:
    """The state's ledger if it has one, and its name in messages."""
    if isinstance(state, ForecastIntervals):
        return state._ledger, "the earlier result"
    return storage.read(Path(state)) if state and Path(state).exists() else None, str(state)
