"""The pages under site/: the latest tips, the record and the posts."""

from dataclasses import dataclass
from datetime import datetime
from functools import cache
from pathlib import Path

import jinja2

from bot import wording
from bot.clock import stamp
from bot.competitions import POSTED_MODEL, Competition, competition, followed
from bot.config import Config, ConfigError
from bot.home import Home, write_whole
from bot.marking import marked, record_of
from storage import matches, outbox, rounds, tips
from storage.database import Database
from storage.outbox import Post
from storage.records import Match
from storage.tips import Tip


@dataclass(frozen=True)
class Line:
    match: Match
    tip: Tip
    correct: bool | None


@dataclass(frozen=True)
class Round:
    name: str
    lines: list[Line]
    record: str | None


@dataclass(frozen=True)
class SeasonPage:
    competition: Competition
    title: str
    file: str
    record: str | None
    rounds: list[Round]  # newest first
    current: Round | None
    posts: list[Post]  # newest first


def index(home: Home) -> Path:
    return home.site / "index.html"


def write(home: Home, config: Config, db: Database, now: datetime) -> None:
    home.site.mkdir(exist_ok=True)
    pages = []
    for key, season in tips.tipped_seasons(db):
        try:
            pages.append(_season(db, competition(config, key), season, now))
        except ConfigError:  # no longer in the config: its pages stay as they were
            continue
    shared = {"updated": stamp(now), "wording": wording}
    for page in pages:
        write_whole(home.site / page.file, _templates().get_template("season.html").render(shared, page=page))
    latest = {page.competition.key: page for page in pages}
    shown = [latest[each.key] for each in followed(config) if each.key in latest]
    write_whole(index(home), _templates().get_template("index.html").render(shared, latest=shown, pages=pages))


def _season(db: Database, competition: Competition, season: int, now: datetime) -> SeasonPage:
    sport, listed = competition.sport, [m.as_of(now) for m in matches.load(db, competition.key, season, season)]
    standing = tips.standing(db, listed, POSTED_MODEL, now)
    marks = {entry.match.match_id: entry for entry in marked(sport, listed, standing)}

    def record(among: list[Match]) -> str | None:
        entries = [marks[match.match_id] for match in among if match.match_id in marks]
        return wording.record_line(sport, record_of(sport, entries)) if entries else None

    def line(match: Match) -> Line:
        entry = marks.get(match.match_id)
        return Line(match, standing[match.match_id], entry.mark.correct if entry else None)

    tipped = rounds.by_round(match for match in listed if match.match_id in standing)
    tables = {key: Round(group[0].round_name, [*map(line, group)], record(group)) for key, group in tipped.items()}
    current = rounds.current(listed, now)
    return SeasonPage(
        competition=competition,
        title=competition.season_name(season),
        file=f"{competition.key}-{season}.html",
        record=record(listed),
        rounds=[*reversed(tables.values())],
        current=tables.get(current) if current else None,
        posts=outbox.posts(db, competition.key, season)[::-1],
    )


@cache
def _templates() -> jinja2.Environment:
    return jinja2.Environment(
        loader=jinja2.PackageLoader("bot"), autoescape=True, trim_blocks=True, undefined=jinja2.StrictUndefined
    )
