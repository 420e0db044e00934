"""What many simulated seasons add up to. A club's fate is its position together with its run in the finals."""

from dataclasses import dataclass

import numpy as np

from models.model import Flags, Floats, Ints
from models.scoring import AWAY, HOME

TAIL = 0.05


@dataclass(frozen=True)
class Chance:
    value: float  # the share of simulated seasons
    certain: bool  # whether the arithmetic leaves no other possibility


@dataclass(frozen=True)
class Swing:
    """One club's chance of a zone, by the result of one match."""

    if_win: float
    if_draw: float
    if_loss: float
    expected: float  # how far the result will move it, on average


@dataclass(frozen=True)
class Outlook:
    """A zone is a [position, run] mask of the fates that belong to it."""

    fates: Ints  # [club, position, run] seasons
    possible: Flags  # [club, position, run]; false only for what has been ruled out
    points: Ints  # [club, points above `fewest_points`] seasons
    fewest_points: int
    by_result: Ints  # [watched match, side, outcome, position, run] seasons

    @property
    def positions(self) -> Floats:
        """[club, position]"""
        return np.asarray(self.fates.sum(axis=2) / self.fates[0].sum())

    @property
    def mean_position(self) -> Floats:
        """From 1, as are those of `position_range`."""
        return self.positions @ np.arange(1.0, len(self.fates) + 1)

    @property
    def position_range(self) -> Ints:
        return _range(self.fates.sum(axis=2)) + 1

    @property
    def mean_points(self) -> Floats:
        return np.asarray(self.points @ np.arange(self.points.shape[1]) / self.points[0].sum() + self.fewest_points)

    @property
    def points_range(self) -> Ints:
        return _range(self.points) + self.fewest_points

    def chance(self, club: int, zone: Flags) -> Chance:
        fates, possible = self.fates[club], self.possible[club]
        return Chance(float(fates[zone].sum() / fates.sum()), not (possible[zone].any() and possible[~zone].any()))

    def swing(self, watched: int, side: int, zone: Flags) -> Swing:
        """A result that never came up has a chance of NaN."""
        counts = self.by_result[watched, side]
        inside, seasons = counts[:, zone].sum(axis=1), counts.sum(axis=(1, 2))
        chances = np.where(seasons > 0, inside / np.maximum(seasons, 1), np.nan)
        moved = abs(inside - seasons * (inside.sum() / seasons.sum())).sum() / seasons.sum()
        win, loss = (AWAY, HOME) if side else (HOME, AWAY)
        return Swing(float(chances[win]), float(chances[1]), float(chances[loss]), float(moved))


def _range(counts: Ints) -> Ints:
    """[club, (5%, 95%)]: the values that leave as near to 5% outside each end as whole numbers allow.

    Leaving at most 5% would make a "90%" range hold 96% late in an AFL season, where points come in fours.
    """
    middle = (counts.cumsum(axis=1) - counts / 2) / counts[0].sum()
    first = ((middle >= TAIL) & (counts > 0)).argmax(axis=1)
    last = ((middle <= 1 - TAIL) & (counts > 0))[:, ::-1].argmax(axis=1)
    return np.column_stack([first, counts.shape[1] - 1 - last])
