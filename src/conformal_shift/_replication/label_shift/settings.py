from conformal_shift._replication.common.settings import Section, Trials
from conformal_shift._replication.common.sources import Source

WINE = Source(
    file="winequality-white.csv",  # Cortez et al. 2009; doi:10.24432/C56S3T; CC BY 4.0
    url="https://archive.ics.uci.edu/static/public/186/wine+quality.zip",
    sha256="76c3f809815c17c07212622f776311faeb31e87610d52c26d87d6e361b169836",
)


class LabelShiftSettings(Section):
    toy: Trials
    """Three normal classes: the paper's Figure 1c."""
    randomisation: Trials
    """Three scores without shift: Figure 4."""
    conditional: Trials
    """Marginal against label-conditional sets: Figure 6."""
    wine: Trials
    """White wine: Figure 1d. It needs `download` or `mirror`."""
    digits: Trials
    """Our study on scikit-learn's digits."""
