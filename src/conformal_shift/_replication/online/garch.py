"""One-day GARCH(1,1) forecasts of squared returns. A trial is a block of days, so fits shard."""

from collections.abc import Iterator
from typing import Any, Literal

import pandas as pd
from arch import arch_model

from conformal_shift._core.checks import Floats
from conformal_shift.experiment._streams import Streams

HISTORY = 1249  # as in the authors' code; their paper says 1250
BLOCK = 250


def forecast(streams: Streams, returns: pd.DataFrame, refit_every: int) -> Iterator[dict[str, Any]]:
    first = HISTORY + BLOCK * (streams.trial - 1)
    for series, table in returns.groupby("series", sort=False, observed=True):
        percent, dates = table["percent"].to_numpy(), table["date"].to_numpy()
        days = range(first, min(first + BLOCK, len(table)))
        for day, made in zip(days, forecasts(percent, days, refit_every), strict=True):
            yield {"series": series, "date": dates[day], "actual": percent[day] ** 2, **made}


def forecasts(
    percent: Floats,
    days: range,
    refit_every: int,
    history: int = HISTORY,
    mean: Literal["zero", "constant"] = "zero",
) -> Iterator[dict[str, Any]]:
    """Each from earlier days only. `failed` is empty on a day without a fit."""
    for day in days:
        failed = None
        if (day - days.start) % refit_every == 0:
            model = arch_model(percent[max(0, day - history) : day], mean=mean, rescale=False)
            fit = model.fit(disp="off", show_warning=False)
            *constant, omega, a, b = fit.params
            variance, failed = fit.conditional_volatility[-1] ** 2, fit.convergence_flag != 0
        variance = omega + a * (percent[day - 1] - sum(constant)) ** 2 + b * variance
        yield {"forecast": variance, "failed": failed}
