"""The public calls: check what the user gave, run it, and assemble the answer."""

from tetrad_oct.api.effect import estimate_effect
from tetrad_oct.api.learn import learn_graph
from tetrad_oct.api.tune import tune_with_tetrad

__all__ = ["estimate_effect", "learn_graph", "tune_with_tetrad"]
