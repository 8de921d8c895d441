"""The figures of the PAC studies."""

import pandas as pd
from matplotlib.figure import Figure

from conformal_shift._display import style
from conformal_shift._display.marks import PERCENT, boxes, comparison, share_bars


def gaussians(trials: pd.DataFrame, epsilon: float) -> Figure:
    arms = {
        "ps": "PS, no weights",
        **{arm: f"{arm.upper()}, true" for arm in ("wsci", "ps-c", "ps-r")},
        **{f"{arm}_estimated": f"{arm.upper()}, estimated" for arm in ("wsci", "ps-c", "ps-r")},
        **{arm: f"{arm.upper()}, estimated" for arm in ("ps-m", "ps-w")},
    }
    measures = [(boxes, "error", "Target error"), (boxes, "size", "Mean set size")]
    violations = (share_bars, "violation", "Trials above epsilon (%)")
    figure = comparison(trials, arms, [*measures, violations], epsilon, "Epsilon =")
    figure.axes[0].set_xlim(left=0)
    return figure


def airfoil(trials: pd.DataFrame) -> Figure:
    arms = {arm: arm.upper() for arm in trials["arm"].unique()}
    figure, axes = style.panels(trials["rows"].nunique(), 3, 5.6, sharex="col", sharey=True)
    for (error, length, infinite), (rows, own) in zip(axes, trials.groupby("rows"), strict=True):
        boxes(error, own, "error", arms, xlabel="Target error", title=f"{rows} calibration rows")
        boxes(length, own, "median_length", arms, xlabel="Median length, if finite")
        share_bars(
            infinite, own, "infinite_share", arms, xlabel="Infinite intervals (%)", **PERCENT
        )
        style.reference_line(error, "Epsilon = 0.1", x=0.1)
    for panel in axes[:, 2]:  # any of them may be the last with bars
        panel.tick_params(labelbottom=True)
        panel.xaxis.label.set_visible(True)
    for panel in axes[:, :2].flat:
        panel.label_outer()
    return style.legend_above(figure)
