"""Which guarantee a fit has, in plain words."""

from conformal_shift._auto.fitting import Fit


def guarantee(fit: Fit, delta: float | None) -> str:
    weights = fit.weighting.name
    if fit.target_rows:
        return (
            f"Coverage is at least the stated level on average, whatever has changed, since "
            f"{fit.target_rows:,} labelled target rows calibrate. They must be a random sample."
        )
    unchanged = "X given Y" if weights in ("label", "by class") else "Y given X"
    if not fit.splits:
        return (
            "None in finite samples: the labelled rows are cross-fitted, and any weights are "
            f"estimated. Coverage is near the stated level if {unchanged} is unchanged."
        )
    if delta is None:
        condition = {"known": "your weights are right", "none": "there is no shift"}
        return (
            "Split conformal: coverage is at least the stated level on average, if "
            f"{condition.get(weights, 'the estimated weights are right')} and {unchanged} is "
            "unchanged."
        )
    condition = {
        "known": "your weights are right and none could exceed the largest given",
        "none": "there is no shift",
    }
    smooth = "the density ratio varies little within each tenth of the weights"
    return (
        f"PAC, by split calibration: the miss rate is at most alpha except with probability "
        f"{delta:g}, if {condition.get(weights, smooth)} and {unchanged} is unchanged."
    )
