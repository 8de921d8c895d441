"""What the marks show, on tables whose answers are known, and that figures depend on data alone."""

import matplotlib as mpl
import numpy as np
import pandas as pd
import pytest

from conformal_shift._display import marks, style
from conformal_shift._replication.airfoil import figures as airfoil
from conformal_shift._replication.theory import figures as theory

pytestmark = pytest.mark.filterwarnings("error")
ARMS = {"absent": "Absent", "b": "B", "a": "A"}


def drawn(mark, a, b):
    arm = pd.Categorical(["a"] * len(a) + ["b"] * len(b) + ["unlisted"])
    axes = style.panels(1, 1, 2)[1][0, 0]
    mark(axes, pd.DataFrame({"arm": arm, "x": [*a, *b, 0.0]}), "x", ARMS)
    assert [label.get_text() for label in axes.get_yticklabels()] == ["Absent", "B", "A"]
    assert axes.get_ylim() == (2.5, -0.5)
    return axes


def trials(arms, count):
    rng, size = np.random.default_rng(0), len(arms) * count
    values = {"coverage": rng.uniform(0.8, 1, size), "median_length": rng.uniform(10, 20, size)}
    return pd.DataFrame({"arm": pd.Categorical(arms * count), "infinite_share": 0.1, **values})


def test_a_box_spans_the_quartiles_of_the_finite_values():
    (box,) = drawn(marks.boxes, [1, 2, 3, 4, 5, np.inf], [np.inf]).patches
    assert box.get_path().get_extents().extents == pytest.approx([2, 1.7, 4, 2.3])


def test_boxes_keep_their_rows_when_nothing_is_finite():
    axes = drawn(marks.boxes, [np.inf], [np.inf])
    assert not axes.patches
    assert [text.get_text() for text in axes.texts] == ["always infinite"] * 2


def test_a_bar_is_the_mean_share_in_percent():
    axes = drawn(marks.share_bars, [0.1, 0.4], [0])
    assert {round(label.xy[1]): label.get_text() for label in axes.texts} == {1: "0", 2: "25%"}


def test_shares_that_are_all_zero_are_told_in_words():
    axes, zeros = style.panels(1, 1, 2)[1][0, 0], pd.DataFrame({"arm": ["a", "b"], "x": 0.0})
    marks.share_bars(axes, zeros, "x", ARMS, xlabel="Infinite (%)")
    assert (axes.axison, axes.texts[0].get_text()) == (False, "Infinite:\nnone in any trial")


def test_a_point_has_two_standard_errors():
    lines = drawn(marks.mean_points, [1, 3], [2]).lines
    x = np.concatenate([line.get_xdata() for line in lines])
    assert (np.nanmin(x), np.nanmax(x)) == pytest.approx((0, 4))


def test_a_density_counts_the_trials_beyond_its_axis():
    lengths = {"arm": "no_shift", "median_length": [10, 11, 12, np.inf]}
    (area,) = airfoil.length(pd.DataFrame(lengths), 40).axes[0].collections
    x, y = area.get_paths()[0].vertices.T
    assert abs(np.trapezoid(y, x)) == pytest.approx(0.75)


@pytest.mark.parametrize("length", [15.0, np.inf])
def test_one_trial_of_one_arm_draws(length):
    table = trials(["shift_oracle"], 1).assign(median_length=length)
    (entry,) = airfoil.length(table, None).axes[0].get_legend().texts
    assert f"median {length}" in entry.get_text()
    assert airfoil.coverage(table, 0.1).axes[0].collections
    assert not airfoil.no_shift(table, 0.1).axes


def test_a_figure_is_the_same_to_the_byte_under_any_matplotlibrc(tmp_path):
    def files(settings):
        paths = [tmp_path / "figure.png", tmp_path / "figure.pdf"]
        with mpl.rc_context(settings), style.styled():
            style.save(theory.clusters(trials(["mixture", "exact"], 30)), map(str, paths))
        return [path.read_bytes() for path in paths]

    assert files({}) == files({"axes.grid": True, "font.family": "serif", "text.usetex": True})


def test_a_shifted_sample_of_one_value_is_still_drawn():
    rows = {"sample": ["test"] * 20 + ["shift"] * 5, "value": [*range(20), *[3] * 5]}
    bottom = airfoil.tilt(pd.DataFrame(rows).assign(feature="x", response=0.0), "y", {}).axes[1]
    areas = [sum(bar.get_width() * bar.get_height() for bar in bars) for bars in bottom.containers]
    assert areas == pytest.approx([1, 1])
