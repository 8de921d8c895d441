"""The figures of `online`. They hold none of the user's names, which a font may lack.

`rows` are counted outcomes by time, with their forecasts and intervals.
"""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from scipy.stats import binom

from conformal_shift._display import style
from conformal_shift._display.canvas import as_dates, as_percent, canvas

SHORTEST_STRETCH, LONGEST_STRETCH = 10, 500
MOST_POINTS, MOST_BINS = 4_000, 60


def one_stream(rows: pd.DataFrame, alpha: float, dated: bool) -> Figure:
    figure, axes = style.panels(2, 1, 4.8, sharex=True)
    top, bottom = axes[:, 0]
    stretch = int(np.clip(len(rows) // 5, SHORTEST_STRETCH, LONGEST_STRETCH))
    rows = rows.assign(local=rows["covered"].rolling(stretch).mean())
    shown = rows.iloc[:: 1 + len(rows) // MOST_POINTS]
    _coverage(top, shown["time"], shown["local"], alpha)
    low, high = np.divide(binom.interval(0.95, stretch, 1 - alpha), stretch)
    top.axhspan(low, high, color=style.GREY, alpha=0.2, lw=0, label="95% range by chance")
    top.set_title(f"Coverage of the latest {stretch} outcomes")
    _band(bottom, shown, as_errors=True)
    some = f" of {len(shown):,} evenly spaced rows" if len(shown) < len(rows) else ""
    bottom.set(title=f"Errors and intervals{some}", xlabel="Time")
    _time(bottom, shown["time"], dated)
    return style.legend_above(figure)


def many_streams(rows: pd.DataFrame, coverages: pd.Series, alpha: float, dated: bool) -> Figure:
    figure, axes = style.panels(1, 2, 2.9)
    left, right = axes[0]
    rank = rows["time"].rank(method="min") - 1  # a time is never split between two bins
    bins = min(MOST_BINS, 1 + len(rows) // 100)
    local = rows.groupby(rank * bins // max(len(rows), 1))[["time", "covered"]].mean()
    _coverage(left, local["time"], local["covered"], alpha, marker=".")
    left.set(title=f"The latest {len(rows):,} outcomes, all together", xlabel="Time")
    _time(left, local["time"], dated)
    right.hist(coverages.dropna(), bins=np.arange(-0.005, 1.01, 0.01), color=style.BLUE)
    style.reference_line(right, "Goal", x=1 - alpha)
    least = np.nanmin([coverages.min(), 1 - alpha])
    right.set(title="Each stream, over all its outcomes", xlabel="Coverage", ylabel="Streams")
    right.set_xlim(max(least - 0.06, -0.01), 1.01)
    right.locator_params(axis="y", integer=True)
    as_percent(right.xaxis)
    return style.legend_above(figure)


def forecasts(rows: pd.DataFrame, dated: bool) -> Figure:
    """Rows from a version 1 state have no forecast, so then it is the errors that are drawn."""
    figure, axes = canvas(2.5)
    _band(axes, rows, as_errors=rows["bare"].any())
    _time(axes, rows["time"], dated)
    return figure


def _coverage(
    axes: Axes, times: pd.Series, shares: pd.Series, alpha: float, marker: str = ""
) -> None:
    axes.plot(times, shares, color=style.BLUE, marker=marker, label="Local coverage")
    style.reference_line(axes, "Goal", y=1 - alpha)
    axes.set_ylabel("Coverage")
    as_percent(axes.yaxis)
    if shares.isna().all():
        axes.text(0.5, 0.3, "Too few outcomes so far", transform=axes.transAxes, ha="center")


def _band(axes: Axes, rows: pd.DataFrame, as_errors: bool) -> None:
    times, values = rows["time"], rows[["lower", "upper", "outcome"]]
    if as_errors:
        values = values.sub(rows["forecast"], axis=0)
        axes.set_ylabel("Error (unsigned in old rows)" if rows["bare"].any() else "Error")
    else:
        axes.plot(times, rows["forecast"], color=style.BLUE, lw=0.8, drawstyle="steps-mid")
    look = {"color": style.PALE_BLUE, "lw": 0, "step": "mid", "label": "Interval"}
    axes.fill_between(times, values["lower"], values["upper"], **look)  # type: ignore[arg-type]
    for label, colour in [("Covered", style.GREY), ("Missed", style.VERMILION)]:
        chosen = rows["covered"] == (label == "Covered")
        size = 2.5 if len(rows) > 200 else 4
        axes.plot(times[chosen], values["outcome"][chosen], ".", c=colour, ms=size, label=label)
    if (infinite := np.isinf(rows["upper"] - rows["lower"])).any():
        heights, at_top = np.full(infinite.sum(), 0.98), axes.get_xaxis_transform()
        (marks,) = axes.plot(times[infinite], heights, "^", label="Infinite", transform=at_top)
        marks.set(color=style.PURPLE, clip_on=False)


def _time(axes: Axes, times: pd.Series, dated: bool) -> None:
    if dated and len(times):
        if times.nunique() == 1:  # or the axis would span thousands of days
            axes.set_xlim(times.iloc[0] - 2, times.iloc[0] + 2)
        as_dates(axes)
