"""Score grids from two scoring rates, and scoring rates from a market's probabilities."""

import numpy as np

from models.model import Floats

GOALS = np.arange(16)
FACTORIALS = np.cumprod(np.maximum(GOALS, 1.0))
LOW_SCORES = np.array([[-1.0, 1.0], [1.0, -1.0]])
TYPICAL_TOTAL = 2.65
_TOTALS = np.linspace(0.5, 8, 300)
_P_OVER = 1 - np.exp(-_TOTALS) * (1 + _TOTALS + _TOTALS**2 / 2)


def poisson(rates: Floats) -> Floats:
    """[..., goals], with the negligible tail shared out."""
    weights = rates[..., None] ** GOALS / FACTORIALS
    return np.asarray(weights / weights.sum(axis=-1, keepdims=True))


def independent(goals: Floats) -> Floats:
    """[match, home goals, away goals] from [match, side, goals]."""
    return goals[:, 0, :, None] * goals[:, 1, None, :]


def dixon_coles(rates: Floats, rho: Floats) -> Floats:
    """Independent Poisson, except that rho × P(1-1) moves from each of 0-0 and 1-1 to each of 1-0 and 0-1."""
    grid = independent(poisson(rates))
    moved = np.maximum(rho * grid[:, 1, 1], -0.9 * np.minimum(grid[:, 0, 1], grid[:, 1, 0]))
    grid[:, :2, :2] += np.minimum(moved, 0.9 * grid[:, 0, 0])[:, None, None] * LOW_SCORES
    return grid


def implied(outcomes: Floats, over: Floats) -> Floats:
    """[match, (log λh − log λa, log λh + log λa, rho)] of the Dixon-Coles grid that gives these probabilities.

    P(over 2.5) fixes the total, and P(home) − P(away) its split; rho changes neither. Without `over`, the split is
    made at a typical total and the other two are NaN.
    """
    total = np.where(np.isnan(over), TYPICAL_TOTAL, np.interp(over, _P_OVER, _TOTALS))
    lead = outcomes[:, 0] - outcomes[:, 2]
    gap = np.clip(2.2 * np.arctanh(np.clip(lead, -0.99, 0.99)) / total**0.2, -0.9 * total, 0.9 * total)  # λh − λa
    for _ in range(3):
        home, away = poisson((total + gap) / 2), poisson((total - gap) / 2)
        draw = (home * away).sum(axis=1)
        wins = (home[:, 1:] * away.cumsum(axis=1)[:, :-1]).sum(axis=1)
        slope = draw + ((home[:, 1:] * away[:, :-1]).sum(axis=1) + (home[:, :-1] * away[:, 1:]).sum(axis=1)) / 2
        gap = np.clip(gap - (2 * wins + draw - 1 - lead) / slope, -0.95 * total, 0.95 * total)
    logs = np.log((total + gap) / 2), np.log((total - gap) / 2)
    rho = (draw - outcomes[:, 1]) / (2 * home[:, 1] * away[:, 1])
    only_with_total = np.where(np.isnan(over), np.nan, 0)
    return np.column_stack([logs[0] - logs[1], logs[0] + logs[1] + only_with_total, rho + only_with_total])
