"""The figures of the theory studies."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from conformal_shift._display import style
from conformal_shift._display.marks import boxes, mean_points, share_bars

SCORES = {"continuous": ("No ties", style.BLUE, "o"), "tied": ("Ties", style.VERMILION, "s")}
TILT_ARMS = {
    "unweighted": (0, "Unweighted", style.VERMILION, "s"),
    "true": (0, "True weights", style.BLUE, "o"),
    "misspecified": (1, "Misspecified weights", style.GREEN, "^"),
}


def lemma(trials: pd.DataFrame) -> Figure:
    figure, axes = style.panels(2, 2, 5)
    for (top, bottom), (alpha, own) in zip(axes.T, trials.groupby("alpha"), strict=True):
        sizes = np.unique(own["n"])
        for arm, (label, colour, marker) in SCORES.items():
            by_size, places = own[own["arm"] == arm].groupby("n"), np.arange(len(sizes))
            top.hlines(by_size["exact_mean"].first(), places - 0.3, places + 0.3, style.GREY)
            mean, error = by_size["coverage"].mean(), 2 * by_size["coverage"].sem()
            top.errorbar(places, mean, error, fmt=marker, color=colour, label=label)
            _law(bottom, by_size.get_group(sizes[-2]), arm == "tied", colour, marker)
        style.reference_line(top, "Nominal", y=1 - alpha)
        top.set(title=f"alpha = {alpha}", xlabel="Calibration scores, n", ylabel="Mean coverage")
        top.set_xticks(places, sizes)
        bottom.set(
            title=f"n = {sizes[-2]}", xlabel="Coverage", ylabel="Share of trials at or below"
        )
    style.legend_above(figure)
    return figure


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
    return _comparison(trials, arms, 0.9)


def clusters(trials: pd.DataFrame) -> Figure:
    arms = {"unweighted": "Unweighted", "mixture": "Mixture weight", "exact": "Exact rule"}
    return _comparison(trials, arms, 0.8)


def better(trials: pd.DataFrame) -> Figure:
    arms = {
        "paper_logistic": "Paper: logistic weights",
        "paper_forest": "Paper: forest weights",
        "ours_large_leaves": "Ours: forest, large leaves",
        "ours_absolute": "Ours: extra trees, absolute",
        "ours_normalised": "Ours: extra trees, normalised",
        "ours_quantile": "Ours: extra trees, quantile",
    }
    return _comparison(trials, arms, 0.9)


def _comparison(trials: pd.DataFrame, arms: Mapping[str, str], nominal: float) -> Figure:
    figure, axes = style.panels(1, 3, 1 + 0.35 * len(arms), sharey=True)
    coverage, length, infinite = axes.flat
    mean_points(coverage, trials, "coverage", arms)
    style.reference_line(coverage, f"Nominal {nominal}", x=nominal)
    boxes(length, trials, "median_length", arms)
    share_bars(infinite, trials, "infinite_share", arms)
    coverage.set_xlabel("Mean coverage")
    length.set(xlabel="Median length, if finite", xlim=(0, None))
    infinite.set_xlabel("Infinite intervals (%)")
    style.legend_above(figure)
    return figure


def tilt(trials: pd.DataFrame) -> Figure:
    figure, axes = style.panels(2, 3, 4.6, sharey="col")
    for arm, (row, label, colour, marker) in TILT_ARMS.items():
        by_power = trials[trials["arm"] == arm].groupby("power")
        mean, error = by_power["coverage"].mean(), 2 * by_power["coverage"].sem()
        line = {"color": colour, "marker": marker}
        axes[row, 0].errorbar(mean.index, mean, error, label=label, **line)
        axes[row, 1].plot(by_power["median_length"].median(), **line)
        axes[row, 2].plot(100 * by_power["infinite_share"].mean(), **line)
    measures = ["Mean coverage", "Median length", "Infinite intervals (%)"]
    for row, name in zip(
        axes, ["Multiple of the paper's tilt", "Power of the true ratio"], strict=True
    ):
        style.reference_line(row[0], "Nominal 0.9", y=0.9)
        for panel, measure in zip(row, measures, strict=True):
            panel.set(xlabel=name, ylabel=measure)
    style.legend_above(figure)
    return figure
