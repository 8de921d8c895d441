# The rules of every target but airfoil, made from what the rule files declared.

CONFIG.refuse_unknown_keys()

GENERATED = [target for target in TARGETS if target is not AIRFOIL_TARGET]
DATA = {data.name: data for target in GENERATED for data in target.data if data is not AIRFOIL_DATA}

for data in DATA.values():

    rule:
        name:
            f"get_{data.name}_data"
        input:
            mirrored=CONFIG.origin.mirrored(*data.sources),
        output:
            data.table,
        log:
            f"logs/data/{data.name}.log",
        localrule: True
        conda:
            ENVIRONMENT
        params:
            origin=asdict(CONFIG.origin) if data.sources else None,
            script=data.script,
            code=code(data.script),
        message:
            f"get the {data.name} data"
        script:
            "../scripts/{params.script}"


WITH_CLAIMS = [study for target in GENERATED for study in summarised_with_claims(target)]

for study in [study for target in GENERATED for study in target.running]:
    if study.script:

        rule:
            name:
                study.rule
            input:
                **study.inputs,
            output:
                study.shard(),
            log:
                study.log(study.rule),
            conda:
                ENVIRONMENT
            params:
                seed=CONFIG.seed,
                study=study.name,
                settings=study.settings.arguments(),
                script=study.script,
                code=code(study.script),
            message:
                f"{study.name}: run trials {{wildcards.span}}"
            script:
                "../scripts/{params.script}"

    rule:
        name:
            f"gather_{study.slug}"
        input:
            shards=study.shards,
        output:
            study.trials,
        log:
            f"logs/{study.name}/gather.log",
        localrule: True
        conda:
            ENVIRONMENT
        params:
            code=code("gather.py"),
        message:
            f"{study.name}: gather the trials"
        script:
            "../scripts/gather.py"

    if study.by and study not in WITH_CLAIMS:

        rule:
            name:
                f"summarise_{study.slug}"
            input:
                trials=study.trials,
            output:
                study.summary,
            log:
                f"logs/{study.name}/summarise.log",
            localrule: True
            conda:
                ENVIRONMENT
            params:
                by=list(study.by),
                code=code("summarise.py"),
            message:
                f"{study.name}: summarise"
            script:
                "../scripts/summarise.py"


for target in GENERATED:
    if target.has_claims:

        rule:
            name:
                f"check_{target.name}_claims"
            input:
                trials=[study.trials for study in target.running],
            output:
                claims=target.claims,
                notes=target.notes,
                summaries=[study.summary for study in summarised_with_claims(target)],
            log:
                f"logs/{target.name}/claims.log",
            localrule: True
            conda:
                ENVIRONMENT
            params:
                settings={study.name: study.settings.arguments() for study in target.running},
                not_run=target.not_run,
                by={study.name: list(study.by) for study in summarised_with_claims(target)},
                seed=CONFIG.seed,
                script=f"{target.name}/claims.py",
                code=code(f"{target.name}/claims.py"),
            message:
                f"{target.name}: check the claims"
            script:
                "../scripts/{params.script}"

    for job, drawn in drawing_jobs(target).items():

        rule:
            name:
                f"draw_{job}"
            input:
                sorted({table for figure in drawn for table in figure.inputs.values()}),
            output:
                [figure_files(figure.name, target.name) for figure in drawn],
            log:
                f"logs/figures/{job}.log",
            priority: -1  # nothing long waits for a figure, so these fill the cores at the end
            localrule: True
            conda:
                ENVIRONMENT
            params:
                figures={f.name: (dict(f.inputs), dict(f.arguments), f.files) for f in drawn},
                caption=captions(drawn),
                script=f"{target.name}/figures.py",
                code=code(f"{target.name}/figures.py"),
            message:
                f"draw {job}"
            script:
                "../scripts/{params.script}"

    rule:
        name:
            target.name
        input:
            target.outputs,
            target.report,
            ["results/claims.csv"] if target.has_claims else [],


# Where steps share a job, each one's own name stays a target.
ALIASES = {f"summarise_{study.slug}": study.summary for study in WITH_CLAIMS} | {
    figure.rule: figure.files
    for target in TARGETS
    for figure in target.drawn
    if figure.name not in drawing_jobs(target)
}

for alias, files in ALIASES.items():

    rule:
        name:
            alias
        input:
            files,


rule gather_claims:
    input:
        requested_claims,
    output:
        report("results/claims.csv", "../report/claims.rst", category="claims"),
    log:
        "logs/claims.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        papers=claims_and_notes(),
        code=code("gather_claims.py"),
    message:
        "gather the claims"
    script:
        "../scripts/gather_claims.py"
