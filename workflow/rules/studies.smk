# The rules that every target shares, made from what the rule files declared.

with plain_config_errors():
    CONFIG.refuse_unknown_keys()

for data in {data.name: data for target in TARGETS for data in target.data}.values():

    rule:
        name:
            f"get_{data.name}_data"
        input:
            code=code("_replication.pipeline.tables", f"_replication.{data.load}"),
            bundled=[PACKAGE / file for file in data.bundled],
        output:
            data.table,
        log:
            f"logs/data/{data.name}.log",
        localrule: True
        conda:
            ENVIRONMENT
        params:
            load=data.load,
            origin=asdict(CONFIG.origin),
        message:
            f"get the {data.name} data"
        script:
            "../scripts/get_data.py"


for study in [study for target in TARGETS for study in target.running]:
    if study.trial:

        rule:
            name:
                study.rules[0]
            input:
                **study.inputs,
                code=shard_code(study.trial),
            output:
                study.shard(),
            log:
                study.log(study.rules[0]),
            conda:
                ENVIRONMENT
            params:
                trial=study.trial,
                seed=CONFIG.seed,
                study=study.name,
                span="{span}",
                arguments=study.settings.arguments(),
            message:
                f"{study.name}: run trials {{wildcards.span}}"
            script:
                "../scripts/shard.py"

    rule:
        name:
            f"gather_{study.slug}"
        input:
            shards=[study.shard(span) for span in study.ranges],
            code=code("_tables.files"),
        output:
            study.trials,
        log:
            f"logs/{study.name}/gather.log",
        localrule: True
        conda:
            ENVIRONMENT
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
                code=code("_replication.pipeline.tables", "_replication.common.summary"),
            output:
                study.summary,
            log:
                f"logs/{study.name}/summarise.log",
            localrule: True
            conda:
                ENVIRONMENT
            params:
                by=list(study.by),
            message:
                f"{study.name}: summarise"
            script:
                "../scripts/summarise.py"


for target in TARGETS:
    if target.paper:

        rule:
            name:
                target.checking_rule
            input:
                trials=[study.trials for study in target.running],
                code=code("_replication.pipeline.tables", f"_replication.{target.paper}"),
            output:
                claims=target.claims,
                notes=target.notes,
            log:
                f"logs/{target.name}/claims.log",
            localrule: True
            conda:
                ENVIRONMENT
            params:
                paper=target.paper,
                settings={study.name: study.settings.arguments() for study in target.running},
                not_run=target.not_run,
            message:
                f"{target.name}: check the claims"
            script:
                "../scripts/check_claims.py"

    for figure in target.drawn:

        rule:
            name:
                figure.rule
            input:
                **figure.inputs,
                code=code("_replication.pipeline.tables", f"_replication.{figure.draw}"),
            output:
                png=report(figure.file("png"), "../report/figure.rst", category=target.name),
                pdf=figure.file("pdf"),
            log:
                figure.log,
            localrule: True
            conda:
                ENVIRONMENT
            params:
                draw=figure.draw,
                arguments=dict(figure.arguments),
                caption=figure.caption,
            message:
                f"draw {figure.name}"
            script:
                "../scripts/draw.py"

    rule:
        name:
            target.name
        input:
            target.outputs,
            ["results/claims.csv"] if target.paper else [],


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
        every_paper=[target.claims for target in TARGETS if target.paper],
    message:
        "gather the claims"
    script:
        "../scripts/gather_claims.py"
