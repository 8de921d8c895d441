"""Intervals or sets for the target rows, from their thresholds."""

import json
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from conformal_shift._auto.problem import Response
from conformal_shift._core.checks import Floats
from conformal_shift._core.class_scores import of_true_class, with_top_class
from conformal_shift._tables.table import Mask


@dataclass(frozen=True)
class Answers:
    columns: dict[str, NDArray]  # for the output table
    sizes: Floats  # lengths, or numbers of classes
    unbounded: Mask
    covered: Mask  # meaningless where the response is unknown


def scores_of(predicted: Floats, y: Floats) -> Floats:
    """Absolute residuals; or one less the true class's probability."""
    if predicted.ndim == 1:
        return np.abs(y - predicted)
    return 1 - of_true_class(predicted, y.astype(np.intp))


def answer(predicted: Floats, thresholds: Floats, response: Response) -> Answers:
    return (_sets if response.classes else _intervals)(predicted, thresholds, response)


def _intervals(predicted: Floats, thresholds: Floats, response: Response) -> Answers:
    q, y = thresholds[:, 0], response.target
    lower, upper = predicted - q, predicted + q
    columns = {"prediction": predicted, "lower": lower, "upper": upper}
    return Answers(columns, 2 * q, np.isinf(q), (lower <= y) & (y <= upper))


def _sets(probabilities: Floats, thresholds: Floats, response: Response) -> Answers:
    sets = with_top_class(1 - probabilities <= thresholds, probabilities)
    names, sizes = np.array(response.classes, dtype=object), sets.sum(axis=1)
    truth = np.nan_to_num(response.target, nan=-1).astype(np.intp)
    columns = {
        "prediction": names[probabilities.argmax(axis=1)],
        "set": _written(sets, names),
        "set_size": sizes,
    }
    covered = of_true_class(sets, truth) & (truth >= 0)
    unbounded = np.asarray(np.isinf(thresholds).all(axis=1))
    return Answers(columns, sizes.astype(float), unbounded, covered)


def _written(sets: Mask, names: NDArray) -> NDArray:
    """As JSON lists, which no character in a class's name can confuse."""
    codes, distinct = pd.factorize(np.array([row.tobytes() for row in sets], dtype=object))
    lists = [names[np.frombuffer(members, bool)].tolist() for members in distinct]
    return np.array([json.dumps(names, ensure_ascii=False) for names in lists], object)[codes]
