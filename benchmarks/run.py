"""Run the named benchmarks, or all, on one thread, and write their tables to benchmarks/results."""

import csv
import os
import sys
from importlib import import_module
from pathlib import Path

HERE = Path(__file__).parent
BENCHMARKS = sorted(path.stem.removeprefix("bench_") for path in HERE.glob("bench_*.py"))


def main(names: list[str]) -> None:
    if unknown := set(names) - set(BENCHMARKS):
        sys.exit(f"no benchmark {', '.join(unknown)}; there are {', '.join(BENCHMARKS)}")
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
    (HERE / "results").mkdir(exist_ok=True)
    for name in names or BENCHMARKS:
        rows = import_module(f"bench_{name}").measure()
        print(name, *("  " + " | ".join(map(str, row)) for row in rows), sep="\n")
        with (HERE / f"results/{name}.csv").open("w", newline="", encoding="utf-8") as file:
            csv.writer(file, lineterminator="\n").writerows([rows[0]._fields, *rows])


if __name__ == "__main__":
    main(sys.argv[1:])
