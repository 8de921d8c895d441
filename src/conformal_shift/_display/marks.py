"""Marks that compare arms, with a row for each. `arms` gives their labels, from the top down.

Further keywords are settings of the axes, such as `xlabel`. Infinite values are left out.
"""

import warnings
from collections.abc import Callable, Mapping, Sequence
from typing import Any, cast

import numpy as np
import pandas as pd
import seaborn as sns
from matplotlib.axes import Axes
from matplotlib.container import BarContainer
from matplotlib.figure import Figure

from conformal_shift._display import style

Arms = Mapping[str, str]
Panel = tuple[Callable[..., None], str, str]  # a mark, its column, and the label of its axis
PERCENT: dict[str, Any] = {"xlim": (0, 135), "xticks": [0, 50, 100]}  # with room for bars' labels
TWO_ERRORS = ("se", 2)  # seaborn's default is a bootstrap, which differs from run to run


def comparison(
    trials: pd.DataFrame, arms: Arms, panels: Sequence[Panel], level: float, name: str = "Nominal"
) -> Figure:
    """Panels side by side, with a line at `level` in the first."""
    figure, axes = style.panels(1, len(panels), 1 + 0.35 * len(arms), sharey=True)
    for panel, (mark, column, label) in zip(axes.flat, panels, strict=True):
        mark(panel, trials, column, arms, xlabel=label)
    style.reference_line(axes[0, 0], f"{name} {level:g}", x=level)
    return style.legend_above(figure)


def boxes(axes: Axes, trials: pd.DataFrame, column: str, arms: Arms, **settings: Any) -> None:
    look = {"color": style.PALE_BLUE, "saturation": 1, "linecolor": style.BLUE, "fliersize": 1}
    median = {"color": style.BLACK}
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "vert: bool")  # seaborn's word for `orientation`
        sns.boxplot(**_rows(axes, trials, column, arms), width=0.6, medianprops=median, **look)
    finite = np.isfinite(trials[column]).groupby(trials["arm"], observed=True).any()
    for row, arm in enumerate(arms):
        if not finite.get(arm, True):
            place: dict[str, Any] = {"transform": axes.get_yaxis_transform(), "va": "center"}
            axes.text(0.03, row, "always infinite", color="0.35", size=8, **place)
    axes.set(ylabel="", **settings)


def mean_points(axes: Axes, trials: pd.DataFrame, column: str, arms: Arms, **settings: Any) -> None:
    look = {"color": style.BLUE, "ls": "none", "linewidth": 1.3, "markersize": 4, "capsize": 0.2}
    sns.pointplot(**_rows(axes, trials, column, arms), errorbar=TWO_ERRORS, **look)
    axes.set(ylabel="", **settings)


def share_bars(axes: Axes, trials: pd.DataFrame, column: str, arms: Arms, **settings: Any) -> None:
    """Each arm's mean share, in percent. If all are 0, words take the place of an empty plot."""
    shares = (100 * trials.groupby("arm", observed=True)[column].mean()).reset_index()
    if not shares.loc[shares["arm"].isin(arms), column].any():
        what = (settings.get("xlabel") or "").partition(" (")[0].partition(",")[0]
        words = f"{what}:\nnone in any trial" if what else "None in\nany trial"
        axes.text(0.5, 0.5, words, transform=axes.transAxes, ha="center", va="center", size=8.5)
        axes.set_axis_off()
        return
    look = {"color": style.BLUE, "saturation": 1, "width": 0.6}
    sns.barplot(**_rows(axes, shares, column, arms), errorbar=None, **look)
    for bars in cast(list[BarContainer], axes.containers):
        axes.bar_label(bars, fmt=lambda x: f"{float(f'{x:.2g}'):g}%" if x else "0", padding=3)
    axes.set(**{"ylabel": "", "xlim": (0, max(1, 1.35 * shares[column].max()))} | settings)


def _rows(axes: Axes, trials: pd.DataFrame, column: str, arms: Arms) -> dict[str, Any]:
    axes.locator_params(axis="x", nbins=4)
    # Seaborn names the rows only if it has something to draw.
    axes.set(yticks=range(len(arms)), yticklabels=arms.values(), ylim=(len(arms) - 0.5, -0.5))
    shown = trials[trials["arm"].isin(arms) & np.isfinite(trials[column])]
    x, y = shown[column], shown["arm"].map(arms)
    return {"ax": axes, "x": x, "y": y, "order": list(arms.values()), "orient": "y"}
