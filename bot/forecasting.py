"""Between stored matches and the models' arrays. The daemon, the reports and the backtest all forecast through here."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from datetime import datetime, time
from typing import Any

import numpy as np

from bot.competitions import Competition
from models import scoring
from models.model import Fixtures, Floats, Forecast, Ints, Model, Results, walk
from models.registry import MODELS
from storage import history, matches
from storage.database import Database
from storage.records import Match
from storage.tips import Tip

SECONDS_A_DAY = 86_400


def model_names(competition: Competition) -> list[str]:
    return list(MODELS[competition.sport.key])


class Forecaster:
    """A competition's whole history, ready for any of its models."""

    def __init__(self, db: Database, competition: Competition, without: Collection[str] = ()) -> None:
        """`without` names details to keep from the models."""
        self.db, self.competition, self.without = db, competition, without
        self.matches = matches.load(db, competition.key)
        self.clubs = _numbered(club for match in self.matches for club in (match.home, match.away))
        self.grounds = _numbered(match.venue for match in self.matches)
        self.played = sorted((m for m in self.matches if m.finished), key=lambda m: (m.ends, str(m.home)))
        self._results = Results(
            **vars(self.fixtures(self.played)),
            known=_days(match.ends for match in self.played),
            scores=_ints(score for m in self.played for score in (m.home_score, m.away_score)).reshape(-1, 2),
            details={},
        )
        self._learnt: dict[tuple[str, datetime], Model] = {}

    def tips(self, model: str, listed: Sequence[Match], now: datetime) -> list[Tip]:
        """A match still to come is tipped from what is known at `now`; any other, from the days before its own."""
        moments = [self.moment(match, now) for match in listed]
        if not listed:
            return []
        if set(moments) == {now}:
            forecast = self.learnt(model, now).forecast(self.fixtures(listed))
        else:
            learner = self._new(model)
            forecast = walk(learner, self.results(learner.needs), self.fixtures(listed), _days(moments))
        rows = zip(listed, moments, *self._figures(forecast), strict=True)
        return [Tip(m.match_id, model, moment, str(m.home), str(m.away), *figures) for m, moment, *figures in rows]

    def moment(self, match: Match, now: datetime) -> datetime:
        # Statistics and odds are published overnight, so a match played earlier on the same day would bring them early.
        league = self.competition.league
        return now if now < match.cutoff else datetime.combine(league.day(match.kickoff), time(), league.zone)

    def ratings(self, model: str, season: int, now: datetime) -> dict[str, dict[str, float]]:
        """The figures of each of the season's clubs, best first."""
        playing = list(_numbered(club for m in self.matches if m.season == season for club in (m.home, m.away)))
        if not playing:
            return {}
        figures = self.learnt(model, now).ratings(season, _ints(self.clubs[club] for club in playing))
        best_first = np.argsort(-figures["overall"], kind="stable").tolist()
        return {playing[n]: {name: round(float(row[n]), 4) for name, row in figures.items()} for n in best_first}

    def learnt(self, model: str, now: datetime) -> Model:
        """The model once it has learnt everything known at `now`."""
        if (model, now) not in self._learnt:
            learner = self._learnt[model, now] = self._new(model)
            count = int(np.searchsorted(self._results.known, _days([now])[0], side="right"))
            learner.learn(learner.prepare(self.results(learner.needs)[:count]))
        return self._learnt[model, now]

    def results(self, needs: Iterable[str]) -> Results:
        names = [name for name in needs if name not in self.without]
        return replace(self._results, details=history.details(self.db, self.played, names))

    def fixtures(self, listed: Sequence[Match]) -> Fixtures:
        return Fixtures(
            season=_ints(match.season for match in listed),
            day=_days(match.kickoff for match in listed),
            home=_ints(self.clubs[str(match.home)] for match in listed),
            away=_ints(self.clubs[str(match.away)] for match in listed),
            venue=_ints(self.grounds.get(match.venue or "", -1) for match in listed),
        )

    def _new(self, model: str) -> Model:
        return MODELS[self.competition.sport.key][model](len(self.clubs))

    def _figures(self, forecast: Forecast) -> list[list[Any]]:
        """A column for each of a tip's fields from `p_home` on."""
        outcomes = forecast.outcomes
        picks, confidence = scoring.picks(outcomes, self.competition.sport.three_way)
        scores: list[list[Any]] = [[None] * len(picks)] * 2
        if forecast.p_score is not None:
            home, away, chance = (part.tolist() for part in scoring.likeliest_scores(forecast.p_score, picks))
            scores = [[f"{h}-{a}" for h, a in zip(home, away, strict=True)], chance]
        names = [scoring.PICKS[pick] for pick in picks.tolist()]
        return [*outcomes.T.tolist(), forecast.mean_margin.tolist(), names, confidence.tolist(), *scores]


def _numbered(names: Iterable[str | None]) -> dict[str, int]:
    return {name: number for number, name in enumerate(sorted(set(filter(None, names))))}


def _ints(values: Iterable[int | None]) -> Ints:
    return np.fromiter(values, np.int64)


def _days(moments: Iterable[datetime]) -> Floats:
    return np.fromiter((moment.timestamp() / SECONDS_A_DAY for moment in moments), np.float64)
