"""Count a table's new outcomes, and give each of its rows the thresholds of its issue."""

from dataclasses import replace
from itertools import pairwise
from math import inf, nan

import numpy as np
import pandas as pd

from conformal_shift._core.checks import Floats
from conformal_shift._core.intervals import between, covers, lengths, widened, within
from conformal_shift.online._forecasts.borrowing import borrowed, youth
from conformal_shift.online._forecasts.learners import Rounds
from conformal_shift.online._forecasts.ledger import (
    Ledger,
    Places,
    Records,
    as_rows,
    errors,
    find,
    joined,
    pairs,
)
from conformal_shift.online._forecasts.settings import Settings


def count(ledger: Ledger, past: Records, rows: Records) -> tuple[Ledger, Floats]:
    """The ledger with these rows, and their thresholds by level and side.

    `past` holds at least the entries that became known from the rows' first cutoff on.
    """
    counted, waiting = find(rows, past), find(rows, ledger.waiting)
    unseen = counted < 0
    order = np.flatnonzero(unseen)[np.lexsort((rows["known"][unseen], rows["stream"][unseen]))]
    entries, waiting = as_rows(rows.take(order), ledger.entry), waiting[order]
    arrived = ~np.isnan(entries["outcome"])
    ledger = _issue(ledger, past, entries, waiting)
    q = np.empty((len(rows), *ledger.entry["q"].shape))
    q[~unseen], q[order] = past["q"][counted[~unseen]], entries["q"]
    if ledger.columns.issued:  # without an issue time, an interval may improve until its outcome
        rest = np.delete(ledger.waiting, waiting[waiting >= 0])
        ledger.waiting = joined(rest, entries[~arrived])
    new = entries if arrived.all() else entries[arrived]
    _tally(ledger, new)
    return ledger.adding(new), q


def _issue(ledger: Ledger, past: Records, entries: Records, waiting: Places) -> Ledger:
    """Fill in the entries, which are in order by stream and time, and learn from their outcomes.

    A forecast takes the ticket of the first moment whose outcome was unknown at its cutoff, unless
    it is `waiting` with one already.
    """
    ledger = replace(ledger, streams=ledger.streams.copy(), windows=list(ledger.windows))
    new = np.flatnonzero(~np.isnan(entries["outcome"]))
    _number(entries, new, ledger.streams)
    moments, own, last = _moments(ledger, past, entries, new)
    issued = np.searchsorted(moments["key"], pairs(entries["stream"], entries["cutoff"]), "right")
    issued = np.where(waiting < 0, issued, len(moments["key"]) + waiting)
    counts, tickets = moments["count"], moments["ticket"]

    lent = _lent(ledger, past, entries, new, counts[issued], moments["largest"][issued])
    lent[waiting >= 0] = _lent_before(ledger.waiting.take(waiting[waiting >= 0]))
    stream = entries["stream"][new]
    judged = issued[new] if ledger.columns.issued else own  # the two differ for a late outcome
    np.maximum.at(ledger.streams["delay"], stream, counts[own] - counts[judged] + 1)
    outcomes = stream, errors(entries)[new], judged, lent[new].T.copy()
    _learn(ledger, pd.unique(entries["stream"]), *outcomes, tickets, last)

    q = tickets[:, issued, : ledger.learners[0].sides].swapaxes(0, 1)
    entries["q"] = np.where(np.isnan(lent)[..., None], q, lent[..., None])
    issued[new] = own  # a counted row keeps its own moment, and a waiting one that of its issue
    entries["ticket"], entries["count"] = tickets[:, issued].swapaxes(0, 1), counts[issued]
    return ledger


def _moments(
    ledger: Ledger, past: Records, entries: Records, new: Places
) -> tuple[dict[str, Records], Places, Places]:
    """Each stream just before each recent outcome and after its last, and then the waiting rows.

    With them come the places of the new outcomes' moments, and of each stream's last.
    """
    later = past[past["known"] > entries["cutoff"].min(initial=inf)]
    ends = np.zeros(len(ledger.streams), ledger.entry)
    ends["stream"], ends["known"] = range(len(ends)), inf
    ends["count"], ends["largest"] = ledger.streams["count"], ledger.streams["largest"]

    def gathered(name: str) -> Records:
        return np.concatenate([later[name], entries[name][new], ends[name]])

    order = np.lexsort((gathered("count"), gathered("stream")))
    moments: dict[str, Records] = {"key": pairs(gathered("stream"), gathered("known"))[order]}
    for name in ("count", "largest", "ticket"):
        moments[name] = np.concatenate([gathered(name)[order], ledger.waiting[name]])
    moments["ticket"] = np.ascontiguousarray(moments["ticket"].swapaxes(0, 1))  # by level
    own, last = np.split(np.argsort(order, kind="stable")[len(later) :], [len(new)])
    return moments, own, last


def _number(entries: Records, new: Places, streams: Records) -> None:
    """Put the new outcomes after those that their streams have, however old they are."""
    stream, sizes = entries["stream"][new], pd.Series(np.abs(errors(entries)[new]))
    known = np.maximum(entries["known"][new], streams["latest"][stream])
    before = sizes.groupby(stream).cummax().groupby(stream).shift(fill_value=0).to_numpy()
    entries["known"][new] = known
    entries["largest"][new] = np.maximum(before, streams["largest"][stream])
    entries["count"][new] = streams["count"][stream] + sizes.groupby(stream).cumcount()
    streams["count"] += np.bincount(stream, minlength=len(streams))
    np.maximum.at(streams["latest"], stream, known)
    np.maximum.at(streams["largest"], stream, sizes.to_numpy())


def _lent(
    ledger: Ledger, past: Records, entries: Records, new: Places, counts: Places, largest: Floats
) -> Floats:
    """By entry and level, what a young stream borrows, or its own largest error if that is more."""
    alphas = ledger.settings.alpha
    lent, young = np.full((len(entries), len(alphas)), nan), counts[:, None] < [*map(youth, alphas)]
    if ledger.columns.labels and (asks := young.any(axis=1)).any() and len(past) + len(new):
        lenders = joined(past, entries.take(new))
        found = borrowed(entries[asks], lenders, ledger.keys[:, -1], alphas)
        lent[asks] = np.where(young[asks], np.maximum(found, largest[asks, None]), nan)
    return lent


def _lent_before(waiting: Records) -> Floats:
    q = waiting["q"]
    return np.where((q == waiting["ticket"][..., : q.shape[2]]).all(axis=2), nan, q[..., 0])


def _learn(
    ledger: Ledger,
    chosen: Places,
    stream_of: Places,
    misfits: Floats,
    judged: Places,
    lent: Floats,
    tickets: Floats,
    last: Places,
) -> None:
    """Play each chosen stream's outcomes. `last` is the place of each stream's last ticket."""
    spans = list(pairwise(np.searchsorted(stream_of, range(len(last) + 1)).tolist()))
    counts, memory = ledger.streams["count"], ledger.streams["memory"]
    kept = ledger.learners[0].window
    for stream in chosen.tolist():
        start, stop = spans[stream]
        before, first = int(counts[stream]) - (stop - start), int(last[stream]) - (stop - start)
        window, shared = ledger.windows[stream], (before, misfits[start:stop], judged[start:stop])
        for level, learner in enumerate(ledger.learners):
            rounds = Rounds(*shared, lent[level, start:stop], tickets[level], first)
            scores = learner.play(memory[stream, level], window, rounds)
        ledger.windows[stream] = np.concatenate([window, scores[-kept:]])[-kept:]  # of any level


def ends_of(rows: Records, q: Floats, settings: Settings) -> list[Floats]:
    """The rows' intervals at each level. Each holds those of the lower levels."""
    found, reach, forecast = {}, np.full((len(rows), 2), -inf), rows["forecast"].copy()
    for level in np.argsort(settings.alpha)[::-1]:
        reach = np.maximum(reach, q[:, level])
        lower, upper = widened(forecast, forecast, reach[:, 0])
        if q.shape[2] == 2:
            upper = widened(forecast, forecast, reach[:, 1])[1]
        ends = between(lower, upper)
        ends[(reach == -inf).any(axis=1)] = nan
        found[level] = np.where(rows["bare"][:, None], ends, within(ends, settings.limits))
    return [found[level] for level in sorted(found)]


def _tally(ledger: Ledger, new: Records) -> None:
    """By the very ends that the user is given."""
    streams, stream = ledger.streams, new["stream"].astype(np.intp)
    for level, ends in enumerate(ends_of(new, new["q"], ledger.settings)):
        length = lengths(ends)
        infinite = np.isinf(length)
        np.add.at(streams["covered"][:, level], stream, covers(ends, new["outcome"]).astype(int))
        np.add.at(streams["infinite"][:, level], stream, infinite.astype(int))
        np.add.at(streams["length"][:, level], stream, np.where(infinite, 0, length))
    for name in ("forecast", "outcome"):
        np.minimum.at(streams["low"], stream[~new["bare"]], new[name][~new["bare"]])
        np.maximum.at(streams["high"], stream[~new["bare"]], new[name][~new["bare"]])
