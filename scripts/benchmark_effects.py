"""How well effects are estimated: `python scripts/benchmark_effects.py PART [--seeds N] [WORD ...]`.

`coverage` gives each simulation its true graph, `learned` gives it a default run's result, `dowhy` compares with DoWhy
on the same tables and sets, `nulls` counts false effects, and `time` times a long table. For DoWhy, add to the `peers`
extra with `pip install sympy`, and then `pip install --no-deps --ignore-requires-python dowhy`.
"""

import argparse
import logging
import sys
import tempfile
import warnings
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from itertools import permutations
from pathlib import Path

import generators
import numpy as np
import pandas as pd
from scipy.signal import lfilter
from scipy.special import expit
from sklearn.datasets import load_diabetes
from timing import timed_process

from tetrad_oct import Graph, Knowledge, estimate_effect, simulate, tune_with_tetrad

ROWS = 1000


@dataclass(frozen=True)
class Trial:
    """A table in which every other column but those in `options` confounds t and y."""

    data: pd.DataFrame
    truth: float
    """The effect of t, or of its last category against its first."""
    options: dict = field(default_factory=dict)

    @property
    def covariates(self):
        return [name for name in self.data if name not in ("t", "y", *self.options.values())]

    @property
    def graph(self):
        arrows = [(name, "-->", end) for name in self.covariates for end in "ty"]
        return Graph.from_edges([*self.covariates, "t", "y"], [*arrows, ("t", "-->", "y")])


def table(z, t, y, **more):
    return pd.DataFrame({f"z{at}": column for at, column in enumerate(z)} | {"t": t, "y": y} | more)


def gaussian(rng, rows, count=4):
    return 0.9 * rng.normal(size=(count, rows)) + 0.45 * rng.normal(size=rows)


@dataclass(frozen=True)
class Model:
    """Independent rows. `pull(z)` drives the treatment, and `mean(z, t)` is the outcome's mean or its log odds."""

    pull: Callable
    mean: Callable
    categories: int = 0
    is_binary: bool = False
    covariates: Callable = gaussian
    noise: Callable = lambda rng, z, t: rng.normal(size=len(t))
    rows: int = ROWS

    def __call__(self, rng):
        z = self.covariates(rng, self.rows)
        t = self._treatment(rng, z)
        y = self.mean(z, t) + (rng.logistic(size=self.rows) if self.is_binary else self.noise(rng, z, t))
        t = np.array(list("abc"))[t] if self.categories > 2 else t
        return Trial(table(z, t, (y > 0).astype(int) if self.is_binary else y), self.truth)

    @cached_property
    def truth(self):
        """By setting the treatment in a million rows."""
        rng, link = np.random.default_rng(0), expit if self.is_binary else np.asarray
        z = self.covariates(rng, 1_000_000)
        low, step = (0, self.categories - 1) if self.categories else (self._treatment(rng, z), 1e-5)
        change = float(np.mean(link(self.mean(z, low + step)) - link(self.mean(z, low))))
        return change if self.categories else change / step

    def _treatment(self, rng, z):
        if not self.categories:
            return self.pull(z) + rng.normal(size=z.shape[1])
        cuts = np.linspace(-0.7, 0.7, self.categories - 1) if self.categories > 2 else [0]
        return np.digitize(self.pull(z) + rng.logistic(size=z.shape[1]), cuts)


def clustered(rng, groups=50, sizes=20, is_binary=False, is_between=False, slopes=0.0):
    """Each group has an unmeasured level, which confounds unless it is treated whole, and may have its own effect."""
    counts = np.full(groups, sizes) if np.ndim(sizes) == 0 else rng.integers(*sizes, groups)
    group = np.repeat(np.arange(groups), counts)
    level, rows = rng.normal(size=groups)[group], len(group)
    z = gaussian(rng, rows, 2) + rng.normal(size=(2, groups))[:, group]
    if is_between:
        z[0] = rng.normal(size=groups)[group]
        t = 0.7 * z[0] + rng.logistic(size=groups)[group]
    else:
        t = 0.4 * z[0] + 0.5 * np.sin(z[1]) + 0.6 * level + rng.logistic(size=rows)
    t = (t > 0).astype(int) if is_binary or is_between else t
    effect = 0.5 + slopes * rng.normal(size=groups)[group]
    y = effect * t + z[0] + np.sin(z[1]) + level + rng.normal(size=rows)
    return Trial(table(z, t, y, site=group), 0.5, {"groups": "site"})


def series(rng, memory=0.8, trend=0.0, subjects=1):
    """Every column's noise remembers its past, and a trend may drive both the treatment and the outcome."""
    steps = ROWS // subjects
    z, first, second = lfilter([1], [1, -memory], rng.normal(size=(3, subjects, steps))).reshape(3, -1)
    day, drift = np.tile(np.arange(steps), subjects), np.repeat(rng.normal(size=subjects), steps)
    drift = drift + trend * day / steps
    t = 0.6 * z + first + drift
    data = table([z], t, 0.5 * t + z + second + drift, day=day)
    if subjects == 1:
        return Trial(data, 0.5, {"time": "day"})
    return Trial(data.assign(subject=np.repeat(np.arange(subjects), steps)), 0.5, {"time": "day", "groups": "subject"})


def with_gaps(model, column, by, **options):
    """About a third of `column` is missing, the more often the greater `by` is."""

    def make(rng):
        trial = model(rng)
        data = trial.data
        is_gap = rng.random(len(data)) < expit((data[by] - data[by].mean()) / data[by].std() - 0.8)
        return replace(trial, data=data.assign(**{column: data[column].mask(is_gap)}), options=options)

    return make


def line(z):
    return 0.6 * z[0] - 0.4 * z[1] + 0.4 * z[2]


def curve(z):
    return np.sin(2 * z[0]) + 0.7 * np.abs(z[1]) + 0.5 * np.tanh(z[2] * z[3]) - 0.6


def step(z):
    return 1.0 * (z[0] > 0.5) - 1.0 * ((z[1] > 0) & (z[2] < 0.3))


def skewed(rng, rows):
    return np.exp(0.7 * gaussian(rng, rows))


def friedman(z):
    return 2 * np.sin(np.pi * z[0] * z[1]) + 4 * (z[2] - 0.5) ** 2 + 2 * z[3] + z[4] - 2.9


def network(z):
    rng = np.random.default_rng(5)
    return rng.normal(size=8) @ np.tanh(rng.normal(0, 0.7, (8, len(z))) @ z + rng.normal(size=(8, 1))) / 2


def hinges(z):
    rng = np.random.default_rng(11)
    inner = rng.normal(0, 0.5, (12, len(z))) @ z + rng.normal(0, 0.5, (12, 1))
    return rng.normal(0, 0.4, 12) @ (np.maximum(inner, 0) - 0.5)


def patients(rng, rows):
    """Ten real, correlated measurements of diabetes patients, drawn with replacement."""
    z = load_diabetes().data.T
    return (z / z.std(axis=1, keepdims=True))[:, rng.integers(z.shape[1], size=rows)]


LINEAR = Model(line, lambda z, t: 0.5 * t + z.sum(axis=0))
CURVED = Model(curve, lambda z, t: 0.5 * t + 2 * curve(z) + z[3])
VARYING = Model(line, lambda z, t: t * (1 + z[0] + 0.5 * z[1] ** 2) + z.sum(axis=0), 2)
DESIGNED_ON = {
    "linear": LINEAR,
    "linear, 100 rows": replace(LINEAR, rows=100),
    "linear, binary treatment": replace(LINEAR, categories=2),
    "linear, three categories": replace(LINEAR, categories=3),
    "logistic outcome": replace(LINEAR, is_binary=True),
    "logistic outcome, binary treatment": replace(LINEAR, categories=2, is_binary=True),
    "curves": CURVED,
    "curves, binary treatment": replace(CURVED, categories=2),
    "steps": Model(step, lambda z, t: 0.5 * t + 2 * step(z)),
    "tanh network": Model(network, lambda z, t: 0.5 * t + 1.5 * network(z), covariates=partial(gaussian, count=5)),
    "effect that varies, binary treatment": VARYING,
    "effect that varies, numeric treatment": Model(
        line, lambda z, t: t * (1 + 0.5 * z[0]) + z.sum(axis=0), covariates=skewed
    ),
    "50 groups": clustered,
    "10 groups with their own effects": partial(clustered, groups=10, sizes=50, slopes=0.3),
    "40 groups treated whole": partial(clustered, groups=40, is_between=True),
    "series": series,
    "gaps in the outcome": with_gaps(VARYING, "y", "z0"),
    "gaps in a confounder, by another": with_gaps(VARYING, "z1", "z0"),
    "gaps in a confounder, by the outcome": with_gaps(LINEAR, "z0", "y"),
}
FRIEDMAN = Model(friedman, lambda z, t: 0.5 * t + 2 * friedman(z), covariates=lambda rng, rows: rng.random((6, rows)))
HINGES = Model(hinges, lambda z, t: 0.5 * t + hinges(z) + hinges(z[::-1]), covariates=partial(gaussian, count=6))
HELD_OUT = {
    "linear, 15 confounders, heavy tails": Model(
        lambda z: z.sum(axis=0) / 8,
        lambda z, t: 0.5 * t + z[::2].sum(axis=0),
        covariates=partial(gaussian, count=15),
        noise=lambda rng, z, t: rng.standard_t(3, len(t)),
        rows=500,
    ),
    "linear, rare treatment, unequal noise": Model(
        lambda z: 0.7 * line(z) - 2.3,
        LINEAR.mean,
        2,
        noise=lambda rng, z, t: (1 + 2 * t) * rng.normal(size=len(t)),
    ),
    "Friedman's function": FRIEDMAN,
    "Friedman's function, three categories": replace(FRIEDMAN, categories=3),
    "ReLU network": HINGES,
    "ReLU network, both binary": replace(HINGES, categories=2, is_binary=True),
    "skewed confounders, logarithms": Model(
        lambda z: np.log(z[0] * z[1]) / 2,
        lambda z, t: t * np.sqrt(z[2]) + 2 * np.log(z[0] + z[1]),
        2,
        covariates=skewed,
    ),
    "real confounders": Model(
        lambda z: 0.5 * np.maximum(z[2], z[3]) + 0.3 * z[0] * z[1] - 0.3,
        lambda z, t: t * (0.5 + 0.3 * z[8]) + np.maximum(z[2], z[3]) + 0.5 * z[0] * z[1] + z[6],
        2,
        covariates=patients,
    ),
    "30 unequal groups, binary treatment": partial(clustered, groups=30, sizes=(5, 60), is_binary=True, slopes=0.3),
    "300 groups of three": partial(clustered, groups=300, sizes=3),
    "24 unequal groups treated whole": partial(clustered, groups=24, sizes=(5, 60), is_between=True),
    "random walks with a trend": partial(series, memory=1, trend=10),
    "40 short series with a trend": partial(series, memory=0.6, trend=3, subjects=40),
    "curves, gaps in a confounder": with_gaps(replace(CURVED, categories=2), "z0", "t"),
}


def among_others(pull, push, effect, categories=0):
    """z0 confounds with these strengths, beside a plain confounder and two columns that matter little."""
    return Model(lambda z: pull * z[0] + 0.5 * z[1], lambda z, t: effect * t + push * z[0] + z[1] + z[2], categories)


LEARNED = {
    "no effect": among_others(0.6, 0.6, 0),
    "no effect, curves": Model(curve, lambda z, t: 2 * curve(z) + z[3], 2),
    "no effect, a confounder weak on the outcome": among_others(1.2, 0.1, 0),
    "a confounder weak on the outcome": among_others(1.2, 0.1, 0.4),
    "a weak effect": among_others(0.6, 0.6, 0.15, 2),
}


def last(found):
    return list(found.values())[-1] if isinstance(found, dict) else found


def answer(trial, source=None):
    """The error of the estimate, and whether the interval covers; NaN if there is no estimate."""
    effect = estimate_effect(trial.data, source or trial.graph, "t", "y", **trial.options)
    if not effect.identified:
        return np.nan, np.nan
    low, high = last(effect.interval)
    return last(effect.estimate) - trial.truth, low - 1e-9 <= trial.truth <= high + 1e-9


def cells(answers):
    errors, covers = np.array(answers, dtype=float).T
    lacking = f", {count} refused" if (count := np.isnan(errors).sum()) else ""
    return f"{np.nanmean(covers):.1%}{lacking} | {np.nanmean(errors):+.3f} | {np.sqrt(np.nanmean(errors**2)):.3f}"


def coverage(trials):
    return cells([answer(trial) for trial in trials])


def learned(trials):
    answers = []
    for trial in trials:
        knowledge = Knowledge(tiers=[trial.covariates, ["t"], ["y"]])
        result = tune_with_tetrad(trial.data, knowledge=knowledge, progress=False, n_jobs=1)
        answers.append([answer(trial, result), answer(trial, result.graph)])
    return " | ".join(map(cells, zip(*answers, strict=True)))


def dowhy(trials):
    """DoWhy's linear regression, on the set that it finds in the same graph."""
    from dowhy import CausalModel

    logging.disable(logging.WARNING)
    answers = []
    for trial in trials:
        data = trial.data.dropna().replace({"t": {"a": 0, "b": np.nan, "c": 1}}).dropna().astype(float)
        model = CausalModel(data, "t", "y", graph=trial.graph.to_networkx())
        estimand = model.identify_effect(method_name="maximal-adjustment")
        assert set(estimand.get_backdoor_variables()) == set(
            trial.graph.adjustment_set("t", "y", efficient=True).variables
        )
        found = model.estimate_effect(estimand, method_name="backdoor.linear_regression", effect_modifiers=[])
        low, high = np.ravel(found.get_confidence_intervals())
        answers.append([answer(trial), (found.value - trial.truth, low <= trial.truth <= high)])
    return " | ".join(map(cells, zip(*answers, strict=True)))


def nulls(seeds):
    """Every pair with no effect, given a default run with no knowledge."""
    print("| Generator | Pairs | Given an effect | Left open |\n|---|---:|---:|---:|")
    for make in (generators.non_gaussian, generators.logistic, generators.saturation, generators.mixture):
        effects = []
        for data, dag in map(make, seeds):
            result = tune_with_tetrad(data, progress=False, n_jobs=1)
            pairs = [(x, y) for x, y in permutations(dag.nodes, 2) if x not in dag.possible_ancestors(y)]
            effects += [estimate_effect(data, result, *pair) for pair in pairs[:: len(pairs) // 20]]
        wrong = np.mean([each.identified and not each.interval[0] <= 0 <= each.interval[1] for each in effects])
        left_open = np.mean([not each.identified for each in effects])
        print(f"| {make.__name__} | {len(effects)} | {wrong:.1%} | {left_open:.0%} |", flush=True)


def times():
    """Each as a whole process, beside a default run on the usual table."""

    def seconds(*arguments):
        return timed_process([sys.executable, "-m", "tetrad_oct", *map(str, arguments)]).seconds

    long = replace(CURVED, covariates=partial(gaussian, count=10), rows=100_000)
    with tempfile.TemporaryDirectory() as scratch:
        data, graph, run = (Path(scratch) / name for name in ("data.csv", "graph.txt", "run"))
        simulate.linear_gaussian(10, 15, ROWS).data.to_csv(data, index=False)
        seconds("tune", data, "-q")  # The first run compiles.
        usual = seconds("tune", data, "-q")
        print(f"The usual table takes {usual:.1f} s.\n\n| Treatment | Given | Time | Times the usual table's |")
        print("|---|---|---:|---:|")
        for name, categories in {"a number": 0, "two categories": 2, "three categories": 3}.items():
            trial = replace(long, categories=categories)(np.random.default_rng(0))
            trial.data.to_csv(data, index=False)
            trial.graph.write(graph)
            knowledge, folder = Knowledge(tiers=[trial.covariates, ["t"], ["y"]]), run / name
            tune_with_tetrad(trial.data[:2000], knowledge=knowledge, run_dir=folder, progress=False)
            for given, source in {"the true graph": graph, "a run": folder}.items():
                spent = seconds("effect", data, source, "--treatment=t", "--outcome=y")
                print(f"| {name} | {given} | {spent:.1f} s | {spent / usual:.1f} |", flush=True)


PARTS = {
    "coverage": (coverage, DESIGNED_ON | HELD_OUT, [""]),
    "learned": (learned, LEARNED, ["Result: ", "Its graph: "]),
    "dowhy": (dowhy, HELD_OUT | DESIGNED_ON, ["", "DoWhy: "]),
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=[*PARTS, "nulls", "time"])
    parser.add_argument("words", nargs="*", help="Run only the simulations with one of these words in their name.")
    parser.add_argument("--seeds", type=int, default=300)
    parser.add_argument("--first-seed", type=int, default=10_000, help="The estimator was designed on seeds from 0.")
    arguments = parser.parse_intermixed_args()
    if arguments.part == "time":
        return times()
    seeds = range(arguments.first_seed, arguments.first_seed + arguments.seeds)
    if arguments.part == "nulls":
        return nulls(seeds)
    measure, simulations, sources = PARTS[arguments.part]
    headings = [
        heading for source in sources for heading in (f"{source}covers" if source else "Covers", "Bias", "RMSE")
    ]
    print(f"| Simulation | {' | '.join(headings)} |\n|---|{'---:|' * len(headings)}")
    for name, make in simulations.items():
        if any(word in name for word in arguments.words or [""]):
            trials = (make(np.random.default_rng([seed, *name.encode()])) for seed in seeds)
            print(f"| {name[0].upper()}{name[1:]}{'*' * (name in HELD_OUT)} | {measure(trials)} |", flush=True)


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    main()
