"""Runs tuning methods on data sets with known graphs, and keeps each evaluation on disk.

An evaluation holds the graph of every configuration and each method's pick, so a new
metric is scored without searching again.
"""

import json
import time
from concurrent.futures import ProcessPoolExecutor
from functools import cache, cached_property
from inspect import signature
from multiprocessing import get_context
from pathlib import Path

from datasets import SETTINGS, WORK

from tetrad_oct import Graph, InputError, metrics, tune_with_tetrad
from tetrad_oct.api.plan import make_plan
from tetrad_oct.graphs.marks import from_edge_list
from tetrad_oct.running.executors.executor import Limits
from tetrad_oct.running.outcome import State
from tetrad_oct.running.progress import Progress
from tetrad_oct.running.runner import Runner
from tetrad_oct.tuning.methods.scores import SCORE_METHODS
from tetrad_oct.tuning.selecting import METHODS, score, select

SEARCH_LIMIT = 600


def path_of(name: str, seed: int, part: str) -> Path:
    return WORK / "evaluations" / f"{name.replace('/', '_')}.{seed}.{part}.json"


def evaluate(name: str, seed: int, part: str, contests: dict[str, tuple]) -> None:
    """`contests` maps a title to a grid and its methods. They share their searches."""
    path, started = path_of(name, seed, part), time.monotonic()
    if path.exists():
        return
    setting = SETTINGS[name]
    data, truth = setting.draw(seed)
    defaults = {name: each.default for name, each in signature(tune_with_tetrad).parameters.items()}
    given = defaults | {"data": data, "latent": setting.latent, "n_jobs": 1}
    plan = make_plan(given)
    table, runner = plan.problem.table, Runner(plan.problem, plan.executor, Limits(SEARCH_LIMIT), Progress(False))
    record = {
        "nodes": table.names,
        "truth": {"nodes": truth.nodes, "edges": truth.edges()},
        "latent": setting.latent,
        "contests": {},
    }
    for title, (grid, names) in contests.items():
        applicable = [method for method in names if applies(method, table.data_type, setting.latent)]
        plan = make_plan(given | {"configs": grid, "method": applicable})
        proposer, scorer = plan.helpers(runner)
        selection = select(score(proposer.propose(plan.grid), applicable, proposer, scorer))
        record["contests"][title] = {
            "graphs": {each.config.label: each.found.edges for each in selection.candidates if each.found},
            "illegal": [each.config.label for each in selection.candidates if each.state is not State.OK],
            "picks": {method: choice.winner.label for method, choice in selection.choices.items()},
        }
    path.parent.mkdir(parents=True, exist_ok=True)
    path.with_suffix(".part").write_text(json.dumps(record))
    path.with_suffix(".part").replace(path)
    print(f"{name} {seed} {part}: {time.monotonic() - started:.0f} s", flush=True)


def applies(method: str, data_type: str, latent: bool) -> bool:
    """As in the paper's Table I, the CG and DG scores tune mixed data only."""
    try:
        METHODS[method].check(data_type, latent)
    except InputError:
        return False
    return data_type == "mixed" or method not in ("cg", "dg")


def evaluate_all(jobs: list[tuple], processes: int) -> None:
    with ProcessPoolExecutor(processes, get_context("spawn")) as pool:
        for done in [pool.submit(evaluate, *job) for job in jobs if not path_of(*job[:3]).exists()]:
            if done.exception():
                print(f"An evaluation failed: {done.exception()!r}", flush=True)


class Contest:
    """One grid on one data set, read back from disk."""

    def __init__(self, record: dict, title: str) -> None:
        self._record = record
        self.graphs, self.picks = (record["contests"][title][key] for key in ("graphs", "picks"))
        self.legal = [label for label in self.graphs if label not in record["contests"][title]["illegal"]]

    @cached_property
    def truth(self) -> Graph:
        return Graph.from_edges(**self._record["truth"], latent=self._record["latent"])

    def graph(self, label: str) -> Graph:
        """A column that the audit set aside counts as a node with no edges."""
        nodes = self._record["nodes"]
        learned = Graph(nodes, from_edge_list(len(nodes), self.graphs[label]))
        return Graph.from_edges(self.truth.nodes, learned.edges(), self._record["latent"])

    def shd(self, label: str) -> int:
        return metrics.shd(self.truth, self.graph(label))

    def measured(self, metric: str) -> dict[str, float]:
        """One metric for every legal configuration."""
        distinct = {str(self.graphs[label]): label for label in self.legal}
        measure = self.shd if metric == "shd" else lambda label: self.figures(label).get(metric, float("nan"))
        values = {edges: measure(label) for edges, label in distinct.items()}
        return {label: values[str(self.graphs[label])] for label in self.legal}

    def figures(self, label: str) -> dict[str, float]:
        return metrics.compare(self.truth, self.graph(label))


@cache
def load(name: str, seed: int, part: str, title: str) -> Contest | None:
    path = path_of(name, seed, part)
    record = json.loads(path.read_text()) if path.exists() else {"contests": {}}
    return Contest(record, title) if title in record["contests"] else None


def paper_job(name: str, seed: int) -> tuple:
    """The paper's methods on the paper's grid; for its Figure 1, with the full and empty graphs too."""
    grid, names = SETTINGS[name].paper_grid, ["oct", "oct-max", "stars", *SCORE_METHODS]
    contests = {"paper": (grid, names)}
    if name in ("linear", "discrete") or name.endswith("-edges"):
        contests["extremes"] = ([grid, {"algorithm": ["full", "empty"]}], names)
    return name, seed, "paper", contests
