"""Lagged copies of columns, and the knowledge that the future cannot cause the past."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from tetrad_oct.data.draft import Draft, require_rows
from tetrad_oct.errors import InputError
from tetrad_oct.graphs.marks import Name
from tetrad_oct.knowledge.constraints import Constraints
from tetrad_oct.notes import Note
from tetrad_oct.wording import counted, quoted

Origins = dict[Name, tuple[Name, int]]
"""For each name, the column that it copies and its lag."""


def lagged_names(names: Sequence[Name], lags: int) -> Origins:
    """Tetrad's `X:1`, or `X:lag1` if the data already has such names."""
    taken, joint = set(map(str, names)), ":"
    while True:
        origins: Origins = {f"{name}{joint}{lag}": (name, lag) for lag in range(1, lags + 1) for name in names}
        if taken.isdisjoint(origins):
            return origins
        joint = ":lag" if joint == ":" else f":{joint}"


def add_lags(draft: Draft, origins: Origins, lags: int, context: Name | None) -> None:
    """Adds the lags of the columns that change, and keeps the rows with a full history."""
    assert draft.clock
    earlier = {lag: draft.clock.earlier(lag) for lag in range(1, lags + 1)}
    has_history, follows = np.all([rows >= 0 for rows in earlier.values()], axis=0), earlier[1] >= 0
    require_rows(int(has_history.sum()), " after lags= (--lags)")
    changing = {
        column.name: column
        for column in draft.columns
        if column.name != context and (np.abs(column.values - column.values[earlier[1]])[follows] > 0).any()
    }
    lagged = [
        replace(changing[source], name=name, values=changing[source].values[earlier[lag]])
        for name, (source, lag) in origins.items()
        if source in changing
    ]
    order = "" if draft.clock.is_timed else ", taking the rows to be in time order,"
    message = (
        f"Added {counted(len(lagged), 'lagged column')}{order} and dropped {counted(int((~has_history).sum()), 'row')} "
        "with too short a history."
    )
    if fixed := [column.name for column in draft.columns if column.name not in (*changing, context)]:
        message += f" Not lagged, since they never change within a group: {quoted(fixed)}."
    draft.notes.append(Note("lags", message))
    draft.columns = draft.columns + lagged
    draft.take(has_history)


def with_time_order(constraints: Constraints, names: Sequence[Name], origins: Origins, fixed: set[Name]) -> Constraints:
    """The past as a first tier that nothing explains, and the user's knowledge as edges.

    The causes of a lagged column lie before it, mostly outside the table. `fixed` columns come before the present.
    """
    is_past, is_fixed = (np.array([name in some for name in names]) for some in (origins, fixed))
    tiers = tuple(tuple(np.flatnonzero(tier).tolist()) for tier in (is_past, is_fixed, ~(is_past | is_fixed)))
    forbidden = constraints.matrices(len(names))[0] | np.outer(is_past, is_fixed)
    age = is_past * 2 + is_fixed
    for cause, effect in constraints.required:
        if age[cause] < age[effect] or is_past[effect]:
            raise InputError(
                f"The knowledge requires {names[cause]!r} --> {names[effect]!r}, which runs back in time or lies in "
                "the past. Reverse the edge or remove it."
            )
        forbidden[cause, effect] = False
    pairs = np.argwhere(forbidden & (age[:, None] >= age) & ~is_past).tolist()
    within = (0,) if is_past.any() else ()
    return Constraints(tuple(filter(None, tiers)), within, tuple((a, b) for a, b in pairs), constraints.required)
