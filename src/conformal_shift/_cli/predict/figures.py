"""The figures of `predict`'s report. They are narrow, so that they read on a phone."""

from collections.abc import Sequence
from textwrap import fill

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter

from conformal_shift._core.checks import Floats
from conformal_shift._display import style
from conformal_shift._display.canvas import as_dates, as_percent, canvas, short

MOST_CATEGORIES = 8


def gaps(names: Sequence[str], before: Sequence[float], after: Sequence[float]) -> Figure:
    figure, axes = canvas(1.15 + 0.27 * len(names))
    places = np.arange(len(names))
    axes.hlines(places, before, after, color="#cccccc", zorder=1)
    axes.plot(before, places, "o", color=style.VERMILION, ms=6, label="As given", clip_on=False)
    if not np.isnan(after).all():
        axes.plot(after, places, "D", color=style.BLUE, label="After weighting", clip_on=False)
    axes.set_yticks(places, [short(name) for name in names])
    axes.set(xlim=(0, None), ylim=(len(names) - 0.4, -0.6), xlabel="Gap between the tables")
    as_percent(axes.xaxis)
    axes.locator_params(axis="x", nbins=5)
    style.legend_above(figure)
    return figure


def numbers(name: str, labelled: Floats, target: Floats, weights: Floats, dates: bool) -> Figure:
    figure, axes = canvas(2.4)
    ends = [np.quantile(x, [0.002, 0.998]) for x in map(_finite, (labelled, target)) if len(x)]
    bins = np.histogram_bin_edges(np.concatenate(ends), 24)
    _shares(axes, labelled, bins, style.GREY, "Calibration")
    _shares(axes, target, bins, style.VERMILION, "Target")
    shares = np.histogram(labelled, bins, weights=weights / weights.sum())[0]
    axes.stairs(shares, bins, color=style.BLUE, linewidth=1.3, label="Calibration, weighted")
    axes.set_xlabel(short(name, 50))
    if dates:
        as_dates(axes)
    else:
        axes.locator_params(axis="x", nbins=6)
    style.legend_above(figure)
    return figure


def categories(
    name: str, levels: Sequence[str], labelled: Floats, target: Floats, weights: Floats
) -> Figure:
    samples = {
        "Calibration": (labelled, np.ones(len(labelled)), style.GREY),
        "Target": (target, np.ones(len(target)), style.VERMILION),
        "Calibration, weighted": (labelled, weights, style.BLUE),
    }
    shares = [np.bincount(x.astype(int), w / w.sum(), len(levels)) for x, w, _ in samples.values()]
    shown = np.argsort(-(shares[0] + shares[1]), kind="stable")[:MOST_CATEGORIES]
    figure, axes = canvas(max(2.4, 1 + 0.3 * len(shown)))
    for place, (label, (_, _, colour)) in enumerate(samples.items()):
        rows = np.arange(len(shown)) + (place - 1) / 4
        axes.barh(rows, shares[place][shown], 1 / 4, color=colour, label=label)
    axes.set_yticks(range(len(shown)), [short(levels[code] or "(empty)") for code in shown])
    axes.invert_yaxis()
    axes.set_xlabel(fill(f"Share of rows by {short(name, 40)}", 40))
    as_percent(axes.xaxis)
    style.legend_above(figure)
    return figure


def weights(calibration: Floats, target: Floats) -> Figure:
    figure, axes = canvas(2.5)
    with np.errstate(divide="ignore"):
        logs = [np.log10(w / calibration.mean()) for w in (calibration, target)]
    low, high = np.quantile(_finite(np.concatenate(logs)), [0.002, 1])
    bins = np.linspace(min(low, -1.05), max(high, 1.05), 32)
    _shares(axes, logs[0], bins, style.GREY, "Calibration")
    _shares(axes, logs[1], bins, style.VERMILION, _with_infinite("Target", target))
    axes.locator_params(axis="x", integer=True, nbins=6)
    axes.xaxis.set_major_formatter(FuncFormatter(lambda power, _: f"{10.0**power:g}"))
    axes.set_xlabel("Weight, relative to the calibration mean")
    style.legend_above(figure)
    return figure


def lengths(weighted: Floats, unweighted: float) -> Figure:
    figure, axes = canvas(2.5)
    longest = _finite(np.append(weighted, unweighted)).max(initial=0) or 1
    label = _with_infinite("Weighted", weighted)
    _shares(axes, weighted, np.linspace(0, 1.1 * longest, 41), style.BLUE, label)
    if np.isfinite(unweighted):
        style.reference_line(axes, "Unweighted", x=unweighted)
    axes.set_xlabel("Interval length")
    axes.locator_params(axis="x", nbins=6)
    style.legend_above(figure)
    return figure


def set_sizes(weighted: Floats, unweighted: Floats) -> Figure:
    figure, axes = canvas(2.5)
    samples = {"Weighted": (weighted, style.BLUE), "Unweighted": (unweighted, style.GREY)}
    for offset, (label, (sizes, colour)) in zip((-0.2, 0.2), samples.items(), strict=True):
        values, counts = np.unique(sizes, return_counts=True)
        axes.bar(values + offset, counts / len(sizes), 0.4, color=colour, label=label)
    axes.set(xlabel="Classes in the set", ylabel="Share of rows")
    axes.locator_params(axis="x", integer=True, min_n_ticks=1)
    as_percent(axes.yaxis)
    style.legend_above(figure)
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
