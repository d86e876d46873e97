"""The independence tests and scores on offer."""

from typing import Any

from tetrad_oct.search.catalogue.entries import ANY_DATA, CONTINUOUS, DISCRETE, Statistic

_CONDITIONAL_GAUSSIAN: dict[str, Any] = {
    "mended": {"discretize": False},
    "mends": ("no-binning",),
    "feels_units": True,
    "family": "cg",
    "cost": 10,
}
_BIC = ("penalty_discount", "structure_prior")
_PRIOR = ("structure-prior",)


def _test(wrapper: str, data_types: tuple[str, ...], **rest: Any) -> Statistic:
    return Statistic(wrapper=f"independence.{wrapper}", data_types=data_types, settings=("alpha",), **rest)


TESTS = {
    "fisher-z": _test("FisherZ", CONTINUOUS, mended={"usePseudoinverse": False}),
    "cci": _test(
        "CciTest", CONTINUOUS, python="cci:p_values", uncentred=True, mends=("cci",), needs_rows=True, cost=20
    ),
    "kci": _test("Kci", CONTINUOUS, feels_units=True, mends=("standard-units",), needs_rows=True, cost=10_000),
    "chi-square": _test("ChiSquare", DISCRETE, cost=3),
    "g-square": _test("GSquare", DISCRETE, mended_keys={"test": "alpha"}, mends=("g-square-alpha",), cost=3),
    "cg-lrt": _test("ConditionalGaussianLRT", ANY_DATA, **_CONDITIONAL_GAUSSIAN),
    "dg-lrt": _test("DegenerateGaussianLRT", ANY_DATA, mends=("dg-statistic",), family="dg", cost=2),
}

SCORES = {
    "sem-bic": Statistic(
        wrapper="score.SemBicScore",
        data_types=CONTINUOUS,
        settings=_BIC,
        renamed={"structure_prior": "semBicStructurePrior"},
        mended={"usePseudoinverse": False},
        prior_weight=1,
        prior_counts_self=True,
        compiled="linear",
    ),
    "ebic": Statistic(
        wrapper="score.EbicScore",
        data_types=CONTINUOUS,
        settings=("gamma",),
        mended={"usePseudoinverse": False},
        mends=("ebic-penalty",),
        family="score.SemBicScore",
    ),
    "poisson-prior": Statistic(
        wrapper="score.PoissonPriorScore",
        data_types=CONTINUOUS,
        settings=("poisson_lambda",),
        mended={"usePseudoinverse": False},
        scale=1,
    ),
    "bdeu": Statistic(
        wrapper="score.BdeuScore",
        data_types=DISCRETE,
        settings=("sample_prior", "structure_prior"),
        mends=_PRIOR,
        prior_weight=1,
        compiled="tables",
        scale=1,
        cost=2,
    ),
    "discrete-bic": Statistic(
        wrapper="score.DiscreteBicScore", data_types=DISCRETE, settings=_BIC, mends=_PRIOR, compiled="tables", cost=2
    ),
    "cg-bic": Statistic(wrapper="score.ConditionalGaussianBicScore", settings=_BIC, **_CONDITIONAL_GAUSSIAN),
    "dg-bic": Statistic(
        wrapper="score.DegenerateGaussianBicScore", settings=_BIC, mends=_PRIOR, compiled="linear", family="dg", cost=2
    ),
    "basis-function-bic": Statistic(
        wrapper="score.BasisFunctionBicScore",
        settings=(*_BIC, "truncation_limit"),
        mends=_PRIOR,
        needs_rows=True,
        cost=15,
    ),
    "additive-bic": Statistic(
        python="additive:score",
        compiled="smooth",
        needs_rows=True,
        penalises_contrasts=False,
        settings=_BIC,
        mends=("additive-score", *_PRIOR),
        cost=5,
    ),
}

USUAL_TEST = {"continuous": "fisher-z", "discrete": "chi-square", "mixed": "dg-lrt"}
USUAL_SCORE = {"continuous": "sem-bic", "discrete": "bdeu", "mixed": "dg-bic"}
