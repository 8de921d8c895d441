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
