"""Each arm less a baseline, paired by trial."""

from typing import Any

import numpy as np
import pandas as pd

from conformal_shift._replication.common.summary import mean

MEASURES = ["coverage", "median_length", "infinite_share"]
COLUMNS = ["arm", "baseline", "measure", "difference", "standard_error", "trials"]


def differences(trials: pd.DataFrame, baseline: str | None) -> pd.DataFrame:
    """Means over the trials in which both values are finite; `trials` counts those."""
    arms = list(trials["arm"].unique())
    baseline = baseline or ("shift_oracle" if "shift_oracle" in arms else arms[0])
    if baseline not in arms:
        raise ValueError(f"the baseline {baseline!r} is none of the arms: {', '.join(arms)}")
    base = trials[trials["arm"] == baseline].set_index("trial")[MEASURES]
    rows: list[Any] = []
    for arm in (arm for arm in arms if arm != baseline):
        gaps = trials[trials["arm"] == arm].set_index("trial")[MEASURES] - base
        for measure in MEASURES:
            finite = gaps[measure].loc[np.isfinite]
            numbers = vars(mean(finite)).values() if len(finite) else (np.nan, np.nan, 0)
            rows.append((arm, baseline, measure, *numbers))
    return pd.DataFrame(rows, columns=COLUMNS)
