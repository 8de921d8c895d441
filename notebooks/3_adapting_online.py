# %% [markdown]
# # Adapting online
#
# When the shift never stops, no weights are known. But if each outcome arrives before the next
# prediction, we can learn from our misses. Here the forecast errors grow suddenly, then calm down.

# %%
import matplotlib.pyplot as plt
import numpy as np

from conformal_shift.online import ACI, DtACI

rng = np.random.default_rng(0)
past = np.abs(rng.normal(size=1000))
scores = np.abs(rng.normal(size=4500)) * np.repeat([1, 2.5, 0.7], 1500)

# %% [markdown]
# ## One line of feedback
#
# Adaptive conformal inference takes the $1 - \alpha_t$ quantile of recent scores, and then sets
# $\alpha_{t+1} = \alpha_t + \gamma (\alpha - \mathrm{err}_t)$, where $\mathrm{err}_t$ is 1 after a
# miss and 0 otherwise. A miss widens the next interval, and a hit narrows it a little.

# %%
aci = ACI(alpha=0.1, gamma=0.01, window=1000, scores=past)
thresholds = []
for score in scores:
    thresholds.append(aci.threshold())  # before the outcome is seen
    aci.update(score)

methods = {
    "fixed level": ACI(alpha=0.1, gamma=0, window=1000, scores=past).run(scores),
    "ACI": np.array(thresholds),
    "DtACI, which picks its own step": DtACI(alpha=0.1, window=1000, scores=past).run(scores),
}
figure, (top, bottom) = plt.subplots(2, sharex=True, figsize=(8, 6), layout="constrained")
top.plot(scores, ".", color="lightgrey", markersize=2)
for name, q in methods.items():
    top.plot(np.where(np.isfinite(q), q, np.nan), linewidth=1)
    local = np.convolve(scores <= q, np.ones(200) / 200, mode="valid")
    bottom.plot(np.arange(199, len(scores)), local, label=name)
    print(f"{name}: coverage {np.mean(scores <= q):.3f}, infinite {np.mean(q == np.inf):.1%}")
bottom.axhline(0.9, color="black", linestyle="--")
top.set(ylabel="Score and threshold")
bottom.set(xlabel="Round", ylabel="Coverage, last 200 rounds")
figure.legend(loc="outside upper center", ncols=3)
plt.show()

# %% [markdown]
# ## The theorem
#
# Sum the $T$ updates: the miss rate is $\alpha + (\alpha_1 - \alpha_{T+1}) / (\gamma T)$.
# Below 0 the level gives an infinite interval, which cannot miss, and above 1 an empty one, which
# must. So $\alpha_t$ stays within $[-\gamma, 1 + \gamma]$, and the miss rate tends to $\alpha$ on
# any stream at all.

# %%
print(f"miss rate:         {aci.miss_rate:.6f}")
print(f"from the identity: {0.1 + (0.1 - aci.level) / (0.01 * len(scores)):.6f}")
print(f"the theorem allows 0.1 +- {aci.bound:.4f}")

# %% [markdown]
# ## Exercises
#
# 1. Play an adversary who sees each threshold and sends a larger score whenever it can. What is
#    the miss rate after 5000 rounds, and what did ACI pay for it?
# 2. With $\alpha = \alpha_1 = 0.1$ and $\gamma = 0.01$, after how many rounds does the theorem
#    promise a miss rate within 0.02 of $\alpha$?
# 3. On a stream with no shift, compare $\gamma = 0.001$ with $\gamma = 0.1$. What does the large
#    step cost?
