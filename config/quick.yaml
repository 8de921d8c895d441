# Every figure from few trials. Most verdicts then read "underpowered".
airfoil: {trials: 200, shard_size: 200}
sweep: {trials: 20}

theory:
  lemma: {trials: 500}
  full: {trials: 40}
  clusters: {trials: 200}
  tilt: {trials: 100}
  better: {trials: 20}

label_shift:
  toy: {trials: 50}
  randomisation: {trials: 50}
  conditional: {trials: 50}
  wine: {trials: 10}
  digits: {trials: 20}

pac:
  gaussians: {trials: 10}
  delta: {trials: 50}
  airfoil: {trials: 50}

online:
  bound: {refit_every: 10}
  index_garch: {refit_every: 100}
  stocks_garch: {shard_size: 26, refit_every: 100}
  simulation: {trials: 5}
  iid: {trials: 5, refit_every: 100}
  groups: {trials: 3}
  sorted: {trials: 10}
  airfoil: {trials: 50}
  amd: {refit_every: 100}
  amd_groups: {refit_every: 100}

nonexchangeable:
  simulation: {trials: 5}
  elec2: {trials: 2}

jackknife:
  airfoil: {trials: 2}
  sizes: {trials: 2}
