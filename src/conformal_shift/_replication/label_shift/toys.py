"""The paper's simulations: normal classes, predicted by the source's Bayes rule."""

from typing import Any

import numpy as np

from conformal_shift._core.checks import Floats
from conformal_shift._core.class_scores import mass_above, of_true_class
from conformal_shift._core.threshold import conformal_threshold
from conformal_shift._ratios.class_weights import Labels
from conformal_shift._replication.label_shift.compare import Sample, compare, set_performance
from conformal_shift.experiment._streams import Streams

SOURCE, TARGET = np.array([0.1, 0.6, 0.3]), np.array([0.3, 0.2, 0.5])
# Means are in units that make the covariance the identity, which leaves the Bayes rule as it is.
THREE_MEANS = np.array([[-2, 0], [2, 0], [0, 2 * np.sqrt(3)]]) / 2
TWO_MEANS = np.linalg.solve(np.linalg.cholesky([[0.75, 0.25], [0.25, 0.75]]), [[-1, 1], [0, 0]]).T
ROWS, TEST_ROWS = 1000, 1575


def points(
    n: int, shares: Floats, rng: np.random.Generator, means: Floats = THREE_MEANS
) -> tuple[Floats, Labels]:
    labels = rng.choice(len(shares), n, p=shares)
    return means[labels] + rng.normal(size=(n, 2)), labels


def bayes_rule(x: Floats, means: Floats = THREE_MEANS, prior: Floats = SOURCE) -> Floats:
    joint = prior * np.exp(x @ means.T - (means**2).sum(axis=1) / 2)
    return joint / joint.sum(axis=1, keepdims=True)


def draw(
    n: int,
    shares: Floats,
    rng: np.random.Generator,
    means: Floats = THREE_MEANS,
    prior: Floats = SOURCE,
) -> Sample:
    x, labels = points(n, shares, rng, means)
    return Sample(bayes_rule(x, means, prior), labels)


def toy(streams: Streams) -> list[dict[str, Any]]:
    rng = streams("data")
    calibration, held_out = draw(ROWS, SOURCE, rng), draw(ROWS, SOURCE, rng)
    unlabelled, test = draw(ROWS, TARGET, rng), draw(TEST_ROWS, TARGET, rng)
    return compare(calibration, held_out, unlabelled, test, TARGET / SOURCE, streams("u"))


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
