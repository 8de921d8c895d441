# Helpers for the rule files.

from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path

from conformal_shift._pipeline.code import PACKAGE, code
from conformal_shift._pipeline.config import Config, ConfigError
from conformal_shift._pipeline.lock import lock_folder
from conformal_shift._pipeline.plan import Data, Figure, Study, Target

ENVIRONMENT = f"{workflow.basedir}/envs/conda.yaml"
AIRFOIL_DATA = Data("airfoil", "common.airfoil_data:load", bundled=["data/airfoil.csv"])
TARGETS = []


wildcard_constraints:
    span=r"\d+-\d+",


@contextmanager
def plain_config_errors():
    try:
        yield
    except ConfigError as error:
        raise SystemExit(f"Error in {error}") from None


with plain_config_errors():
    CONFIG = Config(config, workflow.workdir_init)


def section(key, schema):
    with plain_config_errors():
        return CONFIG.section(key, schema)


def shard_code(function):
    return code("_pipeline.shards", f"_studies.{function}")


def requested_claims(_wildcards):
    """The claims of the targets named on the command line; if none is named, of all."""
    papers = [target for target in TARGETS if target.paper]
    asked = set(workflow.dag_settings.targets) if workflow.dag_settings else set()
    named = [] if "all" in asked else [target for target in papers if target.name in asked]
    return [target.claims for target in named or papers]


def say_where_results_are():
    places = {"Figures": "figures", "Claims": "results/claims.csv"}
    for label, path in places.items():
        if Path(path).exists():
            print(f"{label}: {Path(path).resolve()}")
