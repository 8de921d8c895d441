"""What a run was made from, and what its jobs cost."""

import platform
from collections.abc import Mapping, Sequence
from hashlib import sha256
from importlib.metadata import version
from pathlib import Path
from typing import Any

from conformal_shift._replication.pipeline.log import read_cost
from conformal_shift._replication.pipeline.project import commit

PACKAGES = ["conformal-shift", "snakemake", "numpy", "scipy", "pandas", "scikit-learn"]
PACKAGES += ["numba", "arch", "matplotlib", "seaborn"]


def provenance(tables: Sequence[str], logs: Mapping[str, Sequence[str]]) -> dict[str, Any]:
    """`logs` holds, for each line of the table of costs, the logs of its jobs."""
    return {
        "commit": commit(),
        "system": f"{platform.system()} on {platform.machine()}",
        "versions": {"Python": platform.python_version()} | {p: version(p) for p in PACKAGES},
        "checksums": {table: sha256(Path(table).read_bytes()).hexdigest() for table in tables},
        "costs": {name: _total_cost(paths) for name, paths in logs.items()},
    }


def _total_cost(logs: Sequence[str]) -> dict[str, float] | None:
    """None if a log has been removed."""
    costs = [cost for cost in map(read_cost, logs) if cost]
    if len(costs) < len(logs):
        return None
    return {
        "jobs": len(costs),
        "seconds": sum(cost.seconds for cost in costs),
        "mebibytes": max(cost.mebibytes for cost in costs),
    }
