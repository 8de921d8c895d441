"""Conformal PID against its equations, and its bounds against an adversary."""

from math import inf, log, pi, tan

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from conformal_shift.online import PID, load

rng = np.random.default_rng(0)
SCORES, CASTS = rng.normal(np.linspace(0, 5, 200)), rng.normal(size=200)


def by_the_equations(s, d, alpha, rate, W, K, C, h):
    """With rounds counted from 1, and every sum made anew."""
    q, p = list(d[:h]), 0
    for t in range(h + 1, len(s) + 1):
        u = t - h
        err, window = s[:u] > np.array(q[:u]), s[max(u - 1 - W, 0) : u - 1]
        p += rate * (np.ptp(window) if len(window) else 1) * (err[-1] - alpha)
        angle = np.sum(err[:-1] - alpha) * log(u) / (C * u)
        q.append(p + d[t - 1] + (K * tan(angle) if abs(angle) < pi / 2 else inf * angle))
    return q


@pytest.mark.parametrize("delay", [1, 4])
@pytest.mark.parametrize(("rate", "K", "C"), [(0.1, 0, 1), (0.1, 2, 1), (0, 0.2, 0.2)])
def test_thresholds_follow_the_equations(rate, K, C, delay):
    found = PID(0.1, rate, 20, gain=K, saturation=C, delay=delay).run(SCORES, CASTS)
    assert_allclose(found, by_the_equations(SCORES, CASTS, 0.1, rate, 20, K, C, delay), 1e-9)


@pytest.mark.parametrize("delay", [1, 7])
@pytest.mark.parametrize("settings", [{}, {"rate": 0}, {"window": None, "gain": 0, "rate": 0.5}])
@pytest.mark.parametrize(
    "adversary",
    [
        lambda t, q: 0.0,
        lambda t, q: 3.0,
        lambda t, q: min(max(q, -5) + 1e-6, 5),
        lambda t, q: 1.2**t,
        lambda t, q: -(1.2**t),
        lambda t, q: 5.0 * (t // 100 % 2),
    ],
)
def test_the_bound_holds_in_every_round(adversary, settings, delay):
    pid = PID(saturation=0.2, delay=delay, **settings)
    for t in range(500):
        pid.update(adversary(t, pid.threshold()))
        assert abs(pid.miss_rate - 0.1) <= pid.bound
    assert pid.bound < inf


def test_equal_scores_do_not_freeze_the_tracker():
    assert np.mean(PID(gain=0).run(np.full(1000, 1e6)) >= 1e6) > 0.85


def test_the_defaults_work_in_any_unit():
    assert_array_equal(PID().run(SCORES / 2**30), PID().run(SCORES) / 2**30)


def test_a_threshold_is_fixed_at_its_issue_and_survives_saving(tmp_path):
    whole, pid = (PID(rate=0, gain=0.2, saturation=0.2, delay=4) for _ in range(2))
    expected = whole.run(SCORES)
    stop = int(np.isinf(expected).argmax())
    assert stop > 0
    pid.run(SCORES[:stop])
    assert_array_equal([pid.threshold(ahead=k) for k in range(4)], expected[stop : stop + 4])
    pid.save(tmp_path / "pid.json")
    assert "Infinity" not in (tmp_path / "pid.json").read_text()
    assert_array_equal(load(tmp_path / "pid.json").run(SCORES[stop:]), expected[stop:])


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda pid: PID(saturation=0), "saturation"),
        (lambda pid: PID(delay=0), "delay"),
        (lambda pid: pid.threshold(ahead=1), "ahead"),
        (lambda pid: pid.update(1, np.nan), "scorecast"),
        (lambda pid: pid.run([1, 2], [0]), "scorecasts"),
    ],
)
def test_bad_arguments_are_named_and_change_nothing(call, message):
    with pytest.raises(ValueError, match=message):
        call(pid := PID())
    assert pid.rounds == 0


def test_saving_keeps_a_link_and_the_permissions(tmp_path):
    real, link = tmp_path / "real.json", tmp_path / "link.json"
    real.touch(0o600)
    link.symlink_to(real.name)
    PID(alpha=0.3).save(link)
    assert link.is_symlink()
    assert (load(real).alpha, real.stat().st_mode & 0o777) == (0.3, 0o600)
