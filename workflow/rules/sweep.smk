# The tilting experiment at other levels and tilts, by the rules of airfoil.smk.
# Each tilt has its splits and ratios in a folder of its own, and all levels share them.

from conformal_shift._replication.airfoil.sweep_settings import SweepSettings

SWEEP = section("sweep", SweepSettings)
if SWEEP.study == "experiment" and not EXPERIMENT:
    raise SystemExit(NO_EXPERIMENT)
SWEPT = TILTED[SWEEP.study or ("experiment" if EXPERIMENT else "airfoil")]
SWEEP_PARTS = {f"tilt_{scale}": SWEEP.at(scale, SWEPT) for scale in SWEEP.tilt_scale}
TILTED |= {f"sweep/{part}": scaled for part, scaled in SWEEP_PARTS.items()}
SWEEP_STUDY = Study(
    "sweep", SWEEP, by=("alpha", "tilt_scale", "arm"), steps=SWEPT.steps, parts=list(SWEEP_PARTS)
)

TARGETS.append(
    Target(
        "sweep",
        studies=[SWEEP_STUDY],
        figures=[
            Figure(
                f"sweep_{varied}",
                {"summary": SWEEP_STUDY.summary},
                f"Each arm against {words}. Bars show two standard errors. A line of lengths ends "
                "where the median is infinite.",
                {"varied": varied, "near": near},
            )
            for varied, words, near in [
                ("alpha", "the miss rate", 1),
                ("tilt_scale", "the strength of the tilt", SWEPT.settings.alpha),
            ]
        ],
        has_claims=False,
        title=f"A sweep over levels and tilts, on the {SWEPT.name} table",
        default=False,
        borrows=[SWEPT.name],
    )
)
