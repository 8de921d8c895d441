cores: all
# After a kill, Snakemake's own lock needs removing by hand. The Snakefile takes one that does not.
nolock: true
rerun-incomplete: true
# Each rule holds a checksum of its code. Snakemake's own trigger, a script's date, moves on install.
rerun-triggers: [mtime, params, input, software-env]
# Jobs are alike, so the default solver has nothing to gain and costs a process at every step.
scheduler: greedy
quiet: [reason, host]
