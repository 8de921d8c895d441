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


def test_each_slider_has_its_label(page):
    for name in ("Tilt", "Miss rate", "Calibration size", "Test point"):
        assert page.get_by_role("slider", name=name).count() == 1


def test_each_move_shows_what_it_says(page):
    def after(move, *outputs):
        page.get_by_role("button", name=move).click()
        texts = (page.inner_text(f"#{output}") for output in outputs)
        return [float(text.replace("∞", "inf").removesuffix("%")) for text in texts]

    coverages, thresholds = (
        [f"unweighted-{x}", f"weighted-{x}"] for x in ("coverage", "threshold")
    )
    assert after("No shift", *coverages) == pytest.approx([0.9, 0.9], abs=0.005)
    plain, weighted, q_plain, q = after("large errors", *coverages, *thresholds)
    assert (plain < 0.85, weighted >= 0.9, q_plain < q < np.inf) == (True, True, True)
    plain, q_plain, q = after("small errors", coverages[0], *thresholds)
    assert (plain > 0.93, q < q_plain) == (True, True)
    assert after("test point out", thresholds[1]) == after("eight", thresholds[0]) == [np.inf]
    assert after("strong", "weighted-infinite")[0] > 25


def test_after_back_the_numbers_are_the_sliders(page):
    page.reload()
    page.fill("#tilt", "-0.5")
    before = page.inner_text("main")
    page.goto("about:blank")
    page.go_back()
    page.wait_for_function("byId('tilt-value').value === '-0.5'", timeout=20_000)
    assert (page.input_value("#tilt"), page.inner_text("main")) == ("-0.5", before)
