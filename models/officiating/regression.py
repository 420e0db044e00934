"""A Poisson regression with partial pooling, for counts that come in pairs: one for each side of a match.

It is solved by Newton's method. Terms that belong to one season are eliminated season by season, so the cost grows with
the number of seasons and not with its cube. Each step also re-estimates how widely the pooled terms are spread
(MacKay's update) and how far the counts are from Poisson.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from models.model import Flags, Floats, Ints

MOST_STEPS = 25
# Changes in a log rate: the most that one step may make, one that outdates the curvature, and one at which to stop.
LONGEST_STEP, LARGE_STEP, SETTLED = 1.5, 0.2, 0.02
POISSON_MATCHES = 30  # imaginary matches with Poisson scatter, which steady the dispersion of a few real ones
SUM_AND_DIFFERENCE = np.array([[1.0, 1.0], [1.0, -1.0]])


@dataclass(frozen=True)
class Term:
    """Adds weight × coefficient[level] to a log rate. Both broadcast to [match, side, slot]; level -1 adds nothing."""

    levels: Ints
    weights: Floats
    spread: float  # the prior standard deviation of a coefficient
    pooled: bool = False  # `spread` is only a first guess, worth one level
    seasonal: bool = False  # each season has its own coefficients


class Regression:
    """log E[count] = the log of the mean count + the sum of the terms."""

    def __init__(self, counts: Floats, season: Ints, terms: Mapping[str, Term]) -> None:
        """`counts` is [match, side]."""
        self.counts, self._names, listed = counts, list(terms), list(terms.values())
        sizes = np.array([0 if term.seasonal else term.levels.max(initial=-1) + 1 for term in listed])
        self._owners = np.repeat(np.arange(len(listed)), sizes)  # the term of each shared coefficient
        self._seasons = [_Season(season == each, listed, sizes.cumsum() - sizes) for each in np.unique(season)]
        self._guesses = self._spreads = np.array([term.spread for term in listed])
        self._pooled = np.array([term.pooled for term in listed])
        self._shared = np.zeros(sizes.sum())
        self.expected = np.full(counts.shape, (counts.sum() + 1) / counts.size)
        self.dispersion = np.ones(2)  # the variance of a match's total and of its difference, over Poisson's
        moved = np.inf
        for _ in range(MOST_STEPS):
            moved = self._step(afresh=moved > LARGE_STEP)
            self._learn_variances()
            if moved < SETTLED:
                break

    def coefficients(self, name: str) -> Floats:
        """Of a term that is not seasonal."""
        return np.asarray(self._shared[self._owners == self._names.index(name)])

    def covariance(self, name: str) -> Floats:
        chosen = self._owners == self._names.index(name)
        return np.asarray(self._covariance[np.ix_(chosen, chosen)])

    def spread(self, name: str) -> float:
        return float(self._spreads[self._names.index(name)])

    def without(self, names: Sequence[Collection[str]], groups: Ints) -> tuple[Floats, Floats]:
        """[match, side]: the expected count without the terms named for each side, and the variance of its log.

        A group's own counts sway the other terms too, which would hide part of its effect. So the log rate is that of
        a fit in which the group's total for the season is left out.
        """
        removed = np.array([[name in listed for name in self._names] for listed in names])
        logs, variances = np.zeros((2, *groups.shape))
        for each in self._seasons:
            rows, dispersion, covariance = each.rows, self.dispersion.mean(), each.covariance(self._covariance)
            design, gone = each.design.reshape(2, len(rows), -1), removed[:, None, each.owners]
            members = groups[rows].T[:, None, :] == np.unique(groups[rows])[:, None]  # [side, group, match]
            weights = members * self.expected[rows].T[:, None, :]
            expected, observed = weights.sum(axis=(0, 2)), (members * self.counts[rows].T[:, None, :]).sum(axis=(0, 2))
            by_side = weights @ design / expected[:, None]
            whole, rest = by_side.sum(axis=0), (by_side * ~gone).sum(axis=0)  # each group's mean row of the design
            between = (whole @ covariance * rest).sum(axis=1)
            leverage = expected / dispersion * (whole @ covariance * whole).sum(axis=1)
            gain = between / np.maximum(1 - leverage, 0.02) / dispersion
            taken_out = (design @ (each.joined(each.own, self._shared) * gone).transpose(0, 2, 1))[:, :, 0]
            logs[rows] = -(taken_out + gain * (observed - expected) @ members).T
            variances[rows] = (((rest @ covariance * rest).sum(axis=1) + gain * between * expected) @ members).T
        return self.expected * np.exp(logs), variances

    def _step(self, afresh: bool) -> float:
        """One step of Newton's method. Returns the largest change that it asked for."""
        precisions, root = self._spreads**-2, np.sqrt(self.expected)
        whiten = SUM_AND_DIFFERENCE / np.sqrt(2 * self.dispersion)[:, None]
        scores = root * ((self.counts - self.expected) / root @ whiten.T @ whiten)
        curvature, gradient = np.diag(precisions[self._owners]), -precisions[self._owners] * self._shared
        for each in self._seasons:
            if afresh:
                each.weigh(root, whiten)
            its_curvature, its_gradient = each.eliminate(scores, precisions)
            curvature[each.block] += its_curvature
            gradient[each.shared] += its_gradient
        self._covariance = np.linalg.inv(curvature)
        step, change = self._covariance @ gradient, np.zeros(self.counts.shape)
        for each in self._seasons:
            change[each.rows] = (each.design @ each.joined(each.own_step(step), step)).reshape(2, -1).T
        largest = float(np.abs(change).max())
        length = LONGEST_STEP / max(largest, LONGEST_STEP)
        for each in self._seasons:
            each.own += length * each.own_step(step)
        self._shared, self.expected = self._shared + length * step, self.expected * np.exp(length * change)
        return largest

    def _learn_variances(self) -> None:
        seasons, covariance = self._seasons, self._covariance
        owners = np.concatenate([self._owners, *(each.owners[: len(each.own)] for each in seasons)])
        values = np.concatenate([self._shared, *(each.own for each in seasons)])
        variances = np.concatenate([np.diag(covariance), *(each.own_variances(covariance) for each in seasons)])
        freedom = np.bincount(owners, 1 - variances / self._spreads[owners] ** 2, len(self._names))
        squares = np.bincount(owners, values**2, len(self._names))
        self._spreads = np.where(self._pooled, np.sqrt((squares + self._guesses**2) / (freedom + 1)), self._guesses)
        residuals = (self.counts - self.expected) @ SUM_AND_DIFFERENCE
        scatter = (residuals**2).sum(axis=0) / self.expected.sum(axis=1).mean()
        self.dispersion = (scatter + POISSON_MATCHES) / (max(len(residuals) - freedom.sum() / 2, 0) + POISSON_MATCHES)


class _Season:
    """One season's part of the design: home rows then away rows, and its own columns then the shared ones it uses."""

    def __init__(self, chosen: Flags, terms: list[Term], starts: Ints) -> None:
        self.rows = np.flatnonzero(chosen)
        blocks, owners = [], []
        shared: list[int] = []
        for number, term in sorted(enumerate(terms), key=lambda pair: not pair[1].seasonal):
            levels, block = self._columns(term, len(chosen))
            blocks.append(block)
            owners += [number] * len(levels)
            shared += [] if term.seasonal else (starts[number] + levels).tolist()
        self.design = np.concatenate(blocks, axis=1)
        self.owners, self.shared = np.array(owners), np.array(shared, np.int64)
        self.block = np.ix_(self.shared, self.shared)
        self.own = np.zeros(len(owners) - len(shared))

    def joined(self, own: Floats, shared: Floats) -> Floats:
        """A value for each column."""
        return np.concatenate([own, shared[self.shared]])

    def weigh(self, root: Floats, whiten: Floats) -> None:
        # Single precision is twice as fast, and the gradient alone decides where the steps end.
        scaled = np.multiply(self.design, root[self.rows].T.reshape(-1, 1), dtype=np.float32)
        whitened = (whiten.astype(np.float32) @ scaled.reshape(2, -1)).reshape(scaled.shape)
        self._curvature = (whitened.T @ whitened).astype(float)

    def eliminate(self, scores: Floats, precisions: Floats) -> tuple[Floats, Floats]:
        """The season's curvature and gradient in the shared coefficients, once its own have been solved for."""
        size, gradient = len(self.own), scores[self.rows].T.ravel() @ self.design
        precision, cross = precisions[self.owners[:size]], self._curvature[size:, :size]
        self._inverse = np.linalg.inv(self._curvature[:size, :size] + np.diag(precision))
        self._coupling = self._inverse @ cross.T
        self._step = self._inverse @ (gradient[:size] - precision * self.own)
        return self._curvature[size:, size:] - cross @ self._coupling, gradient[size:] - cross @ self._step

    def own_step(self, shared_step: Floats) -> Floats:
        return np.asarray(self._step - self._coupling @ shared_step[self.shared])

    def own_variances(self, shared: Floats) -> Floats:
        """Given the covariance of the shared coefficients."""
        return np.asarray(np.diag(self._inverse) + (self._coupling @ shared[self.block] * self._coupling).sum(axis=1))

    def covariance(self, shared: Floats) -> Floats:
        """Of all its columns, given that of the shared coefficients."""
        between = -self._coupling @ shared[self.block]
        return np.block([[self._inverse - between @ self._coupling.T, between], [between.T, shared[self.block]]])

    def _columns(self, term: Term, matches: int) -> tuple[Ints, Floats]:
        """The levels that the season uses, and a column for each."""
        shape = np.broadcast_shapes(term.levels.shape, term.weights.shape, (matches, 2, 1))
        levels, weights = (np.broadcast_to(each, shape)[self.rows] for each in (term.levels, term.weights))
        match, side, _ = places = np.nonzero((levels >= 0) & (weights != 0))
        used = np.bincount(levels[places]) > 0
        block = np.zeros((2 * len(self.rows), used.sum()))
        block[side * len(self.rows) + match, (used.cumsum() - 1)[levels[places]]] = weights[places]
        return np.flatnonzero(used), block
