"""Drawing the scores of coming matches: for each, a table from its lead (see strengths.py) to a packed result."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from models.model import Floats, Forecast, Ints
from models.seasons import normal
from models.seasons.strengths import Errors, Strengths
from models.seasons.tally import outcome_of_packed, packed

TABLE_BITS = 12  # a table fits the fastest cache, and is within 0.0005 of each cumulative probability
TABLE = 2**TABLE_BITS
REACH = 4.5  # standard deviations of the lead, on each side of a table's middle


@dataclass(frozen=True)
class Scorelines:
    """[match, scoreline] packed results and their probabilities, from the home side's worst to its best."""

    results: Ints
    chances: Floats

    @classmethod
    def of(cls, forecast: Forecast, total: Floats | float) -> Self:
        """A forecast of margins alone shares out `total` points, as nearly as each margin allows."""
        if forecast.p_score is None:
            margins, chances = forecast.margins, forecast.p_margin
            loser = np.maximum(np.rint((np.reshape(total, (-1, 1)) - abs(margins)) / 2), 0).astype(np.int64)
            home, away = loser + np.maximum(margins, 0), loser + np.maximum(-margins, 0)
        else:
            size = forecast.p_score.shape[1]
            cells = np.arange(size**2)
            cells = np.argsort(cells // size - cells % size, kind="stable")
            (home, away), chances = np.divmod(cells, size), forecast.p_score.reshape(-1, size**2).take(cells, axis=1)
        return cls(np.broadcast_to(packed(home, away), chances.shape), chances)

    def first(self, matches: int) -> Self:
        return type(self)(self.results[:matches], self.chances[:matches])

    def band(self, match: int, outcome: int) -> tuple[float, float]:
        """The quantiles between which a match has this outcome."""
        outcomes, chances = outcome_of_packed(self.results[match]), self.chances[match]
        return float(chances[outcomes > outcome].sum()), float(chances[outcomes >= outcome].sum())

    def given(self, supposed: dict[int, int]) -> Self:
        """With only the supposed outcome left in each of these matches."""
        chances = self.chances.copy()
        for match, outcome in supposed.items():
            chances[match] = (chances[match] + 1e-30) * (outcome_of_packed(self.results[match]) == outcome)
        return replace(self, chances=chances)


class Sampler:
    def __init__(self, scorelines: Scorelines, home: Ints, away: Ints, strengths: Strengths) -> None:
        stages = strengths.stages[: len(home)]
        self.results, self.fixed = scorelines.results, strengths.fixed
        self.matches = list(zip(stages.tolist(), home.tolist(), away.tolist(), strict=True))
        below = scorelines.chances.cumsum(axis=1)
        below /= below[:, -1:]
        if self.fixed:  # the lead is all luck, so it may as well be uniform
            edges = below * TABLE
        else:
            spread = strengths.spread(stages, home, away)
            self.scale = TABLE / (2 * REACH * float(spread.max(initial=strengths.luck)))
            self.luck = np.rint(normal.EQUALLY_LIKELY * strengths.luck * self.scale + TABLE / 2).astype(np.int16)
            edges = normal.quantile(below) * spread[:, None] * self.scale + (TABLE + 1) / 2
            edges = np.where(below == 0, 0, np.where(below == 1, TABLE, edges.clip(0, TABLE)))
        self.widths = np.diff(np.rint(edges).astype(np.int64), axis=1, prepend=0)

    def draw(self, random: np.random.Generator, errors: Errors) -> Iterator[Ints]:
        """Each match's packed result in every season."""
        steps = errors if self.fixed else np.rint(errors * self.scale).astype(np.int16)
        for (stage, home, away), results, widths in zip(self.matches, self.results, self.widths, strict=True):
            drawn = normal.random_shorts(random, errors.shape[2])
            if self.fixed:
                lead = drawn >> 16 - TABLE_BITS
            else:
                lead = self.luck.take(drawn, mode="wrap") + steps[stage, home] - steps[stage, away]
            yield results.repeat(widths).take(lead, mode="clip")
