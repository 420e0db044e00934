"""Statistics, officials and odds. Each source's are kept apart and replaced whole; the views choose among them."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from storage.database import Database, Row, among, as_row
from storage.records import Match, Odds, Report


def store(db: Database, source: str, described: Sequence[tuple[Match, Report]]) -> set[int]:
    """Write what is new or different, and return the ids of the matches that it touched."""
    tables: dict[str, dict[int, list[Row]]] = defaultdict(dict)
    for match, report in described:
        for table, rows in _rows(match, report):
            if rows:
                tables[table][match.match_id] = [{"match_id": match.match_id, "source": source, **row} for row in rows]
    return set().union(*(_replace(db, table, source, rows) for table, rows in tables.items()))


def _rows(match: Match, report: Report) -> Iterator[tuple[str, list[Row]]]:
    sides = ((report.home, report.home_stats), (report.away, report.away_stats))
    yield "team_stats", [{"team": team, "stat": k, "value": v} for team, stats in sides for k, v in stats.items()]
    yield "officials", [as_row(official) for official in report.officials]
    yield "odds", [as_row(odds if report.home == match.home else _turned(odds)) for odds in report.odds]
    yield (
        "player_stats",
        [
            {"team": report.home if line.at_home else report.away, "player_id": line.player_id, "player": line.name}
            | {"jumper": line.jumper, "sub": line.sub, **line.stats}
            for line in report.players
        ],
    )


def _turned(odds: Odds) -> Odds:
    return replace(odds, home=odds.away, away=odds.home, line=odds.line and -odds.line)


def _replace(db: Database, table: str, source: str, fresh: dict[int, list[Row]]) -> set[int]:
    """A source that stops giving a statistic or a price does not take away what it gave before."""
    old_rows = db.run(f"FROM store.{table} WHERE source = ? AND match_id IN {among(fresh)}", source)
    columns = [column[0] for column in db.connection.description]
    stored: dict[int, list[Row]] = defaultdict(list)
    for values in old_rows:
        stored[values[0]].append(dict(zip(columns, values, strict=True)))
    for match_id, old in stored.items():
        fresh[match_id] += _dropped(table, old, fresh[match_id])
    changed = {m for m, rows in fresh.items() if m not in stored or _contents(rows) != _contents(stored[m])}
    if outdated := changed & stored.keys():
        db.run(f"DELETE FROM store.{table} WHERE source = ? AND match_id IN {among(outdated)}", source)
    db.insert(table, (row for match_id in sorted(changed) for row in fresh[match_id]))
    return changed


def _dropped(table: str, old: list[Row], new: list[Row]) -> list[Row]:
    key = {"team_stats": ("stat",), "odds": ("bookmaker", "closing")}.get(table, ())
    given = {tuple(row[column] for column in key) for row in new}
    return [row for row in old if tuple(row[column] for column in key) not in given]


def _contents(rows: list[Row]) -> set[frozenset[tuple[str, object]]]:
    return {frozenset(item for item in row.items() if item[1] is not None) for row in rows}
