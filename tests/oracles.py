"""Slow, plain versions of the methods, in exact arithmetic where it matters."""

from fractions import Fraction
from itertools import permutations
from math import comb, inf, prod


def threshold(scores, alpha, weights, test_weight):
    if test_weight == inf:
        return inf
    masses = [Fraction(float(w)) for w in weights]
    needed = (1 - Fraction(str(alpha))) * (sum(masses) + Fraction(float(test_weight)))
    for candidate in sorted(scores):
        if sum(m for s, m in zip(scores, masses, strict=True) if s <= candidate) >= needed:
            return candidate
    return inf


def probabilities(weights):
    """The paper's p_i: the sum over every permutation that puts point i in the test slot."""
    N = len(weights)
    masses = [Fraction(0)] * N
    for points in permutations(range(N)):
        masses[points[-1]] += prod(Fraction(float(weights[j][i])) for j, i in enumerate(points))
    return [mass / sum(masses) for mass in masses]


def binomial_cdf(k, n, p):
    p = Fraction(str(p))
    return sum(comb(n, j) * p**j * (1 - p) ** (n - j) for j in range(k + 1))
