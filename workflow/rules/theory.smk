# The rest of the poster of Tibshirani, Barber, Candès and Ramdas (2019).

from conformal_shift._replication.theory.settings import TheorySettings

theory = section("theory", TheorySettings)
airfoil = {"airfoil": AIRFOIL_DATA.table}
lemma = Study("theory/lemma", theory.lemma, "theory/lemma.py", by=("arm", "alpha", "n"), pace=0.001)
full = Study("theory/full", theory.full, "theory/full.py", airfoil, pace=0.04)
clusters = Study("theory/clusters", theory.clusters, "theory/clusters.py", pace=0.002)
tilt = Study("theory/tilt", theory.tilt, "theory/tilt.py", airfoil, by=("arm", "power"))
better = Study("theory/better", theory.better, "theory/better.py", airfoil, pace=0.08)

TARGETS.append(
    Target(
        "theory",
        data=[AIRFOIL_DATA],
        studies=[lemma, full, clusters, tilt, better],
        figures=[
            lemma.figure(
                "The quantile lemma. Top: mean coverage, with two standard errors, on its exact "
                "value. Bottom: the distribution of coverage over calibration sets, on its exact "
                "law. Ties only raise coverage.",
            ),
            full.figure(
                "Full and split conformal with least squares under the airfoil shift. Full "
                "conformal calibrates on twice the rows. A set counts as the interval around it.",
            ),
            clusters.figure(
                "Calibration points from two groups of fixed sizes, and test points from a third "
                "law: mean coverage with two standard errors, length, and infinite intervals.",
            ),
            tilt.figure(
                "Top: the airfoil tilt at other strengths. Bottom: the paper's tilt, weighted by "
                "a power of the true ratio. Bars show two standard errors.",
            ),
            better.figure(
                "Our arms beside the paper's two with estimated weights, on the same splits. The "
                "extra-trees arms use the paper's logistic weights.",
            ),
        ],
    )
)
