from math import inf

import numpy as np
import pandas as pd
import pytest
from models import GivenProbabilities
from numpy.testing import assert_allclose, assert_array_equal
from scipy.stats import kstest
from sklearn.linear_model import LogisticRegression

from conformal_shift import LabelShiftConformalClassifier, WeightedConformalClassifier
from conformal_shift._core.class_scores import mass_above
from conformal_shift._replication.label_shift.toys import SOURCE, TARGET, draw

ANIMALS = GivenProbabilities(["ant", "bee", "cat"])
X, Y = [[0.4, 0.2, 0.4]] * 19, ["ant", "cat"] * 9 + ["ant"]
PLAIN = {"prefit": True, "conformity_score": "probability"}


def members(model, row):
    return set(model.classes_[model.predict_set([row])[0]].tolist())


def test_each_candidate_class_has_its_own_threshold():
    a = np.array([0.9, 0.8, 0.7, 0.6, 0.8])
    model = LabelShiftConformalClassifier(
        GivenProbabilities([*"AB"]), 0.3, {"B": 4, "A": 1}, **PLAIN
    )
    model.conformalize(np.column_stack([a, 1 - a]), [*"AAAAB"])
    assert model.thresholds().tolist() == [0.8, inf]


def test_a_class_missing_from_calibration_keeps_its_column():
    weighted = WeightedConformalClassifier(ANIMALS, **PLAIN).conformalize(X, Y)
    with pytest.warns(UserWarning, match="bee.*coverage may be poor"):
        unweighted = LabelShiftConformalClassifier(ANIMALS, **PLAIN).conformalize(X, Y)
    conditional = LabelShiftConformalClassifier(ANIMALS, label_conditional=True, **PLAIN)
    with pytest.warns(UserWarning, match="bee.*every set holds it"):
        conditional.conformalize(X, Y)
    for model in (weighted, unweighted, conditional):
        assert members(model, [0.05, 0.5, 0.45]) == {"bee", "cat"}
    assert members(conditional, [1, 0, 0]) == {"ant", "bee"}


@pytest.mark.parametrize("kind", [WeightedConformalClassifier, LabelShiftConformalClassifier])
def test_an_unknown_label_is_named(kind):
    with pytest.raises(ValueError, match="'dog'"):
        kind(ANIMALS, **PLAIN).conformalize(X, [*Y[1:], "dog"])


def test_a_set_may_be_empty_unless_the_top_class_is_forced():
    model = WeightedConformalClassifier(ANIMALS, **PLAIN).conformalize(X, Y)
    assert members(model, [0.3, 0.39, 0.31]) == set()
    assert members(model.set_params(include_top=True), [0.3, 0.39, 0.31]) == {"bee"}
    assert model.predict_set(X, alpha=[0.1, 0.01]).sum(axis=1).tolist() == [[2, 3]] * 19


def test_a_heavy_row_gets_every_class():
    model = WeightedConformalClassifier(ANIMALS, 0.1, lambda X: np.array(X)[:, 1], **PLAIN)
    sets = model.conformalize(X, Y).predict_set([[0.8, 0.2, 0], [0.5, 0.5, 0]])
    assert sets.tolist() == [[True, False, False], [True, True, True]]


@pytest.mark.parametrize("names", [["a", "b"], [False, True], [3, 10], [1.0, 2.0]])
@pytest.mark.parametrize("form", [list, np.array, pd.Series, pd.Categorical])
def test_labels_of_any_type(names, form):
    x = np.random.default_rng(0).normal(size=(80, 1))

    def sets(y):
        model = LabelShiftConformalClassifier(LogisticRegression(), 0.1, "bbse", random_state=0)
        return model.fit(x, y).conformalize(x, y, x[::2]).predict_set(x)

    positions = (x[:, 0] > 0).astype(int)
    assert_array_equal(sets(form([names[i] for i in positions])), sets(positions))


def test_mass_above_by_brute_force():
    p = np.random.default_rng(0).integers(4, size=(200, 5)) / 16  # with ties
    assert_array_equal(mass_above(p), [[row[row > own].sum() for own in row] for row in p])


def calibrated_on_toy(rows, **options):
    rng = np.random.default_rng(0)
    source, target = draw(rows, SOURCE, rng), draw(rows, TARGET, rng)
    model = LabelShiftConformalClassifier(
        GivenProbabilities([0, 1, 2]), prefit=True, random_state=0
    )
    return model.set_params(**options).conformalize(*source, target.probabilities), target


def test_adaptive_scores_of_the_bayes_rule_are_uniform():
    assert kstest(calibrated_on_toy(20_000)[0].scores_, "uniform").pvalue > 1e-3


def test_rows_predicted_one_at_a_time_draw_their_own_uniforms():
    model, target = calibrated_on_toy(100)
    singly = [model.predict_set([row])[0] for row in target.probabilities]
    assert_array_equal(singly, model.predict_set(target.probabilities))


@pytest.mark.parametrize("method", ["bbse", "bbse-hard", "mle", dict(enumerate(TARGET / SOURCE))])
def test_weights_are_recovered_and_the_target_is_covered(method):
    model, target = calibrated_on_toy(100_000, class_weights=method)
    assert_allclose(model.class_weights_, TARGET / SOURCE, rtol=0.08)
    covered = model.predict_set(target.probabilities)[np.arange(100_000), target.labels]
    assert covered.mean() == pytest.approx(0.9, abs=0.006)


def test_label_conditional_sets_cover_each_class():
    model, target = calibrated_on_toy(100_000, label_conditional=True)
    sets = model.predict_set(target.probabilities)
    assert_allclose([sets[target.labels == y, y].mean() for y in range(3)], 0.9, atol=0.014)


def estimated(method, source, target, y="aabb"):
    model = LabelShiftConformalClassifier(GivenProbabilities([*"ab"]), 0.1, method, prefit=True)
    rows = ([[p, 1 - p] for p in probabilities] for probabilities in (source, target))
    return model.conformalize(next(rows), [*y], next(rows)).class_weights_


@pytest.mark.parametrize("method", ["bbse", "bbse-hard", "mle"])
def test_a_perfect_model_gives_the_exact_weights(method):
    assert_allclose(estimated(method, [1, 1, 0, 0], [1, 0, 0, 0]), [0.5, 1.5])


def test_what_can_go_wrong_with_an_estimate_says_what_to_do():
    with pytest.raises(ValueError, match=r"singular.*better model"):
        estimated("bbse", [0.5] * 4, [0.5])
    with pytest.raises(ValueError, match=r"'b'.*add rows"):
        estimated("bbse", [1] * 4, [1], y="aaaa")
    with pytest.warns(UserWarning, match=r"'b'.*negative.*more rows"):
        assert_allclose(estimated("bbse", [0.75, 0.75, 0.25, 0.25], [1]), [3, 0])
