"""Groups, time, sites, experiments, counts, matrices and gaps."""

from dataclasses import replace

import benchmark_effects as simulations
import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from scipy.signal import lfilter

from tetrad_oct import Covariance, Graph, estimate_effect

PAIR = Graph.from_text("dag { t -> y }")


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def covers(effect, truth):
    return effect.interval[0] < truth < effect.interval[1]


def test_what_lasts_in_a_subject_does_not_confound(rng):
    trial = simulations.clustered(rng)
    data = trial.data.rename(columns={"site": "patient_id"}).sample(frac=1, random_state=0)
    assert covers(estimate_effect(data, trial.graph, "t", "y"), trial.truth)
    assert not covers(estimate_effect(data, trial.graph, "t", "y", ignore="patient_id"), trial.truth)


def test_groups_may_be_a_confounder_in_the_graph(rng):
    trial = simulations.clustered(rng)
    graph = Graph.from_text("dag { {site z0 z1} -> {t y}; t -> y }")
    found, plain = (estimate_effect(trial.data, each, "t", "y", groups="site") for each in (graph, trial.graph))
    assert found.interval == plain.interval


@pytest.mark.filterwarnings("error")
def test_unrelated_random_walks_get_no_effect(rng):
    tables = [pd.DataFrame(rng.normal(size=(500, 2)).cumsum(axis=0), columns=["t", "y"]) for _ in range(20)]
    assert sum(covers(estimate_effect(table, PAIR, "t", "y"), 0) for table in tables) >= 17


def test_a_lagged_treatment(rng):
    t = lfilter([1], [1, -0.7], rng.normal(size=2000))
    y = lfilter([1], [1, -0.5], 0.4 * np.roll(t, 1) + rng.normal(size=2000))
    data = pd.DataFrame({"day": range(2000), "t": t, "y": y}).sample(frac=1, random_state=0)
    graph = Graph.from_text('dag { "t:1" -> t; "t:1" -> y; "y:1" -> y }')
    assert estimate_effect(data, graph, "t:1", "y", time="day", lags=1).estimate == pytest.approx(0.4, abs=0.04)


def test_sites_are_adjusted_for_though_the_graph_lacks_them(rng):
    def site(level):
        t = level + rng.normal(size=500)
        return pd.DataFrame({"t": t, "y": 0.5 * t + 3 * level + rng.normal(size=500)})

    effect = estimate_effect({"north": site(0), "south": site(2)}, PAIR, "t", "y")
    assert effect.adjustment == ("context",)
    assert covers(effect, 0.5)


def test_rows_in_which_an_experiment_cut_the_path_are_left_out(rng):
    is_set, t = rng.random(2000) < 0.5, rng.normal(size=2000)
    m = np.where(is_set, 0, t) + rng.normal(size=2000)
    data = pd.DataFrame({"t": t, "m": m, "y": m + rng.normal(size=2000), "arm": np.where(is_set, "set", "seen")})
    graph = Graph.from_text("dag { t -> m -> y }")
    effect = estimate_effect(data, graph, "t", "y", context="arm", interventions={"set": ["m"]})
    assert effect.rows == (~is_set).sum()
    assert covers(effect, 1)


@pytest.mark.parametrize("times", [1, 10_000])
def test_counts_give_the_standardised_risk_difference(times):
    """The kidney stones of Charig and others (1986), in which the crude difference has the other sign."""
    cells = pd.MultiIndex.from_product([["small", "large"], [1, 0], [1, 0]], names=["z", "t", "y"])
    counts = pd.Series([81, 6, 234, 36, 192, 71, 55, 25], cells, name="patients") * times
    totals = counts.groupby(["z", "t"]).sum()
    risks, shares = counts.xs(1, level="y") / totals, counts.groupby("z").sum() / counts.sum()
    expected = (risks.xs(1, level="t") - risks.xs(0, level="t")) @ shares
    error = np.sqrt((risks * (1 - risks) / totals).groupby("z").sum() @ shares**2)
    graph = Graph.from_text("dag { z -> {t y}; t -> y }")
    effect = estimate_effect(counts.reset_index(), graph, "t", "y", weights="patients")
    assert effect.rows == counts.sum()
    assert effect.estimate == pytest.approx(expected, abs=error / 4)
    assert np.ptp(effect.interval) == pytest.approx(2 * 1.96 * error, rel=0.05)


def test_a_covariance_matrix_gives_least_squares(rng):
    trial = simulations.LINEAR(rng)
    effect = estimate_effect(Covariance(trial.data.cov(), rows=1000), trial.graph, "t", "y")
    expected = smf.ols("y ~ t + z0 + z1 + z2 + z3", trial.data).fit().conf_int().loc["t"]
    assert effect.interval == pytest.approx(tuple(expected))


@pytest.mark.parametrize("missing", ["auto", "impute"])
def test_gaps_that_depend_on_the_outcome_do_not_bias(rng, missing):
    trial = simulations.with_gaps(replace(simulations.LINEAR, rows=8000), "z0", "y")(rng)
    assert covers(estimate_effect(trial.data, trial.graph, "t", "y", missing=missing), 0.5)


def test_only_gaps_in_the_columns_used_cost_rows(rng):
    trial = simulations.LINEAR(rng)
    data = trial.data.assign(y=trial.data.y[100:], other=pd.Series(rng.normal(size=600)))
    found = estimate_effect(data, trial.graph, "t", "y", missing="drop")
    assert found.rows == 900
    assert found.interval == estimate_effect(trial.data[100:], trial.graph, "t", "y").interval
