"""The paper prints no results. These are its figures' median lines, read from their vectors."""

from functools import partial

import pandas as pd

from conformal_shift._replication.common.claims import Claim, Finding, Paper, mean_of, median_of
from conformal_shift._replication.common.summary import Estimate, mean

CITED = "Podkopaev and Ramdas (2021)"
from_figure = partial(
    Claim, basis="figure", resolution=0.0005, published_trials=1000, full_trials=1000
)

ARMS = {"unweighted": "unweighted", "oracle": "true weights", "bbse": "BBSE"}
FIGURE_1C, FIGURE_1D = (0.846, 0.903, 0.901), (0.772, 0.922, 0.882)
FIGURE_4 = {
    ("none", "no randomisation"): (0.953, 1.173, 0.751),
    ("all_but_top", "all but the top class randomised"): (0.950, 1.198, 0.907),
    ("all", "fully randomised"): (0.950, 1.287, 0.949),
}
FIGURE_6 = {
    ("source_350", "marginal"): (0.922, 1.554),
    ("source_350", "conditional"): (0.937, 1.858),
    ("target_350", "marginal"): (0.909, 1.932),
    ("target_350", "conditional"): (0.923, 1.911),
    ("target_100", "marginal"): (0.924, 1.968),
    ("target_100", "conditional"): (0.945, 2.232),
}

CLAIMS = [
    *(
        from_figure(
            study="label_shift/toy",
            claim=f"{name}: median coverage",
            source=f"{CITED}, Figure 1c",
            published=value,
            ours=median_of("coverage", arm=arm),
        )
        for (arm, name), value in zip(ARMS.items(), FIGURE_1C, strict=True)
    ),
    *(
        from_figure(
            study="label_shift/randomisation",
            claim=f"{name}: median {column}",
            source=f"{CITED}, Figure 4",
            published=value,
            ours=median_of(column, arm=arm),
            note="The sample sizes are unstated.",
        )
        for (arm, name), values in FIGURE_4.items()
        for column, value in zip(("coverage", "size", "threshold"), values, strict=True)
    ),
    *(
        from_figure(
            study="label_shift/conditional",
            claim="{} law, n = {}, {} sets: median {}".format(*setting.split("_"), arm, column),
            source=f"{CITED}, Figure 6",
            published=value,
            ours=median_of(column, arm=arm, setting=setting),
            note="We use the Bayes rule; the paper probably used a network.",
        )
        for (setting, arm), values in FIGURE_6.items()
        for column, value in zip(("coverage", "size"), values, strict=True)
    ),
    *(
        from_figure(
            study="label_shift/wine",
            claim=f"{name}: median coverage",
            source=f"{CITED}, Figure 1d",
            published=value,
            ours=median_of("coverage", arm=arm),
            full_trials=200,
            note="The penalty, the scaling and the number of repeats are unstated.",
        )
        for (arm, name), value in zip(ARMS.items(), FIGURE_1D, strict=True)
    ),
    *(
        Claim(
            study="label_shift/digits",
            claim=f"{name} cover the target",
            source=f"{CITED}, {place}",
            basis="theorem",
            relation=">=",
            published=0.9,
            ours=mean_of("coverage", arm=arm),
            full_trials=200,
        )
        for arm, name, place in [
            ("oracle", "sets with true weights", "Theorem 2"),
            ("conditional", "label-conditional sets", "equation 10"),
        ]
    ),
]


def _without_hard_bbse(trials: pd.DataFrame) -> Estimate:
    return mean(~trials["arm"].eq("bbse-hard").groupby(trials["trial"]).any())


PAPER = Paper(
    title="Classification under label shift",
    citation="Podkopaev and Ramdas, UAI 2021",
    claims=CLAIMS,
    departures=[
        "The toys' sample sizes are unstated. We use 1000 rows to calibrate, 1000 source and 1000 "
        "target rows for weights, and 1575 to test.",
        "Figure 6 probably used a neural network whose training is unstated. We use the Bayes "
        "rule, so set sizes are not expected to match.",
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
