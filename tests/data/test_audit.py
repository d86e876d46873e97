"""What the audit takes out of a table, and what it must leave in."""

import io

import numpy as np
import pandas as pd
import pytest

from tetrad_oct import InputError, Knowledge, read_table, simulate
from tetrad_oct.data.audit.columns import infer
from tetrad_oct.data.design.splits import folds
from tetrad_oct.data.options import DataOptions
from tetrad_oct.data.preparation import prepare

ROWS = 300


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.fixture
def people(rng):
    return pd.DataFrame(
        {
            "town": rng.choice(["Bern", "Rome", "Oslo"], ROWS),
            "age": rng.integers(18, 66, ROWS),
            "height": rng.normal(1.7, 0.09, ROWS).round(2),
            "weight": rng.normal(75, 11, ROWS).round(1),
            "smokes": rng.integers(0, 2, ROWS),
            "mood": rng.normal(size=ROWS).round(3),
        }
    )


def table_of(data, **options):
    return prepare(data, DataOptions(**options))[0]


def gone(table):
    return [name for note in table.notes if note.set_aside for name in note.columns]


def said(table, kind):
    return " ".join(note.message for note in table.notes if note.kind == kind)


def assert_same(table, expected):
    assert (table.names, table.categories) == (expected.names, expected.categories)
    np.testing.assert_allclose(table.values, expected.values)


@pytest.mark.parametrize(
    ("name", "codes"),
    [
        ("weight", [-999]),
        ("weight", [-200]),
        ("weight", [999.9]),
        ("mood", [9999]),
        ("mood", [-99, 99]),
        ("age", [99]),
        ("age", [-1]),
        ("age", [997, 998, 999]),
        ("age", [-9, -8, -7]),
        ("smokes", [-9]),
        ("smokes", [77, 99]),
    ],
)
def test_missing_codes(people, name, codes):
    coded, blank = people.astype({name: float}), people.astype({name: float})
    coded.loc[:23, name], blank.loc[:23, name] = np.resize(codes, 24), np.nan
    table = table_of(coded)
    assert_same(table, table_of(blank))
    assert f"{codes[-1]} in {name!r} as missing" in said(table, "missing codes")
    assert_same(table_of(coded, keep=name), table)
    kept = table_of(coded, continuous=name)
    np.testing.assert_array_equal(kept.values[:, kept.names.index(name)], coded[name])
    assert "--na" in said(kept, "missing codes")
    assert not np.isnan(table_of(coded, as_given=True).values).any()


def test_a_code_that_is_plain_in_one_column_counts_in_another(people, rng):
    people["nitrogen"] = rng.integers(300, 2000, ROWS)
    people.loc[:20, "weight"] = people.loc[40, "nitrogen"] = -200
    assert np.isnan(table_of(people).values).sum() == 22


def test_real_extremes_are_no_codes(people, rng):
    data = people.assign(
        spent=np.where(rng.random(ROWS) < 0.4, 0, rng.normal(5000, 100, ROWS)),
        percent=rng.integers(0, 100, ROWS),
        capped=np.minimum(rng.lognormal(8, 1, ROWS).round(), 9999),
        price=rng.choice([19, 29, 49, 99, 149, 999], ROWS),
        dose=rng.choice([0, 1, 10, 1000], ROWS),
        change=rng.integers(-9, 10, ROWS),
        sign=rng.choice([-1, 0, 1], ROWS),
        outlier=np.r_[9999, rng.normal(size=ROWS - 1)],
    )
    assert not said(table_of(data), "missing codes")


@pytest.mark.parametrize("titled", [True, False])
@pytest.mark.parametrize("statistics", [["sum"], ["mean"], ["sum", "mean"], ["count", "mean", "std", "min", "max"]])
def test_summary_rows(people, tmp_path, statistics, titled):
    if not titled and "count" in statistics:
        statistics = ["mean", "std"]
    summary = people.drop(columns="town").agg(statistics).round(2)
    data = pd.concat([people, summary.assign(town=summary.index.str.title() if titled else None)], ignore_index=True)
    data.to_csv(tmp_path / "t.csv", index=False)
    for source in (data, tmp_path / "t.csv", pd.read_csv(tmp_path / "t.csv", dtype=str)):
        table = table_of(source)
        assert_same(table, table_of(people))
        assert table.origin.tolist() == list(range(ROWS))
        assert f"data row {ROWS + 1}" in said(table, "summary rows")


def test_a_row_of_dashes_under_the_names_is_skipped(people, tmp_path):
    dashes = ",".join("" if dtype.kind == "O" else "-" for dtype in people.dtypes)
    (tmp_path / "t.csv").write_text(people.to_csv(index=False).replace("\n", f"\n{dashes}\n", 1))
    table = table_of(tmp_path / "t.csv")
    assert_same(table, table_of(people))
    assert "1 row with no values" in said(table, "subheadings")


def test_subtotals_and_a_total_on_top(people):
    people = people.sort_values("town")
    total = people.drop(columns="town").sum().to_frame().T
    parts = [
        part
        for town, rows in people.groupby("town")
        for part in (rows, rows.drop(columns="town").sum().to_frame().T.assign(town=f"{town} total"))
    ]
    assert_same(table_of(pd.concat([*parts, total.assign(town="Grand total")])), table_of(people))
    table = table_of(pd.concat([total.assign(town="Europe"), people])[people.columns])
    assert_same(table, table_of(people))
    [(train, test)] = folds(table, [(range(201), range(201, ROWS + 1))], 0)
    assert (len(train), test[0]) == (200, 200)


@pytest.mark.parametrize("seed", range(30))
def test_a_typical_last_row_is_no_summary(seed):
    rng = np.random.default_rng(seed)
    rows, items = rng.choice([15, 60, 400]), rng.integers(2, 16)
    data = pd.DataFrame(rng.binomial(4, 0.5, (rows, items)) + 1).assign(rating=rng.choice(["average", *"abcd"], rows))
    data.iloc[-1] = [*[3] * items, "average"]
    assert len(table_of(data).values) == len(data)


@pytest.mark.parametrize("import_ids", [True, False])
def test_survey_headers_in_a_dataframe(people, import_ids):
    rows = ["Where?,Your age,Your height,Your weight,Do you smoke?,How are you?"]
    rows += [",".join(['"{""ImportId"":""QID""}"'] * 6)] * import_ids
    data = pd.read_csv(io.StringIO(people.to_csv(index=False).replace("\n", "\n".join(["", *rows, ""]), 1)))
    table = table_of(data)
    assert_same(table, table_of(people))
    assert table.origin.tolist() == list(range(len(rows), len(rows) + ROWS))
    assert "Your age" in said(table, "subheadings")


def test_a_first_row_with_stray_words_is_a_row(people):
    data = people.astype({"age": object})
    data.loc[0, "age"] = "refused"
    assert len(table_of(data, missing="impute").values) == len(data)


def test_a_name_alone_removes_nothing(people, rng):
    data = people.assign(
        probe=rng.choice(["marker01", "marker02", "decile 10", "SEPT10", "junior 12"], ROWS),
        titre=rng.choice(["1:10", "1:20", "1:40", "1:16"], ROWS),
        party_id=rng.integers(1, 8, ROWS),
        ID_score=rng.integers(0, 100, ROWS),
        ethnic_id=rng.normal(50, 10, ROWS).round(),
        subject=rng.choice([a + b for a in "abcde" for b in "vwxyz"], ROWS),
    )
    assert table_of(data).names == tuple(data.columns)


def test_identifiers_of_repeated_subjects(people, rng):
    for ids in (np.arange(ROWS) // 5, np.arange(ROWS) % 15, rng.integers(0, 80, ROWS), np.sort(rng.poisson(900, ROWS))):
        assert gone(table_of(people.assign(patient_id=ids))) == ["patient_id"]


@pytest.mark.parametrize(
    "form", ["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%y", "%d.%m.%Y %H:%M", "%d%b%Y", "%B %d, %Y", "%b-%y", "%Y-%m", "%Y%m%d"]
)
def test_dates_are_set_aside_but_keep_their_order(people, rng, form):
    days = pd.Series(rng.permutation(pd.date_range("2001-01-01", periods=ROWS, freq="31D")))
    written = days.dt.strftime(form)
    assert gone(table_of(people.assign(seen=written))) == ["seen"]
    np.testing.assert_array_equal(np.argsort(infer("seen", written, None, []).seconds), np.argsort(days))
    declared = table_of(people.assign(seen=written), continuous="seen")
    np.testing.assert_array_equal(np.argsort(declared.values[:, -1]), np.argsort(days))


def test_dates_that_could_be_read_two_ways_have_no_order(people, rng):
    data = people.assign(seen=rng.choice(["01/02/2020", "02/01/2020", "03/04/2020"], ROWS))
    assert infer("seen", data.seen, None, []).seconds is None
    with pytest.raises(InputError, match="day and month"):
        table_of(data, continuous="seen")


@pytest.mark.parametrize(
    "labels", [["A", "a", "B", "b"], ["CO", "Co", "Ni"], ["mM", "MM", "nM"], ["mPa", "MPa", "bar"]]
)
def test_letter_case_can_be_the_meaning(people, rng, labels):
    assert set(table_of(people.assign(kind=rng.choice(labels, ROWS))).categories[-1]) == set(labels)


@pytest.mark.parametrize("labels", [["M", "m", "F", "f"], ["no", "No", "yes"], ["UK", "uk", "Spain", "SPAIN"]])
def test_letter_case_can_be_careless(people, rng, labels):
    assert table_of(people.assign(kind=rng.choice(labels, ROWS))).levels[-1] == 2


def test_na_in_a_dataframe(people, rng):
    data = people.assign(region=rng.choice(["EU", "NA", "APAC", "?"], ROWS), code=rng.choice(["1", "2", "NA"], ROWS))
    for options in ({}, {"discrete": ["region", "code"]}):
        assert table_of(data, **options).categories[-2:] == (("APAC", "EU", "NA"), ("1", "2"))


def test_numbers_as_text_in_a_dataframe(people):
    assert_same(table_of(people.assign(weight=people.weight.astype(str).str.replace(".", ","))), table_of(people))


@pytest.mark.parametrize("rows", [900, 6000])
def test_a_function_of_many_levels(rng, rows):
    town = rng.integers(0, 140, rows)
    data = pd.DataFrame({"region": [f"r{t % 7}" for t in town], "town": [f"t{t}" for t in town]})
    data = data.assign(altitude=rng.normal(size=140)[town], x=rng.normal(size=rows))
    assert table_of(data).names == ("town", "x")
    assert table_of(data, discrete="region").names == ("region", "town", "x")


@pytest.mark.parametrize("dtype", [int, bool, float])
@pytest.mark.parametrize("drop_first", [False, True])
def test_indicators_become_one_variable(people, dtype, drop_first):
    data = pd.get_dummies(people, columns=["town"], dtype=dtype, drop_first=drop_first)
    table = table_of(data)
    assert table.names == (*people.columns[1:], "town")
    assert gone(table) == list(data.columns[5:])
    labels = np.array(table.categories[-1])[table.values[:, -1].astype(int)]
    np.testing.assert_array_equal(labels, people.town.replace("Bern", "(none)") if drop_first else people.town)


def test_indicators_need_no_stem_or_order(people, rng):
    data = people.drop(columns="town").join(pd.get_dummies(people.town, dtype=float))
    data.loc[:29, ["Bern", "Oslo", "Rome"]] = np.nan
    table = table_of(data[["Rome", "age", "smokes", "Bern", "mood", "Oslo"]])
    assert table.names == ("Rome/Bern/Oslo", "age", "smokes", "mood")
    assert np.isnan(table.values).sum() == 30


def test_indicators_yield_to_the_user_and_to_their_source(people):
    data = pd.get_dummies(people, columns=["town"])
    assert "town_Oslo" in table_of(data, keep="town_Oslo").names
    assert "town" not in table_of(data, discrete=["town_Bern", "town_Oslo"]).names
    assert table_of(data.assign(town=people.town)).names == (*people.columns[1:], "town")
    table, found = prepare(data, DataOptions(knowledge=Knowledge([["town_*"], ["age"]])))
    assert [[table.names[at] for at in tier] for tier in found.tiers] == [["town"], ["age"]]
    assert "town:1" in table_of(data, lags=1).names


def test_events_that_never_coincide_need_not_be_indicators(people, rng):
    event = rng.choice(4, ROWS, p=[0.91, 0.03, 0.03, 0.03])
    data = people.assign(had_a=event == 1, had_b=event == 2, had_c=event == 3)
    assert not gone(table_of(data.assign(pregnant=(people.smokes == 0) & (rng.random(ROWS) < 0.5))))


FORMULAS = {
    "body mass": lambda d: d.weight / d.height**2,
    "ratio": lambda d: 100 * d.height / d.weight,
    "signed product": lambda d: d.mood * d.weight,
    "three factors": lambda d: d.age * d.weight * d.height,
    "surface": lambda d: 20.2 * d.weight**0.425 * d.height**0.725,
    "relative change": lambda d: 100 * (d.age - d.weight) / d.weight,
    "logarithm": lambda d: np.log(d.weight),
    "logarithm of one more": lambda d: np.log1p(d.age),
    "exponential": lambda d: np.exp(d.mood),
    "square": lambda d: d.age**2,
    "signed square": lambda d: d.mood**2,
    "centred square": lambda d: (d.weight - 75) ** 2,
    "root": lambda d: np.sqrt(d.age),
}


@pytest.mark.parametrize("gaps", [0, 0.1])
@pytest.mark.parametrize("digits", [2, 15])
@pytest.mark.parametrize("formula", FORMULAS)
def test_nonlinear_identities(people, rng, formula, digits, gaps):
    data = people.assign(derived=FORMULAS[formula](people).round(digits))
    table = table_of(data.mask(rng.random(data.shape) < gaps))
    assert gone(table) == ["derived"]


@pytest.mark.parametrize("save", ["%.2f", "%.4g", "%.7g"])
def test_an_identity_computed_before_the_file_was_rounded(rng, save):
    data = pd.DataFrame({"height": rng.normal(1.7, 0.09, ROWS), "weight": rng.normal(75, 11, ROWS)})
    data = data.assign(bmi=data.weight / data.height**2, waist=data.weight + rng.normal(0, 3, ROWS))
    assert gone(table_of(pd.read_csv(io.StringIO(data.to_csv(index=False, float_format=save))))) == ["bmi"]


def test_the_computed_column_goes_wherever_it_stands(people):
    for derived in (people.weight / people.height**2, (people.weight / people.height**2).round(1), people.mood**2):
        assert gone(table_of(pd.concat([derived.rename("derived"), people], axis=1))) == ["derived"]


@pytest.mark.parametrize("formula", FORMULAS)
def test_a_formula_with_real_noise_is_no_identity(people, rng, formula):
    exact = FORMULAS[formula](people)
    assert not gone(table_of(people.assign(effect=(exact + rng.normal(0, exact.std() / 300, ROWS)).round(6))))


def test_the_user_chooses_among_the_columns_of_an_identity(people):
    data = people.assign(bmi=people.weight / people.height**2)
    tiers = Knowledge([["height"], ["bmi"]])
    for options in ({"keep": "bmi"}, {"continuous": "bmi"}, {"knowledge": tiers}):
        assert gone(table_of(data, **options)) == ["weight"]
    assert not gone(table_of(data, continuous=["bmi", "height", "weight"]))


def test_a_change_score_stays_with_its_baseline(people, rng):
    data = people.assign(later=people.weight + rng.normal(2, 5, ROWS)).eval("change = later - weight")
    assert gone(table_of(data)) == ["later"]
    assert "To keep it" in said(table_of(data), "identity")
    assert gone(table_of(data, keep="later")) == gone(table_of(data, continuous="later")) == ["change"]
    assert gone(table_of(data, knowledge=Knowledge([["weight"], ["later"]]))) == ["change"]
    assert gone(table_of(data, knowledge=Knowledge([["weight"], ["later", "change"]]))) == ["later"]
    assert gone(table_of(data.drop(columns="change").eval("later = -later").eval("total = weight + later"))) == [
        "total"
    ]
    assert gone(table_of(data.eval("more = later + age"))) == ["later", "more"]


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize(
    "model",
    [
        simulate.linear_gaussian,
        simulate.nonlinear,
        simulate.discrete,
        simulate.conditional_gaussian,
        simulate.lee_hastie,
    ],
)
def test_simulated_tables_lose_nothing(model, seed):
    data = model(variables=15, edges=25, rows=[60, 1000][seed % 2], random_state=seed).data
    table = table_of(data)
    assert {note.kind for note in table.notes if note.set_aside} <= {"constant"}
    assert len(table.values) == table.given_rows
    assert not np.isnan(table.values).any()


def test_public_tables_lose_only_what_is_no_variable(public_data):
    lost = {}
    for path in sorted(public_data.rglob("*")):
        is_table = path.suffix in (".csv", ".txt", ".data") and path.name != "student.txt"
        if is_table and not {"truth", "graph", "knowledge", "cov"}.intersection(path.name.split(".")):
            frame = read_table(path)
            table = table_of(frame, missing="impute")
            assert not any(note.kind == "summary rows" for note in table.notes), path
            assert np.isnan(table.values).sum() == frame[list(table.names)].isna().sum().sum(), path
            assert not said(table, "spellings") + said(table, "title") + said(table, "subheadings"), path
            lost |= {path.name.split(".")[0]: set(gone(table))} if gone(table) else {}
    assert lost == {
        "nhefs": {"seqn", "yrdth", "modth", "dadth", "pregnancies", "wt82", "price71_82", "tax71_82"},
        "algerian-forest-fires": {"year"},
        "aw-fb-pruned18": {"norm_heart", "steps_times_distance"},
        "breast-cancer-wisconsin": {"X1"},
    }
