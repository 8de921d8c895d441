from conformal_shift._replication.common.sources import Origin
from conformal_shift._replication.pipeline import tables
from conformal_shift._replication.pipeline.code import resolve
from conformal_shift._replication.pipeline.log import logged

with logged(snakemake.log[0]):
    load = resolve(f"_replication.{snakemake.params.load}")
    tables.write(load(Origin(**snakemake.params.origin)), snakemake.output[0], digits=None)
