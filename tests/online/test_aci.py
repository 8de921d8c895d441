from fractions import Fraction
from math import ceil, inf, isnan, nan

import numpy as np
import pytest
from hypothesis import given, strategies as st

from conformal_shift.online import ACI, load

# Small whole numbers make ties; the floats reach the ends of their range.
SCORES = st.integers(-3, 3).map(float) | st.floats(allow_nan=False, allow_infinity=False)
ALPHAS = st.sampled_from([0.1, 0.7, 0.025, 0.005]) | st.floats(0.001, 0.999)
GAMMAS = st.sampled_from([0.005, 0.1, 0.5, 2]) | st.floats(0.001, 3)
STARTS = st.sampled_from([0, 1, 0.3]) | st.floats(0, 1)
WINDOWS = st.none() | st.integers(1, 20)


def exact(number):
    return Fraction(str(number))


def conformal_quantile(scores, level):
    rank = ceil((1 - level) * (len(scores) + 1))
    return -inf if rank < 1 else inf if rank > len(scores) else sorted(scores)[rank - 1]


def plain_aci(stream, alpha, gamma, window, start, past=(), fixed=False):
    level, past, thresholds = exact(start), list(past), []
    for score in stream:
        kept = past if fixed or window is None else past[-window:]
        thresholds.append(conformal_quantile(kept, level))
        level += exact(gamma) * (exact(alpha) - (score > thresholds[-1]))
        past += [] if fixed else [score]
    return thresholds, level


def stepped(method, stream):
    thresholds = []
    for score in stream:
        thresholds.append(method.threshold())
        method.update(score)
    return thresholds


@given(
    st.lists(SCORES, max_size=80),
    ALPHAS,
    GAMMAS,
    WINDOWS,
    STARTS,
    st.lists(SCORES, max_size=30),
    st.booleans(),
)
def test_both_paths_are_the_formula(stream, alpha, gamma, window, start, past, fixed):
    thresholds, level = plain_aci(stream, alpha, gamma, window, start, past, fixed)
    one, all_ = (ACI(alpha, gamma, window, start, scores=past, fixed=fixed) for _ in range(2))
    assert stepped(one, stream) == all_.run(stream).tolist() == thresholds
    assert one.level == all_.level == float(level)
    assert one.misses == all_.misses == sum(s > q for s, q in zip(stream, thresholds, strict=True))


@given(
    st.lists(SCORES | st.sampled_from(["miss", "hit"]), min_size=1, max_size=150),
    ALPHAS,
    GAMMAS,
    WINDOWS,
    STARTS,
)
def test_the_identity_and_the_bound_hold_in_every_round(moves, alpha, gamma, window, start):
    aci, misses = ACI(alpha, gamma, window, start), 0
    alpha, gamma, start = map(exact, (alpha, gamma, start))
    for T, move in enumerate(moves, 1):
        q = aci.threshold()
        wanted = {"miss": np.nextafter(min(q, 1e300), inf), "hit": q}.get(move, move)
        score = float(np.clip(wanted, -1e308, 1e308))
        aci.update(score)
        misses += score > q
        gap, bound = Fraction(misses, T) - alpha, (max(start, 1 - start) + gamma) / (gamma * T)
        assert aci.level == float(start - gamma * T * gap)
        assert -float(gamma) <= aci.level <= 1 + float(gamma)
        assert abs(gap) <= bound
        assert (aci.miss_rate, aci.bound) == (misses / T, pytest.approx(float(bound)))


@pytest.mark.parametrize("window", [257, None])
def test_a_deep_window_keeps_its_order(window):
    rng = np.random.default_rng(0)
    stream = np.r_[rng.integers(9, size=400), np.arange(300), -np.arange(300), rng.normal(size=400)]
    expected = plain_aci(stream.tolist(), 0.3, 0.05, window, 0.3)[0]
    aci = ACI(0.3, 0.05, window)
    assert (
        np.concatenate([aci.run(part) for part in np.array_split(stream, 7)]).tolist() == expected
    )


@pytest.mark.parametrize("momentum", [0, 0.95])
def test_the_authors_variant_interpolates(momentum):
    stream = np.random.default_rng(1).normal(np.linspace(0, 3, 400))
    level, errors, expected = 0.2, [], []
    for t, score in enumerate(stream):
        usable = t > 0 and level >= 0
        expected.append(np.quantile(stream[max(0, t - 50) : t], 1 - level) if usable else inf)
        errors.append(score > expected[-1])
        level += 0.013 * (0.2 - np.average(errors, weights=momentum ** np.arange(t, -1, -1)))
    one, all_ = (ACI(0.2, 0.013, 50, momentum=momentum, quantile="interpolated") for _ in range(2))
    assert stepped(one, stream) == all_.run(stream).tolist() == pytest.approx(expected, abs=1e-12)
    assert one.level == all_.level == pytest.approx(level)


def test_momentum_with_the_conformal_quantile():
    aci = ACI(0.2, 0.1, scores=range(1, 11), fixed=True, momentum=0.5)
    assert aci.run([100, 0]).tolist() == [9, 10]
    assert aci.level == pytest.approx(0.12 + 0.1 * (0.2 - 0.5 / 1.5))
    assert aci.bound == inf


def test_a_worked_example_singly_in_a_batch_and_across_saves(tmp_path):
    aci, levels, thresholds = ACI(0.2, 0.1, scores=range(1, 11), fixed=True), [], []
    batch = ACI(0.2, 0.1, scores=range(1, 11), fixed=True).run([100, 100, 100, 0])
    for score in [100, 100, 100, 0]:
        levels.append(aci.level)
        thresholds += stepped(aci, [score])
        aci.save(tmp_path / "aci.json")
        aci = load(tmp_path / "aci.json")
    assert [*levels, aci.level] == [0.2, 0.12, 0.04, 0.06, 0.08]
    assert thresholds == batch.tolist() == [9, 10, inf, inf]


def test_an_unclipped_level_survives_a_stream_beyond_every_calibration_score():
    aci = ACI(0.1, 0.1, scores=np.linspace(0, 1, 100), fixed=True)
    aci.run(np.full(5000, 10))
    assert abs(aci.miss_rate - 0.1) <= aci.bound == pytest.approx(0.002)


def test_a_tie_is_covered():
    aci = ACI(scores=range(1, 10))
    aci.update(aci.threshold())
    assert aci.misses == 0


@pytest.mark.parametrize(("alpha", "rank"), [(0.025, 195), (0.005, 199), (0.7, 60)])
def test_alpha_is_used_as_given(alpha, rank):
    assert ACI(alpha, scores=range(1, 200)).threshold() == rank


def test_before_any_round():
    aci = ACI()
    assert (aci.threshold(), aci.level, aci.bound) == (inf, 0.1, inf)
    assert isnan(aci.miss_rate)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("alpha", 90),
        ("gamma", -0.1),
        ("gamma", nan),
        ("window", 0),
        ("window", 2.5),
        ("initial_alpha", 1.1),
        ("momentum", 2),
        ("quantile", "linear"),
        ("scores", [1, nan]),
    ],
)
def test_a_bad_setting_is_named(name, value):
    with pytest.raises(ValueError, match=name):
        ACI(**{name: value})
