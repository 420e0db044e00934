"""Kalman filters on the clubs: one for differences between the two sides, and one for a game's total."""

from copy import copy
from math import exp
from typing import Self

import numpy as np

from models.model import Floats, Ints, kalman_update

OFF_SEASON = 30.0  # days of drift at most; the summer has terms of its own


class ClubFilter:
    """A club has a lasting level and passing form, and some figures may be shared by the league.

    The gain does not depend on what is observed, so one filter follows many series at once: `mean` is [figure, series].
    Variances are in points squared.
    """

    noise: float
    new_club: float
    drift: float  # per day
    summer: float
    carry_over: float
    form: float
    form_days = 30.0
    away_sign: float
    shared: tuple[tuple[float, float, float], ...] = ()  # each one's starting value, variance, and drift per day

    def __init__(self, clubs: int, series: int = 1) -> None:
        start, variances, self.shared_drift = np.reshape(self.shared, (-1, 3)).T
        self.mean = np.concatenate([np.zeros(2 * clubs), start])[:, None] * np.ones(series)
        self.covariance = np.diag([*[self.new_club] * clubs, *[self.form] * clubs, *variances])
        self.clubs, self.season, self.day = clubs, 0, 0.0
        self.started = np.zeros(clubs, dtype=bool)  # a club that has yet to play stays as it is

    def at(self, season: int, day: float) -> Self:
        """A copy, moved on in time."""
        later, clubs, days = copy(self), self.clubs, min(max(day - self.day, 0.0), OFF_SEASON)
        kept, added = np.ones(len(self.mean)), np.empty(len(self.mean))
        summers = max(season - self.season, 0) if self.season else 0
        fade = 0.0 if summers else exp(-days / self.form_days)
        kept[:clubs][self.started], kept[clubs : 2 * clubs] = self.carry_over**summers, fade
        added[:clubs] = self.started * (self.drift * days + self.summer * min(summers, 1))
        added[clubs : 2 * clubs], added[2 * clubs :] = self.form * (1 - fade**2), self.shared_drift * days
        later.mean, later.covariance = self.mean * kept[:, None], self.covariance * kept * kept[:, None]
        later.covariance.flat[:: len(kept) + 1] += added
        later.season, later.day = max(season, self.season), max(day, self.day)
        return later

    def design(self, clubs: Ints, shared: Floats | None = None) -> Floats:
        """[match, figure]"""
        weights, rows = np.zeros((len(clubs), len(self.mean))), np.arange(len(clubs))[:, None]
        weights[rows, clubs] = weights[rows, clubs + self.clubs] = (1, self.away_sign)
        if shared is not None:
            weights[:, 2 * self.clubs :] = shared
        return weights

    def observe(self, clubs: Ints, design: Floats, surprise: Floats) -> None:
        kalman_update(self.mean, self.covariance, design, surprise, np.full(len(design), self.noise))
        self.started[clubs] = True

    def levels(self, clubs: Ints) -> Floats:
        """[club, figure]: how the figures make each club's level above the mean of these clubs."""
        figures = np.eye(len(self.mean))
        return np.asarray((np.eye(len(clubs)) - 1 / len(clubs)) @ (figures[clubs] + figures[clubs + self.clubs]))


class MarginFilter(ClubFilter):
    noise, new_club, drift, summer, carry_over, form, away_sign = 900.0, 300.0, 0.15, 70.0, 0.6, 20.0, -1.0


class TotalFilter(ClubFilter):
    """The shared figures are the league's mean total, and what rain, wind and a roof add to it."""

    noise, new_club, drift, summer, carry_over, form, away_sign = 800.0, 50.0, 0.1, 20.0, 0.6, 5.0, 1.0
    shared = ((175.0, 400.0, 0.15), (-10.0, 25.0, 0.0), (-5.0, 16.0, 0.0), (5.0, 16.0, 0.0))
