"""The four figures of Tibshirani et al. (2019), and one of infinite intervals."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from conformal_shift._display import style
from conformal_shift._display.marks import histogram, share_bars

ARMS = {
    "no_shift": ("No shift", style.BLUE),
    "shift_unweighted": ("Shift, unweighted", style.VERMILION),
    "shift_oracle": ("Shift, true weights", style.ORANGE),
    "no_shift_small": ("No shift, fewer rows", style.SKY),
    "shift_logistic": ("Shift, logistic weights", style.GREEN),
    "shift_forest": ("Shift, forest weights", style.PURPLE),
    "no_shift_logistic": ("No shift, logistic weights", style.GREEN),
    "no_shift_forest": ("No shift, forest weights", style.PURPLE),
}
PANELS = {
    "Ordinary conformal": ["no_shift", "shift_unweighted"],
    "True weights, and the same effective sample size": ["shift_oracle", "no_shift_small"],
    "Estimated weights": ["shift_logistic", "shift_forest"],
}
NO_SHIFT = ["no_shift", "no_shift_logistic", "no_shift_forest"]
FEW_VALUES = 5  # a smooth density would put mass between them


def coverage(trials: pd.DataFrame, alpha: float) -> Figure:
    figure, axes = style.panels(3, 1, 5.6, sharex=True, sharey=True)
    bins = _coverage_bins(trials)
    for panel, (title, arms) in zip(axes.flat, PANELS.items(), strict=True):
        _coverage_panel(panel, trials, arms, bins, alpha)
        panel.set_title(title)
    axes[-1, 0].set_xlabel("Coverage")
    return figure


def length(trials: pd.DataFrame, cut: float | None) -> Figure:
    figure, axes = style.panels(3, 1, 5.6, sharex=True, sharey=True)
    bins = _length_bins(trials["median_length"], cut)
    for panel, (title, arms) in zip(axes.flat, PANELS.items(), strict=True):
        _length_panel(panel, trials, arms, bins)
        panel.set_title(title)
    axes[-1, 0].set_xlabel("Median interval length")
    return figure


def no_shift(trials: pd.DataFrame, alpha: float) -> Figure:
    figure, axes = style.panels(2, 1, 4.6)
    shown = trials[trials["arm"].isin(NO_SHIFT)]
    _coverage_panel(axes[0, 0], shown, NO_SHIFT, _coverage_bins(shown), alpha)
    _length_panel(axes[1, 0], shown, NO_SHIFT, _length_bins(shown["median_length"], None))
    axes[0, 0].set_xlabel("Coverage")
    axes[1, 0].set_xlabel("Median interval length")
    return figure


def infinite(trials: pd.DataFrame) -> Figure:
    figure, axes = style.panels(1, 1, 2.8)
    labels = {arm: ARMS[arm][0] for arm in trials["arm"].unique()}
    share_bars(axes[0, 0], trials, "infinite_share", labels)
    axes[0, 0].set_xlabel("Infinite intervals, mean over trials (%)")
    return figure


def tilt(rows: pd.DataFrame, response: str, transforms: Mapping[str, str]) -> Figure:
    features = rows["feature"].unique()
    figure, axes = style.panels(2, len(features), 4.6, sharex="col")
    samples = {"test": ("Test", style.SKY, ".", -1), "shift": ("Shift", style.VERMILION, "^", 1)}
    for (top, bottom), feature in zip(axes.T, features, strict=True):
        own = rows[rows["feature"] == feature]
        values = np.unique(own["value"])
        grid = np.linspace(values[0], values[-1], 200)
        for sample, (label, colour, marker, side) in samples.items():
            x, y = own.loc[own["sample"] == sample, ["value", "response"]].to_numpy().T
            top.scatter(x, y, s=22, c=colour, marker=marker, linewidths=0, label=label)
            if len(values) > FEW_VALUES:
                bottom.plot(grid, _kernel_density(x, grid), color=colour)
                bottom.set_ylabel("Density")
            else:
                _shares(bottom, x, values, colour, side)
        bottom.set(xlabel=_label(feature, transforms), ylim=(0, None))
    axes[0, 0].set_ylabel(_label(response, transforms))
    style.legend_above(figure)
    return figure


def _label(column: str, transforms: Mapping[str, str]) -> str:
    transform = transforms.get(column, "none")
    return column if transform == "none" else f"{transform}({column})"


def _shares(axes: Axes, x: np.ndarray, values: np.ndarray, colour: str, side: int) -> None:
    """A bar for each value, to its left if `side` is -1 and to its right if 1."""
    width = side * min(np.diff(values), default=1) / 4
    axes.bar(values, (x[:, None] == values).mean(axis=0), width, align="edge", color=colour)
    axes.set(xticks=values, ylabel="Share of rows")


def _kernel_density(x: np.ndarray, grid: np.ndarray) -> np.ndarray:
    """Gaussian, with Scott's bandwidth; never narrower than the grid, as x may be one value."""
    bandwidth = max(x.std() * len(x) ** -0.2, grid[1] - grid[0], 1e-12)
    heights = [np.exp(-(((point - x) / bandwidth) ** 2) / 2).mean() for point in grid]
    return np.array(heights) / bandwidth / np.sqrt(2 * np.pi)


def _coverage_bins(trials: pd.DataFrame) -> np.ndarray:
    """About 40 bins. Unshifted coverage takes evenly spaced values; each bin holds equally many."""
    span = max(1 - trials["coverage"].min(), 0.05) if len(trials) else 1
    gaps = np.diff(np.unique(trials.loc[trials["arm"].isin(NO_SHIFT), "coverage"]))
    step = gaps.min(initial=span / 20)
    width = step * max(1, round(span / 40 / step))
    return 1 + step / 2 - width * np.arange(np.ceil(span / width) + 1, -1, -1)


def _length_bins(values: pd.Series, cut: float | None) -> np.ndarray:
    finite = values[np.isfinite(values)]
    if finite.empty:
        return np.linspace(0, 1, 61)
    low = 0.95 * finite.min()
    high = cut if cut is not None and cut > finite.median() else 1.05 * finite.quantile(0.995)
    return np.linspace(low, max(high, low + 1e-9), 61)


def _by_arm(trials: pd.DataFrame, column: str, arms: list[str]) -> dict[str, pd.Series]:
    values = {arm: trials.loc[trials["arm"] == arm, column] for arm in arms}
    return {arm: x for arm, x in values.items() if len(x)}


def _coverage_panel(
    axes: Axes, trials: pd.DataFrame, arms: list[str], bins: np.ndarray, alpha: float
) -> None:
    for arm, x in _by_arm(trials, "coverage", arms).items():
        label, colour = ARMS[arm]
        histogram(axes, x, bins, x.mean(), colour, f"{label}\nmean {x.mean():.3f}")
    style.reference_line(axes, f"Nominal {1 - alpha:g}", x=1 - alpha)
    axes.set_ylabel("Density")
    style.legend_beside(axes)


def _length_panel(axes: Axes, trials: pd.DataFrame, arms: list[str], bins: np.ndarray) -> None:
    for arm, x in _by_arm(trials, "median_length", arms).items():
        (label, colour), beyond = ARMS[arm], (x > bins[-1]).mean()
        hidden = f"; {beyond:.1%} off the axis" if beyond >= 0.0005 else ""
        middle = f"{x.median():#.3g}".removesuffix(".")
        histogram(axes, x, bins, x.median(), colour, f"{label}\nmedian {middle}{hidden}")
    axes.set(ylabel="Density", xlim=(bins[0], bins[-1]))
    style.legend_beside(axes)
