"""The order of trust among sources, and how their reports of one match become one row."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from typing import Any

from storage.records import HALF_DAY, League, Match, Status

# Sides, date, ground and round. AFL Tables is left out: it renumbers rounds and lists old finals winner first.
FIXTURES = ("squiggle", "premier_league", "football_data", "import", "football_data_fixtures", "openfootball")
# Scores, attendance, statistics, officials, odds and weather.
FACTS = (
    "afltables", "open_meteo", "squiggle_tips", *FIXTURES, "footywire", "footywire_advanced", "footywire_teams",
    "open_meteo_forecast",
)  # fmt: skip
TRUST = f"list_position({list(FACTS)}, source)"  # a row's place in FACTS, in SQL
SAME_DAY = timedelta(hours=30)  # loose enough for time zones, and for a date with no time
UNNUMBERED = -1


@dataclass(frozen=True, slots=True)
class Claim:
    """A stored report: its clubs are resolved and it belongs to a match."""

    match_id: int
    source: str
    key: str | None
    stale: bool  # its source has stopped vouching for it
    kickoff: datetime
    time_known: bool
    round: int | None
    round_name: str | None
    home: str | None
    away: str | None
    venue: str | None
    status: str
    home_score: int | None
    away_score: int | None
    attendance: int | None

    @property
    def withdrawn(self) -> bool:
        return self.stale and self.status == Status.POSTPONED


def merge(league: League, season: int, claims: Sequence[Claim]) -> Match:
    """Each field from the most trusted source that has it. The order of `claims` does not matter."""
    placing = sorted((c for c in claims if c.source in FIXTURES), key=lambda c: (c.stale, FIXTURES.index(c.source)))
    lead = placing[0]
    same_clubs = [claim for claim in claims if {claim.home, claim.away} == {lead.home, lead.away}]
    facts = [_facing(claim, lead) for claim in sorted(same_clubs, key=lambda c: FACTS.index(c.source))]
    result = next((claim for claim in facts if claim.status == Status.FINISHED and _stands(claim, lead)), None)
    dated = result if result and lead.status != Status.FINISHED and result.kickoff > lead.kickoff + SAME_DAY else lead
    that_day = [claim for claim in placing if league.day(claim.kickoff) == league.day(dated.kickoff)]
    timed = next((claim for claim in that_day if claim.time_known), dated)
    numbering = sorted(placing, key=lambda claim: FIXTURES.index(claim.source))
    number = _first(claim.round for claim in numbering)
    return Match(
        match_id=lead.match_id,
        competition=league.key,
        season=season,
        round=UNNUMBERED if number is None else number,
        round_name=_first(claim.round_name for claim in numbering) or "",
        kickoff=timed.kickoff,
        time_known=timed.time_known,
        ends=timed.kickoff + (league.duration if timed.time_known else HALF_DAY),
        home=lead.home,
        away=lead.away,
        venue=_first(claim.venue for claim in [*placing, *facts]),
        status=Status.FINISHED if result else lead.status,
        home_score=result.home_score if result else None,
        away_score=result.away_score if result else None,
        attendance=_first(claim.attendance for claim in facts) if result else None,
    )


def _stands(result: Claim, lead: Claim) -> bool:
    """A result counts unless the most trusted fixture says that the match was not played on that day."""
    if lead.status == Status.FINISHED or lead.stale or result.kickoff > lead.kickoff + SAME_DAY:
        return True
    return lead.status in (Status.SCHEDULED, Status.LIVE) and lead.kickoff <= result.kickoff + SAME_DAY


def _facing(claim: Claim, lead: Claim) -> Claim:
    if claim.home is None or claim.home != lead.away:
        return claim
    return replace(claim, home=claim.away, away=claim.home, home_score=claim.away_score, away_score=claim.home_score)


def _first(values: Iterable[Any]) -> Any:
    return next((value for value in values if value is not None), None)
