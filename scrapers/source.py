"""The shape of a source: the pages that it has, when each is worth asking for, and how it can fail."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import NamedTuple

from storage.records import BadData, Covers, League, Match, Report, TipsheetError

Parser = Callable[[bytes], list[Report]]
Schedule = Callable[[datetime], datetime | None]  # from the last reading to the next; None for never again
NEAR = timedelta(days=7)
QUIET_PACE = timedelta(days=3)
FORGOTTEN = timedelta(days=60)
LONG_CLOSED = timedelta(days=370) + FORGOTTEN  # no match can still matter, since none is a year later than the close


class Absent(TipsheetError):
    """The page does not exist, or not yet. That is not a failure."""


class SiteTrouble(TipsheetError):
    """The site did not give a usable answer."""

    def __init__(self, message: str, status: int | None = None, retry_after: timedelta = timedelta(0)) -> None:
        super().__init__(message)
        self.status, self.retry_after = status, retry_after


class Unreachable(SiteTrouble):
    """No connection could be made."""


@dataclass(frozen=True, slots=True)
class Season:
    """What the bot knows of a season when it decides what to ask for."""

    league: League
    year: int
    closes: datetime  # when the next one takes over
    matches: Sequence[Match]
    now: datetime
    current: bool
    held: bool  # some fixtures are missing from `matches`, because their clubs are unclear


class Page(NamedTuple):
    url: str
    parse: Parser
    schedule: Schedule
    covers: Covers = Covers.SOME
    next_part: Callable[[bytes], str | None] = lambda _: None  # for an answer that comes in several
    appears: datetime | None = None  # it is not asked for before this


@dataclass(frozen=True, slots=True)
class Source:
    name: str
    listings: Callable[[Season], Iterable[Page]] = lambda _: ()
    match_pages: Callable[[Season, Match, str | None], Iterable[Page]] | None = None  # given the source's id for it
    obeys_robots: bool = True  # a documented API goes by its own terms instead
    urgent: bool = True  # whether tips wait for its listings of this season
    seasons: int | None = None  # how many are worth fetching, counting this one; None for all
    version: int = 1  # raise it after mending a parser, and the archived pages are read again


def listing_schedule(season: Season, pace: timedelta, *, prompt: bool = False) -> Schedule:
    """Every `pace` around matches, rarely between, never once the season is closed.

    A `prompt` source is also asked as each match ends, and then less and less often until the result is in.
    """

    def next_reading(last: datetime) -> datetime | None:
        if last > season.closes + LONG_CLOSED:
            return None
        awaited = [m.ends for m in season.matches if m.awaited and m.decided and m.ends > last - FORGOTTEN]
        busy = any(abs(match.kickoff - last) < NEAR for match in season.matches)
        if not (busy or awaited or last < season.closes):
            return None
        chases = [end if end > last else last + max(timedelta(minutes=10), (last - end) / 2) for end in awaited]
        return min([last + (pace if busy else QUIET_PACE), *(chases if prompt else [])])

    return next_reading


def match_schedule(match: Match) -> Schedule:
    """A page that was read soon after its match is read once more, for corrections."""
    settled = match.ends + timedelta(days=5)
    return lambda last: settled if last < settled else None


@contextmanager
def expecting(what: str) -> Iterator[None]:
    """Turn whatever goes wrong in reading an unexpected shape into the one error that refuses an answer."""
    try:
        yield
    except (ValueError, LookupError, TypeError, AttributeError, ArithmeticError, SyntaxError, RecursionError) as error:
        raise BadData(f"the answer is not {what} ({type(error).__name__}: {str(error)[:80]})") from error


def about(match: Match, source: str, parse: Callable[[Report, bytes], list[Report]]) -> Parser:
    """For a page that does not say which match it is about: `parse` fills in an empty report of that match."""
    return lambda content: parse(Report.about(match, source), content)


def of_season(year: int, reports: list[Report], noun: str) -> list[Report]:
    """A season's list, unless it is empty or is another season's."""
    if not reports:
        raise Absent(f"no {noun} in {year}")
    if any(report.season != year for report in reports):
        raise BadData(f"the answer has {noun} from outside {year}")
    return reports
