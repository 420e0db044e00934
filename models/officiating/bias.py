"""One model of every stored match, for one kind of decision.

log E[a side's count] = the season + the play + home + home without a crowd + title contenders
                        + the club (lasting, and this season) + its opponent (the same)
                        + each official's strictness + each official's and the ground's lean to the home side

A subject is judged by setting its counts beside what this model expects with the subject's own terms taken out.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from models.model import Floats, Ints
from models.officiating.measures import Measure
from models.officiating.played import SIDES, Played, means, opposed, totals
from models.officiating.pooling import Estimates, Tally, Z, pool, threshold
from models.officiating.regression import Regression, Term

LEAN = np.array([0.5, -0.5])  # so that a coefficient is the log of home's count over away's
VAGUE, MODERATE, SLIGHT = 1.0, 0.3, 0.05  # prior standard deviations of log ratios
# The chance that luck makes anything of a kind stand out at one refresh. It is low because a season has many refreshes.
FALSE_ALARMS = 0.005
NO_DOUBT = np.zeros(1)
DIRECTIONS = ("own", "opponents", "net")
AS_ITSELF = ("club", "club_season", "contender")
AS_OPPONENT = ("opponent", "opponent_season", "facing_contender")


@dataclass(frozen=True)
class Comparison:
    """One question, asked of every subject of a kind."""

    tally: Tally
    found: Estimates


class Bias:
    """Higher always means better for the club or the home side, except that strictness means more decisions."""

    def __init__(self, played: Played, measure: Measure) -> None:
        """At least one match must have the measure's count."""
        counts = measure.count(played.stats)
        counted = ~np.isnan(counts.sum(axis=1))
        self.measure, self.counts = measure, counts[counted]
        self.played, self.contenders = played[counted], played.contenders[counted]
        self.seasons, self._season = np.unique(self.played.season, return_inverse=True)
        self.club_count = int(played.clubs.max()) + 1
        self._team = self._season[:, None] * self.club_count + self.played.clubs
        self._fit = Regression(self.counts, self._season, self._terms())
        self._as_itself, self._as_opponent = self._club_expectations()

    def teams(self, side: str) -> dict[str, Comparison]:
        """By direction. Subject n is club n % `club_count` in season `seasons[n // club_count]`."""
        return self._compare(*self._tallies(self._team, side, len(self.seasons) * self.club_count))

    def clubs(self) -> dict[str, Comparison]:
        """By direction, over all seasons and on both sides."""
        teams = np.unique(self._team)
        seasons = np.maximum(np.bincount(teams % self.club_count, minlength=self.club_count), 1)
        # Doubt about the league's level averages out over seasons, except that owed to other clubs' lasting effects.
        lasting = (self._fit.spread(name) ** 2 * len(self.seasons) / len(teams) for name in ("club", "opponent"))
        own, opponents = (
            replace(tally, doubt=tally.doubt / seasons + floor)
            for tally, floor in zip(self._tallies(self.played.clubs, "all", self.club_count), lasting, strict=True)
        )
        return self._compare(own, opponents)

    def strictness(self) -> Comparison:
        crews = self.played.officials
        expected = self._fit.expected.sum(axis=1)[:, None] * np.exp(-self._each(crews, "strictness"))
        tally = _tally(crews, self.counts.sum(axis=1)[:, None], expected)
        return Comparison(tally, pool(tally, float(self._fit.dispersion[0])))

    def official_leans(self) -> Comparison:
        return self._lean(self.played.officials, "official_lean")

    def ground_leans(self) -> Comparison:
        return self._lean(self.played.ground[:, None], "ground_lean")

    def league(self) -> Iterator[tuple[str, int, Estimates]]:
        """Each league-wide effect that there are matches to judge, with their number."""
        empty, at_home, away = (int(each.sum()) for each in (self.played.empty, *self.contenders.T))
        crowded = len(self.played) - empty
        contrasts = (
            ("home_with_crowd", crowded, "home", (1, 0), 1),
            ("home_without_crowd", empty, "home", (0, 1), 1),
            ("crowd", min(empty, crowded), "home", (1, -1), 1),
            ("contenders_home", at_home, "contender", (1, 0), 1),
            ("contenders_away", away, "contender", (0, 1), 1),
            ("contenders_home_opponents", at_home, "facing_contender", (0, 1), -1),
            ("contenders_away_opponents", away, "facing_contender", (1, 0), -1),
        )
        for name, matches, term, weights, sign in contrasts:
            if matches:
                value = np.array([self._fit.coefficients(term) @ weights])
                error = np.sqrt(weights @ self._fit.covariance(term) @ weights)
                found = Estimates(value, value - Z * error, value + Z * error, value / error)
                yield name, matches, found.signed(sign * self.measure.sign)

    def _terms(self) -> dict[str, Term]:
        played, one, lean = self.played, np.ones(1), LEAN[:, None]
        club, opponent = played.clubs[:, :, None], played.clubs[:, ::-1, None]
        crew, play, pair = played.officials[:, None, :], self._play(), np.arange(2)
        crowd = np.column_stack([~played.empty, played.empty])[:, None, :]
        return {
            "season": Term(np.zeros(1, np.int64), one, VAGUE, seasonal=True),
            "play": Term(np.arange(play.shape[2]), play, MODERATE),
            "home": Term(pair, crowd * lean, VAGUE),
            "empty": Term(np.zeros(1, np.int64), played.empty[:, None, None] * one, MODERATE),
            "contender": Term(pair, self.contenders[:, :, None] * np.eye(2), MODERATE),
            "facing_contender": Term(pair, self.contenders[:, ::-1, None] * np.eye(2), MODERATE),
            "club": Term(club, one, SLIGHT, pooled=True),
            "club_season": Term(club, one, SLIGHT, pooled=True, seasonal=True),
            "opponent": Term(opponent, one, SLIGHT, pooled=True),
            "opponent_season": Term(opponent, one, SLIGHT, pooled=True, seasonal=True),
            "strictness": Term(crew, one, SLIGHT, pooled=True),
            "official_lean": Term(crew, lean, SLIGHT, pooled=True),
            "ground_lean": Term(played.ground[:, None, None], lean, SLIGHT, pooled=True),
        }

    def _play(self) -> Floats:
        """[match, side, input], each in standard deviations from its season's mean."""
        inputs = [self._standardised(figure(self.played.stats)) for figure in self.measure.play]
        if fallback := self.measure.fallback:
            inputs[0] = np.where(np.isnan(inputs[0]), self._standardised(fallback(self.played.stats)), inputs[0])
        # One match's figure is a noisy sign of strength, and alone would leave strong clubs looking favoured.
        teams = len(self.seasons) * self.club_count
        inputs += [means(team, inputs[0], teams)[team] for team in (self._team, self._team[:, ::-1])]
        table = np.stack(inputs, axis=2)
        table = table[:, :, ~np.isnan(table).all(axis=(0, 1))]
        # Where some inputs are missing the others must do their work, so such matches have slopes of their own.
        partial = np.isnan(table).any(axis=2, keepdims=True)
        table = np.nan_to_num(np.concatenate([table * ~partial, table * partial, partial], axis=2))
        return np.asarray(table[:, :, table.any(axis=(0, 1))])

    def _standardised(self, values: Floats) -> Floats:
        season = self._season[:, None]
        centred = values - means(season, values, len(self.seasons))[season]
        deviation = np.sqrt(np.nansum(centred**2) / max(np.isfinite(centred).sum(), 1))
        return np.asarray(centred / max(deviation, 1e-9))

    def _club_expectations(self) -> tuple[Floats, Floats]:
        """[(count, variance of its log), match, side], for the side and for its opponent, were it like any other."""
        ground = ("ground_lean",)  # it counts as the home club's own
        itself = self._fit.without((AS_ITSELF + ground, AS_ITSELF), self._team)
        opponent = self._fit.without((AS_OPPONENT, AS_OPPONENT + ground), self._team[:, ::-1])
        return np.array(itself), np.array(opponent)[:, :, ::-1]

    def _tallies(self, subjects: Ints, side: str, size: int) -> tuple[Tally, Tally]:
        """The subjects' own counts, and their opponents'."""
        chosen, itself, opponent = np.where(SIDES[side], subjects, -1), self._as_itself, self._as_opponent
        own = _tally(chosen, self.counts, itself[0], itself[1], size)
        return own, _tally(chosen, opposed(self.counts), opponent[0], opponent[1], size)

    def _compare(self, own: Tally, opponents: Tally) -> dict[str, Comparison]:
        sign = self.measure.sign
        alone, difference = float(self._fit.dispersion.mean()), float(self._fit.dispersion[1])
        return {
            "own": Comparison(own, pool(own, alone).signed(sign)),
            "opponents": Comparison(opponents, pool(opponents, alone).signed(-sign)),
            "net": Comparison(own, pool(own, difference, opponents).signed(sign)),
        }

    def _lean(self, subjects: Ints, term: str) -> Comparison:
        """Beyond the league's own lean."""
        expected = self._fit.expected[:, :, None] * np.exp(-LEAN[:, None] * self._each(subjects, term)[:, None, :])
        home, away = (_tally(subjects, self.counts[:, [side]], expected[:, side]) for side in (0, 1))
        return Comparison(home, pool(home, float(self._fit.dispersion[1]), away).signed(self.measure.sign))

    def _each(self, subjects: Ints, term: str) -> Floats:
        return np.append(self._fit.coefficients(term), 0)[subjects]


def team_threshold(models: Iterable[Bias], season: int) -> float:
    """The z at which a team stands out, given every measure, side and direction that its season is searched in."""
    teams = sum(len(np.unique(model.played.clubs[model.played.season == season])) for model in models)
    return threshold(FALSE_ALARMS, teams * len(SIDES) * len(DIRECTIONS))


def _tally(subjects: Ints, observed: Floats, expected: Floats, doubt: Floats = NO_DOUBT, size: int = 0) -> Tally:
    size = size or int(subjects.max(initial=-1)) + 1
    matches, seen, explained = (totals(subjects, each, size) for each in (np.ones(1), observed, expected))
    return Tally(matches, seen, explained, means(subjects, doubt, size))
