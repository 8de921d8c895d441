"""The paper's simulations: normal classes, predicted by the source's Bayes rule."""

from typing import Any

import numpy as np

from conformal_shift._core.checks import Floats
from conformal_shift._core.class_scores import mass_above, of_true_class, with_top_class
from conformal_shift._core.threshold import conformal_threshold
from conformal_shift._ratios.class_weights import conditional_thresholds, weighted_thresholds
from conformal_shift._replication.label_shift.compare import ALPHA, Sample, compare, set_performance
from conformal_shift.experiment._streams import Streams

SOURCE, TARGET = np.array([0.1, 0.6, 0.3]), np.array([0.3, 0.2, 0.5])
# Means are in units that make the covariance the identity, which leaves the Bayes rule as it is.
THREE_MEANS = np.array([[-2, 0], [2, 0], [0, 2 * np.sqrt(3)]]) / 2
TWO_MEANS = np.linalg.solve(np.linalg.cholesky([[0.75, 0.25], [0.25, 0.75]]), [[-1, 1], [0, 0]]).T
ROWS, TEST_ROWS = 1000, 1575
FIGURE_6 = {"source_350": (SOURCE, 350), "target_350": (TARGET, 350), "target_100": (TARGET, 100)}


def draw(
    n: int,
    shares: Floats,
    rng: np.random.Generator,
    means: Floats = THREE_MEANS,
    prior: Floats = SOURCE,
) -> Sample:
    labels = rng.choice(len(shares), n, p=shares)
    x = means[labels] + rng.normal(size=(n, 2))
    joint = prior * np.exp(x @ means.T - (means**2).sum(axis=1) / 2)
    return Sample(joint / joint.sum(axis=1, keepdims=True), labels)


def toy(streams: Streams) -> list[dict[str, Any]]:
    rng = streams("data")
    calibration, held_out = draw(ROWS, SOURCE, rng), draw(ROWS, SOURCE, rng)
    unlabelled, test = draw(ROWS, TARGET, rng), draw(TEST_ROWS, TARGET, rng)
    return compare(calibration, held_out, unlabelled, test, TARGET / SOURCE, streams("u"))


def conditional(streams: Streams) -> list[dict[str, Any]]:
    rows = []
    for setting, (shares, n) in FIGURE_6.items():
        rng = streams(setting)
        calibration, test = draw(n, SOURCE, rng), draw(TEST_ROWS, shares, rng)
        labels, test_scores = calibration.labels, test.scores(rng)
        scores = of_true_class(calibration.scores(rng), labels)
        for arm, q in {
            "marginal": weighted_thresholds(scores, labels, ALPHA, shares / SOURCE),
            "conditional": conditional_thresholds(scores, labels, ALPHA, len(shares)),
        }.items():
            sets = with_top_class(test_scores <= q, test.probabilities)
            rows.append({"arm": arm, "setting": setting, **set_performance(sets, test.labels)})
    return rows


def randomisation(streams: Streams) -> list[dict[str, Any]]:
    rng, even = streams("data"), np.full(2, 0.5)
    sample = draw(ROWS + TEST_ROWS, even, rng, TWO_MEANS, even)
    rho, r = mass_above(sample.probabilities), sample.scores(rng)
    rows = []
    for arm, scores in {"none": rho, "all_but_top": np.where(rho == 0, 0, r), "all": r}.items():
        q = conformal_threshold(of_true_class(scores, sample.labels)[:ROWS], alpha=0.05)
        outcome = set_performance(scores[ROWS:] <= q, sample.labels[ROWS:])
        rows.append({"arm": arm, **outcome, "threshold": q})
    return rows
