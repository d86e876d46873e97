"""The kinds of column, each with what the models and searches need to know of it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from tetrad_oct.arrays import Values
from tetrad_oct.models import terms
from tetrad_oct.models.scaling import is_coarse, normal_scores, standardised


@dataclass(frozen=True)
class Continuous:
    """Numbers on a scale."""

    labels: tuple[str, ...] = ()
    name: ClassVar[str] = "continuous"

    @property
    def levels(self) -> int:
        """The number of categories that Tetrad and the forest are told of; 0 means a number."""
        return 0

    def conditioned(self, column: Values, ranks: bool = False) -> tuple[Values, Kind]:
        """The column in the form on which Tetrad's tests and scores are right, and its kind in that form."""
        return standardised(normal_scores(column) if ranks else column), self

    def main_terms(self, column: Values) -> Values:
        """Orthonormal, centred functions that stand for the column in a linear model, a column for each."""
        return standardised(column)[:, None] if np.ptp(column) else np.empty((len(column), 0))

    def bends(self, column: Values) -> Values:
        """Further such functions, with which a smooth model follows any curve."""
        return terms.bends(column)

    def cells(self, column: Values, bands: int) -> np.ndarray:
        """A code for each row, for a table of counts."""
        return np.searchsorted(np.quantile(column, np.arange(1, bands) / bands), column)

    def predictability(self, column: Values, information: float) -> float:
        """Mutual information on a scale from 0 to 1: the squared correlation that it equals for Gaussians."""
        return float(1 - np.exp(-2 * information))


@dataclass(frozen=True)
class Ordinal(Continuous):
    """Ordered categories, held as the codes 0, 1, ... and modelled as numbers."""

    name: ClassVar[str] = "ordinal"


@dataclass(frozen=True)
class Categorical:
    """Categories with no order, held as the codes 0, 1, ... Its methods are described under `Continuous`."""

    labels: tuple[str, ...]
    name: ClassVar[str] = "discrete"

    @property
    def levels(self) -> int:
        return len(self.labels)

    def conditioned(self, column: Values, ranks: bool = False) -> tuple[Values, Kind]:
        present = np.bincount(column.astype(np.intp), minlength=self.levels) > 0
        labels = tuple(label for label, used in zip(self.labels, present, strict=True) if used)
        return (np.cumsum(present, dtype=np.float64) - 1)[column.astype(np.intp)], Categorical(labels)

    def main_terms(self, column: Values) -> Values:
        return terms.contrasts(column)

    def bends(self, column: Values) -> Values:
        return np.empty((len(column), 0))

    def cells(self, column: Values, bands: int) -> np.ndarray:
        return column.astype(np.intp)

    def predictability(self, column: Values, information: float) -> float:
        shares = np.unique(column[~np.isnan(column)], return_counts=True)[1] / np.sum(~np.isnan(column))
        return float(np.minimum(information / max(-shares @ np.log(shares), 1e-12), 1))


Kind = Continuous | Categorical


def kind_of(levels: int) -> Kind:
    """The plain kind with this many categories, where 0 is a number."""
    return Categorical(tuple(map(str, range(levels)))) if levels else Continuous()


def is_coarse_table(values: Values, kinds: Sequence[Kind]) -> bool:
    """Whether over a fifth of the numbers are coarse, so that no model of continuous noise can be right."""
    coarse = [is_coarse(column[:5000]) for column, kind in zip(values.T, kinds, strict=True) if not kind.levels]
    return sum(coarse) > len(coarse) / 5
