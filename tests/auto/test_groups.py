"""Rows that belong together."""

import numpy as np
import pandas as pd
import pytest

from conformal_shift import AutoConformalRegressor
from conformal_shift._auto.groups import copies, joined
from conformal_shift._auto.predictors import draw_folds

TREES = {"model": "trees", "ratio": "none", "score_type": "absolute"}


def patients(count, visits, jitter=0.0):
    rng = np.random.default_rng(count)
    table = pd.DataFrame(rng.normal(size=(count, 4)), columns=list("abcd"))
    table = table.assign(patient=table.index, y=table["a"] + 3 * rng.normal(size=count))
    table = table.loc[table.index.repeat(visits)].reset_index(drop=True)
    table[list("abcd")] += jitter * rng.normal(size=(len(table), 4))
    return table


def diagnosed(labelled, groups=None, **options):
    target, columns = patients(1000, 1), [*"abcd", *[groups] * isinstance(groups, str)]
    model = AutoConformalRegressor(**TREES | options)
    return model.fit(labelled[columns], labelled["y"], target, groups=groups).diagnose(
        target, y=target["y"]
    )


@pytest.mark.parametrize("options", [{}, {"delta": 0.5}], ids=str)
def test_copies_count_once(options):
    found = diagnosed(patients(200, 5), **options)
    assert found.coverage > 0.84
    assert found.effective_sample_size == pytest.approx(100 if options else 200)


def test_declared_groups_stay_together():
    labelled = patients(200, 6, jitter=0.02)
    assert diagnosed(labelled, "patient").coverage > 0.84
    assert diagnosed(labelled, labelled["patient"].to_numpy()).coverage > 0.84


def test_undeclared_groups_are_kept_together_or_get_a_warning():
    alike = patients(200, 6).assign(d=np.random.default_rng(0).normal(size=1200))
    found = diagnosed(alike)
    assert found.coverage > 0.84
    assert "--group" in found.warnings[0]
    assert any("near copies" in text for text in diagnosed(patients(200, 6, jitter=0.02)).warnings)
    assert "--group" not in " ".join(diagnosed(patients(600, 1)).warnings)


def test_rows_that_recur_by_chance_are_no_copies():
    X = np.random.default_rng(0).integers(3, size=(500, 3)).astype(float)
    assert len(set(copies(X[:, :2], X[:, 2]))) == 500


def test_no_fold_parts_a_group():
    assert joined(np.array([0, 0, 1, 2]), np.array([0, 1, 1, 2])).tolist() == [0, 0, 0, 1]
    for rows, count in [(50, 2), (500, 40), (30_000, 900)]:
        groups = np.arange(rows) % count
        folds = pd.Series(draw_folds(groups, np.random.default_rng(0)))
        assert folds.groupby(groups).nunique().max() == 1 < folds.nunique()


def test_one_group_is_refused():
    with pytest.raises(ValueError, match="too few to fit on some"):
        diagnosed(patients(50, 1), np.zeros(50))
