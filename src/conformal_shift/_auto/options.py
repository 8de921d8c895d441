"""What the user asked of `predict`."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Options:
    """One field for each flag of the same name."""

    response: str
    alpha: float = 0.1
    seed: int = 0
    exclude: tuple[str, ...] = ()
    categorical: tuple[str, ...] = ()
    task: str = "auto"
    shift: str = "covariate"
    model: str = "auto"
    ratio: str = "auto"
    weights: str | None = None
    predictions: str | None = None
    delta: float | None = None

    def __post_init__(self) -> None:
        given = {
            "--weights": self.weights is not None,
            "--predictions": self.predictions is not None,
            "--delta": self.delta is not None,
            "--model": self.model != "auto",
            "--ratio": self.ratio != "auto",
            "--shift label": self.shift == "label",
            "--task regression": self.task == "regression",
        }
        for first, second in CLASHES:
            if given[first] and given[second]:
                raise ValueError(f"{first} and {second} cannot be used together")

    @property
    def estimates_ratio(self) -> bool:
        return self.shift == "covariate" and self.weights is None and self.ratio != "none"


CLASHES = [
    ("--weights", "--ratio"),
    ("--predictions", "--model"),
    *(("--shift label", flag) for flag in ("--weights", "--ratio", "--delta", "--task regression")),
]
