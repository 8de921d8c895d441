"""Claims on ACI and DtACI. Their papers give figures, so most are statements made comparable."""

from collections.abc import Callable, Iterator
from functools import partial
from math import sqrt

import pandas as pd

from conformal_shift._replication.common.claims import (
    Claim,
    Estimator,
    Finding,
    mean_difference,
    mean_of,
)
from conformal_shift._replication.online.estimators import (
    beyond_band,
    exact,
    largest_gaps,
    over_days,
)

ACI_PAPER, DTACI_PAPER = "Gibbs and Candès (2021)", "Gibbs and Candès (2024)"
DTACI_CODE = f"{DTACI_PAPER}, their code isgibbs/DtACI at 1288af7"

theorem = partial(
    Claim,
    study="online/bound",
    source=f"{ACI_PAPER}, as proved in Park's slides",
    basis="theorem",
    full_trials=1,
)
STREAMS = {
    "constant": "constant scores",
    "sorted": "rising scores",
    "adversary": "an adversary that sees the threshold",
    "slides": "falling scores from level 0",
    "drift": "Algorithm 1 under drift",
}
EXAMPLE_GAP = exact(
    lambda t: abs(t["miss_rate"].item() - 0.1), stream="slides", arm="aci", round=10_100
)


def _share_of_bound(rounds: pd.DataFrame) -> float:
    return ((rounds["miss_rate"] - 0.1).abs() / rounds["bound"]).max()


def _bound() -> Iterator[Claim]:
    for stream, name in STREAMS.items():
        words = f"{name}: |miss rate - alpha| over the bound is at most 1 in every round"
        yield theorem(words, exact(_share_of_bound, stream=stream, arm="aci"), "<=", 1)
    lowest = exact(lambda t: t["level"].min(), arm="aci")
    yield theorem("on every stream the level stays at or above -gamma", lowest, ">=", -0.01)
    highest = exact(lambda t: t["level"].max(), arm="aci")
    yield theorem("on every stream the level stays at or below 1 + gamma", highest, "<=", 1.01)
    words = "from level 0 with gamma 0.01, |miss rate - alpha| is at most 0.01 at T = 10,100"
    source = f"{ACI_PAPER}, the example after the theorem in Park's slides"
    yield theorem(words, EXAMPLE_GAP, "<=", 0.01, source=source)


# The blocks of days in each stock's series, and DtACI's gaps with the two scores.
SAVED_GAPS = {
    "AMD": (26, 0.030, 0.036),
    "Nvidia": (18, 0.028, 0.028),
    "BlackBerry": (18, 0.028, 0.030),
    "Fannie Mae": (26, 0.034, 0.034),
}


def _gap(score: str, arm: str) -> Callable[[pd.DataFrame], float]:
    return lambda days: largest_gaps(days, score, arm).max()


def _excess(score: str, arm: str, across: str = "max") -> Callable[[pd.DataFrame], float]:
    return lambda days: beyond_band(days, score, arm).agg(across)


def _least_rise(score: str, arm: str) -> Callable[[pd.DataFrame], float]:
    """From this score and arm to ACI with the unnormalised score."""
    return lambda t: (largest_gaps(t, "unnormalised", "aci") - largest_gaps(t, score, arm)).min()


stocks = partial(
    Claim,
    study="online/stocks",
    source=f"{ACI_PAPER}, volatility",
    basis="qualitative",
    full_trials=26,
    note="We saw the paper's text, not its plots. Ours is a difference of largest gaps, on the "
    "least favourable stock.",
)
index = partial(
    Claim,
    study="online/index",
    source="this project, after Gibbs and Candès (2021, 2024)",
    basis="ours",
    full_trials=16,
    note="Ours is the largest gap less the band's, on the less favourable index.",
)
saved = partial(
    stocks,
    source=f"{DTACI_CODE}, saved output of VolatilityExperiment.ipynb",
    basis="authors' code",
    resolution=0.006,
    note="The tolerance is three misses in 500 days, for a different GARCH optimiser.",
)
daily, any_fits = partial(over_days, daily=True), partial(over_days, daily=False)


def _volatility() -> Iterator[Claim]:
    for series, (blocks, *gaps) in SAVED_GAPS.items():
        for score, gap in zip(("normalised", "unnormalised"), gaps, strict=True):
            words = f"{series}, {score} score: DtACI's largest gap of 500-day coverage from 0.9"
            ours = daily(_gap(score, "dtaci"), series=series)
            yield saved(words, ours, "=", gap, full_trials=blocks)
    for arm, name in {"aci": "ACI", "aci_momentum": "ACI with momentum"}.items():
        words = f"normalised score: {name} stays within the Bernoulli band"
        yield stocks(words, daily(_excess("normalised", arm)), "<=", 0)
    words = "normalised score: fixed alpha leaves the Bernoulli band"
    yield stocks(words, daily(_excess("normalised", "fixed", "min")), ">", 0)
    words = "ACI strays further with the unnormalised score than with the normalised"
    yield stocks(words, daily(_least_rise("normalised", "aci")), ">", 0)
    words = "unnormalised score: ACI strays further with gamma 0.005 than with 0.05"
    yield stocks(words, daily(_least_rise("unnormalised", "aci_large_step")), ">", 0)
    for score, name in [("normalised", "ACI"), ("normalised", "DtACI"), ("unnormalised", "DtACI")]:
        words = f"indices, {score} score: {name} stays within the Bernoulli band"
        yield index(words, any_fits(_excess(score, name.lower())), "<=", 0)
    words = "indices, unnormalised score: fixed alpha leaves the Bernoulli band"
    yield index(words, any_fits(_excess("unnormalised", "fixed", "min")), ">", 0)


# The mean and standard deviation of three runs of the authors' code.
CODE_GAPS = {
    ("stationary", "DtACI"): (0.0118, 0.0009),
    ("stationary", "AgACI"): (0.0093, 0.0017),
    ("stationary", "MVP"): (0.0107, 0.0044),
    ("smooth", "DtACI"): (0.0331, 0.0012),
    ("smooth", "AgACI"): (0.0338, 0.0015),
    ("smooth", "MVP"): (0.0615, 0.0035),
    ("jump", "DtACI"): (0.0360, 0.0010),
    ("jump", "AgACI"): (0.0453, 0.0016),
    ("jump", "MVP"): (0.0711, 0.0118),
}
simulation = partial(Claim, study="online/simulation", full_trials=100)

rerun = partial(
    simulation,
    source=f"{DTACI_CODE}, run for this project",
    basis="rerun",
    note="Not a published number: the mean of three runs of the authors' code.",
)
stated = partial(
    simulation,
    source=f"{DTACI_PAPER}, simulation",
    basis="qualitative",
    second_hand=True,
    note="We saw notes on this paper, not its text or its plots.",
    reason="The statement describes a plot over time, and we compare means over all rounds, which "
    "include each method's start.",
)


def _simulation() -> Iterator[Claim]:
    for (setting, name), (gap, sd) in CODE_GAPS.items():
        words = f"{setting}: {name}'s mean coverage gap"
        ours = mean_of("gap", setting=setting, arm=name.lower(), rounds=6000)
        yield rerun(words, ours, "=", gap, published_error=sd / sqrt(3))
    for setting, word in {"stationary": "larger", "smooth": "smaller", "jump": "smaller"}.items():
        words = f"{setting}: DtACI's mean coverage gap is {word} than MVP's"
        ours = mean_difference("gap", "dtaci", "mvp", setting=setting, rounds=6000)
        yield stated(words, ours, ">" if word == "larger" else "<", 0)
    for setting, word in {"stationary": "larger", "jump": "smaller"}.items():
        words = f"{setting}: DtACI's mean coverage gap is {word} than AgACI's"
        ours = mean_difference("gap", "dtaci", "agaci", setting=setting, rounds=6000)
        yield stated(words, ours, ">" if word == "larger" else "<", 0)


CLAIMS = [*_bound(), *_volatility(), *_simulation()]

DEPARTURES = [
    "The streams that test ACI's bound are ours. For DtACI we had the authors' code and notes on "
    "their paper, but not its text. The election and COVID experiments are not run.",
    "AgACI is the version in their code, which averages levels, not the ends of intervals.",
    "The stock prices cannot ship with the project. We take them from the DtACI repository for "
    "both papers, so their dates may differ from those of the ACI paper.",
    "The study of two indices is ours, and by default refits GARCH every tenth day, carrying the "
    "variance forward in between.",
    "GARCH is fitted by the arch package, not by R's rugarch. A fit that does not converge is "
    "counted, and its forecast is used.",
    "The volatility studies follow the authors' code, not their paper: 1249 days to a fit and an "
    "interpolated quantile. A miss is a score above the threshold, where their DtACI code compares "
    "the level with a beta rounded to 1/2048 and counts a tie as a miss. Ties do occur: a day "
    "without a price change has the normalised score 1. The larger step, 0.05, is our choice.",
    "The smooth simulation follows the authors' code, whose mean moves every fifth round. It uses "
    "their own path of the mean, whatever the seed.",
]


def _fit_counts(study: str, series: str) -> Finding:
    return Finding(
        study,
        f"Of {{fits:,.0f}} GARCH fits to the {series}, {{failed:,.0f}} did not converge.",
        {
            "fits": exact(lambda days: days["failed"].count()),
            "failed": exact(lambda days: days["failed"].sum()),
        },
    )


def _infinite_share(**where: str) -> Estimator:
    return exact(lambda t: t["infinite"].mean(), **where)


_stationary_gap = partial(mean_of, "gap", setting="stationary")

FINDINGS = [
    Finding(
        "online/bound",
        "The bound is nearly reached, and says nothing of the sets' use. On falling scores the "
        "slides' example ends {gap:.5f} from alpha, against a bound of 0.01. On rising scores ACI "
        "keeps its miss rate by making {infinite:.0%} of its sets infinite.",
        {"gap": EXAMPLE_GAP, "infinite": _infinite_share(stream="sorted", arm="aci")},
    ),
    _fit_counts("online/index_garch", "indices"),
    _fit_counts("online/stocks_garch", "stocks"),
    *(
        Finding(
            study,
            f"On the {series} with the unnormalised score, the largest gap of local coverage is "
            "{fixed:.3f} for fixed alpha, {aci:.3f} for ACI and {dtaci:.3f} for DtACI. But "
            "{infinite:.1%} of DtACI's intervals are infinite, and {aci_infinite:.1%} of ACI's.",
            {
                **{arm: exact(_gap("unnormalised", arm)) for arm in ("fixed", "aci", "dtaci")},
                "infinite": _infinite_share(score="unnormalised", arm="dtaci"),
                "aci_infinite": _infinite_share(score="unnormalised", arm="aci"),
            },
        )
        for study, series in {"online/index": "indices", "online/stocks": "stocks"}.items()
    ),
    Finding(
        "online/simulation",
        "Without shift the mean coverage gap is {dtaci:.4f} for DtACI and {mvp:.4f} for MVP. MVP's "
        "includes its climb from the lowest bucket: over the last 100 rounds the two are "
        "{dtaci_late:.4f} and {mvp_late:.4f}.",
        {
            **{arm: _stationary_gap(arm=arm, rounds=6000) for arm in ("dtaci", "mvp")},
            **{f"{arm}_late": _stationary_gap(arm=arm, start=5901) for arm in ("dtaci", "mvp")},
        },
    ),
    Finding(
        "online/simulation",
        "Under jumps the mean coverage gap is {dtaci:.3f} for DtACI and {aci:.3f} for ACI with "
        "gamma 0.005, but {trivial:.0%} of DtACI's sets are the whole line.",
        {
            **{a: mean_of("gap", setting="jump", arm=a, rounds=6000) for a in ("dtaci", "aci")},
            "trivial": mean_of("trivial_share", setting="jump", arm="dtaci", rounds=6000),
        },
    ),
]
