"""The figures of the label shift studies."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from conformal_shift._display import style
from conformal_shift._display.marks import boxes, comparison
from conformal_shift._replication.label_shift.claims import FIGURE_6

PANELS = [(boxes, "coverage", "Coverage"), (boxes, "size", "Mean set size")]


def methods(trials: pd.DataFrame) -> Figure:
    arms = {
        "unweighted": "Unweighted",
        "oracle": "True weights",
        "bbse": "BBSE, soft",
        "bbse-hard": "BBSE, hard",
        "mle": "Maximum likelihood",
        "conditional": "Label-conditional",
    }
    return comparison(trials, arms, PANELS, 0.9)


def randomisation(trials: pd.DataFrame) -> Figure:
    arms = {"none": "None", "all_but_top": "All but the top class", "all": "All"}
    return comparison(trials, arms, [*PANELS, (boxes, "threshold", "Threshold")], 0.95)


def conditional(trials: pd.DataFrame) -> Figure:
    names = {
        f"{law}_{n} {arm}{suffix}": f"{law.capitalize()}, n = {n}, {arm}: {predictor}"
        for law, n, arm in FIGURE_6
        for suffix, predictor in {"": "Bayes rule", "_network": "network"}.items()
    }
    named = trials.assign(arm=trials["setting"].astype(str) + " " + trials["arm"].astype(str))
    figure = comparison(named, names, PANELS, 0.9)
    pairs = 2 * np.arange(len(FIGURE_6))
    for panel, published in zip(figure.axes, np.transpose([*FIGURE_6.values()]), strict=True):
        panel.vlines(
            published, pairs - 0.45, pairs + 1.45, style.VERMILION, label="Published median"
        )
    figure.legends.clear()
    return style.legend_above(figure)
