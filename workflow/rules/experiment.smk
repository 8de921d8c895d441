# The airfoil experiment on a user's table, by the rules of airfoil.smk. See config/diabetes.yaml.

import sys

from conformal_shift._replication.airfoil.own_settings import EXAMPLE, ExperimentSettings

EXPERIMENT = section("experiment", ExperimentSettings | None)

if EXPERIMENT:
    TILTED["experiment"] = EXPERIMENT
    RAW_TABLES["experiment"] = "results/experiment/table.csv"
    TARGETS.append(
        Target(
            "experiment",
            paper=None,
            studies=[Study("experiment", EXPERIMENT, steps=TILT_STEPS)],
            figures=figures_of("experiment", EXPERIMENT),
        )
    )
    OWN_TABLE = [] if EXPERIMENT.table == EXAMPLE else [CONFIG.path(EXPERIMENT.table)]
    if OWN_TABLE and not Path(OWN_TABLE[0]).is_file():
        raise SystemExit(f"Error in config key experiment.table: there is no file {OWN_TABLE[0]}")

    rule read_experiment_table:
        input:
            table=OWN_TABLE,
            code=code("_replication.airfoil.own_table", "_replication.pipeline.tables"),
        output:
            RAW_TABLES["experiment"],
        log:
            "logs/experiment/read.log",
        localrule: True
        conda:
            ENVIRONMENT
        params:
            **EXPERIMENT.reading(),
        message:
            "experiment: read the table"
        script:
            "../scripts/read_experiment_table.py"

else:
    NO_EXPERIMENT = (
        "Error in config key experiment: missing; add --configfile with a file like "
        f"{workflow.basedir}/config/diabetes.yaml"
    )

    rule experiment:
        input:
            lambda w: sys.exit(NO_EXPERIMENT),
