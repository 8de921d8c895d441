"""The paper prints no results. These are its figures' median lines, read from their vectors."""

from collections.abc import Iterator, Sequence
from functools import partial
from math import log, sqrt
from statistics import NormalDist

import pandas as pd

from conformal_shift._replication.common.claims import Claim, Finding, Paper, mean_of, median_of
from conformal_shift._replication.common.summary import Estimate, mean

CITED = "Podkopaev and Ramdas (2021)"

ARMS = {"unweighted": "unweighted", "oracle": "true weights", "bbse": "BBSE"}
FIGURE_1C = {"unweighted": 0.846, "oracle": 0.903, "bbse": 0.901}
FIGURE_1D = {"unweighted": 0.772, "oracle": 0.922, "bbse": 0.882}
FIGURE_4 = {
    ("none", "no randomisation"): (0.953, 1.173, 0.751),
    ("all_but_top", "all but the top class randomised"): (0.950, 1.198, 0.907),
    ("all", "fully randomised"): (0.950, 1.287, 0.949),
}
FIGURE_6 = {
    ("source", 350, "marginal"): (0.922, 1.554),
    ("source", 350, "conditional"): (0.937, 1.858),
    ("target", 350, "marginal"): (0.909, 1.932),
    ("target", 350, "conditional"): (0.923, 1.911),
    ("target", 100, "marginal"): (0.924, 1.968),
    ("target", 100, "conditional"): (0.945, 2.232),
}
STUDIES = {  # the figure, our repeats, and a note
    "toy": ("1c", 1000, ""),
    "randomisation": ("4", 1000, "The sample sizes are unstated."),
    "conditional": ("6", 1000, "We use the Bayes rule; the paper probably used a network."),
    "wine": ("1d", 200, "The penalty, the scaling and the number of repeats are unstated."),
}


def _at_their_threshold() -> str:
    """Figure 4 in closed form. The Bayes rule's log odds for the true class are N(3, 6)."""
    threshold, log_odds = FIGURE_4["none", "no randomisation"][2], NormalDist(3, sqrt(6))
    reach = log(threshold / (1 - threshold))  # within it, the set holds both classes
    coverage, size = 1 - log_odds.cdf(-reach), 1 + log_odds.cdf(reach) - log_odds.cdf(-reach)
    return (
        f"The size and the threshold are one difference. Their threshold of {threshold} gives "
        f"exactly their coverage, {coverage:.3f}, and their size, {size:.3f}. So their "
        "calibration of this one score aimed a little above 0.95; the paper does not say why."
    )


def _reason(study: str, column: str, where: dict[str, str]) -> str | Finding:
    if study == "conditional":
        return Finding(
            "label_shift/conditional",
            "We use the Bayes rule. They probably used a network, whose sets depend on its "
            "training. Two layers of 100, trained on 1000 rows with early stopping, give "
            "{value:.3f}. That was the best match of five settings tried, so it earns no verdict.",
            {"value": median_of(column, **where | {"arm": f"{where['arm']}_network"})},
        )
    if (study, where["arm"]) == ("wine", "bbse"):
        return (
            "On wine, BBSE often gives a class a negative weight. We set it to 0; the paper does "
            "not say what it does, nor how its network was trained."
        )
    if (study, where["arm"]) == ("randomisation", "none"):
        return _at_their_threshold()
    return "The paper leaves sample sizes or training unstated, and ours may not be theirs."


def _medians(study: str, name: str, values: Sequence[float], **where: str) -> Iterator[Claim]:
    figure, repeats, note = STUDIES[study]
    for column, value in zip(("coverage", "size", "threshold"), values, strict=False):
        yield Claim(
            f"{name}: median {column}",
            median_of(column, **where),
            published=value,
            study=f"label_shift/{study}",
            source=f"{CITED}, Figure {figure}",
            basis="figure",
            resolution=0.0005,
            published_trials=1000,
            full_trials=repeats,
            note=note,
            reason=_reason(study, column, where),
        )


def _claims() -> Iterator[Claim]:
    for arm, coverage in FIGURE_1C.items():
        yield from _medians("toy", ARMS[arm], [coverage], arm=arm)
    for (arm, name), three in FIGURE_4.items():
        yield from _medians("randomisation", name, three, arm=arm)
    for (law, n, arm), two in FIGURE_6.items():
        name = f"{law} law, n = {n}, {arm} sets"
        yield from _medians("conditional", name, two, arm=arm, setting=f"{law}_{n}")
    for arm, coverage in FIGURE_1D.items():
        yield from _medians("wine", ARMS[arm], [coverage], arm=arm)
    theorem = partial(Claim, study="label_shift/digits", basis="theorem", full_trials=200)
    for arm, name, place in [
        ("oracle", "sets with true weights", "Theorem 2"),
        ("conditional", "label-conditional sets", "equation 10"),
    ]:
        ours = mean_of("coverage", arm=arm)
        yield theorem(f"{name} cover the target", ours, ">=", 0.9, source=f"{CITED}, {place}")


def _without_hard_bbse(trials: pd.DataFrame) -> Estimate:
    return mean(~trials["arm"].eq("bbse-hard").groupby(trials["trial"]).any())


PAPER = Paper(
    title="Classification under label shift",
    citation="Podkopaev and Ramdas, UAI 2021",
    links={
        "Distribution-free uncertainty quantification for classification under label shift": (
            "https://arxiv.org/abs/2103.03323"
        )
    },
    terms={
        "BBSE": "black box shift estimation, which solves for the class weights from a confusion "
        "matrix of probabilities (soft, the default) or of predicted classes (hard)",
        "marginal": "sets that cover on average over the classes",
        "label-conditional": "sets that cover each class, and so need no weights",
        "Bayes rule": "the true class probabilities in the source",
    },
    claims=list(_claims()),
    departures=[
        "The toys' sample sizes are unstated. We use 1000 rows to calibrate, 1000 source and 1000 "
        "target rows for weights, and 1575 to test.",
        "Figure 6 probably used a neural network whose training is unstated. We use the Bayes "
        "rule for the claims. The network beside it is the best match of five that we tried.",
        "Figure 4's legend swaps two schemes relative to the text. We name each by its score.",
        "For wine we had to choose: resampling with replacement, standardised features, "
        "scikit-learn's network with an L2 penalty of 0.01, early stopping on the accuracy of a "
        "tenth of the training rows, no forced top class, and 200 repeats. As in the paper, copies "
        "of a row can both train and calibrate.",
        "The published medians carry no error. We give them that of 1000 of our repeats.",
        "The paper is silent on negative estimated weights. We set them to 0.",
        "Where no score suffices, our threshold is infinity, not 1, which rounding can exceed.",
        "Maximum likelihood and hard BBSE are named in the paper but not run. The digits study is "
        "ours.",
    ],
    findings=[
        Finding(
            "label_shift/wine",
            "On wine, soft BBSE gives some class a negative weight in {negative:.0%} of repeats. "
            "Hard BBSE has a singular confusion matrix, and so no result, in {singular:.0%}.",
            {"negative": mean_of("zero_weight", arm="bbse"), "singular": _without_hard_bbse},
        ),
        Finding(
            "label_shift/toy",
            "On the toy, label-conditional sets need no weights and cost nothing in size: "
            "{conditional:.2f} classes on average, against {oracle:.2f} with true weights.",
            {arm: mean_of("size", arm=arm) for arm in ("conditional", "oracle")},
        ),
        Finding(
            "label_shift/digits",
            "Label shift can push coverage either way. On digits its mean is {unweighted:.3f} "
            "unweighted, {bbse:.3f} with BBSE and {mle:.3f} with maximum likelihood, which needs "
            "calibrated probabilities.",
            {arm: mean_of("coverage", arm=arm) for arm in ("unweighted", "bbse", "mle")},
        ),
    ],
)
