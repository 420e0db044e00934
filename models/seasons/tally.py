"""Results packed into single integers, so that one addition enters a match in a club's record.

From the lowest bits, the four fields of 16 are: home wins, away wins, home score, away score.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from models.model import Ints

FIELD = 0xFFFF
HOME_FIELDS = FIELD | FIELD << 32
RATIO_STEPS = 2**26  # enough to tell apart any two ratios of totals below 8,192
MEASURES = ("points", "difference", "scored", "percentage", "wins", "away_scored", "away_wins")


def packed(home: Ints, away: Ints) -> Ints:
    return np.asarray((home > away) + ((away > home) << 16) + (home << 32) + (away << 48))


def outcome_of_packed(results: Ints) -> Ints:
    """0 for a home win, 1 for a draw and 2 for an away win."""
    return np.asarray(1 - (results & 1) + (results >> 16 & 1))


@dataclass(frozen=True)
class Tally:
    """Records as [club, season] arrays. Each of `MEASURES` is an attribute, and more of it is better."""

    hosted: Ints  # the sum of a club's packed results at home
    visited: Ints
    games: Ints
    win: int  # points
    draw: int
    adjustment: Ints | int = 0

    def only(self, seasons: Ints) -> "Tally":
        return Tally(
            self.hosted[:, seasons], self.visited[:, seasons], self.games, self.win, self.draw, self.adjustment
        )

    @cached_property
    def points(self) -> Ints:
        losses = self._own >> 16 & FIELD
        return (self.win - self.draw) * self.wins - self.draw * losses + (self.draw * self.games + self.adjustment)

    @property
    def wins(self) -> Ints:
        return self._own & FIELD

    @cached_property
    def scored(self) -> Ints:
        return self._own >> 32 & FIELD

    @property
    def conceded(self) -> Ints:
        return self._own >> 48

    @property
    def difference(self) -> Ints:
        return self.scored - self.conceded

    @property
    def percentage(self) -> Ints:
        """Scored over conceded, in whole steps."""
        return (self.scored * RATIO_STEPS / np.maximum(self.conceded, 0.5)).astype(np.int64)

    @property
    def away_wins(self) -> Ints:
        return self.visited >> 16 & FIELD

    @property
    def away_scored(self) -> Ints:
        return self.visited >> 48

    @cached_property
    def _own(self) -> Ints:
        """Packed as if every match were at home."""
        return np.asarray(self.hosted + ((self.visited & HOME_FIELDS) << 16) + (self.visited >> 16 & HOME_FIELDS))
