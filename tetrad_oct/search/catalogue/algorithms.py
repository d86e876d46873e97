"""The algorithms on offer, with all that is particular to their wrappers in Tetrad 7.6.6."""

from typing import Any

from tetrad_oct.search.catalogue.entries import CONTINUOUS, DISCRETE, Algorithm, Parameters

_BOSS = "algorithm.oracle.cpdag.Boss"
_STARTS = ("num_starts", "seed")
_GUIDED = ("guided", "tolerance")
_COLLIDERS = "colliderOrientationStyle"
"""In later releases, PC and FCI decide colliders by the largest p-value (3) unless told to use sepsets (1)."""
_READS_DATA: Parameters = {"readsData": True}
"""For a wrapper that looks at the data themselves, beside its test and score."""


def _pc(wrapper: str, stable: bool = False, max_p: bool = False) -> Algorithm:
    conservative = wrapper == "Cpc"
    return Algorithm(
        wrapper=f"algorithm.oracle.cpdag.{wrapper}",
        test=True,
        settings=("depth", "prevent_cycles"),
        parameters={"stableFAS": stable, "useMaxPHeuristic": max_p},
        later_parameters={} if conservative else {_COLLIDERS: 3 if max_p else 1},
        runs="tetradoct.PcVariant" if stable or conservative else None,
        runs_with={"conservative": conservative},
        mends=("stable-skeleton",) if stable else (),
        cost=3 if conservative or max_p else 1,
    )


def _fci(wrapper: str, *settings: str, **rest: Any) -> Algorithm:
    return Algorithm(
        wrapper=f"algorithm.oracle.pag.{wrapper}",
        returns="pag",
        finds="class without tails",
        test=True,
        settings=("depth", *settings),
        mended={"completeRuleSetUsed": False, "guaranteePag": False, "stableFAS": False},
        mends=("tail-rules",),
        cost=4,
        **rest,
    )


def _svar(wrapper: str, *settings: str, score: bool = False) -> Algorithm:
    return Algorithm(
        wrapper=f"algorithm.oracle.pag.{wrapper}",
        python="svar:search",
        returns="pag",
        finds="class without tails",
        test=True,
        score=score,
        settings=settings,
        runs_with=_READS_DATA,
        needs_lags=True,
        mends=("lag-names", "past-edges", "svar-tails"),
        cost=4,
    )


def _non_gaussian(wrapper: str, python: str, *settings: str, **rest: Any) -> Algorithm:
    return Algorithm(
        wrapper=f"algorithm.{wrapper}",
        python=python,
        returns="dag",
        finds="member",
        data_types=CONTINUOUS,
        settings=(*settings, "as_cpdag"),
        needs_rows=True,
        **rest,
    )


def _baseline(name: str, **rest: Any) -> Algorithm:
    return Algorithm(python=f"baselines:{name}", returns=None, settings=("latent",), cost=0, **rest)


ALGORITHMS = {
    "pc": _pc("Pc"),
    "cpc": _pc("Cpc"),
    "pc-stable": _pc("Pc", stable=True),
    "cpc-stable": _pc("Cpc", stable=True),
    "pc-max": _pc("Pc", max_p=True),
    "fges": Algorithm(
        wrapper="algorithm.oracle.cpdag.Fges",
        score=True,
        settings=("depth", "faithfulness_assumed", "threads"),
        renamed={"depth": "maxDegree"},
        unset_at_default=("depth",),
        runs="tetradoct.InlineFges",
    ),
    "fges-mb": Algorithm(
        wrapper="algorithm.oracle.cpdag.FgesMb",
        finds="part",
        score=True,
        settings=("depth",),
        renamed={"depth": "maxDegree"},
        unset_at_default=("depth",),
        runs_with=_READS_DATA,
        takes_targets=True,
    ),
    "images": Algorithm(
        wrapper="algorithm.multi.Images",
        python="images:search",
        score=True,
        over_contexts=True,
        mends=("mean-score",),
        cost=3,
    ),
    "boss": Algorithm(
        wrapper=_BOSS, score=True, settings=(*_STARTS, *_GUIDED), mends=("one-thread", "guided", "tolerance"), cost=1.5
    ),
    "grasp": Algorithm(
        wrapper="algorithm.oracle.cpdag.Grasp",
        score=True,
        unasked_test="cg-lrt",
        settings=("grasp_depth", *_STARTS),
        # No seed reaches this randomness, so even `stock` goes without it.
        parameters={"allowInternalRandomness": False},
        follows_rounding=True,
        cost=3,
    ),
    "sp": Algorithm(wrapper="algorithm.oracle.cpdag.Sp", score=True, most_columns=10, cost=100),
    "lingam": _non_gaussian(
        "continuous.dag.IcaLingam", "lingam:search", "threshold", "seed", always_random=True, mends=("lingam",), cost=10
    ),
    "direct-lingam": _non_gaussian(
        "continuous.dag.DirectLingam", "direct_lingam:search", score=True, mends=("entropy",), cost=5
    ),
    "boss-lingam": _non_gaussian(
        "oracle.cpdag.BossLingam", "direct_lingam:after_boss", *_STARTS, score=True, mends=("noise-directions",), cost=2
    ),
    "fask": Algorithm(
        wrapper="algorithm.continuous.dag.Fask",
        python="fask:search",
        returns="cyclic",
        score=True,
        data_types=CONTINUOUS,
        settings=("depth", "alpha", "skew_threshold"),
        mended={"faskLeftRightRule": 4},
        mends=("skew-rule", "right-skew", "feedback-check"),
        runs_with=_READS_DATA,
        needs_rows=True,
        cost=5,
    ),
    "dagma": Algorithm(
        wrapper="algorithm.continuous.dag.Dagma",
        data_types=CONTINUOUS,
        settings=("lambda1", "threshold"),
        renamed={"threshold": "wThreshold"},
        runs_with=_READS_DATA,
        takes_knowledge=False,
        cost=100,
    ),
    "ccd": Algorithm(
        wrapper="algorithm.oracle.pag.Ccd",
        returns="cyclic-pag",
        test=True,
        mended={"applyR1": False},
        mends=("no-propagation",),
        takes_knowledge=False,
        cost=4,
    ),
    "mmhc": Algorithm(
        python="mmhc:search", finds="member", data_types=DISCRETE, settings=("alpha", "depth"), mends=("mmhc",), cost=10
    ),
    "fci": _fci("Fci", "possible_dsep", later_parameters={_COLLIDERS: 1}),
    "fci-max": _fci("FciMax"),
    "cfci": _fci("Cfci", "possible_dsep"),
    "svar-fci": _svar("SvarFci", "depth"),
    "svar-gfci": _svar("SvarGfci", score=True),
    "rfci": _fci("Rfci", runs="tetradoct.RfciWithoutTailRules"),
    "gfci": _fci("Gfci", score=True),
    "bfci": _fci("Bfci", *_STARTS, score=True),
    "grasp-fci": _fci("GraspFci", *_STARTS, score=True, follows_rounding=True),
    "lv-lite": _fci("LvLite", *_STARTS, score=True),
    "boss-pag": Algorithm(
        wrapper="algorithm.oracle.pag.BossPag",
        returns="pag",
        finds="cpdag",
        score=True,
        settings=(*_STARTS, *_GUIDED),
        runs=f"edu.cmu.tetrad.algcomparison.{_BOSS}",
        mends=("dag-to-pag", "guided", "tolerance"),
        cost=1.5,
    ),
    "boss-mag": Algorithm(
        python="hidden_causes:search",
        returns="pag",
        score=True,
        settings=("seed", "tolerance"),
        always_guided=True,
        mends=("hidden-causes", "tolerance"),
        cost=2,
    ),
    "m3hc": Algorithm(
        python="m3hc:search",
        returns="pag",
        data_types=CONTINUOUS,
        settings=("alpha", "depth"),
        mends=("m3hc",),
        cost=10,
    ),
    "full": _baseline("full"),
    "empty": _baseline("empty"),
    "given": _baseline("given", finds="member", takes_graph=True),
}
