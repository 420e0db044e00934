"""Statistics, odds and other details. Each source's are kept apart and replaced whole; the views choose among them."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime

from storage import players
from storage.database import Database, Row, among, as_row
from storage.events import Change
from storage.records import ASSUMED, Match, NamedPlayer, Odds, PlayerLine, Report, RivalTip
from storage.trust import SAME_DAY

CHANGES = {"named_sides": Change.TEAMS, "weather": Change.WEATHER, "rival_tips": Change.RIVALS}
RENAMED = re.compile(r"(?<=\D)0$")  # AFL Tables adds a 0 to a player's page when his first namesake debuts


def store(db: Database, source: str, described: Sequence[tuple[Match, Report]], now: datetime) -> dict[int, Change]:
    """Write what is new or different, and return the change to each match that it touched."""
    tables: dict[str, dict[int, list[Row]]] = defaultdict(dict)
    for match, report in described:
        for table, rows in _rows(match, report):
            if rows:
                tables[table][match.match_id] = [{"match_id": match.match_id, "source": source, **row} for row in rows]
    touched = {table: _replace(db, table, source, rows) for table, rows in tables.items()}
    if source.endswith(ASSUMED) and touched:
        touched["team_stats"] |= _take_back(db, source.removesuffix(ASSUMED), described)
    if touched.get("named_sides"):
        db.run("UPDATE store.named_sides SET named_at = ? WHERE named_at IS NULL", now)
    if touched.get("player_stats"):
        players.link(db, touched["player_stats"])
    return {match_id: CHANGES.get(table, Change.STATISTICS) for table, ids in touched.items() for match_id in ids}


def forget_outdated(db: Database, changes: Sequence[tuple[Match, Match]]) -> None:
    """A team sheet is for one day, and a weather forecast for one day and ground."""
    moved = [new.match_id for old, new in changes if abs(new.kickoff - old.kickoff) > SAME_DAY]
    if moved:
        db.run(f"DELETE FROM store.named_sides WHERE match_id IN {among(moved)}")
    if elsewhere := moved + [new.match_id for old, new in changes if old.venue and new.venue != old.venue]:
        db.run(f"DELETE FROM store.weather WHERE source = 'open_meteo_forecast' AND match_id IN {among(elsewhere)}")


def coverage(db: Database, match_ids: Sequence[int]) -> list[tuple[str, str, int, int, int]]:
    """By source and figure: the first and last of these matches to have it above zero, from 1, and how many do."""
    sql = f"""WITH given AS (SELECT source, stat, match_id FROM store.team_stats WHERE value > 0
                             UNION ALL SELECT source, 'odds', match_id FROM store.odds
                             JOIN store.reports USING (match_id, source) WHERE status = 'finished')
              SELECT source, stat, min(place), max(place), count(DISTINCT place)
              FROM given JOIN unnest('{list(map(int, match_ids))}'::INTEGER[]) WITH ORDINALITY t(match_id, place)
              USING (match_id) GROUP BY ALL ORDER BY ALL"""
    return db.run(sql)


def _rows(match: Match, report: Report) -> Iterator[tuple[str, list[Row]]]:
    sides = ((report.home, report.home_stats), (report.away, report.away_stats))
    yield "team_stats", [{"team": team, "stat": k, "value": v} for team, stats in sides for k, v in stats.items()]
    yield "officials", [as_row(official) for official in report.officials]
    yield "odds", [as_row(odds if report.home == match.home else _turned(odds)) for odds in report.odds]
    yield "rival_tips", [as_row(tip if report.home == match.home else _reversed(tip)) for tip in report.rivals]
    yield "weather", [as_row(report.weather, conditions=report.weather.conditions)] if report.weather else []

    def who(player: PlayerLine | NamedPlayer) -> dict[str, object]:
        team = report.home if player.at_home else report.away
        return {"team": team, "player_id": RENAMED.sub("", player.player_id), "player": player.name}

    yield (
        "player_stats",
        [who(line) | {"jumper": line.jumper, "sub": line.sub, **line.stats} for line in report.players],
    )
    yield "named_sides", [who(player) | {"place": player.place} for player in report.named]


def _reversed(tip: RivalTip) -> RivalTip:
    return replace(tip, p_home=1 - tip.p_home, margin=tip.margin and -tip.margin)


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
        fresh[match_id] = _with_dropped_columns(table, old, fresh[match_id]) + _dropped(table, old, fresh[match_id])
    changed = {m for m, rows in fresh.items() if m not in stored or _contents(rows) != _contents(stored[m])}
    if outdated := changed & stored.keys():
        db.run(f"DELETE FROM store.{table} WHERE source = ? AND match_id IN {among(outdated)}", source)
    db.insert(table, (row for match_id in sorted(changed) for row in fresh[match_id]))
    return changed


def _take_back(db: Database, site: str, assumed: Sequence[tuple[Match, Report]]) -> set[int]:
    """A figure that a site gave, and now leaves out, has been corrected to zero."""
    zeros = [f"{match.match_id} {stat}" for match, report in assumed for stat in report.home_stats]
    where = f"source = ? AND match_id IN {among(match.match_id for match, _ in assumed)}"
    sql = f"DELETE FROM store.team_stats WHERE {where} AND list_contains(?, match_id || ' ' || stat) RETURNING match_id"
    return {match_id for (match_id,) in db.run(sql, site, zeros)}


def _dropped(table: str, old: list[Row], new: list[Row]) -> list[Row]:
    key = {"team_stats": ("stat",), "odds": ("bookmaker", "closing"), "rival_tips": ("tipster",)}.get(table, ())
    given = {tuple(row[column] for column in key) for row in new}
    return [row for row in old if tuple(row[column] for column in key) not in given]


def _with_dropped_columns(table: str, old: list[Row], new: list[Row]) -> list[Row]:
    if not (key := {"player_stats": ("team", "player_id"), "odds": ("bookmaker", "closing")}.get(table)):
        return new
    given = {column for row in new for column, value in row.items() if value is not None} | {"jumper", "sub"}
    kept = {tuple(row[column] for column in key): {c: v for c, v in row.items() if c not in given} for row in old}
    return [{**row, **kept.get(tuple(row[column] for column in key), {})} for row in new]


def _contents(rows: list[Row]) -> set[frozenset[tuple[str, object]]]:
    return {frozenset(item for item in row.items() if item[1] is not None and item[0] != "named_at") for row in rows}
