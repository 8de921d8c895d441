# Podkopaev and Ramdas (2021).

from conformal_shift._replication.label_shift.settings import WINE, LabelShiftSettings

sizes = section("label_shift", LabelShiftSettings)
wine_data = Data("wine", "label_shift.real:load_wine")
digits_data = Data("digits", "label_shift.real:load_digit_pixels")
toy = Study("label_shift/toy", sizes.toy, "label_shift.toys:toy")
randomisation = Study(
    "label_shift/randomisation", sizes.randomisation, "label_shift.toys:randomisation"
)
conditional = Study(
    "label_shift/conditional",
    sizes.conditional,
    "label_shift.toys:conditional",
    by=("setting", "arm"),
)
wine = Study(
    "label_shift/wine",
    sizes.wine,
    "label_shift.real:wine",
    {"table": wine_data.table},
    not_run=CONFIG.origin.why_missing(WINE),
)
digits = Study(
    "label_shift/digits", sizes.digits, "label_shift.real:digits", {"table": digits_data.table}
)

TARGETS.append(
    Target(
        "label_shift",
        paper="label_shift.claims:PAPER",
        data=[wine_data, digits_data],
        studies=[toy, randomisation, conditional, wine, digits],
        figures=[
            toy.figure(
                "label_shift.figures:methods",
                "Three normal classes under label shift (the paper's Figure 1c): coverage and "
                "mean set size over repeats.",
            ),
            randomisation.figure(
                "label_shift.figures:randomisation",
                "Which classes' scores are randomised, for two normal classes without shift (the "
                "paper's Figure 4).",
            ),
            conditional.figure(
                "label_shift.figures:conditional",
                "Marginal sets, with true weights under shift, against label-conditional sets "
                "(the paper's Figure 6). The top class is always included.",
            ),
            wine.figure(
                "label_shift.figures:methods",
                "White wine under label shift (the paper's Figure 1d). Hard BBSE's box leaves out "
                "the repeats in which its confusion matrix is singular.",
            ),
            digits.figure(
                "label_shift.figures:methods",
                "Our study: scikit-learn's digits, where the classes that are rare in the source "
                "fill the target.",
            ),
        ],
    )
)
