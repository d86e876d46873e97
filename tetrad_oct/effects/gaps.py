"""Missing cells. No treatment or outcome is ever filled in."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from tetrad_oct.arrays import Mask, Rows, Values
from tetrad_oct.data.missing.imputation import complete
from tetrad_oct.effects.regression.chances import chances
from tetrad_oct.effects.regression.fitting import Fit
from tetrad_oct.effects.regression.sample import Sample
from tetrad_oct.effects.regression.selection import choose_terms
from tetrad_oct.effects.regression.terms import Covariate
from tetrad_oct.wording import counted

_FEW = 0.05
_ROWS_PER_COLUMN = 10
_IMPUTATIONS = 10


@dataclass(frozen=True)
class Completed:
    """The rows to use, in one version or in one for each imputation."""

    rows: Rows
    versions: list[Values]
    weights: Values
    notes: list[str]


def completed(values: Values, levels: NDArray[np.intp], policy: str, seed: int) -> Completed:
    """`values` holds the treatment, the outcome and then the covariates."""
    is_known, is_whole = ~np.isnan(values[:, :2].sum(axis=1)), ~np.isnan(values.sum(axis=1))
    weights, notes = np.ones(len(values)), []

    def leave_out(among: Mask, is_kept: Mask, lacking: str) -> None:
        if not (lost := int((among & ~is_kept).sum())):
            return
        notes.append(f"Left out {counted(lost, 'row')} with no {lacking}.")
        if policy != "drop" and lost > _FEW * among.sum() and is_kept.any():
            weights[among] *= _balancing(values[among], levels, is_kept[among])
            notes[-1] += " Rows like them count for more instead."

    leave_out(np.ones(len(values), dtype=bool), is_known, "treatment or no outcome")
    are_too_few = is_whole.sum() < min(_ROWS_PER_COLUMN * values.shape[1], is_known.sum() / 2)
    if (is_known & ~is_whole).any() and (policy == "impute" or (policy == "auto" and are_too_few)):
        rows = np.flatnonzero(is_known)
        versions = [complete(values, levels, rows, rows[:0], seed + turn)[0] for turn in range(_IMPUTATIONS)]
        notes.append(
            f"Covariates were imputed {_IMPUTATIONS} times in {counted(int((~is_whole[rows]).sum()), 'row')}, by a "
            "model that assumes linear relations."
        )
        return Completed(rows, versions, weights[rows], notes)
    leave_out(is_known, is_whole, "value for some covariate")
    return Completed(np.flatnonzero(is_whole), [values[is_whole]], weights[is_whole], notes)


def pooled(fits: list[Fit]) -> Fit:
    """One fit from those of the imputations, by Rubin's rules."""
    if len(fits) == 1:
        return fits[0]
    estimates = np.array([fit.estimates for fit in fits])
    within = np.mean([fit.variances for fit in fits], axis=0)
    between = (1 + 1 / len(fits)) * estimates.var(axis=0, ddof=1)
    total = within + between
    freedom = total**2 / (within**2 / np.mean([fit.freedom for fit in fits], axis=0) + between**2 / (len(fits) - 1))
    overlap = float(np.mean([fit.overlap for fit in fits]))
    return Fit(estimates.mean(axis=0), total, freedom, overlap, all(fit.is_curved for fit in fits))


def filled(column: Values, levels: int) -> Covariate:
    """A column with its mean, or a category of its own, for each gap: good enough to screen it, not to adjust."""
    is_gap = np.isnan(column)
    filler = levels or (0 if is_gap.all() else column[~is_gap].mean())
    return Covariate.of(np.where(is_gap, filler, column), bool(levels))


def _balancing(values: Values, levels: NDArray[np.intp], is_kept: Mask) -> Values:
    """Weights by which the kept rows stand for all, in the columns that every row has."""
    known = [Covariate.of(values[:, at], levels[at] > 0) for at in np.flatnonzero(~np.isnan(values).any(axis=0))]
    count = len(values)
    kept = is_kept[:, None].astype(np.float64)
    sample = Sample(kept, True, np.zeros(count), tuple(known), np.ones(count), np.arange(count))
    return chances(sample, choose_terms(sample).assigning).weights
