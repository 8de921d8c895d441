# Tibshirani, Barber, Candès and Ramdas (2019). Unlike other studies, a trial has four steps.

from conformal_shift._replication.airfoil.captions import figures_of
from conformal_shift._replication.airfoil.settings import TiltSettings

TILTED = {"airfoil": section("airfoil", TiltSettings)}
TILT_STEPS = ["split", "logistic_ratios", "forest_ratios", "conformal"]
RAW_TABLES = {"airfoil": AIRFOIL_DATA.table}
TARGETS.append(
    Target(
        "airfoil",
        paper="airfoil.claims:PAPER",
        data=[AIRFOIL_DATA],
        studies=[Study("airfoil", TILTED["airfoil"], steps=TILT_STEPS)],
        figures=figures_of("airfoil", TILTED["airfoil"]),
    )
)


wildcard_constraints:
    study="airfoil|experiment",


rule prepare_table:
    input:
        raw=lambda w: RAW_TABLES[w.study],
        code=code("_replication.airfoil.prepare", "_replication.pipeline.tables"),
    output:
        "results/{study}/data.csv",
    log:
        "logs/{study}/prepare.log",
    conda:
        ENVIRONMENT
    params:
        response=lambda w: TILTED[w.study].response,
        transforms=lambda w: TILTED[w.study].transforms,
        tilted=lambda w: list(TILTED[w.study].tilt),
    message:
        "{wildcards.study}: transform the table"
    script:
        "../scripts/prepare.py"


rule split:
    input:
        data="results/{study}/data.csv",
        code=shard_code("airfoil.splits"),
    output:
        "results/{study}/splits/{span}.npz",
    log:
        "logs/{study}/split/{span}.log",
    conda:
        ENVIRONMENT
    params:
        trial="airfoil.splits:split",
        seed=CONFIG.seed,
        study="{study}",
        span="{span}",
        arguments=lambda w: {"tilt": TILTED[w.study].tilt},
    message:
        "{wildcards.study}: split into train, test and shift, trials {wildcards.span}"
    script:
        "../scripts/shard.py"


rule logistic_ratios:
    input:
        data="results/{study}/data.csv",
        split="results/{study}/splits/{span}.npz",
        code=shard_code("airfoil.logistic_ratios"),
    output:
        "results/{study}/logistic/{span}.npz",
    log:
        "logs/{study}/logistic_ratios/{span}.log",
    conda:
        ENVIRONMENT
    params:
        trial="airfoil.logistic_ratios:fit",
        seed=CONFIG.seed,
        study="{study}",
        span="{span}",
        arguments=lambda w: {"samples": TILTED[w.study].samples_weighted_by("logistic")},
    message:
        "{wildcards.study}: fit logistic density ratios, trials {wildcards.span}"
    script:
        "../scripts/shard.py"


rule forest_ratios:
    input:
        data="results/{study}/data.csv",
        split="results/{study}/splits/{span}.npz",
        code=shard_code("airfoil.forest_ratios"),
    output:
        "results/{study}/forest/{span}.npz",
    log:
        "logs/{study}/forest_ratios/{span}.log",
    priority: 1  # the longest jobs go first, so that no core waits at the end
    conda:
        ENVIRONMENT
    params:
        trial="airfoil.forest_ratios:fit",
        seed=CONFIG.seed,
        study="{study}",
        span="{span}",
        arguments=lambda w: {
            "samples": TILTED[w.study].samples_weighted_by("forest"),
            "trees": TILTED[w.study].trees,
        },
    message:
        "{wildcards.study}: fit forest density ratios, trials {wildcards.span}"
    script:
        "../scripts/shard.py"


rule conformal:
    input:
        data="results/{study}/data.csv",
        split="results/{study}/splits/{span}.npz",
        logistic="results/{study}/logistic/{span}.npz",
        forest="results/{study}/forest/{span}.npz",
        code=shard_code("airfoil.conformal"),
    output:
        "results/{study}/shards/{span}.csv",
    log:
        "logs/{study}/conformal/{span}.log",
    conda:
        ENVIRONMENT
    params:
        trial="airfoil.conformal:run_arms",
        seed=CONFIG.seed,
        study="{study}",
        span="{span}",
        arguments=lambda w: TILTED[w.study].model_dump(include={"tilt", "alpha", "arms"}),
    message:
        "{wildcards.study}: run unweighted and weighted conformal, trials {wildcards.span}"
    script:
        "../scripts/shard.py"


rule first_split:
    input:
        data="results/{study}/data.csv",
        code=shard_code("airfoil.splits"),
    output:
        "results/{study}/first_split.csv",
    log:
        "logs/{study}/first_split.log",
    conda:
        ENVIRONMENT
    params:
        trial="airfoil.splits:tilted_features",
        seed=CONFIG.seed,
        study="{study}",
        span="1-1",
        arguments=lambda w: {"tilt": TILTED[w.study].tilt},
    message:
        "{wildcards.study}: tabulate the first trial's tilt"
    script:
        "../scripts/shard.py"
