"""The figures of MVP."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from conformal_shift._display import style
from conformal_shift._display.marks import boxes, share_bars

GROUP_ARMS = {
    "mvp": ("MVP", "o"),
    "mvp_raw": ("MVP, unnormalised", "D"),
    "split": ("Split", "s"),
    "split_groups": ("Split, widest of the groups", "^"),
}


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
        boxes(coverage, trials, "coverage", arms)
        boxes(width, trials, column, arms)
        share_bars(trivial, trials, "trivial_share", arms)
        style.reference_line(coverage, "Nominal 0.9", x=0.9)
        coverage.set(title=title, xlabel="Coverage")
        width.set_xlabel("Mean width" if column == "width" else "Median width (dB)")
        trivial.set(xlabel="Trivial intervals (%)", xlim=(0, 125), xticks=[0, 50, 100])
    style.legend_above(figure)
    return figure


def groups(trials: pd.DataFrame) -> Figure:
    figure, axes = style.panels(3, 1, 6.0, sharex=True, height_ratios=[5, 4, 2])
    shown = trials.assign(trivial_share=100 * trials["trivial_share"])
    measures = {"coverage": "Coverage", "width": "Mean width", "trivial_share": "Trivial (%)"}
    for panel, (column, label) in zip(axes.flat, measures.items(), strict=True):
        _quartiles(panel, shown, column)
        panel.set_ylabel(label)
    style.reference_line(axes[0, 0], "Nominal 0.9", y=0.9)
    top = max(1, panel.get_ylim()[1])
    panel.set(xlabel="Group", ylim=(-0.1 * top, top))
    style.legend_above(figure, columns=5)
    return figure


def _quartiles(panel: Axes, trials: pd.DataFrame, column: str) -> None:
    names = list(trials["group"].unique())
    places = np.arange(len(names))
    for shift, (arm, (label, marker)) in enumerate(GROUP_ARMS.items()):
        values = trials[trials["arm"] == arm].groupby("group", observed=True)[column]
        low, middle, high = (values.quantile(p)[names] for p in (0.25, 0.5, 0.75))
        bars = [middle - low, high - middle]
        panel.errorbar(places + (shift - 1.5) / 6, middle, bars, fmt=marker, ms=3, label=label)
    panel.set_xticks(places, [name.removeprefix("g") for name in names])
    panel.vlines(places[1:] - 0.5, 0, 1, "0.9", lw=0.5, transform=panel.get_xaxis_transform())
    panel.set_xlim(-0.5, len(names) - 0.5)
