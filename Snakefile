# Conformal prediction under distribution shift: the papers' experiments, claim by claim.

from snakemake.utils import min_version

min_version("9.27")


configfile: f"{workflow.basedir}/config/config.yaml"


report: "workflow/report/workflow.rst"


include: "workflow/rules/common.smk"
# One file for each paper. Each declares a target of its own name.
include: "workflow/rules/airfoil.smk"
include: "workflow/rules/theory.smk"
include: "workflow/rules/label_shift.smk"
include: "workflow/rules/pac.smk"
include: "workflow/rules/online.smk"
include: "workflow/rules/nonexchangeable.smk"
include: "workflow/rules/jackknife.smk"
include: "workflow/rules/experiment.smk"
include: "workflow/rules/sweep.smk"
# Airfoil's rules are written out. The others' are made here: data, trials, claims, figures.
include: "workflow/rules/studies.smk"
include: "workflow/rules/report.smk"


rule all:
    default_target: True
    input:
        [target.outputs for target in TARGETS if target.default],
        "results/claims.csv",
        "results/report.html",


onstart:
    workflow.folder_lock = lock_folder()
    stop_polling()
    start_jobs_warm()
    show_progress()


onerror:
    refresh_claims()


onsuccess:
    refresh_claims()
    say_where_results_are()
