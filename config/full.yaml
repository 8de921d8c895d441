# Every study at its paper's own size; those not named here have it by default. It takes hours.
download: true

online:
  groups: {shard_size: 5, refit_every: 1}
  amd_groups: {trials: 20}

jackknife:
  airfoil: {trials: 1000, shard_size: 10, leave_one_out: true}
