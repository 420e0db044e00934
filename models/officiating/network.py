"""The Bayesian network of Constantinou, Fenton and Pollock (2014), on one season's totals. Inference is exact.

fouls:      possession, pass accuracy, aerial duels, dribbles, interceptions -> true fouls -> fouls awarded <- bias
penalties:  possession -> minutes on the ball -> in the final third -> in the box -> penalties awarded
            fouls awarded -> fouls a minute -> fouls a minute in the box <- carefulness of defenders and of referees
"""

from dataclasses import dataclass

import numpy as np

from models.model import Floats, Ints
from models.officiating.measures import FOULS_WON, PENALTIES, POSSESSION, SKILLS, ZONES
from models.officiating.played import SIDES, Played, means, ratio, totals
from models.officiating.pooling import MISSES

FOUL_STATES = {"bias_for": 1.1, "no_bias": 1.0, "bias_against": 1 / 1.1}  # the factor on true fouls
CAREFULNESS = {"x1": 1, "x2": 2, "x3": 3, "x4": 4, "x5": 5}  # of referees
MID_SCALE = 3
DEFENDERS_CAREFULNESS = 2
MINUTES = 90
RIDGE = 4.0  # imaginary clubs in which no skill has any effect


@dataclass(frozen=True)
class Posterior:
    """Over states that run from the most favoured to the least."""

    clubs: Ints
    matches: Floats
    observed: Floats
    expected: Floats  # in the neutral state
    states: tuple[str, ...]
    factors: Floats  # [state]: the multiple of `expected`
    chances: Floats  # [club, state]

    @property
    def estimate(self) -> Floats:
        """The mean of the log factor."""
        return self.chances @ np.log(self.factors)

    @property
    def interval(self) -> tuple[Floats, Floats]:
        """The log factors of the states that hold the 5% and 95% points."""
        so_far, logs = self.chances.cumsum(axis=1), np.log(self.factors)
        return logs[(so_far < 1 - MISSES / 2).sum(axis=1)], logs[(so_far < MISSES / 2).sum(axis=1)]


class _Totals:
    """Each club's figures on one side, over the matches that have all of them."""

    def __init__(self, played: Played, side: str, figures: list[Floats]) -> None:
        usable = SIDES[side] & ~np.isnan(figures).any(axis=0)
        self.clubs = np.unique(played.clubs[usable])
        self._places = np.where(usable, np.searchsorted(self.clubs, played.clubs), -1)
        self.matches = totals(self._places, usable, len(self.clubs))
        self.means = [means(self._places, figure, len(self.clubs)) for figure in figures]


def fouls(played: Played, side: str) -> Posterior | None:
    """Component 1. None if no match has its inputs."""
    found = _Totals(played, side, [figure(played.stats) for figure in (FOULS_WON, *SKILLS)])
    if not len(found.clubs):
        return None
    fouls_awarded, *skills = found.means
    true_fouls, variance = _true_fouls(np.column_stack(skills), fouls_awarded, found.matches)
    bias = np.array([*FOUL_STATES.values()])
    log_likelihood = -((fouls_awarded[:, None] - true_fouls[:, None] * bias) ** 2) / (2 * variance[:, None])
    counts = fouls_awarded * found.matches, true_fouls * found.matches
    return Posterior(found.clubs, found.matches, *counts, tuple(FOUL_STATES), bias, _normalised(log_likelihood))


def penalties(played: Played, side: str) -> Posterior | None:
    """Component 2. None if no match has its inputs."""
    figures = [figure(played.stats) for figure in (PENALTIES, FOULS_WON, POSSESSION)]
    found = _Totals(played, side, figures + [played.stats[name] for name in ZONES])
    if not len(found.clubs):
        return None
    penalties_a_match, fouls_a_match, possession, final_third_passes, passes, box_shots, shots = found.means
    penalties_awarded, fouls_awarded = penalties_a_match * found.matches, fouls_a_match * found.matches

    minutes_on_ball = MINUTES * found.matches * possession / 100
    minutes_in_final_third = minutes_on_ball * ratio(final_third_passes, passes)
    minutes_in_box = minutes_in_final_third * ratio(box_shots, shots)
    shape = fouls_awarded + 0.5  # fouls a minute ~ Gamma(shape, minutes on the ball), from Jeffreys' prior
    fouls_a_minute = ratio(shape, minutes_on_ball)
    fouls_in_box = np.nan_to_num(minutes_in_box * fouls_a_minute / DEFENDERS_CAREFULNESS) + 1e-9

    # Passes and shots overstate time in the box, so it is scaled to put the league in the middle of the states.
    scale = MID_SCALE * max(penalties_awarded.sum(), 0.5) / fouls_in_box.sum()
    carefulness = np.array([*CAREFULNESS.values()])
    mean = scale * fouls_in_box[:, None] / carefulness
    # Poisson, with fouls a minute integrated out, is negative binomial.
    awarded, shape = penalties_awarded[:, None], shape[:, None]
    log_likelihood = awarded * np.log(mean) - (awarded + shape) * np.log(mean + shape)
    counts = penalties_awarded, scale * fouls_in_box / MID_SCALE
    factors = MID_SCALE / carefulness
    return Posterior(found.clubs, found.matches, *counts, tuple(CAREFULNESS), factors, _normalised(log_likelihood))


def _true_fouls(skills: Floats, fouls_awarded: Floats, matches: Floats) -> tuple[Floats, Floats]:
    """Each club's fouls a match as a Bayesian regression on the other clubs predicts them, and the variance."""
    inputs = (skills - skills.mean(axis=0)) / np.maximum(skills.std(axis=0), 1e-9)
    league = fouls_awarded.mean()
    influence = inputs @ np.linalg.solve(inputs.T @ inputs + RIDGE * np.eye(inputs.shape[1]), inputs.T)
    kept = np.maximum(1 - np.diag(influence) - 1 / len(inputs), 0.05)
    residuals = fouls_awarded - league - influence @ (fouls_awarded - league)
    scatter = np.maximum((residuals**2).sum() / kept.sum(), (league + 1) / matches)  # never less than a count's own
    return np.maximum(fouls_awarded - residuals / kept, 0), scatter / kept


def _normalised(log_likelihood: Floats) -> Floats:
    """The posterior, from a uniform prior."""
    weights = np.exp(log_likelihood - log_likelihood.max(axis=1, keepdims=True))
    return np.asarray(weights / weights.sum(axis=1, keepdims=True))


COMPONENTS = {"fouls": fouls, "penalties": penalties}
