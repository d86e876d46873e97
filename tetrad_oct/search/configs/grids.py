"""Grids of configurations: the presets, and the user's dicts of lists."""

import itertools
import math
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from typing import Any

import numpy as np

from tetrad_oct.data.table import Table
from tetrad_oct.errors import InputError, unknown
from tetrad_oct.graphs.graph import Graph
from tetrad_oct.search import series
from tetrad_oct.search.configs.config import LIST_KEYS, Config, algorithm_of, effective_keys
from tetrad_oct.search.configs.presets import PRESETS
from tetrad_oct.wording import quoted

MOST_CONFIGS = 10_000


class NotInJar(InputError):
    """The Tetrad in use lacks a class or a parameter. A preset goes without such a configuration."""


def data_type_for(entries: Mapping[str, Any], table: Table) -> str:
    """The type of the columns that a configuration's algorithm searches."""
    if table.context is None or not algorithm_of(entries).over_contexts:
        return table.data_type
    discrete = np.delete(table.levels, table.context) > 0
    return "discrete" if discrete.all() else "mixed" if discrete.any() else "continuous"


def expand(grid: Mapping[str, Any], data: Table | str | None) -> list[Config]:
    """Every combination of the listed values, for a table or a type of data.

    A key may be for only some of the listed algorithms or scores.
    """
    choices = {key: _values(key, value) for key, value in grid.items()}
    if math.prod(map(len, choices.values())) > MOST_CONFIGS:
        raise InputError(f"The grid has more than {MOST_CONFIGS:,} configurations.")
    combinations = [dict(zip(choices, values, strict=True)) for values in itertools.product(*choices.values())]
    types = [data_type_for(entries, data) if isinstance(data, Table) else data for entries in combinations]
    effective = list(map(effective_keys, combinations, types, strict=True))
    useless = set(choices).difference(*effective)
    return [
        Config.from_dict({key: value for key, value in entries.items() if key in keys or key in useless}, data_type)
        for entries, keys, data_type in zip(combinations, effective, types, strict=True)
    ]


def resolve(
    configs: Any,
    table: Table,
    latent: bool,
    stock: bool,
    seed: int,
    fit: Callable[[Config], Config] = lambda config: config,
) -> list[Config]:
    """The distinct configurations of a run, checked against its data and completed with its options.

    `fit` suits each to the Tetrad in use.
    """
    is_single = isinstance(configs, str | Mapping | Config | Graph) or not isinstance(configs, Iterable)
    resolved = []
    for item in [configs] if is_single else configs:
        for grid in _grids(item, table, latent, stock):
            for config in expand(grid, table):
                is_unsuited = table.is_summary and config.needs_rows and isinstance(item, str)
                if (stock and not config.has_stock) or is_unsuited:
                    continue
                try:
                    resolved.append(completed(fit(config), table, latent, stock, seed))
                except NotInJar:
                    if not isinstance(item, str):
                        raise
    if not resolved:
        raise InputError("There is no configuration to try" + (" that Tetrad has in stock." if stock else "."))
    return _labelled_apart(list(dict.fromkeys(resolved)))


def _labelled_apart(configs: list[Config]) -> list[Config]:
    """Users' graphs that share a label are numbered."""
    uses, seen = Counter(config.label for config in configs), Counter[str]()
    apart = []
    for config in configs:
        seen[config.label] += 1
        name = f"{config.settings.get('name', '')} #{seen[config.label]}".lstrip()
        apart.append(config.replace(name=name) if uses[config.label] > 1 else config)
    return apart


def completed(config: Config, table: Table, latent: bool, stock: bool, seed: int) -> Config:
    """The configuration with the run's options written in, so that it alone repeats its graph."""
    if latent and not config.searches:
        config = config.replace(latent=True)
    if config.latent and not latent:
        raise InputError(f"{config.algorithm} allows hidden confounders: pass latent=True (--latent) to use it.")
    if latent and not config.latent:
        raise InputError(
            f"{config.algorithm} assumes that there is no hidden confounder, so it cannot run with latent=True. "
            "Choose from the FCI family."
        )
    _check_columns(config, table)
    if table.is_summary and config.needs_rows:
        raise InputError(f"{config.label} needs the observations. A covariance matrix serves linear searches only.")
    if table.experiments and latent:
        raise InputError("interventions= (--interventions) cannot go with latent=True. Pass context= alone.")
    if table.experiments and (config["stock"] or config.kind.startswith("cyclic") or config.entry.takes_targets):
        raise InputError(f"interventions= (--interventions) cannot go with {config.label}. Pass context= alone.")
    if config.is_random and "seed" not in config.settings:
        config = config.replace(seed=seed)
    return Config.from_dict(config.to_dict() | {"stock": True}) if stock else config


def _check_columns(config: Config, table: Table) -> None:
    entry, names = config.entry, table.names
    if entry.takes_graph:
        for name in (name for a, _, b in config["graph"] for name in (a, b)):
            if name not in names:
                raise unknown("variable in the given graph", name, names)
    if entry.takes_targets:
        for name in config.settings.get("targets", ()):
            if name not in map(str, names):
                raise unknown("variable in targets", name, names)
    if entry.most_columns and len(names) > entry.most_columns:
        raise InputError(
            f"{config.algorithm} takes at most {entry.most_columns} variables, and there are {len(names):,}. "
            "Leave some out with ignore= (--ignore), or use boss."
        )
    if entry.needs_lags and not table.lagged:
        raise InputError(f"{config.algorithm} is for time series: pass lags= (--lags).")
    if entry.needs_lags and (uneven := series.incomplete(names, table.lagged)):
        raise InputError(
            f"{config.algorithm} needs every variable at every lag, and there is no such set for {quoted(uneven)}. "
            "Leave those out with ignore= (--ignore), or use fci."
        )


def _grids(item: Any, table: Table, latent: bool, stock: bool) -> list[Mapping[str, Any]]:
    if isinstance(item, str):
        if item not in PRESETS:
            raise unknown("grid", item, PRESETS)
        return list(PRESETS[item](table, latent, stock))
    if isinstance(item, Graph):
        return [{"algorithm": "given", "graph": item}]
    if isinstance(item, Config | Mapping):
        return [item.to_dict() if isinstance(item, Config) else item]
    raise InputError(f"configs takes {', '.join(map(repr, PRESETS))}, dicts or graphs, not {item!r}.")


def _values(key: str, value: Any) -> list[Any]:
    if key in LIST_KEYS or not isinstance(value, list | tuple | range | np.ndarray):
        return [value]
    if not len(value):
        raise InputError(f"The list of values for {key!r} is empty.")
    return list(value)
