"""Times each feature beside its baseline or floor. Name the sections to run, or none for all."""

import argparse
import statistics
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from pyarrow import Table, csv
from timing import timed, timed_process

from tetrad_oct import Config, Covariance, learn_graph, load_result, metrics, read_table, simulate, tune_with_tetrad
from tetrad_oct.data.preparation import prepare
from tetrad_oct.knowledge.constraints import Constraints
from tetrad_oct.running.workers import pool as workers
from tetrad_oct.search.searcher import Searcher

COMMAND = [sys.executable, "-m", "tetrad_oct"]
SEED = 11


def row(feature: str, seconds: float, beside: str = "", baseline: float | None = None) -> None:
    comparison = f"{beside}: {baseline:.3g} s | {seconds / baseline:.2f}" if baseline else f"{beside} | "
    print(f"| {feature} | {seconds:.3g} s | {comparison} |", flush=True)


def saved(folder: Path, model=simulate.linear_gaussian, variables: int = 10, rows: int = 1000):
    data, truth = model(variables=variables, edges=variables * 3 // 2, rows=rows, random_state=SEED)
    path = folder / f"{model.__name__}-{variables}-{rows}.parquet"
    data.to_parquet(path)
    return str(path), truth


def tuned(path: str, *flags: str):
    return timed_process([*COMMAND, "tune", path, "--quiet", *flags])


def search_alone(table) -> float:
    searcher = Searcher(table.names, table.values, table.values, table.kinds, Constraints())
    return timed(searcher.search, Config("fges", score="sem-bic"))


def start_up(folder: Path) -> None:
    python = timed_process([sys.executable, "-c", "pass"]).seconds
    row("`import tetrad_oct`", timed_process([sys.executable, "-c", "import tetrad_oct"]).seconds, "Python", python)
    row("`tetrad-oct --help`", timed_process([*COMMAND, "--help"]).seconds, "Python", python)
    path, _ = saved(folder)
    row("`tetrad-oct search`, FGES", timed_process([*COMMAND, "search", path, "--algorithm=fges", "-q"]).seconds)
    frames = [simulate.linear_gaussian(random_state=seed).data for seed in range(21)]
    calls = [timed(learn_graph, frame, {"algorithm": "fges"}, progress=False) for frame in frames]
    searches = [workers.call(search_alone, prepare(frame)[0]) for frame in frames]
    row("A later `learn_graph` on new data", statistics.median(calls[1:]), "its search", statistics.median(searches))
    first = tuned(path, "-o", str(folder / "run")).seconds
    row("Rerunning a finished folder", tuned(path, "-o", str(folder / "run")).seconds, "the first run", first)
    row("Opening a result and writing its report", timed(lambda: load_result(folder / "run").to_html()))


def methods(folder: Path) -> None:
    path, _ = saved(folder)
    benchmark = tuned(path, "--configs=paper-fast", "--method=oct").seconds
    for title, flags in {
        "The default run": "",
        "The default run with `--latent`": "--latent",
        "The default run with 100 resamples": "--bootstrap=100",
        "The paper's 51 configurations by OCT": "--configs=paper --method=oct",
        "42 configurations by StARS": "--configs=paper-fast --method=stars",
        "42 configurations by BIC and AIC": "--configs=paper-fast --method=bic,aic",
    }.items():
        row(title, tuned(path, *flags.split()).seconds, "42 configurations by OCT", benchmark)
    for title, model in (("discrete", simulate.discrete), ("mixed", simulate.conditional_gaussian)):
        other, _ = saved(folder, model)
        baseline = tuned(other, "--configs=paper-fast", "--method=oct").seconds
        row(f"The default run on {title} data", tuned(other).seconds, "the paper's grid by OCT", baseline)
    frames = [simulate.linear_gaussian(random_state=SEED + offset).data for offset in (1, 0)]
    warm = [timed(tune_with_tetrad, frame, progress=False) for frame in frames][-1]
    row("The default run, as a later call from Python", warm)
    holed = frames[1].mask(np.random.default_rng(SEED).random(frames[1].shape) < 0.1)
    row("The same with 10% of cells missing", timed(tune_with_tetrad, holed, progress=False), "complete", warm)


def designs(folder: Path) -> None:
    data = simulate.linear_gaussian(random_state=SEED).data
    rows = np.arange(len(data))
    usual = [timed(tune_with_tetrad, data * scale, progress=False) for scale in (2, 1)][-1]
    for title, (table, options) in {
        "100 subjects": (data.assign(subject=rows // 10), {"groups": "subject"}),
        "a series with one lag": (data.assign(day=rows), {"time": "day", "lags": 1}),
        "four sites": (data.assign(site=rows % 4), {"context": "site"}),
        "two experiments": (data.assign(arm=rows % 3), {"context": "arm", "interventions": {1: "X1", 2: "X2"}}),
        "counts": (data.assign(n=1 + rows % 5), {"weights": "n"}),
        "a covariance matrix": (Covariance(data.cov(), rows=len(data)), {}),
    }.items():
        row(f"A later run on {title}", timed(tune_with_tetrad, table, progress=False, **options), "plain rows", usual)


def cores(folder: Path) -> None:
    words = saved(folder, variables=50, rows=3000)[0], "--configs=paper-fast", "--method=oct"
    row(
        "One worker, OCT on 50 x 3,000",
        tuned(*words, "--jobs=1").seconds,
        "two workers",
        tuned(*words, "--jobs=2").seconds,
    )


def reading(folder: Path) -> None:
    path = folder / "long.csv"
    rng = np.random.default_rng(SEED)
    frame = pd.DataFrame(rng.normal(size=(1_000_000, 50)).round(4)).add_prefix("X")
    csv.write_csv(Table.from_pandas(frame), path)
    plain, ours = np.median([(timed(pd.read_csv, path), timed(prepare, path)) for _ in range(5)], axis=0)
    row("Reading and auditing 1,000,000 x 50", ours, "`pandas.read_csv`", plain)
    for title, (table, spelling) in {
        "1% of cells `NA`": (frame.mask(rng.random(frame.shape) < 0.01), {}),
        "semicolons and decimal commas": (frame, {"sep": ";", "decimal": ","}),
    }.items():
        table.to_csv(path, index=False, na_rep="NA", **spelling)
        times = [(timed(pd.read_csv, path, **spelling), timed(read_table, path)) for _ in range(3)]
        plain, ours = np.median(times, axis=0)
        row(f"Reading it with {title}", ours, "`pandas.read_csv`", plain)


def simulation(folder: Path) -> None:
    noise = timed(np.random.default_rng(0).normal, size=(1000, 1000))
    row("Simulating 1,000 x 1,000", timed(simulate.linear_gaussian, 1000, 1500), "drawing the noise", noise)
    first, second = (simulate.linear_gaussian(50, 75, random_state=seed) for seed in (0, 1))
    row("All metrics on 50 variables", timed(metrics.compare, first.graph, second.graph))
    row("Fitting a resimulator to 1,000 x 10", timed(simulate.resimulate, simulate.linear_gaussian().data))


SECTIONS = {section.__name__: section for section in (start_up, methods, designs, cores, reading, simulation)}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sections", nargs="*", help=", ".join(SECTIONS))
    print("| Feature | Time | Beside | Ratio |\n|---|---:|---|---:|")
    with tempfile.TemporaryDirectory() as scratch:
        for name in parser.parse_args().sections or SECTIONS:
            SECTIONS[name](Path(scratch))
