"""The folds of a cross-validation, arranged so that one pass over the rows fits a model to every fold."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from tetrad_oct.arrays import Mask, Rows, Values
from tetrad_oct.fingerprints import fingerprint


@dataclass(frozen=True, eq=False)
class Folds:
    rows: Rows
    """The rows of the table that take part. The other fields hold positions among these."""
    held: Rows
    """The test rows of each fold in turn."""
    fold: Rows
    """The fold of each of those."""
    left_out: Rows
    """For each fold, the rows that it does not train on, padded with one past the last."""

    @classmethod
    def of(cls, pairs: Sequence[tuple[Rows, Rows]], rows: Rows) -> Folds:
        """These (training, test) pairs, cut down to the sorted `rows`."""
        size = 1 + max(int(side.max(initial=0)) for side in (rows, *(side for pair in pairs for side in pair)))
        tests, left_out = [], []
        for pair in pairs:
            is_train, is_test = (np.bincount(side, minlength=size)[rows] > 0 for side in pair)
            tests.append(np.flatnonzero(is_test))
            left_out.append(np.flatnonzero(~is_train))
        padded = np.full((len(pairs), max(map(len, left_out))), len(rows))
        for place, each in zip(padded, left_out, strict=True):
            place[: len(each)] = each
        return cls(rows, np.concatenate(tests), np.repeat(np.arange(len(tests)), list(map(len, tests))), padded)

    @classmethod
    def plain(cls, size: int, count: int = 5) -> Folds:
        """Folds of the first `size` rows that take every so many in turn."""
        rows = np.arange(size)
        return cls.of([(rows[rows % count != fold], rows[fold::count]) for fold in range(count)], rows)

    def among(self, is_kept: Mask) -> Folds:
        """The same folds for a table of just `rows`, of which only some take part."""
        places, is_held = (
            np.append(np.where(is_kept, np.cumsum(is_kept) - 1, is_kept.sum()), is_kept.sum()),
            is_kept[self.held],
        )
        return Folds(np.flatnonzero(is_kept), places[self.held[is_held]], self.fold[is_held], places[self.left_out])

    @cached_property
    def key(self) -> str:
        return fingerprint(self)

    def products(self, first: Values, second: Values) -> Values:
        """For each fold, `first.T @ second` over its training rows."""
        left, right = (np.vstack([each, np.zeros(each.shape[1])])[self.left_out] for each in (first, second))
        return first.T @ second - left.transpose(0, 2, 1) @ right

    def totals(self, cells: Rows, count: int, weights: Values | None = None) -> np.ndarray:
        """For each fold, the number of training rows in each of `count` cells, or the sum of their weights."""
        weights = np.ones(len(cells)) if weights is None else weights
        places = np.append(cells, 0)[self.left_out] + count * np.arange(len(self.left_out))[:, None]
        lost = np.bincount(places.ravel(), np.append(weights, 0)[self.left_out].ravel(), count * len(places))
        return np.bincount(cells, weights, count) - lost.reshape(-1, count)

    def residuals(self, design: Values, response: Values, prices: Values | None = None) -> Values:
        """The held-out residuals of least squares with an intercept. Given prices, each fold selects its terms."""
        block = np.column_stack([np.ones(len(response)), design, response])
        moments, width = self.products(block, block), block.shape[1] - 1
        used = np.ones((len(moments), width), dtype=bool)
        if prices is not None:
            from tetrad_oct.models.selection import select

            used[:, 1:], prices = False, np.append(prices, np.inf)
            for fold, each in enumerate(moments):
                rows = max(each[0, 0], 1)
                covariance = (each[1:, 1:] - np.outer(each[0, 1:], each[0, 1:]) / rows) / rows
                used[fold, 1 + select(covariance, width - 1, prices, rows, min(width - 1, int(rows) // 4))] = True
        ever = np.flatnonzero(used.any(axis=0))
        used = used[:, ever]
        gram = moments[:, ever[:, None], ever] * used[:, None] * used[:, :, None] + 1e-4 * np.eye(len(ever))
        slopes = np.linalg.solve(gram, (moments[:, ever, width] * used)[..., None])[..., 0]
        return response[self.held] - np.einsum("ij,ij->i", block[:, ever][self.held], slopes[self.fold])
