"""Distributions of one side's goals in a match, fitted by maximum likelihood.

After Bittner, Nussbaumer, Janke and Weigel, "Self-affirmation model for football goal distributions" (2007).
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy import optimize, stats

from models.model import Floats, Ints
from models.soccer.affirmation import MINUTES, goals_after

FEWEST = 5  # matches in the last cell of the χ² test; the tail is pooled to reach it


@dataclass(frozen=True)
class Family:
    name: str
    parameters: tuple[str, ...]
    start: Callable[[float], tuple[float, ...]]  # from the mean
    probabilities: Callable[..., Floats]  # of each count of goals, given the parameters


@dataclass(frozen=True)
class Fit:
    name: str
    parameters: dict[str, float]
    probabilities: Floats
    log_likelihood: float
    chi_square: float
    freedom: int


def _extreme_value(goals: Ints, xi: float, mu: float, sigma: float) -> Floats:
    """Rounded to whole goals; all that lies below a half is nought."""
    return np.asarray(np.diff(stats.genextreme.cdf(goals + 0.5, -xi, mu, sigma), prepend=0))


FAMILIES = (
    Family("poisson", ("lambda",), lambda mean: (mean,), lambda goals, rate: stats.poisson.pmf(goals, rate)),
    Family(
        "negative-binomial", ("r", "p"), lambda mean: (8, 8 / (8 + mean)), lambda n, r, p: stats.nbinom.pmf(n, r, p)
    ),
    Family("extreme-value", ("xi", "mu", "sigma"), lambda mean: (0.05, 0.7 * mean, mean**0.5), _extreme_value),
    Family(
        "self-affirmation-a",
        ("p0", "kappa"),
        lambda mean: (mean / MINUTES, 0.001),
        lambda n, p0, k: goals_after(p0 + k * n),
    ),
    Family(
        "self-affirmation-b",
        ("p0", "kappa"),
        lambda mean: (mean / MINUTES, 1.05),
        lambda n, p0, k: goals_after(p0 * k**n),
    ),
)


def fit(family: Family, counts: Ints) -> Fit:
    """`counts[n]` is the number of matches with n goals."""
    goals = np.arange(len(counts))
    start = np.array(family.start(float(counts @ goals / counts.sum())))

    def cost(multiples: Floats) -> float:
        with np.errstate(all="ignore"):
            chances = np.nan_to_num(family.probabilities(goals, *multiples * start))
        return float(-counts @ np.log(np.maximum(chances, 1e-300)))

    options = {"xatol": 1e-6, "fatol": 1e-7, "maxfev": 2000}
    best = optimize.minimize(cost, np.ones(len(start)), method="Nelder-Mead", options=options)
    values = (best.x * start).tolist()
    chances = family.probabilities(goals, *values)
    chi_square, cells = _chi_square(counts, chances)
    named = dict(zip(family.parameters, values, strict=True))
    return Fit(family.name, named, chances, -float(best.fun), chi_square, cells - 1 - len(values))


def _chi_square(counts: Ints, chances: Floats) -> tuple[float, int]:
    """Every family is tested on the same cells: those up to the last that has enough matches at or beyond it."""
    beyond = counts[::-1].cumsum()[::-1]
    last = max(int(np.count_nonzero(beyond >= FEWEST)) - 1, 1)
    seen = np.append(counts[:last], counts[last:].sum())
    expected = np.maximum(counts.sum() * np.append(chances[:last], 1 - chances[:last].sum()), 1e-12)
    return float(((seen - expected) ** 2 / expected).sum()), last + 1
