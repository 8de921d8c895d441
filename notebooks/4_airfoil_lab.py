# %% [markdown]
# # Lab: redo the paper
#
# Tibshirani, Barber, Candès and Ramdas (2019) predict the noise of an airfoil, and shift the test
# rows on purpose. We do one of their trials by hand, repeat it 200 times, and add a method.
#
# ## One split
#
# Half of the rows train, and the other half test. The *shifted* sample is drawn from the test rows
# with chances in proportion to $w(x) = \exp(-\log \text{frequency} + \log \text{thickness})$.

# %%
import matplotlib.pyplot as plt
import numpy as np
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.tree import DecisionTreeRegressor

from conformal_shift import WeightedConformalRegressor, conformal_threshold
from conformal_shift.datasets import load_airfoil
from conformal_shift.experiment import PAPER_ARMS, Arm, run_trials

features, sound = load_airfoil(return_X_y=True)
logged = features.assign(**np.log(features[["frequency", "thickness"]]))
X, y = logged.to_numpy(), sound.to_numpy()
w = np.exp(logged["thickness"] - logged["frequency"]).to_numpy()

rng = np.random.default_rng(0)
fit, calibration, test = np.split(rng.permutation(len(y)), [376, 752])
shift = rng.choice(test, 200, p=w[test] / w[test].sum())

model = LinearRegression().fit(X[fit], y[fit])
scores = np.abs(y - model.predict(X))

plt.plot(np.log(w[test]), scores[test], ".", label="test")
plt.plot(np.log(w[shift]), scores[shift], "x", label="shifted")
plt.gca().set(xlabel="log w(x)", ylabel="Score: absolute error (dB)")
plt.legend()
plt.show()

# %% [markdown]
# The shift favours rows on which the model errs more, so calibration scores tend to be too small.
#
# ## The weights
#
# Here we know $w$. In practice we would estimate it, as the odds of a classifier that tells shifted
# rows from training rows. Only its shape matters, so compare the logs.

# %%
train = np.concatenate([fit, calibration])
is_shifted = np.repeat([0, 1], [len(train), len(shift)])
classifier = LogisticRegression(C=1e6, solver="newton-cholesky")
classifier.fit(X[np.concatenate([train, shift])], is_shifted)
agreement = np.corrcoef(classifier.decision_function(X), np.log(w))[0, 1]
print(f"Correlation of the estimated and the true log weights: {agreement:.3f}")
effective = w[calibration].sum() ** 2 / (w[calibration] ** 2).sum()
print(f"The 376 weighted calibration rows are worth {effective:.0f} equal ones")

# %% [markdown]
# ## The threshold
#
# Sort the calibration scores, and add up their weights. The test row's own weight sits at infinity.
# Its threshold is the first score at which the sum reaches $1 - \alpha$ of all the weight.

# %%
alpha = 0.1
ordered = calibration[np.argsort(scores[calibration])]


def threshold(test_weight: float) -> float:
    mass = np.cumsum(w[ordered]) / (w[ordered].sum() + test_weight)
    return np.append(scores[ordered], np.inf)[np.searchsorted(mass, 1 - alpha)]


by_hand = np.array([threshold(weight) for weight in w[shift]])
assert (by_hand == conformal_threshold(scores[calibration], alpha, w[calibration], w[shift])).all()

unweighted = conformal_threshold(scores[calibration], alpha)
for name, q in {"unweighted": unweighted, "weighted": by_hand}.items():
    print(f"{name}: covers {np.mean(scores[shift] <= q):.3f}, median length {2 * np.median(q):.1f}")

# %% [markdown]
# ## 200 trials
#
# One trial proves nothing: the guarantee is about the mean over trials. `run_trials` repeats all of
# the above, as the pipeline does 5000 times. An *arm* is a method, with the rows that it predicts.

# %%
names = ["no_shift", "shift_unweighted", "shift_oracle", "shift_logistic"]
table = run_trials({name: PAPER_ARMS[name] for name in names}, trials=200, seed=0, alpha=alpha)

for name, rows in table.groupby("arm", sort=False):
    label = f"{name}: mean {rows['coverage'].mean():.3f}"
    plt.hist(rows["coverage"], np.linspace(0.65, 1, 29), histtype="step", linewidth=2, label=label)
plt.axvline(1 - alpha, color="black", linestyle="--")
plt.gca().set(xlabel="Coverage", ylabel="Trials")
plt.legend(loc="upper left")
plt.show()

# %% [markdown]
# The authors' means are 0.902, 0.822, 0.909 and 0.910.
#
# ## An arm of your own
#
# The guarantee holds around any model, and a better one gives shorter intervals. Put yours here. It
# sees the same splits as the arms above, so the comparison can be made trial by trial.

# %%
tree = DecisionTreeRegressor(min_samples_leaf=2)
mine = Arm("shift", WeightedConformalRegressor(tree), weights="oracle")
own = run_trials({"mine": mine}, trials=200, seed=0, alpha=alpha).set_index("trial")
papers = table[table["arm"] == "shift_oracle"].set_index("trial")

for measure in ("coverage", "median_length"):
    gaps = own[measure] - papers[measure]
    print(f"{measure}: mine less the paper's is {gaps.mean():+.3f} ± {gaps.sem():.3f}")

# %% [markdown]
# To run it 5000 times and see it in the report, put `ARMS = {"mine": mine}` in a file, as the
# manual's page "Asking your own questions" shows.
#
# ## Exercises
#
# 1. Leave the test row's weight out of `threshold`. Can a threshold rise? Show that with nine equal
#    weights and $\alpha = 0.15$ the rule then covers too little.
# 2. Reverse the shift, with `tilt={"frequency": 1, "thickness": -1}`. Does the unweighted arm
#    still cover too little? Does the one with true weights still cover?
# 3. Compare `shift_logistic` with `shift_oracle` trial by trial, with and without
#    `shared_halving=True`. Why does the standard error fall?
