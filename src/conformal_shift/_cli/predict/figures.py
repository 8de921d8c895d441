"""The figures of `predict`'s report. They are narrow, so that they read on a phone.

None holds a user's text: the page sets that, in the reader's own fonts.
"""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter

from conformal_shift._core.checks import Floats
from conformal_shift._display import style
from conformal_shift._display.canvas import as_dates, as_percent, canvas


def numbers(labelled: Floats, target: Floats, weights: Floats | None, dates: bool) -> Figure:
    figure, axes = canvas(2.4)
    ends = [np.quantile(x, [0.002, 0.998]) for x in map(_finite, (labelled, target)) if len(x)]
    bins = np.histogram_bin_edges(np.concatenate(ends), 24)
    _shares(axes, labelled, bins, style.GREY, "Labelled")
    _shares(axes, target, bins, style.VERMILION, "Target")
    if weights is not None:
        shares = np.histogram(labelled, bins, weights=weights / weights.sum())[0]
        axes.stairs(shares, bins, color=style.BLUE, linewidth=1.3, label="Labelled, weighted")
    if dates:
        as_dates(axes)
    else:
        axes.locator_params(axis="x", nbins=6)
    return style.legend_above(figure)


def weights(calibration: Floats, target: Floats) -> Figure:
    figure, axes = canvas(2.5)
    with np.errstate(divide="ignore"):
        logs = [np.log10(w / calibration.mean()) for w in (calibration, target)]
    low, high = np.quantile(_finite(np.concatenate(logs)), [0.002, 1])
    bins = np.linspace(min(low, -1.05), max(high, 1.05), 32)
    _shares(axes, logs[0], bins, style.GREY, "Labelled")
    _shares(axes, logs[1], bins, style.VERMILION, _with_infinite("Target", target))
    axes.locator_params(axis="x", integer=True, nbins=6)
    axes.xaxis.set_major_formatter(FuncFormatter(lambda power, _: f"{10.0**power:g}"))
    axes.set_xlabel("Weight, relative to the labelled rows' mean")
    return style.legend_above(figure)


def lengths(sizes: Floats) -> Figure:
    figure, axes = canvas(2.5)
    longest = np.quantile(_finite(sizes), 0.995) or 1
    bins = np.linspace(0, 1.1 * longest, 41)
    _shares(axes, sizes, bins, style.BLUE, _with_infinite("Target", sizes))
    axes.set_xlabel("Interval length")
    axes.locator_params(axis="x", nbins=6)
    return style.legend_above(figure)


def set_sizes(sizes: Floats) -> Figure:
    figure, axes = canvas(2.5)
    values, counts = np.unique(sizes, return_counts=True)
    axes.bar(values, counts / len(sizes), 0.7, color=style.BLUE)
    axes.set(xlabel="Classes in the set", ylabel="Share of rows")
    axes.locator_params(axis="x", integer=True, min_n_ticks=1)
    as_percent(axes.yaxis)
    return figure


def _shares(axes: Axes, values: Floats, bins: Floats, colour: str, label: str) -> None:
    shares = np.histogram(_finite(values), bins)[0] / len(values)
    axes.stairs(shares, bins, fill=True, label=label, fc=to_rgba(colour, 0.35), ec=colour, lw=0.6)
    axes.set_ylabel("Share of rows")
    as_percent(axes.yaxis)


def _with_infinite(label: str, values: Floats) -> str:
    count = np.isinf(values).sum()
    return f"{label} ({count:,} infinite, not shown)" if count else label


def _finite(values: Floats) -> Floats:
    return values[np.isfinite(values)]
