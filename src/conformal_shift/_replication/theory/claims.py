"""The poster's theorems as checks on simulations, and the goals of our own arms."""

from functools import partial

from conformal_shift._replication.common.claims import Claim, Finding, Paper, mean_of, median_of
from conformal_shift._replication.theory.lemma import CASES, exact_mean

POSTER = "Tibshirani et al. (2019)"
guarantee = partial(Claim, basis="theorem", relation=">=", published=0.9)
ours = partial(Claim, source="this project", basis="ours")
better = partial(ours, study="theory/better", full_trials=500)

LEMMA = [
    Claim(
        study="theory/lemma",
        claim=f"{arm} scores, n = {n}, alpha = {alpha}: mean coverage follows the exact law",
        source=f"the quantile lemma of {POSTER}, with the law of order statistics",
        basis="theorem",
        published=exact_mean(arm, alpha, n),
        ours=mean_of("coverage", arm=arm, alpha=alpha, n=n),
        full_trials=5000,
    )
    for arm, alpha, n in CASES
]
WEIGHTED = [
    *(
        guarantee(
            study="theory/full",
            claim=f"weighted {kind} conformal covers under shift",
            source=f"{POSTER}, covariate shift",
            ours=mean_of("coverage", arm=f"{kind}_weighted"),
            full_trials=500,
        )
        for kind in ("full", "split")
    ),
    Claim(
        study="theory/full",
        claim="unweighted full conformal under-covers under shift",
        source=f"{POSTER}, covariate shift",
        basis="qualitative",
        relation="<",
        published=0.9,
        ours=mean_of("coverage", arm="full_unweighted"),
        full_trials=500,
    ),
    guarantee(
        study="theory/clusters",
        claim="the exact rule covers with fixed group sizes",
        source=f"{POSTER}, Theorem 2",
        published=0.8,
        ours=mean_of("coverage", arm="exact"),
        full_trials=2000,
    ),
    ours(
        study="theory/clusters",
        claim="the unweighted rule under-covers",
        relation="<",
        published=0.8,
        ours=mean_of("coverage", arm="unweighted"),
        full_trials=2000,
    ),
    *(
        guarantee(
            study="theory/tilt",
            claim=f"true weights cover at {power} times the paper's tilt",
            source=f"{POSTER}, covariate shift",
            ours=mean_of("coverage", arm="true", power=power),
            full_trials=1000,
        )
        for power in (0.5, 1, 1.5, 2)
    ),
]
BETTER = [
    better(
        claim="extra trees, normalised score: median length under 11",
        relation="<",
        published=11,
        ours=median_of("median_length", arm="ours_normalised"),
    ),
    *(
        claim
        for arm, name in {
            "ours_normalised": "extra trees, normalised score",
            "ours_large_leaves": "forest weights with large leaves",
        }.items()
        for claim in (
            better(
                claim=f"{name}: mean coverage at least 0.9",
                relation=">=",
                published=0.9,
                ours=mean_of("coverage", arm=arm),
            ),
            better(
                claim=f"{name}: under 1% of intervals infinite",
                relation="<",
                published=0.01,
                ours=mean_of("infinite_share", arm=arm),
            ),
        )
    ),
]

PAPER = Paper(
    title="The theory behind weighted conformal prediction",
    citation="Tibshirani, Barber, Candès and Ramdas, NeurIPS 2019",
    claims=[*LEMMA, *WEIGHTED, *BETTER],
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
