# The airfoil experiment on a user's table, by the rules of airfoil.smk. See config/diabetes.yaml.

import sys

from conformal_shift._replication.airfoil.own_settings import EXAMPLE, ExperimentSettings
from conformal_shift._replication.airfoil.terms import ARM_TERMS

EXPERIMENT = section("experiment", ExperimentSettings | None)

if EXPERIMENT:
    OWN_ARMS_FILE = CONFIG.file("experiment.extra_arms", EXPERIMENT.extra_arms)
    TILTED["experiment"] = Tilting(
        "experiment", EXPERIMENT, "results/experiment/table.csv", OWN_ARMS_FILE
    )
    OWN_TRIALS = {"trials": "results/experiment/trials.csv"}
    EXPERIMENT_FIGURES = {
        "coverage": (OWN_TRIALS, {"alpha": EXPERIMENT.alpha}),
        "length": (OWN_TRIALS, {"cut": None}),
        "no_shift": (OWN_TRIALS, {"alpha": EXPERIMENT.alpha}),
        "infinite": (OWN_TRIALS, {}),
        "tilt": (
            {"rows": "results/experiment/first_split.csv"},
            EXPERIMENT.model_dump(include={"response", "transforms"}),
        ),
    }
    TARGETS.append(
        Target(
            "experiment",
            studies=[TILTED["experiment"].study],
            figures=[
                Figure(f"experiment_{name}", inputs, CAPTIONS[name], arguments)
                for name, (inputs, arguments) in EXPERIMENT_FIGURES.items()
            ],
            has_claims=False,
            title=f"The airfoil experiment on {EXPERIMENT.table}",
            terms=ARM_TERMS,
        )
    )
    OWN_TABLE = (
        [] if EXPERIMENT.table == EXAMPLE else [CONFIG.file("experiment.table", EXPERIMENT.table)]
    )

    rule read_experiment_table:
        input:
            table=OWN_TABLE,
        output:
            TILTED["experiment"].raw_table,
        log:
            "logs/experiment/read.log",
        localrule: True
        conda:
            ENVIRONMENT
        params:
            reading=EXPERIMENT.reading(),
            contents=checksum(*map(Path, OWN_TABLE)),  # a file that is moved in keeps its old date
            code=code("experiment/read_table.py"),
        message:
            "experiment: read the table"
        script:
            "../scripts/experiment/read_table.py"

else:
    NO_EXPERIMENT = (
        "Error in config key experiment: missing; add --configfile with a file like "
        f"{workflow.basedir}/config/diabetes.yaml"
    )

    rule experiment:
        input:
            lambda w: sys.exit(NO_EXPERIMENT),
