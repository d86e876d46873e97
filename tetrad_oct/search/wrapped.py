"""Runs one of Tetrad's wrappers, or the Java class that stands in for it, on a view."""

from dataclasses import replace

import numpy as np

from tetrad_oct.graphs.marks import Marks, empty
from tetrad_oct.search.catalogue.entries import Parameters
from tetrad_oct.search.configs.config import Config
from tetrad_oct.search.view import View


def run(view: View, config: Config) -> Marks:
    """The graph as Tetrad returns it."""
    entry, targets = config.entry, Parameters()
    if entry.takes_targets:
        chosen = config.settings.get("targets")
        columns = [place for place, name in enumerate(view.names) if chosen is None or str(name) in chosen]
        if not columns:
            return empty(len(view.names))
        # Tetrad splits the targets at commas, or failing those at spaces.
        if any("," in str(view.names[column]) for column in columns):
            view = replace(view, names=[f"V{place}" for place in range(len(view.names))])
        targets["targets"] = "".join(f"{view.tetrad.names[column]}," for column in columns)
    if config["stock"]:
        config = replace(config, tetrad=view.jar.version) if view.jar else config
        return _as_shipped(view, config, config.parameters() | targets)
    test, score = config.test or entry.unasked_test, config.score
    test, score = test and view.test_name(test), score and view.score_name(score)
    algorithm, parameters = entry.runs or str(entry.java_class), view.parameters(config) | targets
    return view.tetrad.search(algorithm, test, score, parameters, stock=False, feedback=config.kind == "cyclic")


def _as_shipped(view: View, config: Config, parameters: Parameters) -> Marks:
    marks, contexts, kept = empty(len(view.names)), None, np.arange(len(view.names))
    if config.entry.over_contexts and view.context is not None:
        contexts, kept = view.values[:, view.context], np.delete(kept, view.context)
        view = view.part(kept)
    algorithm, test, score = (config.classes.get(role) for role in ("algorithm", "test", "score"))
    marks[np.ix_(kept, kept)] = view.tetrad.search(
        str(algorithm), test, score, parameters, stock=True, feedback=config.kind == "cyclic", contexts=contexts
    )
    return marks
