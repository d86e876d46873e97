"""Measures what `latent=True` says of confounding and adjustment, and how well the model check tells graphs apart."""

import argparse
import warnings
from itertools import permutations

import networkx as nx
import numpy as np
import pandas as pd
from generators import TREATMENTS, treated

from tetrad_oct import Graph, Knowledge, simulate, tune_with_tetrad

STRONG = {"coefficients": (0.5, 0.9)}
GRAPHS = {
    "14 edges": {"latents": 2, "edges": 14},
    "20 edges": {"latents": 4, "edges": 20},
    "14 strong edges": {"latents": 2, "edges": 14, **STRONG},
    "20 strong edges": {"latents": 4, "edges": 20, **STRONG},
}


def tuned(data, *configs, **options):
    return tune_with_tetrad(data, *configs, progress=False, n_jobs=1, **options)


def all_clears(seeds) -> None:
    tiers = Knowledge([["z1", "z2"], ["t"], ["y"]])
    for kind in TREATMENTS:
        for effect in (0, 0.3, 0.5):
            graphs = [tuned(treated(kind, effect, seed), latent=True, knowledge=tiers).graph for seed in seeds]
            cleared = sum(("t", "-->", "y") in graph.edges() for graph in graphs)
            print(f"{kind}, an effect of {effect}: t --> y in {cleared} of {len(seeds)} runs")


def is_valid(dag: nx.DiGraph, x, y, columns) -> bool:
    """The adjustment criterion (Shpitser, VanderWeele and Robins 2010)."""
    between = nx.descendants(dag, x) & (nx.ancestors(dag, y) | {y})
    forbidden = between.union(*(nx.descendants(dag, node) for node in between))
    rest = nx.restricted_view(dag, [], [(x, node) for node in between])
    return not forbidden & set(columns) and nx.is_d_separator(rest, {x}, {y}, set(columns))


def adjustment(seeds) -> None:
    for title, shape in GRAPHS.items():
        rows, marks = [], []
        for seed in seeds:
            data, truth = simulation = simulate.linear_gaussian(random_state=seed, **shape)
            graph, dag = tuned(data, latent=True).graph, nx.DiGraph([(a, b) for a, _, b in simulation.dag.edges()])
            dag.add_nodes_from(data)
            for x, y in permutations(data, 2):
                if x not in graph.possible_ancestors(y):
                    rows.append(("zero", not nx.has_path(dag, x, y)))
                elif (columns := graph.adjustment_set(x, y).variables) is not None:
                    rows.append(("set", is_valid(dag, x, y, columns)))
            marks += [("tail", nx.has_path(dag, a, b)) for a, mark, b in graph.edges() if mark == "-->"]
            marks += [("<->", edge in graph.edges()) for edge in truth.edges() if edge[1] == "<->"]
        shares = pd.DataFrame(rows + marks, columns=["what", "right"]).groupby("what")["right"].agg(["mean", "size"])
        print(f"{title}:", "; ".join(f"{what} {mean:.0%} of {size:.0f}" for what, (mean, size) in shares.iterrows()))


def passes(data, graph: Graph) -> bool:
    return tuned(data, [graph], latent=graph.latent).markov_check.passed


def model_check(seeds) -> None:
    for model, latents in ((simulate.linear_gaussian, 0), (simulate.nonlinear, 0), (simulate.linear_gaussian, 2)):
        for size in (10, 50):
            verdicts = []
            for seed in seeds:
                data, truth = each = model(size, size * 3 // 2, latents=latents, random_state=seed, **STRONG)
                seen = [edge for edge in each.dag.edges() if {edge[0], edge[2]} <= set(data)]
                lost = [seen[place] for place in np.random.default_rng(seed).permutation(len(seen))[:3]]
                fewer = Graph.from_edges(each.dag.nodes, [edge for edge in each.dag.edges() if edge not in lost])
                lacking = model(dag=fewer, latents=[node for node in fewer.nodes if node not in data], rows=1).graph
                verdicts.append((passes(data, truth), not passes(data, lacking)))
            passed, failed = np.sum(verdicts, axis=0)
            print(f"{model.__name__}({size}, latents={latents}): {passed} pass and {failed} fail, of {len(seeds)}")


SECTIONS = {section.__name__: section for section in (all_clears, adjustment, model_check)}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sections", nargs="*", help=", ".join(SECTIONS))
    parser.add_argument("--first-seed", type=int, default=0)
    parser.add_argument("--runs", type=int, default=20)
    options = parser.parse_args()
    warnings.simplefilter("ignore")
    for name in options.sections or SECTIONS:
        SECTIONS[name](range(options.first_seed, options.first_seed + options.runs))
