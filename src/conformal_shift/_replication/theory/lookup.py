"""A fitted model over row numbers, so that all of a trial's arms share one fit."""

from typing import NamedTuple

from conformal_shift._core.checks import Floats
from conformal_shift.experiment._trial import Rows


class Lookup(NamedTuple):
    values: Floats

    def predict(self, rows: Rows) -> Floats:
        return self.values[rows]
