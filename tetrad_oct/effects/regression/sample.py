"""The rows from which one effect is estimated."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from tetrad_oct.arrays import Mask, Rows, Values
from tetrad_oct.data.audit.identities import spread_rows
from tetrad_oct.effects.regression.terms import Covariate

_SWEEPS, _SETTLED = 200, 1e-9


class NoEstimate(Exception):
    """The rows cannot give the effect. The message says why, as a clause."""


class NoOverlap(NoEstimate):
    """Rows that are alike in their covariates all have the same treatment."""


@dataclass(frozen=True, eq=False)
class Sample:
    treatment: Values
    """A number in one column, or an indicator for each category but the first."""
    is_categorical: bool
    outcome: Values
    covariates: tuple[Covariate, ...]
    weights: Values
    """How much each row counts, to make up for others that are missing."""
    origin: Rows
    """Each row's position before any were dropped."""
    copies: float = 1
    """How many observations each row stands for."""
    units: Rows | None = None
    """A code shared by rows that may depend on each other."""
    absorbed: tuple[Rows, ...] = ()
    """For each kind of fixed effect, the code of each row's."""

    def __len__(self) -> int:
        return len(self.outcome)

    @cached_property
    def arms(self) -> Rows:
        """The code of each row's category of treatment."""
        return (self.treatment @ np.arange(1, self.treatment.shape[1] + 1)).astype(np.intp)

    def with_covariates(self, *more: Covariate) -> Sample:
        return replace(self, covariates=(*self.covariates, *more))

    def take(self, rows: Rows | Mask) -> Sample:
        return replace(
            self,
            treatment=self.treatment[rows],
            outcome=self.outcome[rows],
            covariates=tuple(replace(covariate, values=covariate.values[rows]) for covariate in self.covariates),
            weights=self.weights[rows],
            origin=self.origin[rows],
            units=None if self.units is None else recoded(self.units[rows]),
            absorbed=tuple(recoded(codes[rows]) for codes in self.absorbed),
        )

    def some_rows(self, most: int) -> Rows:
        """About `most` of the rows. Small groups stay whole, and so do rare categories of treatment."""
        rows = np.arange(len(self))
        if len(self) <= most:
            return rows
        groups = self.absorbed[0] if self.absorbed and self.absorbed[0].max() > most / 100 else rows
        count = int(groups.max()) + 1
        is_kept = np.isin(groups, spread_rows(count, max(count * most // len(self), 1)))
        if self.is_categorical and not self.absorbed:
            for arm in range(self.treatment.shape[1] + 1):
                members = np.flatnonzero(self.arms == arm)
                if is_kept[members].sum() < most // 10:
                    is_kept[members[spread_rows(len(members), most // 10)]] = True
        return rows[is_kept]

    def scaled(self, block: Values) -> Values:
        """The block less its fixed effects, and scaled so that plain least squares on it is the weighted one."""
        for _ in range(_SWEEPS if len(self.absorbed) > 1 else 1):
            for codes, averaging in zip(self.absorbed, self._averaging, strict=True):
                block = block - (means := averaging @ block)[codes]
            if not self.absorbed or np.abs(means).max(initial=0) < _SETTLED:
                break
        return block if self._is_unweighted else block * np.sqrt(self.weights)[:, None]

    def contrasts(self, left: Values) -> Values:
        """The columns by which the effect is let vary, given what the covariates leave of the scaled treatment.

        For a number that is the part left, since the rest would bring in products that nothing adjusts for.
        """
        return self.treatment if self.is_categorical else left / np.sqrt(self.weights)[:, None] / left.std()

    @cached_property
    def _is_unweighted(self) -> bool:
        return bool((self.weights == 1).all())

    @cached_property
    def _averaging(self) -> list[csr_array]:
        rows = np.arange(len(self))
        return [
            csr_array((self.weights / np.bincount(codes, self.weights)[codes], (codes, rows)))
            for codes in self.absorbed
        ]


def recoded(codes: Rows | Values) -> Rows:
    """The codes as 0, 1, ... with no gaps."""
    return np.unique(codes, return_inverse=True)[1]
