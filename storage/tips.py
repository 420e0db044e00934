"""The append-only record of tips, and the marks and ratings that follow from results."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime

from storage.database import Database, StorageError, among, as_row
from storage.records import Match, Stats

RATINGS = ("overall", "attack", "defence", "uncertainty", "home", "away", "full_season")  # a model gives some of these


@dataclass(frozen=True, slots=True)
class Tip:
    match_id: int
    model: str
    made_at: datetime
    home: str
    away: str
    p_home: float
    p_draw: float
    p_away: float
    margin: float
    pick: str  # home, draw or away
    confidence: float
    score: str | None
    p_score: float | None
    total: float | None = None
    from_ratings: float | None = None  # the parts of the margin
    from_ground: float | None = None
    from_players: float | None = None
    grid: list[list[float]] | None = None  # the chance of each low score, home goals first

    @property
    def winner(self) -> str | None:
        return {"home": self.home, "away": self.away}.get(self.pick)


@dataclass(frozen=True, slots=True)
class Mark:
    """How a tip fared."""

    match_id: int
    model: str
    correct: bool
    error: float
    bits: float
    rps: float


def append(db: Database, tips: Sequence[Tip]) -> None:
    """The only way into the record. It takes no tip for a match that has begun."""
    if not tips:
        return
    with db.transaction():
        found = db.load(Match, f"FROM store.matches WHERE match_id IN {among(tip.match_id for tip in tips)}")
        matches = {match.match_id: match for match in found}
        for tip in tips:
            if not matches[tip.match_id].open_at(tip.made_at):
                raise StorageError(f"It is too late to tip {tip.home} v {tip.away}")
        first = db.next_id("tips", "tip_id")
        db.insert("tips", (as_row(tip, tip_id=number) for number, tip in enumerate(tips, first)))


def standing(db: Database, matches: Iterable[Match], model: str, now: datetime | None = None) -> dict[int, Tip]:
    """For each match, the last tip made before kick-off, and by `now` if that is given."""
    sql = f"""SELECT t.* FROM store.tips t JOIN store.matches m USING (match_id, home, away)
              WHERE model = ? AND made_at <= coalesce(?, made_at) AND made_at < kickoff
              AND match_id IN {among(m.match_id for m in matches)}
              QUALIFY row_number() OVER (PARTITION BY match_id ORDER BY tip_id DESC) = 1"""
    return {tip.match_id: tip for tip in db.load(Tip, sql, model, now)}


def tipped_seasons(db: Database) -> list[tuple[str, int]]:
    return db.run(
        "SELECT DISTINCT competition, season FROM store.tips JOIN store.matches USING (match_id) ORDER BY ALL"
    )


def replace_marks(db: Database, matches: Iterable[Match], marks: Iterable[Mark]) -> None:
    with db.transaction():
        db.run(f"DELETE FROM store.marks WHERE match_id IN {among(match.match_id for match in matches)}")
        db.insert("marks", map(as_row, marks))


def replace_ratings(
    db: Database, competition: str, season: int, number: int, model: str, ratings: Mapping[str, Stats], now: datetime
) -> None:
    key = {"competition": competition, "season": season, "round": number, "model": model}
    with db.transaction():
        db.run(
            "DELETE FROM store.ratings WHERE competition = ? AND season = ? AND round = ? AND model = ?", *key.values()
        )
        db.insert("ratings", ({**key, "made_at": now, "team": team, **figures} for team, figures in ratings.items()))


def rating_history(db: Database, competition: str, season: int, model: str) -> list[tuple[int, dict[str, float]]]:
    """The overall ratings after each round, oldest round and best club first."""
    sql = """SELECT round, list((team, overall) ORDER BY overall DESC) FROM store.ratings
             WHERE competition = ? AND season = ? AND model = ? GROUP BY round ORDER BY round"""
    return [(number, dict(rated)) for number, rated in db.run(sql, competition, season, model)]
