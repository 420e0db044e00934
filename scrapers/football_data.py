"""football-data.co.uk: a file per division and season (results, statistics, odds), and the coming days' fixtures."""

from collections.abc import Iterator
from datetime import date, datetime, timedelta
from functools import cache, partial
from zoneinfo import ZoneInfo

from scrapers.sheet import Row, Sheet
from scrapers.source import Absent, Page, Schedule, Season, Source, listing_schedule
from storage.records import BadData, Covers, League, Odds, Official, Report, Status, midday

SITE = "https://www.football-data.co.uk"
UK = ZoneInfo("Europe/London")  # for every league's times
FIXTURES = frozenset({"div", "date", "hometeam", "awayteam"})
RESULTS = FIXTURES | {"fthg", "ftag"}
STATS = {
    "half_time_goals": "ht{}g",
    "xg": "{}xg",
    "shots": "{}s",
    "shots_on_target": "{}st",
    "corners": "{}c",
    "fouls_committed": "{}f",
    "yellow_cards": "{}y",
    "red_cards": "{}r",
}
HOME_STATS, AWAY_STATS = ([(stat, column.format(side)) for stat, column in STATS.items()] for side in "ha")
# The prefixes of each bookmaker's columns: for the result, and for the total.
BOOKMAKERS = (
    ("bet365", "b365", "b365"),
    ("pinnacle", "ps", "p"),
    ("betfair_exchange", "bfe", "bfe"),
    ("william_hill", "wh", "wh"),
    ("average", "avg", "avg"),
    ("average", "bbav", "bbav"),
    ("best", "max", "max"),
    ("best", "bbmx", "bbmx"),
)
PACE = timedelta(hours=6)
LISTED_AHEAD = timedelta(days=5)


def listings(season: Season) -> Iterator[Page]:
    league, year = season.league, season.year
    url = f"{SITE}/mmz4281/{year % 100:02}{(year + 1) % 100:02}/{league.division}.csv"
    yield Page(url, partial(parse_results, league, year), listing_schedule(season, PACE))


def fixture_listings(season: Season) -> Iterator[Page]:
    league = season.league
    if season.current:
        yield Page(
            f"{SITE}/fixtures.csv", partial(parse_fixtures, league), _fixtures_schedule(season), Covers.COMING_DAYS
        )


def _fixtures_schedule(season: Season) -> Schedule:
    """Often enough to catch a round that is listed hours before it starts, unless none can be near."""

    def next_reading(last: datetime) -> datetime:
        coming = [match.kickoff for match in season.matches if match.awaited and match.kickoff > last]
        whole_season_known = not season.held and any(kickoff > last + 2 * LISTED_AHEAD for kickoff in coming)
        if whole_season_known:
            return max(last + PACE, min(coming) - LISTED_AHEAD)
        return last + (timedelta(days=1) if last.month == 6 and not coming else PACE)

    return next_reading


def parse_results(league: League, year: int, content: bytes) -> list[Report]:
    sheet = _sheet(content, RESULTS)
    rows = [row for row in sheet.rows if division(row) == league.division]
    if not rows:  # the site answers for a missing file with another division's
        raise Absent(f"no {league.division} matches in {year}")
    reports = sheet.each(partial(read_row, "football_data", league, year=year), rows)
    if any(not date(year, 6, 1) <= report.kickoff.date() < date(year + 1, 9, 1) for report in reports):
        raise BadData(f"the answer has matches from outside {year}")
    return reports


def parse_fixtures(league: League, content: bytes) -> list[Report]:
    sheet = _sheet(content, FIXTURES)
    rows = [row for row in sheet.rows if division(row) == league.division]
    return sheet.each(partial(read_row, "football_data_fixtures", league), rows)


def _sheet(content: bytes, layout: frozenset[str]) -> Sheet:
    sheet = Sheet(content, [layout])
    sheet.day_first = True
    return sheet


def division(row: Row) -> str:
    with row.blamed():
        return row.text("div").upper()


def season_of(day: date, league: League) -> int:
    """Seasons turn in July, except that 2019–20 ran into August everywhere but in Scotland."""
    late = day.year == 2020 and not league.division.startswith("SC")
    return day.year - (day < (date(2020, 8, 5) if late else date(day.year, 7, 1)))


def read_row(source: str, league: League, row: Row, year: int | None = None) -> Report:
    day, clock = row.day(), row.clock("time")
    home_score, away_score, referee = row.whole("fthg"), row.whole("ftag"), row.get("referee")
    return Report(
        source=source,
        season=year or season_of(day, league),
        kickoff=midday(day, league.zone) if clock is None else datetime.combine(day, clock, clock.tzinfo or UK),
        time_known=clock is not None,
        home=row.text("hometeam"),
        away=row.text("awayteam"),
        status=Status.SCHEDULED if home_score is None and away_score is None else Status.FINISHED,
        home_score=home_score,
        away_score=away_score,
        attendance=row.crowd("attendance"),
        home_stats=row.figures(HOME_STATS),
        away_stats=row.figures(AWAY_STATS),
        officials=(Official("referee", referee),) if referee else (),
        odds=tuple(_odds(row)),
    )


def _odds(row: Row) -> Iterator[Odds]:
    for bookmaker, closing, columns in _price_columns():
        if row.sheet.has(columns[0]):
            prices = [price if (price := row.number(column)) and price > 1 else None for column in columns]
            if any(prices):
                yield Odds(bookmaker, closing, *prices)


@cache
def _price_columns() -> list[tuple[str, bool, list[str]]]:
    return [
        (name, bool(mark), [f"{result}{mark}{side}" for side in "hda"] + [f"{total}{mark}{way}2.5" for way in "><"])
        for name, result, total in BOOKMAKERS
        for mark in ("", "c")
    ]


SOURCES = (Source("football_data", listings), Source("football_data_fixtures", fixture_listings))
