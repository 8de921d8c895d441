from conformal_shift._replication.common.summary import summarise
from conformal_shift._replication.pipeline import tables
from conformal_shift._replication.pipeline.log import logged

with logged(snakemake):
    summary = summarise(tables.read(snakemake.input.trials), snakemake.params.by)
    tables.write(summary, snakemake.output[0], digits=6)
