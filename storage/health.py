"""What is known of the outside world: each page's last reading, and each source's or channel's trouble."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta

from storage.database import Database, as_row


@dataclass(frozen=True, slots=True)
class PageState:
    competition: str
    url: str
    source: str
    tried_at: datetime | None = None
    read_at: datetime | None = None
    misses: int = 0  # tries in a row that found it absent or failed
    error: str | None = None  # None if it was merely absent
    digest: str | None = None  # of the content that was last stored
    recipe: str | None = None  # of the parser and aliases that read it
    held: list[str] = field(default_factory=list)  # its spellings that match no club


@dataclass(frozen=True, slots=True)
class Health:
    name: str
    succeeded_at: datetime | None = None
    failures: int = 0
    error: str | None = None
    paused_until: datetime | None = None

    def paused(self, now: datetime) -> bool:
        # A pause of days can only come from a clock that has since been put back.
        return self.paused_until is not None and timedelta(0) < self.paused_until - now <= LONGEST_WAIT

    def failed(self, error: str, now: datetime, longest: timedelta, asked: timedelta = timedelta(0)) -> "Health":
        """Pause for a minute, then twice as long each time, or for as long as the other side `asked`."""
        pause = max(backoff(timedelta(minutes=1), self.failures + 1, longest), min(asked, LONGEST_WAIT))
        return replace(self, failures=self.failures + 1, error=error, paused_until=now + pause)


LONGEST_WAIT = timedelta(days=1)


def backoff(first: timedelta, tries: int, longest: timedelta) -> timedelta:
    return min(first * (1 << min(tries - 1, 20)), longest)


def page_states(db: Database, competition: str) -> dict[str, PageState]:
    return {page.url: page for page in db.select(PageState, "pages", "WHERE competition = ?", competition)}


def save_pages(db: Database, pages: Iterable[PageState]) -> None:
    with db.transaction():
        db.insert("pages", map(as_row, pages), replace=True)


def reconsider_held(db: Database) -> None:
    """Have pages with unclear spellings read again, because new fixtures may explain them."""
    with db.transaction():
        db.run("UPDATE store.pages SET recipe = NULL WHERE len(held) > 0")


def health_of(db: Database, name: str) -> Health:
    return next(iter(db.load(Health, "FROM store.health WHERE name = ?", name)), Health(name))


def save_health(db: Database, health: Health) -> None:
    with db.transaction():
        db.insert("health", [as_row(health)], replace=True)


@dataclass(frozen=True, slots=True)
class Trouble:
    subject: str
    since: datetime
    told_at: datetime | None = None


def troubles(db: Database) -> dict[str, Trouble]:
    return {trouble.subject: trouble for trouble in db.load(Trouble, "FROM store.troubles")}


def save_troubles(db: Database, current: dict[str, Trouble]) -> None:
    if current != troubles(db):
        with db.transaction():
            db.run("DELETE FROM store.troubles")
            db.insert("troubles", map(as_row, current.values()))
