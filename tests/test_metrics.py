from math import inf, nan

import numpy as np
import pandas as pd
import pytest

from conformal_shift.metrics import coverage, interval_score


def test_intervals_are_closed_and_may_be_infinite_or_empty():
    intervals = [[0, 1], [0, 1], [-inf, inf], [nan, nan], [0, 1]]
    assert coverage([0, 1, 7, 0, 2], intervals) == 3 / 5
    assert coverage(pd.DataFrame({"y": [0, 1, 7, 0, 2]}), pd.DataFrame(intervals)) == 3 / 5


def test_the_interval_score_is_a_sum_of_two_pinball_losses():
    rng = np.random.default_rng(0)
    y, ends = rng.normal(size=200), np.sort(rng.normal(size=(200, 2)))
    errors, levels = y[:, None] - ends, np.array([0.1, 0.9])
    pinball = np.maximum(levels * errors, (levels - 1) * errors).sum(axis=1)
    assert interval_score(y, ends, 0.2) == pytest.approx(2 / 0.2 * pinball.mean())


@pytest.mark.parametrize("ends", [[-inf, inf], [0, inf], [nan, nan]])
def test_an_infinite_or_empty_interval_scores_infinity(ends):
    assert interval_score([0, 0], [[0, 1], ends], 0.1) == inf


@pytest.mark.parametrize(
    ("y", "intervals", "message"),
    [
        ([1, 2], [[0, 1]], "2 values for 1 rows"),
        ([nan], [[0, 1]], "y must not hold NaN"),
        ([1], [[1, 0]], "lower, upper"),
        ([1], [[nan, 0]], "lower, upper"),
        ([1], np.zeros((1, 2, 3)), "shape"),
        ([], np.zeros((0, 2)), "shape"),
    ],
)
def test_bad_input_is_named(y, intervals, message):
    with pytest.raises(ValueError, match=message):
        coverage(y, intervals)
