"""Which rows do which job."""

from dataclasses import dataclass

import numpy as np

from conformal_shift._auto.options import Options
from conformal_shift._core.checks import check_enough
from conformal_shift._tables.table import Mask, Rows

SET_ASIDE = 0.3  # a PAC bound may count only rows that the ratio has not seen


@dataclass(frozen=True)
class Split:
    """Places among all rows, the labelled first."""

    training: Rows  # in random order
    calibration: Rows
    target: Rows
    ratio_labelled: Rows
    ratio_target: Rows
    counted_target: Rows  # those that a PAC bound counts


def draw_split(labelled: int, outside: Mask, options: Options) -> Split:
    """Rows outside the labelled data have no finite ratio, so the ratio is fitted without them."""
    rng = np.random.default_rng(options.seed)
    apart = options.delta is not None and options.estimates_ratio
    share = 0.5 if options.predictions is None else SET_ASIDE if apart else 0
    check_enough(labelled, share, options.alpha)
    training, calibration = np.split(rng.permutation(labelled), [int(share * labelled)])
    target = labelled + np.arange(len(outside))
    inside = target[~outside]
    if not apart:
        return Split(training, calibration, target, np.arange(labelled), inside, inside)
    aside, counted = np.split(rng.permutation(inside), [int(SET_ASIDE * len(inside))])
    return Split(training, calibration, target, training, aside, counted)
