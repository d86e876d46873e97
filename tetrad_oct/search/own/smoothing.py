"""The nonparametric regression behind the CCI test: least squares on splines and interactions."""

import math
from itertools import combinations_with_replacement, islice
from statistics import NormalDist
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tetrad_oct.arrays import Values

MAX_FEATURES = 120
RIDGE = 1e-8
BULK = 3
"""Values within this many robust standard deviations of the median are not tamed."""
POLE_EVIDENCE = 10
"""The F statistic above which reciprocals and logarithms join a trend."""


class Column(NamedTuple):
    scaled: Values
    """In robust standard deviations, with the origin where it was."""
    tamed: Values
    """Centred, with far tails drawn in logarithmically."""
    order: NDArray[np.intp]

    @classmethod
    def of(cls, values: Values) -> Column:
        centred = values - np.median(values)
        sizes = np.abs(centred)
        spread = np.median(sizes[sizes > 0]) / NormalDist().inv_cdf(0.75) if sizes.any() else 1.0
        sizes /= spread
        tamed = np.sign(centred) * (np.minimum(sizes, BULK) + np.log1p(np.maximum(sizes - BULK, 0)))
        return cls(values / spread, tamed, np.argsort(values))


class Smoother:
    """Regresses anything on one set of columns."""

    def __init__(self, given: list[Column]) -> None:
        rows = len(given[0].tamed)
        budget = min(rows // 5, 3 * math.isqrt(rows), MAX_FEATURES)
        blocks = [_splines(column, max(2, budget // (2 * len(given)))) for column in given]
        blocks.append(_interactions(np.array([column.tamed for column in given]), budget // 2))
        self._features = np.vstack(blocks)
        gram = self._features @ self._features.T
        self._inverse = np.linalg.inv(gram + np.diag(RIDGE * gram.diagonal() + 1e-12))
        self.freedom = max(1 - float(np.vdot(self._inverse, gram)) / rows, 1e-9)
        """The share of a noise's variance that is left in its residual."""
        self._trends, self._smooth_trends = _trends(given), 1 + 2 * len(given)

    def fit(self, values: Values) -> Values:
        """The fitted values of a vector, or of each row of a matrix."""
        return values @ self._features.T @ self._inverse @ self._features

    def regress(self, column: Column) -> tuple[Values, Values]:
        """Fitted values and residuals. An unbounded trend is taken out first where it fits better."""
        fitted = self.fit(column.tamed)
        residual, detrended = column.tamed - fitted, self._detrended(column.scaled)
        if _size(detrended) < 1e-9:
            return fitted, np.zeros_like(residual)
        closer = detrended @ detrended < residual @ residual / math.sqrt(self.freedom)
        if closer or _size(detrended) < 0.99 * _size(residual):
            tamed = Column.of(detrended).tamed
            residual = tamed - self.fit(tamed)
        return fitted, residual

    def _detrended(self, values: Values) -> Values:
        centred = values - values.mean()
        weights = self._trends @ centred
        poles = weights[self._smooth_trends :]
        # Only the poles depend on the origin, so leaving them out keeps most tests free of it.
        if poles @ poles < POLE_EVIDENCE * len(poles) * np.var(centred - weights @ self._trends):
            poles[:] = 0
        return centred - weights @ self._trends


def _size(residual: Values) -> float:
    """A measure of a residual's size that outliers do not rule."""
    return float(np.mean(np.sqrt(np.abs(residual))) ** 2)


def _trends(given: list[Column]) -> Values:
    """An orthonormal basis of unbounded functions, which splines cannot follow: quadratics, then poles."""
    quadratics, poles = [np.ones_like(given[0].scaled)], []
    for column in given:
        centred = column.scaled - column.scaled.mean()
        nonzero = np.where(np.abs(column.scaled) > 1e-12, column.scaled, 1)
        quadratics += [centred, centred**2]
        poles += [1 / nonzero, np.log(np.abs(nonzero))]
    basis = np.array(quadratics + poles)
    for position, function in enumerate(basis):
        length = np.linalg.norm(function)
        function -= basis[:position] @ function @ basis[:position]
        left = np.linalg.norm(function)
        # A column with few values makes some functions redundant, and what is left of them mere rounding.
        function *= 1 / left if left > 1e-6 * length else 0
    return basis


def _splines(column: Column, count: int) -> Values:
    """A basis of the piecewise linear functions with up to `count` knots at quantiles."""
    values = column.tamed
    knots = np.unique(values[column.order[np.linspace(0, len(values) - 1, count).astype(np.intp)]])
    position = np.interp(values, knots, np.arange(len(knots)))
    return np.maximum(1 - np.abs(position - np.arange(len(knots))[:, None]), 0)


def _interactions(columns: Values, count: int) -> Values:
    """Up to `count` smooth functions: products of two columns, then waves in fixed random directions."""
    functions = [first * second for first, second in islice(combinations_with_replacement(columns, 2), count)]
    if len(columns) > 1 and (waves := count - len(functions)):
        rng = np.random.default_rng(0)
        frequencies = rng.normal(scale=1 / math.sqrt(len(columns)), size=(waves, len(columns)))
        angles = frequencies @ columns + rng.uniform(0, 2 * np.pi, (waves, 1))
        functions.extend(np.cos(angles.astype(np.float32)))  # Several times faster in single precision.
    return np.array(functions).reshape(-1, columns.shape[1])
