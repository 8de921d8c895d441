"""The airfoil shift at other strengths, and weighted by the wrong power of the true ratio."""

from collections.abc import Iterator
from typing import Any

from conformal_shift.experiment._arms import Arm, run_arms
from conformal_shift.experiment._streams import Streams
from conformal_shift.experiment._table import Tilted
from conformal_shift.experiment._trial import Trial, draw_split

ALPHA = 0.1
POWERS = (0.0, 0.5, 1.0, 1.5, 2.0)
ARM = Arm("shift", weights="oracle", halving="halves")


def trial(streams: Streams, airfoil: Tilted) -> Iterator[dict[str, Any]]:
    X, y, w, b = airfoil
    # Each starts the same stream, so all strengths share one train set.
    splits = {power: draw_split(w**power, streams("split")) for power in POWERS}
    for power in POWERS:
        arms = {"unweighted": (power, 0), "true": (power, power), "misspecified": (1, power)}
        for arm, (true, assumed) in arms.items():
            believed = Trial(streams, X, y, w**assumed, assumed * b, *splits[true])
            yield {"arm": arm, "power": power} | run_arms(believed, {arm: ARM}, ALPHA, {})[0]
