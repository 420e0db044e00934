"""The one shape of a model: it learns from results in order, and gives a distribution over each coming match."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, fields
from typing import Protocol, Self

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]


@dataclass(frozen=True)
class Fixtures:
    """What is known of matches beforehand. Clubs and grounds are numbered from 0; an unknown ground is -1."""

    season: Ints
    day: Floats  # kick-off, in days since 1970
    home: Ints
    away: Ints
    venue: Ints

    def __len__(self) -> int:
        return len(self.day)

    def __getitem__(self, rows: slice | Ints) -> Self:
        return type(self)(*(getattr(self, column.name)[rows] for column in fields(self)))


@dataclass(frozen=True)
class Results(Fixtures):
    known: Floats  # when each result became known, in rising order
    home_score: Ints
    away_score: Ints


@dataclass(frozen=True)
class Forecast:
    """For each match, the probability of every margin and, where the model has it, of every score."""

    margins: Ints  # home less away
    p_margin: Floats  # [match, margin]
    p_score: Floats | None = None  # [match, home score, away score]

    @classmethod
    def from_scores(cls, p_score: Floats) -> Self:
        most = p_score.shape[1] - 1
        margins = np.arange(-most, most + 1)
        return cls(margins, np.stack([p_score.trace(-margin, 1, 2) for margin in margins], axis=1), p_score)

    @property
    def outcomes(self) -> Floats:
        """[match, (home win, draw, away win)]"""
        return np.asarray(self.p_margin @ (np.sign(self.margins)[:, None] == np.array([1, 0, -1])))

    @property
    def mean_margin(self) -> Floats:
        return self.p_margin @ self.margins


class Model(Protocol):
    def learn(self, results: Results) -> None:
        """Take in the results that have become known since the last call."""

    def forecast(self, fixtures: Fixtures) -> Forecast:
        """Forecast from what has been learnt, and change nothing."""

    def ratings(self, season: int) -> Floats:
        """Each club's expected margin against an average side on neutral ground."""


ModelFactory = Callable[[int], Model]  # from the number of clubs


def walk(model: Model, results: Results, fixtures: Fixtures, as_of: Floats) -> Iterator[tuple[Ints, Forecast]]:
    """Forecast each fixture from the results known at its `as_of`; yields fixtures' indices with their forecasts.

    A model is never handed a later result, so it cannot use one.
    """
    known, learnt = np.searchsorted(results.known, as_of, side="right"), 0
    for count in np.unique(known):
        model.learn(results[learnt:count])
        learnt, due = count, np.flatnonzero(known == count)
        yield due, model.forecast(fixtures[due])
