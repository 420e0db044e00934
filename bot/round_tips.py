"""A round's tips as `tips` shows them: those on record, and the rest worked out from what was known beforehand."""

from dataclasses import dataclass, replace
from functools import cached_property
from importlib.metadata import version

from bot.reports.question import Question
from storage import events, rounds, tips
from storage.records import Match
from storage.tips import Tip


@dataclass
class RoundTips:
    asked: Question

    @cached_property
    def matches(self) -> list[Match]:
        asked = self.asked
        return [match for match in asked.chosen(rounds.current(asked.known, asked.now)) if match.decided]

    @cached_property
    def recorded(self) -> dict[int, Tip]:
        return tips.standing(self.asked.db, self.matches, self.asked.model, self.asked.now)

    @cached_property
    def unrecorded(self) -> dict[int, Tip]:
        asked, missing = self.asked, self._missing
        found = (self._kept or asked.forecaster.tips(asked.model, missing, asked.now)) if missing else []
        return {tip.match_id: tip for tip in found}

    def keep(self) -> None:
        """Save a reader from training a model, as one would have to all through an off-season."""
        if self._missing and not self._kept:
            tips.replace_unrecorded(self.asked.db, self.asked.competition.key, self._basis, self.unrecorded.values())

    @cached_property
    def _missing(self) -> list[Match]:
        return [m for m in self.matches if m.match_id not in self.recorded and (m.finished or m.awaited)]

    @cached_property
    def _kept(self) -> list[Tip]:
        asked, coming = self.asked, {match.match_id for match in self._missing if self.asked.now < match.cutoff}
        kept = tips.unrecorded(asked.db, asked.competition.key, self._basis, asked.now)
        zone = asked.competition.league.zone
        return [replace(t, made_at=asked.now if t.match_id in coming else t.made_at.astimezone(zone)) for t in kept]

    @cached_property
    def _basis(self) -> str:
        """All that the unrecorded tips depend on."""
        asked = self.asked
        last_result = max((match.ends.timestamp() for match in asked.known if match.finished), default=None)
        fixtures = [(m.match_id, m.home, m.away, asked.now < m.cutoff) for m in self._missing]
        facts = events.latest(asked.db, asked.competition.key), last_result, fixtures
        return repr((version("tipsheet"), asked.model, asked.season, facts))
