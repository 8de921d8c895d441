"""The figures of ACI and DtACI."""

from typing import Any

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.dates import AutoDateLocator
from matplotlib.figure import Figure

from conformal_shift._display import style
from conformal_shift._display.marks import boxes, share_bars

NAMES = {"fixed": "Fixed alpha", "aci": "ACI", "dtaci": "DtACI", "agaci": "AgACI", "mvp": "MVP"}
COLOURS = {
    "fixed": style.VERMILION,
    "aci": style.BLUE,
    "dtaci": style.GREEN,
    "agaci": style.ORANGE,
    "mvp": style.PURPLE,
}
STREAMS = {
    "constant": "Constant scores",
    "sorted": "Rising scores",
    "adversary": "An adversary that sees the threshold",
    "slides": "The slides' example",
    "drift": "Algorithm 1 under drift",
}
ALPHA = 0.1
BAND: dict[str, Any] = {"color": style.GREY, "alpha": 0.2, "linewidth": 0}


def bound(trials: pd.DataFrame) -> Figure:
    figure, axes = style.panels(len(STREAMS), 2, 7.6)
    for (rate, level), (stream, title) in zip(axes, STREAMS.items(), strict=True):
        own = trials[trials["stream"] == stream]
        aci, fixed = (own[own["arm"] == arm] for arm in ("aci", "fixed"))
        reach, gamma = aci["bound"], aci["gamma"].iloc[0]
        rate.fill_between(aci["round"], ALPHA - reach, ALPHA + reach, label="Proved range", **BAND)
        _lines(rate, own, "round", "miss_rate", title=title, ylabel="Miss rate")
        rate.set(ylim=(-0.01, 0.35), yticks=[0, 0.1, 0.2, 0.3])
        style.reference_line(rate, "Alpha = 0.1", y=ALPHA)
        if (last := fixed["miss_rate"].iloc[-1]) > 0.35:
            corner = {"xycoords": "axes fraction", "ha": "right", "color": COLOURS["fixed"]}
            rate.annotate(f"Fixed alpha ends at {last:.2f}", (0.99, 0.85), **corner)
        level.axhspan(-gamma, 1 + gamma, **BAND)
        _lines(level, aci, "round", "level", ylabel="Level")
        level.set_title(f"{aci['infinite'].mean():.1%} of ACI's sets are infinite", size=8.5)
    for panel in axes[-1]:
        panel.set_xlabel("Round")
    return style.legend_above(figure)


def volatility(trials: pd.DataFrame) -> Figure:
    trials = trials.assign(date=pd.to_datetime(trials["date"].astype(str)))
    names = trials["series"].unique()
    figure, axes = style.panels(len(names), 2, 0.6 + 1.8 * len(names))
    for row, series in zip(axes, names, strict=True):
        for panel, score in zip(row, ("normalised", "unnormalised"), strict=True):
            days = trials[(trials["series"] == series) & (trials["score"] == score)]
            share = days.groupby("arm", observed=True)["infinite"].mean()
            infinite = f"Infinite intervals: ACI {share['aci']:.1%}, DtACI {share['dtaci']:.1%}"
            _lines(panel, days, "date", "local_coverage", lw=0.9)
            band = days["band"].iloc[0]
            panel.axhspan(1 - ALPHA - band, 1 - ALPHA + band, label="Bernoulli band", **BAND)
            style.reference_line(panel, "Nominal 0.9", y=1 - ALPHA)
            panel.xaxis.set_major_locator(AutoDateLocator(minticks=2, maxticks=6))
            panel.set_title(f"{series}, {score} score\n{infinite}", size=9)
        row[0].set_ylabel("Local coverage")
    return style.legend_above(figure, columns=5)


def simulation(trials: pd.DataFrame) -> Figure:
    trials = trials.assign(middle=trials["start"] + trials["rounds"] / 2)
    settings = trials.groupby("setting", sort=False, observed=True)
    figure, axes = style.panels(len(settings), 3, 5.6, width_ratios=[9, 4, 3])
    scale = (0, 1 + 160 * trials["trivial_share"].max())
    for (over_time, overall, trivial), (setting, own) in zip(axes, settings, strict=True):
        whole = own["rounds"] == own["rounds"].max()
        gaps = own[~whole].groupby(["arm", "middle"], observed=True)["gap"].mean().reset_index()
        _lines(over_time, gaps, "middle", "gap", title=setting.capitalize(), ylabel="Coverage gap")
        over_time.set(xlim=(0, own["rounds"].max()), ylim=(-0.01, None))
        boxes(overall, own[whole], "gap", NAMES, xlabel="")
        overall.locator_params(axis="x", nbins=3)
        share_bars(trivial, own[whole], "trivial_share", NAMES, xlabel="", xlim=scale)
        trivial.tick_params(labelleft=False)
    over_time.set_xlabel("Round")
    overall.set_xlabel("Mean coverage gap")
    trivial.set_xlabel("Infinite sets (%)")
    return style.legend_above(figure, columns=5)


def _lines(panel: Axes, rows: pd.DataFrame, x: str, y: str, lw: float = 1.3, **axes: Any) -> None:
    for arm, name in NAMES.items():
        if len(own := rows[rows["arm"] == arm].dropna(subset=y)):
            panel.plot(own[x], own[y], color=COLOURS[arm], label=name, lw=lw)
    panel.set(xmargin=0, **axes)
