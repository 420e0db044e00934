"""`soldier`, after the AFL Lab (2018): seven variables for the named players' form and seven for the team's.

A match is the sum of normal draws from each one's form and spread, so its distribution is worked out exactly in place
of being sampled. The original's two faults are mended:

- Its margins were too small. Here the weights are fitted to form before earlier matches, not to the play within them.
- Its probabilities were too sure. Here the spread is topped up by the part of past errors that it did not explain.
"""

from dataclasses import replace

import numpy as np

from models.afl import parts
from models.afl.form import CATEGORIES, WORTH, Form, team_rates
from models.afl.parts import Familiarity, LastSides, SeasonWeights, Spread
from models.model import Fixtures, Flags, Floats, Forecast, Ints, Model, Results, by_day

WIDTH = len(CATEGORIES)
PLAYERS, TEAM, GROUND = slice(0, WIDTH), slice(WIDTH, 2 * WIDTH), slice(2 * WIDTH, None)
PRIOR_WEIGHTS = np.array([*[0.08] * WIDTH, 120.0, 60.0, 0.0, 0.0, 0.0, 0.0, 0.0, 1.0, 4.0])
LEAST_SCALES = np.array([*[8.0] * WIDTH, *[0.015] * WIDTH, 0.5, 0.5])
PRIOR_GAMES, SEASON_KEPT = 200.0, 0.85
NEWCOMER = np.array([3.5, 4.5, 9.5, 10.5, 14.0, -6.0, 3.5])  # about three quarters of an average game
AVERAGE_TEAM = np.array([0.5, 0.5, 0.5, 0.73, 0.5, 0.5, 0.5])
FEWEST_TEAM_GAMES = 5  # until then a team's rates are shrunk towards average
SPREAD_SHARE = 0.25  # of the 10-game variances, which are themselves mostly noise, that varies between matches
AWAY = np.array([False, True])


class Soldier(Model):
    needs = ("players",)
    memory = 12

    def __init__(self, clubs: int) -> None:
        self.players, self.teams = Form(), Form()
        self.weights = SeasonWeights(PRIOR_WEIGHTS, LEAST_SCALES, PRIOR_GAMES, SEASON_KEPT)
        self.familiarity, self.sides = Familiarity(clubs), LastSides(clubs)
        self.errors, self.explained = Spread(37.0**2), Spread(0.0)

    def prepare(self, results: Results) -> Results:
        if "player_stats" not in results.details:
            return results
        stats, length = results.details["player_stats"], parts.game_length(results.season)[:, None, None, None]
        details = {name: results.details[name] for name in ("players", "places")}
        return replace(
            results, details=details | {"values": stats @ WORTH / length, "rates": team_rates(stats.sum(axis=2))}
        )

    def learn(self, results: Results) -> None:
        for day in by_day(results):
            players, places = parts.line_ups(day)
            whole = parts.has_side(places).all(axis=1)
            if whole.any():
                season, margin = int(day.season[0]), (day.margin / parts.game_length(day.season))[whole]
                features, variances = (
                    each[whole] for each in self._features(day, players, places, parts.has_side(places))
                )
                weights = self.weights.of(season)
                self.errors.add(margin - features @ weights)
                self.explained.add(np.sqrt(variances @ weights**2))
                self.weights.add(season, features, margin)
                playing = places > 0
                self.players.add(players[playing], np.nonzero(playing)[1] == 1, day.details["values"][playing])
                rates = day.details["rates"][whole] - AVERAGE_TEAM
                self.teams.add(day.clubs[whole].ravel(), np.tile(AWAY, len(rates)), rates.reshape(-1, WIDTH))
                self.sides.remember(day)
            self.familiarity.count(day)

    def forecast(self, fixtures: Fixtures) -> Forecast:
        features, variances = self._features(fixtures, *self.sides.expected(fixtures))
        by_season = {season: self.weights.of(season) for season in set(fixtures.season.tolist())}
        weights, length = (
            np.array([by_season[season] for season in fixtures.season.tolist()]),
            parts.game_length(fixtures.season),
        )
        spread = self.errors.variance + SPREAD_SHARE * ((variances * weights**2).sum(axis=1) - self.explained.variance)
        points = features * weights * length[:, None]
        reasons = np.column_stack([points[:, part].sum(axis=1) for part in (TEAM, GROUND, PLAYERS)])
        return replace(Forecast.normal(parts.MARGINS, reasons.sum(axis=1), spread * length**2), reasons=reasons)

    def ratings(self, season: int, clubs: Ints) -> dict[str, Floats]:
        """From each club's latest line-up, half at home and half away."""
        both = np.column_stack([clubs, clubs])
        form, _ = self._sides(both, self.sides.players[both], self.sides.places[both])
        form[:, :, PLAYERS] *= (self.sides.season[clubs] == season).all()
        overall = form.mean(axis=1) @ self.weights.of(season)[: 2 * WIDTH]
        return {"overall": overall - overall.mean()}

    def _features(self, fixtures: Fixtures, players: Ints, places: Floats, known: Flags) -> tuple[Floats, Floats]:
        """[match, variable]: home less away, and its variance."""
        form, variance = self._sides(fixtures.clubs, players, places)
        ground = np.column_stack([np.ones(len(fixtures)), self.familiarity.edge(fixtures)])
        features = np.column_stack([form[:, 0] - form[:, 1], ground])
        features[:, PLAYERS] *= known.all(axis=1, keepdims=True)
        return features, np.column_stack([variance.sum(axis=1), 0 * ground])

    def _sides(self, clubs: Ints, players: Ints, places: Floats) -> tuple[Floats, Floats]:
        """[match, side, variable]: form, and variance."""
        self.players.make_room(players)
        self.teams.make_room(clubs)
        venue = np.arange(2)
        each = np.where(
            self.players.games[players].sum(axis=3, keepdims=True),
            self.players.summary[players, venue[:, None]],
            NEWCOMER,
        )
        proven = np.minimum(self.teams.games[clubs].sum(axis=2, keepdims=True) / FEWEST_TEAM_GAMES, 1)
        form = [parts.over_side(each, places), self.teams.summary[clubs, venue] * proven]
        variance = [parts.over_side(self.players.summary[players, 2], places), self.teams.summary[clubs, 2]]
        return np.concatenate(form, axis=2), np.concatenate(variance, axis=2)
