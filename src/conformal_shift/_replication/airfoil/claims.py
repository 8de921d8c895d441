"""What the authors' 5000 saved trials show. The poster itself prints no numbers."""

from functools import partial

from conformal_shift._replication.airfoil.authors import (
    TRIALS,
    distance_from_authors,
    largest_error,
)
from conformal_shift._replication.airfoil.terms import ARM_TERMS
from conformal_shift._replication.common.claims import Claim, Finding, Paper, mean_of, median_of
from conformal_shift.experiment._design import AIRFOIL_SETTINGS

saved = partial(
    Claim,
    study="airfoil",
    source="authors' 5000 saved trials (ryantibs/conformal at 15c51c6, tibshirani2019)",
    basis="authors' code",
    full_trials=TRIALS,
)

# By arm: (value, standard error) of the mean coverage, and of the median of the median length.
AUTHORS = {
    "no_shift": ((0.902063, 0.000266), (16.0891, 0.0119)),
    "shift_unweighted": ((0.821983, 0.000598), (16.0788, 0.0119)),
    "shift_oracle": ((0.908600, 0.000578), (20.9434, 0.0481)),
    "no_shift_small": ((0.906085, 0.000506), (16.4927, 0.0343)),
    "shift_logistic": ((0.910179, 0.000545), (20.9276, 0.0461)),
    "shift_forest": ((0.910449, 0.000621), (19.8362, 0.0692)),
    "no_shift_logistic": ((0.901513, 0.000261), (16.0676, 0.0139)),
    "no_shift_forest": ((0.902848, 0.000358), (16.0386, 0.0214)),
}

CENTRES = [
    saved(f"{arm}: {quantity}", ours, "=", value, published_error=error)
    for arm, (coverage, length) in AUTHORS.items()
    for quantity, (value, error), ours in [
        ("mean coverage", coverage, mean_of("coverage", arm=arm)),
        ("median length", length, median_of("median_length", arm=arm)),
    ]
]
DISTRIBUTIONS = [
    saved(
        f"{arm}: the whole distribution of {measure.replace('_', ' ')} agrees",
        distance_from_authors(measure, arm),
        published_error=largest_error(TRIALS),
        note="Ours is the Kolmogorov-Smirnov distance: the largest gap between the two "
        "distribution functions, on a fixed grid. Its error is that of such a gap at the median.",
    )
    for arm in AUTHORS
    for measure in ("coverage", "median_length")
]

PAPER = Paper(
    title="Conformal prediction under covariate shift",
    citation="Tibshirani, Barber, Candès and Ramdas, NeurIPS 2019",
    links={"Conformal Prediction Under Covariate Shift": "https://arxiv.org/abs/1904.06019"},
    terms=ARM_TERMS,
    claims=[*CENTRES, *DISTRIBUTIONS],
    assumes={"airfoil": AIRFOIL_SETTINGS},
    departures=[
        "We follow the authors' code where the poster is silent: frequency and thickness are "
        "logged before tilting, the shifted sample comes from whole rejection passes, and the "
        "forest's weights are out-of-bag votes clipped to [0.01, 0.99].",
        "The poster labels the training rows as class 1, which would invert the ratio. Like the "
        "authors' code, we label the test rows as class 1.",
        "The forest is our own, with the rules of R's randomForest. Of equally good cuts it takes "
        "the first found. Our random numbers are not R's, so trials agree in distribution only.",
    ],
    findings=[
        Finding(
            "airfoil",
            "Medians hide infinite intervals. Under shift, {forest:.1%} of the intervals from "
            "forest weights are infinite, against {logistic:.1%} from logistic weights: copies of "
            "a shifted row vote for each other out of bag.",
            {
                "forest": mean_of("infinite_share", arm="shift_forest"),
                "logistic": mean_of("infinite_share", arm="shift_logistic"),
            },
        )
    ],
)
