"""Rounds: numbering them where no source does, and telling the main cluster from matches played apart."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import date, datetime, timedelta

from storage.records import League, Match
from storage.trust import UNNUMBERED

CLUSTER_GAP = timedelta(hours=72)
FULL_ENOUGH = 0.4  # the share of clubs that must play for a weekend or midweek to be a round of its own


def numbered(league: League, matches: Sequence[Match]) -> list[Match]:
    """One season's matches, each with a round and its name."""
    official = [match for match in matches if match.round != UNNUMBERED]
    by_calendar = {} if official else _calendar_rounds(league, matches)

    def number(match: Match) -> int:
        if match.round != UNNUMBERED:
            return match.round
        if official:
            return min(official, key=lambda other: (abs(other.kickoff - match.kickoff), other.round)).round
        return by_calendar[_window(league.day(match.kickoff))]

    return [replace(m, round=(n := number(m)), round_name=m.round_name or f"Round {n}") for m in matches]


def _window(day: date) -> date:
    """The Friday that starts a day's weekend, or the Tuesday that starts its midweek."""
    since_friday = (day.weekday() - 4) % 7
    return day - timedelta(days=since_friday if since_friday < 4 else since_friday - 4)


def _calendar_rounds(league: League, matches: Sequence[Match]) -> dict[date, int]:
    """Count weekends and midweeks. A few rearranged matches join the round before."""
    clubs = {club for match in matches for club in (match.home, match.away)}
    rounds, number = {}, 0
    for window, count in sorted(Counter(_window(league.day(match.kickoff)) for match in matches).items()):
        number += not number or 2 * count >= FULL_ENOUGH * len(clubs)
        rounds[window] = number
    return rounds


def by_round(matches: Iterable[Match]) -> dict[tuple[int, int], list[Match]]:
    """Matches by season and round."""
    rounds = defaultdict(list)
    for match in matches:
        rounds[match.season, match.round].append(match)
    return dict(sorted(rounds.items()))


def clusters(one_round: Iterable[Match]) -> list[list[Match]]:
    """A round's dated matches, split at long gaps. The main cluster (the largest, then the earliest) is first."""
    groups: list[list[Match]] = []
    for match in sorted((m for m in one_round if m.finished or m.awaited), key=lambda m: (m.kickoff, m.match_id)):
        if not groups or match.kickoff - groups[-1][-1].kickoff > CLUSTER_GAP:
            groups.append([])
        groups[-1].append(match)
    return sorted(groups, key=len, reverse=True)


def complete_rounds(matches: Iterable[Match]) -> set[tuple[int, int]]:
    """The seasons and rounds whose main cluster has all its results."""
    mains = {key: clusters(group)[:1] for key, group in by_round(matches).items()}
    return {key for key, main in mains.items() if main and all(match.finished for match in main[0])}


def current(matches: Iterable[Match], now: datetime) -> tuple[int, int] | None:
    """The season and round being played or next to come; out of season, the last one played."""
    mains = {key: main[0] for key, group in by_round(matches).items() if (main := clusters(group))}
    mains = {key: main for key, main in mains.items() if any(match.decided for match in main)}
    coming = [key for key, main in mains.items() if any(match.ends > now for match in main)]
    return min(coming, key=lambda key: mains[key][0].kickoff) if coming else max(mains, default=None)
