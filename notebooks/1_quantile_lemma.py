# %% [markdown]
# # Why conformal prediction works
#
# Take $n$ calibration scores and one test score, all drawn the same way. By symmetry the test
# score is as likely to hold any one of the $n + 1$ ranks as any other. That is the whole idea.

# %%
from math import ceil

import matplotlib.pyplot as plt
import numpy as np
from scipy import stats

from conformal_shift import conformal_threshold

rng = np.random.default_rng(0)
n, alpha, trials = 24, 0.1, 10_000
scores = rng.lognormal(size=(trials, n + 1))  # any continuous law would do
calibration, test = scores[:, :n], scores[:, n]

ranks = 1 + (calibration < test[:, None]).sum(axis=1)
plt.hist(ranks, bins=np.arange(0.5, n + 2), density=True, rwidth=0.8)
plt.axhline(1 / (n + 1), color="black", linestyle="--")
plt.gca().set(xlabel="Rank of the test score", ylabel="Share of trials", title="Dashed: 1/(n + 1)")
plt.show()

# %% [markdown]
# ## The quantile lemma
#
# The test score is at most the $k$-th smallest calibration score when its rank is at most $k$,
# which has probability $k / (n + 1)$. The least $k$ that reaches $1 - \alpha$ is
# $\lceil (1 - \alpha)(n + 1) \rceil$, and `conformal_threshold` returns that score. The ordinary
# sample quantile forgets the test point's own rank, and falls short.

# %%
k = ceil((1 - alpha) * (n + 1))
conformal = np.array([conformal_threshold(row, alpha) for row in calibration])
ordinary = np.quantile(calibration, 1 - alpha, axis=1)
print(f"exact coverage, k / (n + 1): {k / (n + 1):.3f}")
print(f"conformal threshold:         {np.mean(test <= conformal):.3f}")
print(f"ordinary quantile:           {np.mean(test <= ordinary):.3f}")

# %% [markdown]
# ## The promise is about an average
#
# You calibrate once, and your threshold then has a coverage of its own. Over calibration sets that
# coverage follows the Beta$(k, n + 1 - k)$ law, whatever the law of the scores.

# %%
coverage = stats.lognorm(1).cdf(conformal)
grid = np.linspace(0.65, 1, 200)
plt.hist(coverage, bins=50, density=True, alpha=0.5, label="simulated")
plt.plot(grid, stats.beta(k, n + 1 - k).pdf(grid), label="Beta law")
plt.axvline(1 - alpha, color="black", linestyle="--", label="nominal")
plt.gca().set(xlabel="Coverage of one calibration", ylabel="Density")
plt.legend()
plt.show()
print(f"calibrations that cover less than {1 - alpha}: {np.mean(coverage < 1 - alpha):.0%}")

# %% [markdown]
# ## Exercises
#
# 1. What is the least $n$ that gives a finite threshold at $\alpha = 0.05$? Work it out, then
#    check it with `conformal_threshold`.
# 2. Let the scores be throws of a die, so that they tie. With $n = 19$ and $\alpha = 0.25$, is the
#    coverage still $k / (n + 1)$? Which way does it move?
# 3. With $n = 200$, how often does a calibration cover less than 0.9? Bring that chance under 5%
#    with `pac_threshold`.
