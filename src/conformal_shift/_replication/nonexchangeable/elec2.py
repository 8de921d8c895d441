"""Electricity sent between New South Wales and Victoria, from their prices and demands."""

from collections.abc import Iterator
from io import BytesIO
from typing import Any

import numpy as np
import pandas as pd

from conformal_shift._replication.common.sources import Origin
from conformal_shift._replication.nonexchangeable.arms import run_arms
from conformal_shift._replication.nonexchangeable.settings import ELEC2
from conformal_shift.experiment._streams import Streams

FEATURES = ["nswprice", "nswdemand", "vicprice", "vicdemand"]
UNRECORDED = 17_760  # the first rows, in which the transfer hardly varies
PERMUTATION_SEED = 98765  # the authors'. Some other orders give an infinite mean width


def load(origin: Origin) -> pd.DataFrame:
    """The half-hours from 9:00 to 12:00."""
    table = pd.read_csv(BytesIO(origin.fetch(ELEC2))).iloc[UNRECORDED:]
    return table.query("0.37 < period < 0.5")[[*FEATURES, "transfer"]]


def trial(streams: Streams, table: pd.DataFrame) -> Iterator[dict[str, Any]]:
    X, y = table[FEATURES].to_numpy(), table["transfer"].to_numpy()
    permuted = np.random.RandomState(PERMUTATION_SEED).permutation(len(y))
    for setting, order in {"original": np.arange(len(y)), "permuted": permuted}.items():
        yield from run_arms(setting, X[order], y[order], streams(f"{setting} swaps"), stretch=1)
