"""The figures of the label shift studies."""

import pandas as pd
from matplotlib.figure import Figure

from conformal_shift._display.marks import boxes, comparison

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
    law_and_size = trials["setting"].str.capitalize().str.replace("_", " law, n = ")
    named = trials.assign(arm=law_and_size + ": " + trials["arm"].astype(str))
    return comparison(named, {arm: arm for arm in named["arm"].unique()}, PANELS, 0.9)
