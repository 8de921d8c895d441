"""What a run was made from, and what its jobs cost."""

import platform
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from hashlib import sha256
from importlib.metadata import version
from pathlib import Path
from typing import Any

from conformal_shift._replication.pipeline.log import total_cost
from conformal_shift._replication.pipeline.project import commit

PACKAGES = ["conformal-shift", "snakemake", "numpy", "scipy", "pandas", "scikit-learn"]
PACKAGES += ["numba", "arch", "matplotlib", "seaborn"]


def provenance(tables: Sequence[str], logs: Mapping[str, Sequence[str]]) -> dict[str, Any]:
    """`logs` holds, for each line of the table of costs, the logs of its jobs."""
    return {
        "date": f"{datetime.now(UTC):%Y-%m-%d %H:%M} UTC",
        "commit": commit(),
        "system": f"{platform.system()} on {platform.machine()}",
        "versions": {"Python": platform.python_version()} | {p: version(p) for p in PACKAGES},
        "checksums": {table: sha256(Path(table).read_bytes()).hexdigest() for table in tables},
        "costs": {name: total_cost(paths) for name, paths in logs.items()},
    }
