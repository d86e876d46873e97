"""Choose a Tetrad algorithm and its settings by out-of-sample causal tuning."""

import logging
from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from tetrad_oct import metrics, simulate
    from tetrad_oct.api import estimate_effect, learn_graph, tune_with_tetrad
    from tetrad_oct.data.covariance import Covariance
    from tetrad_oct.data.reading.tables import read_table
    from tetrad_oct.effects.effect import Effect
    from tetrad_oct.errors import GraphWarning, InputError, SearchError
    from tetrad_oct.graphs.graph import Graph
    from tetrad_oct.knowledge.knowledge import Knowledge
    from tetrad_oct.result import Result, load_result
    from tetrad_oct.search.configs.config import Config

__version__ = "0.1.0"

# Workers' tracebacks are logged, and show only once the user has set logging up.
logging.getLogger(__name__).addHandler(logging.NullHandler())

__all__ = [
    "Config",
    "Covariance",
    "Effect",
    "Graph",
    "GraphWarning",
    "InputError",
    "Knowledge",
    "Result",
    "SearchError",
    "estimate_effect",
    "learn_graph",
    "load_result",
    "metrics",
    "read_table",
    "simulate",
    "tune_with_tetrad",
]

# Names load on first use, so that workers and `--help` do not pay for pandas.
_HOMES = {
    "Config": "search.configs.config",
    "Covariance": "data.covariance",
    "Effect": "effects.effect",
    "Graph": "graphs.graph",
    "GraphWarning": "errors",
    "InputError": "errors",
    "Knowledge": "knowledge.knowledge",
    "Result": "result",
    "SearchError": "errors",
    "estimate_effect": "api",
    "learn_graph": "api",
    "load_result": "result",
    "read_table": "data.reading.tables",
    "tune_with_tetrad": "api",
}


def __getattr__(name: str) -> Any:
    if name in _HOMES:
        return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
    if name in __all__:
        return import_module(f"{__name__}.{name}")
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
