"""From a raw table to the experiment's: transformed, checked and tilted."""

from collections.abc import Callable, Collection, Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from conformal_shift._core.checks import Floats, as_numbers, as_vector
from conformal_shift.datasets import load_airfoil
from conformal_shift.experiment._design import AIRFOIL_TILT, AIRFOIL_TRANSFORMS

TRANSFORMS: dict[str, Callable[[pd.Series], pd.Series]] = {
    "log": np.log,
    "log1p": np.log1p,
    "sqrt": np.sqrt,
    "standardise": lambda column: (column - column.mean()) / column.std(),
    "none": lambda column: column,
}


class Tilted(NamedTuple):
    X: Floats
    y: Floats
    w: Floats  # exp(b . x) at each row, scaled to a largest value of 1
    b: Floats


def prepare(
    raw: pd.DataFrame, response: Any, transforms: Mapping[Any, str], tilted: Collection[Any]
) -> pd.DataFrame:
    """The transformed table, with the response last."""
    for key, names in {"response": [response], "transforms": transforms, "tilt": tilted}.items():
        if unknown := [name for name in names if name not in raw]:
            columns = ", ".join(map(str, raw))
            raise ValueError(f"{key} names {unknown[0]!r}; the columns are {columns}")
    if response in tilted:
        raise ValueError(f"tilt names the response {response!r}: that is not covariate shift")
    data = raw[[*raw.columns.drop(response), response]].copy()
    for name, transform in transforms.items():
        if transform not in TRANSFORMS:
            raise ValueError(f"unknown transform {transform!r}; they are {', '.join(TRANSFORMS)}")
        with np.errstate(all="ignore"):
            data[name] = TRANSFORMS[transform](raw[name])
        if len(bad := raw[name][~np.isfinite(data[name])]):
            raise ValueError(f"cannot apply {transform} to {name!r}, which holds {bad.iloc[0]:g}")
    return data


def tilted(data: pd.DataFrame, tilt: Mapping[Any, float]) -> Tilted:
    """The arrays of a prepared table."""
    values = data.to_numpy(dtype=float)
    X, y = np.ascontiguousarray(values[:, :-1]), values[:, -1]  # trials take whole rows
    b = as_vector([tilt.get(name, 0.0) for name in data.columns[:-1]], "tilt", finite=True)
    w = np.exp(X @ b - (X @ b).max())
    if w.min() == 0:
        raise ValueError(
            "the tilt is so strong that some weights round to 0: standardise or weaken it"
        )
    return Tilted(X, y, w, b)


def tilted_airfoil(raw: pd.DataFrame) -> Tilted:
    """Under the paper's logs and tilt."""
    return tilted(prepare(raw, "sound", AIRFOIL_TRANSFORMS, AIRFOIL_TILT), AIRFOIL_TILT)


def chosen_table(X: Any, y: Any, tilt: Any, transforms: Any) -> tuple[str, Tilted]:
    """From a user's arguments: the pipeline's name for the study, and the table."""
    study = "airfoil" if X is None and y is None else "experiment"
    if study == "airfoil":
        X, y = load_airfoil(return_X_y=True)
        tilt = AIRFOIL_TILT if tilt is None else tilt
        transforms = AIRFOIL_TRANSFORMS if transforms is None else transforms
    if X is None or y is None or not isinstance(tilt, Mapping):
        raise ValueError("give X and y together, and tilt as {column: coefficient}")
    features = pd.DataFrame(X)
    if len(features) < 4 or not features.columns.is_unique:
        raise ValueError("X must have at least 4 rows, and no two columns of one name")
    raw = {
        name: as_numbers(column, f"column {name!r} of X", finite=True)
        for name, column in features.items()
    }
    if (response := getattr(y, "name", None) or "response") in raw:
        raise ValueError(f"X holds the response {response!r}")
    raw[response] = as_vector(y, "y", len(features), finite=True)
    return study, tilted(prepare(pd.DataFrame(raw), response, transforms or {}, tilt), tilt)
