"""The figure of `online`."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from scipy.stats import binom

from conformal_shift._display import style
from conformal_shift._display.canvas import as_dates, as_percent, short

SHORTEST_STRETCH, LONGEST_STRETCH = 10, 500
MOST_POINTS = 4_000


def local_coverage(history: pd.DataFrame, alpha: float, time: str, dated: bool) -> Figure:
    """`history` holds the time, error and threshold of each outcome, by time."""
    figure, axes = style.panels(2, 1, 4.8, sharex=True)
    top, bottom = axes[:, 0]
    stretch = int(np.clip(len(history) // 5, SHORTEST_STRETCH, LONGEST_STRETCH))
    covered = history["error"] <= history["threshold"]
    rows = history.assign(covered=covered, local=covered.rolling(stretch).mean())
    shown = rows.iloc[:: 1 + len(rows) // MOST_POINTS]
    _coverage(top, shown, alpha, stretch)
    _errors(bottom, shown)
    if len(shown) < len(rows):
        bottom.set_title(f"Errors and intervals of {len(shown):,} evenly spaced rows")
    bottom.set_xlabel(short(time, 60))
    if dated and len(history) > 1:
        as_dates(bottom)
    style.legend_above(figure, columns=3)
    return figure


def _coverage(axes: Axes, rows: pd.DataFrame, alpha: float, stretch: int) -> None:
    axes.plot(rows["time"], rows["local"], color=style.BLUE, label="Local coverage")
    style.reference_line(axes, "Goal", y=1 - alpha)
    low, high = np.divide(binom.interval(0.95, stretch, 1 - alpha), stretch)
    axes.axhspan(low, high, color=style.GREY, alpha=0.2, lw=0, label="95% range by chance")
    axes.set(title=f"Coverage of the latest {stretch} outcomes", ylabel="Coverage")
    as_percent(axes.yaxis)
    if rows["local"].isna().all():
        axes.text(0.5, 0.3, "Too few outcomes so far", transform=axes.transAxes, ha="center")


def _errors(axes: Axes, rows: pd.DataFrame) -> None:
    kinds = {
        "Covered": (rows["covered"], style.GREY),
        "Missed": (~rows["covered"], style.VERMILION),
    }
    for label, (chosen, colour) in kinds.items():
        axes.plot(rows["time"][chosen], rows["error"][chosen], ".", c=colour, ms=2.5, label=label)
    infinite = rows["threshold"] == np.inf
    half = rows["threshold"].mask(infinite).clip(lower=0)
    axes.plot(rows["time"], half, color=style.GREEN, label="Half the interval's length")
    if infinite.any():
        times, at_top = rows["time"][infinite], axes.get_xaxis_transform()
        heights = np.full(len(times), 0.98)
        (marks,) = axes.plot(times, heights, "^", label="Infinite interval", transform=at_top)
        marks.set(color=style.PURPLE, clip_on=False)
    axes.set(title="Errors and intervals", ylabel="Absolute error", ylim=(0, None))
