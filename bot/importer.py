"""Loading the user's files: all of them or, if any is wrong, none."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import TypeVar

from bot.competitions import Competition
from bot.progress import tracked
from scrapers.files import LARGEST_FILE, Contents, parse_file
from storage import clubs, matches, pages
from storage.database import Database
from storage.matches import Outcome
from storage.records import BadData

T = TypeVar("T")


def import_files(db: Database, competitions: Sequence[Competition], paths: Sequence[Path], now: datetime) -> list[str]:
    """Files are for the first competition, or for another if their division says so. Returns a line for each."""
    leagues = {competition.key: competition.league for competition in competitions}
    parse = partial(parse_file, sport=competitions[0].sport.key, leagues=list(leagues.values()))
    parsed = [(path, read_file(path, parse)) for path in tracked(paths, "Reading")]
    lines = []
    with db.transaction():
        for league in leagues.values():
            clubs.apply_aliases(db, league)
        for path, contents in tracked(sorted(parsed, key=lambda pair: _turn(pair[1])), "Storing"):
            for key, reports in contents.reports.items():
                with _blaming(path):
                    lines.append(f"{path}: {_summary(key, matches.store(db, leagues[key], reports, now))}")
            if contents.skipped:
                lines.append(f"{path}: left out {contents.skipped} rows of other divisions")
        pages.reconsider_held(db)
    return lines


def read_file(path: Path, parse: Callable[[bytes], T]) -> T:
    """Parse a user's file, naming it in any complaint."""
    with _blaming(path):
        with path.open("rb") as file:
            content = b"" if path.stat().st_size > LARGEST_FILE else file.read(LARGEST_FILE + 1)
        if max(len(content), path.stat().st_size) > LARGEST_FILE:
            raise BadData(f"it is larger than {LARGEST_FILE // 1_000_000} MB")
        return parse(content)


def _turn(contents: Contents) -> tuple[bool, bool]:
    """Results go before the details that hang on them, and the files that name clubs before those that respell them."""
    first = next(iter(contents.reports.values()))[0]
    return first.status is None, not contents.names_clubs


def _summary(key: str, outcome: Outcome) -> str:
    if outcome.held:
        names = ", ".join(sorted(outcome.held)[:10])
        raise BadData(
            f"no stored club fits {names}. Import those seasons' results first, or add `aliases` to config.yaml"
        )
    if outcome.unplaced and not outcome.stored:
        raise BadData(f"none of its matches is stored, such as {outcome.unplaced[0]}. Import their results first")
    left = f"; left out {len(outcome.unplaced)} whose results are not stored" if outcome.unplaced else ""
    return f"{outcome.stored} {key} matches, {len(outcome.changed)} new or changed{left}"


@contextmanager
def _blaming(path: Path) -> Iterator[None]:
    try:
        yield
    except BadData as error:
        raise BadData(f"{path}: {error}. Nothing was stored.") from None
