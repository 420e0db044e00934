"""Forecasters' scores on a set of matches, each beside the market on the same matches."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from bot.competitions import Competition
from bot.marking import margins_of
from bot.reports.output import Report, Table
from models import market, scoring
from models.model import Floats, Ints
from storage import history
from storage.database import Database
from storage.records import Match
from storage.tips import Tip

MARKET, EARLY_MARKET = "closing odds", "early odds"
EARLY_BOOKMAKERS = ("bet365", "market", "average", "william_hill")
FORMATS = {"correct": ".1%", "mae": ".2f", "bits": ".4f", "rps": ".4f", "log_loss": ".4f", "worst_band": ".1f"}
HEADINGS = ("Right", "MAE", "Bits", "RPS", "Log loss", "Worst band")
NEARLY_ALL = 0.98
COMPARED = ("rps", "bits", "mae")
KEY = (
    "Bits are per match. Worst band: the largest miss among ten probability bands, in standard errors.",
    "v market: less the closing odds (or early, where there are none) on the same matches, ± its standard error.",
)


@dataclass(frozen=True)
class Entry:
    """One forecaster's tips, with NaN for the matches that it did not tip."""

    outcomes: Floats
    margin: Floats

    @classmethod
    def of(cls, matches: Sequence[Match], tips: Mapping[int, Tip]) -> "Entry":
        found = (tips.get(match.match_id) for match in matches)
        rows = [(tip.p_home, tip.p_draw, tip.p_away, tip.margin) if tip else (np.nan,) * 4 for tip in found]
        table = np.array(rows).reshape(-1, 4)
        return cls(table[:, :3], table[:, 3])

    @property
    def tipped(self) -> Ints:
        return np.flatnonzero(~np.isnan(self.outcomes[:, 0]))


def scorecard(
    db: Database, competition: Competition, matches: Sequence[Match], entries: Mapping[str, Entry], title: str
) -> Report:
    """`matches` are finished. Rows are best first."""
    three_way, margins = competition.sport.three_way, margins_of(matches)
    entries = {**_rivals(db, matches), **entries, **markets(db, matches, three_way)}
    marks = {name: _marks(entry, margins, three_way) for name, entry in entries.items()}
    main, rows = "rps" if three_way else "bits", []
    for name, entry in entries.items():
        if len(tipped := entry.tipped):
            bands = scoring.calibration(entry.outcomes[tipped], margins[tipped], three_way)
            row: dict[str, Any] = {"competition": competition.key, "model": name, "matches": len(tipped)}
            row |= {measure: _mean(values)[0] for measure, values in marks[name].items()}
            row["worst_band"] = float(np.abs(bands[:, 4]).max())
            for measure in COMPARED:
                gap = _mean(marks[name][measure] - marks[MARKET][measure]) if name != MARKET else (None, None)
                row |= dict(zip((f"{measure}_v_market", f"{measure}_se"), gap, strict=True))
            rows.append(row)
    rows.sort(key=lambda row: row[main] * (1 if three_way else -1))
    versus = ["rps"] if three_way else ["bits", "mae"]
    shown = [
        [row["model"], row["matches"], *(_cell(row[name], form) for name, form in FORMATS.items())]
        + [_gap(row[f"{measure}_v_market"], row[f"{measure}_se"], FORMATS[measure]) for measure in versus]
        for row in rows
    ]
    headings = ("Model", "Matches", *HEADINGS, *(f"{HEADINGS[[*FORMATS].index(name)]} v market" for name in versus))
    columns = [
        "competition",
        "model",
        "matches",
        *FORMATS,
        *(f"{m}_{part}" for m in COMPARED for part in ("v_market", "se")),
    ]
    notes = KEY if rows else ["There are no results of tips to score."]
    return Report(
        Table(headings, shown, title, notes), Table(columns, [[row[name] for name in columns] for row in rows])
    )


def calibration_table(competition: Competition, matches: Sequence[Match], name: str, entry: Entry) -> Table:
    bands = scoring.calibration(entry.outcomes, margins_of(matches), competition.sport.three_way)
    rows = [
        [f"{low:.0%}–{low + 0.1:.0%}", int(count), f"{said:.1%}", f"{happened:.1%}", f"{miss:+.1f}"]
        for low, count, said, happened, miss in bands.tolist()
    ]
    return Table(("Band", "Forecasts", "Said", "Happened", "Standard errors"), rows, f"Calibration of {name}")


def _rivals(db: Database, matches: Sequence[Match]) -> dict[str, Entry]:
    """Other forecasters who tipped nearly all of these matches."""
    return {
        f"{name} (Squiggle)": Entry(np.column_stack([tips[:, 0], 0 * tips[:, 0], 1 - tips[:, 0]]), tips[:, 1])
        for name, tips in history.rival_tips(db, matches).items()
        if np.isnan(tips[:, 0]).mean() <= 1 - NEARLY_ALL
    }


def markets(db: Database, matches: Sequence[Match], three_way: bool) -> dict[str, Entry]:
    early, closing = history.prices(db, matches)
    by_name = early[:, [history.BOOKMAKERS.index(name) for name in EARLY_BOOKMAKERS]]
    latest = np.concatenate([closing, by_name], axis=1)
    return {
        MARKET: Entry(*market.benchmark(latest, three_way)),
        EARLY_MARKET: Entry(*market.benchmark(by_name, three_way)),
    }


def _marks(entry: Entry, margins: Ints, three_way: bool) -> dict[str, Floats]:
    right = scoring.correct(scoring.picks(entry.outcomes, three_way)[0], margins, three_way)
    return {
        "correct": np.where(np.isnan(entry.outcomes[:, 0]), np.nan, right),
        "mae": np.abs(entry.margin - margins),
        "bits": scoring.bits(entry.outcomes, margins, three_way),
        "rps": scoring.rps(entry.outcomes, margins),
        "log_loss": scoring.log_loss(entry.outcomes, margins, three_way),
    }


def _mean(values: Floats) -> tuple[float | None, float | None]:
    """The mean of those that are not NaN, and its standard error."""
    given = values[~np.isnan(values)]
    error = float(given.std(ddof=1) / np.sqrt(len(given))) if len(given) > 1 else None
    return float(given.mean()) if len(given) else None, error


def _cell(value: float | None, form: str) -> str | None:
    return None if value is None else format(value, form)


def _gap(difference: float | None, error: float | None, form: str) -> str:
    return "" if difference is None or error is None else f"{difference:+{form}} ± {error:{form}}"
