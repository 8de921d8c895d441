"""The airfoil table of Brooks, Pope and Marcolini."""

from io import BytesIO

import pandas as pd

from conformal_shift._replication.common.sources import UCI_FILE, Origin
from conformal_shift.datasets import load_airfoil


def load(origin: Origin) -> pd.DataFrame:
    """The raw columns, the same from the package, a download or a mirror."""
    bundled = pd.concat(load_airfoil(return_X_y=True), axis=1)
    if origin.offline:
        return bundled
    return pd.read_csv(BytesIO(origin.fetch(UCI_FILE)), sep="\t", names=list(bundled), dtype=float)
