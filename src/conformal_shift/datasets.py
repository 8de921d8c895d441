"""The data that ship with the package."""

from importlib.resources import files
from typing import Any

import pandas as pd

__all__ = ["load_airfoil"]


def load_airfoil(*, return_X_y: bool = False) -> Any:
    """The 1503 rows of Airfoil Self-Noise, by Brooks, Pope and Marcolini (1989), under CC BY 4.0.

    The columns are raw: frequency (Hz), angle (degrees), chord (m), velocity (m/s) and thickness
    (m). The response is sound (dB).

    Args:
        return_X_y: Return the features and the response alone.

    Returns:
        A DataFrame and a Series if `return_X_y`. Otherwise scikit-learn's `Bunch`, with these as
            `data` and `target`, both together as `frame`, and the source as `DESCR`.

    Examples:
        >>> X, y = load_airfoil(return_X_y=True)
        >>> X.shape, y.name
        ((1503, 5), 'sound')
    """
    folder = files("conformal_shift") / "data"
    with (folder / "airfoil.csv").open("rb") as file:
        frame = pd.read_csv(file, dtype=float)
    X, y = frame.drop(columns="sound"), frame["sound"]
    if return_X_y:
        return X, y
    from sklearn.utils import Bunch  # slow to import

    source = (folder / "LICENSE.txt").read_text("utf-8")
    return Bunch(data=X, target=y, frame=frame, feature_names=list(X), DESCR=source)
