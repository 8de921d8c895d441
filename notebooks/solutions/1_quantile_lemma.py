# %% [markdown]
# # Solutions: why conformal prediction works

# %%
import numpy as np
from scipy import stats

from conformal_shift import conformal_threshold, pac_threshold

rng = np.random.default_rng(0)

# %% [markdown]
# ## Solution 1
# The rank $\lceil 0.95 (n + 1) \rceil$ must be at most $n$, so $n \ge 19$.

# %%
assert conformal_threshold(range(18), alpha=0.05) == np.inf
assert conformal_threshold(range(19), alpha=0.05) == 18

# %% [markdown]
# ## Solution 2
# A tie with the threshold counts as covered, so ties can only raise coverage above 15/20.

# %%
coverage = [conformal_threshold(row, 0.25) / 6 for row in rng.integers(1, 7, size=(5000, 19))]
print(np.mean(coverage))
assert np.mean(coverage) > 15 / 20 + 4 * stats.sem(coverage)

# %% [markdown]
# ## Solution 3
# If the scores are $1, \dots, n$, a threshold is its own rank $k$, and the Beta law gives the
# chance. It is nearly a half for the conformal rank. The PAC rank is the least that is safe.

# %%
ranks = np.arange(1, 201)
conformal, pac = conformal_threshold(ranks, 0.1), pac_threshold(ranks, epsilon=0.1, delta=0.05)
chance = {k: stats.beta(k, 201 - k).cdf(0.9) for k in (conformal, pac - 1, pac)}
print(chance)
assert chance[conformal] > 0.4
assert chance[pac] <= 0.05 < chance[pac - 1]
