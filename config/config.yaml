# The papers' settings. docs/config.md describes every key.
seed: 0
download: false
mirror: null

airfoil:
  trials: 5000
  shard_size: 1250
  alpha: 0.1
  response: sound
  transforms: {frequency: log, thickness: log}
  tilt: {frequency: -1, thickness: 1}
  trees: 500
  arms:
    - no_shift
    - shift_unweighted
    - shift_oracle
    - no_shift_small
    - shift_logistic
    - shift_forest
    - no_shift_logistic
    - no_shift_forest

theory:
  lemma: {trials: 5000, shard_size: 5000}
  full: {trials: 500, shard_size: 500}
  clusters: {trials: 2000, shard_size: 2000}
  tilt: {trials: 1000, shard_size: 1000}
  better: {trials: 500, shard_size: 250}

label_shift:
  toy: {trials: 1000, shard_size: 1000}
  randomisation: {trials: 1000, shard_size: 1000}
  conditional: {trials: 1000, shard_size: 1000}
  wine: {trials: 200, shard_size: 50}
  digits: {trials: 200, shard_size: 200}

pac:
  gaussians: {trials: 100, shard_size: 100, rows: 50000, epsilon: 0.01, delta: 1.0e-5}
  delta: {trials: 1000, shard_size: 1000, rows: 5000, epsilon: 0.05, delta: 0.1}
  airfoil: {trials: 500, shard_size: 500}

online:
  bound: {refit_every: 1}
  index_garch: {trials: 16, shard_size: 16, refit_every: 10}
  stocks_garch: {trials: 26, shard_size: 3, refit_every: 1}
  simulation: {trials: 100, shard_size: 100}
  iid: {trials: 100, shard_size: 100, refit_every: 1}
  groups: {trials: 100, shard_size: 50, refit_every: 100}
  sorted: {trials: 100, shard_size: 100}
  airfoil: {trials: 500, shard_size: 500}
  amd: {refit_every: 1}
  amd_groups: {trials: 1, shard_size: 1, refit_every: 1}

nonexchangeable:
  simulation: {trials: 200, shard_size: 100}
  elec2: {trials: 20, shard_size: 20}

jackknife:
  airfoil: {trials: 20, shard_size: 20, leave_one_out: false}
  sizes: {trials: 30, shard_size: 30}
