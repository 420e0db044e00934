"""Season simulations, as they stood after each round."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, fields
from datetime import datetime

from storage.database import Database, as_row

ZONES = (
    "title", "minor_premiership", "top_four", "top_six", "finals", "grand_final", "premiership", "promotion",
    "promotion_playoff", "relegation_playoff", "relegation",
)  # fmt: skip
SAME_ROUND = "competition = ? AND season = ? AND round IS NOT DISTINCT FROM ? AND model = ?"


@dataclass(frozen=True, slots=True)
class Prospect:
    """Where one club may finish."""

    team: str
    played: int
    points: int
    mean_points: float
    points_low: int
    points_high: int
    mean_position: float
    position_low: int
    position_high: int
    positions: Sequence[float]
    deducted: int
    zones: Mapping[str, float]  # a competition has some of ZONES


@dataclass(frozen=True, slots=True)
class Edition:
    competition: str
    season: int
    round: int | None  # the last that was complete
    model: str


def deductions(db: Database, edition: Edition) -> dict[str, int] | None:
    """Those that a stored table allows for. None if there is no such table."""
    rows = db.run(f"SELECT team, deducted FROM store.ladder_odds WHERE {SAME_ROUND}", *as_row(edition).values())
    return {team: points for team, points in rows if points} if rows else None


def replace(db: Database, edition: Edition, prospects: Iterable[Prospect], simulations: int, now: datetime) -> None:
    shared = as_row(edition, made_at=now, simulations=simulations)
    rows = (as_row(each, **shared, **{f"p_{zone}": p for zone, p in each.zones.items()}) for each in prospects)
    with db.transaction():
        db.run(f"DELETE FROM store.ladder_odds WHERE {SAME_ROUND}", *as_row(edition).values())
        db.insert("ladder_odds", rows)


def history(db: Database, competition: str, season: int) -> list[tuple[int | None, list[Prospect]]]:
    """Each stored table with the round that it followed, oldest first. Clubs are in order of mean position."""
    figures = [field.name for field in fields(Prospect)][:-1]
    sql = f"""SELECT round, {", ".join(figures)}, [{", ".join(f"p_{zone}" for zone in ZONES)}] FROM store.ladder_odds
              WHERE competition = ? AND season = ? ORDER BY round NULLS FIRST, mean_position"""
    editions: dict[int | None, list[Prospect]] = {}
    for number, *row, chances in db.run(sql, competition, season):
        row.append({zone: chance for zone, chance in zip(ZONES, chances, strict=True) if chance is not None})
        editions.setdefault(number, []).append(Prospect(*row))
    return list(editions.items())


def is_final(prospects: Iterable[Prospect]) -> bool:
    """Whether only the finals, if any, are left to play."""
    return all(row.mean_points == row.points for row in prospects)
