"""Measures what 10% of cells missing at random costs the default run, and the false edges that gaps make."""

import numpy as np
import pandas as pd
from generators import GAPS, with_gaps

from tetrad_oct import metrics, simulate, tune_with_tetrad

MODELS = [simulate.linear_gaussian, simulate.nonlinear, simulate.discrete, simulate.lee_hastie]

if __name__ == "__main__":
    rows = []
    for seed in range(20):
        model = MODELS[seed % len(MODELS)]
        data, truth = model(random_state=seed)
        holed = data.mask(np.random.default_rng(seed).random(data.shape) < 0.1)
        complete, missing = (metrics.shd(truth, tune_with_tetrad(each, progress=False).graph) for each in (data, holed))
        rows.append({"model": model.__name__, "complete": complete, "missing": missing, "rise": missing - complete})
    table = pd.DataFrame(rows).set_index("model")
    print(pd.concat([table.groupby("model").mean(), table.agg(["mean", "sem"])]).round(2))
    for kind in ("continuous", "discrete", "mixed"):
        for pattern in GAPS:
            graphs = [tune_with_tetrad(with_gaps(pattern, kind, seed), progress=False).graph for seed in range(10)]
            print(f"{kind}, {pattern}: {np.mean([len(graph.edges()) for graph in graphs])} false edges")
