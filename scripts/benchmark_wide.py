"""Times the default run on wide and long tables, as a whole process from cold. The section `flop` needs `peers`."""

import argparse
import sys
import tempfile
from pathlib import Path

import numpy as np
from timing import timed_process

from tetrad_oct import Graph, load_result, metrics, simulate

_FLOP = """
import sys, time, flopsearch, numpy, pandas
values = pandas.read_parquet(sys.argv[1]).to_numpy()
started = time.perf_counter()
found = flopsearch.flop(values, 2.0, restarts=20)
print(time.perf_counter() - started)
numpy.save(sys.argv[2], found)
"""


def run(folder: Path, model, variables: int, edges: int, rows: int, seed: int, **shape):
    """The seconds and the SHD of a default run, and the truth. The table stays in `folder`."""
    data, truth = model(variables, edges, rows, random_state=seed, **shape)
    data.to_parquet(folder / "data.parquet")
    with tempfile.TemporaryDirectory() as out:
        flags = ["--quiet", "-o", out, *["--latent"] * ("latents" in shape)]
        cost = timed_process([sys.executable, "-m", "tetrad_oct", "tune", str(folder / "data.parquet"), *flags])
        # A column that the audit set aside counts as a node with no edges.
        shd = metrics.shd(truth, Graph.from_edges(truth.nodes, load_result(out).graph.edges(), truth.latent))
    name = model.__name__ + " with latents" * ("latents" in shape)
    print(f"{name}, {variables} x {rows}, {edges} edges: {cost.seconds:.1f} s, {cost.gigabytes:.1f} GB, SHD {shd}")
    return cost.seconds, shd, truth


def flop(folder: Path, seed: int) -> None:
    totals = np.zeros(4)
    for variables, edges in [(50, 75), (50, 200), (100, 150), (100, 300), (250, 500), (250, 1000)]:
        seconds, shd, truth = run(folder, simulate.linear_gaussian, variables, edges, 1000, seed)
        paths = [str(folder / name) for name in ("data.parquet", "flop.npy")]
        its_seconds = float(timed_process([sys.executable, "-c", _FLOP, *paths]).output)
        found, names = np.load(paths[1]), truth.nodes
        arcs = [(names[a], "-->", names[b]) for a, b in np.argwhere(found == 1)]
        lines = [(names[a], "---", names[b]) for a, b in np.argwhere(np.triu(found) == 2)]
        its_shd = metrics.shd(truth, Graph.from_edges(names, arcs + lines))
        print(f"  FLOP's search alone: {its_seconds:.1f} s, SHD {its_shd}", flush=True)
        totals += seconds, its_seconds, shd, its_shd
    print(f"In all, {totals[0] / totals[1]:.2f} times FLOP's time and {totals[2] / totals[3]:.2f} times its SHD")


def kinds(folder: Path, seed: int) -> None:
    for variables in (50, 100, 250):
        shape = variables, variables * 3 // 2, 1000, seed
        for model in (simulate.discrete, simulate.lee_hastie):
            run(folder, model, *shape)
        run(folder, simulate.nonlinear, *shape, function="abs")
        run(folder, simulate.linear_gaussian, *shape, latents=variables // 10)


def large(folder: Path, seed: int) -> None:
    for variables, rows in [(1000, 1000), (5000, 500), (20, 100_000), (20, 1_000_000)]:
        run(folder, simulate.linear_gaussian, variables, variables * 3 // 2, rows, seed)


SECTIONS = {section.__name__: section for section in (flop, kinds, large)}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sections", nargs="*", help=", ".join(SECTIONS))
    parser.add_argument("--seed", type=int, default=11)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        for section in options.sections or SECTIONS:
            SECTIONS[section](Path(scratch), options.seed)
