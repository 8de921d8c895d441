from conformal_shift._files import replacing
from conformal_shift._pages.replication import replication_report
from conformal_shift._pipeline.log import logged
from conformal_shift._pipeline.provenance import provenance

with logged(snakemake.log[0]), replacing(snakemake.output[0]) as page:
    params = snakemake.params
    record = provenance(snakemake.input.data, params.logs)
    page.write_text(replication_report(params.outlines, params.config, record), encoding="utf-8")
