"""We read the authors' code and saved trials, but not their papers. No number is a printed one."""

from collections.abc import Iterator
from functools import partial

import pandas as pd

from conformal_shift._replication.common.claims import (
    Claim,
    Estimator,
    Finding,
    NotRun,
    Paper,
    mean_difference,
    mean_of,
    median_of,
)
from conformal_shift._replication.common.summary import Estimate
from conformal_shift._replication.jackknife.settings import NAMES

CITED = "Prinster, Liu and Saria (2022)"
# The mean coverage and the median length of their 1000 trials with the forest.
SAVED = {
    "cv_unweighted": (0.8536, 12.64),
    "jackknife_unweighted": (0.8426, 12.10),
    "jackknife_oracle": (0.9329, 16.43),
    "jackknife_logistic": (0.9352, 16.50),
}
TOO_WIDE = "Their weighted ends lie a value too far out. The tolerance adds 0.003 and 0.4 for that."

saved = partial(
    Claim,
    study="jackknife/airfoil",
    source=f"{CITED}, saved trials in drewprinster/jaws at 65c666f",
    basis="authors' code",
    full_trials=1000,
    published_trials=1000,
)
ours = partial(Claim, study="jackknife/sizes", source="this project", basis="ours", full_trials=30)
theorem = partial(ours, source=f"{CITED}, the guarantee of JAW", basis="theorem")


def _if_run(estimator: Estimator) -> Estimator:
    def estimate(trials: pd.DataFrame) -> Estimate:
        try:
            return estimator(trials)
        except NotRun:
            raise NotRun("it takes a long run: set jackknife.airfoil.leave_one_out") from None

    return estimate


def _airfoil() -> Iterator[Claim]:
    for arm, (coverage, length) in SAVED.items():
        plain = arm.endswith("unweighted")
        claim, slack = (saved, (0, 0)) if plain else (partial(saved, note=TOO_WIDE), (0.003, 0.4))
        found = _if_run(mean_of("coverage", arm=arm))
        yield claim(f"{NAMES[arm]}: mean coverage", found, "=", coverage, resolution=slack[0])
        found = _if_run(median_of("median_length", arm=arm))
        yield claim(f"{NAMES[arm]}: median length", found, "=", length, resolution=slack[1])
    for arm in ("cv_oracle", "cv_logistic"):
        words, found = f"{NAMES[arm]}: mean coverage is at least 0.9", mean_of("coverage", arm=arm)
        yield ours(words, found, ">=", 0.9, study="jackknife/airfoil", full_trials=20)


def _sizes() -> Iterator[Claim]:
    for rows in (120, 750):
        found = mean_of("coverage", setting="shift", arm="jackknife", rows=rows)
        yield theorem(f"{rows} rows, shift: JAW covers at least 1 - 2 alpha", found, ">=", 0.8)
    gain = partial(mean_difference, other="split")
    for rows in (30, 60, 120):
        found = gain("infinite_share", "jackknife", setting="shift", model="linear", rows=rows)
        yield ours(f"{rows} rows, shift: JAW has fewer infinite intervals than split", found, "<")
    found = gain("median_length", "jackknife", setting="no_shift", model="linear", rows=30)
    yield ours("30 rows, no shift, least squares: jackknife+ is shorter than split", found, "<")
    found = gain("median_length", "cv", setting="no_shift", model="neighbours", rows=750)
    yield ours("750 rows, no shift, nearest neighbours: CV+ is shorter than split", found, "<")


_infinite = partial(mean_of, "infinite_share", setting="shift", model="linear")
_length = partial(median_of, "median_length", setting="no_shift")

PAPER = Paper(
    title="Jackknife+ and CV+ under covariate shift",
    citation="Prinster, Liu and Saria, NeurIPS 2022; Prinster, Saria and Liu, ICML 2023",
    links={
        "JAWS: Auditing Predictive Uncertainty Under Covariate Shift": (
            "https://arxiv.org/abs/2207.10716"
        ),
        "JAWS-X: Addressing Efficiency Bottlenecks of Conformal Prediction Under Standard and "
        "Feedback Covariate Shift": "https://proceedings.mlr.press/v202/prinster23a.html",
    },
    terms={
        "jackknife+": "each labelled row calibrates a model fitted on all the others",
        "CV+": "the same, with one model for each of ten folds",
        "JAW": "the jackknife+, weighted by the density ratio",
        "split": "split conformal, which fits on half of the rows and calibrates on the rest",
    },
    claims=[*_airfoil(), *_sizes()],
    departures=[
        "We had the authors' code and saved trials, but not their papers.",
        "We run their forest, not their network. They saved weighted CV+ for the network alone, "
        "so ours has no number to meet. The approximations by influence functions are not run.",
        "Our ends follow the definition. In the authors' weighted code the lower end is one value "
        "too low, and the upper needs a mass above 1 - alpha.",
        "Our splits and forests come from our own seeds, so trials agree in distribution only.",
        "The study of 30 to 750 rows is ours. Its nearest neighbours are the three nearest, in "
        "columns scaled by their spread over the whole table.",
    ],
    findings=[
        Finding(
            "jackknife/sizes",
            "Under the shift, not splitting is worth twice the rows in infinite intervals. With 60 "
            "rows {split60:.0%} of split conformal's are infinite, and {jackknife60:.0%} of JAW's. "
            "With 120 it is {split120:.0%} and {jackknife120:.0%}, and with 300, {split300:.1%} "
            "and {jackknife300:.1%}.",
            {
                f"{arm}{rows}": _infinite(arm=arm, rows=rows)
                for arm in ("split", "jackknife")
                for rows in (60, 120, 300)
            },
        ),
        Finding(
            "jackknife/sizes",
            "Without shift, least squares on 30 rows has a median length of {split30:.1f} if split "
            "and {jackknife30:.1f} by the jackknife+; on 300, {split300:.1f} and "
            "{jackknife300:.1f}. Nearest neighbours still gain at 750 rows: {split:.1f} if split, "
            "and {cv:.1f} by CV+.",
            {
                **{
                    f"{arm}{rows}": _length(model="linear", arm=arm, rows=rows)
                    for arm in ("split", "jackknife")
                    for rows in (30, 300)
                },
                **{arm: _length(model="neighbours", arm=arm, rows=750) for arm in ("split", "cv")},
            },
        ),
    ],
)
