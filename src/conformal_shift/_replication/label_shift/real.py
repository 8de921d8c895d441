"""Label shift made by resampling real data: the paper's wine, and our digits."""

from collections.abc import Sequence
from io import BytesIO
from typing import Any

import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from conformal_shift._core.checks import Floats
from conformal_shift._ratios.class_weights import Labels
from conformal_shift._replication.common.sources import Origin
from conformal_shift._replication.label_shift.compare import Sample, compare
from conformal_shift._replication.label_shift.settings import WINE
from conformal_shift.experiment._streams import Streams
from conformal_shift.experiment._trial import Rows, halves

WINE_SOURCE, WINE_TARGET = np.array([0.1, 0.4, 0.5]), np.array([0.4, 0.5, 0.1])
# Digits 0 to 4 fill four fifths of the source, and one fifth of the target.
DIGITS_SOURCE, DIGITS_TARGET = np.repeat([0.16, 0.04], 5), np.repeat([0.04, 0.16], 5)


def load_wine(origin: Origin) -> pd.DataFrame:
    wine = pd.read_csv(BytesIO(origin.fetch(WINE)), sep=";")
    return wine[wine["quality"].between(5, 7)]


def resample(rows: Rows, y: Labels, shares: Floats, n: int, rng: np.random.Generator) -> Rows:
    """n draws with replacement, whose classes have the given shares in expectation."""
    chance = (shares / np.bincount(y[rows]))[y[rows]]
    return rng.choice(rows, n, p=chance)


def wine(streams: Streams, table: pd.DataFrame) -> list[dict[str, Any]]:
    X, y = table.to_numpy()[:, :-1], table["quality"].to_numpy() - 5
    rng = streams("rows")
    source, target = halves(np.arange(len(y)), rng)
    train, *roles = [
        *(resample(source, y, WINE_SOURCE, n, rng) for n in (1000, 100, 700)),
        *(resample(target, y, WINE_TARGET, n, rng) for n in (1000, 1600)),
    ]
    network = MLPClassifier(
        (128, 64, 32),
        alpha=0.01,
        max_iter=500,
        early_stopping=True,
        n_iter_no_change=25,
        random_state=streams.integer("network"),
    )
    model = make_pipeline(StandardScaler(), network).fit(X[train], y[train])
    return _compare(model.predict_proba(X), y, roles, WINE_TARGET / WINE_SOURCE, streams)


def digits(streams: Streams, table: pd.DataFrame) -> list[dict[str, Any]]:
    X, y = table.to_numpy()[:, :-1] / 16, table["target"].to_numpy()
    rng = streams("rows")
    # The model's rows stay apart; every other role draws from the rest, as from a population.
    own, rest = np.split(rng.permutation(len(y)), [400])
    train = resample(own, y, DIGITS_SOURCE, 400, rng)
    roles = [
        resample(rest, y, shares, 1000, rng) for shares in [DIGITS_SOURCE] * 2 + [DIGITS_TARGET] * 2
    ]
    model = LogisticRegression(max_iter=1000).fit(X[train], y[train])
    return _compare(model.predict_proba(X), y, roles, DIGITS_TARGET / DIGITS_SOURCE, streams)


def _compare(
    probabilities: Floats, y: Labels, roles: Sequence[Rows], true_w: Floats, streams: Streams
) -> list[dict[str, Any]]:
    calibration, held_out, unlabelled, test = (Sample(probabilities[r], y[r]) for r in roles)
    return compare(calibration, held_out, unlabelled, test, true_w, streams("u"))
