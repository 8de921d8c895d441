from conformal_shift._replication.pipeline.log import logged
from conformal_shift._replication.pipeline.provenance import provenance
from conformal_shift._replication.report.page import replication_report
from conformal_shift._tables.files import replacing

with logged(snakemake), replacing(snakemake.output[0]) as page:
    params = snakemake.params
    record = provenance(snakemake.input.data, params.logs)
    page.write_text(replication_report(params.outlines, params.config, record), encoding="utf-8")
