# Park, Dobriban, Lee and Bastani (2022).

from conformal_shift._replication.pac.settings import PacSettings

pac = section("pac", PacSettings)
gaussians = Study("pac/gaussians", pac.gaussians, "pac/gaussians.py", pace=0.04)
delta = Study("pac/delta", pac.delta, "pac/gaussians.py")
lengths = Study(
    "pac/airfoil",
    pac.airfoil,
    "pac/airfoil.py",
    {"airfoil": AIRFOIL_DATA.table},
    by=("rows", "arm"),
)

TARGETS.append(
    Target(
        "pac",
        data=[AIRFOIL_DATA],
        studies=[gaussians, delta, lengths],
        figures=[
            gaussians.figure(
                "Two Gaussians at the paper's sizes: target error and set size over calibrations, "
                "and the share whose error exceeds epsilon. WSCI is weighted split conformal.",
                epsilon=pac.gaussians.epsilon,
            ),
            delta.figure(
                "The same with fewer rows and a delta large enough to check: a PAC method may "
                f"exceed epsilon in a share {pac.delta.delta:g} of calibrations.",
                epsilon=pac.delta.epsilon,
            ),
            lengths.figure(
                "Our study: PAC intervals on the airfoil shift with true weights, for three "
                "calibration sizes. An infinite interval has error 0.",
            ),
        ],
    )
)
