"""The static site. It asks for nothing from outside, and every link in it is relative."""

from contextlib import suppress
from datetime import datetime
from pathlib import Path

from bot.clock import stamp
from bot.competitions import competition
from bot.config import Config, ConfigError
from bot.home import Home
from bot.site.folder import Folder
from bot.site.season import SeasonSite
from storage import outbox, tips
from storage.database import Database

FEED_LENGTH, POSTS_ON_THE_FRONT = 50, 3


def index(home: Home) -> Path:
    return home.site / "index.html"


def write(home: Home, config: Config, db: Database, now: datetime, note: str = "") -> None:
    """`note` is shown at the top of every page."""
    folder, seasons = Folder(home.site, home.images, config.charts, note), []
    for key, year in tips.tipped_seasons(db):
        with suppress(ConfigError):  # no longer in the config: its pages stay as they were
            seasons.append(SeasonSite(db, competition(config, key), year, now, folder))
    latest = {each.competition.key: each for each in seasons}
    for each in seasons:
        if each.year + 1 >= latest[each.competition.key].year or not (home.site / each.file()).exists():
            each.write()
    shown = [latest[key] for key in config.competitions if key in latest]
    front = [
        {
            "title": e.title,
            "menu": e.menu,
            "record": e.record(e.matches),
            "round": e.current,
            "posts": e.posts[::-1][:POSTS_ON_THE_FRONT],
        }
        for e in shown
    ]
    listed = [(each.title, each.file()) for each in reversed(seasons)]
    folder.page("index.html", "index.html", latest=front, seasons=listed, updated=stamp(now))
    entries = sorted(
        ((p, each.file(f"round-{p.round}")) for each in shown for p in each.posts), key=lambda e: e[0].made_at
    )
    updated = entries[-1][0].made_at if entries else now
    folder.render(
        "feed.xml",
        "feed.xml",
        entries=entries[::-1][:FEED_LENGTH],
        updated=updated,
        identity=":".join(config.competitions),
    )
    folder.render("style.css", "style.css")
    folder.prune(outbox.image_names(db))
