"""The `online` command and its state file."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings, strategies as st
from numpy.testing import assert_array_equal
from own import command, contents, error_of

from conformal_shift._cli.online.ledger import Ledger, Settings
from conformal_shift._cli.online.series import Series
from conformal_shift._cli.online.tracking import track
from conformal_shift.online import ACI, DtACI

METHODS = ["aci", "dtaci", "mvp"]
COLUMNS = ["--forecast", "forecast", "--outcome", "sales", "--out", "out"]
STATE = ["--time", "day", "--state", "state.json"]
ERRORS = np.abs(np.random.default_rng(0).normal(size=3000)) * np.linspace(1, 3, 3000)
DAYS = pd.DataFrame(
    {"day": pd.date_range("2024-01-01", periods=60), "forecast": 0.0, "sales": ERRORS[:60]}
)
FIRST_RELEASE = (
    '{"format": "conformal-shift online ledger", "version": 1, "settings": {"method": "aci", '
    '"alpha": 0.5, "gamma": 0.005, "window": 1250, "seed": 0}, "dated": true, '
    '"times": [19720.0, 19721.0, 19722.0], "errors": [3.0, 1.0, 2.0]}'
)


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def online(table, *more):
    table.to_csv("table.csv", index=False)
    return command("online", "--table", "table.csv", *COLUMNS, *more)


def written():
    return pd.read_csv("out/intervals.csv", engine="pyarrow")


def empty(method):
    chosen = Settings(method=method, alpha=0.1, gamma=0.005, window=1250, seed=0)
    return Ledger(settings=chosen, dated=False, times=[], errors=[])


def series(errors, start=0):
    return Series(start + np.arange(len(errors), dtype=float), False, np.zeros(len(errors)), errors)


@pytest.mark.parametrize(("method", "kind"), [("aci", ACI), ("dtaci", DtACI)])
def test_intervals_are_the_library_s_and_unknown_outcomes_teach_nothing(method, kind):
    errors, stepped, expected = ERRORS[:200].copy(), kind(), []
    errors[[50, 198, 199]] = np.nan
    for error in errors:
        expected.append(stepped.threshold())
        if not np.isnan(error):
            stepped.update(error)
    assert_array_equal(track(empty(method), series(errors)).columns["upper"], expected)


def test_mvp_covers_in_any_unit():
    small, large = (track(empty("mvp"), series(ERRORS * unit)) for unit in (1, 2**20))
    assert_array_equal(small.intervals * 2**20, large.intervals)
    assert np.mean(small.columns["upper"] >= ERRORS) == pytest.approx(0.9, abs=0.02)


@settings(max_examples=40)
@given(st.sampled_from(METHODS), st.integers(1, 199), st.integers(0, 199), st.integers(0, 3))
def test_two_overlapping_runs_equal_one(method, stop, overlap, digits):
    errors, start = ERRORS[:200].round(digits), max(stop - overlap, 0)
    whole = track(empty(method), series(errors))
    first = track(empty(method), series(np.append(errors[:stop], np.nan)))
    saved = Ledger.model_validate_json(first.ledger.model_dump_json())
    second = track(saved, series(errors[start:], start))
    assert_array_equal(first.intervals, whole.intervals[: stop + 1])
    assert_array_equal(second.intervals, whole.intervals[start:])
    assert second.ledger == whole.ledger


def test_a_late_outcome_counts_once_and_changes_no_past_interval():
    first = track(empty("aci"), series(np.where(np.arange(60) == 30, np.nan, ERRORS[:60])))
    second = track(first.ledger, series(ERRORS[:60]))
    assert np.flatnonzero(second.new).tolist() == [30]
    assert_array_equal(second.intervals, first.intervals)
    assert track(second.ledger, series(ERRORS[:60])).ledger == second.ledger


def test_a_state_file_continues_with_its_settings_and_counts_nothing_twice():
    online(DAYS[:40], *STATE, "--method", "dtaci", "--alpha", "0.2")
    assert "20 new, 60 in all" in online(DAYS[30:][::-1], *STATE).output
    assert_array_equal(written()["upper"][::-1], DtACI(0.2).run(ERRORS[:60])[30:])
    before = contents(Path("out")), Path("state.json").read_bytes()
    revised = DAYS.assign(sales=DAYS["sales"].mask(DAYS.index == 58, 99))
    result = online(revised[30:][::-1], *STATE)
    assert "0 new, 60 in all" in result.stdout
    assert "Row 3 was counted earlier" in result.stderr
    assert Path("state.json").read_bytes() == before[1]
    assert contents(Path("out"))["coverage.png"] == before[0]["coverage.png"]


def test_the_first_release_s_state_still_loads():
    Path("state.json").write_text(FIRST_RELEASE)
    online(DAYS[:1].assign(sales=np.nan), *STATE)
    assert written()[["lower", "upper"]].to_numpy().tolist() == [[-2, 2]]


def test_a_table_with_no_outcome_yet_gets_infinite_intervals():
    assert online(DAYS.assign(sales=np.nan)).exit_code == 0
    assert set(written()["upper"]) == {np.inf}


@pytest.mark.parametrize(
    ("table", "more", "state", "message"),
    [
        (DAYS, STATE[2:], {}, "--state needs --time"),
        (DAYS, [*STATE, "--alpha", "0.1"], {}, "was started with --alpha 0.5"),
        (DAYS, [*STATE, "--state", "table.csv"], {}, "is an input"),
        (DAYS, STATE, {"version": 2}, "from a newer release"),
        (DAYS, STATE, {"errors": [1.0]}, "is damaged"),
        (DAYS, ["--method", "mvp", "--gamma", "0.1"], {}, "--gamma does not apply"),
        (DAYS.assign(day=range(60)), STATE, {}, "are dates, but the table's are numbers"),
        (DAYS.iloc[[0, 1, 1]], STATE, {}, "row 4: '2024-01-02' is an earlier row's time"),
        (DAYS.assign(forecast=np.nan), STATE, {}, "every row needs a forecast"),
    ],
)
def test_bad_input_gets_one_line_and_changes_nothing(table, more, state, message):
    Path("state.json").write_text(before := json.dumps(json.loads(FIRST_RELEASE) | state))
    assert message in error_of(online(table, *more))
    assert Path("state.json").read_text() == before
    assert not Path("out").exists()
