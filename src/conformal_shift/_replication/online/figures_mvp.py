"""The figures of MVP."""

from typing import Any

import pandas as pd
import seaborn as sns
from matplotlib.figure import Figure

from conformal_shift._display import style
from conformal_shift._display.marks import PERCENT, boxes, share_bars

GROUP_ARMS = {
    "mvp": "MVP",
    "mvp_raw": "MVP, unnormalised",
    "split": "Split",
    "split_groups": "Split, widest of the groups",
}
TRIVIAL = "Trivial intervals (%)"
WIDTHS = {"width": "Mean width", "median_width": "Median width (dB)"}


def marginal(iid: pd.DataFrame, rising: pd.DataFrame, airfoil: pd.DataFrame) -> Figure:
    ridge, weighted = airfoil[airfoil["model"] == "ridge"], {"weighted": "Weighted"}
    rows = [
        ("I.i.d. regression", iid, {"split": "Split"}, "width"),
        ("Sorted scores", rising, {"aci": "ACI"}, "width"),
        ("Airfoil, no shift", ridge[ridge["setting"] == "no_shift"], weighted, "median_width"),
        ("Airfoil, shift", ridge[ridge["setting"] == "shift"], weighted, "median_width"),
    ]
    figure, axes = style.panels(len(rows), 3, 6.0, sharey="row", width_ratios=[4, 4, 3])
    for (coverage, width, trivial), (title, trials, rival, column) in zip(axes, rows, strict=True):
        arms = {"mvp": "MVP", **rival}
        boxes(coverage, trials, "coverage", arms, xlabel="Coverage", title=title)
        boxes(width, trials, column, arms, xlabel=WIDTHS[column])
        share_bars(trivial, trials, "trivial_share", arms, xlabel=TRIVIAL, **PERCENT)
        style.reference_line(coverage, "Nominal 0.9", x=0.9)
    return style.legend_above(figure)


def groups(trials: pd.DataFrame) -> Figure:
    measures = {"Coverage": trials["coverage"], "Mean width": trials["width"]}
    if trials["trivial_share"].any():
        measures["Trivial (%)"] = 100 * trials["trivial_share"]
    heights = [5, 4, 2][: len(measures)]
    figure, axes = style.panels(len(measures), 1, 6.0, sharex=True, height_ratios=heights)
    x, arm = trials["group"].str.removeprefix("g"), trials["arm"].map(GROUP_ARMS)
    arms = {"hue": arm, "hue_order": [*GROUP_ARMS.values()], "markers": [*"oDs^"], "dodge": 0.5}
    look = {"linestyle": "none", "linewidth": 1.3, "markersize": 3, **arms}
    for panel, (label, y) in zip(axes.flat, measures.items(), strict=True):
        sns.pointplot(x=x, y=y, estimator="median", errorbar=("pi", 50), ax=panel, **look)
        panel.set(xlabel="", ylabel=label)
        for border in range(1, x.nunique()):
            panel.axvline(border - 0.5, color="0.9", linewidth=0.5)
    style.reference_line(axes[0, 0], "Nominal 0.9", y=0.9)
    panel.set(xlabel="Group" if len(measures) == 3 else "Group (no interval is trivial)")
    return style.legend_above(figure, columns=5)


def amd(trials: pd.DataFrame) -> Figure:
    figure, axes = style.panels(2, 2, 4.4, sharex=True, sharey="row", height_ratios=[2, 1])
    trials = trials.assign(infinite=100 * trials["trivial_share"], arm=trials["arm"].str.upper())
    arms: dict[str, Any] = {"hue": "arm", "palette": {"ACI": style.BLUE, "MVP": style.PURPLE}}
    look = {"errorbar": ("pi", 100), "err_style": "bars", "marker": "o", "linestyle": "", **arms}
    for (coverage, infinite), score in zip(axes.T, ("unnormalised", "normalised"), strict=True):
        for panel, y in [(coverage, "coverage"), (infinite, "infinite")]:
            sns.lineplot(trials[trials["score"] == score], x="group", y=y, ax=panel, **look)
        coverage.set(title=f"{score.capitalize()} score", ylabel="Coverage")
        infinite.set(ylabel="Infinite (%)", ylim=(-8, 100), xticks=[1, 5, 10, 15, 20])
        infinite.set_xlabel("Group j: the days that j divides")
        style.reference_line(coverage, "Nominal 0.9", y=0.9)
    return style.legend_above(figure)
