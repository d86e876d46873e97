"""Measures how well the probabilities direct edges, and how the default fares on tables that break its models.

It needs the `peers` extra, and shares its saved graphs with benchmark_outside.py.
"""

import argparse
import warnings
from functools import partial

import generators
import numpy as np
import pandas as pd
from benchmark_outside import METHODS, counts, found
from outside import Case, cases

from tetrad_oct import simulate


def drawn(make, seed: int):
    table, graph = simulation = make(random_state=seed)
    return table, {(a, b) for a, _, b in getattr(simulation, "dag", graph).edges()}


def simulated(make, seeds) -> list[Case]:
    return [Case(make.__name__, str(seed), partial(drawn, make, seed), has_graph=True) for seed in seeds]


def errors(record: dict, by_chances: bool = False) -> int:
    """The pairs that differ from the true DAG. An edge with no direction is one of them."""
    known, edges = {tuple(arc) for arc in record["known"]}, record["edges"]
    if by_chances:
        edges = [(a, "-->", b) if p >= 0.5 else (b, "-->", a) for a, b, is_in, _, p in record["chances"] if is_in]
    pairs = {frozenset(arc) for arc in known} | {frozenset((a, b)) for a, _, b in edges}
    return len(pairs) - sum(mark == "-->" and (a, b) in known for a, mark, b in edges)


def show(title: str, rows: list[dict]) -> None:
    table = pd.DataFrame(rows)
    print(f"{title}:", "; ".join(f"{name} {each.mean():.1f} ± {each.sem():.1f}" for name, each in table.items()))


def directions(title: str, chosen: list[Case]) -> None:
    rows = []
    for case in chosen:
        ours, theirs = (found(case, name, METHODS[name]) for name in ("default", "DirectLiNGAM"))
        rows.append({"graph": errors(ours), "probabilities": errors(ours, True), "DirectLiNGAM": errors(theirs)})
    show(f"Errors against the true DAG, {title}, {len(chosen)} tables", rows)


def open_edges(chosen: list[Case]) -> None:
    leanings = []
    for record in (found(case, "default", METHODS["default"]) for case in chosen):
        undirected = {(a, b) for a, mark, b in record["edges"] if mark == "---"}
        leanings += [abs(p - 0.5) for a, b, _, _, p in record["chances"] if (a, b) in undirected]
    print(f"Linear Gaussian: {len(leanings)} open edges lie {np.mean(leanings):.2f} from one half on average")


def misfits(seeds) -> None:
    for make in (*generators.MISFITS, generators.logistic):
        rows = [
            {name: counts(found(case, name, METHODS[name]))["errors"] for name in ("default", "BOSS", "empty")}
            for case in simulated(make, seeds)
        ]
        show(f"Wrong and missed pairs, {make.__name__}", rows)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=10)
    warnings.simplefilter("ignore")
    seeds = range(parser.parse_args().seeds)
    directions("linear non-Gaussian", simulated(generators.non_gaussian, seeds))
    directions("Gaussian processes", [case for case in cases() if case.family.startswith("gp")])
    open_edges(simulated(simulate.linear_gaussian, seeds))
    misfits(seeds)
