"""The figures of the jackknife studies."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from conformal_shift._display import style
from conformal_shift._display.marks import boxes, comparison, share_bars
from conformal_shift._replication.jackknife.settings import NAMES

LINES = {
    ("linear", "split"): ("Least squares, split", style.VERMILION, "o-"),
    ("linear", "jackknife"): ("Least squares, jackknife+", style.BLUE, "o-"),
    ("neighbours", "split"): ("Nearest neighbours, split", style.ORANGE, "^--"),
    ("neighbours", "cv"): ("Nearest neighbours, CV+", style.SKY, "^--"),
}
MEASURES = {"coverage": "mean", "median_length": "median", "infinite_share": "mean"}
LABELS = ["Coverage", "Median length (dB)", "Infinite intervals (%)"]


def airfoil(trials: pd.DataFrame) -> Figure:
    arms = {arm: name for arm, name in NAMES.items() if arm in set(trials["arm"])}
    panels = list(zip([boxes, boxes, share_bars], MEASURES, LABELS, strict=True))
    return comparison(trials, arms, panels, 0.9)


def sizes(trials: pd.DataFrame) -> Figure:
    table = trials.groupby(["setting", "model", "arm", "rows"], observed=True).agg(MEASURES)
    table = (table * [1, 1, 100]).replace(np.inf, np.nan)
    figure, axes = style.panels(3, 2, 5.8, sharex=True, sharey="row")
    rows = sorted(set(trials["rows"]))
    for column, setting in zip(axes.T, ("no_shift", "shift"), strict=True):
        for panel, measure, label in zip(column, MEASURES, LABELS, strict=True):
            for key, (name, colour, look) in LINES.items():
                panel.plot(table[measure][(setting, *key)], look, color=colour, label=name)
            panel.set(xscale="log", xlabel="Labelled rows", ylabel=label)
            panel.set_xticks(rows, map(str, rows))
            panel.minorticks_off()
            panel.label_outer()
        column[0].set_title(setting.replace("_", " ").capitalize())
        style.reference_line(column[0], "Nominal 0.9", y=0.9)
    return style.legend_above(figure, columns=3)
