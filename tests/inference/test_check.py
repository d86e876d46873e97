import pytest

from tetrad_oct import Graph, simulate, tune_with_tetrad

MODELS = {
    "linear": (simulate.linear_gaussian, {}),
    "tanh": (simulate.nonlinear, {}),
    "abs": (simulate.nonlinear, {"function": "abs"}),
}


def checked(data, graph):
    return tune_with_tetrad(data, [graph], progress=False).markov_check


@pytest.mark.parametrize("size", [10, 50])
@pytest.mark.parametrize("name", MODELS)
def test_the_true_graph_passes_and_one_that_lacks_strong_edges_fails(name, size):
    model, shape = MODELS[name]
    simulation = model(size, size, coefficients=(0.6, 0.9), **shape)
    dag = simulation.dag
    assert checked(simulation.data, dag).passed
    check = checked(simulation.data, Graph.from_edges(dag.nodes, dag.edges()[3:]))
    assert not check.passed
    lost, (a, b, _) = {frozenset(edge[::2]) for edge in dag.edges()[:3]}, check.violations[0]
    assert lost & {frozenset(each[:2]) for each in check.violations}
    assert f"{a} and {b}" in check.message and "Tetrad" not in check.message
