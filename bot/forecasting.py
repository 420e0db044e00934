"""Between stored matches and the models' arrays. The daemon and every report forecast through here."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime

import numpy as np

from bot.competitions import Competition
from models import scoring
from models.model import Fixtures, Floats, Forecast, Ints, Model, Results, walk
from models.registry import MODELS
from storage.records import Match
from storage.tips import Tip

SECONDS_A_DAY = 86_400


def model_names(competition: Competition) -> list[str]:
    return list(MODELS[competition.sport.key])


class Forecaster:
    """A competition's whole history, ready for any of its models."""

    def __init__(self, competition: Competition, matches: Sequence[Match]) -> None:
        self.competition, self.matches = competition, matches
        self.clubs = _numbered(club for match in matches for club in (match.home, match.away))
        self.grounds = _numbered(match.venue for match in matches)
        played = sorted((m for m in matches if m.finished), key=lambda m: (m.ends, str(m.home)))
        self.results = Results(
            **vars(self._fixtures(played)),
            known=_days(match.ends for match in played),
            home_score=_ints(match.home_score for match in played),
            away_score=_ints(match.away_score for match in played),
        )

    def tips(self, model: str, matches: Sequence[Match], now: datetime) -> list[Tip]:
        """Each match's tip from what was known at `now`, or at its start if that is earlier."""
        moments = [min(now, match.cutoff) for match in matches]
        tips: dict[int, Tip] = {}
        for rows, forecast in walk(self._model(model), self.results, self._fixtures(matches), _days(moments)):
            for row, figures in zip(rows.tolist(), self._figures(forecast), strict=True):
                match = matches[row]
                tips[row] = Tip(match.match_id, model, moments[row], str(match.home), str(match.away), *figures)
        return [tips[row] for row in range(len(matches))]

    def ratings(self, model: str, season: int, now: datetime) -> dict[str, float]:
        """The season's clubs, best first, measured from their own average."""
        learner = self._model(model)
        learner.learn(self.results[: int(np.searchsorted(self.results.known, _days([now])[0], side="right"))])
        playing = list(_numbered(club for m in self.matches if m.season == season for club in (m.home, m.away)))
        if not playing:
            return {}
        values = learner.ratings(season)[[self.clubs[club] for club in playing]]
        rated = zip(playing, (values - values.mean()).round(4).tolist(), strict=True)
        return dict(sorted(rated, key=lambda pair: -pair[1]))

    def _model(self, name: str) -> Model:
        return MODELS[self.competition.sport.key][name](len(self.clubs))

    def _fixtures(self, matches: Sequence[Match]) -> Fixtures:
        return Fixtures(
            season=_ints(match.season for match in matches),
            day=_days(match.kickoff for match in matches),
            home=_ints(self.clubs[str(match.home)] for match in matches),
            away=_ints(self.clubs[str(match.away)] for match in matches),
            venue=_ints(self.grounds.get(match.venue or "", -1) for match in matches),
        )

    def _figures(
        self, forecast: Forecast
    ) -> Iterator[tuple[float, float, float, float, str, float, str | None, float | None]]:
        """A tip's fields from `p_home` on."""
        outcomes = forecast.outcomes
        picks, confidence = scoring.picks(outcomes, self.competition.sport.three_way)
        scores: list[tuple[str | None, float | None]] = [(None, None)] * len(picks)
        if forecast.p_score is not None:
            likeliest = zip(*(part.tolist() for part in scoring.likeliest_scores(forecast.p_score, picks)), strict=True)
            scores = [(f"{home}-{away}", chance) for home, away, chance in likeliest]
        rows = zip(outcomes.tolist(), forecast.mean_margin.tolist(), picks, confidence.tolist(), scores, strict=True)
        for (p_home, p_draw, p_away), margin, pick, chance, score in rows:
            yield p_home, p_draw, p_away, margin, scoring.PICKS[pick], chance, *score


def _numbered(names: Iterable[str | None]) -> dict[str, int]:
    return {name: number for number, name in enumerate(sorted(set(filter(None, names))))}


def _ints(values: Iterable[int | None]) -> Ints:
    return np.fromiter(values, np.int64)


def _days(moments: Iterable[datetime]) -> Floats:
    return np.fromiter((moment.timestamp() / SECONDS_A_DAY for moment in moments), np.float64)
