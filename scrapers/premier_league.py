"""The Premier League's own feed: fixtures with matchweeks, results, team statistics and officials."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime, timedelta
from functools import partial
from typing import Any
from urllib.parse import quote
from zoneinfo import ZoneInfo

from scrapers.source import Absent, Page, Season, Source, about, expecting, listing_schedule, match_schedule, of_season
from storage.records import ASSUMED, Covers, Match, Official, Report, Stats, Status

API = "https://sdp-prem-prod.premier-league-prod.pulselive.com/api"
NAME = "premier_league"
UK = ZoneInfo("Europe/London")
UPDATED_AFTER = timedelta(minutes=30)
PERIODS = {
    "PreMatch": Status.SCHEDULED,
    "FullTime": Status.FINISHED,
    "Postponed": Status.POSTPONED,
    "Abandoned": Status.POSTPONED,
    "Cancelled": Status.CANCELLED,
}
# Each statistic is the sum of these counts. The feed leaves out a count of zero.
COUNTS = {
    "shots": ("totalScoringAtt",),
    "shots_on_target": ("ontargetScoringAtt",),
    "corners": ("wonCorners",),
    "fouls_committed": ("fkFoulLost",),
    "fouls_won": ("fkFoulWon",),
    "yellow_cards": ("totalYelCard",),
    "red_cards": ("totalRedCard",),
    "penalties_awarded": ("attPenGoal", "attPenMiss", "attPenPost", "attPenTarget"),
    "penalties_scored": ("attPenGoal",),
    "passes": ("totalPass",),
    "passes_accurate": ("accuratePass",),
    "passes_final_third": ("totalFinalThirdPasses",),
    "aerials_won": ("aerialWon",),
    "aerials_lost": ("aerialLost",),
    "dribbles_won": ("wonContest",),
    "interceptions": ("interception",),
}
PENALTIES = ("penalties_awarded", "penalties_scored")
# A count that neither side has is unknown. These are then assumed to be zero, in a report that any source overrules.
OFTEN_NONE = ("yellow_cards", "red_cards", *PENALTIES)
WHERE_GIVEN = {"xg": "expectedGoals", "touches_opp_box": "touchesInOppBox", "shots_inside_box": "attemptsIbox"}
OUTSIDE_BOX = ("attOboxBlocked", "attOboxGoal", "attOboxMiss", "attOboxPost", "attOboxTarget")


def listings(season: Season) -> Iterator[Page]:
    url = f"{API}/v2/matches?competition=8&season={season.year}&_limit=100"
    schedule = listing_schedule(season, timedelta(hours=8), prompt=True)
    yield Page(url, partial(parse_matches, season.year), schedule, Covers.SEASON, partial(_next_part, url))


def match_pages(_: Season, match: Match, key: str | None) -> Iterator[Page]:
    if key and match.finished:
        path, schedule, appears = f"matches/{quote(key, safe='')}", match_schedule(match), match.ends + UPDATED_AFTER
        yield Page(f"{API}/v3/{path}/stats", about(match, NAME, parse_stats), schedule, appears=appears)
        yield Page(f"{API}/v1/{path}/officials", about(match, NAME, parse_officials), schedule, appears=appears)


def parse_matches(year: int, content: bytes) -> list[Report]:
    with expecting("the Premier League's list of matches"):
        reports = [_match(match) for match in json.loads(content)["data"]]
    return of_season(year, reports, "matches")


def _next_part(url: str, content: bytes) -> str | None:
    with expecting("the Premier League's list of matches"):
        cursor = json.loads(content)["pagination"]["_next"]
        return f"{url}&_next={quote(str(cursor), safe='')}" if cursor else None


def _match(match: dict[str, Any]) -> Report:
    status = PERIODS.get(match["period"], Status.LIVE)
    home, away, finished = match["homeTeam"], match["awayTeam"], status == Status.FINISHED
    return Report(
        source=NAME,
        key=str(match["matchId"]),
        season=int(match["season"]),
        round=match.get("matchWeek"),
        kickoff=datetime.fromisoformat(match["kickoff"]).replace(tzinfo=UK),
        home=home["name"].strip(),
        away=away["name"].strip(),
        venue=match.get("ground") or None,
        status=status,
        home_score=home["score"] if finished else None,
        away_score=away["score"] if finished else None,
        attendance=match.get("attendance") if finished else None,
    )


def parse_stats(empty: Report, content: bytes) -> list[Report]:
    with expecting("a Premier League match's statistics"):
        answer = json.loads(content)
        if answer == []:
            raise Absent("no statistics yet")
        listed = {count for side in answer for count in side["stats"]}
        sides = {side["side"]: _stats(side["stats"], listed) for side in answer}
        home, away = sides["Home"], sides["Away"]
    none = {stat: 0 for stat in OFTEN_NONE if stat not in home and not (stat in PENALTIES and _renamed(listed))}
    assumed = replace(empty, source=NAME + ASSUMED, home_stats=none, away_stats=none)
    return [replace(empty, home_stats=home, away_stats=away), assumed]


def _renamed(listed: set[str]) -> bool:
    """Whether a keeper faced a penalty that nobody is said to have taken."""
    return "penaltyFaced" in listed and listed.isdisjoint(COUNTS["penalties_awarded"])


def _stats(given: dict[str, Any], listed: set[str]) -> Stats:
    """`listed` has the names of both sides' counts."""
    kept = {stat: counts for stat, counts in COUNTS.items() if listed.intersection(counts)}
    stats = {stat: sum(given.get(count, 0) for count in counts) for stat, counts in kept.items()}
    stats["possession_pct"] = given["possessionPercentage"]
    if "shots" in stats:
        stats["shots_inside_box"] = max(0, stats["shots"] - sum(given.get(count, 0) for count in OUTSIDE_BOX))
    return stats | {stat: given[name] for stat, name in WHERE_GIVEN.items() if name in given}


def parse_officials(empty: Report, content: bytes) -> list[Report]:
    with expecting("a Premier League match's officials"):
        officials = tuple(
            Official(re.sub(r"#\d+$", "", entry["type"]).lower(), entry["official"]["name"].strip())
            for entry in json.loads(content)["matchOfficials"]
        )
    return [replace(empty, officials=officials)]


SOURCES = (Source(NAME, listings, match_pages),)
