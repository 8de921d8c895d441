"""The defaults of `predict` against each fixed model and ratio, on several tilted tables."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from bench_predict import mean_and_error, over_splits
from sklearn.datasets import load_diabetes, make_friedman1
from timing import Row

from conformal_shift.datasets import load_airfoil
from conformal_shift.experiment._table import tilted_airfoil

SPLITS = 20
CHOICES = [
    {},
    *({"model": model} for model in ("linear", "trees", "boosting")),
    *({"ratio": ratio} for ratio in ("logistic", "boosting", "none")),
]


def tables() -> Iterator[tuple[str, pd.DataFrame, np.ndarray]]:
    """Each table with its response last, and the true weight of each row."""
    airfoil = load_airfoil().frame
    yield "Airfoil", airfoil, tilted_airfoil(airfoil).w
    diabetes = load_diabetes(as_frame=True, scaled=False).frame
    yield "Diabetes", diabetes, np.exp(diabetes["bmi"] / diabetes["bmi"].std() * 0.7).to_numpy()
    rng = np.random.default_rng(0)
    X, y = make_friedman1(2000, random_state=0)
    ends = np.abs(X[:, 3] - 0.5) > 0.35  # a shift that no straight line describes
    y += rng.normal(size=len(y)) * np.where(ends, 4, 0.5)
    yield "Friedman, both tails", pd.DataFrame(X).assign(y=y), np.where(ends, 6.0, 1.0)
    site, x = rng.integers(6, size=2000), rng.normal(size=2000)
    mixed = {
        "site": np.array(list("abcdef"))[site],
        "x": np.where(rng.random(2000) < 0.1, np.nan, x),
        "y": site % 3 + x + rng.normal(size=2000) * (1 + site),
    }
    yield "Categories and gaps", pd.DataFrame(mixed), np.exp(site / 2)


def compare(name: str, table: pd.DataFrame, w: np.ndarray) -> Iterator[Row]:
    for choice in CHOICES:
        found = over_splits(table, w, "shift", SPLITS, **choice)
        flags = " ".join(f"--{flag} {value}" for flag, value in choice.items()) or "defaults"
        yield Row(
            f"{name}, {flags}",
            f"coverage {mean_and_error(found['coverage'])}, length {found['length'].median():.3g}, "
            f"{found['infinite'].mean():.1%} infinite",
        )


def measure() -> list[Row]:
    return [row for table in tables() for row in compare(*table)]
