import numpy as np
import pandas as pd

from conformal_shift._replication.common.claims import Evidence, describe
from conformal_shift._replication.label_shift.claims import PAPER
from conformal_shift._replication.label_shift.compare import Sample, compare
from conformal_shift._replication.label_shift.figures import methods
from conformal_shift._replication.label_shift.real import wine
from conformal_shift.experiment._streams import Streams

ARMS = {"unweighted", "oracle", "bbse", "bbse-hard", "mle", "conditional"}


def repeat_whose_top_classes_are(classes):
    rng = np.random.default_rng(0)
    labels = np.arange(300) % 3
    probabilities = 0.1 * np.eye(3)[labels] + 0.6 * np.eye(3)[np.take(classes, labels)] + 0.1
    sample = Sample(probabilities, labels)
    return pd.DataFrame(compare(sample, sample, sample, sample, np.ones(3), rng))


def test_a_class_that_is_never_predicted_costs_only_hard_bbse_its_row():
    assert set(repeat_whose_top_classes_are([0, 1, 2])["arm"]) == ARMS
    assert set(repeat_whose_top_classes_are([1, 1, 2])["arm"]) == ARMS - {"bbse-hard"}


def test_the_singular_repeats_are_counted_and_the_figure_draws():
    tops = [[0, 1, 2], [1, 1, 2], [0, 1, 2], [0, 1, 2]]
    trials = pd.concat(
        [repeat_whose_top_classes_are(top).assign(trial=t) for t, top in enumerate(tops)],
        ignore_index=True,
    )
    others = dict.fromkeys(["label_shift/toy", "label_shift/digits"], "not needed")
    (finding,) = describe(PAPER, Evidence({"label_shift/wine": trials}, not_run=others))["findings"]
    assert finding.endswith("no result, in 25%.")
    assert len(methods(trials).axes[0].get_yticklabels()) == len(ARMS)


def test_the_wine_trial_covers_a_table_of_its_form():
    rng = np.random.default_rng(0)
    quality = rng.integers(5, 8, 20_000)
    table = pd.DataFrame(rng.normal(quality[:, None] / 3, size=(20_000, 11))).assign(
        quality=quality
    )
    arms = pd.DataFrame(wine(Streams(0, "wine", 1), table)).set_index("arm")
    # Ten calibration rows of the first class carry 40% of the weight, so one repeat is rough.
    assert arms.loc["oracle", "coverage"] > 0.75
    assert arms.loc["oracle", "size"] < 3
