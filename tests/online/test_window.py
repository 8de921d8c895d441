from bisect import bisect_left, insort

import numpy as np
import pytest

from conformal_shift.online._kernels import BLOCK, _count_below, _smallest
from conformal_shift.online._window import Window

ROUNDS = 7 * BLOCK
STREAMS = {
    "random": np.random.default_rng(0).normal(size=ROUNDS),
    "tied": np.random.default_rng(0).integers(3, size=ROUNDS).astype(float),
    "rising": np.arange(float(ROUNDS)),
    "falling": -np.arange(float(ROUNDS)),
}


@pytest.mark.parametrize("stream", STREAMS)
@pytest.mark.parametrize("limit", [1, 5, BLOCK, BLOCK + 1, 3 * BLOCK, 4 * BLOCK - 7, None])
def test_the_window_is_the_sorted_list_of_the_latest_scores(limit, stream):
    scores, size = STREAMS[stream].tolist(), limit or ROUNDS
    window, plain = Window(limit, scores[:9]), sorted(scores[:9][-size:])
    ranks = np.random.default_rng(1).random(ROUNDS)
    for t, score in enumerate(scores[9:], 9):
        arrays = window.values, window.turns
        assert _count_below(*arrays, len(window), score) == bisect_left(plain, score)
        rank = int(ranks[t] * len(plain))
        assert _smallest(*arrays, rank + 1) == plain[rank]
        window.push(score)
        insort(plain, score)
        if t >= size:
            del plain[bisect_left(plain, scores[t - size])]
    assert [_smallest(window.values, window.turns, r + 1) for r in range(len(plain))] == plain
    assert window.oldest_first() == scores[-size:]
