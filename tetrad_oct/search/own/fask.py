"""Tetrad's FASK, on columns that all skew to the right, as its rules assume."""

from dataclasses import replace

import numpy as np

from tetrad_oct.graphs.marks import Marks
from tetrad_oct.search import wrapped
from tetrad_oct.search.configs.config import Config
from tetrad_oct.search.view import View


def search(view: View, config: Config) -> Marks:
    signs = np.where((view.values**3).sum(axis=0) < 0, -1, 1)
    return wrapped.run(replace(view, values=view.values * signs), config)
