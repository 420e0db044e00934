"""SOLDIER's seven categories, and form as the AFL Lab defined it.

Its author never published what was in the categories; these are ours.
"""

import numpy as np

from models.afl.parts import STATS, with_room
from models.model import Flags, Floats, Ints

# What each statistic is worth in its category, on a scale where a typical game adds up to about 55.
CATEGORIES = {
    "scoring": {"goals": 7.0, "behinds": 1.5},
    "offence": {"inside_50s": 2.5, "goal_assists": 4.0},
    "link": {"uncontested_possessions": 1.5, "bounces": 1.0},
    "defence": {"rebound_50s": 2.0, "one_percenters": 2.0, "tackles": 2.5},
    "inside": {"contested_possessions": 3.0, "clearances": 1.5, "hit_outs": 0.8},
    "errors": {"clangers": -3.0, "frees_against": -1.0},
    "reach": {"contested_marks": 5.0, "marks_inside_50": 2.0, "marks": 0.5},
}
WORTH = np.array([[worth.get(stat, 0.0) for worth in CATEGORIES.values()] for stat in STATS])
SHORT, LONG, AT_VENUE, FOR_SPREAD = 5, 20, 10, 10  # games
BLEND = (0.2, 0.6, 0.2)  # of the short, the long and the home or away mean


def team_rates(totals: Floats) -> Floats:
    """[match, side, category] from [match, side, statistic]: each side's play against what its opponent did."""
    own, other = (dict(zip(STATS, np.moveaxis(each, 2, 0), strict=True)) for each in (totals, totals[:, ::-1]))

    def share(*stats: str) -> Floats:
        ours, theirs = (np.sum([side[stat] for stat in stats], axis=0) for side in (own, other))
        return np.asarray((ours + 1) / (ours + theirs + 2))

    rates = (
        share("goals", "behinds"),
        share("inside_50s"),
        share("uncontested_possessions"),
        (own["rebound_50s"] + 1) / (other["inside_50s"] + 1),
        share("contested_possessions", "clearances"),
        1 - share("clangers"),
        share("contested_marks", "marks_inside_50"),
    )
    return np.stack(rates, axis=2)


class Form:
    """The recent games of numbered players or teams, in each category. With few games, each mean is of those so far."""

    def __init__(self) -> None:
        width = len(CATEGORIES)
        self.recent = np.zeros((1, LONG, width))  # newest first
        self.at_venue = np.zeros((1, 2, AT_VENUE, width))
        self.games = np.zeros((1, 2), np.int64)  # [who, (home, away)]
        self.summary = np.zeros((1, 3, width))  # [who, (form at home, form away, variance), category]

    def add(self, who: Ints, away: Flags, values: Floats) -> None:
        """One game for each of `who`."""
        self.make_room(who)
        venue = away.astype(np.int64)
        recent = self.recent[who] = np.concatenate([values[:, None], self.recent[who, :-1]], axis=1)
        self.at_venue[who, venue] = np.concatenate([values[:, None], self.at_venue[who, venue, :-1]], axis=1)
        self.games[who, venue] += 1
        at_each = self.games[who][:, :, None]
        games = at_each.sum(axis=1)
        short, long, middle = (_first(n) @ recent / np.minimum(games, n) for n in (SHORT, LONG, FOR_SPREAD))
        there = _first(AT_VENUE)[:AT_VENUE] @ self.at_venue[who] / np.clip(at_each, 1, AT_VENUE)
        there = np.where((at_each > 0) & (games[:, None] >= SHORT), there, long[:, None])
        self.summary[who, :2] = (BLEND[0] * short + BLEND[1] * long)[:, None] + BLEND[2] * there
        count = np.minimum(games, FOR_SPREAD)
        self.summary[who, 2] = np.maximum(_first(FOR_SPREAD) @ recent**2 - count * middle**2, 0) / np.maximum(
            count - 1, 1
        )

    def make_room(self, who: Ints) -> None:
        if who.max(initial=0) >= len(self.games):
            arrays = (self.recent, self.at_venue, self.games, self.summary)
            self.recent, self.at_venue, self.games, self.summary = (with_room(array, who) for array in arrays)


def _first(count: int) -> Floats:
    return (np.arange(LONG) < count).astype(np.float64)
