"""The variance of a regression's coefficients when whole units are left out in turn, which needs no refitting."""

import numpy as np

from tetrad_oct.arrays import Rows, Values

_ROUNDING = 1e-7


def held_out(errors: Values, hat: Values, units: Rows | None) -> Values:
    """Each row's error from a fit without its unit. The fit's hat matrix is `hat @ hat.T`."""
    if units is None:
        return errors / np.maximum(1 - np.einsum("ij,ij->i", hat, hat), _ROUNDING)
    order, sizes = np.argsort(units, kind="stable"), np.bincount(units)
    starts, found = np.cumsum(sizes) - sizes, np.empty_like(errors)
    for size in np.unique(sizes):
        rows = order[starts[sizes == size, None] + np.arange(size)]
        part, own = hat[rows], errors[rows, None]
        flipped = part.transpose(0, 2, 1)
        if size <= hat.shape[1]:
            found[rows] = np.linalg.solve((1 + _ROUNDING) * np.eye(size) - part @ flipped, own)[..., 0]
        else:  # Woodbury's identity, since a large unit has more rows than the fit has columns.
            inner = (1 + _ROUNDING) * np.eye(hat.shape[1]) - flipped @ part
            found[rows] = (own + part @ np.linalg.solve(inner, flipped @ own))[..., 0]
    return found


def summed(parts: Values, units: Rows | None) -> Values:
    """The sums of each column within units."""
    return parts if units is None else np.column_stack([np.bincount(units, column) for column in parts.T])


def effective_units(shares: Values, units: Rows | None) -> Values:
    """How many equal units each coefficient rests on, given each row's share in it (Carter and others 2017)."""
    sizes = summed(np.square(shares / np.abs(shares).max(axis=0)), units)
    return np.square(sizes.sum(axis=0)) / np.square(sizes).sum(axis=0)
