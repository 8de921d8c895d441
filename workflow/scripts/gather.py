from conformal_shift._files import concatenate_tables
from conformal_shift._pipeline.log import logged

with logged(snakemake.log[0]):
    concatenate_tables(snakemake.input.shards, snakemake.output[0])
