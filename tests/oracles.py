"""Slow, plain versions of the methods, in exact arithmetic where it matters."""

from fractions import Fraction
from math import inf


def threshold(scores, alpha, weights, test_weight):
    if test_weight == inf:
        return inf
    masses = [Fraction(float(w)) for w in weights]
    needed = (1 - Fraction(str(alpha))) * (sum(masses) + Fraction(float(test_weight)))
    for candidate in sorted(scores):
        if sum(m for s, m in zip(scores, masses, strict=True) if s <= candidate) >= needed:
            return candidate
    return inf
