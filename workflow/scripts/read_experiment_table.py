from conformal_shift._own.experiment import experiment_table
from conformal_shift._pipeline import tables
from conformal_shift._pipeline.log import logged

with logged(snakemake.log[0]):
    path = next(iter(snakemake.input.table), None)
    table = experiment_table(path, **dict(snakemake.params.items()))
    tables.write(table, snakemake.output[0], digits=None)
