"""The paper's Figure 6: marginal against label-conditional sets, by two predictors."""

from collections.abc import Callable, Iterator
from typing import Any

from sklearn.neural_network import MLPClassifier

from conformal_shift._core.checks import Floats
from conformal_shift._core.class_scores import of_true_class, with_top_class
from conformal_shift._ratios.class_weights import conditional_thresholds, weighted_thresholds
from conformal_shift._replication.label_shift.compare import ALPHA, Sample, set_performance
from conformal_shift._replication.label_shift.toys import (
    ROWS,
    SOURCE,
    TARGET,
    TEST_ROWS,
    bayes_rule,
    points,
)
from conformal_shift.experiment._streams import Streams

Predictor = Callable[[Floats], Floats]
SETTINGS = {"source_350": (SOURCE, 350), "target_350": (TARGET, 350), "target_100": (TARGET, 100)}
NETWORK_EVERY = 20  # trials, since training costs many times all the rest


def trial(streams: Streams) -> Iterator[dict[str, Any]]:
    yield from _sets(streams, bayes_rule, "")
    if streams.trial % NETWORK_EVERY == 1:
        yield from _sets(streams, _network(streams), "_network")


def _network(streams: Streams) -> Predictor:
    x, labels = points(ROWS, SOURCE, streams("training"))
    model = MLPClassifier((100, 100), early_stopping=True, random_state=streams.integer("network"))
    model.fit(2 * x, labels)  # in the paper's units
    return lambda x: model.predict_proba(2 * x)


def _sets(streams: Streams, predict: Predictor, suffix: str) -> Iterator[dict[str, Any]]:
    for setting, (shares, n) in SETTINGS.items():
        rng = streams(setting)  # from its start, so both predictors see the same points
        drawn = points(n, SOURCE, rng), points(TEST_ROWS, shares, rng)
        calibration, test = (Sample(predict(x), labels) for x, labels in drawn)
        labels, test_scores = calibration.labels, test.scores(rng)
        scores = of_true_class(calibration.scores(rng), labels)
        for arm, q in {
            "marginal": weighted_thresholds(scores, labels, ALPHA, shares / SOURCE),
            "conditional": conditional_thresholds(scores, labels, ALPHA, len(shares)),
        }.items():
            sets = with_top_class(test_scores <= q, test.probabilities)
            yield {"arm": arm + suffix, "setting": setting, **set_performance(sets, test.labels)}
