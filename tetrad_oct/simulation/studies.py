"""Linear Gaussian data as studies really gather it: by subject, over time, at sites, in experiments and on scales.

Each simulator returns a `Simulation` whose `options` state the design. `variables`, `edges`, `rows`, `latents`, `dag`
and `random_state` are those of the other simulators, and each raises an `InputError` for a value out of range.
"""

import numpy as np
import pandas as pd

from tetrad_oct.arrays import Values
from tetrad_oct.errors import InputError, whole_number
from tetrad_oct.graphs.graph import Graph
from tetrad_oct.graphs.marks import Name, directed
from tetrad_oct.simulation.structure import DagSource, Latents, Simulation, families, observed_positions, start

_SLOPES = (0.3, 0.8)
_BURN_IN = 100
_STABLE = 0.97


def panel(
    variables: int = 8,
    edges: int = 8,
    rows: int = 1000,
    *,
    subjects: int = 50,
    latents: Latents = 0,
    dag: DagSource = None,
    random_state: int | None = 0,
) -> Simulation:
    """Repeated measures: each of the `subjects` shifts every variable by a lasting amount, and the shifts correlate.

    Example:
        >>> panel(subjects=20).options
        {'groups': 'subject'}
    """
    model = _Model(variables, edges, rows, latents, dag, random_state)
    subject = np.arange(rows) * whole_number("subjects", subjects, 2, rows) // rows
    shifts = model.rng.normal(size=(subjects, model.size)) + model.rng.normal(size=(subjects, 1))
    data = model.frame(model.solve(model.noise + shifts[subject]))
    return Simulation(data.assign(subject=subject + 1), model.dag, {"groups": "subject"})


def time_series(
    variables: int = 8,
    edges: int = 8,
    rows: int = 1000,
    *,
    memory: float = 0.8,
    lagged_edges: int = 0,
    latents: Latents = 0,
    dag: DagSource = None,
    random_state: int | None = 0,
) -> Simulation:
    """An autoregression. The noise of each variable keeps `memory` of its last value; 1 makes random walks.

    The DAG's edges act within a step. Given `lagged_edges` between variables a step apart, it is each variable itself
    that keeps `memory`, and the true graph has the lagged nodes X1:1, X2:1, ...

    Example:
        >>> time_series(lagged_edges=4).options
        {'time': 'time', 'lags': 1}
    """
    model = _Model(variables, edges, rows + _BURN_IN, latents, dag, random_state)
    size, names = model.size, model.dag.nodes
    if not 0 <= memory <= 1:
        raise InputError(f"memory must be a number from 0 to 1, not {memory!r}.")
    pairs = np.flatnonzero(~np.eye(size, dtype=bool))
    chosen = model.rng.choice(pairs, whole_number("lagged_edges", lagged_edges, 0, len(pairs)), replace=False)
    past, within = memory * np.eye(size), model.solve(np.eye(size))
    past.flat[chosen] = model.slopes(lagged_edges) / 2
    if lagged_edges:
        past *= _STABLE / max(np.abs(np.linalg.eigvals(past @ within)).max(), _STABLE)
    values, step = model.noise @ within, past @ within if lagged_edges else past
    for row in range(1, len(values)):
        values[row] += values[row - 1] @ step
    data = model.frame(values[_BURN_IN:]).assign(time=np.arange(rows) + 1)
    if not lagged_edges:
        return Simulation(data, model.dag, {"time": "time"})
    arcs = [(f"{names[a]}:1", names[b]) for a, b in np.argwhere(past).tolist()]
    hidden = [f"{name}:1" for name in model.dag.unmeasured]
    return Simulation(
        data, model.with_roots([f"{name}:1" for name in names], arcs, hidden), {"time": "time", "lags": 1}
    )


def sites(
    variables: int = 8,
    edges: int = 8,
    rows: int = 1000,
    *,
    count: int = 5,
    changed: int | None = None,
    latents: Latents = 0,
    dag: DagSource = None,
    random_state: int | None = 0,
) -> Simulation:
    """Pooled data from `count` sites, which shift and scale the noise of `changed` variables, by default half.

    Example:
        >>> len(sites(changed=3).dag.children("site"))
        3
    """
    model = _Model(variables, edges, rows, latents, dag, random_state)
    site, observed = np.arange(rows) * whole_number("count", count, 2, rows) // rows, observed_positions(model.dag)
    changed = len(observed) // 2 if changed is None else whole_number("changed", changed, 0, len(observed))
    columns, noise = model.rng.choice(observed, changed, replace=False), model.noise
    shifts, scales = model.rng.normal(size=(2, count, changed))
    noise[:, columns] = noise[:, columns] * np.exp(scales / 4)[site] + shifts[site]
    data = model.frame(model.solve(noise)).assign(site=[f"site {each + 1}" for each in site])
    truth = model.with_roots(["site"], [("site", model.dag.nodes[column]) for column in sorted(columns)])
    return Simulation(data, truth, {"context": "site"})


def experiments(
    variables: int = 8,
    edges: int = 8,
    rows: int = 1000,
    *,
    count: int = 3,
    latents: Latents = 0,
    dag: DagSource = None,
    random_state: int | None = 0,
) -> Simulation:
    """Equal shares of rows that are only observed, and of `count` experiments that each set one variable at random.

    Example:
        >>> experiments(count=1).options
        {'context': 'condition', 'interventions': {'set X6': ['X6']}}
    """
    model = _Model(variables, edges, rows, latents, dag, random_state)
    observed = observed_positions(model.dag)
    targets = sorted(model.rng.choice(observed, whole_number("count", count, 1, len(observed)), replace=False))
    condition, names = np.arange(rows) * (count + 1) // rows, [model.dag.nodes[target] for target in targets]
    is_set = np.array([-1, *targets])[condition, None] == np.arange(model.size)
    values = model.solve(model.noise + is_set * model.rng.normal(size=model.size), is_set)
    labels = ["observed", *(f"set {name}" for name in names)]
    interventions = {label: [name] for label, name in zip(labels[1:], names, strict=True)}
    return Simulation(
        model.frame(values).assign(condition=np.array(labels)[condition]),
        model.with_roots(["condition"], [("condition", name) for name in names]),
        {"context": "condition", "interventions": interventions},
    )


def scales(
    variables: int = 8,
    edges: int = 8,
    rows: int = 1000,
    *,
    points: int = 5,
    latents: Latents = 0,
    dag: DagSource = None,
    random_state: int | None = 0,
) -> Simulation:
    """Each variable is recorded only as a whole number from 1 to `points`, as a questionnaire's items are.

    Example:
        >>> sorted(set(scales(points=3).data["X1"]))
        [1, 2, 3]
    """
    model = _Model(variables, edges, rows, latents, dag, random_state)
    data = model.frame(model.solve(model.noise))
    cuts = np.linspace(-2, 2, whole_number("points", points, 2) + 1)[1:-1]
    data = data.apply(lambda column: 1 + np.searchsorted(cuts * column.std() + model.rng.uniform(-0.3, 0.3), column))
    return Simulation(data, model.dag, {"ordinal": list(data.columns)})


def counts(
    variables: int = 8,
    edges: int = 8,
    rows: int = 1000,
    *,
    latents: Latents = 0,
    dag: DagSource = None,
    random_state: int | None = 0,
) -> Simulation:
    """A frequency table of `rows` observations of two-valued variables, each a noisy threshold of its parents.

    Example:
        >>> int(counts(rows=5000).data["count"].sum())
        5000
    """
    model = _Model(variables, edges, rows, latents, dag, random_state)
    values = model.noise
    for node, parents in families(model.dag.marks):
        values[:, node] = np.sign(values[:, node] + values[:, parents] @ model.weights[parents, node])
    data = model.frame(np.where(values > 0, "yes", "no")).value_counts(sort=False).reset_index()
    return Simulation(data, model.dag, {"weights": "count"})


class _Model:
    """A DAG with a slope on each edge, and standard noise with a row for each observation."""

    def __init__(
        self, variables: int, edges: int, rows: int, latents: Latents, dag: DagSource, random_state: int | None
    ) -> None:
        self.dag, self.rng, noise_rng = start(variables, edges, rows, latents, dag, random_state)
        self.size, arcs = len(self.dag.nodes), directed(self.dag.marks)
        self.noise, self.weights = noise_rng.standard_normal((rows, self.size)), np.zeros(arcs.shape)
        self.weights[arcs] = self.slopes(int(arcs.sum()))

    def slopes(self, count: int) -> Values:
        return self.rng.uniform(*_SLOPES, count) * self.rng.choice([-1, 1], count)

    def solve(self, noise: Values, is_set: np.ndarray | None = None) -> Values:
        """The variables that this noise gives. A cell that is set is its noise alone."""
        values = noise.copy()
        for node, parents in families(self.dag.marks):
            follows = 1 if is_set is None else ~is_set[:, node]
            values[:, node] += follows * (values[:, parents] @ self.weights[parents, node])
        return values

    def frame(self, values: np.ndarray) -> pd.DataFrame:
        observed = observed_positions(self.dag)
        return pd.DataFrame(values[:, observed], columns=[self.dag.nodes[column] for column in observed])

    def with_roots(self, roots: list[str], arcs: list[tuple[str, Name]], hidden: list[str] | None = None) -> Graph:
        """The DAG with further nodes and their arcs."""
        nodes = [*self.dag.nodes, *roots]
        marks = Graph.from_edges(nodes, [*self.dag.edges(), *((a, "-->", b) for a, b in arcs)]).marks
        return Graph(nodes, marks, latent=False, unmeasured=[*self.dag.unmeasured, *(hidden or ())])
