# Helpers for the rule files.

import os
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path

from conformal_shift._replication.pipeline.code import PACKAGE, code
from conformal_shift._replication.pipeline.config import Config, ConfigError
from conformal_shift._replication.pipeline.lock import lock_folder
from conformal_shift._replication.pipeline.plan import Data, Figure, Study, Target
from conformal_shift._replication.pipeline.project import STARTED_IN

ENVIRONMENT = f"{workflow.basedir}/envs/conda.yaml"
os.environ["CONFORMAL_SHIFT_PACKAGE"] = str(PACKAGE)  # for that environment's post-deploy script
AIRFOIL_DATA = Data("airfoil", "common.airfoil_data:load", bundled=["data/airfoil.csv"])
TARGETS = []


envvars:
    "CONFORMAL_SHIFT_PACKAGE",


wildcard_constraints:
    span=r"\d+-\d+",


@contextmanager
def plain_config_errors():
    try:
        yield
    except ConfigError as error:
        raise SystemExit(f"Error in {error}") from None


with plain_config_errors():
    CONFIG = Config(config, os.environ.get(STARTED_IN, os.getcwd()))


def section(key, schema):
    with plain_config_errors():
        return CONFIG.section(key, schema)


def shard_code(function):
    return code("_replication.pipeline.shards", f"_replication.{function}")


def named_targets():
    asked = set(workflow.dag_settings.targets) if workflow.dag_settings else set()
    return [] if "all" in asked else [target for target in TARGETS if target.name in asked]


def requested_claims(_wildcards):
    """The claims of the papers named on the command line; if none is named, of all."""
    named = [target.claims for target in named_targets() if target.paper]
    return named or [target.claims for target in TARGETS if target.paper]


def say_where_results_are():
    places = {"Figures": "figures", "Claims": "results/claims.csv"}
    if not named_targets():  # after a run of one target, a report would be an earlier run's
        places["Report"] = "results/report.html"
    for label, path in places.items():
        if Path(path).exists():
            print(f"{label}: {Path(path).resolve()}")
