"""The searches for non-Gaussian noise, feedback, several tables, series and targets, on models that we know."""

import math
from itertools import product

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from searching import WRAPPERS, feedback, linear, run_with, searcher, series, study

from tetrad_oct import Graph, InputError, Knowledge, learn_graph, load_result, tune_with_tetrad
from tetrad_oct.graphs.marks import ARROW, TAIL
from tetrad_oct.running.workers import pool as workers
from tetrad_oct.search.catalogue import lacking
from tetrad_oct.search.configs.config import Config
from tetrad_oct.search.tetrad import launch
from tetrad_oct.search.tetrad.jars import open_jar

CHAIN = {("d", "c"): -0.5, ("c", "b"): 0.5, ("b", "a"): -0.5}
"""No collider, so only the shape of the noise can direct it."""
FORK = {("a", "c"): 0.7, ("b", "c"): 0.7, ("c", "d"): 0.7, ("e", "d"): 0.7, ("d", "f"): 0.7, ("f", "g"): 0.7}


def learn(data, algorithm, settings=(), **options):
    return learn_graph(data, {"algorithm": algorithm, **dict(settings)}, progress=False, **options)


def arrows(pairs):
    return {(cause, "-->", effect) for cause, effect in pairs}


@pytest.mark.parametrize(
    ("algorithm", "noise", "sign"),
    [("direct-lingam", "uniform", 1), ("boss-lingam", "uniform", 1), ("fask", "exponential", 1)]
    + [(algorithm, "exponential", -1) for algorithm in ("boss-lingam", "fask")],
)
def test_noise_directs_a_chain_where_tetrad_errs(algorithm, noise, sign):
    data = sign * linear(CHAIN, noise)
    graph = learn(data, algorithm)
    assert (graph.kind, set(graph.edges())) == ("dag", arrows(CHAIN))
    assert set(learn(data, algorithm, stock=True).edges()) != arrows(CHAIN)


@pytest.mark.parametrize("algorithm", ["direct-lingam", "boss-lingam"])
def test_a_complete_dag_is_directed(algorithm):
    effects = {("c", "a"): 0.9, ("c", "b"): -0.6, ("a", "b"): -0.5}
    assert set(learn(linear(effects, "laplace", rows=5000), algorithm).edges()) == arrows(effects)


def test_a_dag_keeps_its_directions_in_tuning(tmp_path):
    grid = {"algorithm": ["direct-lingam", "boss-lingam", "fask"]}
    result = tune_with_tetrad(linear(CHAIN, rows=600), grid, cv=3, run_dir=tmp_path, progress=False)
    assert list(result.table["status"]) == ["ok"] * 3
    for graph in (result.graph, load_result(tmp_path).graph):
        assert (graph.kind, set(graph.edges())) == ("dag", arrows(CHAIN))


@pytest.mark.parametrize(
    "config",
    [{"algorithm": name} for name in ("sp", "images", "fges-mb")]
    + [{"algorithm": "fges", "score": score} for score in ("ebic", "poisson-prior")],
    ids=str,
)
def test_colliders_direct_a_gaussian_model(config):
    assert set(learn_graph(linear(FORK, "normal"), config, progress=False).edges()) == arrows(FORK)


def test_dagma_finds_the_class_of_a_chain():
    assert set(learn(linear(CHAIN, "normal"), "dagma").edges()) == {(b, "---", a) for a, b in CHAIN}


def test_cfci_finds_a_hidden_cause():
    data = linear({("a", "x"): 0.8, ("b", "y"): 0.8, ("h", "x"): 0.8, ("h", "y"): 0.8}, "normal").drop(columns="h")
    assert set(learn(data, "cfci").edges()) == {("a", "o->", "x"), ("b", "o->", "y"), ("x", "<->", "y")}


@pytest.mark.parametrize("target", ["c", "blood pressure", "dose, mg"])
def test_fges_mb_finds_the_blanket_alone(target):
    graph = learn(linear(FORK, "normal").rename(columns={"c": target}), "fges-mb", {"targets": [target]})
    assert set(graph.edges()) == arrows([("a", target), ("b", target), (target, "d"), ("e", "d")])


def test_fges_mb_keeps_a_direction_whose_reason_it_cut_away():
    graph = learn(linear(FORK, "normal"), "fges-mb", {"targets": "f"})
    assert (set(graph.edges()), graph.problem) == (arrows([("d", "f"), ("f", "g")]), None)


def test_fges_mb_takes_the_targets_of_a_tuning_run():
    result = tune_with_tetrad(linear(FORK, rows=400), {"algorithm": "fges-mb"}, targets=["c"], cv=3, progress=False)
    assert result.graph.markov_boundary("c") == ["a", "b", "d", "e"]
    assert "targets c" in result.to_html()
    assert not result.graph.parents("g")


def test_images_finds_edges_that_cancel_when_the_tables_are_pooled():
    tables = {
        name: linear({pair: sign * size for pair, size in FORK.items()}, "normal", 500, seed) + 3 * seed
        for seed, (name, sign) in enumerate([("north", 1), ("south", -1)])
    }
    graph = learn(tables, "images")
    assert (graph.config.score, set(graph.edges())) == ("sem-bic", arrows(FORK))
    assert set(learn(tables, "images", stock=True).edges()) != arrows(FORK)
    stacked = pd.concat([table.assign(site=name) for name, table in tables.items()], ignore_index=True)
    stacked.loc[stacked["site"] == "south", "g"] = 0
    assert set(learn(stacked, "images", context="site").edges()) == arrows(FORK)


def test_feedback_is_returned_as_such():
    fask, ccd = learn(feedback(), "fask"), learn(feedback(), "ccd")
    assert (fask.kind, ccd.kind) == ("cyclic", "cyclic-pag")
    assert arrows(["ax", "by", "xy", "yx"]) <= set(fask.edges())
    # Richardson's own example: each of x and y is an ancestor of the other.
    assert set(ccd.edges()) == arrows(["ax", "ay", "bx", "by"]) | {("x", "---", "y")}
    for graph in (fask, ccd):
        assert Graph.from_text(graph.to_text()).kind == graph.kind
        with pytest.raises(InputError, match="cycl"):
            graph.adjustment_set("x", "y")


def test_fask_keeps_no_feedback_that_one_arrow_explains():
    data = linear(CHAIN)
    negated = data * np.sign(data.skew())
    by_class = {"algorithm": f"{WRAPPERS}algorithm.continuous.dag.Fask", "faskLeftRightRule": 4}
    assert (learn_graph(negated, by_class, progress=False).kind, learn(data, "fask").kind) == ("cyclic", "dag")


def test_tuning_passes_over_a_cyclic_graph():
    result = tune_with_tetrad(feedback(), {"algorithm": ["fask", "fges"]}, cv=3, progress=False)
    assert list(result.table["algorithm"]) == ["fges", "fask"]
    assert "has a cycle" in result.table["reason"][1]
    with pytest.raises(InputError, match="ccd allows cycles"):
        tune_with_tetrad(feedback(), {"algorithm": "ccd"}, progress=False)


def ccd_on_an_oracle(model, **parameters):
    def separated(x, y, given):
        ancestral = model.subgraph({x, y, *given}.union(*(nx.ancestors(model, node) for node in (x, y, *given))))
        return float(not nx.has_path(nx.restricted_view(nx.moral_graph(ancestral), given, []), x, y))

    shared = searcher(np.random.default_rng(0).normal(size=(20, len(model))))
    shared.view().tetrad.add_test("oracle", lambda: separated)
    return run_with(shared, Config.from_dict({"algorithm": "ccd"}), "oracle", **parameters)


def test_ccd_claims_only_true_ancestry_on_a_loop_of_three():
    model = nx.DiGraph([(0, 1), (1, 2), (2, 0), (3, 2), (4, 2)])

    def false_marks(**parameters):
        marks = workers.call(lambda: ccd_on_an_oracle(model, **parameters))
        assert (marks == ARROW).any()
        wrong = {True: ARROW, False: TAIL}
        return [(a, b) for a, b in product(model, model) if marks[a, b] == wrong[nx.has_path(model, b, a)]]

    assert false_marks() == []
    assert false_marks(applyR1=True) != []


@pytest.mark.parametrize("algorithm", ["svar-fci", "svar-gfci"])
def test_svar_finds_the_lagged_causes_and_obeys_knowledge(algorithm):
    expected = {(f"X{cause}:1", f"X{effect}") for cause, effect in [(1, 1), (1, 2), (2, 2), (2, 3), (3, 3)]}
    graph = learn(series(), algorithm, {"alpha": 0.001}, lags=1)
    assert {(a, b) for a, mark, b in graph.edges() if mark in ("o->", "-->")} == expected
    assert len(graph.edges()) == len(expected)
    knowledge = Knowledge(forbidden=[("X1:1", "X2")], required=[("X3", "X1")])
    informed = learn(series(), algorithm, lags=1, knowledge=knowledge)
    assert ("X3", "-->", "X1") in informed.edges()
    assert not {("X1:1", "-->", "X2"), ("X1:1", "o->", "X2")} & set(informed.edges())


@pytest.mark.filterwarnings("ignore::tetrad_oct.GraphWarning")
def test_svar_matches_lags_whatever_the_names():
    def pairs(names, stock):
        graph = learn(series().set_axis(names, axis=1), "svar-gfci", lags=2, stock=stock)
        return {(a, b) for a, b in np.argwhere(graph.marks[:3]).tolist()}

    plain, awkward = ["A", "B", "C"], ["X1", "X10", "X2"]
    assert pairs(plain, False) == pairs(awkward, False) == pairs(plain, True) != pairs(awkward, True)


def ebic_scores(values):
    from tetrad_oct.search.tetrad.jvm import get_field, java, java_ints

    view = searcher(values).view()
    data = get_field(get_field(view.tetrad._sample, "statistics"), "data")
    theirs = java(f"{WRAPPERS}score.EbicScore")().getScore(data, java("edu.cmu.tetrad.util.Parameters")())
    ours = view.local_scores("ebic")
    stock = theirs.localScore(0, java_ints([1, 2, 3])) - theirs.localScore(0, java_ints([]))
    return ours(0, [1, 2, 3]) - ours(0, []), float(stock)


def test_ebic_has_the_published_penalty():
    values = study(size=8).to_numpy()
    centred, rows = values - values.mean(axis=0), len(values)
    left = np.linalg.lstsq(centred[:, 1:4], centred[:, 0])[1][0] / (centred[:, 0] ** 2).sum()
    bic, choices = -rows * math.log(left) - 3 * math.log(rows), 2 * 0.8 * math.log(math.comb(7, 3))
    assert workers.call(ebic_scores, values) == pytest.approx((bic - choices, bic - 3 * choices))


@pytest.mark.parametrize(
    ("config", "options", "message"),
    [
        ({"algorithm": "sp"}, {}, "at most 10 variables, and there are 11"),
        ({"algorithm": "dagma"}, {"knowledge": Knowledge([["age"], ["BMI"]])}, "cannot obey background knowledge"),
        ({"algorithm": "ccd"}, {"lags": 1}, "cannot obey background knowledge"),
        ({"algorithm": "svar-fci"}, {}, "pass lags="),
        ({"algorithm": "svar-gfci"}, {"lags": 1, "context": "smoker"}, "every variable at every lag.*'smoker'"),
        ({"algorithm": "fges-mb", "targets": ["bmi"]}, {}, "Did you mean 'BMI'"),
        ({"algorithm": "fges", "score": "ebic", "gamma": 1.5}, {}, "from 0 to 1"),
        ({"algorithm": "fcit"}, {}, r"Later releases of Tetrad have the algorithm 'fcit'.*pag\.Fcit"),
        ({"algorithm": "cstar"}, {}, "cannot run it: its main result is a table"),
        ({"algorithm": "cd-nod"}, {}, r"cpdag\.Cdnod"),
        ({"algorithm": "fofc"}, {}, "Tetrad has the algorithm 'fofc', but tetrad-oct cannot run it: its graph has hid"),
        ({"algorithm": "pc", "test": "ffci"}, {}, r"independence\.FfCi, and pass py-tetrad's jar"),
        ({"algorithm": "fges", "score": "mvp"}, {}, r"score\.MVPBicScore"),
        ({"algorithm": "fges", "score": "mixed-variable-polynomial"}, {}, r"score\.MVPBicScore"),
        ({"algorithm": "pc", "test": "rcit"}, {}, r"independence\.Rcit"),
        ({"algorithm": "fges", "score": "gic"}, {}, r"score\.GicScores"),
    ],
)
def test_what_cannot_run_is_refused(config, options, message):
    data = study(size=11)
    if "context" in options:
        data["smoker"] = np.repeat(["yes", "no"], 100)
    with pytest.raises(InputError, match=message):
        learn_graph(data, config, progress=False, **options)


def test_the_classes_that_we_lack_are_where_we_say():
    jar = open_jar(launch.CLASSPATH[1])
    assert [name for name in lacking.classes(later=False) if jar.spelled(name) != name] == []
    assert not any(map(jar.spelled, lacking.classes(later=True)))


def test_the_second_search_under_interventions_is_named_as_a_mend():
    watched, set_ = linear(CHAIN, "normal", 300), linear({("b", "a"): -0.8, ("d", "c"): -0.8}, "normal", 300, seed=1)
    tables, options = {"watched": watched, "set": set_}, {"interventions": {"set": ["b"]}}
    assert "interventions" in learn(tables, "pc", **options).mends
    assert "interventions" not in learn(tables, "boss", {"guided": True}, **options).mends
