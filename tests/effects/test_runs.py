"""Effects from real runs, in Python and on the command line."""

import json
from dataclasses import replace
from pathlib import Path

import benchmark_effects as simulations
import numpy as np
import pytest
from click.testing import CliRunner

from tetrad_oct import Graph, InputError, Knowledge, estimate_effect, simulate, tune_with_tetrad
from tetrad_oct.cli.main import main

QUICK = {"progress": False, "n_jobs": 1}


def tuned(trial, **options):
    return tune_with_tetrad(trial.data, knowledge=Knowledge(tiers=[trial.covariates, ["t"], ["y"]]), **QUICK | options)


def command(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


@pytest.fixture(scope="module")
def weakly_confounded():
    """A search so strict that it misses both z0 --> y and the weak effect of t."""
    trial = simulations.among_others(1.2, 0.2, 0.15)(np.random.default_rng(1))
    strict = [{"algorithm": "boss", "penalty_discount": 12}]
    return trial, tuned(trial, configs=strict, cv=2)


def test_edges_that_missed_the_cut_still_count(weakly_confounded):
    trial, result = weakly_confounded
    assert not {"z0", "t"} <= set(result.graph.parents("y"))
    effect = estimate_effect(trial.data, result, "t", "y")
    assert "z0" in effect.adjustment
    assert 0 < effect.interval[0] < trial.truth < effect.interval[1]
    winner = effect.alternatives[0]
    assert (winner.assumes, winner.estimate) == ((), estimate_effect(trial.data, result.graph, "t", "y").estimate)
    assert not winner.interval[0] < trial.truth < winner.interval[1]


def test_knowledge_makes_an_effect_zero(weakly_confounded):
    trial, result = weakly_confounded
    effect = estimate_effect(trial.data, result, "y", "t")
    assert (effect.interval, effect.alternatives, effect.reason) == ((0, 0), (), "the knowledge says y cannot cause t")


def test_the_wrong_table_is_blamed_and_not_the_knowledge(weakly_confounded):
    trial, result = weakly_confounded
    with pytest.raises(InputError, match="The graph has 'z0', which the data lacks"):
        estimate_effect(trial.data.drop(columns="z0"), result, "t", "y")


def test_a_treatment_with_no_effect_gets_none():
    model = simulations.LEARNED["no effect, a confounder weak on the outcome"]
    result = tuned(model(np.random.default_rng(0)))
    effects = [estimate_effect(model(np.random.default_rng(seed)).data, result, "t", "y") for seed in range(20)]
    assert sum(effect.interval[0] <= 0 <= effect.interval[1] for effect in effects) >= 17


def test_only_what_precedes_the_treatment_is_added():
    graph = Graph.from_text("dag { offer -> t -> m -> y -> after; t <- z -> y }")
    data = simulate.linear_gaussian(dag=graph, coefficients=(0.7, 0.9), random_state=1).data
    effect = estimate_effect(data, tune_with_tetrad(data, **QUICK), "t", "y")
    assert (effect.adjustment, effect.added) == (("z", "offer"), ("offer",))


def test_a_doubtful_arrow_leaves_the_effect_open_until_it_is_known():
    graph = Graph.from_text("dag { a -> t <- b; t -> y }")
    data = simulate.linear_gaussian(dag=graph, coefficients=(0.7, 0.9)).data
    firm = tune_with_tetrad(data, **QUICK)
    effect = estimate_effect(data, firm, "t", "y")
    assert effect.identified
    doubtful = replace(firm, edges=firm.edges.assign(p_forward=0.5, p_backward=0.5))
    assert estimate_effect(data, doubtful, "t", "y").possible == pytest.approx((effect.estimate, 0), abs=0.03)
    backward = estimate_effect(data, doubtful, "y", "t")
    assert [(case.assumes, case.estimate == 0) for case in backward.cases] == [
        ((("t", "-->", "y"),), True),
        ((("y", "-->", "t"),), False),
    ]
    known = estimate_effect(data, doubtful, "t", "y", knowledge=Knowledge(tiers=[["a", "b"], ["t"], ["y"]]))
    assert known.estimate == effect.estimate


def test_a_hidden_cause_is_not_taken_for_an_effect():
    rng = np.random.default_rng(0)
    z, hidden = rng.normal(size=(2, 2000)), rng.normal(size=2000)
    t, y = z.sum(axis=0) + hidden + rng.normal(size=2000), z.sum(axis=0) + hidden + rng.normal(size=2000)
    trial = simulations.Trial(simulations.table(z, t, y), 0)
    effect = estimate_effect(trial.data, tuned(trial, latent=True), "t", "y")
    assert (effect.obstacle, effect.estimate, effect.alternatives) == ("hidden cause", None, ())


def test_the_command_reads_the_file_and_its_design_as_the_run_did(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    trial = simulations.clustered(np.random.default_rng(0), is_binary=True)
    data = trial.data.assign(y=trial.data.y[10:], note=np.arange(1000) % 7)
    data.to_csv("data.csv", index=False, na_rep="lost")
    Knowledge(tiers=[["z0", "z1"], ["t"], ["y"]]).write("tiers.txt")
    flags = ["--na=lost", "--groups=site", "--ignore=note", "--missing=drop"]
    assert command("tune", "data.csv", *flags, "--knowledge=tiers.txt", "--jobs=1", "-qo", "run").exit_code == 0
    asking = ["--treatment=t", "--outcome=y"]
    found = json.loads(command("effect", "data.csv", "run", *asking, "--json").stdout)
    expected = estimate_effect(data, trial.graph, "t", "y", groups="site")
    assert (found["identified"], found["rows"], found["adjustment"]) == (True, 990, ["z0", "z1"])
    assert found["interval"] == pytest.approx(expected.interval)
    assert estimate_effect("data.csv", "run/run.json", "t", "y").to_dict() == found
    trial.graph.write("graph.dagitty")
    assert command("effect", "data.csv", "graph.dagitty", *asking, *flags).stdout == f"{expected}\n"

    refused = command("effect", "data.csv", "run", "--treatment=note", "--outcome=y")
    assert refused.exit_code == 2
    assert "'note' took no part in the run" in refused.stderr
    with pytest.raises(InputError, match="missing in 'y'"):
        estimate_effect("data.csv", "run", "t", "y", missing="error")


def test_the_worked_study_finds_the_textbooks_effect(public_data, monkeypatch):
    """Hernan and Robins find 3.4 to 3.5 kg, with an interval from about 2.5 to 4.5."""
    page = (Path(__file__).parents[2] / "docs" / "study.md").read_text(encoding="utf-8")
    monkeypatch.chdir(public_data / "epi")
    exec(page.split("```py\n")[1].split("```")[0], names := {})
    effect = names["effect"]
    assert effect.estimate == pytest.approx(3.45, abs=0.2)
    assert effect.interval == pytest.approx((2.5, 4.5), abs=0.35)
    assert {"age", "wt71", "smokeintensity"} <= set(effect.adjustment) <= set(names["earlier"])
    assert effect.alternatives
