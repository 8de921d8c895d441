"""Conformal prediction beyond exchangeability: weights that are fixed before the data are seen."""

from numbers import Real
from typing import Any, Self

from sklearn.base import clone
from sklearn.linear_model import LinearRegression
from sklearn.utils import check_random_state

from conformal_shift._core.checks import Floats, as_level, as_vector, as_weights
from conformal_shift._core.nonexchangeable import TaggedRows, decayed, swap_places
from conformal_shift._core.rows import columns_of, count, uniforms, with_columns
from conformal_shift._estimators.base import check_levels
from conformal_shift._estimators.full import FullConformal, as_matrix, linear_terms
from conformal_shift._estimators.regressor import WeightedConformalRegressor
from conformal_shift._estimators.scores import predictions


class NonExchangeableRegressor(WeightedConformalRegressor):
    """Split conformal intervals that trust recent rows more (Barber et al. 2023).

    The test row has weight 1. Intervals are infinite unless the other weights sum to at least
    1 / alpha - 1, which takes a decay above 1 - alpha.

    Guarantee: coverage is at least 1 - alpha - sum_i p_i d_i. Here p_i = w_i / (1 + sum w), and
    d_i is the total variation distance by which the scores' joint law moves if row i and the test
    row change places. So exchangeable rows lose nothing, and a change k rows ago at most decay^k.

    Assumptions: the weights are chosen without seeing the data, and the model was fitted on rows
    that are independent of the calibration and test rows.

    Args:
        estimator: Any scikit-learn regressor or pipeline.
        alpha: The miss rate.
        decay: The last calibration row has this weight, the one before it its square, and so on.
        prefit: As for `WeightedConformalRegressor`.
        conformity_score: As for `WeightedConformalRegressor`.
        random_state: Seeds the estimator and the score, if they have no seed.

    Examples:
        >>> from sklearn.dummy import DummyRegressor
        >>> model = NonExchangeableRegressor(DummyRegressor(), 0.4, decay=0.75).fit([[0]], [100])
        >>> model.conformalize([[0]] * 5, [150, 140, 101, 102, 103]).predict_interval([[0]])
        array([[ 60., 140.]])
    """

    def __init__(
        self,
        estimator: Any,
        alpha: float = 0.1,
        decay: float = 0.99,
        prefit: bool = False,
        conformity_score: Any = None,
        random_state: Any = None,
    ) -> None:
        self.estimator = estimator
        self.alpha = alpha
        self.decay = decay
        self.prefit = prefit
        self.conformity_score = conformity_score
        self.random_state = random_state

    def conformalize(self, X: Any, y: Any, weights: Any = None) -> Self:
        """Score the calibration rows, oldest first. `weights` in [0, 1] replace the decay."""
        check_levels(self.alpha)
        w = _fixed(weights, "weights", self.decay, "decay", count(X))
        return self._keep(X, scores_=self._calibration_scores(X, y), ratio_=None, weights_=w)

    def _evidence(self, X: Any, alpha: float) -> dict[str, Any]:
        return super()._evidence(X, alpha) | {"balancing": False}


class FullNonExchangeableRegressor(FullConformal):
    """Exact full conformal sets whose fit may also trust recent rows more (Barber et al. 2023).

    A row's tag is its weight in the least-squares fit. Each test row has the tag 1, and exchanges
    it with one row, drawn by weight. That swap is what allows a fit that treats rows unequally.

    Guarantee: that of `NonExchangeableRegressor`, over the data and the swap.

    Assumptions: the weights and the tags are chosen without seeing the data.

    Args:
        estimator: `LinearRegression`, which None stands for, or `Ridge`.
        alpha: The miss rate.
        decay: The last row has this weight, the one before it its square, and so on.
        tag_decay: The same for the tags. With 1, the fit is unweighted.
        random_state: Seeds the swaps. Each is fixed by the seed and its test row's values.

    Examples:
        >>> X, y = [[0]] * 60, [0, 1] * 15 + [100, 101] * 15  # the level jumps halfway
        >>> model = FullNonExchangeableRegressor(None, 0.2, 0.9, tag_decay=0.7, random_state=0)
        >>> model.fit(X, y).predict_interval([[0]]).round()
        array([[100., 101.]])
    """

    def __init__(
        self,
        estimator: Any = None,
        alpha: float = 0.1,
        decay: float = 0.99,
        tag_decay: float = 1.0,
        random_state: Any = None,
    ) -> None:
        self.estimator = estimator
        self.alpha = alpha
        self.decay = decay
        self.tag_decay = tag_decay
        self.random_state = random_state

    def fit(self, X: Any, y: Any, weights: Any = None, tags: Any = None) -> Self:
        """Keep the rows, oldest first. `weights` and `tags` in [0, 1] replace the decays."""
        check_levels(self.alpha)
        y = as_vector(y, "y", count(X), finite=True)
        weights = _fixed(weights, "weights", self.decay, "decay", len(y))
        tags = _fixed(tags, "tags", self.tag_decay, "tag_decay", len(y))
        model = LinearRegression() if self.estimator is None else self.estimator
        if not (terms := linear_terms(model)):
            raise ValueError(
                f"estimator must be an unconstrained LinearRegression or Ridge, not {model!r}: "
                "NonExchangeableRegressor takes any"
            )
        model = clone(model).fit(X, y, sample_weight=tags)
        self.seed_ = int(check_random_state(self.random_state).randint(2**31))
        self.estimator_, self.rows_ = model, TaggedRows(as_matrix(X), y, tags, *terms)
        self.X_, self.ratio_, self.weights_ = X, None, weights
        self._note_columns(X)
        return self

    def predict_set(self, X: Any, alpha: float | None = None) -> list[Floats]:
        """For each row, its disjoint closed intervals in order, as an array of shape (k, 2)."""
        self._check_conformalized()
        X, level = with_columns(X, columns_of(self.X_)), as_level(self._levels(alpha))
        predictions(self.estimator_, X)  # which checks X
        rows = as_matrix(X)
        swaps = zip(rows, swap_places(self.weights_, uniforms(rows, self.seed_)), strict=True)
        return [self.rows_.conformal_set(x, K, self.weights_, level) for x, K in swaps]

    def _evidence(self, X: Any, alpha: float) -> dict[str, Any]:
        return super()._evidence(X, alpha) | {"balancing": False}


def _fixed(given: Any, name: str, decay: Any, decay_name: str, rows: int) -> Floats:
    if given is None:
        if isinstance(decay, bool) or not isinstance(decay, Real) or not 0 < float(decay) <= 1:
            raise ValueError(f"{decay_name} must be a number above 0 and at most 1, not {decay!r}")
        return decayed(float(decay), rows)
    if ((values := as_weights(given, name, rows)) > 1).any():
        raise ValueError(f"{name} must be at most 1, which is the test row's")
    return values
