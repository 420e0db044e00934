"""What `ladder` was asked. The season is simulated then and there, from what was known at the time."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property

from bot import wording
from bot.reports.question import Question
from bot.seasons.matchups import Matchups
from bot.seasons.prospects import Prospects, scenario
from bot.seasons.schedule import UNLISTED, CannotSimulate, Schedule
from bot.seasons.supposing import supposition
from storage import rounds
from storage.records import Match


@dataclass
class LadderQuestion:
    asked: Question
    suppositions: Sequence[str]
    simulations: int
    seed: int

    @cached_property
    def schedule(self) -> Schedule:
        asked = self.asked
        if not asked.known:
            raise CannotSimulate(asked.nothing(f"matches of {asked.competition.name} in that season")[0])
        season = max(match.season for match in asked.known)
        return Schedule(asked.db, asked.competition, season, self._moment(season))

    @cached_property
    def matchups(self) -> Matchups:
        self.schedule.check()
        forecaster = self.asked.forecaster
        return Matchups(self.schedule, forecaster, forecaster.learnt(self.asked.model, self.schedule.now))

    @cached_property
    def prospects(self) -> Prospects:
        supposed = [supposition(text, self.schedule) for text in self.suppositions]
        return Prospects(scenario(self.matchups, supposed), self.simulations, self.seed)

    @property
    def keys(self) -> tuple[str, int, str]:
        return self.asked.competition.key, self.schedule.season, self.asked.model

    def title(self, subject: str) -> str:
        name = self.asked.competition.season_name(self.schedule.season)
        return f"{name} ({self.asked.model}): {subject}, from {self.simulations:,} simulations"

    def when(self, match: Match) -> str:
        return "no date" if match.match_id == UNLISTED else wording.when(self.asked.competition, match)

    def notes(self) -> list[str]:
        schedule, rules = self.schedule, self.schedule.rules
        notes = [f"If {each} ({m.home} v {m.away}, {self.when(m)})." for each, m in self.prospects.scenario.supposed]
        if schedule.deductions:
            notes.append(f"Points deducted: {', '.join(f'{club} {n}' for club, n in schedule.deductions.items())}.")
        if unlisted := sum(match.match_id == UNLISTED for match in schedule.remaining):
            notes.append(f"No source lists {unlisted} of the {len(schedule.remaining)} matches to come.")
        if schedule.finals and not rules.finals:
            notes.append("This season's form of finals is not simulated.")
        return notes

    def _moment(self, season: int) -> datetime:
        """Now, or the end of the round or past season asked for."""
        asked = self.asked
        listed = [match for match in asked.known if match.season == season]
        if asked.round is not None:
            listed = next(iter(rounds.clusters(match for match in listed if match.round == asked.round)), [])
            if not listed:
                raise CannotSimulate(f"{asked.competition.season_name(season)} has no round {asked.round}.")
        elif not asked.season or season >= asked.competition.season_at(asked.now):
            return asked.now
        return min(asked.now, max(match.ends for match in listed))
