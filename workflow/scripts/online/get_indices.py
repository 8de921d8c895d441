from conformal_shift._replication.online.returns import indices
from conformal_shift._replication.pipeline import tables
from conformal_shift._replication.pipeline.log import logged

with logged(snakemake):
    tables.write(indices(), snakemake.output[0], digits=None)
