from conformal_shift._replication.common.settings import Section, Trials


class TheorySettings(Section):
    lemma: Trials
    """The quantile lemma against its exact law."""
    full: Trials
    """Full against split conformal on the airfoil shift."""
    clusters: Trials
    """Calibration rows from two groups of fixed sizes."""
    tilt: Trials
    """Stronger tilts, and misspecified ratios."""
    better: Trials
    """Our arms beside the paper's, on its data."""
