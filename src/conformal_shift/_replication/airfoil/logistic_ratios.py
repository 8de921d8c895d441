"""Step 2: logistic weights for the train rows followed by a sample's rows."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from conformal_shift._core.checks import Floats
from conformal_shift._replication.common.logistic import logistic_ratio
from conformal_shift._replication.common.streams import Streams
from conformal_shift._replication.common.tilting import Rows


def fit(
    _streams: Streams, data: pd.DataFrame, split: Mapping[str, Rows], samples: Sequence[str]
) -> dict[str, Floats]:
    X = data.to_numpy(dtype=float)[:, :-1]
    train = X[split["train"]]
    targets = {sample: X[split[sample]] for sample in samples}
    return {
        sample: logistic_ratio(train, target)(np.vstack([train, target]))
        for sample, target in targets.items()
    }
