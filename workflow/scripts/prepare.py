from conformal_shift._replication.airfoil.prepare import prepare
from conformal_shift._replication.pipeline import tables
from conformal_shift._replication.pipeline.log import logged

with logged(snakemake.log[0]):
    data = prepare(tables.read(snakemake.input.raw), **dict(snakemake.params.items()))
    tables.write(data, snakemake.output[0], digits=None)
