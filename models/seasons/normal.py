"""The standard normal distribution as look-up tables, which are several times as fast as exact functions and draws."""

from math import erfc, sqrt

import numpy as np
from numpy.typing import NDArray

from models.model import Floats

_POINTS = np.linspace(-7, 7, 4001)
_BELOW = np.array([erfc(-point / sqrt(2)) / 2 for point in _POINTS.tolist()])


def below(point: Floats) -> Floats:
    return np.asarray(np.interp(point, _POINTS, _BELOW))


def quantile(chance: Floats) -> Floats:
    return np.asarray(np.interp(chance, _BELOW, _POINTS))


def random_shorts(random: np.random.Generator, count: int) -> NDArray[np.uint16]:
    """Uniform 16-bit numbers, four from each step of the generator. Each picks one of `EQUALLY_LIKELY`."""
    return random.bit_generator.random_raw(-(-count // 4)).view(np.uint16)[:count]


EQUALLY_LIKELY = quantile((np.arange(2**16) + 0.5) / 2**16).astype(np.float32)
