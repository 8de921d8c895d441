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


for study in [study for target in GENERATED for study in target.running]:
    if study.script:

        rule:
            name:
                study.rules[0]
            input:
                **study.inputs,
            output:
                study.shard(),
            log:
                study.log(study.rules[0]),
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

    if study.by:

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
            log:
                f"logs/{target.name}/claims.log",
            localrule: True
            conda:
                ENVIRONMENT
            params:
                settings={study.name: study.settings.arguments() for study in target.running},
                not_run=target.not_run,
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
                [report(f.files[0], "../report/figure.rst", category=target.name) for f in drawn],
                [figure.files[1] for figure in drawn],
            log:
                f"logs/figures/{job}.log",
            localrule: True
            conda:
                ENVIRONMENT
            params:
                figures={f.name: (dict(f.inputs), dict(f.arguments), f.files) for f in drawn},
                caption="\n\n".join(f"{figure.name}: {figure.caption}" for figure in drawn),
                script=f"{target.name}/figures.py",
                code=code(f"{target.name}/figures.py"),
            message:
                f"draw {job}"
            script:
                "../scripts/{params.script}"

    for figure in target.drawn:
        if figure.name not in drawing_jobs(target):  # its own name stays a target

            rule:
                name:
                    figure.rule
                input:
                    figure.files,

    rule:
        name:
            target.name
        input:
            target.outputs,
            target.report,
            ["results/claims.csv"] if target.has_claims else [],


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
