"""Count a series' new outcomes, and give each of its rows an interval."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from conformal_shift._cli.online.ledger import Ledger, Settings
from conformal_shift._cli.online.series import Series
from conformal_shift._core.checks import Floats
from conformal_shift._core.intervals import around
from conformal_shift._tables.table import Mask, Table
from conformal_shift._tables.writing import renamed
from conformal_shift._trust.wording import median, percent
from conformal_shift.online import ACI, MVP, DtACI, unscale

RECENT = 50  # the errors whose mean is MVP's unit


@dataclass(frozen=True)
class Tracking:
    ledger: Ledger  # with the new outcomes
    new: Mask  # the rows whose outcome was counted in this run
    revised: Mask  # those that were counted before, with another error
    intervals: Floats  # of the series' rows
    history: pd.DataFrame  # time, error and threshold of every counted outcome, by time

    @property
    def columns(self) -> dict[str, Floats]:
        """Those that the output table adds."""
        return {"lower": self.intervals[:, 0], "upper": self.intervals[:, 1]}


def track(ledger: Ledger, series: Series) -> Tracking:
    counted = pd.Series(ledger.errors, ledger.times, float).reindex(series.times).to_numpy()
    known = ~np.isnan(series.errors)
    new = known & np.isnan(counted)
    revised = known & ~new & ~np.isclose(series.errors, counted, rtol=1e-6, atol=0)
    order = np.argsort(series.times[new])
    times = np.concatenate([ledger.times, series.times[new][order]])
    errors = np.concatenate([ledger.errors, series.errors[new][order]])
    thresholds, latest = _thresholds(ledger.settings, errors), np.maximum.accumulate(times)

    def threshold_at(moments: Floats) -> Floats:
        """What was in force at the time, so an outcome that comes late changes no past interval."""
        return thresholds[np.searchsorted(latest, moments)]

    q = threshold_at(series.times)
    history = pd.DataFrame({"time": times, "error": errors, "threshold": threshold_at(times)})
    return Tracking(
        ledger.model_copy(update={"times": times.tolist(), "errors": errors.tolist()}),
        new,
        revised,
        around(series.forecasts, q),
        history.sort_values("time"),
    )


def _thresholds(settings: Settings, errors: Floats) -> Floats:
    """The half-length before each outcome, and then after the last."""
    errors = np.append(errors, 0.0)  # a round's threshold does not depend on its own score
    if settings.method == "aci":
        return ACI(settings.alpha, settings.gamma, settings.window).run(errors)
    if settings.method == "dtaci":
        return DtACI(settings.alpha, settings.window).run(errors)
    # MVP needs scores in [0, 1]. Errors relative to the recent mean fill that in any unit.
    typical = pd.Series(errors).rolling(RECENT, 1).mean().shift(fill_value=0).to_numpy()
    scores = np.divide(errors, errors + typical, out=np.zeros(len(errors)), where=errors > 0)
    relative = unscale(MVP(settings.alpha, seed=settings.seed).run(scores))
    relative[0] = np.inf
    return np.multiply(relative, typical, out=relative, where=np.isfinite(relative))


def warnings_of(tracking: Tracking, table: Table) -> Iterator[str]:
    if len(revised := table.row_numbers[tracking.revised]):
        more = f" (and {len(revised) - 1:,} more)" if len(revised) > 1 else ""
        yield (
            f"Row {revised[0]}{more} was counted earlier with another forecast or outcome, and the "
            "earlier one stands. To count the new values, start a new state file."
        )
    for old, new in renamed(table.columns, tracking.columns).items():
        yield f"Your column {old!r} is called {new!r} in the output."


def summary(tracking: Tracking) -> str:
    history, goal = tracking.history, percent(1 - tracking.ledger.settings.alpha)
    text = f"Outcomes counted: {tracking.new.sum():,} new, {len(history):,} in all."
    if history.empty:
        return text
    q = history["threshold"].to_numpy()
    return (
        f"{text} Their intervals hold {percent((history['error'] <= q).mean())} of them, against "
        f"a goal of {goal}. The median length is {median(2 * q.clip(0))}, and "
        f"{percent((q == np.inf).mean())} are infinite."
    )
