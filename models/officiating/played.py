"""Finished matches, as the studies of officiating see them."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from models.model import Flags, Floats, Ints

Stats = Mapping[str, Floats]  # each is [match, (home, away)], and NaN where it is unknown
SIDES = {"home": np.array([True, False]), "away": np.array([False, True]), "all": np.array([True, True])}
SETTLED_AFTER = 10  # matches, before which a table says little
WITHIN_WINS = 2


@dataclass(frozen=True)
class Played:
    """In the order played. Clubs, grounds and officials are numbered from 0, and -1 is unknown."""

    season: Ints
    clubs: Ints  # [match, (home, away)]
    wins: Floats  # [match, (home, away)]: the points earned, as a share of those for a win
    ground: Ints
    officials: Ints  # [match, place in the crew]
    empty: Flags  # played without a crowd
    stats: Stats

    def __len__(self) -> int:
        return len(self.season)

    def __getitem__(self, rows: Flags | slice) -> "Played":
        stats = {name: each[rows] for name, each in self.stats.items()}
        places = self.ground[rows], self.officials[rows], self.empty[rows]
        return Played(self.season[rows], self.clubs[rows], self.wins[rows], *places, stats)

    @cached_property
    def contenders(self) -> Flags:
        """[match, side]: whether the club was close to the top of the table beforehand."""
        found = np.zeros(self.clubs.shape, bool)
        for season in np.unique(self.season):
            rows = np.flatnonzero(self.season == season)
            places = np.arange(len(rows))[:, None], self.clubs[rows]
            tally = np.zeros((2, len(rows), self.clubs.max() + 1))
            tally[0][places], tally[1][places] = 1, self.wins[rows]
            games, wins = tally.cumsum(axis=1) - tally
            behind = wins.max(axis=1, keepdims=True) - wins
            found[rows] = ((games >= SETTLED_AFTER) & (behind <= WITHIN_WINS + 1e-9))[places]
        return found


def opposed(by_side: Floats) -> Floats:
    """Each side's opponent's figure."""
    return by_side[:, ::-1]


def ratio(top: Floats, bottom: Floats) -> Floats:
    """NaN where there is nothing to divide by."""
    return top / np.where(bottom > 0, bottom, np.nan)


def totals(groups: Ints, values: Floats | Flags, size: int) -> Floats:
    """The sum of each group's known values. Group -1 is left out."""
    groups, values = np.broadcast_arrays(groups, values)
    known = np.where(np.isnan(values), 0.0, values)
    return np.bincount(groups.ravel() + 1, known.ravel(), size + 1)[1:].astype(float)


def means(groups: Ints, values: Floats, size: int) -> Floats:
    """The mean of each group's known values, or NaN."""
    return ratio(totals(groups, values, size), totals(groups, ~np.isnan(values), size))
