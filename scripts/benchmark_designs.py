"""False and found edges under each study design: `python scripts/benchmark_designs.py [--seeds 10] [DESIGN ...]`.

Each design is run with no true edges, and with 8. "Independent rows" is the yardstick for power.
"""

import argparse
import warnings

import numpy as np
import pandas as pd

from tetrad_oct import Covariance, simulate, tune_with_tetrad

DESIGN_NODES = {"site", "condition"}


def stated(simulator, **settings):
    def make(edges, seed):
        found = simulator(8, edges, random_state=seed, **settings)
        return found.data, found.dag, found.options

    return make


def changed(make, change=lambda data, rng: data, **options):
    """The design with its table changed, and with only these options."""

    def remake(edges, seed):
        data, truth, _ = make(edges, seed)
        return change(data, np.random.default_rng(seed)), truth, options

    return remake


def independent(edges, seed, rows=1000):
    found = simulate.linear_gaussian(8, edges, rows, random_state=seed, coefficients=(0.3, 0.8))
    return found.data, found.dag, {}


def with_trends(data, rng):
    moment = np.linspace(0, 1, len(data))[:, None]
    season = np.sin(2 * np.pi * np.arange(len(data))[:, None] / 12 + rng.uniform(0, 6, 8))
    return data + moment * rng.normal(0, 4, 8) + season


def with_subject_columns(data, rng):
    """Two more columns, constant within subjects and related to nothing."""
    subject = data["subject"].to_numpy()
    return data.assign(age=rng.normal(size=subject.max() + 1)[subject], arm=rng.integers(2, size=1001)[subject])


def series_by_subject(edges, seed):
    found = simulate.time_series(8, edges, random_state=seed)
    subject, rng = np.arange(1000) // 25, np.random.default_rng(seed)
    data = found.data.drop(columns="time") + rng.normal(0, 2, (40, 8))[subject]
    return data.assign(subject=subject, visit=np.arange(1000) % 25).sample(frac=1, random_state=0), found.dag, {}


def with_gaps(data, rng):
    dated = data.assign(time=pd.date_range("2020-01-01", periods=len(data)))
    return dated[rng.random(len(data)) > 0.05].sample(frac=1, random_state=0)


def untimed(data, rng):
    return data.drop(columns="time")


def numbered_sites(data, rng):
    return data.assign(site=pd.factorize(data["site"])[0] + 1).sample(frac=1, random_state=0)


def stacked(data, rng):
    """Five populations one after another, with their own means and no column to name them."""
    return data + rng.normal(0, 1.5, (5, 8))[np.arange(len(data)) * 5 // len(data)] * data.std().to_numpy()


def binary(data, rng):
    return data.apply(lambda column: column > column.median() if column.name.startswith("X") else column)


panel, series, walks = stated(simulate.panel), stated(simulate.time_series), stated(simulate.time_series, memory=1)
DESIGNS = {
    "independent rows": independent,
    "sorted rows": changed(independent, lambda data, rng: data.sort_values("X3")),
    "pasted five times": changed(independent, lambda data, rng: pd.concat([data] * 5)),
    "20 subjects by 50": stated(simulate.panel, subjects=20),
    "250 subjects by 4": stated(simulate.panel, subjects=250),
    "subjects, unasked": changed(panel),
    "subjects with constant columns": changed(stated(simulate.panel, subjects=20), with_subject_columns),
    "subjects, binary columns": changed(panel, binary),
    "subjects with lags": changed(stated(simulate.panel, subjects=125), lags=1),
    "AR(0.8), unasked": changed(series, untimed),
    "AR(0.8), binary columns": changed(series, binary),
    "random walks, unasked": changed(walks, untimed),
    "random walks, shuffled dates with gaps": changed(walks, with_gaps),
    "trends and seasons, unasked": changed(independent, with_trends),
    "trends and seasons with lags": changed(independent, with_trends, lags=1),
    "subjects with time, shuffled": series_by_subject,
    "stacked populations, unasked": changed(independent, stacked),
    "stacked populations, binary columns": changed(changed(independent, stacked), binary),
    "5 sites": stated(simulate.sites),
    "30 sites": stated(simulate.sites, count=30, changed=8),
    "12 sites as plain numbers": changed(stated(simulate.sites, count=12), numbered_sites),
    "3 experiments": stated(simulate.experiments),
    "five-point scales, unasked": changed(stated(simulate.scales)),
    "frequency table, unasked": changed(stated(simulate.counts)),
    "covariance matrix": changed(independent, lambda data, rng: Covariance(data.cov(), rows=len(data))),
}


def pairs(graph):
    """The pairs of different variables that the graph joins, at whatever lag."""
    joined = {frozenset(str(name).split(":")[0] for name in (a, b)) for a, _, b in graph.edges()}
    return {pair for pair in joined if len(pair) == 2}


def measure(make, edges, seed):
    data, truth, options = make(edges, seed)
    found, real = pairs(tune_with_tetrad(data, progress=False, **options).graph), pairs(truth)
    among = {pair for pair in real if not pair & DESIGN_NODES}
    return len(found - real), len(found & among) / max(len(among), 1)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("designs", nargs="*", help="Run only the designs with one of these words in their name.")
    parser.add_argument("--seeds", type=int, default=10)
    parser.add_argument("--first-seed", type=int, default=0)
    arguments = parser.parse_args()
    seeds = range(arguments.first_seed, arguments.first_seed + arguments.seeds)
    print("| Design | False edges, none true | False edges, 8 true | True edges found |\n|---|---:|---:|---:|")
    for name, make in DESIGNS.items():
        if any(word in name for word in arguments.designs or [""]):
            null, real = (np.mean([measure(make, edges, seed) for seed in seeds], axis=0) for edges in (0, 8))
            print(f"| {name[0].upper()}{name[1:]} | {null[0]:.1f} | {real[0]:.1f} | {real[1]:.0%} |", flush=True)


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    main()
