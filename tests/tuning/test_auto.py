import numpy as np
import pandas as pd
import pytest
from generators import measurement_error, non_gaussian, saturation, with_gaps

from tetrad_oct import Graph, Knowledge, learn_graph, metrics, simulate, tune_with_tetrad


def given(name, nodes, *edges):
    return {"algorithm": "given", "name": name, "graph": Graph.from_edges(nodes, [(a, "-->", b) for a, b in edges])}


def test_it_sees_a_collider_that_markov_boundaries_cannot():
    nodes = [*"ABC"]
    collider = given("collider", nodes, "AB", "CB")
    data, _ = simulate.linear_gaussian(dag=collider["graph"], coefficients=(0.6, 0.9))
    grid = [{"algorithm": "full"}, given("chain", nodes, "AB", "BC"), collider]
    result = tune_with_tetrad(data, grid, method=["auto", "oct"], progress=False)
    assert result.choices == {"auto": "given collider", "oct": "full"}
    assert "given chain" not in result.tied


def test_it_finds_edges_that_have_no_correlation():
    data, truth = simulate.nonlinear(variables=6, edges=6, function="square", coefficients=(0.7, 0.9), random_state=1)
    result = tune_with_tetrad(data, progress=False)
    untuned = learn_graph(data, {"algorithm": "boss"}, progress=False)
    assert metrics.shd(truth, result.graph) <= 1 < metrics.shd(truth, untuned)
    assert learn_graph(data, result.best_config.to_dict(), progress=False) == result.graph


def test_units_change_nothing():
    data, _ = simulate.lee_hastie(variables=5, edges=5, rows=400)
    numbers = data.select_dtypes("number").columns
    rescaled = data.assign(**{name: data[name] * 10.0 ** (6 * (-1) ** i) for i, name in enumerate(numbers)})
    first, second = (tune_with_tetrad(each, cv=3, progress=False) for each in (data, rescaled))
    assert first.graph == second.graph
    assert first.table["held_out_score"].tolist() == pytest.approx(
        second.table["held_out_score"], abs=0.05, nan_ok=True
    )


def test_shortcuts_drop_the_hopeless_and_keep_the_winner():
    data, _ = simulate.linear_gaussian(variables=8, edges=10)
    grid = [{"algorithm": ["empty", "full"]}, {"algorithm": "boss", "penalty_discount": [1, 2, 30]}]
    careful, quick = (tune_with_tetrad(data, grid, shortcuts=each, progress=False) for each in (False, True))
    assert quick.graph == careful.graph
    assert set(careful.table["status"]) == {"ok"}
    dropped = quick.table.set_index("config").loc["empty"]
    assert dropped["status"] == "dropped"
    assert "after 2 of 10 folds" in dropped["reason"]


def test_on_a_wide_table_tetrad_finishes_only_the_finalists():
    data, truth = simulate.linear_gaussian(variables=40, edges=50, coefficients=(0.4, 0.9))
    result = tune_with_tetrad(data, progress=False)
    assert metrics.shd(truth, result.graph) <= 3
    assert "dropped" in set(result.table["status"]) and result.table["status"][0] == "ok"
    assert learn_graph(data, result.best_config.to_dict(), progress=False) == result.graph


@pytest.mark.parametrize("method", ["auto", "oct"])
def test_only_the_targets_count(method):
    nodes = [*"ABCD"]
    data, _ = simulate.linear_gaussian(dag=given("", nodes, "AB", "CD")["graph"], rows=300, coefficients=(0.6, 0.9))
    grid = [given("left", nodes, "AB"), given("right", nodes, "CD")]
    for target, label in (("A", "given left"), ("D", "given right")):
        assert (
            tune_with_tetrad(data, grid, method=method, targets=[target], cv=3, progress=False).best_config.label
            == label
        )


def test_noise_gives_no_edges():
    data = pd.DataFrame(np.random.default_rng(0).exponential(size=(500, 5)))
    assert tune_with_tetrad(data, cv=3, progress=False).graph.edges() == []


@pytest.mark.parametrize("trait", ["skewed noise", "a product"])
def test_a_false_edge_earns_nothing_by_standing_in_for(trait):
    rng = np.random.default_rng(0)
    a, b, e, f = rng.exponential(size=(4, 2000)) if trait == "skewed noise" else rng.normal(size=(4, 2000))
    c = a + b + e + (trait == "a product") * a * b
    data, nodes = pd.DataFrame({"A": a, "B": b, "C": c, "D": c - f}), [*"ABCD"]
    grid = [given("true", nodes, "AC", "BC", "CD"), {"algorithm": "full"}, given("back", nodes, "DC", "CA", "CB", "AB")]
    result = tune_with_tetrad(data, grid, progress=False)
    assert result.tied == ("given true",)


@pytest.mark.parametrize("seed", range(8))
def test_a_precise_linear_model_keeps_its_arrows(seed):
    nodes, (a, b, *noise) = [*"ABCDE"], np.random.default_rng(seed).normal(size=(5, 1000))
    c = a + b + noise[0] / 4
    data = pd.DataFrame(dict(zip(nodes, (a, b, c, c + noise[1] / 4, c + noise[2] / 4), strict=True)))
    result = tune_with_tetrad(data, progress=False)
    assert result.graph == given("", nodes, "AC", "BC", "CD", "CE")["graph"]


def test_of_equal_graphs_the_one_that_plain_tetrad_can_repeat_wins():
    data, _ = simulate.linear_gaussian(variables=5, edges=4, coefficients=(0.6, 0.9))
    assert "No equal" not in tune_with_tetrad(data, progress=False).best_config.tetrad_recipe()


def test_of_tied_graphs_the_simplest_wins():
    for seed in range(4):
        table = tune_with_tetrad(
            measurement_error(seed)[0], [{"algorithm": "boss", "penalty_discount": [1, 1.5, 2, 3]}], progress=False
        ).table
        assert table["edges"][0] == table["edges"][table["tied"]].min()


@pytest.mark.parametrize("seed", range(2))
def test_where_no_model_fits_the_cautious_graph_errs_less_and_repeats(seed):
    data, truth = saturation(seed)
    result = tune_with_tetrad(data, progress=False)
    assert result.best_config["tolerance"] > 0
    untuned = learn_graph(data, {"algorithm": "boss"}, progress=False)
    ours, theirs = (((each.marks != 0) != (truth.marks != 0)).sum() for each in (result.graph, untuned))
    assert ours < theirs
    again = learn_graph(data, result.best_config.to_dict(), progress=False)
    assert again == result.graph and again.problem is None


def test_the_cautious_graph_obeys_the_knowledge():
    data, _ = saturation(0)
    first, rest = list(data)[:5], list(data)[5:]
    knowledge = Knowledge([first, rest], required=[(first[0], rest[0])])
    graph = tune_with_tetrad(data, knowledge=knowledge, progress=False).graph
    assert (first[0], "-->", rest[0]) in graph.edges()
    assert all(mark == "-->" and a in first for a, mark, b in graph.edges() if (a in first) != (b in first))


def test_non_gaussian_noise_is_no_misfit():
    assert not tune_with_tetrad(non_gaussian(1)[0], progress=False).best_config["tolerance"]


def test_the_cautious_graph_keeps_a_strong_edge_whose_cause_has_a_near_twin(public_data):
    graph = tune_with_tetrad(public_data / "epi/nhefs.csv", progress=False).graph
    assert any({a, b} == {"age", "death"} for a, _, b in graph.edges())


def test_on_a_coarse_table_clear_colliders_stay_however_many_parents_they_have():
    causes = np.random.default_rng(0).integers(10, size=(2000, 7))
    data = pd.DataFrame(causes[:, 1:]).add_prefix("x").assign(y=causes.sum(axis=1))
    result = tune_with_tetrad(data, continuous=list(data), progress=False)
    assert result.best_config["tolerance"] > 0
    assert result.graph.edges() == [(name, "-->", "y") for name in list(data)[:-1]]


@pytest.mark.parametrize(("rows", "columns"), [(30, 40), (60, 100)])
def test_a_short_wide_table_of_noise_has_hardly_an_edge(rows, columns):
    noise = np.random.default_rng(0).normal(size=(rows, columns))
    assert len(tune_with_tetrad(noise, progress=False).graph.edges()) <= 1


@pytest.mark.parametrize("kind", ["continuous", "discrete", "mixed"])
@pytest.mark.parametrize("pattern", ["40% at random", "two forms", "dropping out", "by another column"])
def test_gaps_in_independent_columns_make_no_edge(pattern, kind):
    result = tune_with_tetrad(with_gaps(pattern, kind, 20), progress=False)
    assert result.graph.edges() == []
    assert any("Seldom observed together" in note.message for note in result.notes) == (pattern == "two forms")


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize(("noise", "kind"), [("exponential", "dag"), ("normal", "cpdag")])
def test_a_dag_beats_its_class_only_where_the_rows_show_its_directions(noise, kind, order):
    data = pd.DataFrame(getattr(np.random.default_rng(0), noise)(size=(1000, 3)).cumsum(axis=1), columns=[*"abc"])
    chain = [("a", "-->", "b"), ("b", "-->", "c")]
    grid = [{"algorithm": "fges"}, {"algorithm": "boss-lingam"}][::order]
    graph = tune_with_tetrad(data, grid, progress=False).graph
    assert graph.kind == kind
    assert graph.edges() == (chain if kind == "dag" else [(a, "---", b) for a, _, b in chain])
