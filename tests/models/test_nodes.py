import itertools

import numpy as np
import pytest
from scipy import stats
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.model_selection import KFold, ShuffleSplit, TimeSeriesSplit

from tetrad_oct.models import terms
from tetrad_oct.models.kinds import kind_of
from tetrad_oct.models.nodes import categories, noise, numbers
from tetrad_oct.models.nodes.columns import Columns
from tetrad_oct.models.nodes.folds import Folds
from tetrad_oct.models.nodes.likelihoods import Likelihoods

SHAPES = [stats.norm(3, 0.2), stats.expon(), stats.uniform(), stats.t(2), stats.lognorm(1)]
SPLITTERS = [KFold(5, shuffle=True, random_state=0), TimeSeriesSplit(3), ShuffleSplit(3, test_size=0.3, random_state=0)]


@pytest.mark.parametrize("shape", SHAPES, ids=lambda shape: shape.dist.name)
def test_the_kernel_estimate_is_close_to_the_true_density_and_no_better(shape):
    draws = shape.rvs(5000, random_state=0)
    assert -0.06 < noise.any_shape(draws).mean() - shape.logpdf(draws).mean() < 0.002


def test_an_exact_fit_and_a_wild_outlier_stay_finite():
    for density in (noise.any_shape, noise.gaussian):
        assert np.isfinite(density(np.array([0, 0, 0, 1e12]))).all() and np.isfinite(density(np.zeros(4))).all()


@pytest.mark.parametrize("rows", [200, 1000, 10_000])
def test_gaussian_noise_gains_nothing_on_ranks(rows):
    for seed in range(5):
        columns = Columns(np.random.default_rng(seed).normal(size=(rows, 1)), [kind_of(0)], Folds.plain(rows))
        columns.is_skewed = lambda column: True
        plain, ranked = (
            next(numbers.linear(numbers.Case(columns, 0, (), ranks))).logs.sum() for ranks in (False, True)
        )
        assert ranked - plain < 3


@pytest.mark.parametrize("splitter", SPLITTERS, ids=lambda splitter: type(splitter).__name__)
def test_the_plainest_models_equal_scikit_learns(splitter):
    rng = np.random.default_rng(0)
    x = rng.normal(size=(600, 2))
    y = x @ [1, -0.5] + rng.normal(size=600)
    label = (y + rng.logistic(size=600) > 0).astype(int)
    pairs = list(splitter.split(x))
    columns = Columns(np.column_stack([x, y, label]), [*map(kind_of, (0, 0, 0, 2))], Folds.of(pairs, np.arange(600)))

    residuals, logs = [], []
    for train, test in ((train, np.sort(test)) for train, test in pairs):
        residuals += list(y[test] - LinearRegression().fit(x[train], y[train]).predict(x[test]))
        shares = LogisticRegression(alpha=0.25).fit(x[train], label[train]).predict_proba(x[test])
        logs += list(np.log(shares[np.arange(len(test)), label[test]]))
    assert numbers.Case(columns, 2, (0, 1), False).linear_residuals * y.std() == pytest.approx(residuals, abs=1e-4)
    (fit,) = categories.logistic(numbers.Case(columns, 3, (0, 1), False))
    assert fit.logs.sum() == pytest.approx(sum(logs), abs=0.5)


def test_no_model_gains_by_an_independent_input():
    rng = np.random.default_rng(0)
    draws = [
        rng.normal(size=500),
        rng.exponential(size=500),
        rng.poisson(1, 500),
        rng.integers(2, size=500),
        rng.integers(5, size=500),
    ]
    models = Likelihoods(np.column_stack(draws), [*map(kind_of, (0, 0, 0, 2, 5))], Folds.plain(500, 10))
    for target, other in itertools.permutations(range(5), 2):
        assert models.best(target, (other,)).logs.sum() - models.best(target, ()).logs.sum() < np.log(500) / 2


@pytest.mark.parametrize("values", [300, 5, 2])
def test_terms_are_orthonormal_and_as_many_as_the_values_allow(values):
    column = np.random.default_rng(0).integers(values, size=400).astype(float)
    for block in (np.column_stack([kind_of(0).main_terms(column), terms.bends(column)]), terms.contrasts(column % 5)):
        assert block.T @ block / 400 == pytest.approx(np.eye(block.shape[1]), abs=1e-6)
        assert block.mean(axis=0) == pytest.approx(0, abs=1e-9)
    assert terms.bends(column).shape[1] == min(values - 2, terms.WAVES + 2)
