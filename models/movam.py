"""MOVAM, the Mean Opponent- and Venue-Adjusted Margin, after the blog post of 8 April 2015.

Past: a club's home (or away) rating is its mean margin there, after adding each opponent's rating at the other venue.
Present: its full-season rating is the normal prior of earlier seasons' ratings, combined with this season's sample.
Future: a match's margin is normal about the difference of those, with the spread of the two clubs' performances.
"""

from dataclasses import dataclass

import numpy as np

from models.model import Fixtures, Floats, Forecast, Ints, Model, Results

DAMPING = 0.5
DOUBLINGS = 12  # 2^12 steps, which also ends the iteration when the fixtures do not yet connect every club
PRIOR_FROM = 1995
PSEUDO_GAMES = 10  # of the typical spread; a season's first games fit perfectly and would show none
PSEUDO_MATCHES = 100  # of the typical home edge


@dataclass(frozen=True)
class Scale:
    """What is typical of a code, for use until its own seasons have been seen."""

    home_edge: float
    between_clubs: float  # standard deviations of the margin
    between_games: float
    largest_margin: int


SOCCER, AFL = Scale(0.35, 0.65, 1.6, 15), Scale(7.0, 20.0, 35.0, 250)


@dataclass(frozen=True)
class Standing:
    """[club] arrays for one season so far."""

    home: Floats
    away: Floats
    overall: Floats
    games: Floats
    squares: Floats  # the sum of squared differences between performances and ratings


class Movam(Model):
    def __init__(self, scale: Scale, clubs: int) -> None:
        self.scale, self.clubs = scale, clubs
        self.seasons: dict[int, Ints] = {}  # [(home, away, margin), match]
        self._standings: dict[int, Standing] = {}

    def learn(self, results: Results) -> None:
        for season in set(results.season.tolist()):
            played = np.stack([results.home, results.away, results.margin])[:, results.season == season]
            self.seasons[season] = np.concatenate([self._played(season), played], axis=1)
            self._standings.pop(season, None)

    def forecast(self, fixtures: Fixtures) -> Forecast:
        mean, variance = np.empty((2, len(fixtures)))
        for season in set(fixtures.season.tolist()):
            rows, (level, spread) = fixtures.season == season, self._present(season)
            home, away, margins = fixtures.home[rows], fixtures.away[rows], self._played(season)[2]
            edge = (margins.sum() + PSEUDO_MATCHES * self.scale.home_edge) / (len(margins) + PSEUDO_MATCHES)
            mean[rows], variance[rows] = level[home] - level[away] + edge, (spread[home] + spread[away]) / 2
        return Forecast.normal(np.arange(-self.scale.largest_margin, self.scale.largest_margin + 1), mean, variance)

    def ratings(self, season: int, clubs: Ints) -> dict[str, Floats]:
        past = self._past(season)
        figures = {
            "overall": past.overall,
            "home": past.home,
            "away": past.away,
            "full_season": self._present(season)[0],
        }
        return {name: values[clubs] for name, values in figures.items()}

    def _played(self, season: int) -> Ints:
        return self.seasons.get(season, np.empty((3, 0), np.int64))

    def _past(self, season: int) -> Standing:
        if season not in self._standings:
            self._standings[season] = _standing(self.clubs, *self._played(season))
        return self._standings[season]

    def _present(self, season: int) -> tuple[Floats, Floats]:
        """Each club's likeliest full-season rating, and the variance of its performances."""
        earlier = [self._past(year) for year in self.seasons if PRIOR_FROM <= year < season]
        values = np.concatenate([np.empty(0), *(each.overall[each.games > 0] for each in earlier)])
        centre, width = (values.mean(), values.var()) if len(values) > 9 else (0.0, self.scale.between_clubs**2)
        past = self._past(season)
        freedom = np.maximum(past.games - 2, 0)
        spread = (past.squares + PSEUDO_GAMES * self.scale.between_games**2) / (freedom + PSEUDO_GAMES)
        trust = width * past.games / (width * past.games + spread)
        return centre + trust * (past.overall - centre), spread


def _standing(clubs: int, home: Ints, away: Ints, margin: Ints) -> Standing:
    """A side is a club at one venue: the home sides are numbered first, then the away sides."""
    sides, opponents = np.concatenate([home, away + clubs]), np.concatenate([away + clubs, home])
    margins = np.concatenate([margin, -margin])
    present, position = np.unique(sides, return_inverse=True)
    size, games = len(present), np.bincount(position)
    # One damped step as an affine map; squaring it doubles the number of steps.
    step = np.diag([1 - DAMPING] * size + [1.0])
    np.add.at(step, (position, np.searchsorted(present, opponents)), DAMPING / games[position])
    step[:size, size] = DAMPING * np.bincount(position, margins) / games
    for _ in range(DOUBLINGS):
        step = step @ step
    rating, played = np.zeros((2, 2 * clubs))
    rating[present], played[present] = step[:size, size], games
    squares = np.bincount(sides % clubs, (margins + rating[opponents] - rating[sides]) ** 2, clubs)
    total = played[:clubs] + played[clubs:]
    overall = (rating * played).reshape(2, -1).sum(axis=0) / np.maximum(total, 1)
    return Standing(rating[:clubs], rating[clubs:], overall, total, squares.astype(float))
