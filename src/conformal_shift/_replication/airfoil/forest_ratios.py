"""Step 3: out-of-bag forest weights for the train rows followed by a sample's rows."""

from collections.abc import Mapping, Sequence

import pandas as pd

from conformal_shift._core.checks import Floats
from conformal_shift._replication.common.forest import forest_weights
from conformal_shift._replication.common.streams import Streams
from conformal_shift._replication.common.tilting import Rows


def fit(
    streams: Streams,
    data: pd.DataFrame,
    split: Mapping[str, Rows],
    samples: Sequence[str],
    trees: int,
) -> dict[str, Floats]:
    X = data.to_numpy(dtype=float)[:, :-1]
    return {
        sample: forest_weights(
            X[split["train"]], X[split[sample]], streams.integer(f"forest {sample}"), trees
        )
        for sample in samples
    }
