# %% [markdown]
# # Solutions: redo the paper

# %%
import numpy as np

from conformal_shift import conformal_threshold
from conformal_shift.experiment import PAPER_ARMS, run_trials

# %% [markdown]
# ## Solution 1
# No: the mass grows, and reaches $1 - \alpha$ sooner. With nine equal weights, the rule takes
# the 8th score in place of the 9th. A new score is below the $k$th of nine with chance $k / 10$, so
# it covers 0.8, where 0.85 was promised.

# %%
ranks, equal = np.arange(1, 10), np.ones(9)
assert conformal_threshold(ranks, 0.15, equal, test_weights=[0, 1]).tolist() == [8, 9]

# %% [markdown]
# ## Solution 2
# The guarantee of the true weights holds under any tilt. The unweighted arm has none: what it does
# depends on whether the model errs more or less on the favoured rows. Here it errs less, and so the
# unweighted arm covers too much.

# %%
arms = {name: PAPER_ARMS[name] for name in ("shift_unweighted", "shift_oracle")}
table = run_trials(arms, trials=100, tilt={"frequency": 1, "thickness": -1})
coverage = table.groupby("arm")["coverage"].agg(["mean", "sem"])
print(coverage)
excess = (coverage["mean"] - 0.9) / coverage["sem"]  # in standard errors
assert excess["shift_unweighted"] > 3
assert excess["shift_oracle"] > -3

# %% [markdown]
# ## Solution 3
# With their own halves, the arms differ in their weights, their model and their calibration rows.
# With one halving only the weights differ, and the luck of the split cancels.

# %%
arms = {name: PAPER_ARMS[name] for name in ("shift_oracle", "shift_logistic")}
errors = {}
for shared in (False, True):
    table = run_trials(arms, trials=50, shared_halving=shared)
    wide = table.pivot(index="trial", columns="arm", values="coverage")
    errors[shared] = (wide["shift_logistic"] - wide["shift_oracle"]).sem()
print(errors)
assert errors[True] < errors[False]
