"""Day-by-day coverage of squared returns, for every method and score on the same forecasts."""

from functools import partial

import numpy as np
import pandas as pd

from conformal_shift._core.checks import Floats
from conformal_shift.experiment._streams import Streams
from conformal_shift.online import ACI, DtACI

ALPHA, SPAN, BERNOULLI_DRAWS = 0.1, 500, 1000

# The windows, the quantile and eta are those of the authors' code.
_aci = partial(ACI, ALPHA, window=1249, quantile="interpolated")
METHODS: dict[str, partial[ACI] | partial[DtACI]] = {
    "fixed": partial(_aci, gamma=0),
    "aci": partial(_aci, gamma=0.005),
    "aci_momentum": partial(_aci, gamma=0.005, momentum=0.95),
    "aci_large_step": partial(_aci, gamma=0.05),
    "dtaci": partial(DtACI, ALPHA, window=1250, eta=2.72, quantile="interpolated"),
}


def trial(streams: Streams, forecasts: pd.DataFrame) -> pd.DataFrame:
    by_series = forecasts.groupby("series", sort=False, observed=True)
    return pd.concat(_series(days, streams(f"bernoulli {name}")) for name, days in by_series)


def _series(days: pd.DataFrame, rng: np.random.Generator) -> pd.DataFrame:
    """The first day has no past score to take a quantile of, so it has no row."""
    error = (days["actual"] - days["forecast"]).abs().to_numpy()
    labels = (
        days[["series", "date"]]
        .iloc[1:]
        .assign(
            block=days["trial"],
            fitted=days["failed"].notna(),
            band=bernoulli_band(len(days) - 1, rng),
        )
    )
    tables = []
    for kind, scores in {"normalised": error / days["forecast"], "unnormalised": error}.items():
        for arm, method in METHODS.items():
            q = method().run(scores)[1:]
            covered = np.asarray(scores)[1:] <= q
            local = np.pad(moving_mean(covered), (SPAN // 2 - 1, SPAN // 2), constant_values=np.nan)
            outcome = {"covered": covered, "infinite": q == np.inf, "local_coverage": local}
            tables.append(labels.assign(score=kind, arm=arm, **outcome))
    return pd.concat(tables)


def moving_mean(covered: np.ndarray) -> Floats:
    """Over every run of SPAN days."""
    total = np.concatenate([[0], np.cumsum(covered)])
    return (total[SPAN:] - total[:-SPAN]) / SPAN


def bernoulli_band(days: int, rng: np.random.Generator) -> float:
    """The gap from 1 - alpha within which 95% of independent coin sequences stay throughout."""
    paths = (moving_mean(rng.random(days) > ALPHA) for _ in range(BERNOULLI_DRAWS))
    gaps = [np.abs(path - (1 - ALPHA)).max() for path in paths]
    return float(np.quantile(gaps, 0.95, method="inverted_cdf"))
