"""Which rows each fold, subsample and bootstrap resample gets."""

import copy
import inspect
import warnings
from collections.abc import Iterable
from numbers import Integral
from typing import Any

import numpy as np

from tetrad_oct.arrays import Rows
from tetrad_oct.data.table import Table
from tetrad_oct.errors import InputError

Fold = tuple[Rows, Rows]

_LEAST_TRAINING_ROWS = 3
# Folds, subsamples and resamples draw on separate streams of one seed.
_SUBSAMPLES, _RESAMPLES = 1, 2


def folds(table: Table, cv: Any, seed: int) -> list[Fold]:
    """(training, test) rows for a number of folds, a scikit-learn splitter, or pairs of row positions.

    A splitter and pairs refer to the rows of the user's data, before any were dropped.
    """
    if isinstance(cv, Integral) and int(cv) >= 2:
        units = _units(table)
        is_one_series = table.clock is not None and table.groups is None
        fold = (
            units * min(int(cv), int(units.max()) + 1) // (units.max() + 1)
            if is_one_series
            else _dealt(units, int(cv), seed)
        )
        return [(np.flatnonzero(fold != index), np.flatnonzero(fold == index)) for index in range(fold.max() + 1)]
    if isinstance(cv, str | type) or not (hasattr(cv, "split") or isinstance(cv, Iterable)):
        raise InputError(
            f"cv= (--cv) takes 2 or more folds, a scikit-learn splitter or (train, test) pairs, not {cv!r}."
        )
    # Each row's place among those that are split. A splitter gets them in time order, if the table has changed that.
    places, count = table.origin, table.given_rows
    if hasattr(cv, "split") and table.clock is not None and table.clock.is_timed:
        places, count = np.argsort(np.lexsort((table.clock.ticks, table.clock.moments))), len(places)
    result = []
    for pair in _run_splitter(cv, table, places, count, seed) if hasattr(cv, "split") else cv:
        train, test = (np.flatnonzero(np.isin(places, rows)) for rows in _as_positions(pair, count))
        _refuse_leaks(table, train, test)
        if len(train) >= _LEAST_TRAINING_ROWS and len(test):
            result.append((train, test))
    if not result:
        raise InputError(f"cv= gave no split with a test row and {_LEAST_TRAINING_ROWS} training rows.")
    return result


def _units(table: Table) -> Rows:
    if table.units is None:
        return np.arange(len(table.values))
    return np.unique(table.units, return_inverse=True)[1]


def _dealt(units: Rows, count: int, seed: int) -> Rows:
    """The fold of each row, when whole units are dealt out at random."""
    sizes = np.bincount(units)
    count = min(count, len(sizes))
    order = np.random.default_rng(seed).permutation(len(sizes))
    order = order[np.argsort(-sizes[order], kind="stable")]
    # Large units go to the emptiest fold; the many single rows then top the folds up.
    fold_of = np.empty(len(sizes), dtype=np.intp)
    filled = np.zeros(count, dtype=np.intp)
    large, single = np.split(order, [(sizes > 1).sum()])
    for unit in large:
        fold_of[unit] = filled.argmin()
        filled[fold_of[unit]] += sizes[unit]
    for batch in np.array_split(single, max(1, min(len(single), 1000))):
        emptiest = np.resize(np.argsort(filled, kind="stable"), len(batch))
        fold_of[batch] = emptiest
        filled += np.bincount(emptiest, minlength=count)
    return fold_of[units]


def _run_splitter(splitter: Any, table: Table, places: Rows, count: int, seed: int) -> list[Any]:
    splitter = copy.deepcopy(splitter)  # A RandomState inside it would otherwise move on with each call.
    if getattr(splitter, "random_state", 0) is None and getattr(splitter, "shuffle", True):
        splitter.random_state = seed % 2**32
    arguments = {}
    if table.groups is not None and "groups" in inspect.signature(splitter.split).parameters:
        # A dropped row borrows a neighbour's group, and is left out again afterwards.
        arguments["groups"] = table.groups[(order := np.argsort(places))][
            np.searchsorted(places[order], np.arange(count)).clip(max=len(places) - 1)
        ]
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "The groups parameter is ignored")
            return list(splitter.split(np.zeros((count, 1)), **arguments))
    except (TypeError, ValueError) as error:
        raise InputError(
            f"cv={type(splitter).__name__} cannot split this data: {str(error).rstrip('.')}. A splitter by "
            "group needs groups=. There is no outcome to stratify by, so pass list(splitter.split(X, y))."
        ) from error


def _as_positions(pair: Any, rows: int) -> list[Rows]:
    sides = [np.asarray(side) for side in pair] if isinstance(pair, Iterable) else []
    if len(sides) != 2 or any(side.ndim != 1 for side in sides):
        raise InputError("Each item of cv= must be a pair: the training rows' positions, and the test rows'.")
    sides = [np.flatnonzero(side) if side.dtype == bool and len(side) == rows else side for side in sides]
    if any(len(side) and (side.dtype.kind not in "iu" or side.min() < 0 or side.max() >= rows) for side in sides):
        raise InputError(f"The rows in cv= must be whole-number positions from 0 to {rows - 1}.")
    return [side.astype(np.intp) for side in sides]


def _refuse_leaks(table: Table, train: Rows, test: Rows) -> None:
    if np.isin(train, test).any():
        raise InputError("cv= puts a row in both the training and the test side of a split.")
    if table.groups is not None and np.isin(table.groups[train], table.groups[test]).any():
        raise InputError(
            "cv= puts a group on both sides of a split. With groups=, use a number of folds, "
            "or a splitter that keeps groups whole, such as GroupKFold."
        )


def subsamples(table: Table, count: int, seed: int) -> list[Rows]:
    """StARS's subsamples: whole units without replacement, up to 10 sqrt(n) rows (0.8 n up to 144)."""
    units = _units(table)
    sizes = np.bincount(units)
    wanted = int(10 * np.sqrt(len(units)) if len(units) > 144 else 0.8 * len(units))
    result = []
    for index in range(count):
        order = np.random.default_rng([seed, _SUBSAMPLES, index]).permutation(len(sizes))
        taken = np.abs(np.cumsum(sizes[order[:-1]]) - wanted).argmin() + 1
        result.append(np.flatnonzero(np.isin(units, order[:taken])))
    return result


def resamples(table: Table, count: int, seed: int) -> list[Rows]:
    """Bootstrap resamples of whole units. Each depends on the seed and its own position alone."""
    units = _units(table)
    size = units.max() + 1
    result = []
    for index in range(count):
        drawn = np.random.default_rng([seed, _RESAMPLES, index]).integers(size, size=size)
        result.append(np.repeat(np.arange(len(units)), np.bincount(drawn, minlength=size)[units]))
    return result
