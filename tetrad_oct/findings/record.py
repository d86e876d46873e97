"""Findings as the record in a run folder, and back from any format that was ever released."""

from dataclasses import asdict, replace
from typing import Any

import numpy as np
import pandas as pd

from tetrad_oct.findings.findings import Findings, MarkovCheck
from tetrad_oct.findings.rerun import preparation
from tetrad_oct.findings.settings import RunSettings
from tetrad_oct.graphs.graph import Graph
from tetrad_oct.notes import Note
from tetrad_oct.search.configs.config import Config

_PLAIN = ("method", "explanation", "choices", "mends", "settings", "versions", "seconds")
_FRAMES = {
    "table": ["config", "algorithm", "status", "selected", "tied", "edges", "seconds", "reason"],
    "edges": ["a", "mark", "b", "in_graph", "tied_agree"],
    "variables": ["variable", "type", "boundary", "mutual_information", "predictability"],
}
"""The columns that each frame always has."""


def to_record(findings: Findings) -> dict[str, Any]:
    """Everything in the findings, in values that JSON can hold."""
    return {
        "best_config": findings.best_config.to_dict(),
        "nodes": findings.graph.nodes,
        "edges": [list(edge) for edge in findings.graph.edges()],
        "kind": findings.graph.kind,
        "tied": list(findings.tied),
        "markov_check": findings.markov_check and asdict(findings.markov_check),
        "notes": [asdict(note) for note in findings.notes],
        **{name: getattr(findings, name) for name in _PLAIN},
        "tables": {name: _to_columns(getattr(findings, name)) for name in _FRAMES},
    }


def from_record(record: dict[str, Any]) -> dict[str, Any]:
    """The fields of the findings in a record. A damaged one raises `LookupError`, `TypeError` or `ValueError`."""
    if record["format_version"] == 1:
        record = _from_format_1(record)
    if absent := sorted(RunSettings.__required_keys__ - set(record["settings"])):
        raise KeyError(absent[0])
    frames = {name: _from_columns(record["tables"][name]) for name in _FRAMES}
    for name, columns in _FRAMES.items():
        frames[name][columns]
    config, check = Config.from_dict(record["best_config"]), record["markov_check"]
    notes = tuple(Note(**note | {"columns": tuple(note["columns"])}) for note in record["notes"])
    prepared = preparation(record["nodes"], record["settings"], notes)
    return {
        "graph": Graph.from_edges(record["nodes"], record["edges"], kind=record["kind"]),
        "best_config": replace(config, preparation=prepared, tetrad=record["versions"]["tetrad"]),
        "tied": tuple(record["tied"]),
        "markov_check": check and MarkovCheck(**check | {"violations": tuple(map(tuple, check.get("violations", ())))}),
        "notes": notes,
        **{name: record[name] for name in _PLAIN},
        **frames,
    }


def _from_format_1(record: dict[str, Any]) -> dict[str, Any]:
    """Format 1 had no kind of graph, no data options, and only the number of resamples that was asked for."""
    settings, ran = record["settings"], "presence" in record["tables"]["edges"]
    failed = sum(int(note["message"].split()[4]) for note in record["notes"] if note["kind"] == "bootstrap")
    added: dict[str, Any] = {
        "data_options": None,
        "reading": {},
        "lagged": [],
        "resamples": settings["bootstrap"] - failed if ran else 0,
    }
    return record | {"kind": "pag" if settings["latent"] else "cpdag", "settings": settings | added}


def _to_columns(frame: pd.DataFrame) -> dict[str, list[Any]]:
    return {name: [None if cell != cell else cell for cell in frame[name].tolist()] for name in frame}


def _from_columns(columns: dict[str, list[Any]]) -> pd.DataFrame:
    def restored(cell: Any) -> Any:
        return np.nan if cell is None else tuple(cell) if isinstance(cell, list) else cell

    return pd.DataFrame({name: [restored(cell) for cell in cells] for name, cells in dict(columns).items()})
