"""From observed and expected counts to pooled estimates, with intervals that hold for each subject by itself.

A posterior interval is right on average, but misses the one club in twenty that really is treated differently,
because it is pulled towards the other nineteen. These are Yu and Hoff's "frequentist, assisted by Bayes" intervals:
pooling only decides how the misses are split between the two ends, so they hold any true value 90% of the time.
"""

from collections.abc import Callable
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

from models.model import Floats

MISSES = 0.1
NORMAL = NormalDist()
Z = NORMAL.inv_cdf(1 - MISSES / 2)
SPREADS = np.linspace(0.004, 1, 125)  # the quadrature's grid
LIKELY_SPREAD = 0.2  # the scale of its half-normal prior
WIDEST = 6.0  # a log ratio at which an interval is as good as open
HALVINGS = 15
SKEW = 1 / 6  # added to a count, it makes the root of the deviance nearly normal, even at 0
CERTAIN = 1e7

# For a test whose region of acceptance is centred `_SHIFTS` below zero, the upper end of that region.
_TAILS = np.geomspace(1e-9, MISSES / 2, 200)
_UPPER = np.array([NORMAL.inv_cdf(1 - MISSES + tail) for tail in _TAILS])
_SHIFTS = (_UPPER + np.array([NORMAL.inv_cdf(tail) for tail in _TAILS])) / 2


@dataclass(frozen=True)
class Tally:
    """For each subject, the decisions that were seen and that the play explains."""

    matches: Floats
    observed: Floats
    expected: Floats
    doubt: Floats  # the variance of the log of `expected`


@dataclass(frozen=True)
class Estimates:
    """Log ratios, one for each subject, with 90% intervals."""

    estimate: Floats
    low: Floats
    high: Floats
    z: Floats  # how far the unpooled evidence is from no effect, in standard errors

    def signed(self, sign: int) -> "Estimates":
        return self if sign > 0 else Estimates(-self.estimate, -self.high, -self.low, -self.z)


def pool(tally: Tally, dispersion: float, against: Tally | None = None) -> Estimates:
    """log(observed / expected), less the same of `against` if that is given. Subjects with no matches get NaN."""
    seen = tally.matches > 0
    endless = np.full(len(seen), CERTAIN)  # against a count with no noise, binomial becomes Poisson
    other = against or Tally(tally.matches, endless, endless, np.zeros(len(seen)))
    ours, theirs = tally.expected[seen], other.expected[seen]
    # Counts are worth less as they scatter more, and as what was expected is less sure.
    discount = dispersion + (tally.doubt + other.doubt)[seen] / (1 / ours + 1 / theirs)
    table = np.full((4, len(seen)), np.nan)
    table[:, seen] = _pool_shares(tally.observed[seen] / discount, other.observed[seen] / discount, ours / theirs)
    return Estimates(*table)


def threshold(false_alarms: float, comparisons: int) -> float:
    """The z beyond which luck takes any one of so many comparisons with at most this chance (Bonferroni)."""
    return -NORMAL.inv_cdf(false_alarms / 2 / max(comparisons, 1))


def _pool_shares(ours: Floats, theirs: Floats, odds: Floats) -> tuple[Floats, Floats, Floats, Floats]:
    """ours ~ Binomial(ours + theirs, p), where p / (1 − p) = odds × exp(effect) and effect ~ Normal(0, spread²)."""
    total, padded = ours + theirs, (ours + SKEW, theirs + SKEW)

    def score(effect: Floats) -> Floats:
        return np.asarray(ours - total * (1 - 1 / (1 + odds * np.exp(effect))))

    def z(effect: Floats) -> Floats:
        moved = odds * np.exp(effect)
        rest = (total + 2 * SKEW) / (1 + moved)
        deviance = 2 * (padded[0] * np.log(padded[0] / (rest * moved)) + padded[1] * np.log(padded[1] / rest))
        return np.copysign(np.sqrt(np.abs(deviance)), rest - padded[1])

    none = np.zeros(len(ours))
    information = (total + 2 * SKEW) * odds / (1 + odds) ** 2
    variance = _variance(score(none), information)
    pull = 1 / (np.sqrt(information) * variance)
    estimate = _root(lambda effect: score(effect) - effect / variance, len(ours), 2 * HALVINGS)
    low = _root(lambda effect: z(effect) - _critical(effect * pull), len(ours))
    high = _root(lambda effect: z(effect) + _critical(-effect * pull), len(ours))
    return estimate, np.minimum(low, estimate), np.maximum(high, estimate), z(none)


def _variance(scores: Floats, information: Floats) -> float:
    """The posterior mean of spread², where a score ~ Normal(0, information + information² × spread²)."""
    variances = information + information**2 * SPREADS[:, None] ** 2
    logs = -((np.log(variances) + scores**2 / variances).sum(axis=1) + (SPREADS / LIKELY_SPREAD) ** 2) / 2
    return float(np.average(SPREADS**2, weights=np.exp(logs - logs.max())))


def _critical(shift: Floats) -> Floats:
    return np.asarray(np.interp(-np.abs(shift), _SHIFTS, _UPPER) + 2 * np.maximum(shift, 0))


def _root(falling: Callable[[Floats], Floats], size: int, halvings: int = HALVINGS) -> Floats:
    point = np.zeros(size)
    for halving in range(1, halvings + 1):
        point = point + np.copysign(WIDEST / 2**halving, falling(point))
    return point
