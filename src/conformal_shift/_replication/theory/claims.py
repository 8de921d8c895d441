"""The poster's theorems as checks on simulations, and the goals of our own arms."""

from collections.abc import Iterator
from functools import partial

from conformal_shift._replication.common.claims import Claim, Finding, Paper, mean_of, median_of
from conformal_shift._replication.theory.lemma import CASES, exact_mean

POSTER = "Tibshirani et al. (2019)"
LEMMA = f"the quantile lemma of {POSTER}, with the law of order statistics"
theorem = partial(Claim, source=f"{POSTER}, covariate shift", basis="theorem")
lemma = partial(theorem, study="theory/lemma", source=LEMMA, full_trials=5000)
full = partial(theorem, study="theory/full", full_trials=500)
tilt = partial(theorem, study="theory/tilt", full_trials=1000)
clusters = partial(theorem, study="theory/clusters", full_trials=2000)
better = partial(Claim, study="theory/better", source="this project", basis="ours", full_trials=500)
coverage = partial(mean_of, "coverage")
OUR_ARMS = {
    "ours_normalised": "extra trees, normalised score",
    "ours_large_leaves": "forest weights with large leaves",
}


def _claims() -> Iterator[Claim]:
    for arm, alpha, n in CASES:
        words = f"{arm} scores, n = {n}, alpha = {alpha}: mean coverage follows the exact law"
        yield lemma(words, coverage(arm=arm, alpha=alpha, n=n), "=", exact_mean(arm, alpha, n))
    for kind in ("full", "split"):
        words = f"weighted {kind} conformal covers under shift"
        yield full(words, coverage(arm=f"{kind}_weighted"), ">=", 0.9)
    words = "unweighted full conformal under-covers under shift"
    yield full(words, coverage(arm="full_unweighted"), "<", 0.9, basis="qualitative")
    words = "the exact rule covers with fixed group sizes"
    yield clusters(words, coverage(arm="exact"), ">=", 0.8, source=f"{POSTER}, Theorem 2")
    expected = partial(clusters, source="this project", basis="ours")
    yield expected("the unweighted rule under-covers", coverage(arm="unweighted"), "<", 0.8)
    for power in (0.5, 1, 1.5, 2):
        words = f"true weights cover at {power} times the paper's tilt"
        yield tilt(words, coverage(arm="true", power=power), ">=", 0.9)
    length = median_of("median_length", arm="ours_normalised")
    yield better("extra trees, normalised score: median length under 11", length, "<", 11)
    for arm, name in OUR_ARMS.items():
        yield better(f"{name}: mean coverage at least 0.9", coverage(arm=arm), ">=", 0.9)
        infinite = mean_of("infinite_share", arm=arm)
        yield better(f"{name}: under 1% of intervals infinite", infinite, "<", 0.01)


PAPER = Paper(
    title="The theory behind weighted conformal prediction",
    citation="Tibshirani, Barber, Candès and Ramdas, NeurIPS 2019",
    links={"Conformal Prediction Under Covariate Shift": "https://arxiv.org/abs/1904.06019"},
    terms={
        "full conformal": "refits the model for every candidate response",
        "split conformal": "fits the model once, on rows that do not calibrate",
        "extra trees": "a forest of extremely randomised trees",
        "normalised score": "the absolute residual over an estimate of its spread",
        "mixture": "weights by the ratio of the test law to the pooled calibration law",
        "exact rule": "weights from the paper's Theorem 2, summed over permutations",
    },
    claims=list(_claims()),
    departures=[
        "These simulations are ours. The poster states the theorems and runs none of them.",
        "The poster names covariate clusters without defining them. We simulate one reading: "
        "calibration points from groups of fixed sizes.",
        "Full conformal sets are exact. The authors' code uses a grid centred on 0.",
        "The settings of our own arms were chosen on seed 1. Their extra trees take the linear "
        "prediction as one more feature, and their spread and quantiles are those of the trees.",
    ],
    findings=[
        Finding(
            "theory/better",
            "Most of the paper's length comes from its linear model. With the same logistic "
            "weights, extra trees and a normalised score bring the median length from {paper:.1f} "
            "to {ours:.1f}, at a mean coverage of {coverage:.3f}.",
            {
                "paper": median_of("median_length", arm="paper_logistic"),
                "ours": median_of("median_length", arm="ours_normalised"),
                "coverage": mean_of("coverage", arm="ours_normalised"),
            },
        ),
        Finding(
            "theory/clusters",
            "With fixed group sizes the exact rule buys a proof more than coverage: it covers "
            "{exact:.3f}, and the simple mixture weight {mixture:.3f}.",
            {arm: mean_of("coverage", arm=arm) for arm in ("exact", "mixture")},
        ),
        Finding(
            "theory/tilt",
            "Weighting by the square root of the true ratio covers only {half:.3f}. Weighting by "
            "its square covers {double:.3f}, with {infinite:.0%} of intervals infinite.",
            {
                "half": mean_of("coverage", arm="misspecified", power=0.5),
                "double": mean_of("coverage", arm="misspecified", power=2),
                "infinite": mean_of("infinite_share", arm="misspecified", power=2),
            },
        ),
    ],
)
