"""The named grids."""

from typing import Any

from tetrad_oct.data.table import Table
from tetrad_oct.search.catalogue.statistics import SCORES, USUAL_SCORE, USUAL_TEST
from tetrad_oct.search.configs.config import Config
from tetrad_oct.search.prices import strictest_penalty
from tetrad_oct.search.survey import models_for

Grid = list[dict[str, Any]]

_TESTS = {
    "continuous": ["fisher-z", "cci", "cg-lrt", "dg-lrt"],
    "discrete": ["chi-square", "g-square", "cg-lrt", "dg-lrt"],
    "mixed": ["cg-lrt", "dg-lrt"],
}
_SCORES = {
    "continuous": ["sem-bic", "cg-bic", "dg-bic"],
    "discrete": ["discrete-bic", "bdeu", "cg-bic", "dg-bic"],
    "mixed": ["cg-bic", "dg-bic"],
}
_ALPHAS = [0.01, 0.05]
_NARROW, _MIDDLING, _WIDE = 20, 70, 250
_SHORT, _LONG = 2500, 20_000

FGES_DOCUMENT = {"algorithm": "fges", "score": "sem-bic", "penalty_discount": 4, "faithfulness_assumed": True}
"""The defaults in the Center for Causal Discovery's description of FGES for continuous variables."""


def paper(table: Table, latent: bool, stock: bool = False) -> Grid:
    """Table I of the paper."""
    data_type = table.data_type
    tests = {"test": _TESTS[data_type], "alpha": _ALPHAS}
    scores = {"score": _SCORES[data_type]} | ({"sample_prior": 1} if data_type == "discrete" else {})
    if latent:
        return [
            {"algorithm": ["fci", "fci-max", "rfci"], **tests},
            {"algorithm": "gfci", **tests, **scores, "penalty_discount": 1, "structure_prior": 1},
            *([{"algorithm": "m3hc", "alpha": _ALPHAS}] if data_type == "continuous" else []),
        ]
    return [
        {"algorithm": ["pc", "cpc", "pc-stable", "cpc-stable"], **tests},
        {"algorithm": "fges", **scores, "penalty_discount": [1, 2], "structure_prior": [0, 1, 2]},
        *([{"algorithm": "lingam"}] if data_type == "continuous" else []),
        *([{"algorithm": "mmhc", "alpha": _ALPHAS}] if data_type == "discrete" else []),
    ]


def paper_fast(table: Table, latent: bool, stock: bool = False) -> Grid:
    """Table I without CCI and LiNGAM, as in the paper's section VII-D: 42 configurations on continuous data."""
    return [
        grid | ({"test": [test for test in grid["test"] if test != "cci"]} if "test" in grid else {})
        for grid in paper(table, latent)
        if grid["algorithm"] != "lingam"
    ]


def default(table: Table, latent: bool, stock: bool = False) -> Grid:
    """Guided BOSS under each model that differs on the table, and on a small table some of Tetrad's own searches."""
    if stock:
        return _unguided(table, latent)
    data_type, width = table.data_type, len(table.names)
    score, test, is_narrow = USUAL_SCORE[data_type], {"test": USUAL_TEST[data_type]}, width <= _NARROW
    strict = strictest_penalty(*table.values.shape)
    grid: Grid = []
    for model in models_for(table.unset_values, table.kinds):
        scores: dict[str, Any]
        if model.terms == "tables":
            scores = {
                "score": ["bdeu", "discrete-bic"],
                "sample_prior": [4, 15, 40] if is_narrow else 4,
                "penalty_discount": [1, 2] if is_narrow else 1,
            }
        elif model.terms == "smooth" or data_type == "continuous":
            penalties = [1, 1.5, 2][not latent :] if is_narrow else [2, 3] if width <= _WIDE else [2.5, 4]
            scores = {"score": "additive-bic" if model.terms == "smooth" else score, "penalty_discount": penalties}
        else:
            # The DG score charges for every pair of indicators, so it needs a lighter penalty.
            scores = {"score": "dg-bic", "penalty_discount": [0.5, 1, 2] if is_narrow and data_type == "mixed" else [1]}
        if model.terms != "tables" and strict > 1.2 * (2 if is_narrow else 3 if width <= _WIDE else 4):
            # On a short table the usual penalties would let noise in.
            kept = [each for each in scores["penalty_discount"] if each > strict / 2.5 or is_narrow]
            scores["penalty_discount"] = [*(kept or [round(0.6 * strict, 1)]), round(strict, 1)]
        scores |= {"ranks": True} if model.ranks else {}
        grid.append({"algorithm": "boss-pag" if latent else "boss", "guided": True, **scores})
        if latent:
            grid.append({"algorithm": "boss-mag", **scores})
    if not is_narrow or len(table.values) > _LONG:
        return grid
    if data_type == "mixed":
        grid.append({"algorithm": "boss-pag" if latent else "boss", "score": "cg-bic", "num_starts": 3})
    if not latent:
        return [*grid, {"algorithm": ["boss", "fges"], "score": score}]
    depth = {} if len(table.values) <= _SHORT else {"depth": 3}
    hybrid = {**test, "score": score, **depth, "repair": True} | (
        {} if data_type == "discrete" else {"penalty_discount": 1}
    )
    return [
        *grid,
        {"algorithm": "bfci", **hybrid},
        {"algorithm": "fci", **test, **depth, "alpha": [0.001, 0.01, 0.1], "repair": True},
    ]


def cautious(config: Config, table: Table, tolerance: float) -> Config:
    """The guided search with this tolerance of misfit, on the configuration's own score if it can be."""
    entries: dict[str, Any] = {"algorithm": "boss-mag"} if config.latent else {"algorithm": "boss", "guided": True}
    entries["tolerance"] = tolerance
    if config.score and SCORES[config.score].compiled:
        kept = ("score", "ranks", "penalty_discount", "sample_prior")
        entries |= {key: value for key, value in config.to_dict().items() if key in kept}
    return Config.from_dict(entries, table.data_type)


def _unguided(table: Table, latent: bool) -> Grid:
    """Searches that Tetrad has in stock, as many as the table's width leaves time for."""
    data_type, width = table.data_type, len(table.names)
    score = {"score": USUAL_SCORE[data_type]}
    test = {"test": USUAL_TEST[data_type]}
    if width > _WIDE:
        strict = {"structure_prior": 1} if data_type == "discrete" else {"penalty_discount": [2, 3, 4]}
        if latent:
            return [{"algorithm": "gfci", **test, **score, **strict, "alpha": 0.001, "depth": 2, "repair": True}]
        return [{"algorithm": "fges", **score, **strict, "faithfulness_assumed": True}]

    is_narrow = width <= _NARROW
    starts = 30 if is_narrow else 5 if width <= _MIDDLING else 1
    boss = {"algorithm": "boss-pag" if latent else "boss", "num_starts": starts}
    ranks = {"ranks": [False, True]}
    grid: Grid
    if data_type == "discrete":
        grid = [
            {**boss, **score, "sample_prior": [4, 15, 40]},
            {**boss, "score": ["discrete-bic", "dg-bic"], "penalty_discount": 1},
        ]
    else:
        # The DG score charges for every pair of indicators, so it needs a lighter penalty.
        penalties = [1, 2] if data_type == "mixed" else [*[1] * latent, 1.5, 2] if is_narrow else [1.5, 2, 3]
        grid = [{**boss, **score, **ranks, "penalty_discount": penalties}]
        if data_type == "mixed" and is_narrow and not latent:
            grid += [{**boss, **score, "penalty_discount": 0.5}, {**boss, "score": "cg-bic", "num_starts": 3}]

    # Tests range over the subsets of a node's neighbours, and a long or wide table gives it many.
    is_small = is_narrow and len(table.values) <= _SHORT
    depth = {} if is_small else {"depth": 3}
    if not latent:
        grid += [{"algorithm": "fges", **score}, {"algorithm": "pc-stable", **test, **depth}]
        grid += [{"algorithm": "grasp", **score}] * is_narrow
        return grid + [{"algorithm": ["cpc-stable", "pc-max"], **test}] * is_small
    hybrid = {**test, **score, **depth, "repair": True} | ({} if data_type == "discrete" else {"penalty_discount": 1})
    grid.append({"algorithm": ["gfci", "bfci"], **hybrid})
    if is_narrow:
        grid.append({"algorithm": "lv-lite", **hybrid, "alpha": _ALPHAS, "num_starts": 10})
        grid.append({"algorithm": ["fci", "fci-max"], **test, **depth, "repair": True})
    return grid


PRESETS = {"default": default, "paper": paper, "paper-fast": paper_fast}
