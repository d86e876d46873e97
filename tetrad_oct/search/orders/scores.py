"""Compiled local scores: twice the log likelihood of a node given its parents, less what its terms cost.

The Gaussian score works on the covariances of the columns' terms. With main terms alone it is Tetrad's SEM or DG
BIC; with bends it is the BIC of a causal additive model (Bühlmann, Peters and Ernest 2014). The other works
on tables of counts, and is BDeu or Tetrad's discrete BIC.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tetrad_oct.arrays import Rows, Values
from tetrad_oct.compiling import compiled, inlined
from tetrad_oct.models.terms import NEGLIGIBLE

MOST_OPTIONAL = 40
"""The terms that one node's model may select."""
BEND_PRICE, CONTRAST_PRICE, PRIOR_ROWS, COLLIDER_PRICE = range(4)


class Score(NamedTuple):
    gram: Values
    """The covariances of the terms, and under them those on each part of the rows that some node is scored on."""
    starts: Rows
    """The terms of column j are those from `starts[j]` up to `starts[j + 1]`."""
    main: Rows
    """How many of those come first and are main terms; the rest are bends."""
    codes: NDArray[np.uint8]
    """The categories of each column, for the tables; then a 1 for each row that is in each part."""
    parts: Rows
    """For each node, which part of the rows it is scored on, where 0 is all of them, and the size of that part."""
    settings: Values
    """The price of a bend, or 0 to select no terms; that of each pair of main terms after an edge's first;
    0 for the Gaussian score, the equivalent sample size for BDeu, or minus a parameter's price for discrete BIC;
    and the price of a node's second parent, which each later one pays twice. All DAGs of a class pay alike."""
    terms: Rows
    work: Values
    counts: NDArray[np.int32]
    """These three are room to work in."""


@compiled
def local_score(score: Score, node: int, parents: Rows, count: int) -> float:
    """The score of `node` given the first `count` of `parents`, before the price of each edge."""
    colliders = score.settings[COLLIDER_PRICE] * max(count - 1, 2 * count - 3, 0)
    if score.settings[PRIOR_ROWS]:
        return _tabulated(score, node, parents, count) - colliders
    return _gaussian(score, node, parents, count) - colliders


@compiled
def _pivot(score: Score, top: int, done: int, at: int, first: int, size: int) -> None:
    """One step of Cholesky's factorisation: takes the listed term `at` out of those from `first` up to `size`."""
    terms, left, new = score.terms, score.work[-1], score.work[done]
    scale, row = 1 / math.sqrt(left[at]) if left[at] > NEGLIGIBLE else 0.0, score.gram[top + terms[at]]
    for place in range(first, size):
        new[place] = row[terms[place]]
    for earlier in range(done):
        old, overlap = score.work[earlier], score.work[earlier, at]
        for place in range(first, size):
            new[place] -= overlap * old[place]
    for place in range(first, size):
        new[place] *= scale
        left[place] -= new[place] * new[place]


@inlined
def _gaussian(score: Score, node: int, parents: Rows, count: int) -> float:
    terms, starts, main, left, rows = score.terms, score.starts, score.main, score.work[-1], score.parts[node, 1]
    prices, owners, unit, top = score.work[-4], score.work[-5], math.log(rows), score.parts[node, 0] * starts[-1]
    inputs, size, contrasts, selects = 0, main[node], 0, score.settings[BEND_PRICE] > 0
    for each in range(count):
        width = starts[parents[each] + 1] - starts[parents[each]]
        size += width
        if width == 1 or not selects:
            inputs, contrasts = inputs + width, contrasts + width * main[node] - 1
    optional = inputs + main[node]
    if optional + MOST_OPTIONAL + 5 > len(score.work) or size > len(terms) or (count and optional >= rows - 1):
        return -np.inf
    # The list holds the terms that the parents must have, then the node's own, then those that must earn their place.
    first, last = 0, optional
    for each in range(count):
        start, end = starts[parents[each]], starts[parents[each] + 1]
        for term in range(start, end):
            if end - start == 1 or not selects:
                terms[first] = term
                first += 1
            else:
                terms[last], owners[last] = term, each
                plain = unit if term < start + main[parents[each]] else score.settings[BEND_PRICE]
                prices[last] = plain + (main[node] - 1) * unit
                last += 1
    for own in range(main[node]):
        terms[inputs + own] = starts[node] + own
    for place in range(size):
        left[place] = score.gram[top + terms[place], terms[place]]
    for done in range(inputs):
        _pivot(score, top, done, done, done + 1, size)

    done, used, total = inputs, 0, -score.settings[CONTRAST_PRICE] * contrasts
    while size > optional and done < min(inputs + MOST_OPTIONAL, rows / 4):
        best = _best_term(score, top, rows, done, inputs, optional, size)
        if best < 0:
            break
        _pivot(score, top, done, best, inputs, size)
        # The price of an edge covers one plain term.
        owner = 1 << min(int(owners[best]), 62)
        done, used, total = done + 1, used | owner, total - prices[best] + unit * (not used & owner)
    for own in range(inputs, optional):
        total -= rows * math.log(max(left[own], NEGLIGIBLE))
        _pivot(score, top, done + own - inputs, own, own + 1, optional)
    return total


@inlined
def _best_term(score: Score, top: int, rows: int, done: int, inputs: int, optional: int, size: int) -> int:
    """The place of the optional term that gains most beyond its price, or -1 if none pays."""
    terms, left, explained, shared = score.terms, score.work[-1], score.work[-2], score.work[-3]
    for place in range(optional, size):
        explained[place] = 0
    for own in range(inputs, optional):
        for place in range(optional, size):
            shared[place] = score.gram[top + terms[own], terms[place]]
        for earlier in range(done):
            old, overlap = score.work[earlier], score.work[earlier, own]
            for place in range(optional, size):
                shared[place] -= overlap * old[place]
        for place in range(optional, size):
            explained[place] += shared[place] * shared[place] / max(left[own], NEGLIGIBLE)
    best, most = -1, 0.0
    for place in range(optional, size):
        # This is just under the gain, -ln(1 - share), and needs no logarithm.
        share = explained[place] / max(left[place], 1e-6)
        surplus = rows * share * (1 + share / 2) - score.work[-4, place]
        if surplus > most and left[place] > 1e-6:
            best, most = place, surplus
    return best


@inlined
def _tabulated(score: Score, node: int, parents: Rows, count: int) -> float:
    cells, counts, codes = score.counts[0], score.counts[1], score.codes[node]
    rows, classes = len(codes), score.main[node] + 1
    for row in range(rows):
        cells[row] = codes[row]
    size = classes
    for each in range(count):
        codes, stride = score.codes[parents[each]], np.int32(size)
        size *= score.main[parents[each]] + 1
        if size > len(counts):
            return -np.inf
        for row in range(rows):
            cells[row] += stride * codes[row]
    for cell in range(size):
        counts[cell] = 0
    codes = score.codes[len(score.main) + score.parts[node, 0]]
    for row in range(rows):
        counts[cells[row]] += codes[row]
    prior = score.settings[PRIOR_ROWS] / size
    if prior < 0:
        total = score.settings[PRIOR_ROWS] * (size - size // classes) / 2
        empty_cell = empty_group = 0.0
    else:
        total, empty_cell, empty_group = 0.0, math.lgamma(prior), math.lgamma(prior * classes)
    for group in range(0, size, classes):
        seen = 0
        for cell in range(group, group + classes):
            if counts[cell]:
                seen += counts[cell]
                total += (
                    counts[cell] * math.log(counts[cell])
                    if prior < 0
                    else math.lgamma(prior + counts[cell]) - empty_cell
                )
        if seen:
            total -= seen * math.log(seen) if prior < 0 else math.lgamma(prior * classes + seen) - empty_group
    return 2 * total
