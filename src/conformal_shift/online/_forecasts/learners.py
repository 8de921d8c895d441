"""Each method on one stream, at one level, when outcomes come late.

A *ticket* is what a learner would issue at some moment: its thresholds, and then whatever it needs
to learn from the outcome later. A loop writes the ticket in force before each outcome, and one
more after the last. It judges outcome k by `tickets[issued[k]]`, or by a borrowed threshold.
"""

from abc import ABC, abstractmethod
from math import inf, isnan, pi, sqrt
from statistics import NormalDist
from typing import NamedTuple

import numpy as np
from numba.extending import register_jitable
from numpy.typing import NDArray

from conformal_shift._core.checks import Floats
from conformal_shift._core.compiling import compiled
from conformal_shift.online import _buckets, _experts, _kernels
from conformal_shift.online._aci import ACI
from conformal_shift.online._dtaci import DtACI
from conformal_shift.online._forecasts.settings import Settings
from conformal_shift.online._mvp import MVP
from conformal_shift.online._pid import integrator
from conformal_shift.online._window import Window

RECENT = 50  # the errors whose mean is MVP's unit
STEP, GAIN, SATURATION = 0.3, 1.0, 1.0  # PID's, in units of the typical residual
CENTRE_MEMORY, SPREAD_MEMORY, RESIDUALS, PRIOR = 100, 30, 500, 10  # its scorecaster's, in outcomes
WILD = 10.0  # a residual of more units counts as this many


class Rounds(NamedTuple):
    before: int  # how many outcomes the stream has had
    errors: Floats  # outcome - forecast
    issued: NDArray[np.intp]
    borrowed: Floats  # NaN where the ticket's own threshold stands
    tickets: Floats
    first: int  # the ticket to write first


class Learner(ABC):
    sides = 1  # with two, a ticket starts with the reach below the forecast and that above
    ticket: int  # its length
    window: int  # how many scores it looks back on
    memory: Floats  # of a new stream

    @abstractmethod
    def __init__(self, alpha: float, settings: Settings) -> None: ...

    @abstractmethod
    def play(self, memory: Floats, past: Floats, rounds: Rounds) -> Floats:
        """Update `memory` and the tickets, and return the scores to follow the window, `past`."""


@register_jitable
def _threshold(rounds: Rounds, k: int, side: int) -> float:
    borrowed = rounds.borrowed[k]
    return rounds.tickets[rounds.issued[k], side] if isnan(borrowed) else borrowed


class DelayedACI(Learner):
    """The memory is the number of misses, which gives the level exactly."""

    def __init__(self, alpha: float, settings: Settings) -> None:
        aci = ACI(alpha, settings.gamma, settings.window)
        self.ticket, self.window, self.memory = 1, settings.window, np.zeros(1)
        self._loop = _aci.py_func  # on Python's integers, where floats would not be exact
        self._rule: tuple = (aci._state[0], *aci._rule[:3], aci._scale)
        if aci._floats_are_exact(settings.window):
            self._loop, self._rule = _aci, tuple(map(float, self._rule))

    def play(self, memory: Floats, past: Floats, rounds: Rounds) -> Floats:
        window = Window(self.window, past).with_room(len(rounds.errors))
        memory[0] = self._loop(int(memory[0]), rounds, *window, self._rule)
        return np.abs(rounds.errors)


@compiled(error_model="numpy")
def _aci(
    misses: int, rounds: Rounds, values: Floats, turns: Floats, seen: int, limit: int, rule: tuple
) -> int:
    start, gamma, alpha, one, scale = rule
    for k in range(len(rounds.errors) + 1):
        level = start + gamma * (alpha * (rounds.before + k) - one * misses)
        n = min(seen + k, limit)
        rounds.tickets[rounds.first + k, 0] = _kernels.threshold(
            values, turns, n, level, scale, False
        )
        if k < len(rounds.errors):
            score = abs(rounds.errors[k])
            misses += 1 if score > _threshold(rounds, k, 0) else 0
            _kernels.push(values, turns, seen + k, limit, score)
    return misses


class DelayedDtACI(Learner):
    """The memory is the experts' levels and weights; a ticket, the mean level and each one's."""

    def __init__(self, alpha: float, settings: Settings) -> None:
        experts = DtACI(alpha)._experts
        self.ticket, self.window = 2 + len(experts.levels), settings.window
        self.memory, self._rule = np.append(experts.levels, experts.weights), experts._rule

    def play(self, memory: Floats, past: Floats, rounds: Rounds) -> Floats:
        window = Window(self.window, past).with_room(len(rounds.errors))
        _dtaci(*memory.reshape(2, -1), rounds, *window, self._rule)
        return np.abs(rounds.errors)


@compiled(error_model="numpy")
def _dtaci(
    levels: Floats,
    weights: Floats,
    rounds: Rounds,
    values: Floats,
    turns: Floats,
    seen: int,
    limit: int,
    rule: tuple,
) -> None:
    moves, scale, betas, then = rule[0], rule[4], np.empty(1), np.empty(len(levels))
    for k in range(len(rounds.errors) + 1):
        n, ticket = min(seen + k, limit), rounds.tickets[rounds.first + k]
        ticket[1] = _experts._mean_level(levels, weights)
        ticket[0] = _kernels.threshold(values, turns, n, ticket[1], scale, False)
        for i in range(len(levels)):
            ticket[2 + i] = levels[i]
        if k == len(rounds.errors):
            break
        score, ticket = abs(rounds.errors[k]), rounds.tickets[rounds.issued[k]]
        if n:
            # The window has moved since the issue, but beta must agree with what became of it.
            beta = _kernels.beta(values, turns, n, score, scale, False)
            missed = score > _threshold(rounds, k, 0)
            betas[0] = min(beta, np.nextafter(ticket[1], -inf)) if missed else max(beta, ticket[1])
            for i in range(len(levels)):
                then[i] = ticket[2 + i]
                levels[i] += moves[i, int(then[i] > betas[0])]
            _experts._rounds(betas, then, weights, betas[:0], 0, *rule)
        _kernels.push(values, turns, seen + k, limit, score)


class DelayedMVP(Learner):
    """One group, on e / (e + the recent mean of e), which fills [0, 1] in any unit.

    The memory is each bucket's surplus and count, and a ticket ends with its bucket.
    """

    def __init__(self, alpha: float, settings: Settings) -> None:
        self._mvp, self._coins = MVP(alpha, seed=settings.seed), np.empty(0)
        self.ticket, self.window, self.memory = 2, RECENT, np.zeros(2 * self._mvp.buckets)

    def play(self, memory: Floats, past: Floats, rounds: Rounds) -> Floats:
        mvp, needed = self._mvp, rounds.before + len(rounds.errors) + 1
        if len(self._coins) < needed:
            self._coins = _buckets.coins(mvp.seed).random(2 * needed)
        sizes = np.concatenate([past, np.abs(rounds.errors)])
        rule = mvp.alpha, mvp.resolution, mvp.eta
        _mvp(*memory.reshape(2, 1, -1), rounds, sizes, self._coins[rounds.before :], *rule)
        return sizes[len(past) :]


@compiled(error_model="numpy")
def _mvp(
    surplus: Floats,
    counts: Floats,
    rounds: Rounds,
    sizes: Floats,
    coins: Floats,
    alpha: float,
    resolution: int,
    eta: float,
) -> None:
    pulls, member = _buckets.all_pulls(surplus, counts, eta, True), np.ones(1, np.bool_)
    for k in range(len(rounds.errors) + 1):
        n, ticket = len(sizes) - len(rounds.errors) + k, rounds.tickets[rounds.first + k]
        q, ticket[1] = _buckets.choose(pulls, member, coins[k], resolution)
        ticket[0] = q / (1 - q) * _mean(sizes[max(n - RECENT, 0) : n]) if n and q < 1 else inf
        if k < len(rounds.errors):
            # The first round has no unit, so that any error at all has the score 1.
            missed = sizes[n] > (_threshold(rounds, k, 0) if n else 0.0)
            i = int(rounds.tickets[rounds.issued[k], 1])
            counts[0, i] += 1
            surplus[0, i] += alpha - missed
            pulls[0, i] = _buckets._pull(surplus[0, i], counts[0, i], eta, True)


@register_jitable
def _mean(sizes: Floats) -> float:
    """Exact if all are equal."""
    total = 0.0
    for size in sizes:
        total += size - sizes[0]
    return sizes[0] + total / len(sizes)


class TwoSidedPID(Learner):
    """Conformal PID at alpha / 2 on each side, of errors that a scorecaster has standardised.

    The scorecaster expects the error from a line through the latest error known, and takes its
    unit from recent residuals. It adds the quantile of past standardised residuals, which are the
    window. A ticket ends with the expected error, the unit, and the latest error.
    """

    sides = 2

    def __init__(self, alpha: float, settings: Settings) -> None:
        self.ticket, self.window, self.memory = 5, RESIDUALS, np.zeros(9)
        self._rule = alpha / 2, -NormalDist().inv_cdf(alpha / 2) * sqrt(pi / 2)

    def play(self, memory: Floats, past: Floats, rounds: Rounds) -> Floats:
        window = Window(self.window, past).with_room(len(rounds.errors))
        return _pid(memory[:2], memory[2:], rounds, *window, *self._rule)


@compiled(error_model="numpy")
def _pid(
    misses: Floats,
    caster: Floats,
    rounds: Rounds,
    values: Floats,
    turns: Floats,
    seen: int,
    limit: int,
    alpha: float,
    gaussian: float,
) -> Floats:
    scores = np.empty(len(rounds.errors))
    for k in range(len(scores) + 1):
        n, held, ticket = rounds.before + k, min(seen + k, limit), rounds.tickets[rounds.first + k]
        centre, unit = _scorecast(caster, n)
        ticket[2], ticket[3], ticket[4] = centre, unit, caster[0]
        # One tracker serves both sides. Alone, a side repays a run of misses at only half the rate.
        p = STEP * (misses[0] + misses[1] - 2 * alpha * n)
        for side, sign in enumerate((-1, 1)):
            surplus = misses[side] - alpha * n
            tail = sign * _kernels._interpolated(values, turns, held, 0.5 + sign * (0.5 - alpha))
            d = (gaussian + alpha * held * tail) / (1 + alpha * held)  # as one more point out there
            q = p + integrator(surplus, n + 1, GAIN, SATURATION) + d
            if n < 2 or q == inf:
                ticket[side] = inf
            else:  # without a unit, a negative threshold must still miss
                ticket[side] = sign * centre + (q * unit if unit or q >= 0 else -inf)
        if k < len(scores):
            error, ticket = rounds.errors[k], rounds.tickets[rounds.issued[k]]
            for side, sign in enumerate((-1, 1)):
                misses[side] += sign * error > _threshold(rounds, k, side)
            scores[k] = min(max((error - ticket[2]) / ticket[3], -WILD), WILD) if ticket[3] else 0.0
            _kernels.push(values, turns, seen + k, limit, scores[k])
            _fit_scorecaster(caster, n, error, ticket[2], ticket[4])
    return scores


@register_jitable
def _scorecast(caster: Floats, n: int) -> tuple[float, float]:
    """The expected error, and the mean absolute residual, each allowing for a small n."""
    latest, mean_x, mean_y, xx, xy, spread, _ = caster
    slope = min(max(xy / xx, -1.0), 1.0) * n / (n + PRIOR) if xx else 0.0
    return mean_y + slope * (latest - mean_x), spread * (1 + 1 / max(n - 1, 1))


@register_jitable
def _fit_scorecaster(caster: Floats, n: int, error: float, centre: float, x: float) -> None:
    """Exponentially weighted least squares, started from PRIOR rows of zeros."""
    _, mean_x, mean_y, xx, xy, spread, record = caster
    reach = max(WILD * spread, record) or inf  # so that one wild outcome is soon forgotten
    residual = min(max(error - centre, -reach), reach)
    y, w = centre + residual, 1 / min(n + 1 + PRIOR, CENTRE_MEMORY)
    dx, dy = x - mean_x, y - mean_y
    caster[0], caster[1], caster[2] = y, mean_x + w * dx, mean_y + w * dy
    caster[3], caster[4] = (1 - w) * (xx + w * dx * dx), (1 - w) * (xy + w * dx * dy)
    caster[5] = spread + (abs(residual) - spread) / min(n + 1, SPREAD_MEMORY)
    caster[6] = max(record, abs(error - centre))


def learners(settings: Settings) -> list[Learner]:
    """One for each level."""
    kinds = {"aci": DelayedACI, "dtaci": DelayedDtACI, "mvp": DelayedMVP, "pid": TwoSidedPID}
    return [kinds[settings.method](alpha, settings) for alpha in settings.alpha]  # type: ignore[abstract]
