"""Thresholds at which the treatment or the outcome jumps, which no smooth curve follows."""

import numpy as np

from tetrad_oct.arrays import Mask
from tetrad_oct.effects.regression.residuals import Residuals
from tetrad_oct.effects.regression.terms import Covariate, squares

_LEAST_ROWS = 5
_TURNS = 3


class Steps:
    """Finds the steps that would explain the most of what is now left of either response."""

    def __init__(self, residuals: Residuals) -> None:
        self._rows, left = residuals.rows, np.hstack(residuals.both())
        self._responses = left.shape[1]
        left /= np.sqrt(squares(left) + np.finfo(float).tiny)
        self._columns = np.column_stack([left, residuals.taken, np.ones(len(left))])

    def single(self, number: Covariate) -> Covariate:
        """The indicator of the best step in one number."""
        return self._best(number, [np.ones(len(self._rows), dtype=bool)])

    def pair(self, first: Covariate, second: Covariate) -> tuple[Covariate, Covariate]:
        """The steps in two covariates that do best together, each found in turn. A category stays as it is."""
        found = [
            Covariate.of(each.values > np.median(each.values)) if not each.levels else each for each in (first, second)
        ]
        for turn in range(_TURNS):
            if not (moved := (first, second)[turn % 2]).levels:
                side = found[1 - turn % 2].values[self._rows] > 0
                found[turn % 2] = self._best(moved, [side, ~side])
        return found[0], found[1]

    def _best(self, number: Covariate, parts: list[Mask]) -> Covariate:
        """The threshold at which a separate jump in each part of the rows gains the most."""
        values = number.values[self._rows]
        order = np.argsort(values)
        gains = np.zeros((len(order), self._responses))
        for part in parts:
            sums = np.cumsum(self._columns[order[part[order]]], axis=0)
            if len(sums) < 2 * _LEAST_ROWS:
                continue
            below = sums[:, -1].copy()
            sums -= np.outer(below / len(sums), sums[-1])
            # A step's length, less what the columns already taken explain of it.
            lengths = below * (1 - below / len(sums)) - squares(sums[:, self._responses :].T)
            lengths[:_LEAST_ROWS] = lengths[-_LEAST_ROWS:] = np.inf
            own = np.square(sums[:, : self._responses]) / np.maximum(lengths, 0.1)[:, None]
            gains += own[np.cumsum(part[order]) - 1]
        place = (gains.max(axis=1)[:-1] * (np.diff(values[order]) > 0)).argmax()
        return Covariate((number.values > values[order[place : place + 2]].mean()).astype(np.float64), 2)
