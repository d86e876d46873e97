"""The terms of every column of some rows, from which the compiled scores are made."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from tetrad_oct.arrays import Mask, Rows, Values
from tetrad_oct.models.kinds import Kind
from tetrad_oct.models.selection import select
from tetrad_oct.models.terms import bend_price
from tetrad_oct.search.orders.scores import MOST_OPTIONAL, Score

_ALL_BEND = 30
"""Up to this width every number gets its bends. Past it, only those that show one."""
_MOST_BENT = 300
_SCREENED_ROWS = 2000
_MOST_MAIN_TERMS = 600
"""In one node's model."""


@dataclass(frozen=True, eq=False)
class Design:
    terms: Values
    """A row for each row of the data, and a column for each term."""
    starts: Rows
    main: Rows
    codes: Values
    """The columns themselves, for the tables."""
    smooth: bool = False
    is_set: Mask | None = None
    """The cells that an experiment set. A node is scored on its other rows alone."""

    @classmethod
    def of(cls, values: Values, kinds: Sequence[Kind], smooth: bool) -> Design:
        """The main terms of columns that all vary and, if `smooth`, their bends."""
        main = [kind.main_terms(column) for kind, column in zip(kinds, values.T, strict=True)]
        counts = np.array([block.shape[1] for block in main], dtype=np.intp)
        linear = cls(np.hstack(main), np.r_[0, np.cumsum(counts)], counts, values)
        if not smooth:
            return linear
        for column in range(len(kinds)) if len(kinds) <= _ALL_BEND else _bent(linear, kinds):
            main[column] = np.hstack([main[column], kinds[column].bends(values[:, column])])
        return cls(np.hstack(main), np.r_[0, np.cumsum([block.shape[1] for block in main])], counts, values, True)

    def take(self, rows: Rows) -> Design:
        terms = self.terms[rows]
        is_set = None if self.is_set is None else self.is_set[rows]
        return replace(self, terms=terms - terms.mean(axis=0), codes=self.codes[rows], is_set=is_set)

    @property
    def rows(self) -> int:
        return len(self.terms)

    @cached_property
    def owners(self) -> Rows:
        """The column of each term."""
        return np.repeat(np.arange(len(self.main)), np.diff(self.starts))

    @cached_property
    def is_bend(self) -> np.ndarray:
        return np.arange(len(self.owners)) >= (self.starts[:-1] + self.main)[self.owners]

    @cached_property
    def gram(self) -> Values:
        gram = self.terms.T @ self.terms
        return np.divide(gram, self.rows, out=gram)

    @cached_property
    def _parts(self) -> tuple[Mask, Rows]:
        """The different parts of the rows that nodes are scored on, the whole first; and the part of each node."""
        whole = np.ones((1, self.rows), dtype=bool)
        if self.is_set is None:
            return whole, np.zeros(len(self.main), dtype=np.intp)
        parts, part_of = np.unique(np.vstack([~whole, self.is_set.T]), axis=0, return_inverse=True)
        return ~parts, part_of.ravel()[1:]

    @cached_property
    def _grams(self) -> Values:
        grams = [self.gram]
        for part in self._parts[0][1:]:
            rest, rows = self.terms[~part], max(part.sum(), 1)
            mean = rest.sum(axis=0) / rows
            grams.append((self.gram * self.rows - rest.T @ rest) / rows - np.outer(mean, mean))
        return np.vstack(grams) if len(grams) > 1 else self.gram

    def score(self, contrast_price: float = 0, prior_rows: float = 0, collider_price: float = 0) -> Score:
        """The Gaussian score, or with `prior_rows` that of tables."""
        width = int(np.sort(np.diff(self.starts))[-64:].sum() + self.main.max())
        pivots = min(int(np.sort(self.main)[-64:].sum()), _MOST_MAIN_TERMS) + MOST_OPTIONAL + 5
        parts, part_of = self._parts
        return Score(
            np.zeros((1, 1)) if prior_rows else self._grams,
            self.starts,
            self.main,
            np.ascontiguousarray(np.vstack([self.codes.T, parts]) if prior_rows else [[0]], dtype=np.uint8),
            np.column_stack([part_of, np.maximum(parts.sum(axis=1), 1)[part_of]]),
            np.array([bend_price(self.rows) * self.smooth, contrast_price, prior_rows, collider_price], dtype=float),
            np.zeros(width, dtype=np.intp),
            np.zeros((pivots, width)),
            np.zeros((2, max(self.rows, 8192) if prior_rows else 1), dtype=np.int32),
        )

    def helpers(self, node: int, offered: np.ndarray, most: int) -> Rows:
        """Those of the `offered` columns that forward selection takes to predict the node, on little evidence."""
        bar = max(4, 2 * math.log(len(self.main)) - 4)
        prices = np.where(offered[self.owners], bar + 6 * self.is_bend, np.inf)
        own = range(self.starts[node], self.starts[node] + self.main[node])
        found = [select(self.gram, term, prices, self.rows, min(most, self.rows // 5)) for term in own]
        order = np.argsort(np.concatenate([np.arange(len(each)) for each in found]), kind="stable")
        return np.fromiter(dict.fromkeys(self.owners[np.concatenate(found)[order]].tolist()), np.intp)[:most]


def _bent(linear: Design, kinds: Sequence[Kind]) -> list[int]:
    """The columns with a bend that explains some of what a linear model leaves of another column."""
    design = linear.take(np.arange(linear.rows)[:: -(-linear.rows // _SCREENED_ROWS)])
    width, left = len(kinds), design.terms.astype(np.float32)
    for node in range(width):
        own = slice(design.starts[node], design.starts[node + 1])
        used = np.flatnonzero(np.isin(design.owners, design.helpers(node, np.arange(width) != node, 8)))
        slopes = np.linalg.lstsq(design.gram[np.ix_(used, used)], design.gram[used, own])[0]
        left[:, own] -= design.terms[:, used] @ slopes
    left /= np.maximum(np.linalg.norm(left, axis=0), 1e-6)
    evidence = np.zeros(width)
    for batch in np.array_split(np.arange(width), -(-width // 50)):
        # The first few bends show any curve that is worth the rest.
        blocks = [kinds[column].bends(design.codes[:, column])[:, :4].astype(np.float32) for column in batch.tolist()]
        owners = np.repeat(batch, [block.shape[1] for block in blocks])
        squares = np.square(np.hstack(blocks).T @ left) * (owners[:, None] != design.owners)
        np.maximum.at(evidence, owners, squares.max(axis=1))
    strongest = np.argsort(-evidence, kind="stable")[:_MOST_BENT]
    return strongest[evidence[strongest] > 2 * math.log(width) + 12].tolist()
