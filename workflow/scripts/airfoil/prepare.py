from conformal_shift._replication.pipeline import tables
from conformal_shift._replication.pipeline.log import logged
from conformal_shift.experiment._table import prepare

with logged(snakemake):
    raw, params = tables.read(snakemake.input.raw), snakemake.params
    data = prepare(raw, params.response, params.transforms, params.tilted)
    tables.write(data, snakemake.output[0], digits=None)
