# The page for reviewers, made from every paper's claims and figures.

PAPERS = [target for target in TARGETS if target.has_claims]


rule write_report:
    input:
        claims=[[paper.claims, paper.notes] for paper in PAPERS],
        figures=[figure.files[0] for paper in PAPERS for figure in paper.drawn],
        data=sorted({table for paper in PAPERS for table in paper.tables_used}),
    output:
        "results/report.html",
    log:
        "logs/report.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        outlines=[paper.outline() for paper in PAPERS],
        logs=job_logs(PAPERS),
        config=CONFIG.checked,
        code=code("write_report.py", reads=["_display/base.html", "_replication/report/page.html"]),
    message:
        "write the report"
    script:
        "../scripts/write_report.py"
