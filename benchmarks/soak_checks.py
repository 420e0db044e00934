"""What must hold through a soak and after it. Each check yields what it finds wrong."""

import html
from collections import Counter
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path
from threading import Event, Lock, Thread
from typing import Any, Self

import duckdb

FACTS = ("matches", "team_stats", "player_stats", "officials")
Tweet = dict[str, Any]


def rows(path: Path, query: str) -> list[Any]:
    with duckdb.connect(path, read_only=True, config={"threads": 1}) as connection:
        return connection.execute(query).fetchall()


class Reader:
    """Opens the published file afresh, over and over, from when it first exists."""

    def __init__(self, path: Path) -> None:
        self.path, self.opened, self.existed = path, 0, False
        self.failures: list[str] = []
        self._done, self._looking = Event(), Lock()
        self._thread = Thread(target=self._keep_looking)

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._done.set()
        self._thread.join()

    def _keep_looking(self) -> None:
        while not self._done.wait(0.25):
            self.look()
        self.look()

    def look(self) -> None:
        with self._looking:  # two connections at once would share one opening of the file
            self.existed |= self.path.exists()
            if not self.existed:
                return
            try:
                rows(self.path, "SELECT max(kickoff)::VARCHAR, (SELECT max(text) FROM posts) FROM matches")
                self.opened += 1
            except duckdb.Error as error:
                self.failures.append(f"the published file did not open: {error}")


def facts(path: Path, view: str) -> Counter[tuple[Any, ...]]:
    """Without ids, which depend on the order in which pages arrived."""
    return Counter(rows(path, f"SELECT COLUMNS(* EXCLUDE match_id)::VARCHAR FROM {view}"))


def everything(clean: Path, soaked: Path, tweets: list[Tweet], repeats: int) -> Iterator[str]:
    yield from different_facts(clean, soaked)
    yield from missing_work(clean, soaked)
    yield from wrong_posts(soaked, tweets, repeats)
    yield from late_tips(soaked, tweets)


def different_facts(clean: Path, soaked: Path) -> Iterator[str]:
    for view in FACTS:
        wanted, found = facts(clean, view), facts(soaked, view)
        for word, odd in (("lacks", wanted - found), ("has an extra", found - wanted)):
            if odd:
                yield f"{view} {word} {odd.total()} rows, such as {next(iter(odd))}"


def missing_work(clean: Path, soaked: Path) -> Iterator[str]:
    """Doing nothing would pass the checks on doubled posts and late tips."""
    queries = {
        "tip": "SELECT season, round, home, away, model FROM tips WHERE bits IS NOT NULL",
        "post": "SELECT kind, round FROM posts WHERE kind IN ('tips', 'review') AND channel = 'x' AND status = 'sent'",
    }
    for name, query in queries.items():
        wanted, found = Counter(rows(clean, query)), Counter(rows(soaked, query))
        if not wanted:
            yield f"the clean run made no {name}"
        yield from (f"the clean run made a {name} that the soaked one did not: {row}" for row in wanted - found)


def wrong_posts(path: Path, tweets: list[Tweet], repeats: int) -> Iterator[str]:
    """The channel has just the parts that the bot believes it sent, and was offered none of them again."""
    if repeats:
        yield f"{repeats} posts were sent to the channel again"
    twice = "SELECT kind, round FROM store.posts WHERE kind IN ('tips', 'review') GROUP BY ALL HAVING count(*) > 1"
    yield from (f"round {number} has its {kind} twice" for kind, number in rows(path, twice))
    sent = "SELECT unnest(sent_ids), unnest(parts[:len(sent_ids)]) FROM store.deliveries"
    believed, there = set(rows(path, sent)), {(tweet["id"], html.unescape(tweet["text"])) for tweet in tweets}
    yield from (f"only the channel has {post}" for post in sorted(there - believed))
    yield from (f"the channel lacks {post}" for post in sorted(believed - there))
    unsettled = "SELECT status, text FROM store.deliveries WHERE status NOT IN ('sent', 'expired')"
    yield from (f"a post is {status}: {text.splitlines()[0]}" for status, text in rows(path, unsettled))


def late_tips(path: Path, tweets: list[Tweet]) -> Iterator[str]:
    for home, away in rows(path, "SELECT DISTINCT home, away FROM tip_revisions WHERE made_at >= kickoff"):
        yield f"{home} v {away} was tipped after kick-off"
    posted = {tweet["id"]: datetime.fromisoformat(tweet["created_at"]).timestamp() for tweet in tweets}
    tipped = """SELECT unnest(sent_ids), epoch(kickoff), home, away
                FROM store.deliveries JOIN matches ON list_contains(tipped, match_id)"""
    for key, kickoff, home, away in rows(path, tipped):
        if posted.get(key, 0) >= kickoff:
            yield f"a tip for {home} v {away} was posted after kick-off"
