"""The jackknife studies' part of the config."""

from conformal_shift._replication.common.settings import Section, Trials

NAMES = {
    "cv_unweighted": "CV+",
    "cv_oracle": "CV+, true weights",
    "cv_logistic": "CV+, logistic weights",
    "jackknife_unweighted": "Jackknife+",
    "jackknife_oracle": "JAW, true weights",
    "jackknife_logistic": "JAW, logistic weights",
}


class ForestTrials(Trials):
    leave_one_out: bool
    """Add the jackknife+ and JAW to the CV+ arms. A trial then fits 200 forests more."""


class JackknifeSettings(Section):
    airfoil: ForestTrials
    """The authors' airfoil experiment, with their forest. They ran 1000 trials."""
    sizes: Trials
    """Our study of the jackknife+ and CV+ beside split conformal, on 30 to 750 rows."""
