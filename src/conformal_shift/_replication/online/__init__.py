"""Online conformal prediction: the experiments of ACI, DtACI and MVP."""
