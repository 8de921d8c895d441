"""For two Gaussians we found no published number, so the paper's claims here are qualitative."""

from collections.abc import Iterator
from functools import partial

from conformal_shift._replication.common.claims import (
    Claim,
    Finding,
    Paper,
    largest_of,
    mean_of,
    median_of,
)

CITED = "Park et al. (2022)"
EPSILON = 0.01
PAPERS = {"rows": 50_000, "epsilon": EPSILON, "delta": 1e-5}
SMALL = {"rows": 5000, "epsilon": 0.05, "delta": 0.1}

qualitative = partial(
    Claim,
    study="pac/gaussians",
    source=f"{CITED}, two Gaussians",
    basis="qualitative",
    full_trials=100,
    second_hand=True,
    note="We found no published number, and did not see the paper's box plots.",
)
small = partial(Claim, study="pac/delta", full_trials=1000)
guarantee = partial(small, source=f"{CITED}, the PAC guarantee", basis="theorem")
ours = partial(small, source="this project", basis="ours")
SAFE = {
    "ps-c": "PS-C, true weights",
    "ps-r": "PS-R, true weights",
    "ps-c_estimated": "PS-C, estimated weights",
    "ps-w": "PS-W",
}


def _claims() -> Iterator[Claim]:
    words = "PS ignores the shift, and its mean error exceeds epsilon"
    yield qualitative(words, mean_of("error", arm="ps"), ">", EPSILON)
    for arm, name in {"wsci": "true", "wsci_estimated": "estimated"}.items():
        words = f"weighted conformal, {name} weights: the median error is epsilon"
        yield qualitative(words, median_of("error", arm=arm), "=", EPSILON)
    for arm, name in SAFE.items():
        words = f"{name}: the largest error of any trial is at most epsilon"
        yield qualitative(words, largest_of("error", arm=arm), "<=", EPSILON)
    rarely = "exceeds epsilon in at most a delta share of trials"
    for arm in ("ps-c", "ps-r", "ps-w"):
        yield guarantee(f"{arm.upper()} {rarely}", mean_of("violation", arm=arm), "<=", 0.1)
    yield ours("PS exceeds epsilon in over 90% of trials", mean_of("violation", arm="ps"), ">", 0.9)
    on_airfoil = partial(guarantee, study="pac/airfoil", full_trials=500)
    violations = mean_of("violation", arm="ps-r", rows=1500)
    yield on_airfoil(f"PS-R on 1500 rows {rarely}", violations, "<=", 0.1)


PAPER = Paper(
    title="PAC prediction sets under covariate shift",
    citation="Park, Dobriban, Lee and Bastani, ICLR 2022",
    links={
        "PAC Prediction Sets Under Covariate Shift": "https://openreview.net/forum?id=DhP9L8vIyLc"
    },
    terms={
        "PAC": "probably approximately correct: the error is at most epsilon, except in a share "
        "delta of calibrations",
        "PS": "the PAC prediction set, which ignores the shift",
        "PS-C": "PS made conservative, by dividing epsilon by the largest weight",
        "PS-R": "PS on the calibration rows that rejection sampling by weight keeps",
        "PS-M": "PS-R with weights estimated in bins",
        "PS-W": "PS-R with the worst weights within confidence intervals",
        "WSCI": "weighted split conformal inference",
    },
    claims=list(_claims()),
    assumes={"pac/gaussians": PAPERS, "pac/delta": SMALL},
    departures=[
        "The methods and the set-up follow the authors' code (sangdon/pac-ps-w at b555feb); the "
        "paper's text was not available to us.",
        "Errors and sizes are integrals over the target law, not averages over a test set.",
        "The authors' repository gives their neural discriminator's architecture, but not its "
        "weights. We chose another: logistic regression on the square of the first coordinate. We "
        "let the estimated bound rise to any larger weight among the calibration rows.",
        "Thresholds come in closed form or by bisection, not by stepping over a grid.",
        "Bin counts and thresholds share one calibration sample; the authors' loader draws afresh.",
        "The smoothness that PS-W assumes does not hold in this example at the authors' slack. "
        "It is safe here by experiment, not by its theorem.",
        "A hundred trials cannot check the paper's tiny delta. The smaller setting that can, and "
        "the airfoil study, are ours. The image experiments are not run.",
    ],
    findings=[
        Finding(
            "pac/delta",
            "Weighted conformal exceeds epsilon in {wsci:.0%} of calibrations, as it bounds only "
            "the mean error. PS-M, which has no guarantee, does in {m:.1%}, and PS-R in {r:.1%}.",
            {
                "wsci": mean_of("violation", arm="wsci"),
                "m": mean_of("violation", arm="ps-m"),
                "r": mean_of("violation", arm="ps-r"),
            },
        ),
        Finding(
            "pac/airfoil",
            "On airfoil with 1500 calibration rows, the median length is {wsci:.1f} for weighted "
            "conformal, {r:.1f} for PS-R and {w:.1f} for PS-W. With the 376 rows of the airfoil "
            "experiment, {trivial:.0%} of PS-R's intervals are infinite.",
            {
                "wsci": median_of("median_length", arm="wsci", rows=1500),
                "r": median_of("median_length", arm="ps-r", rows=1500),
                "w": median_of("median_length", arm="ps-w", rows=1500),
                "trivial": mean_of("infinite_share", arm="ps-r", rows=376),
            },
        ),
    ],
)
