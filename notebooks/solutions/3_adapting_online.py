# %% [markdown]
# # Solutions: adapting online

# %%
import numpy as np

from conformal_shift.online import ACI

rng = np.random.default_rng(0)

# %% [markdown]
# ## Solution 1
# The theorem holds, but every hit is bought with an infinite interval. Coverage alone does not
# make a method useful.

# %%
aci, infinite = ACI(alpha=0.1, gamma=0.01), 0
for _ in range(5000):
    threshold = aci.threshold()
    infinite += threshold == np.inf
    aci.update(threshold + 1 if np.isfinite(threshold) else 0)
assert abs(aci.miss_rate - 0.1) <= aci.bound
assert infinite == round(5000 * (1 - aci.miss_rate))

# %% [markdown]
# ## Solution 2
# The bound is $(0.9 + 0.01) / (0.01 T)$, which is 0.02 at $T = 4550$.

# %%
aci = ACI(alpha=0.1, gamma=0.01)
aci.run(rng.random(4550))
assert np.isclose(aci.bound, 0.02)

# %% [markdown]
# ## Solution 3
# Both cover. But one miss moves the level by $0.9 \gamma$, so the large step often drives it below
# 0, and gives infinite intervals where nothing has changed.

# %%
past, scores = np.split(np.abs(rng.normal(size=6000)), [1000])
small, large = (ACI(0.1, gamma, scores=past).run(scores) for gamma in (0.001, 0.1))
print(np.mean(small == np.inf), np.mean(large == np.inf))
assert np.mean(small == np.inf) == 0
assert np.mean(large == np.inf) > 0.05
