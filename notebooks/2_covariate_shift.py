# %% [markdown]
# # Why shift breaks it, and weights mend it
#
# The noise in $Y$ grows with $X$. We have labels where $X \sim N(0, 1)$, and must predict where
# $X \sim N(1, 1)$. The law of $Y$ given $X$ stays the same: this is covariate shift.

# %%
import matplotlib.pyplot as plt
import numpy as np
from sklearn.linear_model import LinearRegression

from conformal_shift import ClassifierRatio, WeightedConformalRegressor

rng = np.random.default_rng(0)


def draw(rows: int, centre: float) -> tuple[np.ndarray, np.ndarray]:
    x = rng.normal(centre, size=rows)
    return x[:, None], x + np.exp(x / 2) * rng.normal(size=rows)


train, calibration, (X_target, y_target) = draw(300, 0), draw(300, 0), draw(300, 1)
plt.plot(*calibration, ".", label="source")
plt.plot(X_target, y_target, "x", markersize=4, label="target")
plt.gca().set(xlabel="X", ylabel="Y")
plt.legend()
plt.show()

# %% [markdown]
# ## Weights restore the symmetry
#
# A target point tends to have a large score, so its rank is no longer uniform. But given the
# $n + 1$ points, the chance that point $i$ is the target's is in proportion to the density ratio
# $w(x_i)$, here $e^{x_i}$ up to a constant. So put that mass on each calibration score, put the
# test point's mass at infinity, and take the $1 - \alpha$ quantile. A classifier that tells target
# from source can estimate $w$, as its odds, with no target labels.


# %%
def true_ratio(X: np.ndarray) -> np.ndarray:
    return np.exp(X[:, 0])


ratios = {"unweighted": None, "true weights": true_ratio, "estimated weights": ClassifierRatio()}
coverages: dict[str, list[float]] = {name: [] for name in ratios}
for _ in range(300):
    train, calibration, (X_target, y_target) = draw(300, 0), draw(300, 0), draw(1000, 1)
    for name, ratio in ratios.items():
        model = WeightedConformalRegressor(LinearRegression(), alpha=0.1, density_ratio=ratio)
        unlabelled = X_target if isinstance(ratio, ClassifierRatio) else None
        model.fit(*train).conformalize(*calibration, X_target=unlabelled)
        lower, upper = model.predict_interval(X_target).T
        coverages[name].append(np.mean((lower <= y_target) & (y_target <= upper)))

for name, values in coverages.items():
    label = f"{name}: mean {np.mean(values):.3f}"
    plt.hist(values, np.linspace(0.65, 1, 36), histtype="step", linewidth=2, label=label)
plt.axvline(0.9, color="black", linestyle="--")
plt.gca().set(xlabel="Coverage on the target", ylabel="Trials")
plt.legend(loc="lower center", bbox_to_anchor=(0.5, 1))
plt.show()

# %% [markdown]
# ## The price
#
# The weighted coverage varies more, because a few heavy rows do the work of many. And far from the
# source a test point outweighs the calibration rows: the only honest interval is then infinite.

# %%
print(model.diagnose(X_target))
print(model.predict_interval(np.array([[0.0], [2.0], [3.0], [6.0]])))

# %% [markdown]
# ## Exercises
#
# 1. The effective sample size is $(\sum w)^2 / \sum w^2$. Show that, for a target $N(b, 1)$, it
#    tends to $n e^{-b^2}$. Check it at $b = 0.5$ with `diagnose_weights`.
# 2. With calibration weights that sum to $W$, above what test weight is the threshold infinite?
#    Check it with `conformal_threshold`.
# 3. Keep the law of $X$, and double the noise in the target. Do estimated weights help? Why not?
