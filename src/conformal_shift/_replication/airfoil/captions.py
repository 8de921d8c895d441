"""The five figures of the tilting experiment, for airfoil or a user's table."""

from conformal_shift._replication.airfoil.settings import TiltSettings
from conformal_shift._replication.pipeline.plan import Figure


def figures_of(study: str, settings: TiltSettings) -> list[Figure]:
    trials, level = {"trials": f"results/{study}/trials.csv"}, {"alpha": settings.alpha}
    return [
        Figure(
            f"{study}_coverage",
            "airfoil.figures:coverage",
            trials,
            "Coverage over trials. Top: ordinary conformal, without and with shift. Middle: true "
            "weights, beside an unshifted sample of the same effective size. Bottom: estimated "
            "weights. Solid lines mark the means, and the dashed line the nominal level.",
            level,
        ),
        Figure(
            f"{study}_length",
            "airfoil.figures:length",
            trials,
            "Median interval length over trials, in the same panels. Lines mark the medians.",
            {"cut": 40.0 if study == "airfoil" else None},
        ),
        Figure(
            f"{study}_no_shift",
            "airfoil.figures:no_shift",
            trials,
            "What estimating weights costs when there is no shift. Solid lines mark the mean "
            "coverage and the median length.",
            level,
        ),
        Figure(
            f"{study}_tilt",
            "airfoil.figures:tilt",
            {"rows": f"results/{study}/first_split.csv"},
            "The tilt in the first trial: the response against each tilted feature, and that "
            "feature's distribution in the test and the shifted sample.",
            settings.model_dump(include={"response", "transforms"}),
        ),
        Figure(
            f"{study}_infinite",
            "airfoil.figures:infinite",
            trials,
            "The share of infinite intervals by arm, which medians of length hide.",
        ),
    ]
