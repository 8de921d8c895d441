"""Claims on MVP. We saw the authors' notebooks, but not the results in their paper."""

from collections.abc import Iterator
from functools import partial

from conformal_shift._replication.common.claims import (
    Claim,
    Finding,
    mean_difference,
    mean_of,
    median_of,
)
from conformal_shift._replication.online.estimators import quartile_reach

MVP_PAPER = "Bastani et al. (2022)"
MVP_CODE = f"{MVP_PAPER}, their code ProgBelarus/MultiValidPrediction at be3baaf"
NAMES = {
    "mvp": "MVP",
    "split": "split conformal",
    "split_groups": "split conformal with groups",
    "aci": "ACI",
}
SAVED_TRIAL = {
    "mvp": {"coverage": 0.9, "width": 0.7918, "residual_norm": 10.728},
    "split": {"coverage": 0.8945, "width": 0.831, "residual_norm": 11.328},
}
HISTOGRAMS = {
    "mvp": {"coverage": (0.895, 0.914), "width": (0.76, 0.84)},
    "split": {"coverage": (0.875, 0.924), "width": (0.77, 0.92)},
}
# The relative error of the distance from a quartile to the median, in 100 normal draws.
QUARTILE_ERROR = 0.18

notebook = partial(Claim, basis="authors' code", full_trials=100)
saved_trial = partial(
    notebook,
    study="online/iid",
    source=f"{MVP_CODE}, saved output of the linear regression notebook",
    published_trials=1,
    note="That trial has an unscaled score, a coarser resolution and 10 first rows.",
)
histogram = partial(
    notebook,
    study="online/iid",
    source=f"{MVP_CODE}, saved histograms of the linear regression notebook",
    basis="figure",
)
rerun = partial(
    notebook,
    study="online/sorted",
    source=f"{MVP_CODE}, time series notebook, run for this project",
    basis="rerun",
    note="An output of the authors' code. We did not see it in their paper.",
)
caption = partial(
    Claim,
    study="online/groups",
    source=f"{MVP_PAPER}, caption of Figure 2, quoted by liner.com",
    basis="qualitative",
    second_hand=True,
    full_trials=100,
)
UNNORMALISED = Finding(
    "online/groups",
    "The figure may show MVP's unnormalised variant, which gives {raw:.4f} here. We follow the "
    "authors' notebook, which normalises.",
    {"raw": quartile_reach("mvp_raw")},
)


def _claims() -> Iterator[Claim]:
    for arm, values in SAVED_TRIAL.items():
        for metric, value in values.items():
            words = f"{NAMES[arm]}: {metric.replace('_', ' ')}, against the one saved trial"
            yield saved_trial(words, mean_of(metric, arm=arm), "=", value)
    for arm, ranges in HISTOGRAMS.items():
        for metric, (low, high) in ranges.items():
            words = f"{NAMES[arm]}: mean {metric} lies within the histogram, {low} to {high}"
            middle, reach = (low + high) / 2, (high - low) / 2
            yield histogram(words, mean_of(metric, arm=arm), "=", middle, resolution=reach)
    printed = partial(caption, basis="printed", resolution=0.00005)
    for arm, at in {"mvp": 0.0021, "split_groups": 0.0039, "split": 0.0054}.items():
        words = f"{NAMES[arm]}: every group's quartiles of coverage are this near its median"
        why = UNNORMALISED if arm == "mvp" else "Our split baselines refit less often than theirs."
        error = QUARTILE_ERROR * at
        yield printed(words, quartile_reach(arm), "<=", at, published_error=error, reason=why)
    weaker = "Weaker than the caption, by which MVP meets the target in every group."
    for arm in ("split", "split_groups"):
        gap = mean_difference("worst_group_gap", "mvp", arm, group="all")
        words = f"MVP's worst group is nearer 0.9 than that of {NAMES[arm]}"
        yield caption(words, gap, "<", 0, note=weaker)
    words = "MVP's intervals are narrower than those of split conformal with groups"
    yield caption(words, mean_difference("width", "mvp", "split_groups", group="all"), "<", 0)
    for arm, width, rounding in [("aci", 1.8388, 0.00005), ("mvp", 0.526, 0.0005)]:
        words = f"{NAMES[arm]}: mean width on sorted scores"
        yield rerun(words, mean_of("width", arm=arm), "=", width, resolution=rounding)
    yield Claim(
        "weighted conformal covers under the shift",
        mean_of("coverage", setting="shift", model="ridge", arm="weighted"),
        ">=",
        0.9,
        study="online/airfoil",
        source=f"Tibshirani et al. (2019), the comparator of {MVP_PAPER}",
        basis="theorem",
        full_trials=500,
    )


CLAIMS = list(_claims())

DEPARTURES = [
    "MVP's settings come from the authors' notebooks; we did not see the results in their paper. "
    "Their other experiments, such as those on census data, are not run.",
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
shifted_width = partial(median_of, "median_width", setting="shift", model="ridge")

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
            **{f"{arm}_width": shifted_width(arm=arm) for arm in ("mvp", "weighted")},
            **{f"{arm}_trivial": shifted("trivial_share", arm=arm) for arm in ("mvp", "weighted")},
            "ols": shifted_width(arm="mvp", model="ols"),
        },
    ),
]
