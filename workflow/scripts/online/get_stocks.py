from conformal_shift._replication.common.sources import Origin
from conformal_shift._replication.online.returns import stocks
from conformal_shift._replication.pipeline import tables
from conformal_shift._replication.pipeline.log import logged

with logged(snakemake):
    tables.write(stocks(Origin(**snakemake.params.origin)), snakemake.output[0], digits=None)
