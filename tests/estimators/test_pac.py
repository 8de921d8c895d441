from fractions import Fraction
from itertools import product
from math import inf

import numpy as np
import oracles
import pytest
from models import GivenProbabilities, constant
from scipy.stats import binomtest, norm

from conformal_shift import ClassifierRatio, PACClassifier, PACRegressor, pac_threshold
from conformal_shift._core.pac_threshold import most_errors, ps_r, ps_w, weight_intervals
from conformal_shift._replication.pac.gaussians import INTERCEPT, NOISE, SLOPE, error_and_size

trivial_allowed = pytest.mark.filterwarnings("ignore:the PAC set is trivial")


@pytest.mark.parametrize(
    ("n", "epsilon", "delta", "right"),
    [
        (50_000, 0.01, 1e-5, 407),
        (50_000, 0.002, 1e-5, 59),
        (10_000, 0.01, 1e-5, 60),
        (1000, 0.1, 0.05, 84),
        (100, 0.1, 0.05, 4),
        (29, 0.1, 0.05, 0),
        (28, 0.1, 0.05, None),
        (1146, 0.01, 1e-5, 0),
        (1145, 0.01, 1e-5, None),
    ],
)
def test_k_star(n, epsilon, delta, right):
    assert most_errors(n, epsilon, delta) == right


def test_too_few_rows_give_the_trivial_set_and_the_number_that_would_do():
    with pytest.warns(UserWarning, match="28 calibration rows are too few.* 29 would do"):
        assert pac_threshold(range(28), 0.1, 0.05) == inf
    assert pac_threshold(range(29), 0.1, 0.05) == 28
    with pytest.warns(UserWarning, match="29 must survive"):
        assert pac_threshold(range(40), 0.1, 0.05, "ps-r", weights=[1] * 40, max_weight=9) == inf


def test_ps_c_divides_epsilon_by_the_bound():
    assert pac_threshold(range(50_000), 0.01, 1e-5, "ps-c", max_weight=5) == 49_999 - 59


def problems(count, rows):
    for rng in map(np.random.default_rng, range(count)):
        low, high = np.sort(rng.random((2, rows)), axis=0)
        yield rng.integers(rows, size=rows).astype(float), low, high, rng.random(rows) ** 2


@trivial_allowed
def test_ps_w_with_degenerate_intervals_is_ps_r():
    pairs = [
        (ps_w(scores, 0.2, 0.1, w, w, 1, v), ps_r(scores, 0.2, 0.1, w, 1, v))
        for scores, w, _, v in problems(300, 30)
    ]
    assert all(first == second for first, second in pairs)
    assert 0 < np.isinf(pairs).mean() < 0.5


@trivial_allowed
def test_the_greedy_worst_case_equals_brute_force():
    def safe(scores, q):
        return oracles.binomial_cdf(int((scores > q).sum()), len(scores), 0.6) <= Fraction("0.3")

    found = []
    for scores, low, high, v in problems(60, 7):
        kept = {tuple(v <= w) for w in product(*zip(low, high, strict=True))}
        right = min((q for q in scores if all(safe(scores[[*k]], q) for k in kept)), default=inf)
        found.append(ps_w(scores, 0.6, 0.3, low, high, 1, v))
        assert found[-1] == right
    assert len(set(found)) > 5


@trivial_allowed
def test_wider_intervals_never_shrink_the_set():
    # Our threshold is the paper's -tau, so "never raise tau" reads "never lower the threshold".
    for scores, low, high, v in problems(200, 100):
        widening = [ps_w(scores, 0.2, 0.1, low * s, high**s, 1, v) for s in (1, 0.7, 0.3)]
        assert widening == sorted(widening)


def test_weight_intervals_are_ratios_of_clopper_pearson_bounds():
    source, target = np.array([30, 70]), np.array([0, 50])
    low, high = weight_intervals(source, target, delta=0.2, slack=0.01)
    for j in range(2):
        p, q = (binomtest(k[j], k.sum()).proportion_ci(1 - 0.2 / 4) for k in (source, target))
        assert low[j] == pytest.approx(max(q.low - 0.01, 0) / (p.high + 0.01))
        assert high[j] == pytest.approx((q.high + 0.01) / (p.low - 0.01))


def test_a_bin_without_source_rows_gives_the_trivial_set_and_says_why():
    bins = {"target_weights": [5] * 50, "training_weights": [1, 5]}
    with pytest.warns(UserWarning, match="no finite bound"):
        assert pac_threshold(range(500), 0.1, 0.1, "ps-w", weights=[1] * 500, **bins) == inf


def narrowing(X):
    return 2 * np.exp(-3 / 8 * X[:, 0] ** 2)  # of N(0, 1) to N(0, 4)


@pytest.mark.parametrize(
    ("options", "safe"),
    [
        ({}, False),
        ({"max_weight": 2}, True),
        ({"density_ratio": narrowing, "max_weight": 2}, True),
        ({"density_ratio": narrowing}, True),
    ],
)
def test_the_guarantee_under_shift(options, safe):
    rng, errors = np.random.default_rng(0), []
    for seed in range(200):
        X, target = rng.normal(0, 2, (3000, 1)), rng.normal(0, 1, (3000, 1))
        model = PACRegressor(constant(0), 0.2, 0.1, prefit=True, random_state=seed, **options)
        model.conformalize(X, np.exp(-np.abs(X[:, 0])), target if options else None)
        errors.append(2 * norm.cdf(-np.log(model.threshold_)) - 1)
    violations = np.mean(np.array(errors) > 0.2)
    assert violations <= 0.1 + 4 * np.sqrt(0.09 / 200) if safe else violations == 1
    assert min(errors) > 0  # so no set is trivial


def test_a_classifier_with_an_estimated_ratio():
    rng = np.random.default_rng(0)
    p, q = rng.beta(4, 2, 20_000), rng.beta(3, 2, 20_000)
    (X, y), (new, truth) = ((np.c_[1 - x, x], 1 * (rng.random(len(x)) < x)) for x in (p, q))
    model = PACClassifier(GivenProbabilities([0, 1]), density_ratio=ClassifierRatio(), prefit=True)
    sets = model.set_params(random_state=0).conformalize(X, y, new).predict_set(new)
    assert 0.9 < sets[np.arange(len(new)), truth].mean() < 0.95


def test_the_studys_integrals_agree_with_a_test_set():
    rng = np.random.default_rng(0)
    x = rng.normal(size=400_000)
    log_odds = SLOPE * x + INTERCEPT + NOISE * rng.normal(size=len(x))
    scores = np.where(rng.logistic(size=len(x)) < 5 * x, -log_odds, log_odds)
    error, size = error_and_size(2.0)
    assert error == pytest.approx((scores > 2).mean(), abs=0.001)
    assert size == pytest.approx((scores <= 2).mean() + (-scores <= 2).mean(), abs=0.003)


@pytest.mark.parametrize(
    ("method", "options", "message"),
    [
        ("wsci", {}, "method must be"),
        ("ps-c", {}, "needs max_weight"),
        ("ps-c", {"max_weight": 0.5}, "at least 1"),
        ("ps-r", {"weights": [1, 3], "max_weight": 2}, "must bound"),
        ("ps-w", {"weights": [1, 3], "training_weights": [1]}, "needs target_weights"),
    ],
)
def test_bad_input_names_the_cause(method, options, message):
    with pytest.raises(ValueError, match=message):
        pac_threshold([1, 2], 0.1, 0.1, method, **options)
