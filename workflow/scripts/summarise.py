from conformal_shift._pipeline import tables
from conformal_shift._pipeline.log import logged
from conformal_shift._studies.common.summary import summarise

with logged(snakemake.log[0]):
    summary = summarise(tables.read(snakemake.input.trials), snakemake.params.by)
    tables.write(summary, snakemake.output[0], digits=6)
