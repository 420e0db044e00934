"""David Spiegelhalter's Poisson model of the Premier League (Understanding Uncertainty, May 2010).

Expected goals = the league's mean for the venue × attack strength × the opponent's defence weakness, from the season
to date. The original is silent on a season's first weeks. Here a club starts with imaginary games at last season's
level, which fade to nothing by the time that it has met everyone once.
"""

from dataclasses import dataclass, replace

import numpy as np

from models.model import Fixtures, Floats, Forecast, Ints, Model, Results
from models.soccer.goals import independent, poisson

VENUE_BLEND = np.array([[0.67, 0.33], [0.33, 0.67]])  # this venue, and the other
TYPICAL_GOALS = np.array([1.5, 1.15])  # home and away, until a season has been seen
PROMOTED = np.array([0.8, 1.2])  # attack strength and defence weakness
CARRY_OVER = 0.9  # of last season's distance from average
PRIOR_GAMES = 40.0  # at each venue, before the season starts
SMALLEST_LEAGUE = 10  # clubs assumed while too few have played to count them
FEWEST_GOALS = 0.05  # a side that has never scored still might


@dataclass(frozen=True)
class Tally:
    """A season so far, and what was expected of it."""

    games: Floats  # [club, venue]
    goals: Floats  # [(scored, conceded), club, venue]
    prior: Floats  # [(attack, weakness), club]
    prior_means: Floats  # [venue]
    clubs_before: int

    def means(self) -> Floats:
        """The league's goals per game at home and away."""
        weight = self._prior_weight(self.games.sum() / self._clubs()) * self._clubs()
        return np.asarray((self.goals[0].sum(axis=0) + weight * self.prior_means) / (self.games.sum(axis=0) + weight))

    def strengths(self) -> Floats:
        """[(attack, weakness), club, venue]"""
        means = np.maximum(self.means(), FEWEST_GOALS)
        league = np.stack([means, means[::-1]])[:, None, :]
        # A club with no game yet at one venue keeps a trace of its prior, to stand for that venue.
        weight = np.maximum(self._prior_weight(self.games.sum(axis=1)), 1e-12)[:, None]
        per_game = (self.goals + weight * self.prior[:, :, None] * league) / (self.games + weight)
        return np.asarray((per_game @ VENUE_BLEND) / (league @ VENUE_BLEND))

    def following(self) -> "Tally":
        played = self.games.sum(axis=1) > 0
        prior = np.where(played, 1 + CARRY_OVER * (self.strengths().mean(axis=2) - 1), PROMOTED[:, None])
        return Tally(np.zeros_like(self.games), np.zeros_like(self.goals), prior, self.means(), int(played.sum()))

    def _clubs(self) -> int:
        """This season's count once most clubs have played twice; until then last season's will do."""
        games = self.games.sum(axis=1)
        seen = int(np.count_nonzero(games))
        return seen if games.sum() >= 2 * seen > 0 else max(seen, self.clubs_before, SMALLEST_LEAGUE)

    def _prior_weight(self, games: Floats | float) -> Floats:
        return np.asarray(PRIOR_GAMES * np.maximum(0, 1 - games / (self._clubs() - 1)))


class Spiegelhalter(Model):
    memory = 2

    def __init__(self, clubs: int) -> None:
        self.seasons: dict[int, Tally] = {}
        self.blank = Tally(np.zeros((clubs, 2)), np.zeros((2, clubs, 2)), np.ones((2, clubs)), TYPICAL_GOALS, 0)

    def learn(self, results: Results) -> None:
        for season in np.unique(results.season).tolist():
            tally = self.seasons[season] = self._tally(season)
            played = results[np.flatnonzero(results.season == season)]
            for venue, club in enumerate((played.home, played.away)):
                np.add.at(tally.games[:, venue], club, 1)
                np.add.at(tally.goals[0, :, venue], club, played.scores[:, venue])
                np.add.at(tally.goals[1, :, venue], club, played.scores[:, 1 - venue])

    def forecast(self, fixtures: Fixtures) -> Forecast:
        expected = np.empty((2, len(fixtures)))
        for season in np.unique(fixtures.season).tolist():
            tally, rows = self._tally(season), fixtures.season == season
            (attack, weakness), means = tally.strengths(), tally.means()
            home, away = fixtures.home[rows], fixtures.away[rows]
            expected[0, rows] = means[0] * attack[home, 0] * weakness[away, 1]
            expected[1, rows] = means[1] * attack[away, 1] * weakness[home, 0]
        return Forecast.from_scores(independent(poisson(np.maximum(expected.T, FEWEST_GOALS))))

    def ratings(self, season: int, clubs: Ints) -> dict[str, Floats]:
        tally = self._tally(season)
        attack, defence = tally.means().mean() * tally.strengths().mean(axis=2)[:, clubs]
        return {"overall": attack - defence, "attack": attack, "defence": defence}

    def _tally(self, season: int) -> Tally:
        if season in self.seasons:
            return self.seasons[season]
        if season - 1 in self.seasons:
            return self.seasons[season - 1].following()
        return replace(self.blank, games=self.blank.games.copy(), goals=self.blank.goals.copy())
