"""openfootball: whole-season fixture lists with rounds. Its scores are unreliable and are never read."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from datetime import date, datetime, time, timedelta
from functools import partial
from typing import Any
from zoneinfo import ZoneInfo

from scrapers.source import Absent, Page, Season, Source, expecting, listing_schedule
from storage.records import Covers, Report, Status, midday

FILES = {"E0": "en.1", "E1": "en.2", "D1": "de.1", "D2": "de.2", "SP1": "es.1", "I1": "it.1", "F1": "fr.1"}
LATE_ROUNDS = 20
STATUSES = {"postponed": Status.POSTPONED, "cancelled": Status.CANCELLED}


def listings(season: Season) -> Iterator[Page]:
    if name := FILES.get(season.league.division):
        folder = f"{season.year}-{(season.year + 1) % 100:02}"
        yield Page(
            f"https://raw.githubusercontent.com/openfootball/football.json/master/{folder}/{name}.json",
            partial(parse_fixtures, season.year, season.league.zone),
            listing_schedule(season, timedelta(days=1)),
            Covers.SEASON,
        )


def parse_fixtures(year: int, zone: ZoneInfo, content: bytes) -> list[Report]:
    """The league's own matches, without play-offs."""
    with expecting("an openfootball fixture list"):
        matches = json.loads(content)["matches"]
        if not matches:
            raise Absent(f"no matches in {year}")
        matchdays = [(re.search(r"Matchday (\d+)$", match.get("round", "")), match) for match in matches]
        reports = [_fixture(year, zone, int(found[1]), match) for found, match in matchdays if found]
        if not reports:
            raise ValueError("no match has a matchday")
        # The July matches of a season that ran late have been published under the year before.
        opening = min(reports, key=lambda report: (report.round, report.kickoff)).kickoff
        return [_a_year_on(r) if (r.round or 0) > LATE_ROUNDS and r.kickoff < opening else r for r in reports]


def _a_year_on(report: Report) -> Report:
    return replace(report, kickoff=report.kickoff.replace(year=report.kickoff.year + 1))


def _fixture(year: int, zone: ZoneInfo, matchday: int, match: dict[str, Any]) -> Report:
    day, clock = date.fromisoformat(match["date"]), match.get("time")
    return Report(
        source="openfootball",
        season=year,
        round=matchday,
        kickoff=datetime.combine(day, time.fromisoformat(clock), zone) if clock else midday(day, zone),
        time_known=bool(clock),
        home=match["team1"].strip(),
        away=match["team2"].strip(),
        status=STATUSES.get(match.get("status", ""), Status.SCHEDULED),
    )


SOURCES = (Source("openfootball", listings),)
