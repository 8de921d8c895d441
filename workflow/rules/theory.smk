# The rest of the poster of Tibshirani, Barber, Candès and Ramdas (2019).

from conformal_shift._replication.theory.settings import TheorySettings

theory = section("theory", TheorySettings)
airfoil = {"raw": AIRFOIL_DATA.table}
lemma = Study("theory/lemma", theory.lemma, "theory.lemma:trial", by=("arm", "alpha", "n"))
full = Study("theory/full", theory.full, "theory.full:trial", airfoil)
clusters = Study("theory/clusters", theory.clusters, "theory.clusters:trial")
tilt = Study("theory/tilt", theory.tilt, "theory.tilt:trial", airfoil, by=("arm", "power"))
better = Study("theory/better", theory.better, "theory.better:trial", airfoil)

TARGETS.append(
    Target(
        "theory",
        paper="theory.claims:PAPER",
        data=[AIRFOIL_DATA],
        studies=[lemma, full, clusters, tilt, better],
        figures=[
            lemma.figure(
                "theory.figures:lemma",
                "The quantile lemma. Top: mean coverage, with two standard errors, on its exact "
                "value. Bottom: the distribution of coverage over calibration sets, on its exact "
                "law. Ties only raise coverage.",
            ),
            full.figure(
                "theory.figures:full",
                "Full and split conformal with least squares under the airfoil shift. Full "
                "conformal calibrates on twice the rows. A set counts as the interval around it.",
            ),
            clusters.figure(
                "theory.figures:clusters",
                "Calibration points from two groups of fixed sizes, and test points from a third "
                "law: mean coverage with two standard errors, length, and infinite intervals.",
            ),
            tilt.figure(
                "theory.figures:tilt",
                "Top: the airfoil tilt at other strengths. Bottom: the paper's tilt, weighted by "
                "a power of the true ratio. Bars show two standard errors.",
            ),
            better.figure(
                "theory.figures:better",
                "Our arms beside the paper's two with estimated weights, on the same splits. The "
                "extra-trees arms use the paper's logistic weights.",
            ),
        ],
    )
)
