# The page for reviewers, made from every paper's claims and figures.

from conformal_shift._replication.pipeline.outline import job_logs, outline

PAPERS = [target for target in TARGETS if target.paper]


rule write_report:
    input:
        claims=[[paper.claims, paper.notes] for paper in PAPERS],
        figures=[figure.file("png") for paper in PAPERS for figure in paper.drawn],
        data=sorted({table for paper in PAPERS for table in paper.tables_used}),
        code=code("_replication.report.page", "_replication.pipeline.provenance"),
        templates=[PACKAGE / "_display/base.html", PACKAGE / "_replication/report/page.html"],
    output:
        "results/report.html",
    log:
        "logs/report.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        outlines=[outline(paper) for paper in PAPERS],
        logs=job_logs(PAPERS),
        config=CONFIG.checked,
    message:
        "write the report"
    script:
        "../scripts/write_report.py"
