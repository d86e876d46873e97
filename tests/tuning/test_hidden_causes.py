import numpy as np
import pytest
from generators import TREATMENTS, treated

from tetrad_oct import Graph, Knowledge, learn_graph, simulate, tune_with_tetrad

TIERS = Knowledge([["z1", "z2"], ["t"], ["y"]])


def tune(data, *configs, **options):
    return tune_with_tetrad(data, *configs, latent=True, progress=False, **options)


@pytest.mark.parametrize("kind", TREATMENTS)
def test_a_confounded_treatment_gets_no_all_clear(kind):
    data = treated(kind, 0, 0, rows=4000)
    result = tune(data, knowledge=TIERS)
    assert ("t", "<->", "y") in result.graph.edges()
    assert result.edges.set_index(["a", "b"]).loc[("t", "y"), "p_forward"] <= 0.5
    assert learn_graph(data, result.best_config.to_dict(), knowledge=TIERS, progress=False) == result.graph


@pytest.mark.parametrize("kind", TREATMENTS)
def test_a_real_effect_is_still_found(kind):
    graph = tune(treated(kind, 0.5, 0, rows=4000), knowledge=TIERS).graph
    assert ("t", "-->", "y") in graph.edges()
    assert graph.adjustment_set("t", "y").variables == ()


def confounded_chain(rows):
    arcs = [("A", "E"), ("A", "B"), ("L", "B"), ("L", "C"), ("D", "C")]
    dag = Graph.from_edges([*"ABCDEL"], [(a, "-->", b) for a, b in arcs])
    return simulate.linear_gaussian(dag=dag, latents=["L"], rows=rows, coefficients=(0.7, 0.9))


def test_the_search_over_mags_finds_what_no_dag_can():
    data, truth = confounded_chain(3000)
    assert learn_graph(data, {"algorithm": "boss-mag"}, progress=False) == truth
    assert learn_graph(data, {"algorithm": "boss-pag"}, progress=False) != truth


def test_a_pag_has_one_score_in_any_order_of_the_columns():
    data, truth = confounded_chain(500)
    rng, gaps = np.random.default_rng(0), []
    for _ in range(4):
        table = tune(data[rng.permutation(list(data))], [truth, {"algorithm": "empty"}]).table
        gaps.append(table["held_out_score"].min())
    assert gaps[0] < -100 and gaps == pytest.approx([gaps[0]] * 4, abs=0.01)
