"""A finals series: who meets whom, given the ladder and the finals before. Seeds are ladder positions from 0."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from models.model import Flags, Floats, Ints
from models.seasons import normal
from models.seasons.strengths import Errors, Strengths

RUNS = 3
ALSO_RAN, RUNNER_UP, PREMIER = range(RUNS)
# Each final's host and guest, in playing order. A side is a ladder position from 1, `winner A`, `loser A`, or
# `higher A B` or `lower A B` for one of two winners by ladder position. The last final decides the premiership.
Bracket = Mapping[str, tuple[int | str, int | str]]
Pair = tuple[int, int]


class Misfit(ValueError):
    """A result that has no place in the bracket."""

    def __init__(self, pair: Pair) -> None:
        self.pair = pair


@dataclass(frozen=True)
class Finals:
    bracket: Bracket
    chances: Mapping[str, Floats]  # [host, guest]: that the host wins each final, extra time included
    settled: Mapping[str, bool] = field(default_factory=dict)  # whether the host won
    coming: Mapping[str, Pair] = field(default_factory=dict)  # the host and guest, where both are known

    def play(
        self, order: Ints, strengths: Strengths, errors: Errors, random: np.random.Generator
    ) -> tuple[Ints, dict[str, Flags]]:
        """[season, position] how far each club went, and whether the host won each final."""
        seasons, stage, clubs = np.arange(len(order)), int(strengths.stages[-1]), np.arange(order.shape[1])
        spread, hosts_won = strengths.spread(stage, clubs[:, None], clubs), {}

        def host_wins(name: str, first: Ints, second: Ints) -> Flags:
            host, guest = order[seasons, first], order[seasons, second]
            luck = strengths.luck * normal.EQUALLY_LIKELY.take(normal.random_shorts(random, len(seasons)))
            lead = errors[stage, host, seasons] - errors[stage, guest, seasons] + luck
            hosts_won[name] = lead > (normal.quantile(1 - self.chances[name]) * spread)[host, guest]
            return np.asarray(hosts_won[name])

        return self._runs(order.shape, host_wins), hosts_won

    def possible(self, clubs: int) -> Flags:
        """[position, run]: what can still happen, found by trying every set of results."""
        names = list(self.bracket)
        cases = np.arange(2 ** len(names))
        runs = self._runs((len(cases), clubs), lambda name, *_: cases >> names.index(name) & 1 == 1)
        return np.asarray((runs[..., None] == np.arange(RUNS)).any(axis=0))

    def _runs(self, shape: tuple[int, ...], host_wins: Callable[[str, Ints, Ints], Flags]) -> Ints:
        ends: dict[str, tuple[Ints, Ints]] = {}
        for name, sides in self.bracket.items():
            host, guest = (_seed(side, ends) for side in sides)
            won = self.settled[name] if name in self.settled else host_wins(name, host, guest)
            ends[name] = np.where(won, host, guest), np.where(won, guest, host)
        runs, seasons = np.full(shape, ALSO_RAN), np.arange(shape[0])
        runs[seasons, ends[name][0]], runs[seasons, ends[name][1]] = PREMIER, RUNNER_UP
        return runs


def qualifiers(bracket: Bracket) -> int:
    return max((side for sides in bracket.values() for side in sides if isinstance(side, int)), default=0)


def progress(
    bracket: Bracket, order: Sequence[int], results: Sequence[Pair]
) -> tuple[dict[str, bool], dict[str, Pair]]:
    """The settled and the coming finals, from the final ladder and each final's winner and loser in playing order."""
    left, ends, settled, coming = list(results), dict[str, Pair](), {}, {}
    for name, sides in bracket.items():
        if all(earlier in ends for side in sides for earlier in str(side).split()[1:]):
            host, guest = (int(_seed(side, ends)) for side in sides)
            pair = order[host], order[guest]
            if result := next((each for each in left if set(each) == set(pair)), None):
                left.remove(result)
                settled[name] = result == pair
                ends[name] = (host, guest) if settled[name] else (guest, host)
            else:
                coming[name] = pair
    if left:
        raise Misfit(left[0])
    return settled, coming


def _seed(side: int | str, ends: Mapping[str, tuple[Any, Any]]) -> Any:
    if isinstance(side, int):
        return side - 1
    which, *names = side.split()
    if which in ("winner", "loser"):
        return ends[names[0]][which == "loser"]
    return {"higher": np.minimum, "lower": np.maximum}[which](*(ends[name][0] for name in names))
