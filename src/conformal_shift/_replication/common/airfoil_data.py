"""The airfoil table of Brooks, Pope and Marcolini."""

from importlib.resources import files
from io import BytesIO

import pandas as pd

from conformal_shift._replication.common.sources import Origin, Source

UCI_FILE = Source(
    file="airfoil_self_noise.dat",
    url="https://archive.ics.uci.edu/static/public/291/airfoil+self+noise.zip",
    sha256="74c75fd71783f1e6b71f8a622b993dc592897a97cd689c5090a07147a1b097b3",
)
COLUMNS = ["frequency", "angle", "chord", "velocity", "thickness", "sound"]


def load(origin: Origin) -> pd.DataFrame:
    """The raw columns, the same from the package, a download or a mirror."""
    if origin.offline:
        content = (files("conformal_shift") / "data/airfoil.csv").read_bytes()
        return pd.read_csv(BytesIO(content), dtype=float)
    content = origin.fetch(UCI_FILE)
    return pd.read_csv(BytesIO(content), sep="\t", names=COLUMNS, dtype=float)
