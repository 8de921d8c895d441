"""A raw table to the experiment's: transformed, checked, with the response last."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np
import pandas as pd

TRANSFORMS: dict[str, Callable[[pd.Series], pd.Series]] = {
    "log": np.log,
    "log1p": np.log1p,
    "sqrt": np.sqrt,
    "standardise": lambda column: (column - column.mean()) / column.std(),
    "none": lambda column: column,
}


def prepare(
    raw: pd.DataFrame, response: str, transforms: Mapping[str, str], tilted: Sequence[str]
) -> pd.DataFrame:
    for key, names in {"response": [response], "transforms": transforms, "tilt": tilted}.items():
        if unknown := [name for name in names if name not in raw]:
            raise ValueError(f"{key} names {unknown[0]!r}; the columns are {', '.join(raw)}")
    if response in tilted:
        raise ValueError(f"tilt names the response {response!r}: that is not covariate shift")
    data = raw[[*raw.columns.drop(response), response]].copy()
    for name, transform in transforms.items():
        with np.errstate(all="ignore"):
            data[name] = TRANSFORMS[transform](raw[name])
        if len(bad := raw[name][~np.isfinite(data[name])]):
            raise ValueError(f"cannot apply {transform} to {name!r}, which holds {bad.iloc[0]:g}")
    return data
