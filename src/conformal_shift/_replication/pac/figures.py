"""The figures of the PAC studies."""

import pandas as pd
from matplotlib.figure import Figure

from conformal_shift._display import style
from conformal_shift._display.marks import boxes, share_bars


def gaussians(trials: pd.DataFrame, epsilon: float) -> Figure:
    arms = {
        "ps": "PS, no weights",
        **{arm: f"{arm.upper()}, true" for arm in ("wsci", "ps-c", "ps-r")},
        **{f"{arm}_estimated": f"{arm.upper()}, estimated" for arm in ("wsci", "ps-c", "ps-r")},
        **{arm: f"{arm.upper()}, estimated" for arm in ("ps-m", "ps-w")},
    }
    figure, axes = style.panels(1, 3, 3.6, sharey=True, width_ratios=[4, 3, 3])
    error, size, violations = axes.flat
    boxes(error, trials, "error", arms)
    boxes(size, trials, "size", arms)
    share_bars(violations, trials, "violation", arms)
    style.reference_line(error, f"Epsilon = {epsilon:g}", x=epsilon)
    error.set(xlabel="Target error", xlim=(0, None))
    size.set_xlabel("Mean set size")
    violations.set(xlabel="Trials above epsilon (%)", xticks=[0, 50, 100])
    style.legend_above(figure)
    return figure


def airfoil(trials: pd.DataFrame) -> Figure:
    arms = {arm: arm.upper() for arm in trials["arm"].unique()}
    figure, axes = style.panels(trials["rows"].nunique(), 3, 5.6, sharex="col", sharey=True)
    for (error, length, infinite), (rows, own) in zip(axes, trials.groupby("rows"), strict=True):
        boxes(error, own, "error", arms)
        boxes(length, own, "median_length", arms)
        share_bars(infinite, own, "infinite_share", arms)
        style.reference_line(error, "Epsilon = 0.1", x=0.1)
        error.set_title(f"{rows} calibration rows")
    error.set_xlabel("Target error")
    length.set_xlabel("Median length, if finite")
    infinite.set(xlabel="Infinite intervals (%)", xlim=(0, 135), xticks=[0, 50, 100])
    style.legend_above(figure)
    return figure
