from conformal_shift._replication.airfoil.own_table import experiment_table
from conformal_shift._replication.pipeline import tables
from conformal_shift._replication.pipeline.log import logged

with logged(snakemake):
    path = next(iter(snakemake.input.table), None)
    table = experiment_table(path, **snakemake.params.reading)
    tables.write(table, snakemake.output[0], digits=None)
