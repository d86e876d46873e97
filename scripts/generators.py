"""Simulators for the accuracy benchmark that the package does not offer. Most break every model that it fits."""

import numpy as np
import pandas as pd

from tetrad_oct import simulate
from tetrad_oct.simulation.structure import families

ROWS = 1000


def standard(values):
    return (values - values.mean()) / values.std()


def drawn(mechanism, random_state, variables=10, edges=15, observe=lambda rng, values: values):
    """A table and its DAG. `mechanism(rng, weighted parents)` gives a node, and `observe` what is recorded of it."""
    dag = simulate.linear_gaussian(variables, edges, rows=1, random_state=random_state).dag
    rng, values = np.random.default_rng([random_state, 1]), np.zeros((variables, ROWS))
    for node, parents in families(dag.marks):
        weights = rng.uniform(0.4, 1.0, (len(parents), 1)) * rng.choice([-1, 1], (len(parents), 1))
        values[node] = standard(mechanism(rng, weights * values[parents]))
    return pd.DataFrame({name: observe(rng, column) for name, column in zip(dag.nodes, values, strict=True)}), dag


def _linear(rng, inputs):
    return inputs.sum(axis=0) + rng.uniform(0.5, 1) * rng.normal(size=ROWS)


def _any_noise(rng):
    shapes = [rng.uniform(size=ROWS), rng.exponential(size=ROWS), rng.laplace(size=ROWS), rng.gumbel(size=ROWS)]
    return standard(shapes[rng.integers(len(shapes))]) * rng.choice([-1, 1])


def non_gaussian(random_state):
    """Linear, with uniform, exponential, Laplace or Gumbel noise: LiNGAM's model."""
    return drawn(lambda rng, inputs: inputs.sum(axis=0) + rng.uniform(0.5, 1) * _any_noise(rng), random_state)


def random_curves(random_state):
    """Each node is a random smooth function of all its parents together, plus Gaussian noise."""

    def mechanism(rng, inputs):
        waves = np.cos(1.5 * rng.normal(size=(30, len(inputs))) @ inputs + rng.uniform(0, 2 * np.pi, (30, 1)))
        return rng.normal(size=30) @ waves / 4 + rng.uniform(0.3, 0.7) * rng.normal(size=ROWS)

    return drawn(mechanism, random_state)


def logistic(random_state):
    """Linear, but half of the nodes are binary with logistic chances."""

    def mechanism(rng, inputs):
        if rng.random() < 0.5:
            return _linear(rng, inputs)
        return (1.5 * inputs.sum(axis=0) + rng.uniform(-1, 1) + rng.logistic(size=ROWS) > 0).astype(float)

    return drawn(mechanism, random_state, observe=lambda rng, x: (x > 0).astype(int) if len(set(x)) == 2 else x)


def measurement_error(random_state):
    """Strong linear relations among skewed quantities, each recorded with an error of its own."""
    return drawn(
        lambda rng, inputs: inputs.sum(axis=0) + 0.4 * _any_noise(rng),
        random_state,
        edges=12,
        observe=lambda rng, x: x + rng.uniform(0.2, 0.5) * rng.normal(size=ROWS),
    )


def saturation(random_state):
    """Each node levels off at both ends, noise included, and is recorded with an error that grows with it."""

    def mechanism(rng, inputs):
        if not len(inputs):
            return rng.uniform(size=ROWS)
        return np.tanh(rng.uniform(1, 2) * (inputs.sum(axis=0) + rng.normal(0, 0.5) + 0.3 * rng.normal(size=ROWS)))

    return drawn(
        mechanism, random_state, 15, 18, lambda rng, x: (x - x.min() + 0.1) * np.exp(0.1 * rng.normal(size=ROWS))
    )


def unequal_variances(random_state):
    """The parents set the size of the noise as well as the mean."""

    def mechanism(rng, inputs):
        spread = np.exp(np.tanh(rng.normal(size=len(inputs)) @ inputs))
        return inputs.sum(axis=0) + 0.6 * spread * rng.normal(size=ROWS)

    return drawn(mechanism, random_state)


def mixture(random_state):
    """Four unnamed populations, which shift and scale the noise of about half of the nodes; all skewed."""
    population = np.random.default_rng([random_state, 2]).integers(4, size=ROWS)

    def mechanism(rng, inputs):
        shift, scale = rng.normal(size=(2, 4)) * (rng.random() < 0.5)
        return inputs.sum(axis=0) + 0.7 * (shift[population] + np.exp(scale / 3)[population] * rng.normal(size=ROWS))

    return drawn(mechanism, random_state, observe=lambda rng, x: np.exp(rng.uniform(0.2, 0.8) * x))


def interactions(random_state):
    """Each parent's effect depends on the next one's value, and on the noise."""

    def mechanism(rng, inputs):
        noise = rng.normal(size=ROWS)
        return (inputs * (1 + np.tanh(2 * np.roll(inputs, 1, axis=0) + noise / 2))).sum(axis=0) + 0.6 * noise

    return drawn(mechanism, random_state)


def rounded(random_state):
    """Linear, but each column is recorded in whole steps of its own size, and some have a floor."""

    def observe(rng, values):
        return np.round(np.maximum(values, rng.choice([-9, -9, -0.5])) * rng.choice([1.5, 3, 10, 100]))

    return drawn(_linear, random_state, observe=observe)


def counts(random_state):
    """Each node is a Poisson count whose rate its parents set."""

    def mechanism(rng, inputs):
        return rng.poisson(rng.uniform(2, 20) * np.exp(np.tanh(inputs.sum(axis=0) / 2))).astype(float)

    return drawn(mechanism, random_state, observe=lambda rng, x: np.round((x - x.min()) / np.diff(np.unique(x)).min()))


MISFITS = [measurement_error, saturation, unequal_variances, mixture, interactions, rounded, counts]

TREATMENTS = {
    "continuous": lambda urge: urge,
    "binary": lambda urge: (urge > 1).astype(int),
    "three-level": lambda urge: np.array(["none", "some", "much"])[np.digitize(urge, [-0.5, 1])],
}


def treated(kind, effect, random_state, rows=1500):
    """Two instruments and a treatment `t` with this effect on `y`. Where that is 0, a hidden cause drives both."""
    z1, z2, hidden, noise, other = np.random.default_rng(random_state).normal(size=(5, rows))
    t = TREATMENTS[kind](0.35 * (z1 + z2) + 0.65 * hidden + 1.4 * noise)
    dose = standard(t if kind != "three-level" else (t == "much") - 1.0 * (t == "none"))
    return pd.DataFrame({"z1": z1, "z2": z2, "t": t, "y": (effect * dose if effect else 0.6 * hidden) + other})


def _two_forms(rng, values):
    """Half of the columns are asked in one form and half in the other, and 6% of the rows answer both."""
    form, half = rng.random(len(values)), np.arange(values.shape[1]) % 2 == 0
    return ((form < 0.47)[:, None] & half) | ((form > 0.53)[:, None] & ~half)


GAPS = {
    "none": lambda rng, values: np.zeros(values.shape, dtype=bool),
    "40% at random": lambda rng, values: rng.random(values.shape) < 0.4,
    "two forms": _two_forms,
    "dropping out": lambda rng, values: rng.integers(2, 11, (len(values), 1)) <= np.arange(values.shape[1]),
    "by another column": lambda rng, values: (values[:, :1] > 0) & (np.arange(values.shape[1]) % 2 == 1),
}


def with_gaps(pattern, kind, random_state):
    """Eight independent columns of this kind, with gaps in one of the `GAPS`."""
    rng = np.random.default_rng(random_state)
    values = rng.normal(size=(ROWS, 8))
    table = pd.DataFrame(values).add_prefix("X")
    for name in table.columns[: {"continuous": 0, "mixed": 4, "discrete": 8}[kind]]:
        table[name] = pd.cut(table[name], [-9, -0.5, 0.5, 9], labels=[*"abc"], ordered=False)
    return table.mask(GAPS[pattern](rng, values))
