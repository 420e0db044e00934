"""What being at home goes with: better play, and perhaps more bias before bigger crowds."""

import numpy as np

from models.model import Floats
from models.officiating.measures import Figure
from models.officiating.played import Played, ratio, totals
from models.officiating.pooling import Z

FEWEST_CLUBS = 5


def gains(played: Played, figure: Figure) -> Floats:
    """[(gain, low, high), club]: the mean at home over the mean away, less 1. NaN without two matches at each."""
    values, size = figure(played.stats), int(played.clubs.max()) + 1
    weights = np.where(np.isnan(values), np.nan, played.stats[figure.weight] if figure.weight else 1.0)
    averages, relative_variances = [], []
    for club, value, weight in zip(played.clubs.T, values.T, weights.T, strict=True):
        whole, matches = totals(club, weight, size), totals(club, ~np.isnan(value), size)
        mean = ratio(totals(club, weight * value, size), whole)
        squares = totals(club, (weight * (value - mean[club])) ** 2, size) * ratio(matches, matches - 1)
        averages.append(mean)
        relative_variances.append(ratio(squares, (whole * mean) ** 2))
    error = np.sqrt(np.sum(relative_variances, axis=0))
    return np.asarray(ratio(*averages) * np.exp(Z * error * np.array([[0], [-1], [1]])) - 1)


def correlation(bias: Floats, crowd: Floats) -> tuple[int, float, float, float] | None:
    """The clubs that have both, and Pearson's r between them with Fisher's 90% interval. None if it says nothing."""
    known = ~np.isnan(bias + crowd)
    if known.sum() < FEWEST_CLUBS or not (np.ptp(bias[known]) and np.ptp(crowd[known])):
        return None
    r = np.clip(np.corrcoef(bias[known], crowd[known])[0, 1], -0.999999, 0.999999)
    low, high = np.tanh(np.arctanh(r) + np.array([-Z, Z]) / np.sqrt(known.sum() - 3))
    return int(known.sum()), float(r), float(low), float(high)
