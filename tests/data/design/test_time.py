import numpy as np
import pandas as pd
import pytest
from designs import kinds_of_notes, noise, pairs, table_of, tuned

from tetrad_oct import InputError, Knowledge, learn_graph, simulate
from tetrad_oct.data.options import DataOptions
from tetrad_oct.data.preparation import prepare, tabulate

STEP = np.arange(500)[:, None]
DEPENDENT = {
    "walks": lambda data: data.cumsum(),
    "smooth": lambda data: data.ewm(alpha=0.1).mean(),
    "trends": lambda data: data + STEP / 100 * np.arange(1, 7),
    "weekly": lambda data: data + 2 * np.sin(2 * np.pi * STEP / 7 + np.arange(6)),
    "growth": lambda data: np.exp(data.cumsum() / 20 + STEP / 200),
    "rounded": lambda data: (data.cumsum() * 2).round(),
}


def lagged_effect(rows=400):
    data = noise(rows, "xy")
    return data.assign(y=data.y + data.x.shift(1, fill_value=0))


@pytest.mark.parametrize("kind", DEPENDENT)
def test_series_make_no_edges_unasked(kind):
    assert tuned(DEPENDENT[kind](noise(500, seed=3))).graph.edges() == []


@pytest.mark.parametrize("kind", ["walks", "trends", "weekly"])
@pytest.mark.parametrize("lags", [0, 1])
def test_series_keep_their_edges(kind, lags):
    false = 0
    for seed in range(4):
        data = DEPENDENT[kind](noise(500, seed=seed))
        data["b"] = data.a + noise(500, "e", 10 + seed).e
        found = pairs(tuned(data, lags=lags).graph)
        across = {pair for pair in found if len(set(pair.replace(":1", "").split("-"))) > 1}
        assert "a-b" in across
        false += len(across) - 1
    assert false <= 1


@pytest.mark.parametrize("seed", range(10))
@pytest.mark.parametrize("model", [simulate.linear_gaussian, simulate.nonlinear, simulate.discrete])
def test_independent_rows_are_left_alone_in_any_sorting(model, seed):
    data = model(6, 9, 100 + 150 * seed, random_state=seed).data
    for each in (data, data.sort_values("X2"), data.sort_values(["X3", "X1"], ascending=False)):
        table = table_of(each)
        assert table.clock is None
        assert table.design_effects is None


def test_rows_gathered_by_a_category_are_no_series():
    species = np.repeat(["b", "c", "a"], 60)
    assert table_of((noise(180) + 3 * pd.factorize(species)[0][:, None]).assign(species=species)).clock is None


@pytest.mark.parametrize(
    "times",
    [
        pd.date_range("2021-03-01", periods=400),
        pd.date_range("1990-01-01", periods=400, freq="MS").strftime("%d.%m.%Y"),
        pd.bdate_range("2021-03-01", periods=400),
        np.arange(400) * 5 + 20,
    ],
)
def test_time_orders_the_rows(times):
    data = lagged_effect().assign(time=times)
    ordered, shuffled = (table_of(each, lags=1) for each in (data, data.sample(frac=1, random_state=0)))
    assert len(ordered.values) == 399
    np.testing.assert_array_equal(ordered.values, shuffled.values)
    graph = learn_graph(data[::-1], {"algorithm": "boss"}, lags=1, progress=False)
    assert graph.edges() == [("x:1", "-->", "y")]


def test_no_lag_reaches_across_a_gap():
    data = lagged_effect().assign(day=np.arange(400)).drop(index=[50, 51, 200])
    table = table_of(data, time="day", lags=1)
    expected = data.set_index("day").reindex(range(400)).pipe(lambda each: each.join(each.shift().add_suffix(":1")))
    np.testing.assert_array_equal(table.values, expected.dropna())
    assert any("2 gaps" in note.message for note in table.notes)


def test_a_date_that_orders_nothing_changes_nothing():
    data = noise(300)
    born = pd.Timestamp("1950-01-01") + pd.to_timedelta(np.random.default_rng(0).integers(20_000, size=300), "D")
    np.testing.assert_array_equal(table_of(data.assign(born=born)).values, data)


def test_series_under_one_another_are_told_apart():
    dates = pd.date_range("2021-03-01", periods=200)
    data = lagged_effect().assign(date=np.tile(dates, 2), city=np.repeat(["Oslo", "Lima"], 200))
    assert len(table_of(data, lags=1).values) == 398
    with pytest.raises(InputError, match=r"repeat an earlier time.*groups="):
        table_of(data.drop(columns="city"), lags=1)


def test_what_all_subjects_share_at_one_time_makes_no_edges():
    wave, subject = np.tile(np.arange(6), 100), np.repeat(np.arange(100), 6)
    data = noise(600) + noise(6, "x", 1).to_numpy()[wave] + noise(100, "x", 2).to_numpy()[subject]
    assert tuned(data.assign(who=subject, when=wave), groups="who", time="when").graph.edges() == []


@pytest.mark.parametrize(
    ("columns", "options", "cause"),
    [
        ({"when": ["a", "b"] * 200}, {"time": "when"}, "neither dates nor numbers"),
        ({"when": [np.nan, *range(399)]}, {"time": "when"}, "no time in 1 row"),
        ({"n": 2}, {"lags": 1, "weights": "n"}, "no order in time"),
        (
            {"start": pd.date_range("2020-01-01", periods=400), "end": pd.date_range("2022", periods=400)[::-1]},
            {"lags": 1},
            "Say which",
        ),
    ],
)
def test_bad_times(columns, options, cause):
    with pytest.raises(InputError, match=cause):
        table_of(lagged_effect().assign(**columns), **options)


def test_only_the_present_has_causes():
    simulation = simulate.time_series(6, 4, 800, lagged_edges=5, random_state=1)
    result = tuned(simulation.data, **simulation.options)
    assert pairs(result.graph) == pairs(simulation.dag)
    assert result.markov_check.passed
    assert result.settings["lagged"][0] == ["X1:1", "X1", 1]


def test_lags_stay_within_subjects():
    data = noise(500, "xy").assign(subject=np.tile(np.arange(100), 5), height=np.tile(noise(100, "h", 1).h, 5))
    table, constraints = tabulate(data, DataOptions(groups="subject", lags=2))
    assert table.names == ("x", "y", "height", "x:1", "y:1", "x:2", "y:2")
    shifted = [data.groupby("subject")[["x", "y"]].shift(lag) for lag in (1, 2)]
    expected = pd.concat([data.drop(columns="subject"), *shifted], axis=1).dropna()
    assert sorted(table.origin) == list(expected.index)
    np.testing.assert_array_equal(table.values, expected.loc[table.origin])
    assert constraints.tiers == ((3, 4, 5, 6), (2,), (0, 1))


def test_time_merges_with_the_users_knowledge():
    knowledge = Knowledge([["x"], ["y"]], required=[("y:1", "x")])
    table, constraints = prepare(noise(99, "xy"), DataOptions(lags=1, knowledge=knowledge))
    forbidden, required = (
        {f"{table.names[a]}>{table.names[b]}" for a, b in np.argwhere(matrix)} for matrix in constraints.matrices(4)
    )
    assert forbidden == {"x>x:1", "x>y:1", "y>x:1", "y>y:1", "y>x", "y:1>x:1", "x:1>y:1"}
    assert required == {"y:1>x"}
    with pytest.raises(InputError, match="back in time"):
        table_of(noise(99, "xy"), lags=1, knowledge=Knowledge(required=[("x", "y:1")]))


def test_lag_names_avoid_the_users():
    assert table_of(noise(30, ["x", "x:1"]), lags=1).names == ("x", "x:1", "x:lag1", "x:1:lag1")


def test_stock_takes_a_series_as_it_is():
    data = noise(200).cumsum()
    table = table_of(data, as_given=True)
    np.testing.assert_array_equal(table.values, data)
    assert "series" in kinds_of_notes(table_of(data)) - kinds_of_notes(table)


@pytest.mark.parametrize("seed", range(3))
def test_categories_of_stacked_populations_keep_their_edge_and_gain_none(seed):
    data, rng = noise(3000, seed=seed), np.random.default_rng(seed)
    data["b"] += data.a
    data += rng.normal(0, 0.8, (6, data.shape[1])).repeat(500, axis=0)
    assert pairs(tuned(data.apply(pd.qcut, q=3, labels=False).astype(str)).graph) == {"a-b"}
