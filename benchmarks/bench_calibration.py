"""How the cost of label-shift and PAC calibration grows from 10^5 to 10^6 rows."""

from collections.abc import Callable
from functools import partial

import numpy as np
from sklearn.linear_model import LogisticRegression
from timing import Row, peak_mebibytes, seconds

from conformal_shift import LabelShiftConformalClassifier, pac_threshold

Work = Callable[[], object]


def label_shift(rows: int, **options: object) -> Work:
    rng = np.random.default_rng(0)
    y, target = (rng.choice(3, rows, p=shares) for shares in ([0.1, 0.6, 0.3], [0.3, 0.2, 0.5]))
    X, X_target = (rng.normal(labels)[:, None] for labels in (y, target))
    model = LabelShiftConformalClassifier(LogisticRegression(), random_state=0, **options)
    model.fit(X[:5000], y[:5000])
    return lambda: model.conformalize(X, y, X_target).thresholds()


def pac(rows: int, method: str) -> Work:
    rng = np.random.default_rng(0)
    # The ratio is 1/2 + x on the unit interval.
    source, training = 0.5 + rng.random((2, rows))
    target = np.sqrt(0.25 + 2 * rng.random(rows))
    known = {"ps": {}, "ps-c": {"max_weight": 1.5}, "ps-r": {"max_weight": 1.5, "weights": source}}
    estimated = {"weights": source, "target_weights": target, "training_weights": training}
    given = known.get(method, estimated)
    return partial(
        pac_threshold, rng.exponential(source), 0.1, 0.05, method, random_state=0, **given
    )


METHODS: dict[str, Callable[[int], Work]] = {
    "Label shift, BBSE": partial(label_shift, class_weights="bbse"),
    "Label shift, maximum likelihood": partial(label_shift, class_weights="mle"),
    "Label-conditional": partial(label_shift, label_conditional=True),
    **{name.upper(): partial(pac, method=name) for name in ("ps", "ps-c", "ps-r", "ps-m", "ps-w")},
}


def measure() -> list[Row]:
    rows = []
    for name, prepare in METHODS.items():
        small, large = prepare(10**5), prepare(10**6)
        time, memory = seconds(large), peak_mebibytes(large)
        growth = (
            f"time {time / seconds(small):.1f} times, memory {memory / peak_mebibytes(small):.1f}"
        )
        value = f"{1000 * time:.0f} ms and {memory:.0f} MiB at 10^6; over 10^5: {growth} times"
        rows.append(Row(name, value))
    return rows
