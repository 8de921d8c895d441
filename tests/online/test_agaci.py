import numpy as np
import pytest

from conformal_shift import online
from conformal_shift.online import AgACI

GAMMAS = 0.001 * 2.0 ** np.arange(8)
STREAM = np.random.default_rng(0).normal(np.repeat([0, 3, -2, 0], 100))


def plain_levels(betas, alpha):
    theta, p, (V, M, L, eta) = np.full(8, alpha), np.full(8, 1 / 8), np.zeros((4, 8))
    for beta in betas:
        yield (level := p @ theta)
        loss = ((level > beta) - alpha) * (theta - level)
        V, M = V + loss**2, np.maximum(M, abs(loss))
        B = 2 ** (np.ceil(np.log2(M + 0.001)) + 1)
        L = L + (loss * (1 + eta * loss) + B * (eta * loss > 0.5)) / 2
        with np.errstate(divide="ignore"):
            eta = np.minimum(1 / B, np.sqrt(np.log(8) / V))
        p = eta * np.exp(-eta * L) / (eta @ np.exp(-eta * L))
        theta = theta + GAMMAS * (alpha - (theta > beta))


def test_both_paths_are_the_formula():
    pasts = [(STREAM[max(0, t - 60) : t], STREAM[t]) for t in range(1, len(STREAM))]
    betas = [1 - np.sum(past < score) / (len(past) + 1) - 1e-12 for past, score in pasts]
    stepped, levels, thresholds = AgACI(0.1, 60), [], []
    for score in STREAM:
        levels.append(stepped.level)
        thresholds.append(stepped.threshold())
        stepped.update(score)
    np.testing.assert_allclose(levels[1:], list(plain_levels(betas, 0.1)), atol=1e-9)
    assert AgACI(0.1, 60).run(STREAM).tolist() == thresholds


def test_one_expert_is_aci():
    shared = {"alpha": 0.2, "window": 19, "scores": [0]}
    expected = online.ACI(gamma=0.05, **shared).run(STREAM.round())
    assert AgACI(gammas=[0.05], **shared).run(STREAM.round()).tolist() == expected.tolist()


@pytest.mark.parametrize("stop", [0, 150])
def test_a_saved_state_continues_exactly(stop, tmp_path):
    method = AgACI(0.2, 50, gammas=[0.01, 0.1])
    method.run(STREAM[:stop])
    method.save(tmp_path / "state.json")
    loaded = online.load(tmp_path / "state.json")
    assert loaded.run(STREAM[stop:]).tolist() == method.run(STREAM[stop:]).tolist()
