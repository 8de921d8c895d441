"""What the report says that each of the paper's arms is."""

ARM_TERMS = {
    "no_shift": "ordinary conformal, on unshifted test rows",
    "shift_unweighted": "ordinary conformal, on test rows drawn with the tilt",
    "shift_oracle": "the tilted rows, weighted by the true density ratio",
    "no_shift_small": "no shift, with only as many calibration rows as the true weights' "
    "effective sample size",
    "shift_logistic": "the tilted rows, with weights from logistic regression",
    "shift_forest": "the tilted rows, with weights from a random forest",
    "no_shift_logistic": "logistic weights, although there is no shift",
    "no_shift_forest": "forest weights, although there is no shift",
}
