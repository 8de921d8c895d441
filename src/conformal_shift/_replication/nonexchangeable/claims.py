"""The 30 coverages and widths that the authors' notebooks saved. We did not see the paper."""

from collections.abc import Iterator
from functools import partial

import pandas as pd

from conformal_shift._replication.common.claims import (
    Claim,
    Estimator,
    Finding,
    Paper,
    mean_of,
    select,
)
from conformal_shift._replication.common.summary import Estimate, mean
from conformal_shift._replication.nonexchangeable.settings import NAMES

CODE = "Barber et al. (2023), saved output of their notebooks in rinafb/rinafb.github.io at d505824"
# For each arm of NAMES, the coverage and the width.
SIMULATED = {
    "iid": [(0.9004, 3.311), (0.9070, 3.388), (0.9071, 3.415)],
    "changepoints": [(0.8349, 5.990), (0.8836, 6.825), (0.9063, 4.125)],
    "drift": [(0.8384, 3.732), (0.8883, 4.287), (0.9067, 3.450)],
}
ELEC2 = {
    "original": [(0.85167, 0.56462), (0.88965, 0.60624), (0.89324, 0.52700)],
    "permuted": [(0.89862, 0.63874), (0.90789, 0.65241), (0.90760, 0.66268)],
}
ROUNDING = (
    "The tolerance includes {} in coverage and {} in width for the ends that their code drops."
)


def over_rounds(column: str, **where: str) -> Estimator:
    """The mean over trials of each trial's mean."""
    return lambda rows: mean(select(rows, **where).groupby("trial")[column].mean())


def _fixed(column: str, **where: str) -> Estimator:
    """Of an arm that draws nothing, and so is the same in every trial."""

    def estimate(rows: pd.DataFrame) -> Estimate:
        return Estimate(over_rounds(column, **where)(rows).value, 0.0, 1)

    return estimate


def _claims(
    study: str, saved: dict[str, list[tuple[float, float]]], allowances: tuple[float, float]
) -> Iterator[Claim]:
    claim = partial(
        Claim, study=study, source=CODE, basis="authors' code", note=ROUNDING.format(*allowances)
    )
    for setting, arms in saved.items():
        for (arm, name), values in zip(NAMES.items(), arms, strict=True):
            if saved is SIMULATED:
                estimate, ours, theirs = over_rounds, 200, 200
            elif arm == "nexcp_wls":  # they saved one draw of the swaps
                estimate, ours, theirs = over_rounds, 20, 1
            else:
                estimate, ours, theirs = _fixed, 1, 1
            sized = partial(claim, full_trials=ours, published_trials=theirs)
            for column, value, slack in zip(("coverage", "width"), values, allowances, strict=True):
                words = f"{setting.replace('iid', 'i.i.d.')}, {name}: mean {column}"
                found = estimate(column, setting=setting, arm=arm)
                yield sized(words, found, "=", value, resolution=slack)


PAPER = Paper(
    title="Conformal prediction beyond exchangeability",
    citation="Barber, Candès, Ramdas and Tibshirani, Annals of Statistics 2023",
    links={"Conformal prediction beyond exchangeability": "https://arxiv.org/abs/2202.13415"},
    terms={
        "CP": "full conformal prediction, with equal weights",
        "NexCP": "non-exchangeable conformal prediction: weights fall by 1% for each row back",
        "LS": "least squares, with no intercept",
        "WLS": "least squares with those weights too, after a random swap",
        "Elec2": "half-hourly data of the Australian electricity market (Harries 1999)",
    },
    claims=[
        *_claims("nonexchangeable/simulation", SIMULATED, (0.001, 0.015)),
        *_claims("nonexchangeable/elec2", ELEC2, (0.002, 0.001)),
    ],
    departures=[
        "We had the authors' notebooks and slides, but not their paper. Its election experiment "
        "is not in the notebooks, and is not run.",
        "Our sets are exact. The authors' code tests only the points where two residuals tie, and "
        "rounding often rejects the true end, so their intervals are slightly shorter.",
        "We keep an outcome if the rows that score below it weigh less than 1 - alpha. Their code "
        "also keeps it at exactly 1 - alpha, which concerns every tenth round of CP+LS.",
        "We swap tags once a round. Their code swaps in place, so that its later settings get two "
        "or three swaps.",
        "Elec2 cannot ship with the project. We permute it as the authors do, whatever the seed, "
        "and average over 20 draws of the swaps where they have one.",
    ],
    findings=[
        Finding(
            "nonexchangeable/simulation",
            "The means hide the rounds after a change. In the ten after the first changepoint, "
            "coverage is {cp_ls:.2f} for CP+LS, {nexcp_ls:.2f} for NexCP+LS and {nexcp_wls:.2f} "
            "for NexCP+WLS.",
            {arm: mean_of("coverage", setting="changepoints", arm=arm, round=510) for arm in NAMES},
        )
    ],
)
