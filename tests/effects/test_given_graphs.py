"""What each kind of graph lets `estimate_effect` say, and what it refuses."""

import json
from itertools import permutations

import benchmark_effects as simulations
import brute_force as brute
import numpy as np
import pandas as pd
import pytest

from tetrad_oct import Covariance, Graph, InputError, Knowledge, estimate_effect, simulate
from tetrad_oct.graphs.marks import directed

TRIAL = simulations.LINEAR(np.random.default_rng(0))
DATA, GRAPH = TRIAL.data, TRIAL.graph


def test_the_set_is_the_efficient_one():
    graph = Graph.from_text("dag { offer -> t -> m -> y; t <- z -> w -> y; v -> y; t -> c <- y }")
    data = simulate.linear_gaussian(dag=graph).data
    assert set(estimate_effect(data, graph, "t", "y").adjustment) == {"w", "v"}


@pytest.mark.parametrize("seed", range(6))
def test_the_possible_effects_are_those_of_every_dag_in_the_class(seed):
    rng, names = np.random.default_rng(seed), list("abcde")
    members = brute.equivalence_class(brute.random_dag(rng, 5, 5), False)
    _, covariance = brute.linear_model(rng, directed(members[0]))
    data = Covariance(pd.DataFrame(covariance, names, names), rows=200)
    graph = Graph(names, brute.summary(members, False), latent=False)
    for x, y in permutations(range(5), 2):
        parents = [np.flatnonzero(directed(member)[:, x]) for member in members]
        expected = [0 if y in each else brute.slopes(covariance, y, [x, *each])[0] for each in parents]
        expected = np.unique(np.round(expected, 7))
        effect = estimate_effect(data, graph, names[x], names[y])
        assert effect.identified == (len(expected) == 1)
        assert sorted(effect.possible or [effect.estimate]) == pytest.approx(expected, abs=1e-6)


def test_knowledge_closes_an_open_class():
    graph = Graph.from_text("pdag { z0 -- t -- y; z0 -- y }")
    left_open = estimate_effect(DATA, graph, "t", "y")
    assert (left_open.estimate, left_open.interval, len(left_open.possible)) == (None, None, 3)
    effect = estimate_effect(DATA, graph, "t", "y", knowledge=Knowledge(tiers=[["z0"], ["t"], ["y"]]))
    assert effect.adjustment == ("z0",)
    assert effect.estimate in left_open.possible


@pytest.mark.parametrize(
    "text", ["pag { t @-> y }", "mag { t -> y }", "dag { t -> y; t <-> y }", "dag { u [latent]; t <- u -> y; t -> y }"]
)
def test_a_possible_hidden_cause_gives_no_number(text):
    effect = estimate_effect(DATA, Graph.from_text(text), "t", "y")
    assert (effect.identified, effect.estimate, effect.possible, effect.obstacle) == (False, None, (), "hidden cause")
    assert not any(map(str.isdigit, str(effect)))


def test_an_effect_that_the_graph_rules_out_is_zero():
    effect = estimate_effect(DATA, GRAPH, "y", "t")
    assert (effect.identified, effect.estimate, effect.interval) == (True, 0, (0, 0))


def test_categories_are_compared_with_the_first():
    rng = np.random.default_rng(0)
    arm = pd.Categorical(rng.choice(["placebo", "high", "low"], 3000), ["placebo", "low", "high"])
    cured = np.where(rng.random(3000) < 0.2 + 0.2 * arm.codes, "yes", "no")
    data = pd.DataFrame({"arm": arm, "cured": cured})
    effect = estimate_effect(data, Graph.from_text("dag { arm -> cured }"), "arm", "cured")
    shares = (data.cured == "yes").groupby(data.arm, observed=True).mean()
    assert effect.estimate == pytest.approx(dict(shares[1:] - shares["placebo"]))
    assert "the probability that cured is yes" in str(effect)
    assert json.loads(json.dumps(effect.to_dict()))["interval"]["low"] == list(effect.interval["low"])


def test_a_name_cannot_steer_the_terminal():
    name = "t\x1b[2J"
    graph = Graph.from_edges([name, "y"], [(name, "-->", "y")])
    assert "\x1b" not in str(estimate_effect(DATA.rename(columns={"t": name}), graph, name, "y"))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"treatment": "tt"}, "The treatment 'tt' is not in the graph. Did you mean 't'"),
        ({"treatment": ["t", "z0"]}, "the name of one column"),
        ({"outcome": "t"}, "two different variables"),
        ({"result_or_graph": DATA}, "this DataFrame is none of them"),
        ({"result_or_graph": "nowhere"}, "does not exist"),
        ({"result_or_graph": Graph.from_text("dag { t -> y -> t }")}, "without cycles"),
        ({"data": DATA.drop(columns="z0")}, "'z0', which the data lacks"),
        ({"data": DATA.assign(z0=[f"town {at % 400}" for at in range(1000)])}, "too many categories"),
        ({"data": DATA.assign(t=1)}, "'t' does not vary"),
        ({"data": DATA.assign(t=DATA.index < 3)}, "two categories with at least 5 rows"),
        ({"data": DATA.assign(y=pd.qcut(DATA.y, 3, list("pqr")).astype(str))}, "'y' has 3 categories"),
        ({"data": DATA.assign(z0=DATA.z0[1:]), "missing": "error"}, "missing in 'z0'"),
        ({"ignore": "z0"}, "Ignored 'z0'"),
        ({"knowledge": Knowledge(tiers=[["y"], ["t"]])}, "the knowledge rules out"),
    ],
)
def test_bad_input_names_its_cause(change, message):
    with pytest.raises(InputError, match=message):
        estimate_effect(**{"data": DATA, "result_or_graph": GRAPH, "treatment": "t", "outcome": "y"} | change)
