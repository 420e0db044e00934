"""From the clubs' records to their order, in many seasons at once."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import takewhile

import numpy as np

from models.model import Ints
from models.seasons.tally import MEASURES, Tally

HEAD_TO_HEAD = "head_to_head_"
TIE_BREAKS = (*MEASURES, *(HEAD_TO_HEAD + measure for measure in MEASURES))
CLUB_BITS = 8  # a sort key ends in its club's number
ROOM = 2 ** (63 - CLUB_BITS)
Meetings = Callable[[Ints, Ints, Ints], tuple[Ints, Ints]]  # (host, guest, season) to packed results and their number


def finishing_order(tally: Tally, tie_breaks: Sequence[str], meetings: Meetings, random: np.random.Generator) -> Ints:
    """[season, position] clubs, by points, then the tie-breaks, then lot.

    Head-to-head measures come from a small league of the clubs that are level on everything before the first of them.
    """
    leading = list(takewhile(lambda name: name in MEASURES, tie_breaks))
    key = _folded(tally.points, (getattr(tally, name) for name in leading))
    order, level = _sorted(key)
    tied = np.unique(np.flatnonzero(level[:, 1:] == level[:, :-1]) // (len(key) - 1))
    if len(tied):
        own, rest = tally.only(tied), tie_breaks[len(leading) :]
        among = _small_leagues(own, order[tied], level[tied], tied, meetings) if rest else own
        measures = [getattr(own if name in MEASURES else among, name.removeprefix(HEAD_TO_HEAD)) for name in rest]
        lots = random.integers(2**12, size=own.hosted.shape)
        order[tied] = _sorted(_folded(key[:, tied], [*measures, lots]))[0]
    return order


def with_demotions(order: Ints, demoted: Mapping[int, int]) -> Ints:
    """Each demoted club is no higher than its given position, counted from 0."""
    for club, position in demoted.items():
        places = 2 * np.arange(order.shape[1])
        places = np.where(order == club, np.maximum(places, 2 * position + 1), places)
        order = np.take_along_axis(order, places.argsort(axis=1), axis=1)
    return order


def _folded(key: Ints, measures: Iterable[Ints]) -> Ints:
    """One number from 0 up that sorts as the key and then each measure would."""
    key = key - key.min()
    for measure in measures:
        least = int(measure.min())
        span = int(measure.max()) - least + 1
        if (int(key.max()) + 1) * span > ROOM:
            key = (key[:, None] > key).sum(axis=1)
        key *= span
        key += measure
        key -= least
    return np.asarray(key)


def _sorted(key: Ints) -> tuple[Ints, Ints]:
    """[season, position] clubs and their keys, best first. Sorting values is several times as fast as `argsort`."""
    small = key.max() < 2 ** (31 - CLUB_BITS)
    marked: Ints = key.T.astype(np.int32 if small else np.int64, order="C")
    marked *= -(2**CLUB_BITS)
    marked += np.arange(len(key), dtype=marked.dtype)
    marked.sort(axis=1)
    return (marked & 2**CLUB_BITS - 1).astype(np.int64, copy=False), marked >> CLUB_BITS


def _small_leagues(tally: Tally, order: Ints, level: Ints, seasons: Ints, meetings: Meetings) -> Tally:
    """Each club's record against those that it is level with."""
    hosted, visited, games = np.zeros((3, *tally.hosted.shape), np.int64)
    for gap in range(1, order.shape[1]):
        row, position = np.nonzero(level[:, gap:] == level[:, :-gap])
        if not len(row):
            break
        upper, lower = order[row, position], order[row, position + gap]
        for host, guest in ((upper, lower), (lower, upper)):
            results, count = meetings(host, guest, seasons[row])
            hosted[host, row] += results
            visited[guest, row] += results
            games[host, row] += count
            games[guest, row] += count
    return Tally(hosted, visited, games, tally.win, tally.draw)
