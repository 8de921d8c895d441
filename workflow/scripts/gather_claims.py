from conformal_shift._replication.pipeline.log import logged
from conformal_shift._tables.files import concatenate_tables

with logged(snakemake):
    wanted = {*snakemake.input, *snakemake.params.earlier}
    concatenate_tables([p for p in snakemake.params.order if p in wanted], snakemake.output[0])
