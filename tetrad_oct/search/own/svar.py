"""Tetrad's SVAR-FCI and SVAR-GFCI, under names from which they can match each column with its lags."""

from dataclasses import replace

import numpy as np

from tetrad_oct.graphs.marks import Marks
from tetrad_oct.search import series, wrapped
from tetrad_oct.search.configs.config import Config
from tetrad_oct.search.view import View


def search(view: View, config: Config) -> Marks:
    columns = series.origins(view.names, view.lagged)
    places = {name: place for place, name in enumerate(dict(columns))}
    # Tetrad pairs the columns of two tiers by their alphabetical places, but X1 precedes X10 and X1:1 follows X10:1.
    names = [f"V{places[name]:05}" + f":{lag}" * bool(lag) for name, lag in columns]
    marks = wrapped.run(replace(view, names=names), config)
    is_past = np.array([lag > 0 for _, lag in columns])
    marks[np.ix_(is_past, is_past)] = 0
    return marks
