"""Multivalid prediction: coverage within every group and at every threshold."""

from math import log, sqrt
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from conformal_shift._core.checks import Floats, as_count, as_level, as_numbers
from conformal_shift.online import _buckets
from conformal_shift.online._arguments import as_number, as_score, as_scores, as_seed
from conformal_shift.online._state import Method

K = 1.628  # the sum over n of 1 / f(n)^2, for f(n) = sqrt(n + 1) log2(n + 2)


class MVP(Method):
    """Multivalid prediction (Bastani et al. 2022), in memory that does not grow with time.

    For each group and each bucket of thresholds it keeps the surplus of coverage so far, and it
    plays a threshold where the round's groups turn from too little coverage to too much. It
    starts at the lowest bucket, so the first few dozen rounds mostly miss. A threshold of 1
    holds every outcome.

    Guarantee: in expectation over its coin, the coverage of the n rounds of any one group and
    bucket is within O(log(n) / sqrt(n)) of 1 - alpha, plus a term for the scores' roughness.
    The constant grows with the groups and buckets, and is too large to certify a short stream.

    Assumptions: scores lie in [0, 1] (see `rescale`). An adversary may choose their law, but
    cannot see the coin or put much mass on any interval of length 1 / (resolution buckets).

    Args:
        alpha: The miss rate to reach.
        groups: The number of groups, which may overlap. With more than one, each round takes a
            true or false for each group, and must be in at least one.
        buckets: m, the number of equal parts of [0, 1].
        resolution: r. The two thresholds between which the coin chooses are 1 / (r m) apart.
        eta: The learning rate; None takes the theorem's.
        normalised: Divide a cell's surplus by f(n), as the theorem does.
        seed: The seed of the coin.
        random_state: Another name for `seed`.

    Examples:
        >>> mvp = MVP(alpha=0.1, groups=2, buckets=4)
        >>> mvp.threshold([True, False])
        0.24975
        >>> mvp.update(0.9, [True, False])
        >>> mvp.threshold([True, False]), mvp.threshold([False, True])
        (0.25, 0.24975)
    """

    def __init__(
        self,
        alpha: float = 0.1,
        groups: int = 1,
        buckets: int = 40,
        *,
        resolution: int = 1000,
        eta: float | None = None,
        normalised: bool = True,
        seed: int = 0,
        random_state: Any = None,
    ) -> None:
        self.alpha, self.groups = float(as_level(alpha)), as_count(groups, "groups")
        self.buckets = as_count(buckets, "buckets", least=2)
        self.resolution = as_count(resolution, "resolution")
        if self.resolution * self.buckets > 10**15:
            raise ValueError("resolution times buckets must be at most 10^15: floats are no finer")
        cells = self.groups * self.buckets
        self.eta = as_number(sqrt(log(cells) / (2 * K * cells)) if eta is None else eta, "eta")
        if self.eta == 0:
            raise ValueError("eta must be above 0")
        self.normalised, self.seed = bool(normalised), as_seed(seed, random_state)
        self._surplus, self._counts, self._pulls = np.zeros((3, self.groups, self.buckets))
        self._wind_coin()

    def _wind_coin(self) -> None:
        """Round t takes the stream's t-th draw, made ahead so that asking changes nothing."""
        self._coins = _buckets.coins(self.seed, self.rounds)
        self._coin = self._coins.random()

    def threshold(self, groups: ArrayLike | None = None) -> float:
        """The coming round's threshold, if it is in these groups. Asking changes nothing."""
        member = self._members(groups, (self.groups,))
        return _buckets.choose(self._pulls, member, self._coin, self.resolution)[0]

    def update(self, score: float, groups: ArrayLike | None = None) -> None:
        """End the round with its true score."""
        self._play(np.array([as_score(score)]), self._members(groups, (self.groups,))[None])

    def run(self, scores: ArrayLike, groups: ArrayLike | None = None) -> Floats:
        """Play one round for each score and row of `groups`, and return their thresholds."""
        scores = as_scores(scores)
        return self._play(scores, self._members(groups, (len(scores), self.groups)))

    def _play(self, scores: Floats, members: _buckets.Mask) -> Floats:
        if len(outside := scores[(scores < 0) | (scores > 1)]):
            raise ValueError(
                f"MVP's scores must lie in [0, 1], not {outside[0]}: "
                "divide by a known bound, or use rescale"
            )
        coins = np.concatenate([[self._coin], self._coins.random(len(scores))])
        rule = (self.alpha, self.resolution, self.eta, self.normalised)
        thresholds = _buckets.play(
            scores, members, coins, self._surplus, self._counts, self._pulls, *rule
        )
        self._coin = coins[-1]
        self.rounds += len(scores)
        self.misses += int(np.count_nonzero(scores > thresholds))
        return thresholds

    def _members(self, groups: ArrayLike | None, shape: tuple[int, ...]) -> _buckets.Mask:
        if groups is None and self.groups == 1:
            return np.ones(shape, bool)
        flags = np.empty(0) if groups is None else as_numbers(groups, "groups")
        if flags.shape != shape or not ((flags == 0) | (flags == 1)).all():
            raise ValueError(f"groups must hold a true or false for each group, in shape {shape}")
        if not flags.any(axis=-1).all():
            raise ValueError("groups must put every round in a group: add one that holds them all")
        return np.ascontiguousarray(flags, dtype=bool)

    def _learned(self) -> dict[str, Any]:
        return {"surplus": self._surplus.tolist(), "counts": self._counts.astype(int).tolist()}

    def _restore(self, learned: dict[str, Any]) -> None:
        self._surplus[:], self._counts[:] = learned["surplus"], learned["counts"]
        self._pulls = _buckets.all_pulls(self._surplus, self._counts, self.eta, self.normalised)
        self._wind_coin()
