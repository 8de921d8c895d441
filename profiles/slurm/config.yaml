# Use with --workflow-profile slurm. The shards go to Slurm; the short steps stay on this node.
executor: slurm
jobs: 200
local-cores: 2
latency-wait: 60
default-resources:
  mem_mb: 1500
  runtime: 120 # minutes: enough for the largest shard allowed, of 25,000 trials of forests
set-resources:
  split: {runtime: 15}
  logistic_ratios: {runtime: 30}
  conformal: {runtime: 30}

# This profile replaces the default one, which explains these.
nolock: true
rerun-incomplete: true
rerun-triggers: [mtime, params, input, software-env]
scheduler: greedy
quiet: [reason, host]
