from math import log2, sinh, sqrt

import numpy as np
import pytest
from hypothesis import given, settings, strategies as st

from conformal_shift.online import MVP, rescale, unscale


def plain_mvp(scores, members, coins, alpha, m, r, eta, normalised):
    V, n = np.zeros((2, members.shape[1], m))
    thresholds = []

    def pull(g, i):
        f = sqrt(n[g, i] + 1) * log2(n[g, i] + 2) if normalised else 1
        return 2 * sinh(eta * V[g, i] / f) / f

    for score, member, u in zip(scores, members, coins, strict=True):
        C = [sum(pull(g, i) for g in np.flatnonzero(member)) for i in range(m)]
        if i := next((i for i in range(1, m) if C[i - 1] * C[i] <= 0), None):
            p = abs(C[i]) / (abs(C[i - 1]) + abs(C[i])) if C[i - 1] or C[i] else 1
            q, bucket = (i / m - 1 / (r * m), i - 1) if u <= p else (i / m, i)
        else:
            q, bucket = (1, m - 1) if C[0] < 0 else (0, 0)
        n[member, bucket] += 1
        V[member, bucket] += alpha - (score > q)
        thresholds.append(q)
    return thresholds


@settings(max_examples=40)
@given(
    st.integers(0, 2**32),
    st.sampled_from([0.1, 0.125, 0.5]),
    st.integers(1, 4),
    st.integers(2, 8),
    st.booleans(),
    st.sampled_from([(0, 1), (0, 0.02), (0.97, 1)]),
)
def test_both_paths_are_the_formula(seed, alpha, groups, m, normalised, span):
    rng = np.random.default_rng([seed, 1])
    scores, members = rng.uniform(*span, 120), rng.random((120, groups)) < 0.5
    members[~members.any(axis=1), 0] = True
    coins = np.random.Generator(np.random.PCG64(seed).jumped()).random(120)
    expected = plain_mvp(scores, members, coins, alpha, m, 100, 0.3, normalised)
    options = {"resolution": 100, "eta": 0.3, "normalised": normalised, "seed": seed}
    one, all_ = (MVP(alpha, groups, m, **options) for _ in range(2))
    assert all_.run(scores, members).tolist() == expected
    for score, member, q in zip(scores, members, expected, strict=True):
        assert one.threshold(member) == q
        one.update(score, member)
    assert one.misses == all_.misses == np.sum(scores > expected)


def test_extreme_scores_reach_the_extreme_thresholds():
    assert 0 in MVP(buckets=4).run(np.full(80, 0.01))
    assert 1 in MVP(buckets=4).run(np.full(80, 0.99))


def test_overlapping_groups_are_each_covered_even_if_the_data_share_the_coins_seed():
    rng = np.random.default_rng(0)
    noisy, other = rng.random((2, 50_000)) < 0.5
    members = np.column_stack([noisy, ~noisy, other, ~other])
    scores = rng.random(50_000) * np.where(noisy, 0.9, 0.3)
    covered = scores <= MVP(groups=4, seed=0).run(scores, members)
    assert [covered[rows].mean() for rows in members.T] == pytest.approx([0.9] * 4, abs=0.02)
    assert (scores <= MVP().run(scores))[noisy].mean() < 0.85


def test_a_long_one_sided_stream_does_not_overflow():
    mvp = MVP(buckets=2, eta=50, normalised=False)
    mvp.run(np.zeros(5000))
    assert (mvp.run(np.ones(5000))[-100:] >= 0.49).any()


@pytest.mark.parametrize("score", [-0.001, 1.001])
def test_a_score_outside_the_unit_interval_is_refused(score):
    mvp = MVP()
    with pytest.raises(ValueError, match="rescale"):
        mvp.run([0.5, score])
    with pytest.raises(ValueError, match="rescale"):
        mvp.update(score)
    assert mvp.run([0.3] * 50).tolist() == MVP().run([0.3] * 50).tolist()


@pytest.mark.parametrize("groups", [None, [True], [0, 2], [False, False]])
def test_bad_groups_are_refused(groups):
    with pytest.raises(ValueError, match="groups"):
        MVP(groups=2).update(0.5, groups)


def test_rescaling_and_back():
    assert unscale(rescale([0, 0.5, 7])) == pytest.approx([0, 0.5, 7])
    assert unscale(1) == np.inf
    with pytest.raises(ValueError, match="scores"):
        rescale(-1)
    with pytest.raises(ValueError, match="thresholds"):
        unscale(1.5)
