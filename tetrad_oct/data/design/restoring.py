"""Categories and subjects' own traits cannot be adjusted, so their effects on the adjusted numbers are put back."""

import math
from dataclasses import dataclass

import numpy as np

from tetrad_oct.arrays import Mask, Rows, Values
from tetrad_oct.data.design.clock import Clock
from tetrad_oct.data.design.likeness import design_effects, means_by
from tetrad_oct.data.design.whitening import chosen_slopes, residuals

_SLOW = 0.05
"""A term that keeps less of its variance was all but constant within subjects, or from step to step."""
_ROWS_PER_TERM = 5


@dataclass(frozen=True)
class Mix:
    terms: Values
    effects: Values
    """For each pair of columns, the design effect that the adjustment itself brings."""
    biases: Values | float = 0
    """For each pair left as it was, the dependence that subjects or time alone give it, in prices of an edge."""
    damping: Values | None = None
    """Described under `Table`."""
    ceilings: Values | float = np.inf
    """For each pair left as it was, the most by which its rows can overstate the evidence for an edge."""


def restored(
    raw: Values, left: Values, owners: Rows, is_free: Mask, spent: int, groups: Rows | None, clock: Clock | None
) -> Mix:
    """The free terms as adjusted in `left`, which took `spent` degrees of freedom, beside the others as in `raw`."""
    rows, size = len(raw), owners.max() + 1
    raw, left, effects = raw - raw.mean(axis=0), left - left.mean(axis=0), np.ones((size, size))
    if not spent:
        return Mix(raw, effects)
    is_slow = ~is_free & (left.var(axis=0) <= _SLOW * raw.var(axis=0))
    is_quick, free, terms, damping = ~is_free & ~is_slow, owners[is_free], np.where(is_free, left, raw), None
    effects[np.ix_(free, free)] = rows / max(rows - spent, 1)
    rest = raw.copy()
    if is_free.any() and is_quick.any():
        slopes = chosen_slopes(left[:, is_quick], left[:, is_free], np.array(math.log(rows * size)))
        terms[:, is_free] += (raw - left)[:, is_quick] @ slopes
        rest[:, is_free] -= raw[:, is_quick] @ slopes
    if is_free.any() and is_slow.any():
        slow = np.unique(owners[is_slow])
        part, noise = _slow_part(rest, owners, is_free, is_slow, groups, clock)
        # As in generalised least squares, the part is scaled until its chance size is that of independent rows.
        noise /= left[:, is_free].var(axis=0)
        common = 1 / max(np.quantile(noise, 0.25), 1)
        squared = np.minimum(common, max(math.sqrt(rows) / 6, 1) / noise.max(axis=0))
        terms[:, is_free] = residuals(terms[:, is_free], raw[:, is_slow]) + part * np.sqrt(squared)
        effects[np.ix_(slow, free)] = noise * squared
        effects[np.ix_(free, slow)] = effects[np.ix_(slow, free)].T
        damping = np.where(np.isin(np.arange(size), slow), math.sqrt(common), 1)
    if is_quick.sum() < 2:
        return Mix(terms, effects, damping=damping)
    before, after = (_correlations(each, is_quick) for each in (raw, left))
    biases = _mean_squares(before - after, owners) * rows / math.log(rows)
    return Mix(terms, effects, biases, damping, _ceilings(before, left, owners, is_quick, groups, clock))


def _slow_part(
    rest: Values, owners: Rows, is_free: Mask, is_slow: Mask, groups: Rows | None, clock: Clock | None
) -> tuple[Values, Values]:
    """What the slow terms explain of the free ones; and for each slow column and free one, that fit's chance size."""
    pairs, given = np.ix_(np.unique(owners[is_slow]), owners[is_free]), rest.copy()
    given[:, is_free] = residuals(rest[:, is_free], rest[:, is_slow])
    (before, after), count = (
        (design_effects(each, owners, groups, clock)[pairs] for each in (rest, given)),
        is_slow.sum(),
    )
    # Residuals understate the noise when the subjects, or the independent stretches of a series, are few.
    units, spare = len(rest) / after, 3 if clock is None or groups is not None else 15
    corrected = after * given[:, is_free].var(axis=0) * (units / np.maximum(units - count - spare, 1e-3)) ** 2
    return (rest - given)[:, is_free], np.minimum(corrected, before * rest[:, is_free].var(axis=0))


def _correlations(terms: Values, among: Mask) -> Values:
    """The correlations among these terms, and 0 for every other pair."""
    found = np.zeros((len(among),) * 2)
    found[np.ix_(among, among)] = np.corrcoef(terms[:, among], rowvar=False)
    return found


def _mean_squares(by_terms: Values, owners: Rows) -> Values:
    """For each pair of columns, the mean square over the pairs of their terms."""
    return means_by(means_by(np.square(by_terms), owners).T, owners)


def _ceilings(
    before: Values, left: Values, owners: Rows, is_quick: Mask, groups: Rows | None, clock: Clock | None
) -> Values | float:
    """Where a pair stays dependent once adjusted, given all else, its evidence counts as much as that dependence.

    `before` holds the quick terms' correlations as they were.
    """
    rows = len(left)
    if rows < _ROWS_PER_TERM * len(owners):
        return np.inf
    precision = np.linalg.inv(_correlations(left, left.var(axis=0) > 1e-9) + 1e-3 * np.eye(len(owners)))
    partial = precision / np.sqrt(np.outer(precision.diagonal(), precision.diagonal())) * np.outer(is_quick, is_quick)
    cells = np.outer(widths := np.bincount(owners), widths)
    overstated, evidence = (rows * cells * _mean_squares(each, owners) for each in (before, partial))
    evidence /= design_effects(left, owners, groups, clock)
    is_clear = evidence > cells * math.log(rows) + 4 * math.log(len(widths))
    return np.where(is_clear, np.maximum(overstated / np.maximum(evidence, 1), 1), np.inf)
