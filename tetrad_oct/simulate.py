"""Data from a known causal graph, to try methods on.

The models share their first arguments. A random DAG has `variables` observed nodes X1, X2, ...,
`latents` hidden ones L1, L2, ..., and `edges` edges among them all. Given your own `dag` (a Graph or
a path), `variables` and `edges` are not used, and `latents` names the nodes to hide or says how many.
The same `random_state` gives the same result, and the same DAG under every model.
"""

from collections.abc import Callable
from math import inf
from numbers import Real

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from tetrad_oct.arrays import Values
from tetrad_oct.errors import InputError, unknown, whole_number
from tetrad_oct.graphs.graph import Graph
from tetrad_oct.running.workers import pool as workers
from tetrad_oct.search.tetrad.simulators import simulate_mixed
from tetrad_oct.simulation import mechanisms
from tetrad_oct.simulation.mechanisms import Range
from tetrad_oct.simulation.resimulation import Resimulator, resimulate
from tetrad_oct.simulation.structure import (
    DagSource,
    Latents,
    Simulation,
    observed_positions,
    start,
)
from tetrad_oct.simulation.studies import counts, experiments, panel, scales, sites, time_series

__all__ = [
    "FUNCTIONS",
    "MODELS",
    "Resimulator",
    "Simulation",
    "conditional_gaussian",
    "counts",
    "discrete",
    "experiments",
    "lee_hastie",
    "linear_gaussian",
    "nonlinear",
    "panel",
    "resimulate",
    "scales",
    "sites",
    "time_series",
]

FUNCTIONS = tuple(mechanisms.NONLINEAR)
"""The names that `nonlinear` takes."""


def linear_gaussian(
    variables: int = 10,
    edges: int = 15,
    rows: int = 1000,
    *,
    latents: Latents = 0,
    dag: DagSource = None,
    random_state: int | None = 0,
    coefficients: Range = (0.1, 0.9),
    noise_variances: Range = (1.0, 1.0),
) -> Simulation:
    """Each variable is a weighted sum of its parents plus Gaussian noise.

    The sizes of the weights are uniform on `coefficients`, and their signs random.

    Returns a `Simulation`. Raises an `InputError` for a value out of range.

    Example:
        >>> linear_gaussian(variables=4, edges=3, rows=50).data.shape
        (50, 4)
    """
    graph, rng, noise_rng = start(variables, edges, rows, latents, dag, random_state)
    noise = noise_rng.standard_normal((len(graph.marks), rows))
    noise *= np.sqrt(rng.uniform(*_range("noise_variances", noise_variances), (len(noise), 1)))
    sizes = _range("coefficients", coefficients)
    return _simulation(graph, mechanisms.continuous(graph.marks, mechanisms.LINEAR, sizes, noise, rng))


def nonlinear(
    variables: int = 10,
    edges: int = 15,
    rows: int = 1000,
    *,
    latents: Latents = 0,
    dag: DagSource = None,
    random_state: int | None = 0,
    function: str = "tanh",
    coefficients: Range = (0.1, 0.9),
) -> Simulation:
    """Each variable is one of `FUNCTIONS` of its parents and of noise that is uniform on (-1, 1).

    Returns a `Simulation`. Raises an `InputError` for a value out of range.

    Example:
        >>> len(nonlinear(function="square").dag.edges())
        15
    """
    if function not in FUNCTIONS:
        raise unknown("function", function, FUNCTIONS)
    graph, rng, noise_rng = start(variables, edges, rows, latents, dag, random_state)
    noise = noise_rng.uniform(-1, 1, (len(graph.marks), rows))
    mechanism, sizes = mechanisms.NONLINEAR[function], _range("coefficients", coefficients)
    return _simulation(graph, mechanisms.continuous(graph.marks, mechanism, sizes, noise, rng))


def discrete(
    variables: int = 10,
    edges: int = 15,
    rows: int = 1000,
    *,
    latents: Latents = 0,
    dag: DagSource = None,
    random_state: int | None = 0,
    categories: tuple[int, int] = (2, 5),
) -> Simulation:
    """A Bayesian network with Dirichlet(0.5) tables. Each variable has a number of `categories` in range.

    Returns a `Simulation`. Raises an `InputError` for a value out of range.

    Example:
        >>> discrete(categories=(2, 2)).data["X1"].nunique()
        2
    """
    graph, rng, _ = start(variables, edges, rows, latents, dag, random_state)
    levels = rng.integers(*_category_range(categories), len(graph.marks), endpoint=True)
    return _simulation(graph, mechanisms.multinomial(graph.marks, levels, rows, rng), levels)


def conditional_gaussian(
    variables: int = 10,
    edges: int = 15,
    rows: int = 1000,
    *,
    latents: Latents = 0,
    dag: DagSource = None,
    random_state: int | None = 0,
    categories: tuple[int, int] = (2, 5),
    discrete_share: float = 0.5,
) -> Simulation:
    """Mixed data from Tetrad's conditional Gaussian simulator: a linear model per discrete parent value.

    Returns a `Simulation`. Raises an `InputError` for a value out of range.

    Example:
        >>> conditional_gaussian().data.select_dtypes("category").shape
        (1000, 5)
    """
    graph, rng, _ = start(variables, edges, rows, latents, dag, random_state)
    return _mixed("ConditionalGaussianSimulation", graph, rows, categories, discrete_share, rng)


def lee_hastie(
    variables: int = 10,
    edges: int = 15,
    rows: int = 1000,
    *,
    latents: Latents = 0,
    dag: DagSource = None,
    random_state: int | None = 0,
    categories: tuple[int, int] = (2, 5),
    discrete_share: float = 0.5,
) -> Simulation:
    """Mixed data from Tetrad's Lee and Hastie simulator: linear and multinomial logistic models.

    Returns a `Simulation`. Raises an `InputError` for a value out of range.

    Example:
        >>> lee_hastie(discrete_share=0.2).data.select_dtypes("category").shape
        (1000, 2)
    """
    graph, rng, _ = start(variables, edges, rows, latents, dag, random_state)
    return _mixed("LeeHastieSimulation", graph, rows, categories, discrete_share, rng)


MODELS: dict[str, Callable[..., Simulation]] = {
    "linear-gaussian": linear_gaussian,
    "nonlinear": nonlinear,
    "discrete": discrete,
    "conditional-gaussian": conditional_gaussian,
    "lee-hastie": lee_hastie,
    "panel": panel,
    "time-series": time_series,
    "sites": sites,
    "experiments": experiments,
    "scales": scales,
    "counts": counts,
}
"""Each model by its name on the command line."""


def _mixed(
    simulator: str, dag: Graph, rows: int, categories: tuple[int, int], share: float, rng: np.random.Generator
) -> Simulation:
    if not isinstance(share, Real) or not 0 <= share <= 1:
        raise InputError(f"discrete_share must be a number from 0 to 1, not {share!r}.")
    fewest, most = _category_range(categories)
    settings = {"minCategories": fewest, "maxCategories": most, "percentDiscrete": 100 * float(share)}
    seed = int(rng.integers(2**31))
    return _simulation(dag, *workers.call(simulate_mixed, simulator, dag.marks, int(rows), settings, seed))


def _simulation(dag: Graph, values: Values, levels: NDArray[np.intp] | None = None) -> Simulation:
    names, observed = dag.nodes, observed_positions(dag)
    if levels is None:
        return Simulation(pd.DataFrame(values[observed].T, columns=[names[v] for v in observed]), dag)
    columns = {names[v]: pd.Categorical(values[v].astype(int)) if levels[v] else values[v] for v in observed}
    return Simulation(pd.DataFrame(columns), dag)


def _range(name: str, ends: Range) -> Range:
    try:
        low, high = ends
        if 0 <= low <= high < inf and high > 0:
            return low, high
    except TypeError, ValueError:
        pass
    raise InputError(f"{name} must be a pair (low, high) with 0 <= low <= high and high > 0, not {ends!r}.")


def _category_range(categories: tuple[int, int]) -> tuple[int, int]:
    fewest, most = (whole_number("Each end of categories", end, 2) for end in _range("categories", categories))
    return fewest, most
