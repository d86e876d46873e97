"""Every setting that a configuration can have. Validation, flags and help text derive from this table."""

import math
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any

import numpy as np

from tetrad_oct.errors import InputError

_LARGEST_INT = 2**31 - 1


@dataclass(frozen=True)
class Setting:
    default: bool | int | float
    parameter: str | None
    """Tetrad's key for it, where it has one."""
    help: str
    low: float = 0
    high: float = math.inf
    """Whole-number bounds are inclusive. Other bounds are exclusive, but the default is always allowed."""
    is_closed: bool = False
    """Whether those other bounds are inclusive too."""
    is_ours: bool = False
    """Whether it asks for something that no parameter of Tetrad's can."""

    def checked(self, name: str, value: Any) -> bool | int | float:
        is_flag = isinstance(value, bool | np.bool_)
        if isinstance(self.default, bool):
            if is_flag:
                return bool(value)
            wanted = "True or False"
        elif isinstance(self.default, int):
            high = min(self.high, _LARGEST_INT)
            whole = isinstance(value, Integral) or (isinstance(value, float) and value.is_integer())
            if whole and not is_flag and self.low <= value <= high:
                return int(value)
            wanted = f"a whole number from {self.low} to {high}"
        else:
            is_number = isinstance(value, Real) and not is_flag
            allowed = (self.default, self.low, self.high) if self.is_closed else (self.default,)
            if is_number and (self.low < value < self.high or value in allowed):
                return float(value)
            wanted = f"a number above {self.low}" + (f" and below {self.high}" if self.high < math.inf else "")
            wanted = f"a number from {self.low} to {self.high}" if self.is_closed else wanted
        raise InputError(f"{name} must be {wanted}, not {value!r}.")


SETTINGS = {
    "alpha": Setting(0.01, "alpha", "Level of the independence test; higher keeps more edges.", high=1),
    "penalty_discount": Setting(2.0, "penaltyDiscount", "Weight of the BIC penalty; higher is sparser."),
    "structure_prior": Setting(0.0, "structurePrior", "Expected number of parents of a node; 0 is no prior."),
    "sample_prior": Setting(10.0, "priorEquivalentSampleSize", "BDeu's equivalent sample size."),
    "gamma": Setting(0.8, "ebicGamma", "Weight of EBIC's charge for the choice of parents.", high=1, is_closed=True),
    "poisson_lambda": Setting(1.0, "poissonLambda", "Mean of the Poisson prior on a node's number of parents."),
    "truncation_limit": Setting(3, "truncationLimit", "Basis functions per continuous column.", 1, 10),
    "depth": Setting(
        -1,
        "depth",
        "Largest conditioning set in the adjacency search, or FGES's largest degree; -1 is any.",
        -1,
        1000,
    ),
    "prevent_cycles": Setting(True, "guaranteeCpdag", "Reverse an implied orientation that would close a cycle."),
    "possible_dsep": Setting(True, "possibleMsepDone", "Run FCI's second, slower round of edge removal."),
    "faithfulness_assumed": Setting(False, "faithfulnessAssumed", "Skip FGES's last pass, for speed."),
    "threads": Setting(1, "numThreads", "Threads in one FGES search.", 1, 1024),
    "num_starts": Setting(1, "numStarts", "Searches from shuffled orders; the best is kept.", 1),
    "guided": Setting(False, None, "Start BOSS from the order that our fast search proposes."),
    "tolerance": Setting(0.0, None, "Log likelihood per row that misfit may explain; edges must gain more.", high=1),
    "grasp_depth": Setting(3, "graspDepth", "How deep GRaSP looks for a better order.", 1),
    "threshold": Setting(0.1, "thresholdBHat", "Smallest coefficient that LiNGAM or DAGMA keeps."),
    "lambda1": Setting(0.05, "lambda1", "Weight of DAGMA's penalty on coefficients; higher is sparser."),
    "skew_threshold": Setting(0.3, "skewEdgeThreshold", "Asymmetry past which FASK adds an edge that tests missed."),
    "as_cpdag": Setting(False, None, "Return the CPDAG of the search's DAG.", is_ours=True),
    "seed": Setting(0, "seed", "Seed of a search that makes random choices.", high=_LARGEST_INT),
    "latent": Setting(False, None, "Return a PAG in place of a CPDAG."),
    "ranks": Setting(False, None, "Search on the normal scores of continuous columns, which tames skew.", is_ours=True),
    "repair": Setting(False, None, "Replace a graph that is not legal with a nearby one that is.", is_ours=True),
    "stock": Setting(False, None, "Tetrad's wrapper on the data as given, faults included."),
}
