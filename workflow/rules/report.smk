# The page for reviewers: of every paper's claims and figures, or of one target's.


rule write_report:
    input:
        claims=lambda w: [f for t in reported(w) if t.has_claims for f in (t.claims, t.notes)],
        shown=lambda w: [file for target in reported(w) for file in target.outputs],
        data=lambda w: sorted({table for target in reported(w) for table in target.tables_used}),
    output:
        REPORT,
    log:
        "logs/report.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        outlines=lambda w: [outline(target) for target in reported(w)],
        logs=lambda w: job_logs(reported(w)),
        config=CONFIG.checked,
        code=code("write_report.py", reads=["_display/base.html", "_replication/report/page.html"]),
    message:
        "write the report"
    script:
        "../scripts/write_report.py"


use rule write_report as write_target_report with:
    output:
        "results/{target}/report.html",
    log:
        "logs/{target}/report.log",
    wildcard_constraints:
        target="|".join(target.name for target in TARGETS),
