"""Marks that several papers' figures share."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba
from numpy.typing import ArrayLike

from conformal_shift._display.style import BLACK, BLUE


def histogram(
    axes: Axes, values: ArrayLike, bins: np.ndarray, mark: float, colour: str, label: str
) -> None:
    """A density over all the values, those beyond the bins included, with a line at `mark`."""
    x = np.asarray(values)
    density = np.histogram(x[np.isfinite(x)], bins)[0] / len(x) / np.diff(bins)
    axes.stairs(density, bins, fill=True, label=label, fc=to_rgba(colour, 0.3), ec=colour, lw=0.8)
    if bins[0] <= mark <= bins[-1]:
        axes.axvline(mark, color=colour)


def boxes(axes: Axes, trials: pd.DataFrame, column: str, arms: Mapping[str, str]) -> None:
    """A horizontal box plot of the finite values for each arm, labelled; the first is on top."""
    values = [trials.loc[trials["arm"] == arm, column].to_numpy(dtype=float) for arm in arms]
    axes.boxplot(
        [x[np.isfinite(x)] for x in values],
        orientation="horizontal",
        widths=0.6,
        patch_artist=True,
        manage_ticks=False,
        boxprops={"facecolor": to_rgba(BLUE, 0.3), "edgecolor": BLUE},
        medianprops={"color": BLACK},
        whiskerprops={"color": BLUE},
        capprops={"color": BLUE},
        flierprops={"marker": ".", "markersize": 2, "markeredgecolor": BLUE},
    )
    _name_rows(axes, arms)


def share_bars(axes: Axes, trials: pd.DataFrame, column: str, arms: Mapping[str, str]) -> None:
    """Each arm's mean share as a labelled bar, in the rows that `boxes` uses."""
    shares = [100 * trials.loc[trials["arm"] == arm, column].mean() for arm in arms]
    bars = axes.barh(range(1, len(arms) + 1), shares, height=0.6, color=BLUE)
    axes.bar_label(
        bars, ["0" if share == 0 else f"{float(f'{share:.2g}'):g}%" for share in shares], padding=3
    )
    axes.set_xlim(0, max(1, 1.35 * max(shares)))
    _name_rows(axes, arms)


def mean_points(axes: Axes, trials: pd.DataFrame, column: str, arms: Mapping[str, str]) -> None:
    """Each arm's mean with two standard errors, in the rows that `boxes` uses."""
    values = [trials.loc[trials["arm"] == arm, column] for arm in arms]
    means, errors = [x.mean() for x in values], [2 * x.sem() for x in values]
    axes.errorbar(means, range(1, len(arms) + 1), xerr=errors, fmt="o", color=BLUE, capsize=3)
    _name_rows(axes, arms)


def _name_rows(axes: Axes, arms: Mapping[str, str]) -> None:
    axes.set_yticks(range(1, len(arms) + 1), list(arms.values()))
    axes.set_ylim(len(arms) + 0.6, 0.4)
    axes.locator_params(axis="x", nbins=4)
