from conformal_shift._replication.pipeline.shards import run_shard
from conformal_shift._replication.theory.lemma import trial

run_shard(snakemake, trial)
