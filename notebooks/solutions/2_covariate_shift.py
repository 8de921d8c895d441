# %% [markdown]
# # Solutions: why shift breaks it, and weights mend it

# %%
import numpy as np
from sklearn.linear_model import LinearRegression

from conformal_shift import (
    ClassifierRatio,
    WeightedConformalRegressor,
    conformal_threshold,
    diagnose_weights,
)

rng = np.random.default_rng(0)

# %% [markdown]
# ## Solution 1
# With $w = e^{bX}$, $E w = e^{b^2 / 2}$ and $E w^2 = e^{2 b^2}$, so $(E w)^2 / E w^2 = e^{-b^2}$.

# %%
b, n = 0.5, 100_000
source, target = rng.normal(size=n), rng.normal(b, size=n)
size = diagnose_weights(np.exp(b * source), np.exp(b * target), alpha=0.1).effective_sample_size
assert abs(size / n - np.exp(-(b**2))) < 0.01

# %% [markdown]
# ## Solution 2
# The finite scores must hold $1 - \alpha$ of the mass: $W \ge (1 - \alpha)(W + w)$. So the
# threshold is infinite once $w > W \alpha / (1 - \alpha)$, which is 10 for $W = 90$.

# %%
at, above = conformal_threshold([1, 2, 3], 0.1, [20, 30, 40], test_weights=[10, 10.001])
assert (at, above) == (3, np.inf)

# %% [markdown]
# ## Solution 3
# No. The weights are a function of $X$, whose law has not moved, so they are nearly equal and no
# diagnostic warns. Coverage falls to $P(|2Z| \le 1.645) = 0.59$. Only target labels can show this.

# %%
X, X_cal, X_target = rng.normal(size=(3, 5000, 1))
y, y_cal, y_target = (
    x[:, 0] + noise * rng.normal(size=5000) for x, noise in [(X, 1), (X_cal, 1), (X_target, 2)]
)
model = WeightedConformalRegressor(LinearRegression(), density_ratio=ClassifierRatio())
model.fit(X, y).conformalize(X_cal, y_cal, X_target=X_target)
lower, upper = model.predict_interval(X_target).T
assert abs(np.mean((lower <= y_target) & (y_target <= upper)) - 0.59) < 0.04
assert model.diagnose(X_target).separability < 0.55
