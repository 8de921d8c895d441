"""The four figures of Tibshirani et al. (2019), and one of infinite intervals."""

from collections.abc import Iterable, Mapping
from itertools import cycle
from textwrap import fill

import numpy as np
import pandas as pd
import seaborn as sns
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure

from conformal_shift._display import style
from conformal_shift._display.marks import share_bars
from conformal_shift._replication.airfoil.authors import GRIDS, authors_cdf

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
OWN_COLOURS = ["#332288", "#882255", "#999933"]  # from Paul Tol's palette; one panel holds three
NO_SHIFT = ["no_shift", "no_shift_logistic", "no_shift_forest"]
SAMPLES = {"Test": style.SKY, "Shift": style.VERMILION}
FEW_VALUES = 5  # a smooth density would put mass between them


def looks(arms: Iterable[str]) -> dict[str, tuple[str, str]]:
    """The label and colour of each arm, the paper's or a user's."""
    colours = cycle(OWN_COLOURS)
    return {arm: ARMS.get(arm) or (fill(arm, 28), next(colours)) for arm in dict.fromkeys(arms)}


def coverage(trials: pd.DataFrame, alpha: float, authors: bool = False) -> Figure:
    return _stacked(trials.set_index("arm")["coverage"], _coverage_bins(trials), authors, 1 - alpha)


def length(trials: pd.DataFrame, cut: float | None, authors: bool = False) -> Figure:
    return _stacked(trials.set_index("arm")["median_length"], _length_bins(trials, cut), authors)


def no_shift(trials: pd.DataFrame, alpha: float, authors: bool = False) -> Figure:
    shown = trials[trials["arm"].isin(NO_SHIFT)].set_index("arm", drop=False)
    if shown.empty:
        figure = Figure(figsize=(style.WIDTH, 0.4))
        figure.text(0.5, 0.5, f"This run has none of {', '.join(NO_SHIFT)}.", ha="center")
        return figure
    figure, ((top,), (bottom,)) = style.panels(2, 1, 4.6)
    arms = looks(shown["arm"].unique())
    _histograms(top, shown["coverage"], arms, _coverage_bins(shown), authors, 1 - alpha)
    _histograms(bottom, shown["median_length"], arms, _length_bins(shown, None), authors)
    return figure


def infinite(trials: pd.DataFrame) -> Figure:
    arms = {arm: label for arm, (label, _) in looks(trials["arm"].unique()).items()}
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
    span = max(1 - trials["coverage"].min(), 0.05)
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


def _on_grid(bins: np.ndarray, grid: np.ndarray) -> np.ndarray:
    """Bins of about this range and width, made of whole cells of the authors' counts."""
    step = grid[1] - grid[0]
    cells = max(1, round((bins[1] - bins[0]) / step))
    edges = grid[::-cells][::-1]
    return edges[(bins[0] - cells * step < edges) & (edges < bins[-1] + cells * step)]


def _stacked(values: pd.Series, bins: np.ndarray, authors: bool, level: float = 0) -> Figure:
    """The paper's panels that hold an arm of this run, and then a user's arms."""
    shown = looks(values.index.unique())
    own, most = [arm for arm in shown if arm not in ARMS], len(OWN_COLOURS)
    groups = [*PANELS.items(), *(("Own arms", own[i : i + most]) for i in range(0, len(own), most))]
    filled = [(title, {a: shown[a] for a in arms if a in shown}) for title, arms in groups]
    filled = [(title, arms) for title, arms in filled if arms]
    figure, axes = style.panels(len(filled), 1, 0.5 + 1.7 * len(filled), sharex=True, sharey=True)
    for panel, (title, arms) in zip(axes.flat, filled, strict=True):
        _histograms(panel, values, arms, bins, authors, level)
        panel.set_title(title)
        panel.label_outer()
    return figure


def _histograms(
    axes: Axes,
    values: pd.Series,
    arms: Mapping[str, tuple[str, str]],
    bins: np.ndarray,
    authors: bool,
    level: float = 0,
) -> None:
    """Each arm's density over all its trials, those beyond the bins included, and its centre."""
    measure = str(values.name)
    authors = authors and bins[-2] < GRIDS[measure][-1]  # or the counts end too soon
    bins = _on_grid(bins, GRIDS[measure]) if authors else bins
    outlined, width = [arm for arm in arms if authors and arm in ARMS], bins[1] - bins[0]
    look = {"ax": axes, "bins": list(bins), "element": "step", "alpha": 0.35}
    for arm, (name, colour) in arms.items():
        x = values[values.index == arm]
        centre, words = _centre(x, bins[-1])
        # Made finite, so that an arm of infinite values alone keeps its place in the legend.
        shown, weight = np.minimum(x.to_numpy(), 2 * bins[-1]), 1 / len(x) / width
        own = {"color": colour, "label": f"{name}\n{words}", "linewidth": 0 if authors else 0.8}
        sns.histplot(x=shown, weights=weight, **own, **look)
        axes.axvline(centre, color=colour)
        if arm in outlined:
            shares = np.diff(np.interp(bins, GRIDS[measure], authors_cdf(measure, arm)))
            axes.stairs(shares / width, bins, color=0.6 * np.array(to_rgb(colour)), linewidth=0.9)
    if outlined:
        axes.plot([], [], color="0.25", linewidth=0.9, label="Outlines: authors' trials")
    if level:
        style.reference_line(axes, f"Nominal {level:g}", x=level)
        axes.set(xlabel="Coverage", ylabel="Density")
    else:
        axes.set(xlabel="Median interval length", ylabel="Density", xlim=(bins[0], bins[-1]))
    axes.legend(loc="center left", bbox_to_anchor=(1, 0.5))


def _centre(x: pd.Series, edge: float) -> tuple[float, str]:
    """Mean coverage or median length, and its words in the legend."""
    if x.name == "coverage":
        return x.mean(), f"mean {x.mean():.3f}"
    hidden = f"; {beyond:.1%} off the axis" if (beyond := (x > edge).mean()) >= 0.0005 else ""
    return x.median(), f"median {x.median():#.3g}".removesuffix(".") + hidden
