"""The survey of one model: how much each pair gains on all rows, and how often halves of the rows join it."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from tetrad_oct.arrays import Rows, Values
from tetrad_oct.graphs.classes.repair import class_of
from tetrad_oct.graphs.edge_sets import EdgeSets
from tetrad_oct.graphs.marks import ARROW, TAIL, directed, to_edge_list
from tetrad_oct.search.orders.annealing import NARROW, Objective, anneal
from tetrad_oct.search.orders.design import Design
from tetrad_oct.search.orders.guide import Guide

_MOST_ROWS = 750
"""In a half. With more, every half would repeat the same misfit."""
_LIKELY = 6
"""On a wide table, a half chooses among a node's neighbours on all rows and this many more."""


def survey(guide: Guide, latent: bool) -> dict[str, Any]:
    """The fields of a `Survey`, over the columns of the guide's view."""
    objective, base, rows = guide.usual(guide.design), guide.base, guide.design.rows
    size, near = len(base.parents), base.neighbours
    possible = [base.possible[node][: size if size <= NARROW else len(near[node]) + _LIKELY] for node in range(size)]
    votes: dict[tuple[int, int], list[float]] = {(min(arc), max(arc)): [0] * 5 for arc in base.arcs}
    halves = list(_halves(guide, 4 if size <= 70 else 2))
    for seed, half in enumerate(halves):
        rng, start = np.random.default_rng(seed), None if size <= NARROW else base
        dag = anneal(guide.usual(guide.design.take(half)), possible, 8 if size <= NARROW else 2, rng, start)
        member = EdgeSets(size)
        for arc in dag.arcs:
            member.direct(*arc)
        forbidden, required = guide.view.knowledge()
        if guide.view.experiments:
            shown = directed(member.to_marks()) & guide.view.experiments.told_apart()
            required = shown if required is None else shown | required
        for a, b, at_a, at_b in to_edge_list(class_of(member, latent, forbidden, required)).tolist():
            counts = votes.setdefault((a, b), [0] * 5)
            for place, holds in enumerate((True, at_b == ARROW, at_a == ARROW, at_a == TAIL, at_b == TAIL)):
                counts[place] += holds / len(halves)

    inflation, columns = guide.view.inflation, guide.view.columns.tolist()
    pairs = []
    for (a, b), shares in votes.items():
        cause, effect = sorted((a, b), key=base.places.__getitem__)
        is_edge = cause in base.parents[effect]
        gain = _gain(objective, cause, effect, set(base.parents[effect]) - {cause})
        alone, own = _dependence(objective, a, b, near) if is_edge else (0, 0)
        scale = 2 * rows * (1 if inflation is None else max(float(inflation[a, b]), 1))
        pairs.append([columns[a], columns[b], is_edge, gain / scale, alone / scale, own, *shares])
    return {"pairs": pairs, "reach": list(zip(columns, _reach(guide.design).tolist(), strict=True))}


def _halves(guide: Guide, count: int) -> Iterator[Rows]:
    """Both halves of so many random divisions of the rows, each of which keeps dependent rows together."""
    units = guide.rows if guide.view.units is None else guide.view.units[guide.rows]
    rng = np.random.default_rng(0)
    for _ in range(count):
        order = np.argsort(rng.permutation(units.max() + 1)[units], kind="stable")
        for half in np.array_split(order, 2):
            yield np.sort(rng.permutation(half)[:_MOST_ROWS])


def _gain(objective: Objective, cause: int, effect: int, given: set[int]) -> float:
    with_it = objective.local(effect, [cause, *given])
    return with_it - objective.local(effect, list(given)) if with_it > -np.inf else 0.0


def _dependence(objective: Objective, a: int, b: int, near: list[set[int]]) -> tuple[float, float]:
    """A pair's gain on its own, and the share of that which is left, whichever one neighbour is held fixed."""

    def dependence(*given: int) -> float:
        return max(_gain(objective, a, b, set(given)), _gain(objective, b, a, set(given)))

    whole = max(dependence(), 1e-9)
    others = sorted(near[a] & near[b]) + sorted((near[a] ^ near[b]) - {a, b})
    return whole, max(min([whole, *map(dependence, others[:6])]), 0) / whole


def _reach(design: Design) -> Values:
    """For each column, the mean log of its squared correlations with the others, where noise counts as none."""
    main = np.flatnonzero(~design.is_bend)
    owns = (design.owners[main, None] == np.arange(len(design.main))).astype(np.float32)
    squares = owns.T @ np.square(design.gram[np.ix_(main, main)], dtype=np.float32) @ owns
    np.fill_diagonal(squares, 0)
    return np.log(squares + 2 / design.rows + 0.002).sum(axis=0) / max(len(squares) - 2, 1)
