"""Intervals for tables of forecasts: exact oracles, no leaks, and a state that changes nothing."""

from fractions import Fraction
from math import ceil, inf

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from pandas.testing import assert_frame_equal

from conformal_shift.metrics import interval_score
from conformal_shift.online import ACI, DtACI, forecast_intervals
from conformal_shift.online._forecasts import borrowing, ledger

METHODS = ["aci", "pid", "dtaci", "mvp"]
PANEL = {"series": "shop", "issued": "cutoff"}
ERRORS = np.random.default_rng(0).normal(size=3000) * np.linspace(1, 3, 3000)


def run(table, **more):
    return forecast_intervals(table, **{"forecast": "f", "outcome": "y", "time": "t"} | more)


def single(y, lead=1, f=0.0):
    t = np.arange(len(y))
    return pd.DataFrame({"t": t, "cutoff": t - lead, "f": f, "y": y})


def panel(days=36, leads=(1, 4)):
    """Shops of very different sizes, of which the last opens late."""
    rng, parts = np.random.default_rng(0), []
    for shop, size, opens in [("a", 10, 0), ("b", 1000, 0), ("c", 50, days - 12)]:
        y = rng.normal(size, size / 10, days).round(1)
        parts += [single(y, lead, size).assign(shop=shop)[opens:] for lead in leads]
    return pd.concat(parts, ignore_index=True).sample(frac=1, random_state=0)


def covered(table, found):
    return table["y"].between(*found.intervals.to_numpy().T)


@pytest.mark.parametrize(
    ("method", "kind", "alpha"), [("aci", ACI, 0.1), ("aci", ACI, 1 / 3), ("dtaci", DtACI, 0.1)]
)
def test_one_series_steps_as_the_class_does_and_unknown_outcomes_teach_nothing(method, kind, alpha):
    errors, stepped, expected = ERRORS[:400].round(1), kind(alpha, window=50), []
    errors[[50, 398, 399]] = np.nan
    for error in errors:
        expected.append(q if (q := stepped.threshold()) >= 0 else np.nan)
        if not np.isnan(error):
            stepped.update(abs(error))
    found = run(single(errors), method=method, alpha=alpha, window=50)
    assert_allclose(found.intervals["upper"], expected, 1e-15)


def test_delayed_aci_is_judged_by_the_threshold_of_its_issue():
    scores, h, level, expected = np.abs(ERRORS[:200]), 5, Fraction(1, 5), []
    for t in range(200):
        if t >= h:
            level += Fraction(1, 20) * (Fraction(1, 5) - int(scores[t - h] > expected[t - h]))
        known = sorted(scores[: max(t - h + 1, 0)])
        rank = ceil((1 - level) * (len(known) + 1))
        expected.append(known[rank - 1] if rank <= len(known) else inf)
    found = run(single(ERRORS[:200], h), issued="cutoff", alpha=0.2, gamma=0.05)
    assert_allclose(found.intervals["upper"], expected, 1e-15)


@pytest.mark.parametrize("lead", [1, 30])
@pytest.mark.parametrize("settings", [{"gamma": 0.05}, {"method": "pid"}])
@pytest.mark.parametrize(
    "y",
    [1.1 ** np.arange(2000), np.zeros(2000), np.full(2000, 0.3), np.arange(2000) // 100 % 2 * 1e6],
    ids=["exploding", "exact", "equal", "jumping"],
)
def test_the_stated_bound_holds_on_hostile_streams(y, settings, lead):
    found = run(table := single(y, lead), issued="cutoff", **settings)
    total, T = found.coverage([]).iloc[0], np.arange(1, 2001)
    spare = 18 + lead if "gamma" in settings else np.pi * T / np.log(T.clip(2)) + 2 * (lead + 1)
    assert (np.cumsum(~covered(table, found)) - 0.1 * T <= spare).all()
    assert total["bound"] == pytest.approx(np.max(spare) / 2000)
    assert total["coverage"] == covered(table, found).mean()


@pytest.mark.parametrize(
    ("method", "feed"), [("aci", "by time"), ("pid", "by issue"), *((m, "live") for m in METHODS)]
)
def test_a_day_at_a_time_equals_one_run(method, feed, tmp_path, monkeypatch):
    monkeypatch.setattr(ledger, "BLOCK", 7)  # so that most of the history stays packed
    monkeypatch.setattr(borrowing, "POOL", 9)
    for module in (ledger, borrowing):
        monkeypatch.setattr(module, "REACH", 20)
    table, path = panel(24, (1, 3)), tmp_path / "state.json"
    settings = {"method": method, "alpha": [0.4, 0.25], **PANEL}
    whole = run(table, **settings)
    for day in range(-3, 24):
        due, issued = table[table["t"] == day], table[table["cutoff"] == day]
        live = pd.concat([due, issued.assign(y=np.nan)])
        if len(part := {"by time": due, "by issue": issued, "live": live}[feed]):
            found = run(part, state=path, **settings)
            found.save(path)
            assert_array_equal(found.intervals, whole.intervals.loc[part.index])
            assert found.warnings == []
    again = run(table, state=path, **PANEL)
    assert_array_equal(again.intervals, whole.intervals)
    assert_frame_equal(again.coverage().sort_index(), whole.coverage().sort_index())
    assert again.new_outcomes == 0


@pytest.mark.parametrize("method", METHODS)
def test_an_outcome_changes_no_interval_that_was_issued_before_it(method):
    table = panel(leads=(0, 1, 4))
    before = run(table, method=method, **PANEL).intervals
    for day in (8, 26):
        changed = table.assign(y=table["y"] * np.where(table["t"] >= day, 3, 1))
        after = run(changed, method=method, **PANEL).intervals
        early = (table["cutoff"] < day) | (table["t"] == day)
        assert_frame_equal(after[early], before[early])
        assert not after.equals(before)


def test_an_issued_interval_stands_when_an_earlier_outcome_comes_late():
    table = single(ERRORS[:60], lead=2)
    first = run(table.assign(y=table["y"].mask(table["t"] > 50)), issued="cutoff", method="pid")
    second = run(table, issued="cutoff", state=first)
    assert_frame_equal(second.intervals, first.intervals)
    assert second.coverage()["coverage"].item() == covered(table, first).mean()


def test_a_late_outcome_counts_once_and_changes_no_past_interval():
    table = single(ERRORS[:60])
    first = run(table.assign(y=table["y"].mask(table["t"] == 30)))
    second = run(table, state=first)
    assert_frame_equal(second.intervals, first.intervals)
    assert (second.new_outcomes, run(table, state=second).new_outcomes) == (1, 0)


@pytest.mark.parametrize("method", METHODS)
def test_coverage_holds_in_any_unit_and_with_a_delay(method):
    tables = [single(ERRORS * unit, 3) for unit in (1, 2**20)]
    small, large = (run(table, issued="cutoff", method=method) for table in tables)
    assert_allclose(small.intervals * 2**20, large.intervals)
    assert covered(tables[0], small).mean() == pytest.approx(0.9, abs=0.02)


@pytest.mark.parametrize("method", METHODS)
def test_rounded_outcomes_are_covered_as_reported(method):
    table = single(np.random.default_rng(0).choice([0.2, 0.3, 0.9], 1500), f=0.2)
    found = run(table, method=method)
    assert found.coverage()["coverage"].item() == covered(table, found).mean()
    assert covered(table, found).mean() > 0.88 or method == "mvp"  # which assumes smooth scores


@pytest.mark.parametrize("forecast", ["size", "zero"])
def test_new_series_borrow_finite_intervals_that_cover(forecast):
    rng = np.random.default_rng(0)
    sizes = rng.lognormal(3, 2, 200) if forecast == "size" else np.zeros(200)
    table = pd.concat(
        single(f + (f / 10 or 1) * rng.normal(size=8), f=f).assign(shop=i, t=i + np.arange(8))
        for i, f in enumerate(sizes)
    )
    found, later = run(table, series="shop"), table["shop"] > 10
    assert np.isfinite(found.intervals[later]).all(axis=None)
    assert 0.88 < covered(table, found)[later].mean() < 0.96


def test_coverage_holds_within_each_value():
    table = single(ERRORS * np.tile([1, 1, 1, 5], 750)).assign(hour=np.tile(range(4), 750))
    assert covered(table, run(table))[table["hour"] == 3].mean() < 0.7
    found = run(table, within="hour", method="pid")
    by_hour = covered(table, found).groupby(table["hour"]).mean()
    assert_array_equal(found.coverage("within")["coverage"], by_hour)
    assert_allclose(by_hour, 0.9, atol=0.02)


def test_pid_follows_a_bias_and_soon_forgets_a_wild_outcome():
    table = single(np.where(np.arange(1000) == 300, 1e9, 20 + ERRORS[:1000]))
    aci, pid = (run(table, method=method).intervals[400:] for method in ("aci", "pid"))
    assert (pid["lower"] > 0).all()
    assert 4 * interval_score(table["y"][400:], pid, 0.1) < interval_score(
        table["y"][400:], aci, 0.1
    )


@pytest.mark.parametrize("method", METHODS)
def test_levels_are_nested_and_keep_to_the_limits(method):
    table = single(np.abs(ERRORS[:500]), f=0.5)
    found = run(table, method=method, alpha=[0.1, 0.15], at_least=0, at_most=9).intervals
    assert_array_equal(
        found.filter(like="85"), run(table, method=method, alpha=0.15).intervals.clip(0, 9)
    )
    ends = found[["lower_90", "lower_85", "upper_85", "upper_90"]].dropna()
    assert (np.diff(ends, prepend=0, append=9) >= 0).all()


@pytest.mark.parametrize("frequency", ["MS", "ME", "QS", "h"])
def test_leads_between_dates_are_those_between_steps(frequency):
    table, dates = panel(), pd.date_range("2020-01-01", periods=40, freq=frequency)
    dated = table.assign(t=dates[table["t"] + 4], cutoff=dates[table["cutoff"] + 4].astype(str))
    assert_frame_equal(run(dated, **PANEL).intervals, run(table, **PANEL).intervals)


def test_a_lead_column_serves_business_days():
    table, dates = panel(), pd.bdate_range("2020-01-01", periods=40)
    dated = table.assign(t=dates[table["t"] + 4], cutoff=dates[table["cutoff"] + 4])
    found = run(dated.assign(h=table["t"] - table["cutoff"]), lead="h", **PANEL)
    assert_frame_equal(found.intervals, run(table, **PANEL).intervals)


@pytest.mark.parametrize(("method", "typo"), [("aci", 3711), ("pid", 424)])
def test_a_mistyped_time_freezes_nothing_and_can_be_taken_back(method, typo):
    table = single(ERRORS[:120])
    first = run(table[:60].replace({"t": {59: typo}}), method=method)
    assert f"Row 59 has a time, {typo}, far from" in first.warnings[0]
    later = run(table[60:100], state=first)
    assert f"an outcome at {typo}, far ahead" in later.warnings[0]
    assert_frame_equal(later.intervals, run(table.drop(59), method=method).intervals.loc[60:99])
    mended, clean = run(table, state=later, forget=typo), run(table, method=method)
    assert_frame_equal(mended.intervals, clean.intervals)
    assert_frame_equal(mended.coverage(), clean.coverage())
    assert mended.warnings == []


@pytest.mark.parametrize("right", [10.0, np.nan])
def test_a_revised_row_replaces_the_wrong_one(right):
    table = panel(60)
    row = (table["shop"] == "a") & (table["t"] == 20)
    wrong, table = (table.assign(y=table["y"].mask(row, y)) for y in (1e9, right))
    first = run(wrong, **PANEL)
    assert_frame_equal(run(table, state=first, **PANEL).intervals, first.intervals)
    mended = run(table[row], state=first, revise=True, **PANEL)
    old = table["shop"] != "c"  # what the young shop borrowed has been issued, and stands
    found, clean = (run(table, state=state, **PANEL).intervals[old] for state in (mended, None))
    assert_frame_equal(found, clean)


def test_a_state_notices_another_series():
    first, other = run(single(100 + ERRORS[:50], f=100)), single(ERRORS[:60] + 300, f=300)[50:]
    assert "far from all those in the state" in run(other, state=first).warnings[0]
    with pytest.raises(ValueError, match="'y' where this has 'z'"):
        run(other.rename(columns={"y": "z"}), outcome="z", state=first)


@pytest.mark.parametrize(
    ("change", "more", "message"),
    [
        ({"cutoff": 99}, PANEL, "is later than the time"),
        ({"cutoff": "2024-01-31"}, PANEL, "both hold dates, or both numbers"),
        ({}, {"series": "shop"}, "tell them apart with `issued`"),
        ({"y": inf}, PANEL, "is infinite"),
        ({"t": pd.NaT}, PANEL, "every row needs a time"),
        ({}, {"series": "store"}, "no columns called 'store'"),
        ({}, {"series": "t"}, "named twice"),
        ({}, {"lead": "cutoff"}, "`lead` needs `issued`"),
        ({}, {"alpha": []}, "at least one"),
        ({}, {"at_least": 2, "at_most": 1}, "lower limit must be below"),
        ({}, {"at_least": np.nan}, "must be a finite number"),
        ({}, {"forget": 3}, "`forget` needs `state`"),
    ],
)
def test_bad_input_is_named(change, more, message):
    with pytest.raises(ValueError, match=message):
        run(panel().assign(**change), **more)
