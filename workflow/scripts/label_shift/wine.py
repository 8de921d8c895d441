from conformal_shift._replication.label_shift.real import wine
from conformal_shift._replication.pipeline.shards import run_shard

run_shard(snakemake, wine)
