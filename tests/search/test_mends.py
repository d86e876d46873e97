"""Each fault of Tetrad's beside its cure. When an upgrade fails the first half of a test, that mend can go."""

import brute_force
import networkx as nx
import numpy as np
import pandas as pd
import pytest
from searching import NAMES, WRAPPERS, graphs, oracle_graphs, rejection_rates, search_with_a_failure, study

from tetrad_oct import Knowledge, learn_graph, simulate
from tetrad_oct.graphs.marks import ARROW, TAIL, directed
from tetrad_oct.running.workers import pool as workers


def edge_counts(frame, configs):
    return [np.count_nonzero(marks) // 2 for marks in graphs(frame, configs)]


def skeleton(frame, config):
    (marks,) = graphs(frame, [config])
    return frozenset(frozenset(frame.columns[pair]) for pair in brute_force.pairs(marks))


def test_a_stable_skeleton_ignores_column_order_and_equals_causal_learns():
    from causallearn.utils.cit import CIT
    from causallearn.utils.PCUtils.SkeletonDiscovery import skeleton_discovery

    config, stock_varies = {"algorithm": "pc-stable", "alpha": 0.05}, False
    for seed in range(3):
        frame = simulate.linear_gaussian(12, 24, 200, random_state=seed).data
        values = frame.to_numpy()
        theirs = skeleton_discovery(values, 0.05, CIT(values, "fisherz"), stable=True, show_progress=False).G.graph
        expected = {frozenset(frame.columns[pair]) for pair in brute_force.pairs(theirs)}
        orders = [frame, frame.iloc[:, ::-1], frame.sample(frac=1, axis=1, random_state=seed)]
        assert all(skeleton(order, config) == expected for order in orders)
        assert skeleton(frame, config | {"algorithm": "cpc-stable"}) == expected
        stock_varies = stock_varies or len({skeleton(order, config | {"stock": True}) for order in orders}) > 1
    assert stock_varies


@pytest.mark.parametrize(
    ("test", "wrapper"), [("cg-lrt", "ConditionalGaussianLRT"), ("dg-lrt", "DegenerateGaussianLRT")]
)
def test_the_mixed_tests_keep_their_level(test, wrapper):
    ours, stock = workers.call(rejection_rates, test, f"{WRAPPERS}independence.{wrapper}")
    assert np.mean(list(ours.values())) <= 0.1, ours
    # Tetrad's CG likelihood counts no parameter for a cell's mean, which shows when a category is tested given another.
    assert max(ours.values()) <= (0.16 if test == "cg-lrt" else 0.1), ours
    assert max(stock.values()) > 0.15, stock


def test_g_square_heeds_alpha():
    configs = [{"algorithm": "pc", "test": "g-square", "alpha": alpha} for alpha in (1e-6, 0.5)]
    strict, lax, stock_strict, stock_lax = edge_counts(
        study("discrete"), configs + [config | {"stock": True} for config in configs]
    )
    assert strict < lax
    assert stock_strict == stock_lax


@pytest.mark.parametrize(
    ("score", "data_type", "stock_fault"),
    [
        ("sem-bic", "continuous", None),
        ("cg-bic", "continuous", None),
        ("bdeu", "discrete", None),
        ("dg-bic", "mixed", "ignored"),
        ("basis-function-bic", "continuous", "ignored"),
        ("discrete-bic", "discrete", "reversed"),
    ],
)
def test_expecting_fewer_parents_gives_fewer_edges(score, data_type, stock_fault):
    frame = study(data_type, rows=120)
    configs = [{"algorithm": "fges", "score": score, "structure_prior": prior} for prior in (1e-12, 4.9)]
    ours = graphs(frame, configs)
    stock = graphs(frame, [config | {"stock": True} for config in configs])
    (few, many), (stock_few, stock_many) = (map(np.count_nonzero, pair) for pair in (ours, stock))
    assert few < many
    if stock_fault:
        assert stock_few == stock_many if stock_fault == "ignored" else stock_few > stock_many
    elif score != "bdeu":
        assert np.array_equal(ours, stock)


def false_marks(marks, dag):
    """How many arrowheads point at a cause, and how many tails at something that is none."""
    causes = np.array([[nx.has_path(dag, v, u) for v in range(len(marks))] for u in range(len(marks))])
    return int(((marks == ARROW) & causes).sum() + ((marks == TAIL) & ~causes).sum())


def dags_with_latents(count, observed=6, hidden=2, edges=11):
    rng = np.random.default_rng(0)
    return [brute_force.as_dag(brute_force.random_dag(rng, observed + hidden, edges)) for _ in range(count)]


@pytest.mark.parametrize("algorithm", ["fci", "fci-max", "rfci"])
def test_with_an_oracle_the_fci_family_claims_no_false_cause(algorithm):
    dags = dags_with_latents(40)
    pairs = workers.call(oracle_graphs, dags, 6, algorithm)
    ours, all_rules = ([false_marks(pair[side], dag) for pair, dag in zip(pairs, dags, strict=True)] for side in (0, 1))
    assert not any(ours)
    assert any(all_rules)
    assert sum(directed(marks).sum() for marks, _ in pairs) > 20


def test_rule_r4_can_still_put_an_arrowhead_on_a_cause():
    dag = dags_with_latents(183, observed=7, edges=15)[-1]
    ((marks, _),) = workers.call(oracle_graphs, [dag], 7, "fci")
    assert false_marks(marks, dag) == 2


def test_lingam_recovers_chains_with_uniform_noise():
    right = {False: 0, True: 0}
    for seed in range(4):
        noise = np.random.default_rng(seed).uniform(-1, 1, (600, 4))
        frame = pd.DataFrame(noise @ np.linalg.inv(np.eye(4) - np.diag([0.8, -0.7, 0.9], 1)), columns=NAMES[:4])
        for stock, marks in zip(
            right, graphs(frame, [{"algorithm": "lingam", "stock": s} for s in right]), strict=True
        ):
            right[stock] += np.array_equal(marks, brute_force.parse("0 --> 1, 1 --> 2, 2 --> 3"))
    assert right[False] == 4
    assert right[True] <= 1


def test_cci_finds_a_square_and_little_else():
    values = np.random.default_rng(0).normal(size=(150, 5))
    values[:, 1] = values[:, 0] ** 2 + 0.3 * values[:, 1]
    config = {"algorithm": "pc", "test": "cci", "depth": 0}
    ours, stock = graphs(pd.DataFrame(values), [config, config | {"stock": True}])
    assert brute_force.pairs(ours) == [[0, 1]]
    assert brute_force.pairs(stock) != [[0, 1]]


@pytest.mark.parametrize("algorithm", ["pc", "pc-stable", "cpc", "fci", "rfci", "gfci", "fges", "boss", "lv-lite"])
def test_an_error_that_tetrad_swallows_fails_the_search_and_no_later_one(algorithm):
    before, errors, after = workers.call(search_with_a_failure, study().to_numpy(), algorithm)
    assert len(errors) == 3
    assert np.array_equal(before, after)


@pytest.mark.parametrize("data_type", ["continuous", "mixed"])
def test_units_change_nothing(data_type):
    frame = study(data_type)
    factors = dict(zip(frame.select_dtypes(float), [1e-8, 1e9, 1e-3, 1e-120, 1e120, 7], strict=False))
    rescaled = frame.assign(**{name: (frame[name] + 100) * factor for name, factor in factors.items()})
    configs = [{"algorithm": "pc", "test": "cg-lrt"}, {"algorithm": "fci"}, {"algorithm": "grasp"}]
    configs += [{"algorithm": "fges", "score": score} for score in ("cg-bic", "dg-bic", "basis-function-bic")]
    configs += [{"algorithm": "boss"}, {"algorithm": "fges", "score": "cg-bic", "stock": True}]
    *ours, stock = map(np.array_equal, graphs(frame, configs), graphs(rescaled, configs), strict=True)
    assert all(ours)
    assert not stock


def test_a_category_that_the_rows_lack_changes_nothing():
    def search(values, levels):
        from searching import own_graph, searcher

        configs = [{"algorithm": "pc", "test": test} for test in ("chi-square", "g-square", "cg-lrt", "dg-lrt")]
        configs += [{"algorithm": "boss", "score": score} for score in ("bdeu", "discrete-bic", "cg-bic", "dg-bic")]
        stock = {"algorithm": "fges", "score": "discrete-bic", "stock": True}
        return [own_graph(searcher(values, levels), config) for config in [*configs, stock]]

    values = study("discrete").to_numpy(float)
    levels = values.max(axis=0).astype(int) + 1
    *ours, stock = map(
        np.array_equal, workers.call(search, values, levels), workers.call(search, values + 3, levels + 3), strict=True
    )
    assert all(ours)
    assert not stock


def test_odd_names_give_the_graph_of_plain_ones():
    odd = ["X99999999999", "X1", "X01", "a*", "ab", "x:1", 7, "IL-1β"]
    plain = study("mixed", size=8, rows=300, density=0.3)

    def learned(names, config, informed):
        knowledge = Knowledge([names[3:4], names[:3], names[5:]], 0, [(names[1], names[2])], [(names[6], names[7])])
        frame = plain.set_axis(names, axis=1)
        graph = learn_graph(frame, config, knowledge=knowledge if informed else None, progress=False)
        assert graph.nodes == names
        return graph.marks

    for config in [{"algorithm": "fges", "score": "cg-bic"}, {"algorithm": "boss"}]:
        for informed in (False, True):
            assert np.array_equal(learned(odd, config, informed), learned(NAMES[:8], config, informed))
    # The orientations of PC follow the names' hashes even in Tetrad; its stable skeleton does not.
    for config in [{"algorithm": "pc-stable", "test": "cg-lrt", "repair": True}, {"algorithm": "fges", "stock": True}]:
        assert np.array_equal(learned(odd, config, True) != 0, learned(NAMES[:8], config, True) != 0)
