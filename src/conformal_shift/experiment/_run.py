"""The whole experiment in one process. The pipeline runs the same steps, as a rule each."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from conformal_shift._core.checks import as_count, as_level
from conformal_shift.experiment._arms import Arm, Estimated, on_one_halving, run_arms
from conformal_shift.experiment._forest import forest_weights
from conformal_shift.experiment._logistic import logistic_weights
from conformal_shift.experiment._streams import Streams
from conformal_shift.experiment._table import chosen_table
from conformal_shift.experiment._trial import Trial, draw_split


def run_trials(
    arms: Mapping[str, Arm],
    trials: int = 200,
    seed: int = 0,
    alpha: float = 0.1,
    *,
    X: Any = None,
    y: Any = None,
    tilt: Mapping[Any, float] | None = None,
    transforms: Mapping[Any, str] | None = None,
    trees: int = 500,
    shared_halving: bool = False,
) -> pd.DataFrame:
    """Run the arms on the same splits: of airfoil under the paper's tilt, unless others are given.

    An arm's rows depend on the seed, its name and the trial's number, and not on the other arms.

    Args:
        arms: By name; `PAPER_ARMS`, your own, or both.
        trials: The number of trials. The paper has 5000.
        seed: The root of every random stream.
        alpha: The miss rate.
        X: Your own features: a DataFrame or an array of numbers, none missing.
        y: Their responses.
        tilt: By column name or number, its coefficient b in the density ratio exp(b . x).
        transforms: By column, "log", "log1p", "sqrt" or "standardise", applied before all else.
            For airfoil the default is the paper's: the logs of frequency and thickness.
        trees: The size of the forest behind `weights="forest"`.
        shared_halving: All arms fit on one half of the training rows and calibrate on the other,
            which sharpens their differences. In the paper each arm draws its own halves.

    Returns:
        The rows of the pipeline's `trials.csv`: `trial`, `arm`, `coverage`, `median_length` and
            `infinite_share`.

    Examples:
        >>> table = run_trials({"plain": Arm("shift"), "true": Arm("shift", weights="oracle")}, 100)
        >>> table.groupby("arm")["coverage"].mean().round(1).to_dict()
        {'plain': 0.8, 'true': 0.9}
    """
    if not (isinstance(arms, Mapping) and arms and all(isinstance(a, Arm) for a in arms.values())):
        raise ValueError("arms must be a dict from names to Arms, with at least one")
    as_level(alpha)
    seed, trees = as_count(seed, "seed", least=0), as_count(trees, "trees")
    study, table = chosen_table(X, y, tilt, transforms)
    arms = on_one_halving(arms) if shared_halving else arms
    rows = []
    for number in range(1, as_count(trials, "trials") + 1):
        streams = Streams(seed, study, number)
        trial = Trial(streams, *table, *draw_split(table.w, streams("split")))
        estimated = estimates(trial, arms, trees, known={})
        rows += [{"trial": number, **row} for row in run_arms(trial, arms, alpha, estimated)]
    return pd.DataFrame(rows)


def estimates(trial: Trial, arms: Mapping[str, Arm], trees: int, known: Estimated) -> Estimated:
    """The estimated weights that these arms need. Those that are `known` are not fitted again."""
    found = {kind: dict(known.get(kind, {})) for kind in ("logistic", "forest")}
    for arm in arms.values():
        if arm.weights == "logistic" and arm.sample not in found["logistic"]:
            found["logistic"][arm.sample] = logistic_weights(trial, arm.sample)
        if arm.weights == "forest" and arm.sample not in found["forest"]:
            found["forest"][arm.sample] = forest_weights(trial, arm.sample, trees)
    return found
