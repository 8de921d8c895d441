from conformal_shift._replication.common.sources import Origin
from conformal_shift._replication.label_shift.real import load_wine
from conformal_shift._replication.pipeline import tables
from conformal_shift._replication.pipeline.log import logged

with logged(snakemake):
    tables.write(load_wine(Origin(**snakemake.params.origin)), snakemake.output[0], digits=None)
