"""`conformal-shift predict` with its defaults: quality on airfoil, and cost on large tables."""

import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow.csv import write_csv
from timing import Cost, Row, cost_of

from conformal_shift import AutoConformalRegressor
from conformal_shift.datasets import load_airfoil
from conformal_shift.experiment._table import tilted_airfoil
from conformal_shift.experiment._trial import draw_split

SPLITS = 100
SIZES = (5_000, 100_000, 1_000_000)


def outcome(labelled: pd.DataFrame, target: pd.DataFrame, seed: int) -> dict[str, float]:
    """How the intervals for the last column do."""
    model = AutoConformalRegressor(random_state=seed).fit(
        labelled.iloc[:, :-1], labelled.iloc[:, -1], target
    )
    found = model.diagnose(target, y=target.iloc[:, -1])
    (_, sizes), (covered, plain) = found._evidence.levels[0.1], found._evidence.plain
    return {
        "coverage": found.coverage,
        "infinite": found.infinite_share,
        "length": np.median(sizes),
        "plain coverage": covered.mean(),
        "plain length": np.median(plain),
    }


def over_splits(data: pd.DataFrame, w: np.ndarray, sample: str) -> pd.DataFrame:
    """An outcome for each of the paper's splits; `sample` is "shift" or "test"."""
    found = []
    for seed in range(SPLITS):
        split = draw_split(w, np.random.default_rng(seed))
        labelled, target = data.iloc[split.train], data.iloc[getattr(split, sample)]
        found.append(outcome(labelled, target, seed))
    return pd.DataFrame(found)


def mean_and_error(values: pd.Series) -> str:
    return f"{values.mean():.3f} ± {values.sem():.3f}"


def airfoil_rows() -> Iterator[Row]:
    raw = load_airfoil().frame
    w = tilted_airfoil(raw).w
    shift, same = (over_splits(raw, w, sample) for sample in ("shift", "test"))
    yield Row("Airfoil, shift: mean coverage", mean_and_error(shift["coverage"]))
    yield Row("Airfoil, shift: unweighted coverage", mean_and_error(shift["plain coverage"]))
    yield Row("Airfoil, shift: infinite intervals", f"{shift['infinite'].mean():.2%}")
    yield Row("Airfoil, shift: median length", f"{shift['length'].median():.2f}")
    yield Row("Airfoil, no shift: mean coverage", mean_and_error(same["coverage"]))
    yield Row("Airfoil, no shift: infinite intervals", f"{same['infinite'].mean():.2%}")
    ratios = same["length"] / same["plain length"]
    spread = f"{ratios.mean():.3f} ({ratios.min():.3f} to {ratios.max():.3f})"
    yield Row("Airfoil, no shift: length over unweighted", spread)


def write_large(path: Path, rows: int, shift: float, rng: np.random.Generator) -> None:
    """Twenty columns: 17 of numbers, one of them with gaps; two of categories; the response."""
    X = rng.normal(size=(rows, 17))
    X[:, :3] += shift
    y = 2 * np.sin(X[:, 0]) + X[:, 1] * X[:, 2] + rng.normal(size=rows) * np.exp(X[:, 0] / 2)
    X[rng.random(rows) < 0.05, 16] = np.nan
    columns = {f"x{i}": pa.array(x.round(6), from_pandas=True) for i, x in enumerate(X.T)}
    for name, levels in {"region": 5, "product": 40}.items():
        columns[name] = rng.choice([f"{name} {i}" for i in range(levels)], rows)
    write_csv(pa.table(columns | {"y": y.round(6)}), path)


def cost(rows: int) -> Cost:
    """That of the whole command on two tables of so many rows."""
    rng = np.random.default_rng(0)
    with TemporaryDirectory() as folder:
        write_large(Path(folder, "a.csv"), rows, 0.0, rng)
        write_large(Path(folder, "b.csv"), rows, 0.4, rng)
        arguments = ["--labelled", "a.csv", "--target", "b.csv", "--response", "y", "--out", "out"]
        command = [sys.executable, "-m", "conformal_shift", "predict", *arguments]
        return cost_of(command, Path(folder))


def cost_rows() -> Iterator[Row]:
    for rows in SIZES:
        _, seconds, peak = cost(rows)
        yield Row(f"{rows:,} rows in each table", f"{seconds:.0f} s, {peak:.2f} GiB")


def measure() -> list[Row]:
    return [*airfoil_rows(), *cost_rows()]
