"""Claims on MVP. We saw the authors' notebooks, but not the results in their paper."""

from functools import partial
from math import sqrt

from conformal_shift._replication.common.claims import Claim, Finding, mean_difference, mean_of
from conformal_shift._replication.online.estimators import quartile_reach

MVP_PAPER = "Bastani et al. (2022)"
MVP_CODE = f"{MVP_PAPER}, their code ProgBelarus/MultiValidPrediction at be3baaf"
NAMES = {
    "mvp": "MVP",
    "mvp_raw": "unnormalised MVP",
    "split": "split conformal",
    "split_groups": "split conformal with groups",
    "aci": "ACI",
}
PLACES = {
    "g0": "the quiet group",
    "g1": "the noisy group",
    "all": "all groups",
    "no_shift": "airfoil without shift",
    "shift": "airfoil under shift",
}

iid = partial(Claim, study="online/iid", full_trials=100)
groups = partial(Claim, study="online/groups", full_trials=100)

SAVED_TRIAL = {
    "mvp": {"coverage": 0.9, "width": 0.7918, "residual_norm": 10.728},
    "split": {"coverage": 0.8945, "width": 0.831, "residual_norm": 11.328},
}
HISTOGRAMS = {
    "mvp": {"coverage": (0.895, 0.914), "width": (0.76, 0.84)},
    "split": {"coverage": (0.875, 0.924), "width": (0.77, 0.92)},
}
IID = [
    *(
        iid(
            claim=f"{NAMES[arm]}: {metric.replace('_', ' ')}, against the one saved trial",
            source=f"{MVP_CODE}, saved output of the linear regression notebook",
            basis="authors' code",
            published=value,
            published_trials=1,
            ours=mean_of(metric, arm=arm),
            note="That trial has an unscaled score, a coarser resolution and 10 first rows.",
        )
        for arm, values in SAVED_TRIAL.items()
        for metric, value in values.items()
    ),
    *(
        iid(
            claim=f"{NAMES[arm]}: mean {metric} lies within the histogram, {low} to {high}",
            source=f"{MVP_CODE}, saved histograms of the linear regression notebook",
            basis="figure",
            published=(low + high) / 2,
            resolution=(high - low) / 2,
            ours=mean_of(metric, arm=arm),
        )
        for arm, ranges in HISTOGRAMS.items()
        for metric, (low, high) in ranges.items()
    ),
]

# The relative error of the distance from a quartile to the median, in 100 normal draws.
QUARTILE_ERROR = 0.18
caption = partial(groups, source=f"{MVP_PAPER}, caption of Figure 2, quoted by liner.com")
GROUPS = [
    *(
        caption(
            claim=f"{NAMES[arm]}: every group's quartiles of coverage are this near its median",
            basis="printed",
            relation="<=",
            published=reach,
            published_error=QUARTILE_ERROR * reach,
            resolution=0.00005,
            ours=quartile_reach(arm),
        )
        for arm, reach in {"mvp": 0.0021, "split_groups": 0.0039, "split": 0.0054}.items()
    ),
    *(
        caption(
            claim=f"MVP's worst group is nearer 0.9 than that of {NAMES[arm]}",
            basis="qualitative",
            relation="<",
            published=0,
            ours=mean_difference("worst_group_gap", "mvp", arm, group="all"),
            note="Weaker than the caption, by which MVP meets the target in every group.",
        )
        for arm in ("split", "split_groups")
    ),
    caption(
        claim="MVP's intervals are narrower than those of split conformal with groups",
        basis="qualitative",
        relation="<",
        published=0,
        ours=mean_difference("width", "mvp", "split_groups", group="all"),
    ),
]

SORTED = [
    Claim(
        study="online/sorted",
        claim=f"{NAMES[arm]}: mean width on sorted scores",
        source=f"{MVP_CODE}, time series notebook, run for this project",
        basis="authors' code",
        published=width,
        resolution=rounding,
        ours=mean_of("width", arm=arm),
        full_trials=100,
        note="An output of the authors' code. We did not see it in their paper.",
    )
    for arm, width, rounding in [("aci", 1.8388, 0.00005), ("mvp", 0.526, 0.0005)]
]

# Mean, standard deviation and trials of a separate implementation, where nothing was published.
SEPARATE = [
    ("sorted", {"arm": "mvp"}, "coverage", 0.883, 0.0015, 200),
    ("groups", {"arm": "mvp", "group": "g0"}, "coverage", 0.9289, 0.0074, 12),
    ("groups", {"arm": "mvp", "group": "g1"}, "coverage", 0.8957, 0.0066, 12),
    ("groups", {"arm": "mvp", "group": "all"}, "width", 8.0451, 0.0867, 12),
    ("groups", {"arm": "split", "group": "g1"}, "coverage", 0.8002, 0.006, 5),
    ("groups", {"arm": "split_groups", "group": "all"}, "coverage", 0.9501, 0.0039, 5),
    *(
        ("airfoil", {"arm": "mvp", "model": "ridge", "setting": setting}, metric, mean, sd, 500)
        for setting, metric, mean, sd in [
            ("no_shift", "coverage", 0.9, 0.0075),
            ("no_shift", "median_width", 18.4794, 1.7559),
            ("shift", "coverage", 0.9044, 0.0318),
            ("shift", "median_width", 27.7594, 3.4252),
        ]
    ),
]


def _subject(where: dict[str, str]) -> str:
    place = where.get("group") or where.get("setting")
    return f"{NAMES[where['arm']]} on {PLACES[place] if place else 'sorted scores'}"


CROSS_CHECKS = [
    Claim(
        study=f"online/{study}",
        claim=f"{_subject(where)}: {metric.replace('_', ' ')}",
        source=f"this project, a separate implementation of {MVP_PAPER}",
        basis="ours",
        published=mean,
        published_error=sd / sqrt(trials),
        ours=mean_of(metric, **where),
        full_trials=500 if study == "airfoil" else 100,
        note="Not a published number.",
    )
    for study, where, metric, mean, sd, trials in SEPARATE
]

WEIGHTED = Claim(
    study="online/airfoil",
    claim="weighted conformal covers under the shift",
    source=f"Tibshirani et al. (2019), the comparator of {MVP_PAPER}",
    basis="theorem",
    relation=">=",
    published=0.9,
    ours=mean_of("coverage", setting="shift", model="ridge", arm="weighted"),
    full_trials=500,
)

CLAIMS = [*IID, *GROUPS, *SORTED, *CROSS_CHECKS, WEIGHTED]

DEPARTURES = [
    "MVP's settings come from the authors' notebooks; we did not see the results in their paper. "
    "Their other experiments, such as those on AMD's prices, are not run.",
    "The authors' twenty-group scores sometimes exceed 1, which MVP does not allow. We clip them "
    "to 1 and count them, so a threshold of 1 covers them too.",
    "On twenty groups the split baselines refit and recalibrate every 100 rounds by default, not "
    "every round.",
    "On sorted scores ACI is run as in the authors' notebook: an infinite threshold counts as 1, "
    "and the first ten rounds count as covered at width 0.",
    "On airfoil we score the test rows alone and give full widths. The notebook counts warm-up "
    "rounds once and test rounds twice, and gives half widths. Its weighted conformal results are "
    "not in the repository, so we run ours, with the same model and true weights.",
]

shifted = partial(mean_of, setting="shift", model="ridge")

FINDINGS = [
    Finding(
        "online/groups",
        "With the notebook's settings MVP covers {quiet:.3f} of the quiet group and {noisy:.3f} of "
        "the noisy one, where split conformal covers {split_quiet:.3f} and {split_noisy:.3f}. "
        "{clipped:.2%} of MVP's scores were clipped, and {trivial:.2%} of its intervals are "
        "trivial.",
        {
            "quiet": mean_of("coverage", arm="mvp", group="g0"),
            "noisy": mean_of("coverage", arm="mvp", group="g1"),
            "split_quiet": mean_of("coverage", arm="split", group="g0"),
            "split_noisy": mean_of("coverage", arm="split", group="g1"),
            "clipped": mean_of("clipped_share", arm="mvp", group="all"),
            "trivial": mean_of("trivial_share", arm="mvp", group="all"),
        },
    ),
    Finding(
        "online/groups",
        "The caption of Bastani et al. puts MVP's quartiles of group coverage within 0.0021 of "
        "the median. We get {mvp:.4f} with the notebook's normaliser, and {raw:.4f} without it.",
        {"mvp": quartile_reach("mvp"), "raw": quartile_reach("mvp_raw")},
    ),
    Finding(
        "online/sorted",
        "On sorted scores ACI covers {aci:.3f} with {trivial:.0%} trivial intervals. MVP has "
        "{mvp_trivial:.0%}, but covers only {mvp:.3f}.",
        {
            "aci": mean_of("coverage", arm="aci"),
            "trivial": mean_of("trivial_share", arm="aci"),
            "mvp": mean_of("coverage", arm="mvp"),
            "mvp_trivial": mean_of("trivial_share", arm="mvp"),
        },
    ),
    Finding(
        "online/airfoil",
        "Under the airfoil shift MVP covers {mvp:.3f} at a median width of {mvp_width:.1f} dB, "
        "with {mvp_trivial:.1%} trivial intervals. Weighted conformal, which sees no shifted "
        "label, covers {weighted:.3f} at {weighted_width:.1f} dB, with {weighted_trivial:.1%} "
        "infinite. The notebook's ridge penalises the intercept; with least squares MVP's width "
        "is {ols:.1f} dB.",
        {
            **{arm: shifted("coverage", arm=arm) for arm in ("mvp", "weighted")},
            **{f"{arm}_width": shifted("median_width", arm=arm) for arm in ("mvp", "weighted")},
            **{f"{arm}_trivial": shifted("trivial_share", arm=arm) for arm in ("mvp", "weighted")},
            "ols": shifted("median_width", arm="mvp", model="ols"),
        },
    ),
]
