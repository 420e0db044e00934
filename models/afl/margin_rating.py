"""A Kalman filter on the margin.

margin = home strength − away strength + home edge + ground edge × (home familiarity − away familiarity) + noise

Familiarity is log(1 + a club's recent games at the ground), which also stands in for travel. The two edges are part
of the state, so they are learnt along with the strengths.
"""

from collections import defaultdict

import numpy as np

from models.model import Fixtures, Floats, Forecast, Ints, Model, Results

NOISE = 1100.0  # variances are in points squared
DRIFT_PER_DAY = 0.4
LONGEST_DRIFT = 30.0  # days; the summer has its own term
SUMMER_VARIANCE = 130.0
CARRY_OVER = 0.7
NEW_CLUB_VARIANCE = 400.0
EDGES, EDGE_VARIANCES = (3.0, 3.0), (9.0, 2.0)  # home, and ground
FAMILIARITY_KEPT = 0.7  # from one season to the next
MARGINS = np.arange(-250, 251)


class MarginRating(Model):
    def __init__(self, clubs: int) -> None:
        self.clubs = clubs
        self.mean = np.append(np.zeros(clubs), EDGES)
        self.covariance = np.diag(np.append(np.full(clubs, NEW_CLUB_VARIANCE), EDGE_VARIANCES))
        self.started = np.zeros(clubs + 2, dtype=bool)  # only clubs that have played drift
        self.games_at: dict[int, Floats] = defaultdict(lambda: np.zeros(clubs))
        self.season: int | None = None
        self.day = 0.0

    def learn(self, results: Results) -> None:
        columns = (results.season, results.day, results.home, results.away, results.venue)
        margins = results.margin.tolist()
        for season, day, home, away, venue, margin in zip(*(c.tolist() for c in columns), margins, strict=True):
            weights = self._weights(season, home, away, venue)
            self.mean, self.covariance = self._state_at(season, day)
            spread = self.covariance @ weights
            gain = spread / (weights @ spread + NOISE)
            self.mean += gain * (margin - weights @ self.mean)
            self.covariance -= np.outer(gain, spread)
            if summers := self._summers(season):
                for games in self.games_at.values():
                    games *= FAMILIARITY_KEPT**summers
            for club in (home, away):
                self.games_at[venue][club] += venue >= 0
                self.started[club] = True
            self.season, self.day = season, day

    def forecast(self, fixtures: Fixtures) -> Forecast:
        centre, variance = np.empty((2, len(fixtures)))
        columns = (fixtures.season, fixtures.day, fixtures.home, fixtures.away, fixtures.venue)
        for row, (season, day, home, away, venue) in enumerate(zip(*(c.tolist() for c in columns), strict=True)):
            weights, (mean, covariance) = self._weights(season, home, away, venue), self._state_at(season, day)
            centre[row], variance[row] = weights @ mean, weights @ covariance @ weights + NOISE
        return Forecast.normal(MARGINS, centre, variance)

    def ratings(self, season: int, clubs: Ints) -> dict[str, Floats]:
        strength = self._state_at(season, self.day)[0][clubs]
        return {"overall": strength - strength.mean()}

    def doubt(self, season: int, clubs: Ints) -> Floats:
        centring = np.eye(len(clubs)) - 1 / len(clubs)
        return np.asarray(centring @ self._state_at(season, self.day)[1][np.ix_(clubs, clubs)] @ centring)

    def _summers(self, season: int) -> int:
        return 0 if self.season is None else max(0, season - self.season)

    def _state_at(self, season: int, day: float) -> tuple[Floats, Floats]:
        mean, covariance = self.mean.copy(), self.covariance.copy()
        for _ in range(self._summers(season)):
            kept = np.where(self.started, CARRY_OVER, 1.0)
            mean, covariance = mean * kept, covariance * np.outer(kept, kept) + np.diag(self.started * SUMMER_VARIANCE)
        covariance.flat[:: len(mean) + 1] += self.started * DRIFT_PER_DAY * min(max(day - self.day, 0), LONGEST_DRIFT)
        return mean, covariance

    def _weights(self, season: int, home: int, away: int, venue: int) -> Floats:
        """How the state adds up to one match's margin."""
        weights = np.zeros(self.clubs + 2)
        weights[home], weights[away], weights[-2] = 1, -1, 1
        if venue in self.games_at:
            games = self.games_at[venue] * FAMILIARITY_KEPT ** self._summers(season)
            weights[-1] = np.log((1 + games[home]) / (1 + games[away]))
        return weights
