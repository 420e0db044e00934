"""The state of the soccer filter: a normal distribution over every club's figures, and how it changes with time.

log λh − log λa = home edge + the home club's own edge + (strength + form) of the home club − those of the away club
log λh + log λa = league tempo + the two clubs' tempos

A club's attack is (tempo + strength + form) / 2, and its defence (strength + form − tempo) / 2.
"""

from dataclasses import dataclass, replace
from math import exp

import numpy as np

from models.model import Floats, Ints, kalman_update
from models.soccer.settings import Settings

HOME_EDGE, LEAGUE_TEMPO, NEWCOMER_LEVEL, EMPTY_EDGE = range(4)
SHARED = 4  # figures of the league; each club's four follow
STRENGTH, FORM, TEMPO, OWN_EDGE = range(4)
EACH = 4
EMPTY_GROUNDS = (18_329, 18_764)  # the days from 8 March 2020 to 17 May 2021
OFF_SEASON = 30.0  # days of drift at most; the summer has terms of its own


@dataclass
class State:
    settings: Settings
    mean: Floats
    covariance: Floats
    place: Ints  # where each club's figures start, or -1
    games: Ints  # each club's, since it joined
    season_games: Ints
    season: int | None = None
    day: float = 0.0
    founding: bool = True  # in the first season nobody is a newcomer
    unrest: float = 1.0  # multiplies the clubs' drift

    @classmethod
    def initial(cls, settings: Settings, clubs: int) -> "State":
        mean, variances = np.array([0.27, 0.5, settings.newcomer_level, 0]), [0.005, 0.02, 0.01, 0.02]
        return cls(settings, mean, np.diag(variances), np.full(clubs, -1), *np.zeros((2, clubs), np.int64))

    def at(self, season: int, day: float, clubs: Ints) -> "State":
        """Moved on to a day of a season, with a place for each of `clubs`."""
        state = self if self.season is not None else replace(self, season=season, day=day)
        while state.season is not None and state.season < season:
            state = state._after_summer()
        state = state._drifted(day)
        unplaced = state.place[clubs] < 0
        return state._joined(np.unique(clubs[unplaced])) if unplaced.any() else state

    def design(self, home: Ints, away: Ints) -> Floats:
        """[(difference, sum), match, figure]: how the figures add up to each match's log scoring rates."""
        rows, first, second = np.arange(len(home))[:, None], self.place[home][:, None], self.place[away][:, None]
        weights = np.zeros((2, len(home), len(self.mean)))
        weights[0, :, HOME_EDGE] = weights[1, :, LEAGUE_TEMPO] = 1
        weights[0, :, EMPTY_EDGE] = EMPTY_GROUNDS[0] <= self.day < EMPTY_GROUNDS[1]
        weights[_OF_HOME[0], rows, first + _OF_HOME[1]] = 1
        weights[_OF_AWAY[0], rows, second + _OF_AWAY[1]] = _AWAY_SIGNS
        return weights

    def observe(self, design: Floats, surprise: Floats, noise: Floats) -> None:
        kalman_update(self.mean, self.covariance, design, surprise, noise)

    def _drifted(self, day: float) -> "State":
        given, days, size = self.settings, min(max(day - self.day, 0.0), OFF_SEASON), len(self.mean)
        kept, added = exp(-days / given.form_days), np.zeros(size)
        mean, covariance = self.mean.copy(), self.covariance.copy()
        mean[SHARED + FORM :: EACH] *= kept
        covariance[SHARED + FORM :: EACH] *= kept
        covariance[:, SHARED + FORM :: EACH] *= kept
        added[:2] = given.home_edge_drift * days, given.league_tempo_drift * days
        per_club = given.strength_drift * days, given.form_variance * (1 - kept**2), given.tempo_drift * days, 0
        added[SHARED:].reshape(-1, EACH)[:] = [self.unrest * variance for variance in per_club]
        covariance.flat[:: size + 1] += added
        counts = self.place, self.games, self.season_games
        return State(given, mean, covariance, *counts, self.season, max(day, self.day), self.founding, self.unrest)

    def _after_summer(self) -> "State":
        """Clubs that did not play are dropped, and the rest are centred and pulled towards average."""
        given = self.settings
        staying = np.flatnonzero(self.season_games if self.season_games.any() else self.place >= 0)
        count, size = len(staying), SHARED + EACH * len(staying)
        change = np.zeros((size, len(self.mean)))
        change[:SHARED, :SHARED] = np.eye(SHARED)
        centring = np.eye(count) - 1 / max(count, 1)
        for figure, kept in enumerate((given.strength_kept, given.form_kept, given.tempo_kept, given.own_edge_kept)):
            change[SHARED + figure :: EACH, self.place[staying] + figure] = kept * centring
        change[LEAGUE_TEMPO, self.place[staying] + TEMPO] = 2 / max(count, 1)
        change[HOME_EDGE, self.place[staying] + OWN_EDGE] = 1 / max(count, 1)
        per_club = (
            given.strength_summer * self.unrest,
            given.form_variance * (1 - given.form_kept**2),
            given.tempo_summer,
            given.own_edge_variance * (1 - given.own_edge_kept**2),
        )
        covariance = change @ self.covariance @ change.T + np.diag([0, 0, 0.001, 0, *per_club * count])
        place, games = np.full_like(self.place, -1), np.zeros_like(self.games)
        place[staying], games[staying] = np.arange(SHARED, size, EACH), self.games[staying]
        season = (self.season or 0) + 1
        return State(
            given,
            change @ self.mean,
            (covariance + covariance.T) / 2,
            place,
            games,
            0 * games,
            season,
            self.day,
            False,
            self.unrest,
        )

    def _joined(self, clubs: Ints) -> "State":
        """A newcomer starts at the level that earlier newcomers turned out to have."""
        given, old = self.settings, len(self.mean)
        change = np.eye(old + EACH * len(clubs), old)
        change[old + STRENGTH :: EACH, NEWCOMER_LEVEL] = not self.founding
        strength = given.founder_variance if self.founding else given.newcomer_variance
        per_club = (strength, given.form_variance, given.newcomer_tempo_variance, given.own_edge_variance)
        covariance = change @ self.covariance @ change.T + np.diag([0] * old + [*per_club * len(clubs)])
        place = self.place.copy()
        place[clubs] = np.arange(old, len(change), EACH)
        return replace(self, mean=change @ self.mean, covariance=covariance, place=place)


# For each of a club's figures: whether it goes to the difference or the sum, and which figure it is.
_OF_HOME = np.array([[0, 0, 1, 0], [STRENGTH, FORM, TEMPO, OWN_EDGE]])
_OF_AWAY = _OF_HOME[:, :3]
_AWAY_SIGNS = np.array([-1.0, -1.0, 1.0])
