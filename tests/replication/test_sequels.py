"""The studies beyond exchangeability and of the jackknife, at small sizes."""

import numpy as np
import pandas as pd
import pytest
from running import Project
from sklearn.linear_model import LinearRegression

from conformal_shift import FullNonExchangeableRegressor
from conformal_shift._replication.common import airfoil_data
from conformal_shift._replication.common.claims import Evidence, check_claims, describe
from conformal_shift._replication.common.sources import Origin
from conformal_shift._replication.jackknife import airfoil, figures as jackknife_figures, sizes
from conformal_shift._replication.jackknife.claims import PAPER as JACKKNIFE
from conformal_shift._replication.nonexchangeable import elec2, figures, simulation
from conformal_shift._replication.nonexchangeable.claims import PAPER as BEYOND
from conformal_shift.experiment._streams import Streams
from conformal_shift.experiment._table import tilted_airfoil

AIRFOIL = tilted_airfoil(airfoil_data.load(Origin()))


def run(trial, count, *given):
    tables = [pd.DataFrame(trial(Streams(0, "test", n + 1), *given)) for n in range(count)]
    return pd.concat(table.assign(trial=n + 1) for n, table in enumerate(tables))


def test_the_simulations_are_near_the_saved_outputs():
    trials = run(simulation.trial, 4)
    evidence = Evidence({"nonexchangeable/simulation": trials}, {}, {"nonexchangeable/elec2": "no"})
    claims = check_claims(BEYOND, evidence)
    assert claims["verdict"].tolist() == ["underpowered"] * 18 + ["not run"] * 12
    found = claims.head(18)
    np.testing.assert_allclose(found["ours"][::2], found["published"][::2], atol=0.02)
    np.testing.assert_allclose(found["ours"][1::2], found["published"][1::2], rtol=0.05)
    assert describe(BEYOND, evidence)["findings"]
    assert all(axes.has_data() for axes in figures.simulation(trials).axes)


def test_a_round_of_elec2_is_the_public_estimators():
    rows = np.random.default_rng(0).random((420, 5))
    trials = run(elec2.trial, 2, pd.DataFrame(rows, columns=[*elec2.FEATURES, "transfer"]))
    model = FullNonExchangeableRegressor(LinearRegression(fit_intercept=False), decay=0.99)
    interval = model.fit(rows[:149, :4], rows[:149, 4]).predict_interval(rows[[149], :4])
    found = trials.query("setting == 'original' and arm == 'nexcp_ls' and round == 150")
    assert found["width"].tolist() == pytest.approx([np.ptp(interval)] * 2)
    evidence = Evidence({"nonexchangeable/elec2": trials}, {}, {"nonexchangeable/simulation": "no"})
    verdicts = check_claims(BEYOND, evidence)["verdict"].tolist()
    assert verdicts[19::2] == ["differs", "differs", "underpowered"] * 2  # these are not its rows
    assert all(axes.has_data() for axes in figures.elec2(trials).axes)


def test_elec2_keeps_the_late_mornings_of_the_recorded_days():
    table = pd.DataFrame(0, range(48 * 372), elec2.FEATURES)
    table = table.assign(period=table.index % 48 / 47, transfer=table.index)

    class Files:
        def fetch(self, _source):
            return table.to_csv(index=False).encode()

    kept = [48 * day + half_hour for day in (370, 371) for half_hour in range(18, 24)]
    assert elec2.load(Files())["transfer"].tolist() == kept


def test_the_rows_of_the_jackknife_experiment_are_the_authors():
    train, test = airfoil.draw_rows(AIRFOIL.w**airfoil.STRENGTH, np.random.RandomState(0))
    assert (train[:3].tolist(), test[:3].tolist()) == ([968, 9, 1468], [29, 69, 109])
    assert (len(train), len(test)) == (200, 651)
    assert not set(train) & set(test)


def test_the_jackknife_arms_are_added_and_change_no_other(monkeypatch):
    monkeypatch.setattr(airfoil, "FOREST", LinearRegression())
    short, long = (run(airfoil.trial, 3, AIRFOIL, more) for more in (False, True))
    assert long.query("arm.str.startswith('cv')").equals(short)
    coverage = long.groupby("arm")["coverage"].mean()
    assert coverage["jackknife_oracle"] > coverage["jackknife_unweighted"] + 0.03
    small = run(sizes.trial, 2, AIRFOIL)
    for trials, left_out in [(short, 6), (long, 0)]:
        evidence = Evidence({"jackknife/airfoil": trials, "jackknife/sizes": small})
        claims = check_claims(JACKKNIFE, evidence)
        assert claims["note"].str.contains("leave_one_out").sum() == left_out
    assert len(describe(JACKKNIFE, evidence)["findings"]) == 2
    infinite = small.query("setting == 'shift'").groupby("arm")["infinite_share"].mean()
    assert 0 < infinite["jackknife"] == infinite["cv"] < infinite["split"]
    drawn = [jackknife_figures.airfoil(long), jackknife_figures.sizes(small)]
    assert all(axes.has_data() or axes.texts for figure in drawn for axes in figure.axes)


def test_the_full_config_leaves_no_study_out(tmp_path):
    planned = Project(tmp_path).planned("--configfile", "config/full.yaml")
    studies = ["nonexchangeable_elec2", "jackknife_airfoil", "online_amd", "label_shift_wine"]
    assert {f"run_{study}" for study in studies} <= planned
