"""Each row's chance of each category of treatment, and the weights that follow."""

import math
import warnings
from dataclasses import dataclass

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression

from tetrad_oct.arrays import Values
from tetrad_oct.effects.regression.sample import Sample
from tetrad_oct.effects.regression.terms import Bases, Term, sphered

_ENOUGH_ROWS, _MOST_WEIGHT = 30_000, 20
_RARELY = 0.1
"""A row is short of a category if its chance of that is below this share of the category's overall chance."""


@dataclass(frozen=True)
class Chances:
    weights: Values
    """For each row, the overall chance of its category over its own chance of that, within a bound."""
    overlap: float
    """The share of rows that could well have been in every category."""


def chances(sample: Sample, terms: list[Term]) -> Chances:
    """The chances by a logistic regression on these terms."""
    arms, features = sample.arms, sphered(Bases(len(sample)).of_all(terms))
    if not features.shape[1]:
        return Chances(np.ones(len(sample)), 1.0)
    units = len(sample) if sample.units is None or sample.absorbed else _independent_rows(sample)
    rows, totals = sample.some_rows(_ENOUGH_ROWS), np.bincount(arms, sample.weights)
    counted = sample.weights[rows] * (totals / np.bincount(arms[rows], sample.weights[rows]))[arms[rows]]
    with warnings.catch_warnings():
        # Where a category is out of reach the fit stops early, which the overlap reports.
        warnings.simplefilter("ignore", ConvergenceWarning)
        model = LogisticRegression(alpha=len(sample) / units).fit(features[rows], arms[rows], counted)
    ratios = model.predict_proba(features) / (totals / totals.sum())
    # The bound of Gruber and others (2022), as a ratio to the even chances of two categories.
    bound = np.clip(math.sqrt(units) * math.log(units) / 10, 2, _MOST_WEIGHT)
    weights = 1 / np.maximum(ratios[np.arange(len(arms)), arms], 1 / bound)
    return Chances(weights, float(np.average(ratios.min(axis=1) >= _RARELY, weights=sample.weights)))


def _independent_rows(sample: Sample) -> int:
    """The number of units if whole ones were treated alike, and otherwise that of rows."""
    assert sample.units is not None
    count = int(sample.units.max()) + 1
    is_alike = len(np.unique(sample.arms * count + sample.units)) < 1.5 * count
    return count if is_alike else len(sample)
