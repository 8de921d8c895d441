from conformal_shift._replication.label_shift.toys import randomisation
from conformal_shift._replication.pipeline.shards import run_shard

run_shard(snakemake, randomisation)
