"""The four figures of Tibshirani et al. (2019), and one of infinite intervals."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
import seaborn as sns
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from conformal_shift._display import style
from conformal_shift._display.marks import share_bars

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
SAMPLES = {"Test": style.SKY, "Shift": style.VERMILION}
FEW_VALUES = 5  # a smooth density would put mass between them


def coverage(trials: pd.DataFrame, alpha: float) -> Figure:
    return _three_panels(trials.set_index("arm")["coverage"], _coverage_bins(trials), 1 - alpha)


def length(trials: pd.DataFrame, cut: float | None) -> Figure:
    return _three_panels(trials.set_index("arm")["median_length"], _length_bins(trials, cut))


def no_shift(trials: pd.DataFrame, alpha: float) -> Figure:
    figure, axes = style.panels(2, 1, 4.6)
    shown = trials[trials["arm"].isin(NO_SHIFT)].set_index("arm", drop=False)
    _histograms(axes[0, 0], shown["coverage"], NO_SHIFT, _coverage_bins(shown), 1 - alpha)
    _histograms(axes[1, 0], shown["median_length"], NO_SHIFT, _length_bins(shown, None))
    return figure


def infinite(trials: pd.DataFrame) -> Figure:
    arms = {arm: ARMS[arm][0] if arm in ARMS else arm for arm in trials["arm"].unique()}
    figure, axes = style.panels(1, 1, 0.8 + len(arms) / 4)
    label = "Infinite intervals, mean over trials (%)"
    share_bars(axes[0, 0], trials, "infinite_share", arms, xlabel=label)
    return figure


def tilt(rows: pd.DataFrame, response: str, transforms: Mapping[str, str]) -> Figure:
    names = {name: f"{how}({name})" for name, how in transforms.items() if how != "none"}
    rows = rows.assign(sample=rows["sample"].str.capitalize())
    features = rows.groupby("feature", sort=False, observed=True)
    figure, axes = style.panels(2, len(features), 4.6, sharex="col")
    look = {"x": "value", "hue": "sample", "hue_order": list(SAMPLES), "palette": SAMPLES}
    dots = {"style": "sample", "markers": {"Test": ".", "Shift": "^"}, "s": 22, "linewidth": 0}
    bars = {"errorbar": None, "saturation": 1}
    for (top, bottom), (feature, own) in zip(axes.T, features, strict=True):
        sns.scatterplot(own, y="response", ax=top, **look, **dots)
        below = {"ax": bottom, "legend": False, **look}
        if own["value"].nunique() <= FEW_VALUES:
            shares = own.groupby("sample")["value"].value_counts(normalize=True).reset_index()
            sns.barplot(shares, y="proportion", native_scale=True, **bars, **below)
            bottom.set(xticks=own["value"].unique(), ylabel="Share of rows")
        elif own.groupby("sample")["value"].nunique().min() > 1:
            sns.kdeplot(own, common_norm=False, common_grid=True, cut=0, **below)
        else:  # a tilt so strong that one value is left, which has no smooth density
            sns.histplot(own, stat="density", common_norm=False, bins=30, **below)
        top.set_ylabel(names.get(response, response))
        bottom.set(xlabel=names.get(feature, feature), ylim=(0, None))
    return style.legend_above(figure)


def _coverage_bins(trials: pd.DataFrame) -> np.ndarray:
    """About 40 bins. Unshifted coverage takes evenly spaced values; each bin holds equally many."""
    span = max(1 - trials["coverage"].min(), 0.05) if len(trials) else 1
    gaps = np.diff(np.unique(trials.loc[trials["arm"].isin(NO_SHIFT), "coverage"]))
    step = gaps.min(initial=span / 20)
    width = step * max(1, round(span / 40 / step))
    return 1 + step / 2 - width * np.arange(np.ceil(span / width) + 1, -1, -1)


def _length_bins(trials: pd.DataFrame, cut: float | None) -> np.ndarray:
    finite = trials["median_length"].loc[np.isfinite]
    if finite.empty:
        return np.linspace(0, 1, 61)
    low = 0.95 * finite.min()
    high = cut if cut is not None and cut > finite.median() else 1.05 * finite.quantile(0.995)
    return np.linspace(low, max(high, low + 1e-9), 61)


def _three_panels(values: pd.Series, bins: np.ndarray, level: float = 0) -> Figure:
    figure, axes = style.panels(3, 1, 5.6, sharex=True, sharey=True)
    for panel, (title, arms) in zip(axes.flat, PANELS.items(), strict=True):
        _histograms(panel, values, arms, bins, level)
        panel.set_title(title)
        panel.label_outer()
    return figure


def _histograms(
    axes: Axes, values: pd.Series, arms: list[str], bins: np.ndarray, level: float = 0
) -> None:
    """Each arm's density over all its trials, those beyond the bins included, and its centre."""
    look = {"ax": axes, "bins": list(bins), "element": "step", "alpha": 0.3, "linewidth": 0.8}
    for arm in arms:
        if len(x := values[values.index == arm]):
            (name, colour), (centre, words) = ARMS[arm], _centre(x, bins[-1])
            # Made finite, so that an arm of infinite values alone keeps its place in the legend.
            shown, weight = np.minimum(x.to_numpy(), 2 * bins[-1]), 1 / len(x) / (bins[1] - bins[0])
            sns.histplot(x=shown, weights=weight, color=colour, label=f"{name}\n{words}", **look)
            axes.axvline(centre, color=colour)
    if level:
        style.reference_line(axes, f"Nominal {level:g}", x=level)
        axes.set(xlabel="Coverage", ylabel="Density")
    else:
        axes.set(xlabel="Median interval length", ylabel="Density", xlim=(bins[0], bins[-1]))
    if axes.get_legend_handles_labels()[0]:
        axes.legend(loc="center left", bbox_to_anchor=(1, 0.5))


def _centre(x: pd.Series, edge: float) -> tuple[float, str]:
    """Mean coverage or median length, and its words in the legend."""
    if x.name == "coverage":
        return x.mean(), f"mean {x.mean():.3f}"
    hidden = f"; {beyond:.1%} off the axis" if (beyond := (x > edge).mean()) >= 0.0005 else ""
    return x.median(), f"median {x.median():#.3g}".removesuffix(".") + hidden
