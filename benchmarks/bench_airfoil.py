"""A trial of the airfoil experiment against scikit-learn's two forests, on one core."""

from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import numpy as np
from sklearn.ensemble import RandomForestClassifier
from timing import Row, seconds, snakemake

from conformal_shift._replication.common import airfoil_data
from conformal_shift._replication.common.sources import Origin
from conformal_shift._replication.pipeline.log import total_cost
from conformal_shift.experiment._forest import forest_odds
from conformal_shift.experiment._table import tilted_airfoil
from conformal_shift.experiment._trial import draw_split

FOREST_TRIALS = 8
SHARD = 1250


def peer(source: np.ndarray, target: np.ndarray) -> None:
    is_target = np.arange(len(source) + len(target)) >= len(source)
    forest = RandomForestClassifier(500, max_features=2, oob_score=True)
    forest.fit(np.vstack([source, target]), is_target)


def forest_times() -> tuple[float, float]:
    """Median seconds for a trial's two forests: (theirs, ours), timed in turn on the same rows."""
    X, _, w, _ = tilted_airfoil(airfoil_data.load(Origin()))
    forest_odds(X[:9], X[:9], 0)  # compile
    theirs, ours = [], []
    for trial in range(FOREST_TRIALS):
        train, *samples = (X[rows] for rows in draw_split(w, np.random.default_rng(trial)))
        theirs.append(sum(seconds(partial(peer, train, s), 1) for s in samples))
        ours.append(sum(seconds(partial(forest_odds, train, s, trial), 1) for s in samples))
    return median(theirs), median(ours)


def job_costs() -> dict[str, dict[str, float] | None]:
    """The cost of each job of one real shard, files included."""
    with TemporaryDirectory() as folder:
        settings = f"airfoil={{trials: {SHARD}, shard_size: {SHARD}}}"
        snakemake(folder, "--cores", "1", "results/airfoil/trials.csv", "--config", settings)
        logs = Path(folder).glob("logs/airfoil/*/*.log")
        return {log.parent.name: total_cost([log]) for log in logs}


def measure() -> list[Row]:
    theirs, ours = forest_times()
    costs = job_costs()
    per_trial = {
        step: costs[step]["seconds"] / SHARD for step in ("split", "logistic_ratios", "conformal")
    }
    return [
        Row("scikit-learn, a trial's two forests", f"{theirs:.2f} s"),
        Row("Our two forests", f"{1000 * ours:.1f} ms"),
        Row("Forests, times faster", f"{theirs / ours:.0f}"),
        *(Row(f"The {step} job, a trial", f"{1000 * s:.1f} ms") for step, s in per_trial.items()),
        Row("Those three, as a share of the peer", f"1/{theirs / sum(per_trial.values()):.0f}"),
        Row("Largest job", f"{max(cost['mebibytes'] for cost in costs.values()):.0f} MiB"),
    ]
