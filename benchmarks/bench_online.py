"""The online methods against MAPIE's ACI, on one stream with a window of 1250."""

import tracemalloc
import warnings
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from mapie.regression import TimeSeriesRegressor
from sklearn.dummy import DummyRegressor
from timing import Row, seconds

from conformal_shift.online import ACI, MVP, DtACI

ALPHA, GAMMA, WINDOW = 0.1, 0.005, 1250
PEER_ROUNDS, SHORT, LONG, CHUNK = 500, 10**5, 10**6, 10**4
TURNS = 5

FIRST, STREAM = np.split(np.random.default_rng(0).beta(2, 5, WINDOW + LONG), [WINDOW])
METHODS = {
    "ACI": partial(ACI, ALPHA, GAMMA, WINDOW, scores=FIRST),
    "DtACI": partial(DtACI, ALPHA, WINDOW, scores=FIRST),
    "MVP": partial(MVP, ALPHA, groups=1, buckets=40),
}


def peer_seconds(ask: bool) -> float:
    """A round of MAPIE: ask for the interval, move the level, and slide the window.

    Its model predicts 0, so it costs next to nothing and the scores are the stream itself.
    """
    X = np.zeros((WINDOW, 1))
    model = DummyRegressor(strategy="constant", constant=0).fit(X, FIRST)
    peer = TimeSeriesRegressor(model, method="aci", cv="prefit").fit(X, FIRST)

    def play() -> None:
        for y in STREAM[:PEER_ROUNDS, None]:
            if ask:
                peer.predict(X[:1], confidence_level=1 - ALPHA, allow_infinite_bounds=True)
            peer.adapt_conformal_inference(X[:1], y, gamma=GAMMA, confidence_level=1 - ALPHA)
            peer.update(X[:1], y)

    with warnings.catch_warnings(action="ignore"):
        return seconds(play) / PEER_ROUNDS


def stepped(make: Callable[[], Any], rounds: int) -> None:
    method = make()
    for score in STREAM[:rounds].tolist():
        method.threshold()
        method.update(score)


def whole_array(make: Callable[[], Any], rounds: int) -> None:
    make().run(STREAM[:rounds])


PATHS = {"stepped": stepped, "whole array": whole_array}


def seconds_a_round(path: str, name: str, rounds: int) -> float:
    PATHS[path](METHODS[name], 10)  # compile
    return seconds(partial(PATHS[path], METHODS[name], rounds)) / rounds


def peak_kibibytes(name: str, rounds: int) -> float:
    """While the stream arrives in chunks whose thresholds are not kept."""
    tracemalloc.start()
    method = METHODS[name]()
    for start in range(0, rounds, CHUNK):
        method.run(STREAM[start : start + CHUNK])
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 2**10


def measure() -> list[Row]:
    sides = {
        ("MAPIE", "asked"): partial(peer_seconds, ask=True),
        ("MAPIE", "unasked"): partial(peer_seconds, ask=False),
    }
    sides |= {(n, p): partial(seconds_a_round, p, n, SHORT) for n in METHODS for p in PATHS}
    # In turns, so that a slow spell of the machine cannot fall on one side alone.
    turns = [{side: timed() for side, timed in sides.items()} for _ in range(TURNS)]
    short = {side: min(turn[side] for turn in turns) for side in sides}
    peer, unasked = short.pop(("MAPIE", "asked")), short.pop(("MAPIE", "unasked"))
    rows = [
        Row("MAPIE's ACI, a round", f"{1e6 * peer:.0f} µs"),
        Row("The same, never asked for its interval", f"{1e6 * unasked:.0f} µs"),
    ]
    for (name, path), ours in short.items():
        rows.append(Row(f"{name}, {path}, a round", f"{1e6 * ours:.2f} µs"))
        rows.append(Row(f"{name}, {path}, times faster", f"{peer / ours:.0f}"))
    for name, path in [("ACI", "stepped"), *((name, "whole array") for name in METHODS)]:
        growth = seconds_a_round(path, name, LONG) / short[name, path]
        rows.append(Row(f"{name}, {path}, a round of 10^6 over 10^5", f"{growth:.2f}"))
    for name in METHODS:
        peaks = " and ".join(f"{peak_kibibytes(name, rounds):.0f}" for rounds in (SHORT, LONG))
        rows.append(Row(f"{name}, memory over 10^5 and 10^6 rounds", f"{peaks} KiB"))
    return rows
