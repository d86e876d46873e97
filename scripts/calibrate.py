"""Fits the weights of the edge probabilities on the design tables, or draws their calibration on the other tables.

`fit` prints the weights for inference/probabilities.py and search/leanings.py. It needs the `peers` extra.
"""

import argparse
import pickle
import warnings
from collections.abc import Iterator
from functools import partial
from unittest.mock import patch

import generators
import matplotlib.pyplot as plt
import networkx as nx
import numpy as np
import pandas as pd
from datasets import ROOT, WORK
from outside import cases
from sklearn.linear_model import LogisticRegression

from tetrad_oct import simulate, tune_with_tetrad
from tetrad_oct.inference import evidence, probabilities
from tetrad_oct.knowledge.constraints import Constraints

SIMULATORS = {
    "linear": simulate.linear_gaussian,
    "short": partial(simulate.linear_gaussian, rows=250),
    "wide": partial(simulate.linear_gaussian, variables=30, edges=45),
    "discrete": simulate.discrete,
    "conditional-gaussian": simulate.conditional_gaussian,
    "lee-hastie": simulate.lee_hastie,
    **{name: partial(simulate.nonlinear, function=name) for name in ("tanh", "square", "product")},
}
BINS = np.linspace(0, 1, 6)


def drawn(simulator, seed, **shape):
    table, graph = simulation = simulator(random_state=seed, **shape)
    return table, {(a, b) for a, _, b in getattr(simulation, "dag", graph).edges()}


def tables(for_design: bool) -> Iterator[tuple]:
    """For each table its source, family and name, how to load it, whether its whole graph is known, and `latent`."""
    for case in cases():
        if case.for_design == for_design:
            yield "outside", case.family, case.name, case.load, case.has_graph, False
    ours = [generators.non_gaussian, generators.logistic, generators.random_curves, *generators.MISFITS]
    for seed in range(100 * for_design, 100 * for_design + 4):
        for name, simulator in (SIMULATORS | {each.__name__: each for each in ours}).items():
            yield "simulated", name, seed, partial(drawn, simulator, seed), True, False
        for name in ("linear", "discrete", "lee-hastie", "tanh"):
            for edges in (14, 20):
                load = partial(drawn, SIMULATORS[name], seed, latents=4, edges=edges)
                yield "latent", name, f"{seed}-{edges}", load, True, True


def signed(load, has_graph: bool, latent: bool) -> tuple:
    """The signs that a default run gathers, and the truth about each of their pairs."""
    table, arcs = load()
    with patch.object(evidence, "probabilities", wraps=evidence.probabilities) as spy:
        graph = tune_with_tetrad(table, latent=latent, progress=False, n_jobs=1).graph
    signs, drawn_pairs = spy.call_args.args[0], {frozenset((a, b)) for a, _, b in graph.edges()}
    pairs = [(graph.nodes[a], graph.nodes[b]) for a, b in signs.pairs]
    in_graph = np.array([frozenset(pair) in drawn_pairs for pair in pairs], dtype=bool)
    arcs = set(nx.transitive_closure(nx.DiGraph(arcs)).edges) if latent else arcs
    forward, backward = np.array([(pair in arcs, pair[::-1] in arcs) for pair in pairs], dtype=bool).reshape(-1, 2).T
    # Of real tables only an order is known, and with latents only who causes whom is used, so drawn edges count.
    counts = np.full(len(pairs), True) if has_graph and not latent else in_graph
    truth = {
        "presence": np.where(has_graph and not latent, forward | backward, np.nan),
        "direction": np.where(counts & (forward != backward), forward, np.nan),
        "hidden": np.where(counts & latent, ~(forward | backward), np.nan),
    }
    return signs, truth, latent


def gathered(for_design: bool) -> list[tuple]:
    found = []
    for source, family, name, *how in tables(for_design):
        path = WORK / "signs" / f"{source}-{family}-{name}.pickle"
        if not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(pickle.dumps(signed(*how)))
        found.append((source, family, *pickle.loads(path.read_bytes())))
    return found


def rows_of(records: list[tuple], question: str) -> pd.DataFrame:
    return pd.concat(
        pd.DataFrame(getattr(signs, question)).assign(
            truth=truth[question], case=signs.case, source=source, family=name
        )
        for source, name, signs, truth, _ in records
    ).dropna(subset="truth")


def fitted(rows: pd.DataFrame, names) -> dict[str, float]:
    """Large families are held back, so that none decides alone."""
    weights = rows.groupby("family")["truth"].transform("size") ** -0.5
    model = LogisticRegression(fit_intercept=False).fit(rows[list(names)], rows["truth"], weights / weights.mean())
    return dict(zip(names, model.coef_[0].round(1).tolist(), strict=True))


def fit() -> None:
    records = gathered(for_design=True)
    presence, direction = rows_of(records, "presence"), rows_of(records, "direction")
    for case, names in probabilities.PRESENCE.items():
        print("PRESENCE", case, fitted(presence[(presence["case"] == "fits") == (case == "fits")], names))
    for case, names in probabilities.DIRECTION.items():
        print("DIRECTION", case, fitted(direction[direction["case"] == case], names))
    print("HIDDEN", fitted(rows_of(records, "hidden"), probabilities.HIDDEN))


def stated(records: list[tuple]) -> pd.DataFrame:
    parts = []
    for source, _, signs, truth, latent in records:
        edge, forward, backward = probabilities.probabilities(signs, Constraints(), 0, latent).T
        said = {"presence": edge, "direction": forward / (forward + backward), "hidden": 1 - forward - backward}
        parts += [pd.DataFrame({"said": said[key], "truth": truth[key], "source": source, "of": key}) for key in said]
    rows = pd.concat(parts).dropna()
    # Which of a pair comes first is arbitrary, so each direction counts both ways.
    mirrored = rows[rows["of"] == "direction"].assign(said=lambda x: 1 - x["said"], truth=lambda x: 1 - x["truth"])
    return pd.concat([rows, mirrored], ignore_index=True)


def draw() -> None:
    rows = stated(gathered(for_design=False))
    figure, panels = plt.subplots(1, 3, figsize=(11, 3.9), sharey=True, layout="constrained")
    titles = {"presence": "An edge", "direction": "Its direction", "hidden": "A hidden cause alone"}
    styles = {"outside": "o-C0", "simulated": "s-C1", "latent": "^-C2"}
    for panel, (question, title) in zip(panels, titles.items(), strict=True):
        panel.plot([0, 1], [0, 1], ":", color="grey")
        for source, each in rows[rows["of"] == question].groupby("source"):
            bins = each.groupby(pd.cut(each["said"], BINS), observed=True)
            means, sizes = bins[["said", "truth"]].mean(), bins.size()
            gap = np.average((means["said"] - means["truth"]).abs(), weights=sizes)
            errors = np.sqrt(means["said"] * (1 - means["said"]) / sizes)
            name = "simulated with latents" if source == "latent" else source
            panel.errorbar(means["said"], means["truth"], errors, fmt=styles[source], label=f"{name}: gap {gap:.2f}")
            print(f"{title}, {name}: gap {gap:.3f} over {len(each) // (1 + (question == 'direction'))} pairs")
        panel.set(title=title, xlabel="Stated probability", xlim=(0, 1), ylim=(0, 1))
        panel.legend(loc="upper left", frameon=False)
    panels[0].set_ylabel("Observed frequency")
    figure.savefig(ROOT / "docs/images/calibration.png", dpi=100)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("step", choices=["fit", "draw"])
    warnings.simplefilter("ignore")
    {"fit": fit, "draw": draw}[parser.parse_args().step]()
