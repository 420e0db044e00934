"""What the AFL models share: days of play, line-ups, familiarity with grounds, and learnt weights."""

from collections import defaultdict
from typing import Any

import numpy as np
from numpy.typing import NDArray

from models.model import Fixtures, Flags, Floats, Ints, Results

STATS = (
    "kicks", "marks", "handballs", "disposals", "goals", "behinds", "hit_outs", "tackles", "rebound_50s", "inside_50s",
    "clearances", "clangers", "frees_for", "frees_against", "contested_possessions", "uncontested_possessions",
    "contested_marks", "marks_inside_50", "one_percenters", "bounces", "goal_assists", "time_on_ground_pct",
)  # fmt: skip
SIDE = 22  # players; a side of another size is scaled to this
SLOTS = 27  # for a side with an extended bench
MARGINS = np.arange(-250, 251)
HOME_LESS_AWAY = np.array([1.0, -1.0])
SHORT_SEASON, SHORT_LENGTH = 2020, 0.8  # its quarters were 16 minutes, not 20
UNKNOWN_GROUND_GAMES = 3.0
FAMILIARITY_KEPT = 0.7  # from one season to the next


def game_length(season: Ints) -> Floats:
    return np.where(season == SHORT_SEASON, SHORT_LENGTH, 1.0)


def side_stat(results: Results, name: str) -> Floats:
    """[match, side] for a game of full length, or NaN."""
    return results.details.get(name, np.full((len(results), 2), np.nan)) / game_length(results.season)[:, None]


def line_ups(fixtures: Fixtures) -> tuple[Ints, Floats]:
    """[match, side, slot]: each player's number, and the share of a place that he has. Player 0 is any newcomer."""
    empty = np.zeros((len(fixtures), 2, SLOTS))
    return fixtures.details.get("players", empty).astype(np.int64), fixtures.details.get("places", empty)


def has_side(places: Floats) -> Flags:
    """[match, side]"""
    return np.asarray(places.any(axis=2))


def over_side(values: Floats, places: Floats) -> Floats:
    """[match, side, figure] from [match, side, slot, figure]."""
    return np.asarray((places[:, :, None] @ values)[:, :, 0] * SIDE / np.maximum(places.sum(axis=2, keepdims=True), 1))


def with_room(array: NDArray[Any], players: Ints) -> NDArray[Any]:
    """`array` with rows of zeros added for players that it has not met."""
    lacking = int(players.max(initial=0)) + 1 - len(array)
    return np.concatenate([array, np.zeros((lacking + 500, *array.shape[1:]), array.dtype)]) if lacking > 0 else array


class LastSides:
    """Each club's latest line-up, which stands in for one that has not been named."""

    def __init__(self, clubs: int) -> None:
        self.players, self.places = np.zeros((clubs, SLOTS), np.int64), np.zeros((clubs, SLOTS))
        self.season = np.zeros(clubs, np.int64)

    def remember(self, results: Results) -> None:
        players, places = line_ups(results)
        given = has_side(places)
        clubs = results.clubs[given]
        self.players[clubs], self.places[clubs], self.season[clubs] = players[given], places[given], results.season[0]

    def expected(self, fixtures: Fixtures) -> tuple[Ints, Floats, Flags]:
        """Players, places, and [match, side] whether there is a side at all: lists change over a summer."""
        (players, places), clubs = line_ups(fixtures), fixtures.clubs
        named = has_side(places)
        known = named | (self.season[clubs] == fixtures.season[:, None])
        named = named[:, :, None]
        return np.where(named, players, self.players[clubs]), np.where(named, places, self.places[clubs]), known


class Familiarity:
    """log(1 + a club's recent games at a ground). It also stands in for travel."""

    def __init__(self, clubs: int) -> None:
        self.games: dict[int, Floats] = defaultdict(lambda: np.zeros(clubs))
        self.season = 0

    def edge(self, fixtures: Fixtures) -> Floats:
        """The home side's less the away side's. A ground that is unknown or renamed is probably the home side's own."""
        games = np.tile([UNKNOWN_GROUND_GAMES, 0.0], (len(fixtures), 1))
        kept = FAMILIARITY_KEPT ** np.maximum(fixtures.season - self.season, 0)
        for row, (venue, clubs) in enumerate(zip(fixtures.venue.tolist(), fixtures.clubs, strict=True)):
            if venue in self.games:
                games[row] = self.games[venue][clubs] * kept[row]
        return np.asarray(np.log1p(games) @ HOME_LESS_AWAY)

    def count(self, results: Results) -> None:
        """One day's games."""
        if (season := int(results.season[0])) > self.season:
            for games in self.games.values():
                games *= FAMILIARITY_KEPT ** (season - self.season)
            self.season = season
        for venue, clubs in zip(results.venue.tolist(), results.clubs, strict=True):
            if venue >= 0:
                self.games[venue][clubs] += 1


class SeasonWeights:
    """Ridge regression on past games, shrunk towards `prior` as if by `games` games that agree with it.

    Those games vary as much as the real ones, and at least by `scales`, so that a feature that has hardly moved yet
    cannot take a huge weight.
    """

    def __init__(self, prior: Floats, scales: Floats, games: float, kept: float) -> None:
        self.prior, self.scales, self.games, self.kept = prior, scales, games, kept
        self.squares, self.products = np.zeros((len(prior), len(prior))), np.zeros(len(prior))
        self.count, self.season, self._weights = 0.0, 0, prior

    def of(self, season: int) -> Floats:
        """From the seasons before this one."""
        return self._weights if season <= self.season else self.to_date()

    def to_date(self) -> Floats:
        if not self.count:
            return self.prior
        penalty = self.games * np.maximum(np.diag(self.squares) / self.count, self.scales**2)
        shift = np.linalg.solve(self.squares + np.diag(penalty), self.products - self.squares @ self.prior)
        return np.asarray(self.prior + shift)

    def add(self, season: int, features: Floats, target: Floats) -> None:
        if season > self.season:
            self._weights, self.season = self.of(season), season
            self.squares, self.products = self.kept * self.squares, self.kept * self.products
            self.count *= self.kept
        self.squares += features.T @ features
        self.products += target @ features
        self.count += len(target)


class Spread:
    """The recent variance of a model's errors."""

    MEMORY = 0.9985  # per game

    def __init__(self, variance: float) -> None:
        self.variance = variance

    def add(self, errors: Floats) -> None:
        self.variance += (1 - self.MEMORY) * float((errors**2 - self.variance).sum())
