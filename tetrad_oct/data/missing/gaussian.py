"""A multivariate normal fitted to incomplete rows by EM, and draws of the missing cells from it."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from tetrad_oct.arrays import Rows

Values = NDArray[np.floating]

_EM_STEPS = 30
_EM_TOLERANCE = 1e-4
_MATCHING_STEPS = 20


class IncompleteGaussian:
    """The model for standardised `values`, in which NaN is missing."""

    def __init__(self, values: Values) -> None:
        rows, width = values.shape
        missing = np.isnan(values)
        self._known = np.where(missing, 0, values)
        self._batches = list(_by_gap_count(missing))
        # A prior of independence, as strong as the shortage of rows calls for.
        self._ridge = 1e-6 + min(1, width / max(1, (~missing).sum(axis=0).mean())) ** 4
        self._mean: Values = np.zeros(width)
        self._covariance: Values = np.eye(width)
        for _ in range(_EM_STEPS):
            expected, spreads = self.expectation()
            mean = expected.mean(axis=0)
            scatter = (expected - mean).T @ (expected - mean)
            for (_, gaps), spread in zip(self._batches, spreads, strict=True):
                cell = gaps[:, :, None] * width + gaps[:, None, :]
                scatter += np.bincount(cell.ravel(), spread.ravel(), width**2).reshape(width, width)
            change = np.abs(scatter / rows - self._covariance).max()
            self._mean, self._covariance = mean, scatter / rows
            if change < _EM_TOLERANCE:
                break

    def _precision(self) -> Values:
        return np.linalg.inv(self._covariance + self._ridge * np.eye(len(self._mean)))

    def expectation(self) -> tuple[Values, list[Values]]:
        """The rows with each gap at its conditional mean, and the gaps' covariances batch by batch."""
        precision = self._precision()
        centred = self._known - self._mean
        for rows, gaps in self._batches:
            centred[rows, gaps] = 0
        pull = centred @ precision
        spreads = [np.linalg.inv(precision[gaps[:, :, None], gaps[:, None, :]]) for _, gaps in self._batches]
        self._move(centred, spreads, -pull)
        return centred + self._mean, spreads

    def _move(self, values: Values, matrices: list[Values], by: Values) -> None:
        """Add to each row's gaps its own matrix times its part of `by`."""
        for (rows, gaps), matrix in zip(self._batches, matrices, strict=True):
            values[rows, gaps] += np.einsum("rij,rj->ri", matrix, by[rows, gaps])

    def draw(self, rng: np.random.Generator) -> Values:
        """The rows with their gaps drawn at random, then nudged until the covariance is the model's.

        A plain draw adds chance correlations of its own, which a search would take for edges.
        """
        drawn, spreads = self.expectation()
        self._move(drawn, [np.linalg.cholesky(spread) for spread in spreads], rng.standard_normal(drawn.shape))
        precision = self._precision()
        for _ in range(_MATCHING_STEPS):
            centred = drawn - self._mean
            excess = centred.T @ centred / len(drawn) - self._covariance
            # Small samples start far off, where a full step would overshoot.
            step = 0.8 / max(1, np.linalg.norm(precision @ excess) / np.sqrt(len(excess)) * 4)
            self._move(drawn, spreads, -step * centred @ (precision @ excess @ precision))
        return drawn


def _by_gap_count(missing: NDArray[np.bool_]) -> Iterator[tuple[Rows, Rows]]:
    """Rows with equally many gaps, as a column, and their gaps' positions: one stack of small matrices."""
    counts = missing.sum(axis=1)
    for count in np.unique(counts[counts > 0]):
        rows = np.flatnonzero(counts == count)
        yield rows[:, None], np.nonzero(missing[rows])[1].reshape(len(rows), count)
