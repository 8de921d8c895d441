# Podkopaev and Ramdas (2021).

from conformal_shift._replication.label_shift.settings import WINE, LabelShiftSettings

sizes = section("label_shift", LabelShiftSettings)
wine_data = Data("wine", "label_shift/get_wine.py", [WINE])
digits_data = Data("digits", "label_shift/get_digits.py")
toy = Study("label_shift/toy", sizes.toy, "label_shift/toy.py")
randomisation = Study(
    "label_shift/randomisation", sizes.randomisation, "label_shift/randomisation.py"
)
conditional = Study(
    "label_shift/conditional",
    sizes.conditional,
    "label_shift/conditional.py",
    by=("setting", "arm"),
)
wine = Study(
    "label_shift/wine",
    sizes.wine,
    "label_shift/wine.py",
    {"table": wine_data.table},
    not_run=CONFIG.origin.why_missing(WINE),
    pace=0.5,
)
digits = Study(
    "label_shift/digits",
    sizes.digits,
    "label_shift/digits.py",
    {"table": digits_data.table},
    pace=0.03,
)

TARGETS.append(
    Target(
        "label_shift",
        data=[wine_data, digits_data],
        studies=[toy, randomisation, conditional, wine, digits],
        figures=[
            toy.figure(
                "Three normal classes under label shift (the paper's Figure 1c): coverage and "
                "mean set size over repeats.",
            ),
            randomisation.figure(
                "Which classes' scores are randomised, for two normal classes without shift (the "
                "paper's Figure 4).",
            ),
            conditional.figure(
                "Marginal sets, with true weights under shift, against label-conditional sets "
                "(the paper's Figure 6). The top class is always included. The claims use the "
                "Bayes rule. Beside it, in one repeat of 20, is a network: the best match to the "
                "paper of five settings that we tried.",
            ),
            wine.figure(
                "White wine under label shift (the paper's Figure 1d). Hard BBSE's box leaves out "
                "the repeats in which its confusion matrix is singular.",
            ),
            digits.figure(
                "Our study: scikit-learn's digits, where the classes that are rare in the source "
                "fill the target.",
            ),
        ],
    )
)
