"""The clubs' prospects in a season. The daemon, the reports and the benchmark all simulate through here."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from bot.seasons.matchups import Matchups
from bot.seasons.schedule import Schedule
from bot.seasons.series import Series
from bot.seasons.supposing import Supposition
from models.model import Flags
from models.seasons.outlook import Outlook
from models.seasons.season import Season
from models.seasons.simulation import simulate
from models.seasons.strengths import UNCERTAINTY
from storage.ladder import Prospect
from storage.records import Match


@dataclass(frozen=True)
class Scenario:
    schedule: Schedule
    season: Season
    watched: Sequence[Match] = ()  # in the order of the outlook's swings
    supposed: Sequence[tuple[Supposition, Match]] = ()


def scenario(matchups: Matchups, suppositions: Sequence[Supposition] = ()) -> Scenario:
    schedule, remaining = matchups.schedule, matchups.schedule.remaining
    season = matchups.season(schedule.ladder, remaining)
    series = Series(matchups, schedule.rules.finals) if schedule.rules.finals else None
    if series and not remaining:
        supposed = [(each, series.suppose(each)) for each in suppositions]
        season = replace(season, finals=series.finals(), supposed_finals=series.supposed)
        return Scenario(schedule, season, series.coming(), supposed)
    left, supposed = list(remaining), []
    for each in suppositions:
        supposed.append((each, each.meeting(left)))
        left.remove(supposed[-1][1])
    watched = [match for match in schedule.next_round if match in left]
    season = replace(
        season,
        finals=series.finals() if series else None,
        supposed={remaining.index(match): each.outcome_in(match) for each, match in supposed},
        watched=[remaining.index(match) for match in watched],
    )
    return Scenario(schedule, season, watched, supposed)


@dataclass
class Prospects:
    scenario: Scenario
    simulations: int
    seed: int = 0

    @cached_property
    def outlook(self) -> Outlook:
        uncertainty = UNCERTAINTY[self.scenario.schedule.competition.sport.key]
        return simulate(self.scenario.season, uncertainty, self.simulations, self.seed)

    @cached_property
    def zones(self) -> dict[str, Flags]:
        schedule = self.scenario.schedule
        return schedule.rules.zone_masks(len(schedule.clubs))

    @cached_property
    def rows(self) -> dict[int, Prospect]:
        """By each club's number, in order of mean position."""
        outlook, tally, clubs = self.outlook, self.scenario.season.ladder.tally, self.scenario.schedule.clubs
        columns = (
            tally.games[:, 0],
            tally.points[:, 0],
            outlook.mean_points,
            *outlook.points_range.T,
            outlook.mean_position,
            *outlook.position_range.T,
            outlook.positions,
            np.array([self.scenario.schedule.deductions.get(club, 0) for club in clubs]),
        )
        zones = self.zones.items()
        chances = [{name: outlook.chance(club, zone).value for name, zone in zones} for club in range(len(clubs))]
        rows = [Prospect(*row) for row in zip(clubs, *(column.tolist() for column in columns), chances, strict=True)]
        return dict(sorted(enumerate(rows), key=lambda item: item[1].mean_position))
