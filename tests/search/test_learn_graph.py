"""One search through the public interfaces: knowledge, legality, and life beside another JVM."""

import json
import subprocess
import sys
from itertools import combinations, product

import brute_force
import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from searching import study

from tetrad_oct import GraphWarning, Knowledge, learn_graph, simulate
from tetrad_oct.cli.main import main
from tetrad_oct.graphs.classes import legality
from tetrad_oct.search.catalogue.algorithms import ALGORITHMS

SEARCHES = [
    name for name, row in ALGORITHMS.items() if row.takes_knowledge and not row.takes_graph and not row.needs_lags
]

# Table 1 of the Center for Causal Discovery's description of FGES for continuous variables.
PRACTICE_DATA = """X Y Z
1.3997 4.6118 -1.5362
-0.7004 -4.0433 1.3182
-0.5749 2.0839 -1.6841
1.9082 6.0967 -2.4738
-2.1138 -1.9683 -1.3704
-1.4251 -0.5521 -0.5197
-1.5074 -2.4464 0.4334
0.2097 1.1319 -1.3497
-0.3749 -0.3251 -0.9903
-1.5654 -0.8384 -0.5516
0.565 1.9158 -0.3094
-1.3864 -4.1625 1.2169
-0.087 -0.2636 0.9364
-0.7332 -2.8329 1.2629
-0.2929 -0.8709 0.4784
2.089 2.9733 -1.1307
2.1261 5.3042 -1.7263
0.7871 -1.2154 1.4612
0.6513 3.5145 -0.9141
3.1871 6.0871 -0.7839
"""


def learn(frame, config, **options):
    return learn_graph(frame, config, progress=False, timeout=30, **options)


def chain_and_fork(discrete):
    """a --> b --> c --> d, and e <-- b --> f."""
    values = np.random.default_rng(0).uniform(-1, 1, (400, 6))
    for effect, cause in [(1, 0), (2, 1), (3, 2), (4, 1), (5, 1)]:
        values[:, effect] += 0.9 * values[:, cause]
    return pd.DataFrame(values > 0 if discrete else values, columns=list("abcdef"))


def marks_between(graph, first, second):
    """The edge as read from `first` to `second`, or None."""
    i, j = graph.index(first), graph.index(second)
    return " o<-"[graph.marks[j, i]] + "-" + " o>-"[graph.marks[i, j]] if graph.marks[i, j] else None


@pytest.mark.parametrize("algorithm", SEARCHES)
@pytest.mark.parametrize(
    "knowledge",
    [
        Knowledge(required=[("a", "c")]),
        Knowledge(required=[("d", "a"), ("e", "f"), ("f", "d")]),
        Knowledge([["d", "e"], ["c", "f"], ["b"], ["a"]]),
        Knowledge([["a", "b", "e"], ["c", "d", "f"]], forbidden_within=[0]),
    ],
    ids=["a separable required edge", "a required path", "tiers against the truth", "forbidden within a tier"],
)
def test_the_graph_obeys_knowledge_that_the_data_deny(algorithm, knowledge):
    graph = learn(chain_and_fork(algorithm == "mmhc"), {"algorithm": algorithm, "repair": True}, knowledge=knowledge)
    assert graph.problem is None
    for cause, effect in knowledge.required:
        assert marks_between(graph, cause, effect) == "-->"
    for earlier, later in combinations(knowledge.tiers, 2):
        for first, second in product(earlier, later):
            assert marks_between(graph, first, second) in {None, "-->", *["o->", "<->"] * graph.latent}
    for position in knowledge.forbidden_within:
        for first, second in combinations(knowledge.tiers[position], 2):
            assert marks_between(graph, first, second) in {None, *["<->"] * graph.latent}
    assert graph.kind == "cyclic" or brute_force.is_ancestral(graph.marks)


def test_only_stock_drops_a_required_edge_between_independent_columns():
    frame, knowledge = study(density=0), Knowledge(required=[("age", "BMI")])
    assert marks_between(learn(frame, {"algorithm": "pc"}, knowledge=knowledge), "age", "BMI") == "-->"
    with pytest.warns(GraphWarning, match="breaks the knowledge"):
        assert marks_between(learn(frame, {"algorithm": "pc"}, knowledge=knowledge, stock=True), "age", "BMI") is None


@pytest.mark.parametrize("entries", [{"algorithm": "cpc", "prevent_cycles": False}, {"algorithm": "fci"}])
def test_an_illegal_graph_comes_with_a_warning_and_can_be_repaired(entries):
    frame, config = simulate.linear_gaussian(12, 28, 500, random_state=2).data, entries | {"alpha": 0.1}
    with pytest.warns(GraphWarning, match="not a legal .* repair=True"):
        illegal = learn(frame, config)
    repaired = learn(frame, config | {"repair": True})
    assert illegal.problem
    assert repaired.problem is None
    assert "repair" in repaired.mends
    assert legality.problem(repaired.marks, repaired.latent) is None
    assert repaired.marks[illegal.marks != 0].all()


def test_the_practice_data_of_the_fges_document(tmp_path):
    (tmp_path / "practice.txt").write_text(PRACTICE_DATA)
    run = CliRunner().invoke(main, ["search", str(tmp_path / "practice.txt"), "--preset", "fges-document", "--json"])
    assert sorted(json.loads(run.stdout)["edges"]) == [["X", "-->", "Y"], ["Z", "-->", "Y"]]


def test_beside_a_jvm_that_the_user_started(tmp_path):
    script = """
import jpype, tetrad_oct
from tetrad_oct.search.tetrad import launch
jpype.startJVM(jvmpath=str(launch.jvm_library()), classpath=launch.CLASSPATH[1:])
theirs = jpype.JClass("edu.cmu.tetrad.data.Knowledge")()
theirs.addToTier(0, "age"), theirs.addToTier(1, "BMI"), theirs.setRequired("age", "BMI")
knowledge = tetrad_oct.Knowledge.from_text(str(theirs))
graph = tetrad_oct.learn_graph("data.csv", {"algorithm": "boss"}, knowledge=knowledge)
back = jpype.JClass("edu.cmu.tetrad.graph.GraphSaveLoadUtils").readerToGraphTxt(graph.to_text())
assert tetrad_oct.Graph.from_text(str(back)) == graph
print(graph.edges())
"""
    study().to_csv(tmp_path / "data.csv", index=False)
    run = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True)
    assert "('age', '-->', 'BMI')" in run.stdout, run.stderr
