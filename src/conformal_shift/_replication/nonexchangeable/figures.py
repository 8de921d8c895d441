"""Coverage and width against time, with a row of panels for each setting."""

import pandas as pd
from matplotlib.figure import Figure

from conformal_shift._display import style
from conformal_shift._replication.nonexchangeable.settings import NAMES

TITLES = {
    "iid": "I.i.d.",
    "changepoints": "Changepoints",
    "drift": "Drift",
    "original": "Elec2",
    "permuted": "Elec2, permuted",
}
COLOURS = [style.VERMILION, style.BLUE, style.GREEN]


def simulation(trials: pd.DataFrame) -> Figure:
    return _over_time(trials, window=1)


def elec2(trials: pd.DataFrame) -> Figure:
    return _over_time(trials[trials["trial"] == 1], window=300)


def _over_time(rows: pd.DataFrame, window: int) -> Figure:
    settings = rows.groupby("setting", sort=False, observed=True)
    figure, axes = style.panels(
        len(settings), 2, 0.6 + 1.7 * len(settings), sharex=True, sharey="col"
    )
    for (coverage, width), (setting, own) in zip(axes, settings, strict=True):
        for (arm, name), colour in zip(NAMES.items(), COLOURS, strict=True):
            means = own[own["arm"] == arm].groupby("round")[["coverage", "width"]].mean()
            for panel, column in [(coverage, "coverage"), (width, "width")]:
                panel.plot(means[column].rolling(window).mean(), color=colour, label=name, lw=1)
                panel.set(ylabel=column.capitalize(), xmargin=0)
        coverage.set_title(TITLES[str(setting)])
        style.reference_line(coverage, "Nominal 0.9", y=0.9)
    for panel in axes[-1]:
        panel.set_xlabel("Row predicted")
    return style.legend_above(figure)
