# Prinster, Liu and Saria (2022, 2023).

from conformal_shift._replication.jackknife.settings import JackknifeSettings

jackknife_settings = section("jackknife", JackknifeSettings)
jackknife_airfoil = Study(
    "jackknife/airfoil",
    jackknife_settings.airfoil,
    "jackknife/airfoil.py",
    {"airfoil": AIRFOIL_DATA.table},
    pace=0.8,
)
jackknife_sizes = Study(
    "jackknife/sizes",
    jackknife_settings.sizes,
    "jackknife/sizes.py",
    {"airfoil": AIRFOIL_DATA.table},
    by=("setting", "model", "rows", "arm"),
    pace=0.4,
)

TARGETS.append(
    Target(
        "jackknife",
        data=[AIRFOIL_DATA],
        studies=[jackknife_airfoil, jackknife_sizes],
        figures=[
            jackknife_airfoil.figure(
                "The authors' airfoil shift, with a forest on 200 rows. CV+ leaves out each of "
                "ten folds, and the jackknife+ each row. JAW is the weighted jackknife+.",
            ),
            jackknife_sizes.figure(
                "Our study: the same labelled rows, split in halves or left out in turn. Lengths "
                "are medians over trials, and a missing point is infinite. The shift is that of "
                "Tibshirani et al., with true weights.",
            ),
        ],
    )
)
