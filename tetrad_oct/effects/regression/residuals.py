"""What is left of the treatment and the outcome as terms are taken out, and how much more a term would explain."""

import math
from dataclasses import dataclass

import numpy as np
from scipy.special import chdtri

from tetrad_oct.arrays import Values
from tetrad_oct.effects.regression.sample import Sample
from tetrad_oct.effects.regression.terms import Bases, Term, squares, whitening

ROWS_PER_COLUMN = 5
_ENOUGH_ROWS, _ENOUGH_SHARE = 10_000, 0.1
_ROUNDING = 1e-12


@dataclass(frozen=True)
class Gain:
    """Twice the log likelihood that a block of columns adds."""

    treatment: float
    outcome: float
    """With the treatment held fixed."""
    width: int
    treatments: int

    def for_treatment(self, level: float) -> float:
        """The gain beyond what chance passes in this share of cases."""
        return self._beyond(self.treatment, self.width * self.treatments, level)

    def for_outcome(self, level: float) -> float:
        return self._beyond(self.outcome, self.width, level)

    def for_either(self, level: float) -> float:
        return max(self.for_treatment(level), self.for_outcome(level))

    @staticmethod
    def _beyond(gain: float, freedom: int, level: float) -> float:
        return gain - float(chdtri(freedom, level)) if freedom else -math.inf


class Residuals:
    """A growing regression of both the treatment and the outcome, on enough of a sample's rows to choose terms by."""

    def __init__(self, whole: Sample, terms: list[Term]) -> None:
        self.rows = whole.some_rows(max(_ENOUGH_ROWS, int(_ENOUGH_SHARE * len(whole))))
        self.sample = whole.take(self.rows)
        self.bases = Bases(len(self.rows), self.rows)
        responses = np.column_stack([self.sample.treatment, self.sample.outcome])
        responses -= responses.mean(axis=0)
        responses /= np.sqrt(np.maximum(squares(responses), np.finfo(float).tiny))
        self.left = self.sample.scaled(responses)
        """The treatment's columns, and then the outcome."""
        self.taken = np.empty((len(self.rows), 0))
        """Orthonormal columns that span what has been taken out."""
        self._fixed = sum(int(codes.max()) for codes in self.sample.absorbed)
        self.take(self.bases.of_all(terms))

    @property
    def spent(self) -> int:
        """How many columns have been taken out."""
        return self.taken.shape[1]

    @property
    def effective_rows(self) -> float:
        """How many independent rows these are worth."""
        return (len(self.rows) - self._fixed) * self.sample.copies / self._inflation[0]

    def has_room(self, block: Values) -> bool:
        """Whether the rows can afford these columns too."""
        return self.spent + block.shape[1] <= (len(self.rows) - self._fixed) / ROWS_PER_COLUMN

    def both(self) -> tuple[Values, Values]:
        """What is left of the treatment, and of the outcome given the treatment."""
        treatment, outcome = self.left[:, :-1], self.left[:, -1:]
        return treatment, outcome - treatment @ np.linalg.lstsq(treatment, outcome)[0]

    def gain(self, block: Values) -> Gain:
        scaled, _, weights = self._apart(block)
        explained, before = weights.T @ (scaled.T @ self.left), self.left.T @ self.left
        treatment, outcome = _log_variances(before) - _log_variances(before - explained.T @ explained)
        width, treatments = weights.shape[1], self.left.shape[1] - 1
        rows = max(len(self.rows) - self._fixed - self.spent - treatments - width / 2, 0) * self.sample.copies
        return Gain(rows * treatment / self._inflation[0], rows * outcome / self._inflation[1], width, treatments)

    def take(self, block: Values) -> None:
        scaled, shared, weights = self._apart(block)
        new = (scaled - self.taken @ shared) @ weights
        # Once more, since the first pass magnifies rounding error in what was nearly taken already.
        new -= self.taken @ (self.taken.T @ new)
        new = new @ whitening(new.T @ new, np.ones(new.shape[1]))
        self.left = self.left - new @ (new.T @ self.left)
        self.taken = np.hstack([self.taken, new])
        self._inflation = [self._design_effect(part) for part in self.both()]

    def _apart(self, block: Values) -> tuple[Values, Values, Values]:
        """The scaled block, its slopes on the columns taken, and the weights that make the rest of it orthonormal."""
        scaled = self.sample.scaled(block)
        shared = self.taken.T @ scaled
        return scaled, shared, whitening(scaled.T @ scaled - shared.T @ shared, squares(block))

    def _design_effect(self, left: Values) -> float:
        """The most by which the likeness of rows within units can overstate the evidence for a term."""
        if self.sample.units is None:
            return 1.0
        sums = sum(np.square(np.bincount(self.sample.units, column)).sum() for column in left.T)
        return max(float(sums / (squares(left).sum() + _ROUNDING)), 1.0)


def _log_variances(gram: Values) -> Values:
    """The log of the treatment's generalised variance, and of the outcome's variance given the treatment."""
    gram = gram + _ROUNDING * np.eye(len(gram))
    treatment = np.linalg.slogdet(gram[:-1, :-1])[1]
    return np.array([treatment, np.linalg.slogdet(gram)[1] - treatment])
