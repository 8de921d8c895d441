from dataclasses import replace
from math import inf
from typing import get_args

import numpy as np
import pandas as pd
import pytest

from conformal_shift import WeightedConformalRegressor
from conformal_shift._replication.airfoil.claims import PAPER
from conformal_shift._replication.common.claims import (
    Basis,
    Claim,
    Evidence,
    check_claims,
    mean_of,
    verdict,
)
from conformal_shift._replication.common.summary import Estimate, mean, median, summarise
from conformal_shift._replication.report import scores
from conformal_shift.experiment import PAPER_ARMS, run_trials

SETTINGS = PAPER.assumes["airfoil"]
CLAIM = Claim(
    study="s",
    claim="c",
    source="",
    basis="printed",
    published=1,
    ours=mean_of("x"),
    full_trials=1000,
)


def oracle_verdicts(trials, **changed):
    rows = run_trials({"shift_oracle": PAPER_ARMS["shift_oracle"]}, trials)
    claims = check_claims(PAPER, Evidence({"airfoil": rows}, {"airfoil": SETTINGS | changed}))
    on = claims["claim"].str.startswith("shift_oracle")
    assert set(claims["verdict"][~on]) == {"not run"}
    return claims["verdict"][on].tolist()


def test_a_full_run_replicates_and_a_short_one_is_underpowered():
    assert oracle_verdicts(5000) == ["replicated"] * 4
    assert oracle_verdicts(200) == ["underpowered"] * 4


def test_an_error_in_the_public_regressor_differs(monkeypatch):
    right = WeightedConformalRegressor.conformalize

    def ignoring_the_weights(self, X, y, X_target=None):
        return right(self.set_params(density_ratio=None), X, y)

    monkeypatch.setattr(WeightedConformalRegressor, "conformalize", ignoring_the_weights)
    assert oracle_verdicts(200) == ["differs"] * 4


def test_the_right_mean_with_the_wrong_spread_differs():
    coverage = np.random.default_rng(0).normal(0.9086, 0.03, 5000)  # the authors' spread is 0.041
    rows = pd.DataFrame({"arm": "shift_oracle", "coverage": coverage, "median_length": 1.0})
    claims = check_claims(PAPER, Evidence({"airfoil": rows}, {"airfoil": SETTINGS}))
    on = claims[claims["claim"].str.contains("shift_oracle.*coverage")]
    assert on["verdict"].tolist() == ["replicated", "differs"]
    assert [bool(reason) for reason in on["reason"]] == [False, True]


def test_the_headline_counts_only_what_authors_printed_plotted_or_saved():
    bases = [*get_args(Basis), "printed"]
    claims = pd.DataFrame({"basis": bases, "verdict": "replicated", "second_hand": False})
    claims.loc[len(bases) - 1, "second_hand"] = True
    assert (scores.score(claims), scores.other_checks(claims)) == ({"replicated": 3}, "5 met")
    assert [count.total() for count in scores.by_kind(claims).values()] == [1] * 8


def test_other_settings_do_not_test_the_paper():
    assert oracle_verdicts(5, alpha=0.2) == ["not run"] * 4


@pytest.mark.parametrize(
    ("relation", "value", "trials", "right"),
    [
        ("=", 1.19, 1000, "replicated"),  # the tolerance is 4 * hypot(0.03, 0.04) = 0.2
        ("=", 0.79, 1000, "differs"),
        ("=", 1.0, 999, "underpowered"),
        ("=", 9.0, 100, "differs"),
        ("=", 9.0, 99, "underpowered"),
        ("=", inf, 1000, "differs"),
        ("<=", 0.0, 1000, "replicated"),
        ("<=", 1.21, 1000, "differs"),
        (">=", 0.81, 1000, "replicated"),
        (">=", 0.79, 1000, "differs"),
        (">", 1.21, 1000, "replicated"),
        (">", 1.19, 1000, "underpowered"),
        ("<", 1.21, 1000, "differs"),
    ],
)
def test_the_rule(relation, value, trials, right):
    claim = replace(CLAIM, relation=relation, published_error=0.04)
    assert verdict(claim, Estimate(value, 0.03, trials)) == right


def test_standard_errors_match_the_normal_laws():
    samples = np.random.default_rng(0).normal(size=(300, 2500))
    assert np.mean([mean(x).standard_error for x in samples]) == pytest.approx(1 / 50, rel=0.01)
    errors = [median(x).standard_error for x in samples]
    assert np.mean(errors) == pytest.approx(np.sqrt(np.pi / 2) / 50, rel=0.03)


def test_a_summary_keeps_infinite_values():
    trials = pd.DataFrame({"trial": [1, 2, 3], "arm": "a", "length": [1, 2, inf]})
    row = summarise(trials, ["arm"]).iloc[0]
    assert (row["metric"], row["trials"], row["mean"], row["median"]) == ("length", 3, inf, 2)
