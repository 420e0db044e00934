"""How tips fared, one by one and together."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean

import numpy as np

from bot.competitions import Sport
from models import scoring
from models.model import Floats, Ints
from storage.records import Match
from storage.tips import Mark, Tip


@dataclass(frozen=True)
class Marked:
    match: Match
    tip: Tip
    mark: Mark


@dataclass(frozen=True)
class Record:
    tipped: int
    correct: int
    expected: float
    mae: float
    rps: float
    bits: float


def marked(sport: Sport, matches: Iterable[Match], tips: Mapping[int, Tip]) -> list[Marked]:
    """The matches that are both finished and tipped."""
    pairs = [(match, tips[match.match_id]) for match in matches if match.finished and match.match_id in tips]
    outcomes, picks = _arrays([tip for _, tip in pairs])
    margins = margins_of([match for match, _ in pairs])
    columns = (
        scoring.correct(picks, margins, sport.three_way),
        np.abs(margins - np.array([tip.margin for _, tip in pairs])),
        scoring.bits(outcomes, margins, sport.three_way),
        scoring.rps(outcomes, margins),
    )
    rows = zip(pairs, zip(*(column.tolist() for column in columns), strict=True), strict=True)
    return [Marked(match, tip, Mark(tip.match_id, tip.model, *figures)) for (match, tip), figures in rows]


def record_of(sport: Sport, entries: Sequence[Marked]) -> Record:
    marks = [entry.mark for entry in entries]
    return Record(
        tipped=len(marks),
        correct=sum(mark.correct for mark in marks),
        expected=sum(chances_right(sport, [entry.tip for entry in entries])),
        mae=fmean(mark.error for mark in marks),
        rps=fmean(mark.rps for mark in marks),
        bits=sum(mark.bits for mark in marks),
    )


def chances_right(sport: Sport, tips: Sequence[Tip]) -> list[float]:
    return list(scoring.chance_right(*_arrays(tips), sport.three_way).tolist())


def calibration_of(sport: Sport, entries: Sequence[Marked]) -> Floats:
    margins = margins_of([entry.match for entry in entries])
    return scoring.calibration(_arrays([entry.tip for entry in entries])[0], margins, sport.three_way)


def margins_of(matches: Sequence[Match]) -> Ints:
    return np.array([(match.home_score or 0) - (match.away_score or 0) for match in matches], np.int64)


def _arrays(tips: Sequence[Tip]) -> tuple[Floats, Ints]:
    outcomes = np.array([(tip.p_home, tip.p_draw, tip.p_away) for tip in tips]).reshape(-1, 3)
    return outcomes, np.array([scoring.PICKS.index(tip.pick) for tip in tips], np.int64)
