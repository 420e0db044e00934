"""Squiggle: the AFL's fixture and results."""

import json
from collections.abc import Iterator
from datetime import datetime, timedelta
from functools import partial
from typing import Any
from zoneinfo import ZoneInfo

from scrapers.source import Absent, Page, Season, Source, expecting, listing_schedule
from storage.records import BadData, Covers, Report, Stats, Status, midday

MELBOURNE = ZoneInfo("Australia/Melbourne")
EARLIEST_REAL_HOUR = 6  # a game with no time yet is listed in the small hours
GROUNDS = {
    "Adelaide Arena at Jiangwan Stadium": "Jiangwan Stadium",
    "Adelaide Hills": "Summit Sports Park",
    "Barossa Park": "Barossa Oval",
    "GMHBA Stadium": "Kardinia Park",
    "Mars Stadium": "Eureka Stadium",
    "Marvel Stadium": "Docklands",
    "Optus Stadium": "Perth Stadium",
    "UNSW Canberra Oval": "Manuka Oval",
    "University of Tasmania Stadium": "York Park",
}


def listings(season: Season) -> Iterator[Page]:
    yield Page(
        f"https://api.squiggle.com.au/?q=games;year={season.year}",
        partial(parse_games, season.year),
        listing_schedule(season, timedelta(hours=6), prompt=True),
        Covers.SEASON,
    )


def parse_games(year: int, content: bytes) -> list[Report]:
    with expecting("Squiggle's list of games"):
        reports = [_game(game) for game in json.loads(content)["games"]]
    if not reports:
        raise Absent(f"no games in {year}")
    if any(report.season != year for report in reports):
        raise BadData(f"the answer has games from outside {year}")
    return reports


def _game(game: dict[str, Any]) -> Report:
    # `unixtime` and `tz` ignore daylight saving in some years, so the zone's own rules are applied to `date`.
    start = datetime.fromisoformat(game["date"]).replace(tzinfo=MELBOURNE)
    timed = start.hour >= EARLIEST_REAL_HOUR
    finished = game["complete"] == 100
    return Report(
        source="squiggle",
        key=str(game["id"]),
        season=game["year"],
        round=int(game["round"]),
        round_name=game.get("roundname") if game["is_final"] else "Opening Round" if game["round"] == 0 else None,
        kickoff=start if timed else midday(start.date(), MELBOURNE),
        time_known=timed,
        home=game["hteam"],
        away=game["ateam"],
        venue=GROUNDS.get(game["venue"], game["venue"]) or None,
        status=Status.FINISHED if finished else Status.LIVE if game["complete"] else Status.SCHEDULED,
        home_score=game["hscore"] if finished else None,
        away_score=game["ascore"] if finished else None,
        home_stats=_kicking(game, "h") if finished else {},
        away_stats=_kicking(game, "a") if finished else {},
    )


def _kicking(game: dict[str, Any], side: str) -> Stats:
    """Goals and behinds, if they add up to the score: a correction may reach the score first."""
    goals, behinds = game.get(f"{side}goals"), game.get(f"{side}behinds")
    if goals is None or behinds is None or 6 * goals + behinds != game[f"{side}score"]:
        return {}
    return {"goals": goals, "behinds": behinds}


SOURCE = Source("squiggle", listings, obeys_robots=False)
