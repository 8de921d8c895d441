"""The paper's choices, as plain values: the workflow plans with them, and loads no library."""

from typing import Any

AIRFOIL_TRANSFORMS = {"frequency": "log", "thickness": "log"}
AIRFOIL_TILT = {"frequency": -1.0, "thickness": 1.0}
AIRFOIL_SETTINGS = {
    "alpha": 0.1,
    "response": "sound",
    "transforms": AIRFOIL_TRANSFORMS,
    "tilt": AIRFOIL_TILT,
    "trees": 500,
}

# The arguments of each `Arm`.
PAPER_DESIGN: dict[str, dict[str, Any]] = {
    "no_shift": {"sample": "test"},
    "shift_unweighted": {"sample": "shift"},
    "shift_oracle": {"sample": "shift", "weights": "oracle"},
    "no_shift_small": {"sample": "test", "halving": "no_shift", "thinned": True},
    "shift_logistic": {"sample": "shift", "weights": "logistic"},
    "shift_forest": {"sample": "shift", "weights": "forest"},
    "no_shift_logistic": {"sample": "test", "weights": "logistic"},
    "no_shift_forest": {"sample": "test", "weights": "forest"},
}
