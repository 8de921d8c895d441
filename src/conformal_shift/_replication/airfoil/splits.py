"""Step 1 of a trial: the train, test and shift rows."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from conformal_shift._replication.common.streams import Streams
from conformal_shift._replication.common.tilting import Rows, arrays, draw_split


def split(streams: Streams, data: pd.DataFrame, tilt: Mapping[str, float]) -> dict[str, Rows]:
    _, _, w = arrays(data, tilt)
    if w.min() == 0:
        raise ValueError(
            "the tilt is so strong that some weights round to 0: standardise or weaken it"
        )
    drawn = draw_split(w, streams("split"))
    return {name: rows.astype(np.int32) for name, rows in drawn._asdict().items()}


def tilted_features(
    streams: Streams, data: pd.DataFrame, tilt: Mapping[str, float]
) -> pd.DataFrame:
    """One trial's test and shift rows, as a tidy table of each tilted feature and the response."""
    rows = split(streams, data, tilt)
    return pd.concat(
        pd.DataFrame(
            {
                "sample": sample,
                "feature": feature,
                "value": data[feature].iloc[rows[sample]].to_numpy(),
                "response": data.iloc[rows[sample], -1].to_numpy(),
            }
        )
        for feature in tilt
        for sample in ("test", "shift")
    )
