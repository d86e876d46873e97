"""Checks of the options that are not about the data or the configurations."""

import math
import re
from collections.abc import Callable, Sequence
from numbers import Real
from typing import Any

import numpy as np

from tetrad_oct.data.options import DataOptions
from tetrad_oct.data.preparation import prepare, with_plain_types
from tetrad_oct.data.table import Table
from tetrad_oct.errors import InputError, unknown, whole_number
from tetrad_oct.knowledge.constraints import Constraints
from tetrad_oct.running.executors.executor import Executor
from tetrad_oct.running.executors.local import LocalExecutor
from tetrad_oct.running.workers.machine import worker_count
from tetrad_oct.tuning.selecting import METHODS

MOST_JOBS = 1024

MOST_RESAMPLES = 100_000


def flag(name: str, value: Any) -> bool:
    if not isinstance(value, bool | np.bool_):
        raise InputError(f"{name} must be True or False, not {value!r}.")
    return bool(value)


def seconds(name: str, value: Any) -> float | None:
    if value is not None and (isinstance(value, bool) or not isinstance(value, Real) or not float(value) > 0):
        raise InputError(f"{name} must be a positive number of seconds, not {value!r}.")
    return None if value is None else min(float(value), 1e9)


def seed(random_state: Any) -> int:
    """None draws a seed, which the result records."""
    if random_state is None:
        return int(np.random.default_rng().integers(2**31))
    return whole_number("random_state", random_state, 0, 2**31 - 1)


def methods(method: Any) -> list[str]:
    names = list(method) if isinstance(method, list | tuple) and method else [method]
    for name in names:
        if str(name).lower() not in METHODS:
            raise unknown("method", name, METHODS)
    return list(dict.fromkeys(name.lower() for name in names))


def columns(option: str, names: Sequence[Any], table: Table) -> list[int]:
    positions = {str(name): position for position, name in enumerate(table.names)}
    for name in names:
        if str(name) not in positions:
            raise unknown(f"variable in {option}", name, table.names)
    return sorted({positions[str(name)] for name in names})


def search_limit(table: Table) -> float:
    """A minute for one search in a grid, and more as the table grows."""
    return float(np.clip(round(60 * math.sqrt(table.values.size / 1e5), -1), 60, 1800))


def fitted[T](data: Any, asked: DataOptions, fit: Callable[[Table], T]) -> tuple[DataOptions, Table, Constraints, T]:
    """The prepared data and what `fit` makes of it. Inferred scales and codes give way if `fit` needs other types."""
    table, constraints = prepare(data, asked)
    try:
        return asked, table, constraints, fit(table)
    except InputError:
        if (plain := with_plain_types(asked, table)) == asked:
            raise
    return fitted(data, plain, fit)


def executor(n_jobs: Any, client: Any, heap: Any) -> Executor:
    if heap is not None and not re.fullmatch(r"[1-9][0-9]*[mMgG]", str(heap)):
        raise InputError(f"heap must be a size such as '512m' or '8g', not {heap!r}.")
    if client is None:
        if whole_number("n_jobs", -1 if n_jobs is None else n_jobs, -MOST_JOBS, MOST_JOBS) == 0:
            raise InputError("n_jobs cannot be 0. Pass a number of workers, or -1 for every core.")
        return LocalExecutor(worker_count(n_jobs or -1), heap)
    if not hasattr(client, "nthreads"):
        raise InputError(f"client must be a dask.distributed.Client, not {client!r}.")
    from tetrad_oct.running.executors.cluster import DaskExecutor

    return DaskExecutor(client, heap)
