"""The figures of ACI and DtACI."""

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.dates import AutoDateLocator
from matplotlib.figure import Figure

from conformal_shift._display import style
from conformal_shift._display.marks import boxes, share_bars

NAMES = {"fixed": "Fixed alpha", "aci": "ACI", "dtaci": "DtACI", "mvp": "MVP"}
COLOURS = {"fixed": style.VERMILION, "aci": style.BLUE, "dtaci": style.GREEN, "mvp": style.PURPLE}
STREAMS = {
    "constant": "Constant scores",
    "sorted": "Rising scores",
    "adversary": "An adversary that sees the threshold",
    "slides": "The slides' example",
    "drift": "Algorithm 1 under drift",
}
ALPHA = 0.1


def bound(trials: pd.DataFrame) -> Figure:
    figure, axes = style.panels(len(STREAMS), 2, 7.6)
    for (rate, level), (stream, title) in zip(axes, STREAMS.items(), strict=True):
        own = trials[trials["stream"] == stream]
        aci, fixed = (own[own["arm"] == arm] for arm in ("aci", "fixed"))
        _band(rate, aci["round"], ALPHA - aci["bound"], ALPHA + aci["bound"], "Proved range")
        _line(rate, "fixed", fixed["round"], fixed["miss_rate"])
        _line(rate, "aci", aci["round"], aci["miss_rate"])
        style.reference_line(rate, "Alpha = 0.1", y=ALPHA)
        rate.set(title=title, ylabel="Miss rate", ylim=(-0.01, 0.35), xmargin=0)
        rate.set_yticks([0, 0.1, 0.2, 0.3])
        if (last := fixed["miss_rate"].iloc[-1]) > 0.35:
            _note(rate, f"Fixed alpha ends at {last:.2f}", color=COLOURS["fixed"])
        gamma = aci["gamma"].iloc[0]
        _band(level, aci["round"].iloc[[0, -1]], -gamma, 1 + gamma, "Proved range")
        _line(level, "aci", aci["round"], aci["level"])
        level.set(ylabel="Level", xmargin=0)
        level.set_title(f"{aci['infinite'].mean():.1%} of ACI's sets are infinite", size=8.5)
    for panel in axes[-1]:
        panel.set_xlabel("Round")
    style.legend_above(figure)
    return figure


def volatility(trials: pd.DataFrame) -> Figure:
    names = trials["series"].unique()
    figure, axes = style.panels(len(names), 2, 0.6 + 1.8 * len(names))
    for row, series in zip(axes, names, strict=True):
        for panel, score in zip(row, ("normalised", "unnormalised"), strict=True):
            days = trials[(trials["series"] == series) & (trials["score"] == score)]
            _local_coverage(panel, days)
            panel.set_title(f"{series}, {score} score\n{_infinite_shares(days)}", size=9)
        row[0].set_ylabel("Local coverage")
    style.legend_above(figure, columns=5)
    return figure


def _local_coverage(panel: Axes, days: pd.DataFrame) -> None:
    for arm in ("fixed", "aci", "dtaci"):
        own = days[days["arm"] == arm].dropna(subset="local_coverage")
        dates = pd.to_datetime(own["date"].astype(str))
        _line(panel, arm, dates, own["local_coverage"], linewidth=0.9)
    band = days["band"].iloc[0]
    _band(panel, dates.iloc[[0, -1]], 1 - ALPHA - band, 1 - ALPHA + band, "Bernoulli band")
    style.reference_line(panel, "Nominal 0.9", y=1 - ALPHA)
    panel.margins(x=0)
    panel.xaxis.set_major_locator(AutoDateLocator(minticks=2, maxticks=6))


def _infinite_shares(days: pd.DataFrame) -> str:
    share = days.groupby("arm", observed=True)["infinite"].mean()
    return f"Infinite intervals: ACI {share['aci']:.1%}, DtACI {share['dtaci']:.1%}"


def simulation(trials: pd.DataFrame) -> Figure:
    settings = trials["setting"].unique()
    figure, axes = style.panels(len(settings), 3, 5.6, width_ratios=[9, 4, 3])
    whole = trials["rounds"] == trials["rounds"].max()
    for (over_time, overall, trivial), setting in zip(axes, settings, strict=True):
        own = trials["setting"] == setting
        for arm in NAMES:
            stretches = trials[own & ~whole & (trials["arm"] == arm)]
            gap = stretches.groupby(stretches["start"] + stretches["rounds"] / 2)["gap"].mean()
            _line(over_time, arm, gap.index, gap)
        over_time.set(title=setting.capitalize(), ylabel="Coverage gap", xlim=(0, 6000))
        over_time.set_ylim(bottom=-0.01)
        boxes(overall, trials[own & whole], "gap", NAMES)
        overall.locator_params(axis="x", nbins=3)
        share_bars(trivial, trials[own & whole], "trivial_share", NAMES)
        trivial.set(yticklabels=[], xlim=(0, 1 + 160 * trials["trivial_share"].max()))
    over_time.set_xlabel("Round")
    overall.set_xlabel("Mean coverage gap")
    trivial.set_xlabel("Infinite sets (%)")
    style.legend_above(figure)
    return figure


def _line(panel: Axes, arm: str, x: pd.Series, y: pd.Series, linewidth: float = 1.3) -> None:
    panel.plot(x, y, color=COLOURS[arm], label=NAMES[arm], linewidth=linewidth)


def _band(panel: Axes, x: pd.Series, low: pd.Series, high: pd.Series, label: str) -> None:
    panel.fill_between(x, low, high, color=style.GREY, alpha=0.2, linewidth=0, label=label)


def _note(panel: Axes, text: str, color: str) -> None:
    panel.text(0.99, 0.97, text, transform=panel.transAxes, ha="right", va="top", color=color)
