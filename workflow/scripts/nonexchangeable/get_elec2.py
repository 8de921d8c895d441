from conformal_shift._replication.common.sources import Origin
from conformal_shift._replication.nonexchangeable.elec2 import load
from conformal_shift._replication.pipeline import tables
from conformal_shift._replication.pipeline.log import logged

with logged(snakemake):
    tables.write(load(Origin(**snakemake.params.origin)), snakemake.output[0], digits=None)
