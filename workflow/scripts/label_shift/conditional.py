from conformal_shift._replication.label_shift.toys import conditional
from conformal_shift._replication.pipeline.shards import run_shard

run_shard(snakemake, conditional)
