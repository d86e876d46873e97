"""Covariates, and the functions of them that a regression can use."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, reduce

import numpy as np
from scipy.special import ndtr, ndtri
from sklearn.preprocessing import PolynomialFeatures, SplineTransformer

from tetrad_oct.arrays import Mask, Rows, Values
from tetrad_oct.models.scaling import standardised

FINEST = 6
"""The greatest detail. At 0 a number is a line; at d it is a quadratic spline of 2^(d - 1) pieces."""
_NEGLIGIBLE = 1e-9
_TAIL_ROWS = 10


@dataclass(frozen=True, eq=False)
class Covariate:
    """A column with no missing cell."""

    values: Values
    levels: int = 0
    """The number of categories, whose codes the values are; 0 for a number."""

    @classmethod
    def of(cls, values: Values | Rows | Mask, is_category: bool = False) -> Covariate:
        """A standardised number, or the categories that occur. A number with two values is as good as those."""
        if is_category or np.isin(values, [values.min(), values.max()]).all():
            present, codes = np.unique(values, return_inverse=True)
            return cls(codes.astype(np.float64), len(present))
        return cls(standardised(values.astype(np.float64)))

    def width(self, detail: int) -> int:
        """The most columns that `basis` has."""
        return self.levels or (2 ** (detail - 1) + 2 if detail else 2)

    def basis(self, detail: int, rows: Rows | slice) -> Values:
        """Functions of the covariate in these rows. They span a constant, and all functions of less detail."""
        values = self.values[rows, None]
        if self.levels:
            return (values == np.arange(self.levels)).astype(np.float64)
        if detail < 2:
            return values ** np.arange(detail + 2)
        knots = np.unique(self._knots[:: 2 ** (FINEST - detail)])
        return SplineTransformer(degree=2, knots=knots[:, None]).fit_transform(values)

    @cached_property
    def _knots(self) -> Values:
        """Evenly spaced for a Gaussian column, since its tails need knots too."""
        reach = -ndtri(min(_TAIL_ROWS / len(self.values), 0.05)) + 0.3
        inner = ndtr(np.linspace(-reach, reach, 2 ** (FINEST - 1) + 1)[1:-1])
        return np.quantile(self.values, np.concatenate([[0], inner, [1]]), method="nearest")


class Surface(Covariate):
    """Several standardised numbers at once, a column for each. At detail d it is a polynomial of degree d + 1."""

    def width(self, detail: int) -> int:
        return math.comb(self.values.shape[1] + detail + 1, detail + 1)

    def basis(self, detail: int, rows: Rows | slice) -> Values:
        # Bounded, or the powers of a few far rows would decide the fit.
        return PolynomialFeatures(detail + 1).fit_transform(np.tanh(self.values[rows] / 3))


@dataclass(frozen=True)
class Term:
    """All functions, up to some detail, of one covariate or of a few together."""

    covariates: tuple[Covariate, ...]
    detail: int = 0

    @property
    def width(self) -> int:
        return math.prod(covariate.width(self.detail) for covariate in self.covariates)


class Bases:
    """The columns of terms in some rows."""

    def __init__(self, count: int, rows: Rows | slice = slice(None)) -> None:
        self._count, self._rows = count, rows
        self._known: dict[tuple[Covariate, int], Values] = {}

    def of(self, term: Term) -> Values:
        for covariate in term.covariates:
            if (covariate, term.detail) not in self._known:
                self._known[covariate, term.detail] = covariate.basis(term.detail, self._rows)
        return reduce(products, (self._known[covariate, term.detail] for covariate in term.covariates))

    def of_all(self, terms: Iterable[Term]) -> Values:
        """A constant, and then the columns of each term but its first, which the constant replaces."""
        return np.hstack([np.ones((self._count, 1)), *(self.of(term)[:, 1:] for term in terms)])


def products(first: Values, second: Values) -> Values:
    """Each column of one block times each of the other."""
    return (first[:, :, None] * second[:, None, :]).reshape(len(first), -1)


def lines(covariates: Iterable[Covariate]) -> list[Term]:
    """The plainest term in each covariate."""
    return [Term((covariate,)) for covariate in covariates]


def squares(block: Values) -> Values:
    """Each column's sum of squares."""
    return np.einsum("ij,ij->j", block, block)


def whitening(gram: Values, sizes: Values) -> Values:
    """The weights that make orthonormal columns of a block with these inner products.

    `sizes` are the columns' sums of squares before anything was taken out, beside which rounding error is left out.
    """
    scales = 1 / np.sqrt(np.where(sizes > 0, sizes, np.inf))
    lengths, directions = np.linalg.eigh(gram * np.outer(scales, scales))
    kept = lengths > _NEGLIGIBLE
    return scales[:, None] * directions[:, kept] / np.sqrt(lengths[kept])


def sphered(block: Values) -> Values:
    """Uncorrelated columns of mean 0 and variance 1 that span what varies in the block."""
    centred = block - block.mean(axis=0)
    return centred @ whitening(centred.T @ centred / len(block), squares(block) / len(block))
