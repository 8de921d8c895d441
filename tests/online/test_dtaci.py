from math import ceil, inf, log, sqrt

import numpy as np
import pytest

from conformal_shift.online import ACI, DtACI

GAMMAS = 0.001 * 2.0 ** np.arange(8)
STREAM = np.random.default_rng(0).normal(np.repeat([0, 3, -2, 0], 100))


def bisected_beta(past, score):
    low, high = 0, 1
    for _ in range(10):
        middle = (low + high) / 2
        low, high = (middle, high) if np.quantile(past, 1 - middle) >= score else (low, middle)
    return (low + high) / 2


def conformal_beta(past, score):
    """The levels that cover are those strictly below 1 - (scores below) / (n + 1)."""
    return 1 - np.sum(past < score) / (len(past) + 1) - 1e-12


def plain_levels(betas, alpha, horizon, adaptive):
    k, squares, played = len(GAMMAS), [], []
    theta, p, sigma = np.full(k, alpha), np.full(k, 1 / k), 1 / (2 * horizon)
    eta = sqrt(3 * (log(2 * k * horizon) + 1) / (horizon * alpha**2 * (1 - alpha) ** 2))
    for beta in betas:
        played.append((p @ theta, p @ GAMMAS))
        loss = alpha * (beta - theta) + np.maximum(theta - beta, 0)
        if adaptive and len(squares) >= horizon:
            eta = sqrt((log(2 * k * horizon) + 1) / sum(squares[-horizon:]))
        squares.append((p @ loss) ** 2)
        w = p * np.exp(-eta * loss)
        p = (1 - sigma) * w / w.sum() + sigma / k
        theta = theta + GAMMAS * (alpha - (theta > beta))
    return played


@pytest.mark.parametrize(
    ("quantile", "beta", "adaptive"),
    [
        ("conformal", conformal_beta, False),
        ("conformal", conformal_beta, True),
        ("interpolated", bisected_beta, False),
    ],
)
def test_both_paths_are_the_formula(quantile, beta, adaptive):
    betas = [beta(STREAM[max(0, t - 60) : t], STREAM[t]) for t in range(1, len(STREAM))]
    one, all_ = (
        DtACI(0.1, 60, horizon=50, adaptive_eta=adaptive, quantile=quantile) for _ in range(2)
    )
    played, thresholds = [], []
    for score in STREAM:
        played.append((one.level, one.mean_gamma))
        thresholds.append(one.threshold())
        one.update(score)
    np.testing.assert_allclose(played[1:], plain_levels(betas, 0.1, 50, adaptive), atol=1e-9)
    assert all_.run(STREAM).tolist() == thresholds
    assert (all_.level, all_.misses) == (one.level, np.sum(thresholds < STREAM))


def test_the_threshold_is_the_conformal_quantile_at_the_mean_level():
    dtaci = DtACI(window=None)
    for t, score in enumerate(STREAM):
        rank = ceil((1 - dtaci.level) * (t + 1))
        assert dtaci.threshold() == (inf if rank > t else np.sort(STREAM[:t])[rank - 1])
        dtaci.update(score)


def test_one_expert_is_aci_even_with_ties():
    stream, shared = STREAM.round(), {"alpha": 0.2, "window": 19, "scores": [0]}
    expected = ACI(gamma=0.05, **shared).run(stream)
    assert DtACI(gammas=[0.05], **shared).run(stream).tolist() == expected.tolist()


@pytest.mark.parametrize("quantile", ["conformal", "interpolated"])
def test_a_tie_is_covered_for_the_experts_too(quantile):
    dtaci = DtACI(scores=np.ones(100), quantile=quantile)
    dtaci.run(np.ones(10))
    assert dtaci.misses == 0
    assert dtaci.level > 0.1


def test_the_default_rate_is_the_papers():
    assert DtACI().eta == pytest.approx(2.7199, abs=5e-5)


@pytest.mark.parametrize(
    ("name", "value"), [("gammas", []), ("gammas", [0.1, -1]), ("horizon", 0), ("eta", -1)]
)
def test_a_bad_setting_is_named(name, value):
    with pytest.raises(ValueError, match=name):
        DtACI(**{name: value})
