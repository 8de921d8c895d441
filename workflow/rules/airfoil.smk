# Tibshirani, Barber, Candès and Ramdas (2019), from the data to the histograms.
# A rule's `code` is a checksum of its script and all that it imports, so that an edit reruns it.

from conformal_shift._replication.airfoil.settings import TiltSettings

AIRFOIL = section("airfoil", TiltSettings)
TILT_STEPS = ["split", "logistic_ratios", "forest_ratios", "conformal"]
AIRFOIL_STUDY = Study("airfoil", AIRFOIL, steps=TILT_STEPS)
# By study. experiment.smk adds a user's table, which the rules with {study} then serve too.
TILTED, RAW_TABLES = {"airfoil": AIRFOIL}, {"airfoil": AIRFOIL_DATA.table}
CAPTIONS = {
    "coverage": "Coverage over trials. Top: ordinary conformal, without and with shift. Middle: "
    "true weights, beside an unshifted sample of the same effective size. Bottom: estimated "
    "weights. Solid lines mark the means, and the dashed line the nominal level.",
    "length": "Median interval length over trials, in the same panels. Lines mark the medians.",
    "no_shift": "What estimating weights costs when there is no shift. Solid lines mark the mean "
    "coverage and the median length.",
    "tilt": "The tilt in the first trial: the response against each tilted feature, and that "
    "feature's distribution in the test and the shifted sample.",
    "infinite": "The share of infinite intervals by arm, which medians of length hide.",
}
AIRFOIL_TARGET = Target(
    "airfoil",
    studies=[AIRFOIL_STUDY],
    figures=[Figure(f"airfoil_{name}", {}, caption) for name, caption in CAPTIONS.items()],
    data=[AIRFOIL_DATA],
)
TARGETS.append(AIRFOIL_TARGET)


wildcard_constraints:
    study="airfoil|experiment",


rule airfoil:
    input:
        AIRFOIL_TARGET.outputs,
        "results/claims.csv",


rule get_airfoil_data:
    input:
        mirrored=CONFIG.origin.mirrored(UCI_FILE),
    output:
        "results/data/airfoil.csv",
    log:
        "logs/data/airfoil.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        origin=asdict(CONFIG.origin),
        code=code("airfoil/get_data.py", reads=["data/airfoil.csv"]),
    message:
        "get the airfoil data"
    script:
        "../scripts/airfoil/get_data.py"


rule prepare_table:
    input:
        raw=lambda w: RAW_TABLES[w.study],
    output:
        "results/{study}/data.csv",
    log:
        "logs/{study}/prepare.log",
    conda:
        ENVIRONMENT
    params:
        response=setting("response"),
        transforms=setting("transforms"),
        tilted=lambda w: list(TILTED[w.study].tilt),
        code=code("airfoil/prepare.py"),
    message:
        "{wildcards.study}: transform the table"
    script:
        "../scripts/airfoil/prepare.py"


rule split:
    input:
        data="results/{study}/data.csv",
    output:
        "results/{study}/splits/{span}.npz",
    log:
        "logs/{study}/split/{span}.log",
    conda:
        ENVIRONMENT
    params:
        seed=CONFIG.seed,
        study="{study}",
        tilt=setting("tilt"),
        code=code("airfoil/split.py"),
    message:
        "{wildcards.study}: split into train, test and shift, trials {wildcards.span}"
    script:
        "../scripts/airfoil/split.py"


rule logistic_ratios:
    input:
        data="results/{study}/data.csv",
        split="results/{study}/splits/{span}.npz",
    output:
        "results/{study}/logistic/{span}.npz",
    log:
        "logs/{study}/logistic_ratios/{span}.log",
    conda:
        ENVIRONMENT
    params:
        seed=CONFIG.seed,
        study="{study}",
        tilt=setting("tilt"),
        samples=lambda w: TILTED[w.study].samples_weighted_by("logistic"),
        code=code("airfoil/logistic_ratios.py"),
    message:
        "{wildcards.study}: fit logistic density ratios, trials {wildcards.span}"
    script:
        "../scripts/airfoil/logistic_ratios.py"


rule forest_ratios:
    input:
        data="results/{study}/data.csv",
        split="results/{study}/splits/{span}.npz",
    output:
        "results/{study}/forest/{span}.npz",
    log:
        "logs/{study}/forest_ratios/{span}.log",
    priority: 1  # the longest jobs go first, so that no core waits at the end
    conda:
        ENVIRONMENT
    params:
        seed=CONFIG.seed,
        study="{study}",
        tilt=setting("tilt"),
        samples=lambda w: TILTED[w.study].samples_weighted_by("forest"),
        trees=setting("trees"),
        code=code("airfoil/forest_ratios.py"),
    message:
        "{wildcards.study}: fit forest density ratios, trials {wildcards.span}"
    script:
        "../scripts/airfoil/forest_ratios.py"


rule conformal:
    input:
        data="results/{study}/data.csv",
        split="results/{study}/splits/{span}.npz",
        logistic="results/{study}/logistic/{span}.npz",
        forest="results/{study}/forest/{span}.npz",
    output:
        "results/{study}/shards/{span}.csv",
    log:
        "logs/{study}/conformal/{span}.log",
    conda:
        ENVIRONMENT
    params:
        seed=CONFIG.seed,
        study="{study}",
        tilt=setting("tilt"),
        alpha=setting("alpha"),
        arms=setting("arms"),
        code=code("airfoil/conformal.py"),
    message:
        "{wildcards.study}: run unweighted and weighted conformal, trials {wildcards.span}"
    script:
        "../scripts/airfoil/conformal.py"


rule gather_airfoil:
    input:
        shards=expand("results/airfoil/shards/{span}.csv", span=AIRFOIL_STUDY.ranges),
    output:
        "results/airfoil/trials.csv",
    log:
        "logs/airfoil/gather.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        code=code("gather.py"),
    message:
        "airfoil: gather the trials"
    script:
        "../scripts/gather.py"


rule summarise_airfoil:
    input:
        trials="results/airfoil/trials.csv",
    output:
        "results/airfoil/summary.csv",
    log:
        "logs/airfoil/summarise.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        by=["arm"],
        code=code("summarise.py"),
    message:
        "airfoil: summarise"
    script:
        "../scripts/summarise.py"


rule check_airfoil_claims:
    input:
        trials="results/airfoil/trials.csv",
    output:
        claims="results/airfoil/claims.csv",
        notes="results/airfoil/notes.json",
    log:
        "logs/airfoil/claims.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        settings={"airfoil": AIRFOIL.arguments()},
        not_run={},
        seed=CONFIG.seed,
        code=code("airfoil/claims.py"),
    message:
        "airfoil: check the claims"
    script:
        "../scripts/airfoil/claims.py"


rule draw_airfoil_coverage:
    input:
        trials="results/airfoil/trials.csv",
    output:
        report("figures/airfoil_coverage.png", "../report/figure.rst", category="airfoil"),
        "figures/airfoil_coverage.pdf",
    log:
        "logs/figures/airfoil_coverage.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        alpha=AIRFOIL.alpha,
        caption=CAPTIONS["coverage"],
        code=code("airfoil/draw_coverage.py"),
    message:
        "draw airfoil_coverage"
    script:
        "../scripts/airfoil/draw_coverage.py"


rule draw_airfoil_length:
    input:
        trials="results/airfoil/trials.csv",
    output:
        report("figures/airfoil_length.png", "../report/figure.rst", category="airfoil"),
        "figures/airfoil_length.pdf",
    log:
        "logs/figures/airfoil_length.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        cut=40.0,
        caption=CAPTIONS["length"],
        code=code("airfoil/draw_length.py"),
    message:
        "draw airfoil_length"
    script:
        "../scripts/airfoil/draw_length.py"


rule draw_airfoil_no_shift:
    input:
        trials="results/airfoil/trials.csv",
    output:
        report("figures/airfoil_no_shift.png", "../report/figure.rst", category="airfoil"),
        "figures/airfoil_no_shift.pdf",
    log:
        "logs/figures/airfoil_no_shift.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        alpha=AIRFOIL.alpha,
        caption=CAPTIONS["no_shift"],
        code=code("airfoil/draw_no_shift.py"),
    message:
        "draw airfoil_no_shift"
    script:
        "../scripts/airfoil/draw_no_shift.py"


rule draw_airfoil_infinite:
    input:
        trials="results/airfoil/trials.csv",
    output:
        report("figures/airfoil_infinite.png", "../report/figure.rst", category="airfoil"),
        "figures/airfoil_infinite.pdf",
    log:
        "logs/figures/airfoil_infinite.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        caption=CAPTIONS["infinite"],
        code=code("airfoil/draw_infinite.py"),
    message:
        "draw airfoil_infinite"
    script:
        "../scripts/airfoil/draw_infinite.py"


rule first_split:
    input:
        data="results/{study}/data.csv",
    output:
        "results/{study}/first_split.csv",
    log:
        "logs/{study}/first_split.log",
    conda:
        ENVIRONMENT
    params:
        seed=CONFIG.seed,
        study="{study}",
        tilt=setting("tilt"),
        code=code("airfoil/first_split.py"),
    message:
        "{wildcards.study}: tabulate the first trial's tilt"
    script:
        "../scripts/airfoil/first_split.py"


rule draw_airfoil_tilt:
    input:
        rows="results/airfoil/first_split.csv",
    output:
        report("figures/airfoil_tilt.png", "../report/figure.rst", category="airfoil"),
        "figures/airfoil_tilt.pdf",
    log:
        "logs/figures/airfoil_tilt.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        response=AIRFOIL.response,
        transforms=AIRFOIL.transforms,
        caption=CAPTIONS["tilt"],
        code=code("airfoil/draw_tilt.py"),
    message:
        "draw airfoil_tilt"
    script:
        "../scripts/airfoil/draw_tilt.py"
