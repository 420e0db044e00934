"""Which club a source's spelling means."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from statistics import median

from storage.database import Database
from storage.records import League, Match, Report, TipsheetError

MAJORITY = 2 / 3  # of a spelling's shared fixtures must agree; the rest may carry out-of-date dates
RARE = 8  # times fewer matches than is usual
CLUB_COLUMNS = {
    "reports": ("home", "away"),
    "matches": ("home", "away"),
    "tips": ("home", "away"),
    "mentions": ("home", "away", "winner"),
    "team_stats": ("team",),
    "player_stats": ("team",),
    "ratings": ("team",),
    "named_sides": ("team",),
    "player_form": ("team",),
    "ladder_odds": ("team",),
}


@lru_cache(maxsize=4096)
def plain(spelling: str) -> str:
    """A spelling without case, accents, punctuation or "FC"."""
    letters = unicodedata.normalize("NFKD", spelling.casefold().replace("&", " and "))
    words = [re.sub(r"\W", "", word) for word in letters.split()]
    return "".join(word for word in words if word not in ("fc", "afc")) or spelling


def known_spellings(db: Database, league: League) -> dict[str, str]:
    """Plain spelling to club: the user's aliases, then the built-in ones, then those learnt."""
    known = dict(db.run("SELECT spelling, club FROM store.spellings WHERE clubs = ?", league.clubs))
    for spelling, club in league.spellings.items():
        known[plain(spelling)] = known[plain(club)] = club
    # An alias for a club that nobody has introduced waits, so that a slip in it cannot make a second club.
    return known | {plain(alias): known[plain(club)] for alias, club in league.aliases.items() if plain(club) in known}


def resolve(db: Database, league: League, reports: Sequence[Report], matches: Sequence[Match]) -> dict[str, str]:
    """The club for each spelling in one answer, learning and introducing where allowed. Unclear ones are left out."""
    known = known_spellings(db, league)
    spellings = sorted({name for report in reports for name in (report.home, report.away) if name})
    before = set(known)
    while any(plain(name) not in known for name in spellings) and (learnt := _learn(league, reports, matches, known)):
        known |= learnt
    waiting = set(map(plain, league.aliases))
    for name in _introduced(league, reports, matches):
        if plain(name) not in waiting:
            known.setdefault(plain(name), name)
    new = [{"clubs": league.clubs, "spelling": key, "club": known[key]} for key in known.keys() - before]
    db.insert("spellings", new)
    return {name: known[plain(name)] for name in spellings if plain(name) in known}


def _introduced(league: League, reports: Sequence[Report], matches: Sequence[Match]) -> list[str]:
    """The names that may become clubs: the introducer's, and a results file's for seasons that nobody else covers."""
    covered = {match.season for match in matches}
    allowed: dict[str, bool] = {}
    for report in reports:
        alone = report.source == "import" and report.status is not None and report.season not in covered
        for name in filter(None, (report.home, report.away)):
            allowed[name] = allowed.get(name, True) and (alone or league.introduces(report.source))
    listed, played = _appearances(reports), _appearances([match for match in matches if match.finished])
    usual = {
        season: max(median(names.values()), median(played[season].values() or [0])) for season, names in listed.items()
    }
    # A club that turns up once, when the rest have played for weeks, is a misprint.
    regular = {name for season, names in listed.items() for name in names if RARE * names[name] > usual[season]}
    return [name for name, may in allowed.items() if may and name in regular]


def _appearances(matches: Sequence[Report] | Sequence[Match]) -> dict[int, Counter[str]]:
    seasons: dict[int, Counter[str]] = defaultdict(Counter)
    for match in matches:
        if match.home and match.away:
            seasons[match.season].update((match.home, match.away))
    return seasons


def _learn(
    league: League, reports: Sequence[Report], matches: Sequence[Match], known: dict[str, str]
) -> dict[str, str]:
    """Spellings that shared fixtures give away: the same day and opponent, or the only match left on that day."""
    pairs = [(r, plain(r.home), plain(r.away)) for r in reports if r.home and r.away]
    named = {(report.season, known[name]) for report, *names in pairs for name in names if name in known}
    on_day = defaultdict(list)
    for match in matches:
        on_day[league.day(match.kickoff)].append(match)

    def fits(season: int, name: str, club: str | None) -> bool:
        # One answer never spells a club two ways in a season.
        return club is not None and (known[name] == club if name in known else (season, club) not in named)

    votes: dict[str, Counter[str]] = defaultdict(Counter)
    strangers = Counter(league.day(r.kickoff) for r, home, away in pairs if home not in known and away not in known)
    for report, home, away in pairs:
        day = league.day(report.kickoff)
        if home not in known and away not in known and (strangers[day] > 1 or league.introduces(report.source)):
            continue
        same = [m for m in on_day[day] if fits(report.season, home, m.home) and fits(report.season, away, m.away)]
        for name, club in ((home, same[0].home), (away, same[0].away)) if len(same) == 1 else ():
            if club and name not in known:
                votes[name][club] += 1
    best = {name: count.most_common(1)[0][0] for name, count in votes.items()}
    agreed = {name: club for name, club in best.items() if votes[name][club] > MAJORITY * votes[name].total()}
    return {name: club for name, club in agreed.items() if not _contested(name, club, agreed, pairs)}


def _contested(name: str, club: str, agreed: dict[str, str], pairs: Sequence[tuple[Report, str, str]]) -> bool:
    """Whether another spelling claims the same club in the same season."""
    rivals = {other for other, claimed in agreed.items() if claimed == club and other != name}
    if not rivals:
        return False
    seasons = {report.season for report, *names in pairs if name in names}
    return any(report.season in seasons and rivals.intersection(names) for report, *names in pairs)


def apply_aliases(db: Database, league: League) -> None:
    """Join a club that was introduced under a new name to the one that the user says it is."""
    before, after = known_spellings(db, replace(league, aliases={})), known_spellings(db, league)
    for spelling in map(plain, league.aliases):
        old, new = before.get(spelling), after.get(spelling)
        if old is None or old == new or spelling != plain(old):
            continue
        clash = """SELECT count(*) FROM store.matches a JOIN store.matches b ON a.kickoff::DATE = b.kickoff::DATE
                   WHERE $1 IN (a.home, a.away) AND $2 IN (b.home, b.away)"""
        if db.value(clash, old, new):
            raise TipsheetError(f"aliases: {old} cannot mean {new}, because both clubs have matches on the same day")
        with db.transaction():
            db.run("UPDATE store.spellings SET club = ? WHERE clubs = ? AND club = ?", new, league.clubs, old)
            db.run("DELETE FROM store.unrecorded_tips WHERE true")
            for table, columns in CLUB_COLUMNS.items():
                for column in columns:
                    db.run(f"UPDATE store.{table} SET {column} = ? WHERE {column} = ?", new, old)
