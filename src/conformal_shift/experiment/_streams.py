"""Random streams that depend on (seed, study, trial, purpose) and on nothing else."""

from dataclasses import dataclass, replace
from hashlib import sha256

import numpy as np


@dataclass(frozen=True)
class Streams:
    """The randomness of one trial. Trials count from 1."""

    seed: int
    study: str
    trial: int

    def __call__(self, purpose: str) -> np.random.Generator:
        """A generator at the start of this purpose's stream."""
        name = repr((self.seed, self.study, self.trial, purpose))
        return np.random.default_rng(int.from_bytes(sha256(name.encode()).digest()))

    def integer(self, purpose: str) -> int:
        """A seed for code that takes no generator."""
        return int(self(purpose).integers(2**32))

    def shared(self) -> "Streams":
        """The streams of whatever stays fixed from trial to trial."""
        return replace(self, trial=0)
