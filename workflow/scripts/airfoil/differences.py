from conformal_shift._replication.airfoil.differences import differences
from conformal_shift._replication.pipeline import tables
from conformal_shift._replication.pipeline.log import logged

with logged(snakemake):
    paired = differences(tables.read(snakemake.input.trials), snakemake.params.baseline)
    tables.write(paired, snakemake.output[0], digits=6)
