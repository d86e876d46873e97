"""The estimator against statsmodels, and its intervals against simulations whose truth is known."""

from dataclasses import replace

import benchmark_effects as simulations
import numpy as np
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf

from tetrad_oct import GraphWarning, estimate_effect
from tetrad_oct.effects.regression.fitting import regress
from tetrad_oct.effects.regression.sample import Sample
from tetrad_oct.effects.regression.terms import Covariate, lines


@pytest.fixture
def sample():
    rng = np.random.default_rng(0)
    z = rng.normal(size=(2, 120))
    t = z[0] + rng.normal(size=120)
    y = t + z[0] - z[1] + (1 + abs(t)) * rng.normal(size=120)
    return Sample(t[:, None], False, y, tuple(map(Covariate.of, z)), rng.uniform(0.5, 2, 120), np.arange(120))


def least_squares(sample, *more):
    columns = np.column_stack([sample.treatment, *(each.values for each in sample.covariates), *more])
    return sm.WLS(sample.outcome, sm.add_constant(columns, prepend=False), sample.weights)


def test_independent_rows_get_the_hc3_variance(sample):
    fit, expected = regress(sample, lines(sample.covariates)), least_squares(sample).fit(cov_type="HC3")
    assert (fit.estimates[0], fit.variances[0]) == pytest.approx((expected.params[0], expected.bse[0] ** 2))


@pytest.mark.parametrize("size", [3, 12])
@pytest.mark.parametrize("is_absorbed", [False, True])
def test_the_variance_is_that_of_refitting_without_each_group(sample, size, is_absorbed):
    units = np.arange(120) // size
    sample = replace(sample, units=units, absorbed=(units,) * is_absorbed)

    def slope(part):
        return least_squares(part, *np.eye(part.units.max() + 1)[1:, part.units][: 99 * is_absorbed]).fit().params[0]

    refits = np.array([slope(sample.take(units != unit)) for unit in np.unique(units)])
    fit = regress(sample, lines(sample.covariates))
    assert fit.estimates[0] == pytest.approx(slope(sample))
    assert fit.variances[0] == pytest.approx(np.square(refits - slope(sample)).sum(), rel=1e-4)


@pytest.mark.parametrize(
    "name",
    [
        "linear, three categories",
        "logistic outcome, binary treatment",
        "curves",
        "steps",
        "effect that varies, numeric treatment",
        "10 groups with their own effects",
        "40 groups treated whole",
        "series",
        "gaps in a confounder, by the outcome",
    ],
)
@pytest.mark.filterwarnings("ignore:Poor overlap")
def test_the_intervals_cover_and_are_no_wider_than_they_need_be(name):
    trials = [simulations.DESIGNED_ON[name](np.random.default_rng(seed)) for seed in range(20)]
    effects = [estimate_effect(trial.data, trial.graph, "t", "y", **trial.options) for trial in trials]
    low, high = np.transpose([simulations.last(effect.interval) for effect in effects]) - trials[0].truth
    assert np.sum((low < 0) & (high > 0)) >= 17
    assert np.mean(high - low) < 7 * np.std((low + high) / 2)


def test_a_linear_table_costs_little_precision():
    trial = simulations.LINEAR(np.random.default_rng(0))
    effect = estimate_effect(trial.data, trial.graph, "t", "y")
    expected = smf.ols("y ~ t + z0 + z1 + z2 + z3", trial.data).fit().conf_int().loc["t"]
    assert effect.interval == pytest.approx(tuple(expected), abs=0.01)


def test_an_effect_that_varies_is_averaged_over_all_rows():
    model = replace(simulations.VARYING, pull=lambda z: z[0] - 1.5, rows=30_000)
    trial = model(np.random.default_rng(0))
    assert estimate_effect(trial.data, trial.graph, "t", "y").estimate == pytest.approx(trial.truth, abs=0.1)
    assert smf.ols("y ~ t + z0 + z1 + z2 + z3", trial.data).fit().params["t"] > trial.truth + 0.4


@pytest.mark.parametrize("scale", [1e-150, 1e3])
def test_the_estimate_follows_the_units(scale):
    trial = simulations.CURVED(np.random.default_rng(0))
    plain = estimate_effect(trial.data, trial.graph, "t", "y")
    data = trial.data.assign(t=trial.data.t * scale, z0=trial.data.z0 * 50 + 1e6)
    assert np.multiply(estimate_effect(data, trial.graph, "t", "y").interval, scale) == pytest.approx(plain.interval)


def test_a_curved_effect_is_said_to_be_one():
    trial = replace(simulations.LINEAR, mean=lambda z, t: t + t**2 + z[0])(np.random.default_rng(0))
    effect = estimate_effect(trial.data, trial.graph, "t", "y")
    assert effect.interval[0] < trial.truth < effect.interval[1]
    assert "is curved" in effect.notes[0]


@pytest.mark.parametrize("categories", [0, 2])
def test_poor_overlap_is_reported(categories):
    fair = replace(simulations.LINEAR, categories=categories)
    good, poor = (model(np.random.default_rng(0)) for model in (fair, replace(fair, pull=lambda z: 6 * z[0])))
    assert not estimate_effect(good.data, good.graph, "t", "y").poor_overlap
    with pytest.warns(GraphWarning, match="Poor overlap"):
        assert estimate_effect(poor.data, poor.graph, "t", "y").poor_overlap


def test_a_treatment_given_by_a_rule_has_no_estimate():
    trial = simulations.LINEAR(np.random.default_rng(0))
    effect = estimate_effect(trial.data.assign(t=trial.data.z0 > 0.3), trial.graph, "t", "y")
    assert (effect.estimate, effect.obstacle, effect.poor_overlap) == (None, "data", True)
