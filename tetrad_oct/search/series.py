"""The knowledge from which Tetrad's searches for time series tell which columns are lags of which."""

from collections.abc import Sequence
from dataclasses import replace

from tetrad_oct.graphs.marks import Name
from tetrad_oct.knowledge.constraints import Constraints

Lagged = Sequence[tuple[Name, Name, int]]
"""For each lagged column, its name, the variable that it copies and its lag."""


def origins(names: Sequence[Name], lagged: Lagged) -> list[tuple[Name, int]]:
    """For each column, its variable and its lag, which is 0 in the present."""
    copies = {name: (source, lag) for name, source, lag in lagged}
    return [copies.get(name, (name, 0)) for name in names]


def incomplete(names: Sequence[Name], lagged: Lagged) -> list[Name]:
    """The variables that have no column at some lag."""
    columns = origins(names, lagged)
    steps = range(max(lag for _, lag in columns) + 1)
    return [name for name in dict(columns) if not {(name, lag) for lag in steps} <= set(columns)]


def with_time_tiers(constraints: Constraints, names: Sequence[Name], lagged: Lagged) -> Constraints:
    """A lagged table's constraints with a tier for each step, the earliest first, in place of one for all the past."""
    lags = [lag for _, lag in origins(names, lagged)]
    tiers = tuple(tuple(at for at, each in enumerate(lags) if each == lag) for lag in range(max(lags), -1, -1))
    return replace(constraints, tiers=tiers, forbidden_within=())
