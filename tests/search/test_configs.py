import re
from pathlib import Path

import pytest
from searching import study

from tetrad_oct import InputError
from tetrad_oct.data.options import DataOptions
from tetrad_oct.data.preparation import prepare
from tetrad_oct.search.catalogue.algorithms import ALGORITHMS
from tetrad_oct.search.catalogue.mends import MENDS
from tetrad_oct.search.catalogue.settings import SETTINGS
from tetrad_oct.search.catalogue.statistics import SCORES, TESTS
from tetrad_oct.search.configs import grids
from tetrad_oct.search.configs.config import Config
from tetrad_oct.search.configs.presets import PRESETS

DOCS = Path(__file__).parents[2] / "docs"


def resolve(configs, data_type="continuous", latent=False, stock=False):
    return grids.resolve(configs, prepare(study(data_type), DataOptions(as_given=True))[0], latent, stock, 0)


@pytest.mark.parametrize(
    ("data_type", "counts"), [("continuous", [51, 50]), ("discrete", [55, 56]), ("mixed", [28, 20])]
)
def test_the_papers_grid_has_the_counts_of_its_table(data_type, counts):
    assert [len(resolve("paper", data_type, latent)) for latent in (False, True)] == counts


def test_the_papers_fast_grid_has_42():
    assert len(resolve("paper-fast")) == 42


def test_lists_expand_and_equal_configurations_count_once():
    grid = [{"algorithm": ["pc", "cpc"], "alpha": [0.01, 0.05]}, {"algorithm": "PC", "test": "fisher_z", "depth": -1}]
    assert [(config.algorithm, config["alpha"]) for config in resolve(grid)] == [
        ("pc", 0.01),
        ("pc", 0.05),
        ("cpc", 0.01),
        ("cpc", 0.05),
    ]


def test_a_key_may_serve_only_some_of_a_grids_algorithms():
    configs = resolve({"algorithm": ["pc", "fges"], "alpha": [0.01, 0.05], "penalty_discount": [1, 2, 4]})
    assert [config.algorithm for config in configs] == ["pc"] * 2 + ["fges"] * 3


def test_stock_leaves_out_what_tetrad_lacks():
    configs = resolve("paper", "discrete", stock=True)
    assert len(configs) == 53
    assert all(config["stock"] and not config.mends() for config in configs)


@pytest.mark.parametrize("preset", PRESETS)
@pytest.mark.parametrize("latent", [False, True])
def test_a_configuration_survives_its_dict(preset, latent):
    configs = resolve(preset, latent=latent)
    assert [Config.from_dict(config.to_dict()) for config in configs] == configs


@pytest.mark.parametrize(
    ("configs", "message"),
    [
        ({"algorithm": "fgse"}, "Did you mean 'fges'"),
        ({"algorithm": "pc", "test": "fisherz"}, "Did you mean 'fisher-z'"),
        ({"algorithm": "fges", "score": "sembic"}, "Did you mean 'sem-bic'"),
        ({"algorithm": "fges", "penaltyDiscount": 2}, "Did you mean 'penalty_discount'"),
        ({"algoritm": "pc"}, "Did you mean 'algorithm'"),
        ("papers", "Did you mean 'paper'"),
        ({"test": "fisher-z"}, "needs an 'algorithm'"),
        ({"algorithm": "fges", "alpha": 0.05}, "'alpha' has no effect on fges"),
        ({"algorithm": "pc", "alpha": 1}, "above 0 and below 1"),
        ({"algorithm": "pc", "alpha": "0.05"}, "must be a number"),
        ({"algorithm": "pc", "alpha": float("nan")}, "must be a number"),
        ({"algorithm": "pc", "depth": 1.5}, "whole number"),
        ({"algorithm": "pc", "prevent_cycles": 1}, "True or False"),
        ({"algorithm": "pc", "alpha": []}, "is empty"),
        ({"algorithm": "pc", "test": "g-square"}, "needs discrete data"),
        ({"algorithm": "fci"}, "pass latent=True"),
        ([], "no configuration"),
    ],
)
def test_a_mistake_is_named(configs, message):
    with pytest.raises(InputError, match=re.escape(message)):
        resolve(configs)


@pytest.mark.parametrize(
    ("entries", "mend"),
    [
        ({"algorithm": "pc-stable"}, "stable-skeleton"),
        ({"algorithm": "fci"}, "tail-rules"),
        ({"algorithm": "pc", "test": "dg-lrt"}, "dg-statistic"),
        ({"algorithm": "m3hc"}, "m3hc"),
        ({"algorithm": "boss", "tolerance": 0.01}, "guided"),
        ({"algorithm": "fges", "score": "dg-bic", "structure_prior": 1}, "structure-prior"),
    ],
)
def test_a_recipe_names_the_mend_that_tetrad_cannot_repeat(entries, mend):
    assert f"No equal in Tetrad: {mend}." in Config.from_dict(entries, "continuous").tetrad_recipe()


@pytest.mark.parametrize(
    ("page", "names"),
    [("configurations.md", [*ALGORITHMS, *TESTS, *SCORES, *SETTINGS, *PRESETS]), ("departures.md", list(MENDS))],
)
def test_the_manual_lists_everything(page, names):
    rows = [line for line in (DOCS / page).read_text(encoding="utf-8").splitlines() if line.startswith("|")]
    listed = {name for row in rows for name in re.findall(r"`\"?([\w-]+)\"?`", row.split("|")[1])}
    assert set(names) - listed == set()
