from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from arch import arch_model
from running import Project

from conformal_shift._replication.common import airfoil_data
from conformal_shift._replication.common.claims import Evidence, check_claims, describe
from conformal_shift._replication.common.sources import UCI_FILE, Origin
from conformal_shift._replication.online import (
    airfoil,
    amd,
    bound,
    claims_amd,
    figures_aci as online_aci,
    figures_mvp as online_mvp,
    garch,
    regression,
    returns,
    simulation,
    sorted_scores,
    volatility,
)
from conformal_shift._replication.online.claims import PAPER
from conformal_shift._replication.online.estimators import largest_gaps, quartile_reach
from conformal_shift._replication.online.mean_paths import mean_paths
from conformal_shift._replication.online.ridge import ridge_path, ridge_residuals
from conformal_shift._replication.online.settings import STOCK_FILES
from conformal_shift._replication.online.split import SEED_ROWS, split_conformal
from conformal_shift._replication.pipeline import tables
from conformal_shift._replication.pipeline.gathering import gather_shards
from conformal_shift._replication.pipeline.shards import run_shard
from conformal_shift.experiment._streams import Streams
from conformal_shift.experiment._table import tilted_airfoil

pytestmark = pytest.mark.xdist_group("online studies")
STREAMS = Streams(0, "test", 1)
NO_STOCKS = dict.fromkeys(
    ["online/stocks", "online/stocks_garch", "online/amd", "online/amd_groups"], "no data"
)


def ridge(X, y):
    return np.linalg.solve(X.T @ X + np.eye(X.shape[1]), X.T @ y)


@pytest.fixture(scope="module")
def evidence(tmp_path_factory):
    """Every default study, small, through the pipeline's own files."""
    folder = tmp_path_factory.mktemp("online")
    tables.write(returns.indices(), str(folder / "returns"))
    tables.write(airfoil_data.load(Origin()), str(folder / "raw"))
    plan = {
        "bound": (bound.trial, 1, {}, {"refit_every": 200}),
        "index_garch": (garch.forecast, 3, {"returns": "returns"}, {"refit_every": 125}),
        "index": (volatility.trial, 1, {"forecasts": "index_garch"}, {}),
        "simulation": (simulation.trial, 3, {}, {}),
        "iid": (regression.iid, 3, {}, {"refit_every": 1}),
        "groups": (regression.groups, 2, {}, {"refit_every": 100}),
        "sorted": (sorted_scores.trial, 3, {}, {}),
        "airfoil": (airfoil.trial, 30, {"airfoil": "raw"}, {}),
    }
    for name, (trial, count, inputs, arguments) in plan.items():
        job = SimpleNamespace(
            rule=name,
            input={argument: str(folder / file) for argument, file in inputs.items()},
            output=[str(folder / f"1-{count}.csv")],
            log=[str(folder / "log")],
            wildcards=SimpleNamespace(span=f"1-{count}"),
            params=SimpleNamespace(seed=0, study=name, settings=arguments),
        )
        run_shard(job, trial, *[tilted_airfoil] * (name == "airfoil"))
        gather_shards(job.output, str(folder / name))
    return Evidence(
        {f"online/{name}": tables.read(str(folder / name)) for name in plan},
        {f"online/{name}": steps[-1] for name, steps in plan.items()},
        NO_STOCKS,
    )


def test_a_small_run_proves_the_bound_and_no_more(evidence):
    claims = check_claims(PAPER, evidence)
    expected = {"online/bound": "replicated", **dict.fromkeys(NO_STOCKS, "not run")}
    assert claims["verdict"].tolist() == [expected.get(s, "underpowered") for s in claims["study"]]
    assert "Of 12 GARCH fits to the indices" in " ".join(describe(PAPER, evidence)["findings"])


def test_every_claim_names_its_paper():
    papers = ("Gibbs and Candès (", "Bastani et al. (")
    assert all(any(paper in claim.source for paper in papers) for claim in PAPER.claims)


def test_small_runs_are_near_the_authors_code(evidence):
    claims = check_claims(PAPER, evidence).query(
        'basis in ["authors\' code", "rerun"] and trials > 0'
    )
    assert len(claims) == 17
    np.testing.assert_allclose(claims["ours"], claims["published"], rtol=0.35)
    widths = evidence.trials["online/sorted"].groupby("arm")["width"].mean()
    assert (round(widths["aci"], 4), round(widths["mvp"], 3)) == (1.8388, 0.526)


def test_the_hostile_streams_are_hostile(evidence):
    rounds = evidence.trials["online/bound"].groupby(["stream", "arm"])
    last, levels = rounds["miss_rate"].last(), rounds["level"].agg(["min", "max"])
    assert last["constant", "fixed"] == last["sorted", "fixed"] == last["adversary", "fixed"] == 1
    assert last["drift", "fixed"] > 0.2
    assert levels.loc[("adversary", "aci")].tolist() == pytest.approx([0, 1], abs=0.01)


def test_every_figure_draws(evidence):
    trials = {name.removeprefix("online/"): table for name, table in evidence.trials.items()}
    figures = [
        online_aci.bound(trials["bound"]),
        online_aci.volatility(trials["index"]),
        online_aci.simulation(trials["simulation"]),
        online_mvp.marginal(trials["iid"], trials["sorted"], trials["airfoil"]),
        online_mvp.groups(trials["groups"]),
    ]
    assert all(axes.has_data() or axes.texts for figure in figures for axes in figure.axes)


def test_the_stocks_need_daily_fits(evidence):
    days = evidence.trials["online/index"].assign(
        series=lambda t: t["series"].cat.rename_categories(["AMD", "Nvidia"])
    )
    for fitted, verdict in [(days["fitted"], "not run"), (1, "underpowered")]:
        trials = {**evidence.trials, "online/stocks": days.assign(fitted=fitted)}
        no_amd = {study: why for study, why in NO_STOCKS.items() if "amd" in study}
        claims = check_claims(PAPER, Evidence(trials, evidence.settings, no_amd))
        assert set(claims.loc[claims["claim"].str.startswith("AMD"), "verdict"]) == {verdict}


def test_the_groups_claims_allow_more_frequent_fits_but_not_fewer(evidence):
    for every, note in [(1, ""), (101, "it is about refit_every = 1 to 100, and this run has 101")]:
        settings = {**evidence.settings, "online/groups": {"refit_every": every}}
        paper = replace(PAPER, claims=[c for c in PAPER.claims if "narrower" in c.claim])
        found = check_claims(paper, replace(evidence, settings=settings)).iloc[0]
        assert (found["verdict"] == "not run") == bool(note)
        assert note in found["note"]


def test_local_coverage_is_centred(evidence):
    days = evidence.trials["online/index"].query("series == 'NASDAQ'")
    own = days.query("score == 'normalised' and arm == 'aci'")
    covered = own["covered"].to_numpy()
    expected = [covered[t - 249 : t + 251].mean() for t in range(249, len(own) - 250)]
    assert own["local_coverage"].iloc[249:-250].tolist() == pytest.approx(expected)
    gap = largest_gaps(days, "normalised", "aci").item()
    assert gap == pytest.approx(np.abs(np.array(expected) - 0.9).max())


def test_the_bernoulli_band_of_one_window_is_binomial():
    # Of Binomial(500, 0.1), 93.8% lies within 12 of 50, and 95.6% within 13.
    assert volatility.bernoulli_band(500, STREAMS("band")) == pytest.approx(0.026, abs=0.0021)


def test_a_forecast_with_a_mean_is_archs_own():
    percent = returns.indices()["percent"].to_numpy()[:500] + 5
    for day in (90, 400):
        fit = arch_model(percent, rescale=False).fit(
            first_obs=max(0, day - 100), last_obs=day, disp="off"
        )
        (made,) = garch.forecasts(percent, range(day, day + 1), 1, 100, "constant")
        assert made["forecast"] == pytest.approx(fit.forecast().variance.iloc[0, 0], rel=0.01)


def test_noise_by_group_costs_aci_its_coverage_and_mvp_its_finite_intervals():
    dates = pd.bdate_range("1999-12-01", "2021-02-01").strftime("%Y-%m-%d")
    percent = 4 * STREAMS("returns").normal(size=len(dates))
    table = pd.DataFrame({"series": "AMD", "date": dates, "percent": percent})
    runs = {"online/amd": amd.plain, "online/amd_groups": amd.noisy}
    trials = {s: pd.DataFrame(run(STREAMS, table, 500)).assign(trial=1) for s, run in runs.items()}
    paper = replace(PAPER, claims=claims_amd.CLAIMS, assumes={})
    assert set(check_claims(paper, Evidence(trials))["verdict"]) == {"replicated"}
    groups = trials["online/amd_groups"]
    assert groups.query("arm == 'mvp' and score == 'unnormalised'")["trivial_share"].min() > 0.5
    assert all(axes.has_data() for axes in online_mvp.amd(groups).axes)


def test_a_forecast_is_archs_own_and_sees_no_future():
    table = returns.indices().query("series == 'NASDAQ'").head(garch.HISTORY + 4)
    percent = table["percent"].to_numpy()
    rows = pd.DataFrame(garch.forecast(STREAMS, table, refit_every=3))
    fit = arch_model(percent[: garch.HISTORY], mean="zero").fit(disp="off")
    assert rows["forecast"][0] == pytest.approx(fit.forecast().variance.iloc[-1, 0])
    assert rows["actual"].tolist() == pytest.approx(percent[-4:] ** 2)
    assert rows["failed"].notna().tolist() == [True, False, False, True]
    changed = table.assign(percent=np.r_[percent[:-2], 9, 9])
    later = pd.DataFrame(garch.forecast(STREAMS, changed, refit_every=3))
    assert (later["forecast"] == rows["forecast"]).tolist() == [True, True, True, False]


def test_stock_files_are_read_oldest_first():
    class Files:
        def fetch(self, _source):
            return b"Date, Open, Close\n01/03/00,99,1\n12/31/99,110,1\n12/30/99,100,1\n"

    amd = returns.stocks(Files()).query("series == 'AMD'")
    assert amd["date"].tolist() == ["1999-12-31", "2000-01-03"]
    assert amd["percent"].tolist() == pytest.approx([10, -10])


def test_the_smooth_path_is_the_authors():
    assert mean_paths()["smooth"][[4, 5, 10]] == pytest.approx([0, -0.031777, -0.032566], abs=1e-6)


def test_the_ridge_path_is_a_refit_after_every_row():
    X, y = STREAMS("X").normal(size=(150, 7)), STREAMS("y").normal(size=150)
    expected = [ridge(X[:t], y[:t]) for t in range(151)]
    np.testing.assert_allclose(ridge_path(X, y, np.arange(len(y) + 1)), expected, atol=1e-10)
    residuals = y - (X * expected[:-1]).sum(axis=1)
    np.testing.assert_allclose(ridge_residuals(X, y), residuals, atol=1e-10)


@pytest.mark.parametrize("every", [1, 7])
def test_the_split_baseline_is_the_plain_loop(every):
    X, y = STREAMS("X").normal(size=(90, 4)), STREAMS("y").normal(size=90)
    members = np.column_stack([np.ones(90, bool), X[:, 0] > 0])
    run = split_conformal(X, y, members, every)
    calibration, train = list(range(SEED_ROWS)), []
    for t, row in enumerate(range(SEED_ROWS, 90)):
        if t % every == 0:
            theta = ridge(X[train], y[train])
            scores = np.abs(y - X @ theta)[calibration]
            parts = [scores[member] for member in members[calibration].T]
            q = [np.quantile(s, min(1, -(-9 * (len(s) + 1) // 10) / len(s))) for s in parts]
        assert run.thresholds[t] == pytest.approx(q)
        assert run.residuals[t] == pytest.approx(y[row] - X[row] @ theta)
        (train if t % 2 else calibration).append(row)


def test_quartile_reach_takes_the_widest_group():
    coverage = {"all": [0, 9, 20, 40, 90], "g0": [0, 1, 2, 3, 4], "g1": [0, 1, 2, 7, 8]}
    trials = pd.DataFrame(coverage).reset_index(names="trial")
    trials = trials.melt("trial", var_name="group", value_name="coverage").assign(arm="mvp")
    assert quartile_reach("mvp")(trials).value == 5


def test_the_stocks_are_planned_only_with_their_files(tmp_path):
    project, mirror = Project(tmp_path), tmp_path / "mirror"
    default = project.planned("online")
    assert {"run_online_index_garch", "draw_online_figures", "check_online_claims"} <= default
    assert not any("stock" in rule for rule in default)
    mirror.mkdir()
    for source in (UCI_FILE, *STOCK_FILES.values()):
        (mirror / source.file).touch()
    assert "run_online_stocks" in project.planned("online", "--config", f"mirror={mirror}")
