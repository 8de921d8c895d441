# Tibshirani, Barber, Candès and Ramdas (2019), from the data to the histograms.
# A rule's `code` is a checksum of its script and all that it imports, so that an edit reruns it.

from conformal_shift._replication.airfoil.settings import Tilting, TiltSettings
from conformal_shift.experiment._design import AIRFOIL_SETTINGS, AIRFOIL_TILT

AIRFOIL = section("airfoil", TiltSettings)
AIRFOIL_ARMS_FILE = CONFIG.file("airfoil.extra_arms", AIRFOIL.extra_arms)
# By study. experiment.smk and sweep.smk add theirs, which the rules with {study} then serve too.
TILTED = {"airfoil": Tilting("airfoil", AIRFOIL, AIRFOIL_DATA.table, AIRFOIL_ARMS_FILE)}
AIRFOIL_STUDY = TILTED["airfoil"].study
# Only then are the authors' histograms drawn over ours.
AS_IN_THE_PAPER = AIRFOIL.model_dump(include=set(AIRFOIL_SETTINGS)) == AIRFOIL_SETTINGS
AUTHORS_COUNTS = ["_replication/airfoil/authors.json"]
if AIRFOIL.tilt != AIRFOIL_TILT:
    logger.warning(
        f"The airfoil tilt in use is {AIRFOIL.tilt}. Yours is merged into the default one: "
        "give a feature 0 to switch it off."
    )
CAPTIONS = {
    "coverage": "Coverage over trials, by arm. Solid lines mark the means, and the dashed line the "
    "nominal level.",
    "length": "Each trial's median interval length, by arm. Lines mark the medians over trials.",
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
    study="airfoil|experiment|sweep/tilt_[^/]+",
    number=r"[1-9]\d*",


rule airfoil:
    input:
        AIRFOIL_TARGET.outputs,
        AIRFOIL_TARGET.report,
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
        raw=tilting("raw_table"),
    output:
        "results/{study}/data.csv",
    log:
        "logs/{study}/prepare.log",
    conda:
        ENVIRONMENT
    params:
        response=setting("response"),
        transforms=setting("transforms"),
        tilted=lambda w: list(TILTED[w.study].settings.tilt),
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
        study=tilting("name"),
        tilt=setting("tilt"),
        code=code("airfoil/split.py"),
    message:
        "{wildcards.study}: split into train, test and shift by {params.tilt}, trials {wildcards.span}"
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
        study=tilting("name"),
        tilt=setting("tilt"),
        samples=lambda w: TILTED[w.study].settings.samples_weighted_by("logistic"),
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
        study=tilting("name"),
        tilt=setting("tilt"),
        samples=lambda w: TILTED[w.study].settings.samples_weighted_by("forest"),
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
        study=tilting("name"),
        tilt=setting("tilt"),
        alpha=setting("alpha"),
        cells=tilting("cells"),
        arms=setting("arms"),
        shared_halving=setting("shared_halving"),
        code=code("airfoil/conformal.py"),
    message:
        "{wildcards.study}: run unweighted and weighted conformal, trials {wildcards.span}"
    script:
        "../scripts/airfoil/conformal.py"


rule extra_arms:
    input:
        **rules.conformal.input,
        arms_file=tilting("arms_file"),
    output:
        "results/{study}/extra_shards/{span}.csv",
    log:
        "logs/{study}/extra_arms/{span}.log",
    conda:
        ENVIRONMENT
    params:
        seed=CONFIG.seed,
        study=tilting("name"),
        tilt=setting("tilt"),
        alpha=setting("alpha"),
        cells=tilting("cells"),
        trees=setting("trees"),
        shared_halving=setting("shared_halving"),
        own_code=own_code,
        code=code("airfoil/extra_arms.py"),
    message:
        "{wildcards.study}: run your own arms, trials {wildcards.span}"
    script:
        "../scripts/airfoil/extra_arms.py"


rule trial_in_full:
    input:
        data="results/{study}/data.csv",
        arms_file=lambda w: TILTED[w.study].arms_file or [],
    output:
        "results/{study}/trial/{number}.csv",
    log:
        "logs/{study}/trial/{number}.log",
    conda:
        ENVIRONMENT
    params:
        seed=CONFIG.seed,
        study=tilting("name"),
        tilt=setting("tilt"),
        alpha=setting("alpha"),
        arms=setting("arms"),
        trees=setting("trees"),
        shared_halving=setting("shared_halving"),
        own_code=own_code,
        code=code("airfoil/trial_in_full.py"),
    message:
        "{wildcards.study}: write out trial {wildcards.number}"
    script:
        "../scripts/airfoil/trial_in_full.py"


rule gather_airfoil:
    input:
        shards=AIRFOIL_STUDY.shards,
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


rule differences:
    input:
        trials="results/{study}/trials.csv",
    output:
        "results/{study}/differences.csv",
    log:
        "logs/{study}/differences.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        baseline=setting("baseline"),
        code=code("airfoil/differences.py"),
    message:
        "{wildcards.study}: compare each arm with the baseline"
    script:
        "../scripts/airfoil/differences.py"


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
        code=code("airfoil/claims.py", reads=AUTHORS_COUNTS),
    message:
        "airfoil: check the claims"
    script:
        "../scripts/airfoil/claims.py"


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
        study=tilting("name"),
        tilt=setting("tilt"),
        code=code("airfoil/first_split.py"),
    message:
        "{wildcards.study}: tabulate the first trial's tilt"
    script:
        "../scripts/airfoil/first_split.py"


# In one job, since plotting takes longer to load than to draw.
rule draw_airfoil_figures:
    input:
        trials="results/airfoil/trials.csv",
        rows="results/airfoil/first_split.csv",
    output:
        coverage=figure_files("airfoil_coverage", "airfoil"),
        length=figure_files("airfoil_length", "airfoil"),
        no_shift=figure_files("airfoil_no_shift", "airfoil"),
        infinite=figure_files("airfoil_infinite", "airfoil"),
        tilt=figure_files("airfoil_tilt", "airfoil"),
    log:
        "logs/figures/airfoil_figures.log",
    priority: -1
    localrule: True
    conda:
        ENVIRONMENT
    params:
        alpha=AIRFOIL.alpha,
        cut=40.0,
        authors=AS_IN_THE_PAPER,
        response=AIRFOIL.response,
        transforms=AIRFOIL.transforms,
        caption=captions(AIRFOIL_TARGET.figures),
        code=code("airfoil/draw_figures.py", reads=AUTHORS_COUNTS),
    message:
        "airfoil: draw the histograms and the other figures"
    script:
        "../scripts/airfoil/draw_figures.py"
