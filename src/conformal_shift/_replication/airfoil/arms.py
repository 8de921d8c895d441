"""The eight arms of the experiment."""

from typing import Literal, NamedTuple


class Arm(NamedTuple):
    sample: Literal["test", "shift"]
    weights: Literal["none", "oracle", "logistic", "forest"]


ARMS = {
    "no_shift": Arm("test", "none"),
    "shift_unweighted": Arm("shift", "none"),
    "shift_oracle": Arm("shift", "oracle"),
    "no_shift_small": Arm("test", "none"),
    "shift_logistic": Arm("shift", "logistic"),
    "shift_forest": Arm("shift", "forest"),
    "no_shift_logistic": Arm("test", "logistic"),
    "no_shift_forest": Arm("test", "forest"),
}
