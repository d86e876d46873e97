"""Measure Dask's overhead and the serial share of a run, and project the speed-up on many cores.

The projection replays the run's stages: their tasks, as timed on one worker, are batched as they would
be for that many cores, and each batch goes to the first core that is free. A stage takes no less than
its busiest core, nor than handing out its batches one by one. The time between stages is serial, and
workers start once. Networks are taken to be as fast as loopback, and tasks that shared computations
on one worker to be as quick apart, which flatters a cluster; client and scheduler are taken to
share one core, as they do under dask-jobqueue.
"""

import argparse
import heapq
import time
from contextlib import closing
from unittest.mock import patch

import numpy as np
from distributed import Client, LocalCluster

from tetrad_oct import simulate, tune_with_tetrad
from tetrad_oct.data.options import DataOptions
from tetrad_oct.data.preparation import prepare
from tetrad_oct.running.executors.cluster import DaskExecutor
from tetrad_oct.running.executors.executor import Limits
from tetrad_oct.running.executors.local import LocalExecutor
from tetrad_oct.running.runner import into_batches
from tetrad_oct.tasks.problem import Problem, Split
from tetrad_oct.tasks.task import Task


class Nothing(Task):
    def run(self, sample):
        return None


def timed(function):
    start = time.perf_counter()
    return function(), time.perf_counter() - start


def profile(tune):
    """One worker's run: each stage's seconds per task, the seconds in all, and those outside any stage."""
    stages, inside, run = [], [], LocalExecutor.run

    def recorded(*arguments):
        outcomes, seconds = timed(lambda: list(run(*arguments)))
        stages.append({task: outcome.seconds for task, outcome in outcomes})
        inside.append(seconds)
        yield from outcomes

    with patch.object(LocalExecutor, "run", recorded):
        _, seconds = timed(lambda: tune(n_jobs=1))
    return stages, seconds, seconds - sum(inside)


def empty_batches(executor, problem, count):
    """The seconds for so many batches of one task that does nothing."""
    split = Split(np.arange(len(problem.table.values)))
    batches = [[Nothing(split)] for _ in range(count)]
    return timed(lambda: list(executor.run(problem, batches, Limits(60))))[1]


def overhead(executor, problem, count):
    """Per batch, on started workers: the seconds that a core loses, and the CPU seconds of client and scheduler."""
    with closing(executor):
        empty_batches(executor, problem, 4 * executor.width)
        start = time.process_time()
        seconds = empty_batches(executor, problem, count)
        return seconds * executor.width / count, (time.process_time() - start) / count


def stage_seconds(seconds, cores, delay, dispatch, per_task):
    batches, free_at = into_batches(list(seconds), cores), [0.0] * cores
    for batch in batches:
        heapq.heapreplace(free_at, free_at[0] + delay + sum(seconds[task] + per_task for task in batch))
    return max(*free_at, len(batches) * dispatch)


def arguments():
    parser = argparse.ArgumentParser(description=__doc__)
    for name, default in {"variables": 100, "rows": 1000, "cv": 10, "bootstrap": 0, "workers": 2}.items():
        parser.add_argument(f"--{name}", type=int, default=default)
    parser.add_argument("--configs", default="default")
    parser.add_argument("--method", default="auto")
    parser.add_argument("--batches", type=int, default=500, help="empty batches with which to time the overhead")
    parser.add_argument("--cores", type=int, nargs="+", default=[2, 64, 1000], help="the sizes to project for")
    return parser.parse_args()


def main():
    options = arguments()
    data = simulate.linear_gaussian(options.variables, round(1.5 * options.variables), options.rows).data
    problem = Problem(*prepare(data, DataOptions()))

    def tune(table=data, **where):
        settings = {"cv": options.cv, "bootstrap": options.bootstrap, "progress": False}
        return tune_with_tetrad(table, options.configs, method=options.method, **settings, **where)

    # A worker remembers its work on the last table, so it warms up on another.
    other = data[::-1]
    _, cold = timed(lambda: tune(other, n_jobs=1))
    stages, whole, serial = profile(tune)
    start_up, times = max(cold - whole, 0), [seconds for stage in stages for seconds in stage.values()]
    per_task = (whole - serial - sum(times)) / len(times)
    print(f"One worker: {whole:.2f} s once started, and {start_up:.2f} s more from cold")
    print(f"{len(times):,} tasks in {len(stages)} stages; the longest took {max(times):.2f} s")
    print(f"Serial: {serial:.2f} s, a share of {serial / whole:.1%}\n")

    def compare(name, executor, **where):
        tune(other, **where)
        result, seconds = timed(lambda: tune(**where))
        delay, dispatch = overhead(executor, problem, options.batches)
        print(f"{options.workers} {name} workers: {seconds:.2f} s")
        print(f"  an empty batch holds a core for {1000 * delay:.2f} ms and takes {1000 * dispatch:.2f} ms to hand out")
        return result, (delay, dispatch)

    local, _ = compare("local", LocalExecutor(options.workers, None), n_jobs=options.workers)
    loopback = {"host": "127.0.0.1", "scheduler_kwargs": {"dashboard": False, "dashboard_address": "127.0.0.1:0"}}
    with LocalCluster(n_workers=options.workers, threads_per_worker=1, **loopback) as cluster, Client(cluster) as dask:
        remote, per_batch = compare("Dask", DaskExecutor(dask, None), client=dask)
    if (remote.best_config, remote.graph) != (local.best_config, local.graph):
        raise SystemExit("Dask's answer differs from the local one.")

    print("\n| Cores | Projected seconds | Speed-up | From cold | Amdahl's bound |\n|---|---|---|---|---|")
    for cores in options.cores:
        seconds = serial + sum(stage_seconds(stage, cores, *per_batch, per_task) for stage in stages)
        amdahl = whole / (serial + (whole - serial) / cores)
        ratios = (whole / seconds, (whole + start_up) / (seconds + start_up), amdahl)
        print(f"| {cores:,} | {seconds:.2f} | " + " | ".join(f"{ratio:.1f}" for ratio in ratios) + " |")
    floor = serial + sum(max(stage.values()) for stage in stages)
    print(f"\nThe longest task of each stage caps the speed-up at {whole / floor:.1f} on any number of cores.")


if __name__ == "__main__":
    main()
