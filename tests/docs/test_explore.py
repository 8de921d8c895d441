import json

import numpy as np
import pytest
from browser import opened
from running import ROOT
from scipy import stats

from conformal_shift import conformal_threshold, diagnose_weights

pytestmark = pytest.mark.xdist_group("explore")


@pytest.fixture(scope="module")
def page():
    with opened(ROOT / "docs/explore.html") as page:
        yield page


@pytest.fixture(scope="module")
def draws(page):
    """For each trial: calibration x and scores in the order drawn, and the target's noise."""
    trials = json.loads(page.evaluate("JSON.stringify(TRIALS)"))
    rows = [sorted(trial["calibration"], key=lambda row: row["index"]) for trial in trials]
    x, scores = (
        np.array([[row[key] for row in trial] for trial in rows]) for key in ("x", "score")
    )
    return x, scores, np.array([trial["target"] for trial in trials])


def from_library(draws, tilt, power, alpha, size, point):
    x, scores, target = draws[0][:, :size], draws[1][:, :size], draws[2] + tilt
    w, w_target, w_point = (np.exp(power * values) for values in (x, target, point))
    q = np.array(
        [conformal_threshold(s, alpha, *ws) for s, *ws in zip(scores, w, w_target, strict=True)]
    )
    coverages = stats.expon(scale=np.exp(target / 2)).cdf(q).mean(axis=1)
    return {
        "mass": f"{w_point / (w[0].sum() + w_point):.4f}",
        "threshold": f"{conformal_threshold(scores[0], alpha, w[0], w_point):.3f}".replace(
            "inf", "∞"
        ),
        "size": f"{diagnose_weights(w[0], w_target[0], alpha).effective_sample_size:.1f}",
        "coverage": f"{coverages.mean():.4f}",
        "error": f"{stats.sem(coverages):.4f}",
        "infinite": f"{np.isinf(q).mean():.2%}",
    }


@pytest.mark.parametrize(
    ("tilt", "alpha", "size", "point"),
    [(1, 0.1, 100, 2), (0, 0.1, 9, 0), (0, 0.45, 99, 0), (-1.5, 0.3, 500, 1), (2, 0.01, 5, 4)],
)
def test_the_page_shows_the_librarys_numbers(page, draws, tilt, alpha, size, point):
    for slider, value in {"tilt": tilt, "alpha": alpha, "size": size, "point": point}.items():
        page.fill(f"#{slider}", str(value))
    for arm, power in {"weighted": tilt, "unweighted": 0}.items():
        expected = from_library(draws, tilt, power, alpha, size, point)
        assert {key: page.inner_text(f"#{arm}-{key}") for key in expected} == expected


def test_the_draws_follow_the_stated_laws(draws):
    x, scores, target = (values.ravel() for values in draws)
    for sample, law in [(x, "norm"), (target, "norm"), (scores / np.exp(x / 2), "expon")]:
        assert stats.kstest(sample, law).pvalue > 0.001


def test_moving_a_slider_redraws_both_figures(page):
    page.reload()
    before = [page.inner_html(figure) for figure in ("#distribution", "#histogram")]
    page.press("#tilt", "ArrowRight")
    assert page.inner_text("#tilt-value") == "1.1"
    assert page.inner_html("#distribution") != before[0]
    assert page.inner_html("#histogram") != before[1]
