"""The estimate: a regression of the outcome on the treatment and the chosen terms.

Categories are weighted by their inverse chances, and their effects may vary with the covariates. The estimate is then
right if either the chances or the outcome's model are (Kang and Schafer 2007).
"""

from dataclasses import dataclass, replace

import numpy as np
from scipy.special import stdtrit

from tetrad_oct.arrays import Values
from tetrad_oct.effects.regression.chances import chances
from tetrad_oct.effects.regression.jackknife import effective_units, held_out, summed
from tetrad_oct.effects.regression.sample import NoEstimate, NoOverlap, Sample
from tetrad_oct.effects.regression.selection import choose_terms
from tetrad_oct.effects.regression.terms import Bases, Term, lines, products, sphered, squares, whitening

_SHRINKAGE = 0.5
"""The rows' worth by which effects are drawn to their average. It decides only where a category has no rows."""
_LEAST_LEFT = 1e-7
_LEAST_FREEDOM = 3


@dataclass(frozen=True)
class Fit:
    """Each array has an entry for each column of the treatment."""

    estimates: Values
    variances: Values
    freedom: Values
    overlap: float
    """For categories, the share of rows that could well have had each; for a number, the share of its variance left."""
    is_curved: bool = False

    @property
    def margins(self) -> Values:
        """The half-widths of the 95% intervals."""
        return stdtrit(self.freedom, 0.975) * np.sqrt(self.variances)


def flexible_fit(sample: Sample) -> Fit:
    """The effect, with whatever curves and interactions of the covariates the rows call for."""
    choice = choose_terms(sample)
    if not sample.is_categorical:
        return replace(regress(sample, choice.adjusted, choice.modifiers), is_curved=choice.is_curved)
    found = chances(sample, choice.assigning)
    return replace(regress(sample, choice.adjusted, choice.modifiers, found.weights), overlap=found.overlap)


def linear_fit(sample: Sample) -> Fit:
    """The effect and its classical interval, both of which follow from the covariances alone."""
    return regress(sample, lines(sample.covariates), is_robust=False)


def regress(
    sample: Sample,
    terms: list[Term],
    modifiers: list[Term] | None = None,
    balancing: Values | float = 1,
    is_robust: bool = True,
) -> Fit:
    """The treatment's average effect by weighted least squares, with a jackknife's variance if `is_robust`."""
    bases, count, population = Bases(len(sample)), sample.treatment.shape[1], sample.weights / sample.weights.sum()
    sample = replace(sample, weights=sample.weights * balancing)
    nuisance = _orthonormal(sample, bases.of_all(terms))
    # With centred modifiers, the treatment's own coefficient is its average effect.
    varying = sphered(bases.of_all(modifiers or []))
    varying -= population @ varying
    spread = sample.treatment.std(axis=0)
    treatment = (sample.treatment - sample.treatment.mean(axis=0)) / spread
    whole = sample.scaled(treatment)
    left = whole - nuisance @ (nuisance.T @ whole)
    modified = sample.scaled(products(sample.contrasts(left), varying))
    treated = np.hstack([left, modified - nuisance @ (nuisance.T @ modified)])
    gram = treated.T @ treated

    fixed = sum(int(codes.max()) + 1 for codes in sample.absorbed)
    freedom = len(sample) - nuisance.shape[1] - treated.shape[1] - fixed
    if freedom < _LEAST_FREEDOM:
        raise NoEstimate(f"{len(sample):,} rows are too few for all that must be adjusted for")
    if np.linalg.eigvalsh(gram[:count, :count])[0] < _LEAST_LEFT * len(sample):
        raise NoOverlap("what must be adjusted for determines the treatment, so there is no overlap to compare in")

    root = np.linalg.inv(np.linalg.cholesky(gram + _SHRINKAGE * np.diag(np.arange(len(gram)) >= count))).T
    hat = np.hstack([nuisance, own := treated @ root])
    outcome = sample.scaled(sample.outcome[:, None] - sample.outcome.mean())[:, 0]
    slopes, errors = root @ (own.T @ outcome), outcome - hat @ (hat.T @ outcome)
    shares, overlap = own @ root[:count].T / spread, float(gram[0, 0] / squares(whole)[0])
    if not is_robust:
        freedom += round(len(sample) * (sample.copies - 1))
        return Fit(
            slopes[:count] / spread, squares(shares) * (errors @ errors) / freedom, np.full(count, freedom), overlap
        )

    units = effective_units(shares, sample.units) * sample.copies
    if units.min() < 2:
        raise NoEstimate("the comparison rests on about one row or group, which cannot show its own error")
    influence = shares * held_out(errors, hat, sample.units)[:, None] * _fixed_leverage(sample)
    # The rows are a sample too, so an effect that varies among them has a less certain average.
    unit = 1 if sample.is_categorical else left.std() * spread
    influence += population[:, None] * (varying @ slopes[count:].reshape(count, -1).T) / unit
    return Fit(slopes[:count] / spread, squares(summed(influence, sample.units)) / sample.copies, units - 1, overlap)


def _orthonormal(sample: Sample, block: Values) -> Values:
    scaled = sample.scaled(block)
    return scaled @ whitening(scaled.T @ scaled, squares(block))


def _fixed_leverage(sample: Sample) -> float:
    """By how much the fixed effects that cut across units have shrunk the errors."""
    crossing = [codes for codes in sample.absorbed if sample.units is None or not np.array_equal(codes, sample.units)]
    return float(np.sqrt(len(sample) / (len(sample) - sum(int(codes.max()) + 1 for codes in crossing))))
