"""The figures of the theory studies."""

import numpy as np
import pandas as pd
import seaborn as sns
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from conformal_shift._display import style
from conformal_shift._display.marks import TWO_ERRORS, boxes, comparison, mean_points, share_bars

SCORES = {"continuous": ("No ties", style.BLUE, "o"), "tied": ("Ties", style.VERMILION, "s")}
TILT_ARMS = {
    "unweighted": (0, "Unweighted", style.VERMILION, "s"),
    "true": (0, "True weights", style.BLUE, "o"),
    "misspecified": (1, "Misspecified weights", style.GREEN, "^"),
}
PANELS = [
    (mean_points, "coverage", "Mean coverage"),
    (boxes, "median_length", "Median length, if finite"),
    (share_bars, "infinite_share", "Infinite intervals (%)"),
]
POWERS = ["Multiple of the paper's tilt", "Power of the true ratio"]


def lemma(trials: pd.DataFrame) -> Figure:
    figure, axes = style.panels(2, 2, 5)
    for (top, bottom), (alpha, own) in zip(axes.T, trials.groupby("alpha"), strict=True):
        sizes = np.unique(own["n"])
        points = {"x": "n", "y": "coverage", "ls": "none", "linewidth": 1.3, "markersize": 4}
        for arm, (label, colour, marker) in SCORES.items():
            rows, places = own[own["arm"] == arm], np.arange(len(sizes))
            exact = rows.groupby("n")["exact_mean"].first()
            top.hlines(exact, places - 0.3, places + 0.3, style.GREY)
            look = {"color": colour, "marker": marker, "label": label}
            sns.pointplot(rows, errorbar=TWO_ERRORS, ax=top, **points, **look)
            _law(bottom, rows[rows["n"] == sizes[-2]], arm == "tied", colour, marker)
        style.reference_line(top, "Nominal", y=1 - alpha)
        top.set(title=f"alpha = {alpha}", xlabel="Calibration scores, n", ylabel="Mean coverage")
        bottom.set(title=f"n = {sizes[-2]}", xlabel="Coverage", ylabel="Cumulative share")
    return style.legend_above(figure)


def _law(axes: Axes, trials: pd.DataFrame, tied: bool, colour: str, marker: str) -> None:
    ordered = trials.sort_values("coverage")
    x, drawn = ordered["coverage"].to_numpy(), "steps-post" if tied else "default"
    axes.plot(x, ordered["exact_cdf"], color=style.GREY, drawstyle=drawn, label="Exact law")
    shown = np.unique(x) if tied else np.linspace(x[0], x[-1], 16)
    axes.plot(shown, np.searchsorted(x, shown, "right") / len(x), marker, color=colour)


def full(trials: pd.DataFrame) -> Figure:
    arms = {
        f"{kind}_{weights}": f"{kind.capitalize()}, {weights}"
        for weights in ("unweighted", "weighted")
        for kind in ("split", "full")
    }
    return comparison(trials, arms, PANELS, 0.9)


def clusters(trials: pd.DataFrame) -> Figure:
    arms = {"unweighted": "Unweighted", "mixture": "Mixture weight", "exact": "Exact rule"}
    return comparison(trials, arms, PANELS, 0.8)


def better(trials: pd.DataFrame) -> Figure:
    arms = {
        "paper_logistic": "Paper: logistic weights",
        "paper_forest": "Paper: forest weights",
        "ours_large_leaves": "Ours: forest, large leaves",
        "ours_absolute": "Ours: extra trees, absolute",
        "ours_normalised": "Ours: extra trees, normalised",
        "ours_quantile": "Ours: extra trees, quantile",
    }
    return comparison(trials, arms, PANELS, 0.9)


def tilt(trials: pd.DataFrame) -> Figure:
    figure, axes = style.panels(2, 3, 4.6, sharey="col")
    for arm, (row, label, colour, marker) in TILT_ARMS.items():
        (coverage, length, infinite), own = axes[row], trials[trials["arm"] == arm]
        line = {"color": colour, "marker": marker, "markeredgecolor": colour, "label": label}
        errors = {"errorbar": TWO_ERRORS, "err_style": "bars"}
        sns.lineplot(own, x="power", y="coverage", ax=coverage, **errors, **line)
        # Seaborn would leave the infinite lengths out of the median.
        length.plot(own.groupby("power")["median_length"].median(), **line)
        infinite.plot(100 * own.groupby("power")["infinite_share"].mean(), **line)
        coverage.set(xlabel=POWERS[row], ylabel="Mean coverage")
        length.set(xlabel=POWERS[row], ylabel="Median length")
        infinite.set(xlabel=POWERS[row], ylabel="Infinite intervals (%)")
    for coverage in axes[:, 0]:
        style.reference_line(coverage, "Nominal 0.9", y=0.9)
    return style.legend_above(figure)
