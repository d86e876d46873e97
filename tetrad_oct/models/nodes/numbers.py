"""Models of a number given other columns. Each gives its fits on one scale: the columns' own, or normal scores."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from typing import NamedTuple

import numpy as np

from tetrad_oct.arrays import Values
from tetrad_oct.models.nodes import noise
from tetrad_oct.models.nodes.columns import Columns
from tetrad_oct.models.scaling import looks_gaussian
from tetrad_oct.models.terms import bend_price

_PRIOR_ROWS = 5
_MOST_MULTIPLIED = 10
_MOST_CELL_TERMS = 8
_PROMISING = 9
"""A smooth model is offered only the terms of inputs that show a bend with a squared z above this."""


class Fit(NamedTuple):
    logs: Values
    """The log likelihood of each held-out row."""
    steps: int
    """How far the model is from the plainest. Each step is charged as one parameter is by the BIC."""
    errors: Values
    """For each held-out row, what should be independent of the inputs if the model is right."""


@dataclass(frozen=True)
class Case:
    """One target with its inputs on one scale, and the regressions that several models share."""

    columns: Columns
    target: int
    inputs: tuple[int, ...]
    ranks: bool

    @property
    def numbers(self) -> list[int]:
        return [column for column in self.inputs if self.columns.is_number(column)]

    @property
    def response(self) -> Values:
        return self.columns.response(self.target, self.ranks)[0]

    @cached_property
    def design(self) -> Values:
        return self.columns.design(self.inputs, self.ranks)

    @cached_property
    def linear_residuals(self) -> Values:
        return self.columns.folds.residuals(self.design, self.response)

    @cached_property
    def smooth_residuals(self) -> Values | None:
        """Those of the main terms, bends and products that pay their price; None if no bend or product might."""
        columns, residuals = self.columns, self.linear_residuals
        lines = [columns.main_terms(column, self.ranks) for column in self.numbers]
        blocks = [columns.bends(column, self.ranks) for column in self.numbers]
        blocks += [a * b for a, b in combinations(lines, 2) if len(lines) <= _MOST_MULTIPLIED and a.size and b.size]
        spread = np.bincount(columns.folds.held, residuals, columns.rows)
        bar = _PROMISING * (spread @ spread)
        offered = [block for block in blocks if np.square(spread @ block).max(initial=0) > bar]
        if not offered:
            return None
        # Once one input bends, what that hides of the others may show.
        design = np.hstack([self.design, *(blocks if len(blocks) <= 15 else offered)])
        is_main = np.arange(design.shape[1]) < self.design.shape[1]
        prices = np.where(is_main, math.log(columns.rows), bend_price(columns.rows))
        return columns.folds.residuals(design, self.response, prices)

    def fit(self, logs: Values, steps: int, errors: Values) -> Fit:
        """A fit on this case's scale, in standard units."""
        return Fit(logs + self.columns.response(self.target, self.ranks)[1], steps + self.ranks, errors)

    def with_noise(self, residuals: Values, steps: int) -> Iterator[Fit]:
        """The fits with Gaussian noise and, unless it looks so, with noise of any shape."""
        yield self.fit(noise.gaussian(residuals), steps, residuals)
        if not looks_gaussian(residuals):
            yield self.fit(noise.any_shape(residuals), steps + 1, residuals)


def linear(case: Case) -> Iterator[Fit]:
    yield from case.with_noise(case.linear_residuals, 0)


def smooth(case: Case) -> Iterator[Fit]:
    """A sum of smooth functions of the inputs, and of products of pairs of them."""
    if case.smooth_residuals is not None:
        yield from case.with_noise(case.smooth_residuals, 1)


def by_cell(case: Case) -> Iterator[Fit]:
    """A line and a variance for each combination of the categorical inputs, drawn towards the common ones."""
    columns, folds = case.columns, case.columns.folds
    cells = columns.cells([column for column in case.inputs if column not in case.numbers])
    if not 1 < (count := int(cells.max()) + 1) < columns.rows / 3 or len(case.numbers) > _MOST_CELL_TERMS:
        return
    common = case.response - case.design @ np.linalg.lstsq(case.design, case.response)[0]
    block = np.column_stack([np.ones(columns.rows), columns.design(case.numbers, case.ranks), common])
    width = block.shape[1] - 1
    moments = np.empty((len(folds.left_out), count, width + 1, width + 1))
    for a, b in zip(*np.triu_indices(width + 1), strict=True):
        moments[..., a, b] = moments[..., b, a] = folds.totals(cells, count, block[:, a] * block[:, b])
    shared = moments[..., :width, width]
    slopes = np.linalg.solve(moments[..., :width, :width] + np.eye(width), shared[..., None])[..., 0]
    squares = np.maximum(moments[..., width, width] - (slopes * shared).sum(axis=-1), 0)
    spare = np.maximum(moments[..., 0, 0] - width, 0)
    pooled = (squares.sum(axis=1, keepdims=True) + 1) / (spare.sum(axis=1, keepdims=True) + 1)
    place = folds.fold, cells[folds.held]
    spread = np.sqrt((squares + _PRIOR_ROWS * pooled) / (spare + _PRIOR_ROWS))[place]
    # The common line saw the held-out rows, so its held-out residuals stand in for those that it leaves.
    errors = (case.linear_residuals - (block[folds.held, :width] * slopes[place]).sum(axis=1)) / spread
    yield case.fit(noise.gaussian(errors) - np.log(spread), 1, errors)


def with_spread(case: Case) -> Iterator[Fit]:
    """The smooth model, with noise of any shape whose size depends on the inputs too."""
    columns, held = case.columns, case.columns.folds.held
    if not case.inputs:
        return
    residuals = case.linear_residuals if case.smooth_residuals is None else case.smooth_residuals
    sizes = np.zeros(columns.rows)
    sizes[held] = np.log(np.abs(residuals) + 0.2 * np.abs(residuals).mean() + 1e-12)
    design = np.hstack([columns.design(case.inputs, True), *(columns.bends(c, True)[:, :3] for c in case.inputs)])
    logs = sizes[held] - columns.folds.residuals(design, sizes, np.full(design.shape[1], math.log(columns.rows) + 2))
    # The floor under the sizes flattens their slope by about this factor.
    logs = 1.4 * (logs - logs.mean()).clip(-2, 2)
    errors = residuals * np.exp(-logs)
    yield case.fit(noise.any_shape(errors) - logs, 3, errors)
