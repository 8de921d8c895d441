"""The figures of the label shift studies."""

from collections.abc import Mapping

import pandas as pd
from matplotlib.figure import Figure

from conformal_shift._display import style
from conformal_shift._display.marks import boxes

MEASURES = {"coverage": "Coverage", "size": "Mean set size", "threshold": "Threshold"}


def methods(trials: pd.DataFrame) -> Figure:
    arms = {
        "unweighted": "Unweighted",
        "oracle": "True weights",
        "bbse": "BBSE, soft",
        "bbse-hard": "BBSE, hard",
        "mle": "Maximum likelihood",
        "conditional": "Label-conditional",
    }
    return _box_panels(trials, arms, 0.9)


def randomisation(trials: pd.DataFrame) -> Figure:
    arms = {"none": "None", "all_but_top": "All but the top class", "all": "All"}
    return _box_panels(trials, arms, 0.95)


def conditional(trials: pd.DataFrame) -> Figure:
    law_and_size = trials["setting"].str.capitalize().str.replace("_", " law, n = ")
    named = trials.assign(arm=law_and_size + ": " + trials["arm"].astype(str))
    return _box_panels(named, {arm: arm for arm in named["arm"].unique()}, 0.9)


def _box_panels(trials: pd.DataFrame, arms: Mapping[str, str], nominal: float) -> Figure:
    columns = [column for column in MEASURES if column in trials]
    figure, axes = style.panels(1, len(columns), 1 + 0.35 * len(arms), sharey=True)
    for panel, column in zip(axes.flat, columns, strict=True):
        boxes(panel, trials, column, arms)
        panel.set_xlabel(MEASURES[column])
    style.reference_line(axes[0, 0], f"Nominal {nominal}", x=nominal)
    style.legend_above(figure)
    return figure
