"""Every setting reaches every search that takes it."""

from functools import cache

import numpy as np
import pytest
from searching import feedback, graphs, study, tell_apart

from tetrad_oct.running.workers import pool as workers
from tetrad_oct.search.catalogue.algorithms import ALGORITHMS
from tetrad_oct.search.catalogue.settings import SETTINGS
from tetrad_oct.search.catalogue.statistics import SCORES, TESTS
from tetrad_oct.search.configs.config import Config

EXTREMES = {
    "alpha": (1e-9, 0.5),
    "penalty_discount": (30, 0.5),
    "structure_prior": (1e-12, 4),
    "sample_prior": (1e-6, 100),
    "gamma": (1, 0),
    "poisson_lambda": (1e-9, 50),
    "lambda1": (0.9, 0.01),
    "skew_threshold": (5, 0.01),
    "truncation_limit": (1, 4),
    "depth": (0, -1),
    "prevent_cycles": (False, True),
    "possible_dsep": (False, True),
    "faithfulness_assumed": (False, True),
    "num_starts": (1, 5),
    "grasp_depth": (1, 4),
    "threshold": (0.9, 0.01),
    "as_cpdag": (False, True),
    "seed": (1, 2),
    "latent": (False, True),
}
TESTED_ELSEWHERE = {"guided", "tolerance", "threads", "ranks", "repair", "stock"}
LAX = {"alpha": 0.2, "penalty_discount": 1}


@cache
def tables(data_type):
    """Small, dense samples, on which searches have close calls to make."""
    frames = [study(data_type, size=8, rows=80, seed=seed, density=0.55) for seed in range(30)]
    return [(frame.to_numpy(float), frame.nunique().tolist() if data_type == "discrete" else None) for frame in frames]


def cases():
    for name, entry in ALGORITHMS.items():
        if name not in ("given", "empty", "boss-mag") and not entry.needs_lags:
            for setting in (*entry.settings, *["alpha"] * entry.test, *["penalty_discount"] * entry.score):
                yield {"algorithm": name}, setting, entry.data_types[0]
    for role, algorithm, table in (("test", "pc", TESTS), ("score", "fges", SCORES)):
        for name, entry in table.items():
            for setting in entry.settings * (name != "kci"):
                yield {"algorithm": algorithm, role: name}, setting, entry.data_types[0]


def test_no_setting_is_left_out():
    assert {*EXTREMES, *TESTED_ELSEWHERE} == set(SETTINGS)


@pytest.mark.parametrize(
    ("entries", "setting", "data_type"),
    [pytest.param(*case, id="-".join([*case[0].values(), case[1]])) for case in cases() if case[1] in EXTREMES],
)
def test_two_extreme_values_give_different_graphs(entries, setting, data_type):
    config = Config.from_dict(entries, data_type)
    if setting == "seed" and "num_starts" in config.keys:
        config = config.replace(num_starts=3)
    config = config.replace(**{key: value for key, value in LAX.items() if key in config.keys})
    first, second = (config.replace(**{setting: value}) for value in EXTREMES[setting])
    # FASK's alpha decides only which pairs are feedback, and the usual tables have none.
    is_about_feedback = (config.algorithm, setting) == ("fask", "alpha")
    samples = [(feedback()[:400].to_numpy(), None)] if is_about_feedback else tables(data_type)
    assert workers.call(tell_apart, first, second, samples)


@pytest.mark.parametrize(
    ("algorithm", "setting"),
    [("pc", "alpha"), ("fci", "alpha"), ("fges", "penalty_discount"), ("boss", "penalty_discount"), ("fges", "depth")],
)
def test_the_lax_extreme_keeps_more_edges(algorithm, setting):
    strict, lax = graphs(study(), [{"algorithm": algorithm, setting: value} for value in EXTREMES[setting]])
    assert np.count_nonzero(strict) < np.count_nonzero(lax)


def test_depth_bounds_the_degree_in_fges():
    bounded, free = graphs(study(size=8), [{"algorithm": "fges", "depth": depth} for depth in (2, -1)])
    assert np.count_nonzero(bounded, axis=0).max() == 2 < np.count_nonzero(free, axis=0).max()


def test_threads_change_nothing():
    assert np.array_equal(*graphs(study(size=12), [{"algorithm": "fges", "threads": count} for count in (1, 4)]))


def test_ranks_make_a_search_blind_to_increasing_transformations():
    frame = study()
    skewed = np.exp(4 * (frame - frame.mean()) / frame.std())
    configs = [{"algorithm": "boss", "ranks": ranks} for ranks in (True, False)]
    assert list(map(np.array_equal, graphs(frame, configs), graphs(skewed, configs), strict=True)) == [True, False]
