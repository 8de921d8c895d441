from conformal_shift._replication.pipeline.log import logged
from conformal_shift._tables.files import concatenate_tables

with logged(snakemake):
    concatenate_tables(snakemake.input.shards, snakemake.output[0])
